#include "core/baking/pipeline/write_skin.h"

#include "core/assets/formats/gltf/writer.h"
#include "core/assets/formats/import.h"
#include "core/baking/decompose/found_bones.h"
#include "core/baking/files/mesh_file.h"
#include "core/baking/measure/shown_points.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/base/views.h"

#include <QTemporaryDir>

namespace rigkiln {
namespace {

/// The furthest that a vertex of `skinned` is from the same one of `rig`, where that shows it, and then the furthest
/// that their unit normals are apart.
Result<glm::vec2> worstAt(std::span<const float> times, const Rig& rig, const Rig& skinned, int clip,
                          const Progress& progress) {
    std::vector worst(times.size(), glm::vec2(0));
    Tally tally(progress, times.size());
    RK_CHECK(parallelTry(times.size(), [&](std::size_t i) {
        for (const auto& [exact, own] : std::views::zip(deformRig(rig, evaluatePose(rig, clip, times[i])),
                                                        deformRig(skinned, evaluatePose(skinned, clip, times[i])))) {
            for (std::size_t k = 0; k < exact.positions.size(); ++k) {
                if (exact.normals[k] != glm::vec3(0)) {
                    worst[i] = glm::max(worst[i], {glm::distance(exact.positions[k], own.positions[k]),
                                                   glm::distance(unitOr(exact.normals[k]), unitOr(own.normals[k]))});
                }
            }
        }
        return tally.add();
    }));
    return std::ranges::fold_left(worst, glm::vec2(0), [](glm::vec2 a, glm::vec2 b) { return glm::max(a, b); });
}

/// A skin for a rig's caches, and how far it is from them at their samples.
struct MeasuredSkin {
    FoundBones found;
    float worst = 0;          ///< The greatest distance of a vertex, in world units.
    float degrees = 0;        ///< The greatest angle of a normal.
    float degreesBetween = 0; ///< The same halfway between samples, where both sides only guess.
};

float degreesOfChord(float chord) {
    return glm::degrees(2 * std::asin(std::min(chord / 2, 1.0f)));
}

Result<MeasuredSkin> findSkin(const Rig& rig, std::span<const int> meshes, const BoneGoal& goal,
                              const Progress& progress) {
    std::vector<ClipSpan> spans;
    for (const auto& [index, clip] : enumerate(rig.clips)) {
        spans.push_back({static_cast<int>(index), 0, clip.duration});
    }
    RK_TRY(found, findBones(rig, meshes, spans, goal, partOf(progress, 0, 0.95f)));
    if (std::ranges::any_of(found.rig.clips, [](const Clip& clip) { return !clip.caches.empty(); })) {
        return fail("\"{}\" has a mesh that both a skin and a cache move, which one skin cannot do", rig.name);
    }
    MeasuredSkin skin{std::move(found)};
    for (const ClipSpan& span : spans) {
        const std::vector<float>& times = rig.clips[span.clip].sampleTimes;
        const std::vector halfways(std::from_range,
                                   std::views::pairwise(times) | std::views::transform([](const auto& pair) {
                                       return (get<0>(pair) + get<1>(pair)) / 2;
                                   }));
        RK_TRY(worst, worstAt(times, rig, skin.found.rig, span.clip, partOf(progress, 0.95f, 1)));
        RK_TRY(between, worstAt(halfways, rig, skin.found.rig, span.clip, partOf(progress, 1, 1)));
        skin.worst = std::max(skin.worst, worst.x);
        skin.degrees = std::max(skin.degrees, degreesOfChord(worst.y));
        skin.degreesBetween = std::max(skin.degreesBetween, degreesOfChord(between.y));
    }
    return skin;
}

/// Bones are fitted to positions, and may turn any way that suits those. Morphs put the normals right, but cannot where
/// many small bones turn against each other. So this tries ever fewer bones until the normals are within `maxDegrees`,
/// and within twice that between samples.
Result<MeasuredSkin> findSkinWithNormals(const Rig& rig, std::span<const int> meshes, BoneGoal goal, float maxError,
                                         float maxDegrees, const Progress& progress) {
    RK_TRY(best, findSkin(rig, meshes, goal, partOf(progress, 0, 0.7f)));
    const auto excessOf = [maxDegrees](const MeasuredSkin& skin) {
        return std::pair(std::max(skin.degrees - maxDegrees, 0.0f),
                         std::max(skin.degreesBetween - 2 * maxDegrees, 0.0f));
    };
    for (float done = 0.7f;
         excessOf(best) != std::pair(0.0f, 0.0f) && std::min(goal.maxBones, best.found.softBoneCount) > 1;
         done += (1 - done) / 2) {
        goal.maxBones = std::max(std::min(goal.maxBones, best.found.softBoneCount) / 4, 1);
        RK_TRY(fewer, findSkin(rig, meshes, goal, partOf(progress, done, done + (1 - done) / 2)));
        if (!(fewer.worst <= maxError)) {
            break;
        }
        if (excessOf(fewer) < excessOf(best)) {
            best = std::move(fewer);
        }
    }
    return std::move(best);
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
    return formatted("{} and {}, {}; worst {}, within {}; normals up to {:.1f}° off", counted(boneCount, "bone"),
                     counted(morphCount, "morph"), byteSize(bytes.size()), millimetres(worst), millimetres(maxError),
                     worstDegrees);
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
    const float usualError = std::max(Budget::usualFraction * source->sizeInMotion(clips), floatNoise);
    SkinnedGlb made{.maxError = settings.maxError > 0 ? settings.maxError : usualError};
    made.maxDegrees = std::clamp(Budget::usualDegrees * made.maxError / usualError, Budget::usualDegrees, 180.0f);
    // Morphs are found before skinning, which can magnify what they leave of a normal's error.
    const BoneGoal goal{.kind = BoneGoal::Kind::WithinError,
                        .maxError = 0.97f * made.maxError,
                        .maxChord = 0.7f * 2 * std::sin(glm::radians(made.maxDegrees) / 2),
                        .maxBones = settings.maxBones,
                        .maxShapes = 256};
    RK_TRY(skin, findSkinWithNormals(rig, skeleton.meshes, goal, made.maxError, made.maxDegrees,
                                     partOf(progress, 0.05f, 0.9f)));
    const FoundBones& found = skin.found;
    made.worstDegrees = skin.degrees;
    made.bytes = encodeAnimatedGlb(withUsedMaterials(found.rig));
    RK_TRY(distance, distanceOfGlb(made.bytes, found.rig, *source, partOf(progress, 0.9f, 1)));
    made.worst = std::max(skin.worst, distance);
    made.boneCount = found.softBoneCount + found.pieceCount;
    made.morphCount = found.shapeCount;
    if (!(made.worst <= made.maxError)) {
        return different(formatted("with {} and {}, \"{}\" is up to {} from its cache, over the limit of {}; allow "
                                   "more bones or a greater error, or bake it",
                                   counted(made.boneCount, "bone"), counted(made.morphCount, "morph"), rig.name,
                                   millimetres(made.worst), millimetres(made.maxError)));
    }
    if (made.worstDegrees > made.maxDegrees) {
        made.findings.push_back(
            {"over-budget", formatted("normals are up to {:.1f}° from the cache's, over the limit of {:.1f}°, so the "
                                      "shading may be uneven; cut the clip shorter, or bake it",
                                      made.worstDegrees, made.maxDegrees)});
    }
    if (!skeleton.colouredMeshes.empty()) {
        made.findings.push_back(
            {"colours-lost",
             "the cache's colours change, and a GLB keeps those of the first frame; a bake plays them"});
    }
    return made;
}

} // namespace rigkiln
