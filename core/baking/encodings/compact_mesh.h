#pragma once

#include "core/baking/encodings/bake_encoding.h"
#include "core/playback/vat/compact_records.h"

namespace rigkiln {

/// The values of all tracks of a compact bake, between two frames.
struct TrackBlend {
    std::span<const glm::vec3> from;
    std::span<const glm::vec3> to;
    float fraction = 0;

    [[nodiscard]] glm::vec3 operator[](int track) const { return glm::mix(from[track], to[track], fraction); }
};

/// The vertices of a compact bake as one skinned mesh with morphs, so that the tuned kernel plays them. In a
/// FrameBlock, such a bake has a texel of the first stream for each track.
class CompactMesh final : public BlockPlayer {
public:
    CompactMesh(const Rig& mesh, compact::Records records);

    /// Works out the bones and the morph weights.
    void pose(const TrackBlend& tracks, MeshPose& pose) const;
    /// A vertex before its corrections.
    [[nodiscard]] PosedVertex skinned(const MeshPose& pose, int vertex) const;
    [[nodiscard]] glm::vec3 skinnedTangent(const MeshPose& pose, int vertex) const;
    [[nodiscard]] PosedVertex corrected(const MeshPose& pose, const TrackBlend& tracks, int vertex) const;

    [[nodiscard]] const FrameBlock& play(const FrameBlock& stored, std::span<FrameBlend> blends,
                                         FrameBlock& scratch) const override;

private:
    void addNormalTwin(int vertex);

    Mesh skin_;
    std::vector<RestVertex> rest_;
    PerVertex<MorphDelta> tangentShapes_;
    std::vector<compact::Records::Bone> bones_;
    std::vector<std::array<int, 3>> corrections_;
    /// The vertex of `skin_` that gives each its normal. Where only its first bone turns that, it is a further one.
    std::vector<int> normalSources_;
    std::vector<int> special_; ///< The vertices that have a correction, or such a further vertex.
};

/// Writes a frame's address among a bake's words into the texel after its tracks, where the player below finds it.
void setFrameAddress(const FrameBlock& block, int frame, compact::Word address);
/// Makes a player for a bake that has dynamic meshes, whose frames are more than their tracks. It holds on
/// to `words`, which are all of the bake's.
[[nodiscard]] std::unique_ptr<BlockPlayer> makeDynamicPlayer(const Rig& mesh, const VatLayout& lookups,
                                                             compact::Words words);
/// The address of the record that each vertex of a compact bake's mesh looks up.
[[nodiscard]] std::vector<compact::Word> recordAddresses(const Rig& mesh, const VatLayout& lookups);

} // namespace rigkiln
