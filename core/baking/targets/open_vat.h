#pragma once

#include "core/baking/targets/target.h"

// OpenVAT's exports are NAME-remap_info.json, NAME_vat.exr or .png, perhaps NAME_vnrm, and NAME.glb or .fbx.

namespace rigkiln {

inline constexpr std::string_view remapInfoSuffix = "-remap_info.json";

/// Blender's default number of frames a second, for an export that names no rate.
inline constexpr float usualOpenVatRate = 24;

[[nodiscard]] const Target& openVatTarget();

/// What a NAME-remap_info.json holds.
struct RemapInfo {
    Box range;
    int frameCount = 0;
    std::vector<VatClip> clips; ///< They may overlap, or leave frames out. If it names none, one has all frames.
};

[[nodiscard]] Result<RemapInfo> readRemapInfo(const Path& file);

[[nodiscard]] VatClip clipAtRate(std::string name, FrameRange frames, float rate, bool loops);

} // namespace rigkiln
