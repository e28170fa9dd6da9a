#include "core/documents/export/frame_list.h"

#include "core/base/maths.h"
#include "core/base/text.h"
#include "core/documents/compare/comparer.h"
#include "core/playback/frame/posing.h"

namespace rigkiln {
namespace {

constexpr double stillRate = 30; ///< The frames a second of a scene in which only the camera moves.

double timelineRate(const LoadedScene& loaded) {
    return loaded.duration() > 0 ? (loaded.frameCount() - 1) / double{loaded.duration()} : stillRate;
}

/// The least whole factor by which `rate` must be slowed to suit the player.
int slowingFor(double rate, const FramePlayer& player) {
    return static_cast<int>(std::clamp(std::ceil(rate / player.maxRate - 1e-4), 1.0, 1e9));
}

Result<> checkFrameCount(double count) {
    if (count > maxExportedFrames) {
        return fail("that is {} frames, and at most {} are exported at once; choose fewer",
                    grouped(static_cast<std::int64_t>(std::min(count, 1e18))), grouped(maxExportedFrames));
    }
    return {};
}

/// Whether the subject is posed at `time` as it is at the start.
bool isBackAtStart(const LoadedScene& loaded, double time) {
    if (loaded.laps() > 1 && !loaded.scene().crowd.shown) {
        return false; // Live cloth never repeats.
    }
    const std::vector<PosedMesh> start = poseOnCpu(subjectAt(loaded, 0));
    const std::vector<PosedMesh> end = poseOnCpu(subjectAt(loaded, time));
    const float tolerance = 1e-3f * boundsOf(start).diagonal();
    return std::ranges::equal(start, end, [tolerance](const PosedMesh& a, const PosedMesh& b) {
        return std::ranges::equal(a.positions, b.positions,
                                  [tolerance](glm::vec3 p, glm::vec3 q) { return glm::distance(p, q) <= tolerance; });
    });
}

Result<FrameList> framesOfSpan(const LoadedScene& loaded, FrameSpan span, const FramePlayer& player) {
    const std::int64_t end = loaded.duration() > 0 ? std::int64_t{loaded.frameCount() - 1} * loaded.laps() : 0;
    const std::int64_t last = span.last < 0 ? end : std::min<std::int64_t>(span.last, end);
    if (span.step > 0) {
        span.step *= slowingFor(timelineRate(loaded) / span.step, player);
        const std::int64_t steps = (last - span.first) / span.step;
        RK_CHECK(checkFrameCount(static_cast<double>(steps + 1)));
    }
    RK_TRY(requests, requestsFor(loaded, span, Camera()));
    FrameList list{std::move(requests), span.first, span.step, timelineRate(loaded) / span.step};
    if (player.loops && span.first == 0 && span.last < 0 && list.requests.size() > 2 &&
        list.numberOf(list.requests.size() - 1) == end && isBackAtStart(loaded, list.requests.back().time)) {
        list.requests.pop_back();
    }
    return list;
}

Result<FrameList> framesOfTurn(const LoadedScene& loaded, const FrameChoice& choice, const FramePlayer& player) {
    const bool plays = !choice.holdsPose && loaded.duration() > 0;
    const double lap = plays ? loaded.duration() : usualTurnSeconds;
    const double seconds =
        choice.turnSeconds ? *choice.turnSeconds : lap * std::max(std::round(usualTurnSeconds / lap), 1.0);
    FrameList list{.rate = timelineRate(loaded)};
    const int stride = slowingFor(list.rate, player);
    list.rate /= stride;
    const double count = std::max(std::round(seconds * list.rate), 1.0);
    RK_CHECK(checkFrameCount(count));
    const std::int64_t steps = loaded.frameCount() - 1;
    const PictureSettings& picture = loaded.scene().picture;
    for (std::int64_t i = 0; i < static_cast<std::int64_t>(count); ++i) {
        const double time =
            plays ? lap * static_cast<double>(i * stride % (steps * loaded.laps())) / static_cast<double>(steps)
                  : loaded.scene().time;
        list.requests.push_back({time, {}, picture.size, picture.samples});
    }
    return list;
}

} // namespace

Result<FrameList> listFrames(const LoadedScene& loaded, const FrameChoice& choice, const FramePlayer& player) {
    RK_CHECK(validate(choice.camera));
    if (choice.turnSeconds && !(*choice.turnSeconds > 0)) {
        return fail("a turn cannot take {} seconds; it must take more than 0", *choice.turnSeconds);
    }
    const Scene& scene = loaded.scene();
    // The timeline of a still pose has one frame, which is too few for a turn.
    const bool turnsFreely =
        choice.turntable && (!choice.frames || (loaded.duration() <= 0 && choice.frames->last < 0));
    Result<FrameList> list = FrameList{{{scene.time, {}, scene.picture.size, scene.picture.samples}}};
    if (turnsFreely) {
        list = framesOfTurn(loaded, choice, player);
    } else if (choice.frames) {
        list = framesOfSpan(loaded, *choice.frames, player);
    }
    RK_CHECK(list);

    const bool isInstant = !choice.frames && (!choice.turntable || choice.holdsPose);
    const Camera camera =
        cameraFor(loaded, choice.camera, {isInstant ? std::optional(scene.time) : std::nullopt, choice.turntable});
    const float turn = choice.turntable ? 2 * pi / static_cast<float>(list->requests.size()) : 0;
    for (std::size_t i = 0; i < list->requests.size(); ++i) {
        list->requests[i].camera = camera;
        list->requests[i].camera.yaw += turn * static_cast<float>(i);
    }
    return list;
}

} // namespace rigkiln
