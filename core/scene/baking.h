#pragma once

#include "core/export/vat_files.h"
#include "core/scene/asset.h"

namespace rigkiln {

/// A scene's rig and cloth, ready to be baked with its settings.
struct BakeJob {
    std::shared_ptr<const Rig> rig; ///< With the scene's choices of skinning.
    std::shared_ptr<const Cloth> cloth;
    BakeSettings settings;
    std::string source; ///< As the scene has it.
    std::string rigDigest;
    std::string fingerprint; ///< A digest of the rig, the settings and the program's version.
    WritePolicy policy;      ///< It starts with the asset's files as its inputs.

    /// `skinned` is the rig with the scene's choices, if that is at hand.
    [[nodiscard]] static Result<BakeJob> of(const Scene& scene, const Asset& asset,
                                            std::shared_ptr<const Rig> skinned = nullptr);

    /// The bake in `folder`, if this job would write just that again and none of its files was touched since.
    [[nodiscard]] std::optional<WrittenBake> findUpToDate(const Path& folder) const;
    [[nodiscard]] Result<WrittenBake> run(const Path& folder, const Progress& progress = {}) const;
};

/// One source of a batch.
struct BatchItem {
    std::string source;
    Path subfolder;             ///< Of the output: where the source lies within the folder that was named.
    std::string clash;          ///< An earlier source whose bake this one's would replace.
    std::optional<Error> error; ///< Why the source, which is then a folder, cannot be read.
};

/// `sources`, with each folder replaced by the rigs and projects in and under it, in the order of their paths. What
/// bakes wrote is left out.
[[nodiscard]] Result<std::vector<BatchItem>> listBatch(std::span<const std::string> sources);

/// One of `count` parts of a batch, so that a job array may count from 0 or from 1.
struct Shard {
    int index = 1; ///< 0 is the same as `count`.
    int count = 1;

    [[nodiscard]] bool holds(std::size_t item) const { return static_cast<int>((item + 1) % count) == index % count; }
};

} // namespace rigkiln
