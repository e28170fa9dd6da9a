#pragma once

#include "core/baking/encodings/registry.h"
#include "core/base/progress.h"

namespace rigkiln {

/// How far a played clip is from the rig. Lengths are in world units.
struct ClipError {
    float worst = 0;
    float worstTime = 0; ///< The time of the worst error, in seconds into the baked clip.
    int worstVertex = 0; ///< The worst vertex, numbered through the bake's meshes.
    double squares = 0;  ///< The mean square over the vertices and the time, times `span`.
    double span = 0;     ///< The number of intervals between frames that were measured.
    float onFrames = 0;  ///< The worst error on the frames themselves, which the format alone causes.
    /// The worst error of normals and tangents, in degrees. For vertices' deltas it is measured on the frames alone.
    float normalDegrees = 0;
    bool moves = false;              ///< Whether the rig moves in this clip.
    std::vector<float> curve;        ///< The worst error in each interval.
    std::vector<float> degreesCurve; ///< The worst error of normals in each interval.
    Box bounds;                      ///< The box around the rig's vertices at all samples, if that was asked for.

    [[nodiscard]] float rms() const { return span > 0 ? static_cast<float>(std::sqrt(squares / span)) : 0; }
    /// Takes in the intervals that follow, or another clip.
    void append(const ClipError& later);
};

/// Combines the errors of all `clips` into one.
[[nodiscard]] ClipError overall(std::span<const ClipError> clips);

/// A clip's travel at each of its frames; empty where the frames themselves hold it.
using RootTrack = std::vector<glm::vec3>;

/// Measures a bake's frames, played as a decoder plays them, against the rig. It may be used from many
/// threads at once.
class ErrorMeter {
public:
    /// Between two frames, the error peaks at the clip's keys or near the middle. Those are always sampled. `Quarters`
    /// and `Eighths` add the points that they name, and one between any two keys. `Frames` has nothing between.
    /// Those two take 32 points instead where the source bends between its keys. A cache is measured at its samples
    /// alone.
    enum class Sampling { Frames = 1, Halves = 2, Quarters = 4, Eighths = 8 };

    /// Holds on to `exact` and `descriptor`. `mesh` and `tables` are the bake's. `rigVertices` gives the source's
    /// vertex for each of the mesh's; it is empty if they are numbered alike.
    ErrorMeter(const AnimationSource& exact, const VatDescriptor& descriptor, const Rig& mesh,
               const VertexTables& tables, Sampling sampling, std::vector<int> rigVertices = {});

    /// A clip to measure.
    struct MeasuredClip {
        const ClipSection* section = nullptr;
        int firstFrame = 0;
        std::vector<float> times; ///< The time of each frame.
        std::vector<float> keys;  ///< The section's key times.
        RootTrack root;
        bool hasSteps = false;    ///< Frames that StepTiming takes for a step have nothing between them.
        std::vector<float> peaks; ///< Further times to sample, in order.
        bool wantsBounds = false;
        bool wantsAllNormals = false; ///< Whether the normals of vertices' deltas are measured between frames too.
    };
    /// What one thread keeps from call to call.
    struct Workspace {
        FrameBlock stored;
        FrameBlock exact;
        FrameBlock played;
        FrameBlock gathered;
        FrameBlock mixed;
    };

    /// Measures some of a clip's intervals, counted from its first.
    [[nodiscard]] Result<ClipError> measure(const MeasuredClip& clip, FrameRange intervals, const FrameSource& source,
                                            Workspace& work) const;

    /// Measures whole clips, on all threads.
    [[nodiscard]] Result<std::vector<ClipError>>
    measure(std::span<const MeasuredClip> clips, const FrameSources& sources, const Progress& progress = {}) const;

private:
    struct Sample;

    /// The times to sample from one frame up to the next, in order.
    [[nodiscard]] std::vector<float> timesBetween(const MeasuredClip& clip, float from, float to) const;
    [[nodiscard]] std::vector<Sample> samplesOf(const MeasuredClip& clip, FrameRange intervals) const;
    /// The samples of a clip that is known only at its keys and its ends.
    [[nodiscard]] static std::vector<Sample> keySamplesOf(const MeasuredClip& clip, FrameRange intervals);
    /// Moves the vertices that neither the source nor the bake shows to where the bake has them, as their places mean
    /// nothing.
    void excuseHidden(int index, const FrameBlock& played, int frame, Workspace& work) const;
    /// Returns the planes in the order of the mesh's vertices. `slot` is one of three that they may be copied
    /// to.
    [[nodiscard]] ConstPlanes inOrder(const Planes& planes, std::span<const int> order, int slot,
                                      Workspace& work) const;
    void compare(const MeasuredClip& clip, const Sample& sample, int index, const FrameBlock& block, FrameBlend blend,
                 Workspace& work, ClipError& error) const;

    const AnimationSource& exact_;
    const VatDescriptor& descriptor_;
    int divisions_;
    int streams_;           ///< The number of streams that both the bake and the source have.
    std::size_t count_ = 0; ///< The number of the mesh's vertices.
    std::vector<int> rigVertices_;
    std::unique_ptr<BlockPlayer> player_;
    std::array<VertexPlanes, 3> meshRest_; ///< The mesh's rest pose, by stream.
    std::array<VertexPlanes, 3> rigRest_;  ///< The rig's rest pose, in the mesh's order.
    std::optional<VertexPlanes> offset_;   ///< The mesh's rest positions less the rig's, if they differ.
};

/// Returns a MeasuredClip for each of the descriptor's clips. If `roots` is empty, the sections' own travel
/// is used.
[[nodiscard]] std::vector<ErrorMeter::MeasuredClip> measuredClipsOf(const VatDescriptor& descriptor,
                                                                    const AnimationSource& source,
                                                                    std::span<const ClipSection> sections,
                                                                    std::span<const RootTrack> roots = {});

/// What a bake stores of a section's travel, in frames at `times`.
[[nodiscard]] RootTrack rootTrackOf(const AnimationSource& source, const ClipSection& section,
                                    std::span<const float> times);

} // namespace rigkiln
