#pragma once

#include "core/assets/formats/labs/layout.h"
#include "core/baking/sources/registry.h"
#include "core/base/ownership.h"
#include "core/base/progress.h"

namespace rigkiln {

/// The exports that a Labs preset makes, one for each clip.
struct LabsExports {
    struct Export {
        std::string name; ///< What the names of its files start with.
        labs::Mode mode = labs::Mode::Soft;
        int frames = 0;
        float fps = 0;
        std::int64_t deviceBytes = 0;
        float worst = 0;          ///< How far it is from the source, as it was read back.
        bool startsAsMesh = true; ///< Otherwise the shader must not show the mesh as it is in the first frame.

        [[nodiscard]] std::string describe() const;
    };

    std::vector<Export> exports;
    std::vector<std::string> files;
    float maxError = 0;
    std::vector<Finding> findings;
};

/// Whether the settings are for Labs' layout, which `writeLabs` writes and `bakeToFolder` does not.
[[nodiscard]] bool isForLabs(const BakeSettings& settings);

/// Exports the clips, reads the files back and holds them against the input, and then moves them into `folder`: all or
/// none. With no folder it only measures. `source` names what the input was read from.
[[nodiscard]] Result<LabsExports> writeLabs(const BakeInput& input, const BakeSettings& settings, const Path& folder,
                                            const std::string& source = {}, const WritePolicy& policy = {},
                                            const Progress& progress = {});

} // namespace rigkiln
