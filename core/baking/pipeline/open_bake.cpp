#include "core/baking/pipeline/open_bake.h"

#include "core/baking/verify/diagnosis.h"

namespace rigkiln {

Result<Vat> openVat(const Path& file) {
    RK_TRY(bake, StoredBake::open(file));
    RK_TRY(vat, bake.load());
    auto mesh = std::make_shared<Rig>(*vat.mesh);
    mesh->files.push_back(toText(absolutePath(file)));
    for (const FileRecord& record : bake.manifest.files()) {
        mesh->files.push_back(toText(absolutePath(bake.folder / toPath(record.name))));
    }
    if (!bake.isOurs || !bake.changed.empty() || bake.manifest.edited) {
        RK_TRY(faults, diagnose(bake));
        mesh->findings.append_range(faults);
        mesh->findings.append_range(describeChanges(bake.folder, bake.changed));
        mesh->findings.append_range(describeWrongKeys(bake.manifest));
    }
    vat.mesh = std::move(mesh);
    return std::move(vat);
}

} // namespace rigkiln
