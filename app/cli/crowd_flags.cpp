#include "app/cli/scene_flags.h"
#include "core/documents/project/place_csv.h"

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

/// Adds a flag that sets a member, and the placement that goes with it.
void addPlacingFlag(Flags& flags, SceneFlags& options, const std::string& name, const std::string& placeholder,
                    const std::string& help, Placement placement, auto member, const auto& parse) {
    const auto take = [&options, placement, member, parse](const std::string& text) {
        return parse(text).transform([&](const auto& value) {
            options.crowdEdits.emplace_back([placement, member, value](CrowdSettings& crowd) {
                crowd.*member = value;
                crowd.placement = placement;
                crowd.shown |= placement == Placement::List; // A list has its own count.
            });
        });
    };
    Flags::Flag flag = flags.once(name, placeholder, help, take).inGroup("Crowd");
    const std::array<std::string, 4> all{"--over", "--path", "--formation", "--positions"};
    for (const std::string& other : std::ranges::subrange(all.begin(), std::ranges::find(all, name))) {
        flag.excludes(other);
    }
}

Result<std::vector<glm::vec3>> parsePathFlag(const std::string& text) {
    return isFile(toPath(text)) || !text.contains(',') ? readPath(toPath(text)) : parsePoints(text);
}

void addPlacement(Flags& flags, SceneFlags& options) {
    const auto source = [](const std::string& text) { return Result<std::string>(parseSource(text)); };
    addPlacingFlag(flags, options, "--over", "MESH", "Scatter the crowd over this ground mesh, and draw the mesh too",
                   Placement::Surface, &CrowdSettings::ground, source);
    addPlacingFlag(flags, options, "--path", "CSV|X,Z;X,Z...", "Place the crowd along these points",
                   Placement::AlongPath, &CrowdSettings::path, parsePathFlag);
    addPlacingFlag(flags, options, "--formation", "WORD", formations.list() + ": place the crowd in formations",
                   Placement::Formation, &CrowdSettings::formation,
                   [](const std::string& text) { return formations.parse(text, "--formation"); });
    addPlacingFlag(flags, options, "--positions", "CSV", "Place a character for each row of this CSV file",
                   Placement::List, &CrowdSettings::positions, source);
    addCrowdFlag(flags, options, "--ground", "MESH",
                 "Draw this ground mesh, and stand the crowd on it, whatever its placement", &CrowdSettings::ground,
                 source);
    const auto whole = [&](const std::string& name, const std::string& help, int CrowdSettings::* member) {
        addCrowdFlag(flags, options, name, "N", help, member, std::bind_front(parseNumber<int>, name));
    };
    whole("--lanes", "How many characters walk side by side along the path; as many as are needed by default",
          &CrowdSettings::lanes);
    whole("--formation-size", "The number of characters in each formation; 100 by default",
          &CrowdSettings::formationSize);
    whole("--files", "How many characters stand side by side in a block; by default the block is square",
          &CrowdSettings::files);
    addCrowdFlag(flags, options, "--focus", "X,Y,Z", "Turn the characters that stand still to face this point",
                 &CrowdSettings::focus, std::bind_front(parseVector, "--focus"));
}

std::vector<std::string> commaSeparated(const std::string& text) {
    std::vector<std::string> parts;
    for (const QString& part : QString::fromStdString(text).split(',', Qt::SkipEmptyParts)) {
        parts.push_back(part.trimmed().toStdString());
    }
    return parts;
}

