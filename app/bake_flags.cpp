#include "app/bake_flags.h"

#include "app/values.h"

namespace rigkiln {

namespace {

using Values = std::span<const std::string>;

/// `set(settings, value)` is given the last value that `parse` makes.
BakeFlag flag(const std::string& name, std::string kind, std::string help, auto parse, auto set) {
    return {name, std::move(kind), std::move(help), [=](Values values, BakeSettings& settings) {
                return parse(name, values.back()).transform([&](const auto& value) { set(settings, value); });
            }};
}

template <class T>
auto into(T BakeSettings::* member) {
    return [member](BakeSettings& settings, const T& value) { settings.*member = value; };
}

BakeFlag word(const std::string& name, const auto& names, std::string_view help, auto set) {
    return flag(
        name, "WORD", formatted("{}: {}", names.list(), help),
        [&names](const std::string& own, const std::string& text) { return names.parse(text, own); }, set);
}

BakeFlag toggle(std::string name, std::string help, bool BakeSettings::* member, bool value = true) {
    return {std::move(name), "", std::move(help), [=](Values, BakeSettings& settings) {
                settings.*member = value;
                return Result<>();
            }};
}

BakeFlag list(std::string name, std::string help, std::vector<std::string> BakeSettings::* member) {
    return {std::move(name), "NAME", std::move(help), [=](Values values, BakeSettings& settings) {
                (settings.*member).assign(values.begin(), values.end());
                return Result<>();
            }};
}

BakeFlag forFiles(BakeFlag made) {
    made.onlyForFiles = true;
    return made;
}

} // namespace

std::span<const BakeFlag> bakeFlags() {
    static const std::vector<BakeFlag> all{
        word("--preset", presets, "sets axes, units, layout and file names, and adds a decoder",
             [](BakeSettings& settings, Preset preset) { applyPreset(preset, settings); }),
        word("--mode", vatModes, "a texel for each vertex, or for each bone with one or four a vertex",
             into(&BakeSettings::mode)),
        flag("--max-error", "LENGTH",
             "Find the least rate for each clip, and the format, that keep within this, such as 1mm", parseLength,
             [](BakeSettings& settings, float length) { settings.budget.maxError = length; }),
        flag("--fps", "N", "Frames a second; 24 by default. With --max-error, the most", parseNumber<float>,
             [](BakeSettings& settings, float fps) {
                 settings.fps = fps;
                 settings.budget.mostFps = settings.budget.maxError > 0 ? fps : settings.budget.mostFps;
             }),
        word("--format", vatFormats, "the preset's by default, which is mostly exr16",
             [](BakeSettings& settings, VatFormat format) {
                 settings.format = format;
                 settings.budget.keepFormat = settings.budget.maxError > 0;
             }),
        word("--normals", normalPlaces, "packed ones take the lower half of the positions' texture",
             into(&BakeSettings::normals)),
        word("--tangents", switches, "auto bakes them where there is a normal map", into(&BakeSettings::tangents)),
        flag("--max-size", "N", "Most texels across or down a texture; 4096 by default", parseNumber<int>,
             into(&BakeSettings::maxSize)),
        toggle("--power-of-two", "Pad the textures' sides to powers of two", &BakeSettings::powerOfTwo),
        list("--mesh", "Bake this mesh; may be repeated. All by default", &BakeSettings::meshes),
        word("--loop", switches, "auto finds the clips that loop; on takes all for loops and closes them",
             into(&BakeSettings::loop)),
        toggle("--close-loops", "Take out the seams of the loops that auto finds", &BakeSettings::closeLoops),
        word("--root-motion", rootMotions, "extract bakes clips in place, and stores their travel",
             into(&BakeSettings::rootMotion)),
        flag(
            "--root-joint", "NAME", "The node whose travel counts; by default the first that travels",
            [](const std::string&, const std::string& name) { return Result<std::string>(name); },
            into(&BakeSettings::rootJoint)),
        forFiles(
            list("--socket", "Store this node's track, for a prop to follow; may be repeated", &BakeSettings::sockets)),
        forFiles(flag("--lods", "N", "Also write this many meshes, each with half the triangles of the last",
                      parseNumber<int>, into(&BakeSettings::lods))),
        forFiles(flag(
            "--name", "NAME", "What the names of the files start with; the rig's name by default",
            [](const std::string&, const std::string& name) { return Result<std::string>(name); },
            into(&BakeSettings::name))),
        forFiles(toggle("--no-verify", "Do not read the files back and hold them against the rig",
                        &BakeSettings::verify, false)),
    };
    return all;
}

} // namespace rigkiln
