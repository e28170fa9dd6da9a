#include "core/baking/bake/options.h"

#include "core/baking/encodings/registry.h"
#include "core/baking/targets/registry.h"

namespace rigkiln {
namespace {

using Kind = BakeOption::Kind;

/// Gives access to a member of the settings, or through several pointers to a member of a member.
template <class... Members>
BakeOption::Access member(Members... path) {
    using Type = std::remove_cvref_t<decltype((std::declval<BakeSettings&>().*....*path))>;
    using Held = std::conditional_t<std::is_arithmetic_v<Type> && !std::is_same_v<Type, bool>, double, Type>;
    return {[=](const BakeSettings& settings) { return BakeOption::Value(static_cast<Held>((settings.*....*path))); },
            [=](BakeSettings& settings, const BakeOption::Value& value) {
                (settings.*....*path) = static_cast<Type>(std::get<Held>(value));
            }};
}

/// Gives access to an enum by the words of its values.
template <class Enum, std::size_t Count>
BakeOption::Access word(Enum BakeSettings::* field, const Names<Enum, Count>& names) {
    return {[=](const BakeSettings& settings) { return BakeOption::Value(std::string(names[settings.*field])); },
            [=](BakeSettings& settings, const BakeOption::Value& value) {
                settings.*field = names.parse(std::get<std::string>(value), "").value();
            }};
}

std::vector<BakeOption::Choice> targetChoices() {
    const auto choice = [](const Target* target) {
        return BakeOption::Choice{target->name(), target->convention().title};
    };
    return {std::from_range, std::views::transform(targets().all, choice)};
}

std::vector<BakeOption::Choice> encodingChoices() {
    const auto choice = [](const Encoding* encoding) {
        return BakeOption::Choice{encoding->name(), encoding->traits().title};
    };
    std::vector<BakeOption::Choice> choices{{BakeSettings::autoMode, "Automatic (smallest)"}};
    choices.append_range(std::views::transform(encodings().all, choice));
    return choices;
}

std::string wordsOf(std::span<const BakeOption::Choice> choices) {
    std::string words;
    for (const BakeOption::Choice& choice : choices) {
        words.append(words.empty() ? "" : ", ").append(choice.word);
    }
    return words;
}

bool hasBudget(const BakeSettings& settings) {
    return !settings.hasFixedRate();
}

bool storesNormals(const BakeSettings& settings) {
    return settings.mode == BakeSettings::autoMode || encodings()[settings.mode].traits().storesNormals;
}

std::vector<BakeOption> declareOptions() {
    using S = BakeSettings;
    return {
        {.key = "preset",
         .flag = "--preset",
         .label = "Engine preset",
         .help =
             "The engine that the bake is for. This sets the axes, units, layout and file names, and adds the shaders "
             "and scripts that play the bake there. Other options can override its format, normals and size",
         .kind = Kind::Choice,
         .value = {member(&S::preset).get,
                   [](S& settings, const auto& name) { applyPreset(std::get<std::string>(name), settings); }},
         .choices = targetChoices(),
         .isBasic = true},
        {.key = "mode",
         .flag = "--mode",
         .label = "Mode",
         .help = "How the animation is stored. Auto picks the mode that needs the least memory for the allowed error, "
                 "among those that the engine can play",
         .kind = Kind::Choice,
         .value = member(&S::mode),
         .choices = encodingChoices(),
         .afterEdit = [](S& settings) { settings = inMode(settings, settings.mode); }},
        {.key = "maxError",
         .flag = "--max-error",
         .help = "How far any baked vertex may be from the rig at any moment, such as 1mm",
         .kind = Kind::Length,
         .value = member(&S::budget, &Budget::maxError),
         .none = "0.1% of the rig's longest side"},
        {.key = "maxMemory",
         .flag = "--max-memory",
         .help = "Makes the most accurate bake that fits in this much texture memory, such as 2MB. If --max-error is "
                 "given too, both limits must be met",
         .kind = Kind::Bytes,
         .value = member(&S::budget, &Budget::maxMemory),
         .none = "No limit"},
        {.key = "maxNormalError",
         .flag = "--max-normal-error",
         .label = "Normal error",
         .help = "How many degrees any baked normal may differ from the rig's. The automatic limit is 2, and grows in "
                 "proportion if you allow a larger position error than the default",
         .kind = Kind::Number,
         .value = member(&S::budget, &Budget::maxDegrees),
         .max = 180,
         .unit = "°",
         .none = "Automatic",
         .applies = hasBudget},
        {.key = "fps",
         .flag = "--fps",
         .label = "Fixed frame rate",
         .help = "Bakes evenly spaced frames, this many a second or slightly more, and so no longer guarantees the "
                 "default error. Together with --max-error or --max-memory, it is the highest even rate that is tried",
         .kind = Kind::Number,
         .value = member(&S::fps),
         .max = S::maxFps,
         .unit = "fps",
         .none = "None",
         .afterFlag =
             [](S& settings) { settings.budget.maxFps = hasBudget(settings) ? settings.fps : settings.budget.maxFps; },
         .afterEdit = [](S& settings) { settings.budget = settings.fps > 0 ? Budget() : settings.budget; }},
        {.key = "mostFps",
         .help = "The highest frame rate that is tried in order to meet an allowed error",
         .kind = Kind::Number,
         .value = member(&S::budget, &Budget::maxFps)},
        {.key = "format",
         .flag = "--format",
         .label = "Texture format",
         .help = "The textures' file format at a fixed frame rate; a preset may choose another. With an allowed error, "
                 "giving a format limits the choice to the modes that have it",
         .kind = Kind::Choice,
         .value = word(&S::format, pixelFormats),
         .choices = {{"exr16", "EXR, half float"},
                     {"exr32", "EXR, full float"},
                     {"png16", "PNG, 16 bits"},
                     {"png8", "PNG, 8 bits"}},
         .applies = [](const S& settings) { return !hasBudget(settings) || settings.budget.keepFormat; },
         .afterFlag = [](S& settings) { settings.budget.keepFormat = hasBudget(settings); }},
        {.key = "keepFormat",
         .label = "Always use this texture format",
         .help = "Uses the chosen texture format even where another would meet the allowed error in less memory, as "
                 "giving --format does",
         .value = member(&S::budget, &Budget::keepFormat),
         .applies = hasBudget},
        {.key = "normals",
         .flag = "--normals",
         .label = "Normals",
         .help = "Where the animated normals are stored: in a separate texture, packed into the lower half of the "
                 "position texture, or not at all",
         .kind = Kind::Choice,
         .value = word(&S::normals, normalPlaces),
         .choices = {{"separate", "Separate"}, {"packed", "Packed"}, {"none", "None"}},
         .applies = storesNormals},
        {.key = "tangents",
         .flag = "--tangents",
         .label = "Tangents",
         .help = "Bakes the tangents into a third texture, which an engine needs for normal maps. Auto does so if a "
                 "material has a normal map and the preset allows it",
         .kind = Kind::Choice,
         .value = word(&S::tangents, switches),
         .choices = {{"auto", "With normal maps"}, {"on", "Always"}, {"off", "Never"}},
         .applies = storesNormals},
        {.key = "maxSize",
         .flag = "--max-size",
         .label = "Max texture size",
         .help =
             "The largest width and height of a texture, in pixels. Frames that do not fit go into further textures",
         .kind = Kind::Integer,
         .value = member(&S::maxSize),
         .min = S::minSize,
         .max = maxTextureSize,
         .step = 1024,
         .unit = "px"},
        {.key = "powerOfTwo",
         .flag = "--power-of-two",
         .label = "Power-of-two sizes",
         .help = "Pads both sides of the textures, for an engine that would otherwise resize them",
         .value = member(&S::powerOfTwo)},
        {.key = "clips",
         .flag = "--clip",
         .help = "The clips to bake",
         .kind = Kind::Clips,
         .value = member(&S::clips),
         .none = "All"},
        {.key = "meshes",
         .flag = "--mesh",
         .help = "The meshes to bake",
         .kind = Kind::Meshes,
         .value = member(&S::meshes),
         .none = "All"},
        {.key = "keepMeshes",
         .flag = "--keep-meshes",
         .label = "Keep the meshes apart",
         .help = "Writes each mesh separately. Otherwise they are merged into one mesh, which takes one draw call for "
                 "each material",
         .value = member(&S::keepMeshes),
         .onlyForFiles = true},
        {.key = "meshFormat",
         .flag = "--mesh-format",
         .label = "Mesh format",
         .help = "The file format of the baked mesh. Auto is FBX for Unity, and GLB for the other presets",
         .kind = Kind::Choice,
         .value = word(&S::meshFormat, meshFormats),
         .choices = {{"auto", "Automatic"}, {"glb", "GLB"}, {"fbx", "FBX"}},
         .onlyForFiles = true,
         .applies = [](const S& settings) { return targets()[settings.preset].abilities().readsFbx; }},
        {.key = "demo",
         .flag = "--demo",
         .label = "Add a demo scene",
         .help = "Adds a scene for the preset's engine, in which a crowd plays the clips",
         .value = member(&S::demo),
         .onlyForFiles = true,
         .applies = [](const S& settings) { return targets()[settings.preset].abilities().hasDemo; }},
        {.key = "lods",
         .flag = "--lods",
         .label = "LOD meshes",
         .help = "Writes this many lower levels of detail, which play from the same textures. Each has at most half "
                 "the triangles of the one before",
         .kind = Kind::Integer,
         .value = member(&S::lods),
         .max = S::maxLods,
         .onlyForFiles = true},
        {.key = "sockets",
         .flag = "--socket",
         .label = "Sockets",
         .help = "The joints or nodes that props can be attached to in the engine, such as a hand. Their motion is "
                 "stored with the bake",
         .kind = Kind::Nodes,
         .value = member(&S::sockets),
         .none = "None",
         .onlyForFiles = true},
        {.key = "ranges",
         .flag = "--range",
         .help = "Bakes only these frames of a clip, counted from 0 at the rate of --fps, or else at 24 a second. A "
                 "project stores the range in seconds",
         .kind = Kind::ClipRanges,
         .value = member(&S::ranges),
         .none = "Whole clips"},
        {.key = "loop",
         .flag = "--loop",
         .label = "Loops",
         .help = "Which clips loop in the engine. Auto picks those that end in the pose that they start in, unless "
                 "they look like a single action. On loops every clip, and adjusts its end to match its start",
         .kind = Kind::Choice,
         .value = word(&S::loop, switches),
         .choices = {{"auto", "Automatic"}, {"on", "All clips"}, {"off", "None"}}},
        {.key = "clipLoops",
         .flag = "--clip-loop",
         .help = "Sets --loop for one clip",
         .kind = Kind::ClipSwitches,
         .value = member(&S::clipLoops),
         .none = "As --loop says"},
        {.key = "events",
         .flag = "--event",
         .help = "Names a moment of a clip, such as a footstep. The game is told when playback reaches it",
         .kind = Kind::ClipEvents,
         .value = member(&S::events),
         .none = "None",
         .onlyForFiles = true},
        {.key = "closeLoops",
         .flag = "--close-loops",
         .label = "Make loops seamless",
         .help = "Adjusts the last quarter of each looping clip, so that it ends exactly as it starts",
         .value = member(&S::closeLoops),
         .applies = [](const S& settings) { return settings.loop == Switch::Auto; }},
        {.key = "rootMotion",
         .flag = "--root-motion",
         .label = "Root motion",
         .help = "What happens to a clip that travels over the ground. Keep bakes the travel into the vertices. "
                 "Extract bakes the clip in place, and stores its travel for the game to apply",
         .kind = Kind::Choice,
         .value = word(&S::rootMotion, rootMotions),
         .choices = {{"keep", "Keep"}, {"extract", "Extract"}}},
        {.key = "rootJoint",
         .flag = "--root-joint",
         .label = "Root joint",
         .help = "The joint or node whose travel is the root motion",
         .kind = Kind::Node,
         .value = member(&S::rootJoint),
         .none = "The first that travels"},
        {.key = "verify",
         .flag = "--no-verify",
         .label = "Verify the written files",
         .help = "After a bake, its files are read back, played as a shader would play them, and compared with the rig",
         .value = member(&S::verify),
         .onlyForFiles = true},
        {.key = "name",
         .flag = "--name",
         .label = "Name",
         .help = "The name that the baked files start with",
         .kind = Kind::FileName,
         .value = member(&S::name),
         .none = "The rig's name",
         .isBasic = true,
         .onlyForFiles = true},
    };
}

} // namespace

std::span<const BakeOption> bakeOptions() {
    static const std::vector<BakeOption> all = declareOptions();
    return all;
}

std::string_view BakeOption::placeholder() const {
    switch (kind) {
    case Kind::Toggle:
        return "";
    case Kind::Integer:
    case Kind::Number:
        return "N";
    case Kind::Length:
        return "LENGTH";
    case Kind::Bytes:
        return "SIZE";
    case Kind::ClipSwitches:
        return "CLIP=on|off";
    case Kind::ClipEvents:
        return "CLIP=NAME@SECONDS";
    case Kind::Choice:
        return "WORD";
    case Kind::ClipRanges:
        return "[CLIP=]FIRST-LAST";
    default:
        return "NAME";
    }
}

Result<> BakeOption::checkChoice(std::string_view word, std::string_view what) const {
    if (!std::ranges::contains(choices, word, &Choice::word)) {
        return fail("{} cannot be \"{}\"; choose from {}", what, word, wordsOf(choices));
    }
    return {};
}

std::string BakeOption::describe() const {
    std::string text = std::string(help) + '.';
    if (!choices.empty()) {
        text += formatted(" One of {}.", wordsOf(choices));
    }
    const Value usual = defaultValue();
    if (std::holds_alternative<NameList>(usual) || std::holds_alternative<Ranges>(usual) ||
        std::holds_alternative<Switches>(usual) || std::holds_alternative<Events>(usual)) {
        text += " It may be repeated.";
    }
    if (*none != '\0') {
        return text + formatted(" Default: {}.", QString(none).toLower().toStdString());
    }
    if (const bool* isOn = std::get_if<bool>(&usual)) {
        return text + (*isOn ? " This flag turns that off." : "");
    }
    const double* number = std::get_if<double>(&usual);
    return text +
           formatted(" Default: {}.", number != nullptr ? formatted("{}", *number) : std::get<std::string>(usual));
}

void applyPreset(std::string_view preset, BakeSettings& settings) {
    const Target& target = targets()[preset];
    const BakeSettings defaults;
    settings.preset = preset;
    settings.format = defaults.format;
    settings.normals = defaults.normals;
    settings.maxSize = defaults.maxSize;
    if (settings.mode != BakeSettings::autoMode && !target.checkEncoding(encodings()[settings.mode])) {
        settings.mode = BakeSettings::autoMode;
    }
    settings.meshFormat = target.abilities().readsFbx ? settings.meshFormat : MeshFormat::Auto;
    settings.demo &= target.abilities().hasDemo;
    target.applyDefaults(settings);
}

BakeSettings inMode(BakeSettings settings, std::string_view mode) {
    settings.mode = mode;
    if (mode != BakeSettings::autoMode) {
        encodings()[mode].adapt(settings);
    }
    return settings;
}

BakeSettings recipeOf(BakeSettings settings) {
    for (const BakeOption& option : bakeOptions()) {
        if (option.onlyForFiles) {
            option.value.set(settings, option.defaultValue());
        }
    }
    settings.tangents = Switch::Off;      // Playback here takes its tangents from the screen.
    if (settings.budget.maxMemory == 0) { // Under a limit on memory, each clip's error depends on the others.
        settings.clips.clear();
    }
    return settings;
}

} // namespace rigkiln