/// Adds the flags of the characters and their roles. A role's flag is for the main character, or with "GROUP=" before
/// its value for all of a group that --group has named.
void addRoles(Flags& flags, SceneFlags& options) {
    const auto addExtra = [&options](const std::string& text, const std::string& group) {
        Extra extra = parseExtra(text);
        extra.role.group = group;
        options.crowdEdits.emplace_back([extra](CrowdSettings& crowd) { crowd.extras.push_back(extra); });
        return Result<>();
    };
    flags
        .each("--extra", "SOURCE[#CLIP,...]", "Add a character, which may be a project; may be repeated",
              std::bind_back(addExtra, ""))
        .inGroup("Crowd");
    const auto groups = std::make_shared<std::set<std::string>>();
    const auto addGroup = [&options, groups, addExtra](const std::string& text) -> Result<> {
        const std::string name = text.substr(0, text.find('='));
        groups->insert(name);
        if (name != text) {
            return addExtra(text.substr(name.size() + 1), name);
        }
        options.crowdEdits.emplace_back([name](CrowdSettings& crowd) { crowd.role.group = name; });
        return {};
    };
    flags
        .each("--group", "NAME[=[SOURCE][#CLIP,...]]", "Name the main character's group, or add a character to a group",
              addGroup)
        .inGroup("Crowd");

    using Change = std::function<void(Role&)>;
    const auto role = [&](const std::string& name, const std::string& placeholder, const std::string& help,
                          const std::function<Result<Change>(const std::string&)>& parse) {
        const auto take = [&options, groups, parse](const std::string& text) -> Result<> {
            const std::string group = text.substr(0, text.find('='));
            const bool isForGroup = group != text && groups->contains(group);
            RK_TRY(change, parse(isForGroup ? text.substr(group.size() + 1) : text));
            options.crowdEdits.emplace_back([=](CrowdSettings& crowd) {
                for (int member = 0; member <= std::ssize(crowd.extras); ++member) {
                    if (isForGroup ? crowd.roleOf(member).group == group : member == 0) {
                        change(crowd.roleOf(member));
                    }
                }
            });
            return {};
        };
        flags.each(name, "[GROUP=]" + placeholder, help, take).inGroup("Crowd");
    };
    role("--colours", "COLOUR,...", "Tint each character with one of these colours",
         [](const std::string& text) -> Result<Change> {
             RK_TRY(colours, parseColours(text));
             return [colours](Role& own) { own.colours = colours; };
         });
    role("--tint", "NAME,...", "Tint only these materials and meshes; all but skin by default",
         [](const std::string& text) -> Result<Change> {
             return [names = commaSeparated(text)](Role& own) { own.tinted.append_range(names); };
         });
    role("--tint-mask", "FILE", "A black and white texture for the character; only its white areas are tinted",
         [](const std::string& text) -> Result<Change> {
             return [file = toText(absolutePath(toPath(text)))](Role& own) { own.tintMask = file; };
         });
    role("--props", "MESH,...",
         "Give each character one of these meshes, where \"none\" counts as one; repeat the flag for another set",
         [](const std::string& text) -> Result<Change> {
             return [set = commaSeparated(text)](Role& own) { own.props.push_back(set); };
         });
    role("--facing", "DEGREES",
         "The direction that the model faces, where 0 is +Z and 90 is +X; found from its feet by default",
         [](const std::string& text) -> Result<Change> {
             RK_TRY(degrees, parseNumber<float>("--facing", text));
             return [degrees](Role& own) { own.facing = degrees; };
         });
}
} // namespace

void SceneFlags::addCrowd(Flags& flags) {
    flags.number("--crowd", "N", "Show a crowd of this many characters, played from a bake", crowd);
    const auto word = [&](const std::string& name, const auto& names, auto member, std::string_view help) {
        addCrowdFlag(flags, *this, name, "WORD", formatted("{}: {}", names.list(), help), member,
                     [&names, name](const std::string& text) { return names.parse(text, name); });
    };
    addPlacement(flags, *this);
    word("--placement", placements, &CrowdSettings::placement, "how the characters are arranged");
    word("--behaviour", behaviours, &CrowdSettings::behaviour,
         "how the characters play their clips; repeat --clip to give them several");
    addRoles(flags, *this);
    addCrowdFlag(flags, *this, "--seed", "N",
                 "The random seed; another number gives another arrangement of the same crowd", &CrowdSettings::seed,
                 parseSeed);
    for (const CrowdNumber& setting : crowdNumbers) {
        const QString dashed = QString::fromUtf8(setting.key).replace(QRegularExpression("([A-Z])"), "-\\1");
        const std::string name = "--" + dashed.toLower().toStdString();
        addCrowdFlag(flags, *this, name, "NUMBER",
                     formatted("{}; {} by default", setting.meaning, CrowdSettings().*setting.value), setting.value,
                     std::bind_front(parseNumber<float>, name));
    }
    addCrowdFlag(flags, *this, "--skinned", "N",
                 "How many characters nearest the camera are posed from joints, not from the bake; 30 by default",
                 &CrowdSettings::skinned, std::bind_front(parseNumber<int>, "--skinned"));
    addCrossover(flags);
}

void SceneFlags::addCrossover(Flags& flags) {
    addCrowdFlag(flags, *this, "--crossover", "PIXELS",
                 "Draw triangles smaller than this with a compute shader; by default the best size is measured",
                 &CrowdSettings::crossover, std::bind_front(parseNumber<float>, "--crossover"));
}

} // namespace rigkiln
