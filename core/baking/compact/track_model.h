#pragma once

#include "core/baking/compact/allowances.h"
#include "core/baking/compact/skin.h"
#include "core/baking/encodings/compact_mesh.h"

namespace rigkiln::compact {

/// How far a skin leaves each vertex from the source, at worst: its position, and then its normal as a chord.
using Residuals = std::vector<glm::vec2>;

/// Decides which tracks a bake has, and gives their values at any instant. They are numbered in this order: morph
/// weights in threes, bones, corrections, and colours. The source and the skin must outlive it. It may be used from
/// many threads at once.
class TrackModel {
public:
    /// `residuals` is empty where no vertex needs a correction.
    TrackModel(const AnimationSource& source, const Skin& skin, const Residuals& residuals,
               const Allowances& allowances);

    /// Fails if the format cannot number so many bones, records or tracks.
    [[nodiscard]] static Result<std::unique_ptr<TrackModel>>
    make(const AnimationSource& source, const Skin& skin, const Residuals& residuals, const Allowances& allowances);

    /// A track that is added to one stream of a vertex, and of any that lie on it and move with it.
    struct Correction {
        int vertex = 0;
        int stream = 0;
    };

    [[nodiscard]] const AnimationSource& source() const { return source_; }
    [[nodiscard]] const Skin& skin() const { return skin_; }
    [[nodiscard]] int firstColour() const { return firstCorrection_ + static_cast<int>(corrections_.size()); }
    [[nodiscard]] int trackCount() const { return firstColour() + static_cast<int>(skin_.colours.size()); }
    [[nodiscard]] std::span<const Records::Bone> bones() const { return bones_; }
    [[nodiscard]] int firstCorrection() const { return firstCorrection_; }
    [[nodiscard]] std::span<const Correction> corrections() const { return corrections_; }
    [[nodiscard]] int correctedVertexCount() const { return correctedVertexCount_; }

    [[nodiscard]] const PackedRecords& packed() const { return packed_; }
    [[nodiscard]] const VatLayout& lookups() const { return lookups_; }
    /// The bake's mesh, with its lookup UVs.
    [[nodiscard]] const std::shared_ptr<const Rig>& mesh() const { return mesh_; }
    /// Plays the records as they are stored.
    [[nodiscard]] const CompactMesh& player() const { return *player_; }

    /// Poses the source with `witnesses` as its first vertices, and gives `values` every track, unrounded. `pivots` has
    /// one point for each bone.
    Snapshot sample(const Instant& instant, std::span<const int> witnesses, std::span<const glm::vec3> pivots,
                    std::vector<glm::vec3>& values) const;

private:
    void addCorrections(const Residuals& residuals, const Allowances& allowances, Records& records);
    void prepareToPlay();

    const AnimationSource& source_;
    const Skin& skin_;
    std::vector<Records::Bone> bones_;
    int firstCorrection_ = 0;
    std::vector<Correction> corrections_;
    std::vector<int> posedVertices_; ///< The vertices that `corrections_` name, each once and in order.
    int correctedVertexCount_ = 0;
    PackedRecords packed_;
    VatLayout lookups_;
    std::shared_ptr<const Rig> mesh_;
    std::unique_ptr<const CompactMesh> player_;
};

/// How the lookup UVs of a mesh are laid out, where its records lie in the first `words`.
[[nodiscard]] VatLayout lookupsFor(std::size_t words);
/// Holds a model without corrections against its source, at the keys of all sections and between them.
[[nodiscard]] Result<Residuals> measureResiduals(const TrackModel& model, std::span<const ClipSection> sections,
                                                 const Progress& progress);

/// The times, in order, at which a section's motion is looked at: its ends and its keys, with points between them at
/// `rate` a second or more. A cache has no points between.
[[nodiscard]] std::vector<float> surveyTimes(const AnimationSource& source, const ClipSection& section, float rate);

} // namespace rigkiln::compact
