#pragma once

#include "core/vat/settings.h"

#include <glm/glm.hpp>

namespace rigkiln {

/// How a page is filled with clips.
enum class Paging {
    Flowing,    ///< As many as fit, and one that is too long spans several.
    WholeClips, ///< As many as fit. A decoder binds one page for a clip.
    ClipAPage,
    OnePage, ///< In bands: each row of vertices keeps all its frames together.
};

/// What a preset stands for; docs/engines.md has the table.
struct Convention {
    std::string_view title;
    std::string_view axesName; ///< Where our x, y and z go, in the manifest's words.
    glm::mat3 axes{1};         ///< From ours to the textures'. The mesh is always in glTF's.
    float unit = 1;            ///< Of the textures' lengths, in one of ours.
    Paging paging = Paging::WholeClips;
    bool unitNormals = true; ///< Whole, as (n + 1) / 2, and not as deltas. PNG always is.
    bool takesBones = true;
    bool readsPng16 = true;
    // What choosing the preset sets.
    VatFormat format = VatFormat::Exr16;
    Normals normals = Normals::Separate;
    int maxSize = 4096;
};

[[nodiscard]] const Convention& conventionOf(Preset preset);

/// Chooses `preset` with its own format, normals and size, and leaves a mode that it lacks.
void applyPreset(Preset preset, BakeSettings& settings);

} // namespace rigkiln
