#include "app/cli/scene_flags.h"

namespace rigkiln {

void SceneFlags::addLighting(Flags& flags) {
    const auto add = [&](const std::string& name, const std::string& placeholder, const std::string& help, auto member,
                         const auto& parse) {
        const auto take = [this, member, parse](const std::string& text) {
            return parse(text).transform([&](const auto& value) {
                lookEdits.emplace_back([member, value](Look& look) { look.*member = value; });
            });
        };
        flags.once(name, placeholder, help, take).inGroup("Look");
    };
    const auto addWord = [&](const std::string& name, const auto& names, auto member, std::string_view help) {
        add(name, "WORD", formatted("{}: {}; {} by default", names.list(), help, names[Look().*member]), member,
            [&names, name](const std::string& text) { return names.parse(text, name); });
    };
    const auto addColour = [&](const std::string& name, glm::u8vec3 Look::* member) {
        add(name, "COLOUR", formatted("#rrggbb or a name; {} by default", colourText(Look().*member)), member,
            &parseColour);
    };
    const auto takeSky = [this](const std::string& text) -> Result<> {
        const Result<BuiltInSky> builtIn = builtInSkies.parse(text, "--sky");
        if (!builtIn && !toPath(text).has_extension()) {
            return fail("{}, or give an .hdr or .exr file", builtIn.error().message);
        }
        lookEdits.emplace_back([builtIn, text](Look& look) {
            look.sky = builtIn.value_or(look.sky);
            look.skyFile = builtIn ? Path() : absolutePath(toPath(text));
        });
        return {};
    };
    flags.once("--sky", "WORD|FILE", builtInSkies.list() + ", or an .hdr or .exr panorama; studio by default", takeSky)
        .inGroup("Look");
    add("--sun-elevation", "NUMBER", "The sun's height above the horizon, in degrees; by default it suits the sky",
        &Look::sunElevation, std::bind_front(parseNumber<float>, "--sun-elevation"));
    for (const LookNumber& number : lookNumbers) {
        add(std::string(number.flag), "NUMBER", formatted("{}; {} by default", number.meaning, Look().*number.value),
            number.value, std::bind_front(parseNumber<float>, number.flag));
    }
    addWord("--tone-mapping", toneMappings, &Look::toneMapping, "how bright light is fitted to the screen");
    addWord("--background", backgrounds, &Look::background, "what is seen behind the scene");
    addColour("--background-colour", &Look::backgroundColour);
    addWord("--floor", floors, &Look::floor, "the floor that is drawn under the scene");
    addColour("--floor-colour", &Look::floorColour);
}

} // namespace rigkiln
