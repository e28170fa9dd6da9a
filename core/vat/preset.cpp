#include "core/vat/preset.h"

namespace rigkiln {

const Convention& conventionOf(Preset preset) {
    static const std::array<Convention, presets.words.size()> all{{
        {.title = "Rigkiln", .axesName = "x y z", .paging = Paging::Flowing, .unitNormals = false},
        {.title = "spoint",
         .axesName = "x y z",
         .paging = Paging::ClipAPage,
         .unitNormals = false,
         .takesBones = false,
         .format = VatFormat::Exr32},
        {.title = "three.js", .axesName = "x y z", .readsPng16 = false},
        {.title = "Godot", .axesName = "x y z", .readsPng16 = false},
        {.title = "Unity", .axesName = "-x y z", .axes = {-1, 0, 0, 0, 1, 0, 0, 0, 1}},
        {.title = "Unreal", .axesName = "x z y", .axes = {1, 0, 0, 0, 0, 1, 0, 1, 0}, .unit = 100},
        {.title = "OpenVAT",
         .axesName = "x -z y",
         .axes = {1, 0, 0, 0, 0, 1, 0, -1, 0},
         .paging = Paging::OnePage,
         .takesBones = false,
         .normals = Normals::Packed,
         .maxSize = BakeSettings::largestSize},
    }};
    return all[static_cast<int>(preset)];
}

void applyPreset(Preset preset, BakeSettings& settings) {
    const Convention& convention = conventionOf(preset);
    settings.preset = preset;
    settings.format = convention.format;
    settings.normals = convention.normals;
    settings.maxSize = convention.maxSize;
    settings.mode = convention.takesBones ? settings.mode : VatMode::Vertices;
    settings.powerOfTwo &= preset != Preset::Spoint;
}

} // namespace rigkiln
