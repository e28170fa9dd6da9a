#include "core/assets/cloth/solver/schedule.h"

#include "core/assets/rig/transform.h"

#include <ranges>

namespace rigkiln {
namespace {

/// The damping that a lead-in adds, in 1/s. It stops a pendulum of a metre in about one swing.
constexpr float leadInDamping = -5;

/// Moves `to` back towards `from`, until it is `fraction` of the way.
ClothPose poseBetween(const ClothPose& from, ClothPose to, float fraction) {
    const auto blend = [fraction](const auto& first, auto& last) { last = first + (last - first) * fraction; };
    blend(from.model, to.model);
    for (auto [first, last] : std::views::zip(from.joints, to.joints)) {
        blend(first, last);
    }
    for (auto [first, last] : std::views::zip(from.corrections, to.corrections)) {
        blend(first, last);
    }
    for (auto [first, last] : std::views::zip(from.colliders, to.colliders)) {
        last = between(first, last, fraction);
    }
    return to;
}

glm::quat turnBetween(const glm::mat4& from, const glm::mat4& to) {
    return decompose(to).rotation * glm::conjugate(decompose(from).rotation);
}

} // namespace

glm::vec4 ClothStep::velocityChange(const ClothParameters& parameters) const {
    const float h = seconds / static_cast<float>(parameters.substeps);
    const float damped = std::exp((parameters.damping + (pose->isLeadIn ? leadInDamping : 0)) * h);
    const float dragged = std::exp(parameters.drag * h);
    return {pose->wind * (1 - dragged) + pose->floorVelocity * ((1 - damped) * dragged) + parameters.gravity * h,
            damped * dragged};
}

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
                      ClothStep{ClothStep::Kind::FirstOfFrame, step_, last_, last_->colliders});
    steps[0].kind = ClothStep::Kind::Reset;
    return steps;
}

void ClothSchedule::resume(ClothPose pose) {
    last_ = std::make_shared<const ClothPose>(std::move(pose));
    blended_ = parameters_.blendSteps;
}

ClothStep ClothSchedule::stepBetween(const ClothPose& from, std::shared_ptr<const ClothPose> to) {
    ClothStep step{ClothStep::Kind::Further, step_, std::move(to), from.colliders};
    const ClothPose& pose = *step.pose;
    const float turned = pose.isLeadIn ? 1 : 1 - glm::clamp(parameters_.angularInertia, 0.0f, 1.0f);
    const float shifted = pose.isLeadIn ? 1 : 1 - glm::clamp(parameters_.linearInertia, 0.0f, 1.0f);
    const glm::quat turn = turnBetween(from.model, pose.model);
    step.turn = (glm::mat3_cast(turn) - glm::mat3(1)) * turned;
    step.shift = glm::vec3(pose.model[3] - from.model[3]) * shifted - step.turn * glm::vec3(from.model[3]);
    for (auto [collider, after] : std::views::zip(step.collidersBefore, pose.colliders)) {
        collider.from += step.turn * collider.from + step.shift;
        collider.to += step.turn * collider.to + step.shift;
        collider.rotation = glm::slerp(glm::quat(1, 0, 0, 0), turn, turned) * collider.rotation;
    }
    if (blended_ < parameters_.blendSteps) {
        step.freedom = static_cast<float>(++blended_) / static_cast<float>(parameters_.blendSteps);
    }
    return step;
}

std::vector<ClothStep> ClothSchedule::advance(double seconds, ClothPose pose) {
    if (!last_ || (!pose.isLeadIn && isTeleport(pose))) {
        resume(std::move(pose));
        return reset();
    }
    for (auto [before, now] : std::views::zip(last_->colliders, pose.colliders)) {
        now.rotation *= glm::dot(before.rotation, now.rotation) < 0 ? -1.0f : 1.0f;
    }
    waiting_ += seconds;
    const auto due = static_cast<int>(waiting_ / step_ + 1e-6);
    waiting_ -= due * double{step_};
    const int count = parameters_.maxSteps > 0 ? std::min(due, parameters_.maxSteps) : due;
    const std::shared_ptr<const ClothPose> first = last_;
    std::vector<ClothStep> steps;
    for (int i = 1; i <= count; ++i) {
        const float fraction = static_cast<float>(i) / static_cast<float>(count);
        steps.push_back(stepBetween(
            *last_, std::make_shared<const ClothPose>(i < count ? poseBetween(*first, pose, fraction) : pose)));
        steps[0].kind = ClothStep::Kind::FirstOfFrame;
        last_ = steps.back().pose;
    }
    return steps;
}

} // namespace rigkiln
