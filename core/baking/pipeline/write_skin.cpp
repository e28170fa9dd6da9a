#include "core/baking/pipeline/write_skin.h"

#include "core/assets/formats/gltf/writer.h"
#include "core/assets/formats/import.h"
#include "core/baking/decompose/found_bones.h"
#include "core/baking/files/mesh_file.h"
#include "core/baking/measure/shown_points.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/base/views.h"

#include <QTemporaryDir>

namespace rigkiln {
namespace {

/// The furthest that a vertex of `skinned` is from the same one of `rig`, where that shows it.
Result<float> worstAtSamples(const Rig& rig, const Rig& skinned, int clip, const Progress& progress) {
    const std::vector<float>& times = rig.clips[clip].sampleTimes;
    std::vector<float> worst(times.size());
    Tally tally(progress, times.size());
    RK_CHECK(parallelTry(times.size(), [&](std::size_t i) {
        for (const auto& [exact, own] : std::views::zip(deformRig(rig, evaluatePose(rig, clip, times[i])),
                                                        deformRig(skinned, evaluatePose(skinned, clip, times[i])))) {
            for (const auto [wanted, normal, played] : std::views::zip(exact.positions, exact.normals, own.positions)) {
                worst[i] = std::max(worst[i], normal == glm::vec3(0) ? 0 : glm::distance(wanted, played));
            }
        }
        return tally.add();
    }));
    return std::ranges::fold_left(worst, 0.0f, std::ranges::max);
}

/// How far the GLB is from `source`, as it is read back. Clips in which nothing moves are not in it.
Result<float> distanceOfGlb(const QByteArray& bytes, const Rig& skinned, const AnimationSource& source,
                            const Progress& progress) {
    const QTemporaryDir scratch;
    if (!scratch.isValid()) {
        return fail("a temporary folder cannot be made: {}", scratch.errorString().toStdString());
    }
    const Path file = toPath(scratch.filePath("skin.glb"));
    RK_CHECK(writeFile(file, bytes));
    RK_TRY(read, importRig(file));
    RK_TRY(played, openWhole(read));
    float worst = 0;
    for (int written = 0; const auto& [index, clip] : enumerate(skinned.clips)) {
        if (!clip.channels.empty()) {
            RK_TRY(distance, distanceBetween({played.get(), {written++, {0, clip.duration}}},
                                             {&source, {static_cast<int>(index), {0, clip.duration}}}, clip.sampleTimes,
                                             progress));
            worst = std::max(worst, distance);
        }
    }
    return worst;
}

} // namespace

std::string SkinnedGlb::describe() const {
    return formatted("{} and {}, {}; worst {}, within {}", counted(boneCount, "bone"), counted(morphCount, "morph"),
                     byteSize(bytes.size()), millimetres(worst), millimetres(maxError));
}

Result<SkinnedGlb> skinCaches(const Rig& rig, const SkinSettings& settings, const Progress& progress) {
    if (!rig.hasCaches()) {
        return fail("\"{}\" has no cache to find bones for", rig.name);
    }
    if (const auto mesh = std::ranges::find_if(rig.meshes, &Mesh::isDynamic); mesh != rig.meshes.end()) {
        return fail("mesh \"{}\" has particles or triangles that change, which no skin can play; bake it instead",
                    mesh->name);
    }
    if (settings.maxBones < 1 || settings.maxBones > SkinSettings::mostBones) {
        return fail("the number of bones must be from 1 to {}", SkinSettings::mostBones);
    }
    RK_TRY(source, openWhole(rig));
    RK_TRY(skeleton, source->skeleton());
    const std::vector clips(std::from_range, std::views::iota(0, static_cast<int>(rig.clips.size())));
    RK_CHECK(source->prepare(clips, partOf(progress, 0, 0.05f)));
    const float floatNoise = 1e-6f * source->restBounds().reach();
    SkinnedGlb made{.maxError = settings.maxError > 0
                                    ? settings.maxError
                                    : std::max(Budget::usualFraction * source->sizeInMotion(clips), floatNoise)};
    const std::vector spans(std::from_range, std::views::transform(clips, [&](int clip) {
                                return ClipSpan{clip, 0, rig.clips[clip].duration};
                            }));
    // Morphs are found for positions alone: no two unit normals are further apart than 2.
    const BoneGoal goal{.kind = BoneGoal::Kind::WithinError,
                        .maxError = 0.97f * made.maxError,
                        .maxChord = 2,
                        .maxBones = settings.maxBones,
                        .maxShapes = 256};
    RK_TRY(found, findBones(rig, skeleton.meshes, spans, goal, partOf(progress, 0.05f, 0.85f)));
    if (std::ranges::any_of(found.rig.clips, [](const Clip& clip) { return !clip.caches.empty(); })) {
        return fail("\"{}\" has a mesh that both a skin and a cache move, which one skin cannot do", rig.name);
    }
    for (const int clip : clips) {
        RK_TRY(worst, worstAtSamples(rig, found.rig, clip, partOf(progress, 0.85f, 0.9f)));
        made.worst = std::max(made.worst, worst);
    }
    made.bytes = encodeAnimatedGlb(withUsedMaterials(found.rig));
    RK_TRY(distance, distanceOfGlb(made.bytes, found.rig, *source, partOf(progress, 0.9f, 1)));
    made.worst = std::max(made.worst, distance);
    made.boneCount = found.softBoneCount + found.pieceCount;
    made.morphCount = found.shapeCount;
    if (!(made.worst <= made.maxError)) {
        return different(formatted("with {} and {}, \"{}\" is up to {} from its cache, over the limit of {}; allow "
                                   "more bones or a greater error, or bake it",
                                   counted(made.boneCount, "bone"), counted(made.morphCount, "morph"), rig.name,
                                   millimetres(made.worst), millimetres(made.maxError)));
    }
    if (!skeleton.colouredMeshes.empty()) {
        made.findings.push_back(
            {"colours-lost",
             "the cache's colours change, and a GLB keeps those of the first frame; a bake plays them"});
    }
    return made;
}

} // namespace rigkiln
