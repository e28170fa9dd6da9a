#pragma once

#include "core/base/result.h"
#include "core/rig/pose.h"

namespace rigkiln {

/// What is laid over a clip to try a skin out. It is shown, and never baked.
struct TestPose {
    std::map<std::string, glm::vec3> turns; ///< By node: degrees about its own X, then Y, then Z.
    std::map<std::string, float> morphs; ///< By target, in every mesh that has it: the weight in place of the clip's.

    [[nodiscard]] bool empty() const { return turns.empty() && morphs.empty(); }
    /// Adds a turn about one of the node's axes as they now are.
    void turn(const std::string& node, int axis, float radians);

    bool operator==(const TestPose&) const = default;
};

/// A rig's morph targets in order, those of one name in several meshes as one.
[[nodiscard]] std::vector<MorphTarget> morphsOf(const Rig& rig);

/// A test pose with its names looked up.
class Poser {
public:
    /// Holds on to the rig.
    [[nodiscard]] static Result<Poser> of(const Rig& rig, const TestPose& test);

    /// The nodes' matrices.
    [[nodiscard]] std::vector<glm::mat4> world(int clip, float time) const;
    /// `world` is that of the same clip and time.
    [[nodiscard]] Pose pose(int clip, float time, std::span<const glm::mat4> world) const;

private:
    const Rig* rig_ = nullptr;
    std::map<int, glm::quat> turns_;
    std::map<std::string, float> morphs_;
};

} // namespace rigkiln
