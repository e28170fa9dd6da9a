#include "core/baking/verify/verify_labs.h"

#include "core/assets/formats/labs/checks.h"
#include "core/assets/formats/labs/reader.h"
#include "core/baking/measure/shown_points.h"
#include "core/baking/sources/seam.h"
#include "core/base/reject.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

/// How far rounding alone may put a sound export from its source.
float roundingOf(const labs::StoredExport& stored) {
    const float ofPositions = stored.hidden.isHdr ? 1e-3f * stored.bounds.reach() : stored.bounds.diagonal() / 255;
    const float ofRotations = stored.hidden.isHdr ? 1e-3f : 0.02f;
    return ofPositions + (stored.mode == labs::Mode::Rigid ? ofRotations * stored.bounds.diagonal() : 0);
}

Result<float> distanceFromRig(const Path& dataFile, const labs::StoredExport& stored, const ReferenceRig& reference,
                              const Progress& progress) {
    RK_TRY(played, labs::importExport(dataFile));
    RK_TRY(exported, openWhole(played));
    RK_TRY(source, openWhole({*reference.rig, reference.cloth}));
    const std::vector<std::string> labels = source->clipLabels();
    ClipSection section{labels.empty() ? restPose : 0};
    if (stored.origin && labels.size() > 1) {
        RK_TRY(named, findName(labels, stored.origin->clip, "clip"));
        section.clip = named;
    }
    RK_CHECK(source->prepare({&section.clip, 1}, partOf(progress, 0, 0.2f)));
    RK_TRY(duration, source->duration(section.clip));
    section.range = stored.origin ? TimeRange{stored.origin->from, stored.origin->to} : TimeRange{0, duration};
    section.closed = stored.origin && stored.origin->closed;
    section.loops = stored.origin && stored.origin->loops;
    if (reference.cloth) {
        // Looping cloth is simulated with the travel of the root, which is found as a bake finds it.
        const AnimationSource& skin = source->unsimulated();
        section.root = skin.findRoot(section, leastTravel * skin.restBounds().diagonal());
    }
    std::vector times(std::from_range, std::views::take(played.clips[0].sampleTimes, stored.frameCount));
    if (source->isSampled(section.clip)) {
        // A cache is known only at its samples, so frames between those say nothing, unless there are no others.
        const auto isSample = [&](float time) {
            return isNearAny(reference.rig->clips[section.clip].sampleTimes, section.start() + time,
                             0.01f / stored.fps);
        };
        const std::vector known(std::from_range, std::views::filter(times, isSample));
        times = known.size() > 1 ? known : times;
    }
    return distanceBetween({exported.get(), {0, {0, played.clips[0].duration}}},
                           {source.get(), section, stored.mode == labs::Mode::Sprite}, times,
                           partOf(progress, 0.2f, 1));
}

} // namespace

Result<LabsVerification> verifyLabs(const Path& dataFile, const ReferenceRig& reference, const Progress& progress) {
    RK_TRY(stored, guarded(dataFile, [&] { return labs::StoredExport(dataFile); }));
    RK_TRY(found, guarded(dataFile, [&] {
               return LabsVerification{stored.mode, stored.frameCount, stored.mesh.vertexCount(), findFaults(stored),
                                       findLosses(stored)};
           }));
    if (reference.rig == nullptr) {
        return std::move(found);
    }
    RK_TRY(distance, distanceFromRig(dataFile, stored, reference, progress));
    found.distance = distance;
    if (const float rounding = roundingOf(stored); !(distance <= rounding)) {
        found.faults.push_back(
            {"differs-from-rig", formatted("its frames are up to {} from the rig, where the format explains {}",
                                           millimetres(distance), millimetres(rounding))});
    } else if (reference.maxError > 0 && distance > reference.maxError) {
        found.faults.push_back({"over-budget", formatted("its frames are up to {} from the rig, over the limit of {}",
                                                         millimetres(distance), millimetres(reference.maxError))});
    }
    return std::move(found);
}

} // namespace rigkiln
