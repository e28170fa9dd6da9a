#include "core/vat/settings.h"

#include "core/vat/preset.h"

namespace rigkiln {

namespace {

Result<> checkRanges(const BakeSettings& settings) {
    for (const float fps : {settings.fps, settings.budget.mostFps}) {
        if (!(fps > 0 && fps <= BakeSettings::mostFps)) {
            return fail("fps is {}; it must be above 0 and at most {}", fps, BakeSettings::mostFps);
        }
    }
    if (settings.maxSize < BakeSettings::smallestSize || settings.maxSize > BakeSettings::largestSize) {
        return fail("the maximum size is {}; it must be from {} to {}", settings.maxSize, BakeSettings::smallestSize,
                    BakeSettings::largestSize);
    }
    if (settings.lods < 0 || settings.lods > BakeSettings::mostLods) {
        return fail("{} LOD meshes were asked for; there may be 0 to {}", settings.lods, BakeSettings::mostLods);
    }
    if (!(settings.budget.maxError >= 0 && std::isfinite(settings.budget.maxError))) {
        return fail("the maximum error is {}; it must be a length above 0", settings.budget.maxError);
    }
    for (const auto& [clip, range] : settings.ranges) {
        if (!(range.from >= 0 && range.to >= range.from)) {
            return fail("the range of clip \"{}\" runs from {} s to {} s; it must run forwards from 0 or later", clip,
                        range.from, range.to);
        }
    }
    return {};
}

} // namespace

Result<> validate(const BakeSettings& settings) {
    RK_CHECK(checkRanges(settings));
    const auto isForbidden = [](char c) { return (c >= 0 && c < ' ') || std::string_view(R"(/\:*?"<>|)").contains(c); };
    if (settings.name.starts_with('.') || std::ranges::any_of(settings.name, isForbidden)) {
        return fail(R"(a bake cannot be named "{}"; its name may not start with a dot, or contain / \ : * ? " < > |)",
                    settings.name);
    }
    const Convention& convention = conventionOf(settings.preset);
    const std::string_view preset = presets[settings.preset];
    if (settings.mode != VatMode::Vertices) {
        if (!convention.takesBones) {
            return fail("the {} layout has no bone textures; choose vertex mode or another preset", preset);
        }
        if (isPng(settings.format)) {
            return fail("bone textures hold floats; choose exr16 or exr32");
        }
        return {};
    }
    if (settings.format == VatFormat::Png16 && !convention.readsPng16) {
        return fail("{} reads only 8 bits of a PNG; choose exr16, exr32 or png8", convention.title);
    }
    if (settings.preset == Preset::Spoint &&
        (isPng(settings.format) || settings.normals == Normals::Packed || settings.powerOfTwo)) {
        return fail("the spoint layout is unpadded EXR, with normals separate or none");
    }
    if (settings.normals == Normals::None && settings.tangents == Switch::On) {
        return fail("tangents need normals; choose normals separate or packed");
    }
    return {};
}

BakeSettings recipeOf(BakeSettings settings) {
    settings.tangents = Switch::Off; // Playback here takes its tangents from the screen.
    settings.clips.clear();
    settings.sockets.clear();
    settings.lods = 0;
    settings.verify = true;
    settings.name.clear();
    return settings;
}

} // namespace rigkiln
