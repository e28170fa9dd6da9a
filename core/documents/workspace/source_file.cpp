#include "core/documents/workspace/source_file.h"

#include "core/assets/deform/deform.h"
#include "core/assets/formats/cache/obj_sequence.h"
#include "core/assets/formats/cache/particle_cache.h"
#include "core/assets/formats/cache/point_files.h"
#include "core/assets/formats/import.h"
#include "core/assets/formats/labs/reader.h"
#include "core/assets/formats/labs/stored_export.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/base/maths.h"
#include "core/documents/samples/samples.h"

namespace rigkiln {
namespace {

/// Gives each particle the meshes of a file as one, in the first one's material.
Result<> useMeshForParticles(const Path& file, Rig& rig) {
    RK_TRY(source, importRig(file));
    const std::vector<PosedMesh> posed = deformRig(source, evaluatePose(source));
    Mesh shape;
    for (const auto& [mesh, own] : std::views::zip(source.meshes, posed)) {
        shape.indices.append_range(std::views::transform(
            mesh.indices, [first = shape.vertexCount()](std::uint32_t index) { return first + index; }));
        shape.positions.append_range(own.positions);
        shape.normals.append_range(
            std::views::transform(own.normals, [](glm::vec3 normal) { return unitOr(normal, {0, 1, 0}); }));
        shape.uvs.append_range(mesh.uvs);
        shape.uvs.resize(shape.positions.size());
    }
    RK_CHECK(shapeParticles(rig, std::move(shape), false));

    Material material = source.materials[source.meshes[0].material];
    material.name = "particle " + material.name;
    for (const auto slot : std::views::keys(textureSlots)) {
        material.*slot += material.*slot < 0 ? 0 : static_cast<int>(rig.textures.size());
    }
    for (Mesh& mesh : rig.meshes) {
        mesh.material = mesh.particles ? static_cast<int>(rig.materials.size()) : mesh.material;
    }
    rig.materials.push_back(std::move(material));
    rig.textures.append_range(source.textures);
    rig.files.append_range(source.files);
    return {};
}

} // namespace

Result<Rig> readSourceRig(const Scene& scene) {
    if (scene.isSample()) {
        return sampleRig(scene.source);
    }
    const Path file = toPath(scene.source);
    if (labs::isDataFile(file)) {
        return labs::importExport(file);
    }
    const auto holdsPointCache = [](const Path& path) {
        return isFolder(path) ? std::ranges::any_of(listFolder(path, true).files, isPointCacheFile)
                              : isPointCacheFile(path);
    };
    if (extensionOf(file) == ".obj" && std::ranges::any_of(scene.animations, holdsPointCache)) {
        RK_CHECK(checkReadable(file));
        return importObjSequence({toText(file.stem()), {{0, file}}});
    }
    const std::optional<ObjSequence> sequence =
        scene.cache.readsSequence && isFile(file) ? findObjSequence(file) : std::nullopt;
    return sequence ? importObjSequence(*sequence) : importRig(file);
}

Result<> applyCacheSettings(const Scene& scene, Rig& rig) {
    const CacheSettings& settings = scene.cache;
    if (settings.sourceFps > 0) {
        RK_CHECK(setSourceFps(rig, settings.sourceFps));
    }
    RK_CHECK(cutClips(rig, scene.cuts));
    if (settings.hasParticleFile()) {
        return useMeshForParticles(toPath(settings.particles), rig);
    }
    const bool isSprite = settings.particles == CacheSettings::sprite;
    return shapeParticles(
        rig, settings.particles.empty() ? std::nullopt : std::optional(isSprite ? spriteShape() : ballShape()),
        isSprite);
}

} // namespace rigkiln
