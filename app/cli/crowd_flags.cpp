#include "app/cli/scene_flags.h"

#include <QRegularExpression>

namespace rigkiln {
namespace {

/// Adds a flag that sets a member of the crowd's settings.
void addCrowdFlag(Flags& flags, SceneFlags& options, const std::string& name, const std::string& placeholder,
                  const std::string& help, auto member, const auto& parse) {
    const auto take = [&options, member, parse](const std::string& text) {
        return parse(text).transform([&](const auto& value) {
            options.crowdEdits.emplace_back([member, value](CrowdSettings& crowd) { crowd.*member = value; });
        });
    };
    flags.each(name, placeholder, help, take).inGroup("Crowd");
}

} // namespace

void SceneFlags::addCrowd(Flags& flags) {
    flags.number("--crowd", "N", "Show this many instances, played from a bake", crowd);
    const auto word = [&](const std::string& name, const auto& names, auto member, std::string_view help) {
        addCrowdFlag(flags, *this, name, "WORD", formatted("{}: {}", names.list(), help), member,
                     [&names, name](const std::string& text) { return names.parse(text, name); });
    };
    word("--placement", placements, &CrowdSettings::placement, "where the instances stand");
    word("--behaviour", behaviours, &CrowdSettings::behaviour, "what they do with their clips; repeat --clip for more");
    const auto addExtra = [this](const std::string& text) {
        crowdEdits.emplace_back(
            [extra = parseExtra(text)](CrowdSettings& settings) { settings.extras.push_back(extra); });
        return Result<>();
    };
    flags.each("--extra", "SOURCE[#CLIP,...]", "Add a character; may be repeated", addExtra).inGroup("Crowd");
    addCrowdFlag(flags, *this, "--seed", "N", "Decides all that differs between instances", &CrowdSettings::seed,
                 parseSeed);
    for (const CrowdNumber& setting : crowdNumbers) {
        const QString dashed = QString::fromUtf8(setting.key).replace(QRegularExpression("([A-Z])"), "-\\1");
        const std::string name = "--" + dashed.toLower().toStdString();
        addCrowdFlag(flags, *this, name, "NUMBER",
                     formatted("{}; {} by default", setting.meaning, CrowdSettings().*setting.value), setting.value,
                     std::bind_front(parseNumber<float>, name));
    }
    addCrowdFlag(flags, *this, "--skinned", "N", "How many of the nearest are posed from their joints; 30 by default",
                 &CrowdSettings::skinned, std::bind_front(parseNumber<int>, "--skinned"));
    addCrossover(flags);
}

void SceneFlags::addCrossover(Flags& flags) {
    addCrowdFlag(flags, *this, "--crossover", "PIXELS",
                 "Rasterise triangles with shorter edges in compute; measured by default", &CrowdSettings::crossover,
                 std::bind_front(parseNumber<float>, "--crossover"));
}

} // namespace rigkiln
