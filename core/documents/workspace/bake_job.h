#pragma once

#include "core/baking/pipeline/write_bake.h"
#include "core/documents/workspace/asset.h"

namespace rigkiln {

/// A scene's rig and cloth, ready to be baked with its settings.
struct BakeJob {
    std::shared_ptr<const Rig> rig; ///< The rig, with the scene's choices of skinning.
    std::shared_ptr<const Cloth> cloth;
    BakeSettings settings;
    std::string source; ///< The source, as the scene names it.
    std::string rigDigest;
    std::string fingerprint; ///< A digest of the rig, the settings and the program's version.
    Path project;            ///< The project that the scene was read from, if any. Its bakes are not another project's.
    WritePolicy policy;      ///< What may be replaced; its inputs start as the asset's files.

    /// Makes the job for a scene. `skinned` is the rig with the scene's choices of skinning, if that is at hand.
    [[nodiscard]] static Result<BakeJob> of(const Scene& scene, const Asset& asset,
                                            std::shared_ptr<const Rig> skinned = nullptr);

    /// The bake in `folder`, if this job would write just that again and none of its files was touched since.
    [[nodiscard]] std::optional<WrittenBake> findUpToDate(const Path& folder) const;
    [[nodiscard]] Result<WrittenBake> run(const Path& folder, const Progress& progress = {}) const;
    /// Fails where `run` would refuse to start.
    [[nodiscard]] Result<> checkCanRun(const Path& folder) const;
    /// What the manifest of its bake in `folder` records of the job.
    [[nodiscard]] Origin originIn(const Path& folder) const;
};

/// One source of a batch.
struct BatchItem {
    std::string source;
    Path subfolder;             ///< The output's subfolder: where the source lies in the named folder.
    std::string clash;          ///< An earlier source whose bake this one's would replace.
    std::optional<Error> error; ///< Why the source, which is then a folder, cannot be read.
};

/// `sources`, with each folder replaced by the rigs and projects in and under it, in the order of their paths. What
/// bakes wrote is left out.
[[nodiscard]] Result<std::vector<BatchItem>> listBatch(std::span<const std::string> sources);

/// One of `count` parts of a batch, so that a job array may count from 0 or from 1.
struct Shard {
    int index = 1; ///< The part's number; 0 means the same as `count`.
    int count = 1;

    [[nodiscard]] bool contains(std::size_t item) const {
        return static_cast<int>((item + 1) % count) == index % count;
    }
};

} // namespace rigkiln
