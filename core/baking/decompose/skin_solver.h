#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <array>
#include <span>
#include <vector>

// Skinning decomposition alternates between the best bones for some weights and the best weights for those bones, as in
// Le and Deng, "Smooth Skinning Decomposition with Rigid Bones", ACM Transactions on Graphics 31(6), 2012. They
// minimise the mean square of the error. Here each point in each frame counts by how far off it has been, which brings
// the worst down, and the rest pose is solved for too.
namespace rigkiln {

/// A rigid motion.
struct BonePose {
    glm::mat3 turn{1};
    glm::vec3 shift{0};

    [[nodiscard]] glm::vec3 operator()(glm::vec3 point) const { return turn * point + shift; }
};

/// A point at rest, and the bones that it follows. Its weights sum to 1, and the heaviest is first.
struct SkinnedPoint {
    glm::vec3 rest{0};
    std::array<std::uint16_t, 4> bones{};
    std::array<float, 4> weights{1, 0, 0, 0};

    [[nodiscard]] BonePose blendOf(std::span<const BonePose> poses) const;
    [[nodiscard]] glm::vec3 in(std::span<const BonePose> poses) const { return blendOf(poses)(rest); }
};

/// Fits bones and weights to points in a few frames that are held in memory.
class SkinSolver {
public:
    /// Starts with one bone. `frames` has the positions of the same points in each.
    explicit SkinSolver(std::vector<std::vector<glm::vec3>> frames);

    /// Adds up to `count` bones where the errors are worst, and drops any that no point follows.
    void addBones(int count);
    /// Improves the weights, the rest pose and the bones once. A point's error counts to the power `norm`.
    void improve(float norm);
    /// Takes in a further frame.
    void addFrame(std::vector<glm::vec3> positions, std::vector<BonePose> poses);

    [[nodiscard]] int boneCount() const { return static_cast<int>(frames_[0].poses.size()); }
    [[nodiscard]] std::span<const SkinnedPoint> points() const { return points_; }
    [[nodiscard]] std::span<const BonePose> poses(std::size_t frame) const { return frames_[frame].poses; }
    /// Each point's greatest distance from where it should be.
    [[nodiscard]] std::vector<float> errors() const;

    /// Fits weights to a point that it does not have, given where that is in each of its frames.
    [[nodiscard]] SkinnedPoint fitPoint(std::span<const glm::vec3> path) const;
    /// Fits the bones to other positions of its points. It starts from its frame `similar`.
    [[nodiscard]] std::vector<BonePose> fitFrame(std::vector<glm::vec3> positions, std::size_t similar,
                                                 float norm) const;

private:
    struct Frame {
        std::vector<glm::vec3> positions;
        std::vector<BonePose> poses;
        std::vector<float> importance; ///< How much each point's squared error counts.
    };
    struct Member {
        std::uint32_t point = 0;
        float weight = 0;
    };

    void listMembers();
    void dropUnusedBones();
    void improveBones(Frame& frame, int sweeps) const;
    void improvePoint(SkinnedPoint& point, std::span<const glm::vec3> path, std::span<const float> importance) const;
    void reweigh(std::span<Frame> frames, float norm) const;

    std::vector<Frame> frames_;
    std::vector<SkinnedPoint> points_;
    std::vector<std::vector<Member>> members_; ///< The points that follow each bone.
};

} // namespace rigkiln
