#include "core/assets/cloth/schedule.h"

#include "core/assets/rig/transform.h"

namespace rigkiln {
namespace {

glm::mat4 between(const glm::mat4& from, const glm::mat4& to, float fraction) {
    return from + (to - from) * fraction;
}

glm::quat turnBetween(const glm::mat4& from, const glm::mat4& to) {
    return decompose(to).rotation * glm::conjugate(decompose(from).rotation);
}

} // namespace

bool ClothSchedule::isTeleport(const ClothPose& pose) const {
    const float moved = glm::distance(glm::vec3(pose.model[3]), glm::vec3(last_->model[3]));
    const float turned = 2 * std::acos(std::min(std::abs(turnBetween(last_->model, pose.model).w), 1.0f));
    return (parameters_.teleportDistance > 0 && moved > parameters_.teleportDistance) ||
           (parameters_.teleportAngle > 0 && turned > parameters_.teleportAngle);
}

std::vector<ClothStep> ClothSchedule::reset() {
    waiting_ = 0;
    blended_ = 0;
    std::vector steps(1 + parameters_.settleSteps,
                      ClothStep{ClothStep::Kind::FirstOfFrame, step_, last_->joints, last_});
    steps[0].kind = ClothStep::Kind::Reset;
    return steps;
}

ClothStep ClothSchedule::stepTowards(const std::shared_ptr<const ClothPose>& pose, int index, int count) {
    const float fraction = static_cast<float>(index + 1) / static_cast<float>(count);
    ClothStep step{index == 0 ? ClothStep::Kind::FirstOfFrame : ClothStep::Kind::Further, step_, pose->joints, pose};
    for (std::size_t i = 0; i < step.joints.size() && fraction < 1; ++i) {
        step.joints[i] = between(last_->joints[i], pose->joints[i], fraction);
    }
    const glm::mat4 from = between(last_->model, pose->model, static_cast<float>(index) / static_cast<float>(count));
    const glm::mat4 to = between(last_->model, pose->model, fraction);
    step.turn = (glm::mat3_cast(turnBetween(from, to)) - glm::mat3(1)) *
                (1 - glm::clamp(parameters_.angularInertia, 0.0f, 1.0f));
    step.pivot = from[3];
    step.shift = glm::vec3(to[3] - from[3]) * (1 - glm::clamp(parameters_.linearInertia, 0.0f, 1.0f));
    if (blended_ < parameters_.blendSteps) {
        step.freedom = static_cast<float>(++blended_) / static_cast<float>(parameters_.blendSteps);
    }
    return step;
}

std::vector<ClothStep> ClothSchedule::advance(double seconds, ClothPose pose) {
    const auto newest = std::make_shared<const ClothPose>(std::move(pose));
    if (!last_ || isTeleport(*newest)) {
        last_ = newest;
        return reset();
    }
    waiting_ += seconds;
    const auto due = static_cast<int>(waiting_ / step_ + 1e-6);
    waiting_ -= due * double{step_};
    std::vector<ClothStep> steps(parameters_.maxSteps > 0 ? std::min(due, parameters_.maxSteps) : due);
    for (int i = 0; i < std::ssize(steps); ++i) {
        steps[i] = stepTowards(newest, i, static_cast<int>(steps.size()));
    }
    last_ = steps.empty() ? last_ : newest;
    return steps;
}

} // namespace rigkiln
