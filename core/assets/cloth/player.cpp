#include "core/assets/cloth/player.h"

namespace rigkiln {

double ClothRun::frameSeconds() const {
    const double step = cloth->settings.step;
    return step * std::max(1.0, std::round(1 / (60 * step)));
}

float ClothRun::clipTime(double time) const {
    const double duration = clip == restPose ? 0 : cloth->rig->clips[clip].duration;
    const double played = std::max(time - delay, 0.0);
    return static_cast<float>(loop && duration > 0 ? std::fmod(played, duration) : played);
}

ClothPlayer::ClothPlayer(ClothRun run, ClothSolver& solver) : run_(std::move(run)), solver_(solver) {

    for (const Garment& garment : run_.cloth->garments) {
        schedules_.emplace_back(garment.parameters, run_.cloth->settings.step);
    }
    // Checkpoints are half a second apart, and further for much cloth: the longest run then keeps about 250 MB at
    // most.
    interval_ = 30 * (1 + static_cast<std::int64_t>(run_.cloth->particleCount() / 4096));
}

float ClothPlayer::seek(double time) {
    const double frames = std::clamp(time, 0.0, 2 * ClothScene::longestTime) / run_.frameSeconds();
    const auto wanted = static_cast<std::int64_t>(std::ceil(frames - 1e-3));
    if (const auto after = checkpoints_.upper_bound(wanted); after != checkpoints_.begin()) {
        if (const auto& [frame, checkpoint] = *std::prev(after); wanted < frame_ || frame > frame_) {
            solver_.restore(checkpoint.state);
            schedules_ = checkpoint.schedules;
            frame_ = frame;
        }
    }
    while (frame_ < wanted) {
        ClothSteps steps(schedules_.size());
        do {
            const double now = static_cast<double>(++frame_) * run_.frameSeconds();
            std::vector<ClothPose> poses = run_.cloth->poses(run_.clip, run_.clipTime(now), now, run_.windPeriod);
            for (std::size_t i = 0; i < poses.size(); ++i) {
                std::ranges::move(schedules_[i].advance(run_.frameSeconds(), std::move(poses[i])),
                                  std::back_inserter(steps[i]));
            }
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
