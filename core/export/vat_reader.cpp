#include "core/export/vat_files.h"
#include "core/verify/diagnosis.h"

namespace rigkiln {

Result<Vat> openVat(const Path& file) {
    RK_TRY(bake, StoredBake::open(file));
    RK_TRY(vat, bake.load());
    if (!bake.isOurs || !bake.changed.empty()) {
        RK_TRY(faults, diagnose(bake));
        auto mesh = std::make_shared<Rig>(*vat.mesh);
        for (const std::vector<Finding>& findings : {faults, describeChanges(bake)}) {
            mesh->findings.insert(mesh->findings.end(), findings.begin(), findings.end());
        }
        vat.mesh = std::move(mesh);
    }
    return std::move(vat);
}

} // namespace rigkiln
