#pragma once

#include "core/documents/compare/baseline.h"
#include "core/documents/library/library_report.h"
#include "core/documents/library/sources.h"

namespace rigkiln {

/// A folder that holds a baseline for each clip of each asset.
class BaselineFolder {
public:
    explicit BaselineFolder(const Path& root);

    /// The folder of an asset's baselines, from the root.
    [[nodiscard]] static Path folderOf(const std::string& asset);
    /// The baseline of one of an asset's clips, from the root. `clip` may be restPose.
    [[nodiscard]] static Path fileOf(const std::string& asset, std::span<const std::string> clipLabels, int clip);

    [[nodiscard]] const Path& root() const { return root_; }

    /// How a new baseline in place of `file` should be sampled: as that one is, or else as the folder's others are.
    [[nodiscard]] std::optional<Sampling> samplingFor(const Path& file) const;

    /// Records all the clips that an asset has, with restPose if it has a mesh.
    void noteClips(const std::string& asset, std::span<const std::string> clipLabels, bool hasMesh);
    /// Returns a failed case for each baseline whose clip was not noted for its asset, or whose asset has gone from
    /// under one of `searched`. Such a baseline may be all that shows that something has been lost.
    [[nodiscard]] std::vector<LibraryCase> findOrphans(std::span<const LibrarySource> sources,
                                                       std::span<const std::string> searched) const;

private:
    Path root_;
    std::vector<Path> files_; ///< The baselines that were there at the start, from the root.
    std::optional<Sampling> usualSampling_;
    std::map<Path, std::set<Path>> expected_; ///< The baselines that each noted asset may have, by its folder.
};

/// The digest of a file, by which a candidate knows the baseline that it replaces. It is empty if there is no file.
[[nodiscard]] std::string digestIfPresent(const Path& file);

} // namespace rigkiln
