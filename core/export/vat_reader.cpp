#include "core/export/exr.h"
#include "core/export/staging.h"
#include "core/export/vat_files.h"
#include "core/import/import.h"
#include "core/vat/bake.h"

namespace rigkiln {
namespace {

Result<Rig> readMesh(const Path& file, const Manifest& manifest) {
    RK_TRY(rig, importRig(file));
    if (rig.vertexCount() != manifest.shape.vertexCount) {
        return fail("{}: it has {} vertices where the manifest says {}; was it exported again?", toText(file),
                    rig.vertexCount(), manifest.shape.vertexCount);
    }
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.secondUvs.empty()) {
            return fail("{}: mesh \"{}\" has no lookup UVs (TEXCOORD_1)", toText(file), mesh.name);
        }
    }
    rig.name = manifest.name;
    return std::move(rig);
}

} // namespace

Result<Vat> openVat(const Path& manifestFile) {
    Staging::recover(manifestFile);
    RK_TRY(manifest, readManifest(manifestFile));
    const Path folder = manifestFile.parent_path();
    RK_TRY(mesh, readMesh(folder / toPath(manifest.mesh.name), manifest));
    RK_TRY(vat, allocateVat(manifest.shape));
    const VatShape& shape = vat.shape;
    for (std::size_t i = 0; i < shape.pages.size(); ++i) {
        const FrameRange page = shape.pages[i];
        for (const int stream : {0, 1}) {
            char* texels = (stream == 0 ? vat.positions : vat.normals).data() + page.first * shape.frameBytes();
            RK_CHECK(readExr(folder / toPath(manifest.textures[i][stream].name),
                             {shape.layout.width, page.count * shape.layout.rowsPerFrame}, shape.format, texels));
        }
    }
    for (const BakedFile& file : manifest.files()) {
        std::error_code error;
        if (!isFile(folder / toPath(file.name))) {
            mesh.note("changed-file", std::format("\"{}\" is missing", file.name));
        } else if (std::cmp_not_equal(std::filesystem::file_size(folder / toPath(file.name), error), file.bytes)) {
            mesh.note("changed-file", std::format("\"{}\" is not the file that this bake wrote", file.name));
        }
    }
    vat.mesh = std::make_shared<Rig>(std::move(mesh));
    return std::move(vat);
}

} // namespace rigkiln
