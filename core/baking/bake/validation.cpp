#include "core/baking/bake/options.h"
#include "core/baking/encodings/registry.h"
#include "core/baking/targets/registry.h"

namespace rigkiln {
namespace {

Result<> checkRanges(const BakeSettings& settings) {
    for (const float fps : {settings.fps, settings.budget.maxFps}) {
        if (!(fps > 0 && fps <= BakeSettings::maxFps)) {
            return fail("fps is {}; it must be above 0 and at most {}", fps, BakeSettings::maxFps);
        }
    }
    if (settings.maxSize < BakeSettings::minSize || settings.maxSize > maxTextureSize) {
        return fail("the maximum size is {}; it must be from {} to {}", settings.maxSize, BakeSettings::minSize,
                    maxTextureSize);
    }
    if (settings.lods < 0 || settings.lods > BakeSettings::maxLods) {
        return fail("{} LOD meshes were asked for; there may be 0 to {}", settings.lods, BakeSettings::maxLods);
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

Result<> checkBakeName(const std::string& name) {
    const auto isForbidden = [](char c) { return (c >= 0 && c < ' ') || std::string_view(R"(/\:*?"<>|)").contains(c); };
    if (name.starts_with('.') || std::ranges::any_of(name, isForbidden)) {
        return fail(R"(a bake cannot be named "{}"; its name may not start with a dot, or contain / \ : * ? " < > |)",
                    name);
    }
    return {};
}

} // namespace

Result<> validate(const BakeSettings& settings) {
    RK_CHECK(checkRanges(settings));
    RK_CHECK(checkBakeName(settings.name));
    RK_TRY(target, targets().find(settings.preset));
    RK_TRY(encoding, encodings().find(settings.mode));
    RK_CHECK(target->checkEncoding(*encoding));
    RK_CHECK(encoding->check(settings));
    return target->check(settings);
}

} // namespace rigkiln
