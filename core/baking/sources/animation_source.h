#pragma once

#include "core/assets/rig/finding.h"
#include "core/assets/rig/pose.h"
#include "core/base/progress.h"
#include "core/playback/vat/coding.h"

#include <set>

namespace rigkiln {

/// The part of a source's clip that is baked, and how. Its times are seconds from its own start.
struct ClipSection {
    int clip = restPose;
    TimeRange range;
    int root = -1;        ///< The node whose travel over the ground is the clip's, or -1.
    bool closed = false;  ///< It ends as it starts, travel aside. Its last quarter bends to get there.
    bool inPlace = false; ///< The root's travel is left out of the poses.
    bool loops = false;   ///< A player repeats it.

    [[nodiscard]] float start() const { return range.from; }
    [[nodiscard]] float duration() const { return range.to - range.from; }
    /// A time that is within this many seconds of a cache's sample stands for that sample, as the frames around a step
    /// do.
    [[nodiscard]] float sampleNearness() const { return 4e-6f + 3e-6f * range.to; }
    /// The fraction of the seam that has been taken out by `time`.
    [[nodiscard]] float closing(float time) const {
        return closed && duration() > 0 ? glm::smoothstep(0.75f * duration(), duration(), time) : 0;
    }
};

/// Whether any of `times`, which are in order, is within `nearness` of `time`.
[[nodiscard]] inline bool isNearAny(std::span<const float> times, float time, float nearness) {
    const auto next = std::ranges::lower_bound(times, time - nearness);
    return next != times.end() && *next <= time + nearness;
}
struct Instant {
    const ClipSection* section = nullptr;
    float time = 0;
};

/// The joints and skin weights that move a source's vertices.
struct Skeleton {
    const Rig* rig = nullptr;
    std::vector<int> meshes;      ///< The rig's meshes that the source has, in order.
    bool isSimulated = false;     ///< Some of those are then moved further, by a simulation.
    bool isCached = false;        ///< Some of those are moved by a cache instead.
    std::set<int> colouredMeshes; ///< Those to which a cache gives colours.

    /// Those of the meshes whose topology changes, or that are of particles.
    [[nodiscard]] std::vector<int> dynamicMeshes() const {
        return {std::from_range,
                std::views::filter(meshes, [this](int mesh) { return rig->meshes[mesh].isDynamic(); })};
    }
};

/// One instant of a source, with only some of its vertices.
struct Snapshot {
    std::vector<glm::mat4> nodes; ///< Every node's matrix to the world.
    Pose pose;                    ///< The pose of the skeleton's rig.
    /// The position, normal and tangent of each vertex that was asked for. The last two are 1 long at rest.
    std::vector<std::array<glm::vec3, 3>> vertices;
};

/// Vertices that move over time: all that the baker, the budget, loops and the error meter know of what is baked.
/// Vertices are numbered through the meshes. A source may be used from many threads at once.
class AnimationSource {
public:
    AnimationSource() = default;
    AnimationSource(const AnimationSource&) = delete;
    AnimationSource& operator=(const AnimationSource&) = delete;
    virtual ~AnimationSource() = default;

    [[nodiscard]] virtual const std::string& name() const = 0;

    /// The meshes at rest, in the world, with the lookup UVs of `lookups`.
    [[nodiscard]] virtual Rig restMesh(const VatLayout& lookups) const = 0;
    /// The rest positions, normals or tangents, by stream: what `sample` gives deltas from.
    [[nodiscard]] const VertexPlanes& rest(int stream) const { return rest_[stream]; }
    [[nodiscard]] const Box& restBounds() const { return restBounds_; }
    [[nodiscard]] std::size_t vertexCount() const { return rest_[0].size(); }
    [[nodiscard]] bool hasTangents() const { return rest_[2].size() > 0; }

