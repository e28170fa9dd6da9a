#pragma once

#include "core/base/progress.h"
#include "core/vat/bones.h"

namespace rigkiln {

/// How far a played clip is from the rig. Lengths are in world units.
struct ClipError {
    float worst = 0;
    float worstTime = 0;     ///< Seconds into the baked clip.
    int worstVertex = 0;     ///< Numbered through the bake's meshes.
    double squares = 0;      ///< The mean square over the vertices, summed over `span`.
    double span = 0;         ///< Intervals between frames.
    float onFrames = 0;      ///< The worst on the frames themselves: what the format loses, without what the rate does.
    float normalDegrees = 0; ///< The worst of normals and tangents, on the frames.
    bool moves = false;      ///< The rig does, in this clip.
    std::vector<float> curve; ///< The worst in each interval.

    [[nodiscard]] float rms() const { return span > 0 ? static_cast<float>(std::sqrt(squares / span)) : 0; }
    /// Takes in the intervals that follow, or another clip.
    void append(const ClipError& later);
};

/// All of `clips` as one.
[[nodiscard]] ClipError overall(std::span<const ClipError> clips);

/// A clip's travel at each of its frames; empty where the frames themselves hold it.
using RootTrack = std::vector<glm::vec3>;

/// Holds a bake's frames, played as a decoder does, against the rig. It may be used from many threads at once.
class Gauge {
public:
    /// Between two frames, the error peaks at the clip's keys or near the middle. Those are always sampled, and
    /// `Quarters` adds the points on either side of the middle. `Frames` has nothing between.
    enum class Sampling { Frames = 1, Halves = 2, Quarters = 4 };

    /// Holds on to `exact` and `shape`. `mesh` and `weights` are the bake's. `rigVertices` gives the deformer's vertex
    /// for each of the mesh's; empty if they are numbered alike.
    Gauge(const Deformer& exact, const VatShape& shape, const Rig& mesh, std::span<const BoneWeights> weights,
          Sampling sampling, std::vector<int> rigVertices = {});

    /// A clip to measure.
    struct Lap {
        const Take* take = nullptr;
        FrameRange frames;
        std::vector<float> keys; ///< The take's.
        RootTrack root;
    };
    /// What one thread keeps from call to call.
    struct Workspace {
        FrameBlock stored;
        FrameBlock exact;
        FrameBlock played;
        FrameBlock gathered;
    };

    /// Some of a lap's intervals, counted from its first.
    [[nodiscard]] Result<ClipError> measure(const Lap& lap, FrameRange intervals, const FrameSource& source,
                                            Workspace& work) const;

    /// Whole laps, on all threads.
    [[nodiscard]] Result<std::vector<ClipError>> measure(std::span<const Lap> laps, const FrameSources& sources,
                                                         const Progress& progress = {}) const;

private:
    struct Sample;

    [[nodiscard]] std::vector<Sample> samplesOf(const Lap& lap, FrameRange intervals) const;
    void playBones(std::span<const Sample> samples, int firstFrame, Workspace& work) const;
    /// Planes in the order of the mesh's vertices. `slot` is one of three that they may be copied to.
    [[nodiscard]] ConstPlanes inOrder(const Planes& planes, std::span<const int> order, int slot,
                                      Workspace& work) const;
    void compare(const Lap& lap, const Sample& sample, int index, int firstFrame, Workspace& work,
                 ClipError& error) const;

    const Deformer& exact_;
    const VatShape& shape_;
    int divisions_;
    std::size_t count_ = 0; ///< Of the mesh's vertices.
    std::vector<int> rigVertices_;
    std::vector<int> texels_;              ///< For each vertex; empty if each has the texel of its number.
    std::array<VertexPlanes, 3> meshRest_; ///< By stream.
    std::array<VertexPlanes, 3> rigRest_;  ///< In the mesh's order.
    std::optional<VertexPlanes> offset_;   ///< From the rig's rest positions to the mesh's, where they differ.
    // With bones: all vertices as one skin.
    Mesh skin_;
    std::vector<RestVertex> skinRest_;
};

/// A lap for each of the shape's clips. `roots` may be empty, for the takes' own travel.
[[nodiscard]] std::vector<Gauge::Lap> lapsOf(const VatShape& shape, std::span<const Take> takes,
                                             std::span<const RootTrack> roots = {});

/// What a bake stores of a take's travel in `frameCount` frames.
[[nodiscard]] RootTrack rootTrackOf(const Take& take, int frameCount);

} // namespace rigkiln
