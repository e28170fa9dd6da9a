#pragma once

#include "core/export/manifest.h"

namespace rigkiln {

/// A bake in a folder, ours or OpenVAT's, with all but its textures read.
struct StoredBake {
    Path folder;
    Manifest manifest;
    bool isOurs = true;              ///< Otherwise the manifest was worked out, and has no bounds, probes or checksum.
    std::shared_ptr<const Rig> mesh; ///< With the lookups that a Vat has.
    std::vector<BoneWeights> weights;
    std::vector<RootTrack> roots;     ///< For each clip, if root motion was extracted.
    std::vector<Finding> misfits;     ///< Why its files do not fit each other. With any, its frames cannot be read.
    std::vector<std::string> changed; ///< Files that are not as the bake wrote them.

    /// `file` is a manifest or OpenVAT's NAME-remap_info.json.
    [[nodiscard]] static Result<StoredBake> open(const Path& file);
    /// For a manifest that is not yet written.
    [[nodiscard]] static Result<StoredBake> open(const Path& folder, Manifest manifest);

    [[nodiscard]] const VatShape& shape() const { return manifest.shape; }
    [[nodiscard]] Path texture(std::size_t page, int stream) const {
        return folder / toPath(manifest.pages[page].textures[stream].name);
    }
    /// Its frames, decoded from the textures. It must outlive them.
    [[nodiscard]] FrameSources frames() const;
    /// For each clip, the box around every vertex in every frame. It fails on a value that is not finite.
    [[nodiscard]] Result<std::vector<Box>> measureBounds() const;
    /// All of it in memory.
    [[nodiscard]] Result<Vat> load() const;
};

} // namespace rigkiln