    [[nodiscard]] virtual std::vector<std::string> clipLabels() const = 0;
    /// A clip's length in seconds. That of restPose is 0, unless something moves at rest. It fails if the clip cannot
    /// be baked.
    [[nodiscard]] virtual Result<float> duration(int clip) const = 0;
    /// The times, in order, at which a section's motion may bend, peak or jump.
    [[nodiscard]] virtual std::vector<float> keyTimes(const ClipSection& section) const = 0;
    /// The times, in order, at which it does jump. At such a time it has its new pose.
    [[nodiscard]] virtual std::vector<float> stepTimes(const ClipSection& /*section*/) const { return {}; }
    /// Whether a clip is known only at its key times, as a cache is. A budget then holds at those.
    [[nodiscard]] virtual bool isSampled(int /*clip*/) const { return false; }
    /// The size that a default budget is a fraction of, once the clips are prepared; 0 if that is the size at rest.
    [[nodiscard]] virtual float sizeInMotion(std::span<const int> /*clips*/) const { return 0; }
    /// Whether a vertex may also bend or jump between keys, as it does where dual quaternions are half a turn apart.
    [[nodiscard]] virtual bool bendsBetweenKeys() const { return false; }
    /// Does now, where it can be cancelled, any long work that sampling these clips would otherwise start with. It
    /// fails if a file that the source streams from could not be read, now or earlier.
    [[nodiscard]] virtual Result<> prepare(std::span<const int> /*clips*/, const Progress& /*progress*/) const {
        return {};
    }
    /// Gives `block` a frame of deltas for each instant, padded with zeros to `texels`.
    virtual void sample(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const = 0;

    /// Poses a few vertices at one instant. A source overrides it if it can do so without posing the others.
    [[nodiscard]] virtual Snapshot snapshot(const Instant& instant, std::span<const int> vertices) const;

    // Only a source that simulates on top of its clips needs to override these five functions.

    /// The source without the simulation. It decides which clips loop, since the simulation depends on that.
    [[nodiscard]] virtual const AnimationSource& unsimulated() const { return *this; }
    /// Whether a clip that seems to be a loop may be taken for one.
    [[nodiscard]] virtual bool mayLoop(int /*clip*/) const { return true; }
    /// How much of a clip's duration holds its last pose, in seconds, for the simulation to settle.
    [[nodiscard]] virtual float heldSeconds(int /*clip*/) const { return 0; }
    /// Simulates sections now, on all threads and where that can be cancelled, rather than when they are first sampled.
    [[nodiscard]] virtual Result<> simulate(std::span<const ClipSection> /*sections*/,
                                            const Progress& /*progress*/) const {
        return {};
    }
    [[nodiscard]] virtual std::vector<Finding> findFaults(std::span<const ClipSection> /*sections*/) const {
        return {};
    }
    // Only a source that has joints needs to override the functions below.

    [[nodiscard]] virtual std::vector<std::string> nodeLabels() const { return {}; }
    /// Every node's matrix to the world.
    [[nodiscard]] virtual std::vector<glm::mat4> nodeMatrices(const Instant& /*instant*/) const { return {}; }
    /// The first node that carries the vertices more than `minTravel` over the ground in a section, or -1.
    [[nodiscard]] virtual int findRoot(const ClipSection& /*section*/, float /*minTravel*/) const { return -1; }
    /// How far the section's root has gone over the ground.
    [[nodiscard]] virtual glm::vec3 travel(const Instant& /*instant*/) const { return glm::vec3(0); }
    /// Fails, with the reason, unless joints move the vertices.
    [[nodiscard]] virtual Result<Skeleton> skeleton() const {
        return fail("\"{}\" has no joints to make bones of", name());
    }

    /// The section that a baked clip was made of, found by its names.
    [[nodiscard]] Result<ClipSection> sectionOf(const VatClip& clip, RootMotion rootMotion) const;

protected:
    /// An implementation calls this from its constructor. The tangents may be empty.
    void setRest(std::array<VertexPlanes, 3> streams);

private:
    std::array<VertexPlanes, 3> rest_;
    Box restBounds_;
};

/// The instants of some of a bake's frames. `sections` are those of its clips.
[[nodiscard]] std::vector<Instant> instantsOf(const VatDescriptor& descriptor, std::span<const ClipSection> sections,
                                              FrameRange frames);

} // namespace rigkiln
