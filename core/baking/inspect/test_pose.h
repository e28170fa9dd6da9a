#pragma once

#include "core/assets/rig/pose.h"
#include "core/base/result.h"

namespace rigkiln {

/// What is laid over a clip to try a skin out. It is shown, and never baked.
struct TestPose {
    std::map<std::string, glm::vec3> turns; ///< Each named node's turn, in degrees about its own X, then Y, then Z.
    std::map<std::string, float> morphs;    ///< Weights that replace the clip's, by target name, in every mesh.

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

    /// The nodes' matrices to the world, `time` seconds into a clip, with the test pose applied.
    [[nodiscard]] std::vector<glm::mat4> world(int clip, float time) const;
    /// The rig's pose with the test pose applied. `world` must be that of the same clip and time.
    [[nodiscard]] Pose pose(int clip, float time, std::span<const glm::mat4> world) const;

private:
    const Rig* rig_ = nullptr;
    std::map<int, glm::quat> turns_;
    std::map<std::string, float> morphs_;
};

} // namespace rigkiln
