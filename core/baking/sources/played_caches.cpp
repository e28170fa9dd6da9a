#include "core/baking/sources/played_caches.h"

#include "core/assets/formats/cache/streamed_file.h"
#include "core/base/maths.h"

namespace rigkiln {

Rig withPlayedCaches(const std::shared_ptr<const Vat>& vat) {
    Rig rig = *vat->mesh;
    const auto digest = onceOnly([names = rig.files] {
        std::vector<Path> files(std::from_range,
                                std::views::transform(names, [](const std::string& name) { return toPath(name); }));
        std::erase_if(files, std::not_fn(isFile));
        return digestOfFiles(files);
    });
    for (const VatClip& baked : vat->descriptor.clips) {
        const auto read = [vat, first = baked.frames.first](int index) {
            std::vector<CacheSample> parts;
            for (const Mesh& mesh : vat->mesh->meshes) {
                CacheSample& part = parts.emplace_back();
                for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
                    const PosedVertex played = vat->play(mesh, vertex, {first + index, first + index, 0});
                    part.positions.push_back(played.position);
                    part.normals.push_back(unitOr(played.normal, mesh.normals[vertex]));
                }
            }
            return parts;
        };
        Clip& clip = rig.clips.emplace_back(
            Clip{.name = baked.name, .duration = baked.duration, .sampleTimes = baked.frameTimes(baked.duration)});
        const auto cache = std::make_shared<VertexCache>(clip.sampleTimes, VertexCache::Source{rig.name, read, digest});
        for (int mesh = 0; mesh < std::ssize(rig.meshes); ++mesh) {
            clip.caches.push_back({mesh, cache, mesh});
        }
    }
    return rig;
}

} // namespace rigkiln
