#include "core/baking/compact/cache_fitter.h"

#include "core/baking/compact/dynamic_meshes.h"
#include "core/baking/decompose/principal_shapes.h"

namespace rigkiln::compact {
namespace {

/// Counts the pieces and the soft vertices of some meshes. One that only its node moves is a piece.
void countKinds(const FoundBones& found, std::span<const int> meshes, PackedContents& contents) {
    std::set<int> rigidNodes;
    for (const int index : meshes) {
        const Mesh& mesh = found.rig.meshes[index];
        if (const std::vector<bool>& isInPiece = found.isInPiece[index]; !isInPiece.empty()) {
            contents.softVertices += static_cast<int>(std::ranges::count(isInPiece, false));
        } else if (mesh.rigid && mesh.morphTargets.empty()) {
            rigidNodes.insert(mesh.node);
        } else {
            contents.softVertices += mesh.vertexCount();
        }
    }
    contents.pieceCount = found.pieceCount + static_cast<int>(rigidNodes.size());
    contents.foundBoneCount = found.softBoneCount;
}

} // namespace

CacheFitter::CacheFitter(const AnimationSource& source, std::span<const ClipSection> sections)
    : source_(source), sections_(sections), skeleton_(source.skeleton().value()),
      fixed_(std::from_range, std::views::filter(skeleton_.meshes, [this](int mesh) {
                 return !skeleton_.rig->meshes[mesh].isDynamic();
             })) {}

Result<> CacheFitter::findCandidates(const ErrorBudget& budget, const Progress& progress) {
    const Allowances allowances(budget, 0);
    const BoneGoal withBones{.maxError = Allowances::softCorrection * allowances.distance,
                             .maxChord = Allowances::softCorrection * allowances.chord};
    // A morph takes three words for each vertex, and a correction up to one in each frame.
    const std::ptrdiff_t frameCount =
        std::ranges::fold_left(sections_, std::ptrdiff_t{0}, [this](std::ptrdiff_t sum, const ClipSection& own) {
            return sum + (own.clip == restPose ? 0 : std::ssize(skeleton_.rig->clips[own.clip].sampleTimes));
        });
    const BoneGoal withMorphs{.kind = BoneGoal::Kind::ForMorphs,
                              .maxError = 0.95f * withBones.maxError,
                              .maxChord = 0.95f * withBones.maxChord,
                              .maxBones = 14,
                              .maxShapes = static_cast<int>(std::min<std::ptrdiff_t>(frameCount / 3, 96))};
    BoneGoal still = withBones;
    still.maxBones = 0;
    const std::vector spans(std::from_range, std::views::transform(sections_, [](const ClipSection& own) {
                                return ClipSpan{own.clip, own.range.from, own.range.to};
                            }));
    candidates_.clear();
    int softVertices = 0;
    for (const auto& [goal, from, to] :
         {std::tuple(withBones, 0.0f, 0.6f), {withMorphs, 0.6f, 0.95f}, {still, 0.95f, 1}}) {
        const bool isForMorphs = goal.kind == BoneGoal::Kind::ForMorphs;
        if (isForMorphs && (goal.maxShapes == 0 || softVertices * frameCount > SkinResiduals::maxSize)) {
            continue;
        }
        RK_TRY(found, findBones(*skeleton_.rig, fixed_, spans, goal, partOf(progress, from, to)));
        if (isForMorphs && found.unfinishedPart > 0.5f) {
            continue;
        }
        PackedContents kinds;
        countKinds(found, fixed_, kinds);
        softVertices = kinds.softVertices;
        Candidate& own = candidates_.emplace_back(std::make_shared<FoundBones>(std::move(found)));
        own.source = std::make_unique<CacheSource>(*skeleton_.rig, fixed_, source_.hasTangents(), own.found);
        own.fitter = std::make_unique<TrackFitter>(*own.source, sections_, fixed_.size() < skeleton_.meshes.size());
        if (own.found->softBoneCount == 0) {
            break;
        }
    }
    candidatesError_ = budget.maxError;
    return {};
}

Result<FittedBake> CacheFitter::fitFixedMeshes(const VatDescriptor& descriptor, int side, const Progress& progress) {
    // A search for the error that fits some memory tries many, and the same bones serve those that are near each other.
    if (const float ratio = descriptor.budget.maxError / candidatesError_; !(ratio > 0.3f && ratio < 3)) {
        RK_CHECK(findCandidates(descriptor.budget, partOf(progress, 0, 0.6f)));
    }
    std::optional<Result<FittedBake>> best;
    for (float done = 0.6f; const Candidate& candidate : candidates_) {
        // Each candidate reads the whole cache several times. So on a large mesh, the one with no bones is not tried
        // if bones have left under a quarter of the vertices in need of corrections.
        constexpr int largeMesh = 20'000;
        if (best && *best && candidate.found->softBoneCount == 0 &&
            (*best)->contents.softVertices > std::max(largeMesh, 4 * (*best)->contents.correctedVertices)) {
            continue;
        }
        const float from = std::exchange(done, done + 0.4f / static_cast<float>(candidates_.size()));
        Result<FittedBake> own = candidate.fitter->fit(descriptor, side, partOf(progress, from, done));
        if (!own && own.error().kind == Error::Kind::Cancelled) {
            return own;
        }
        if (own) {
            countKinds(*candidate.found, fixed_, own->contents);
        }
        if (!best || (own && (!*best || own->wordCount() < (*best)->wordCount()))) {
            best = std::move(own);
        }
    }
    return std::move(*best);
}

Result<FittedBake> CacheFitter::fit(const VatDescriptor& descriptor, int side, const Progress& progress) {
    const float fixedPart = static_cast<float>(fixed_.size()) / static_cast<float>(skeleton_.meshes.size());
    RK_TRY(fitted, fixed_.empty() ? FittedBake() : fitFixedMeshes(descriptor, side, partOf(progress, 0, fixedPart)));
    if (fixed_.size() < skeleton_.meshes.size()) {
        RK_CHECK(addDynamicMeshes(source_, sections_, descriptor, side, fitted, partOf(progress, fixedPart, 1)));
    }
    return std::move(fitted);
}

} // namespace rigkiln::compact
