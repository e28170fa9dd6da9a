#include "core/assets/cloth/player.h"

#include "core/assets/cloth/track.h"

namespace rigkiln {

float ClothRun::clipTime(double time) const {
    const double duration = clip == restPose ? 0 : cloth->rig->clips[clip].duration;
    const double played = std::max(time, 0.0);
    return static_cast<float>(loop && duration > 0 && played > duration ? std::fmod(played, duration) : played);
}

std::vector<ClothPose> ClothRun::posesAt(double time) const {
    return cloth->poses({clip, clipTime(time), worldMatrices(*cloth->rig, clip, clipTime(time))}, environment, time);
}

void appendFrame(std::span<ClothSchedule> schedules, double seconds, std::vector<ClothPose> poses, ClothSteps& steps) {
    ClothSteps frame;
    for (auto [schedule, pose] : std::views::zip(schedules, poses)) {
        frame.push_back(schedule.advance(seconds, std::move(pose)));
    }
    const std::size_t most = std::ranges::max(std::views::transform(frame, std::ranges::size));
    for (auto [all, own] : std::views::zip(steps, frame)) {
        // A garment that is being reset must be in place before one that lies over it is.
        const std::ptrdiff_t resets = !own.empty() && own[0].kind == ClothStep::Kind::Reset ? 1 : 0;
        own.insert(own.begin() + resets, most - own.size(), ClothStep());
        all.append_range(std::views::as_rvalue(own));
    }
}

ClothPlayer::ClothPlayer(ClothRun run, ClothSolver& solver) : run_(std::move(run)), solver_(solver) {
    for (const Garment& garment : run_.cloth->garments) {
        schedules_.emplace_back(garment.parameters, run_.cloth->settings.step);
    }
    // Checkpoints are half a second apart, and further for much cloth: the longest run then keeps about 250 MB at
    // most.
    interval_ = 30 * (1 + static_cast<std::int64_t>(run_.cloth->particleCount() / 4096));
}

void ClothPlayer::restore(std::int64_t frame, const Checkpoint& checkpoint) {
    solver_.restore(checkpoint.state);
    schedules_ = checkpoint.schedules;
    frame_ = frame;
}

ClothPlayer::Checkpoint ClothPlayer::checkpointAt(std::int64_t frame) {
    seek(static_cast<double>(frame) * run_.frameSeconds());
    return {solver_.state(), schedules_};
}
float ClothPlayer::seek(double time) {
    const double frames = std::clamp(time, 0.0, 2 * ClothScene::longestTime) / run_.frameSeconds();
    const auto wanted = static_cast<std::int64_t>(std::ceil(frames - 1e-3));
    if (run_.guide) {
        const std::int64_t before = std::max<std::int64_t>(wanted - 1, 0);
        restore(before, run_.guide->checkpointAt(before));
    } else if (const auto after = checkpoints_.upper_bound(wanted); after != checkpoints_.begin()) {
        if (const auto& [frame, checkpoint] = *std::prev(after); wanted < frame_ || frame > frame_) {
            restore(frame, checkpoint);
        }
    }
    while (frame_ < wanted) {
        ClothSteps steps(schedules_.size());
        do {
            const double now = static_cast<double>(++frame_) * run_.frameSeconds();
            appendFrame(schedules_, run_.frameSeconds(), run_.posesAt(now), steps);
        } while (frame_ < wanted && frame_ % interval_ != 0);
        solver_.run(steps);
        if (frame_ % interval_ == 0 && !checkpoints_.contains(frame_)) {
            checkpoints_.emplace(frame_, Checkpoint{solver_.state(), schedules_});
        }
    }
    return static_cast<float>(std::min(1 + frames - static_cast<double>(wanted), 1.0));
}

std::vector<glm::vec3> ClothPlayer::particlesAt(double time) {
    const float fraction = seek(time);
    return positionsIn(solver_.state(), fraction);
}

} // namespace rigkiln
