#include "app/cli/scene_flags.h"

#include "core/baking/bake/options.h"

namespace rigkiln {
namespace {

/// Parses the text of an option that holds one value.
Result<BakeOption::Value> parseBakeValue(const BakeOption& option, const std::string& text) {
    const auto asValue = [](double number) { return BakeOption::Value(number); };
    switch (option.kind) {
    case BakeOption::Kind::Integer:
        return parseNumber<int>(option.flag, text).transform(asValue);
    case BakeOption::Kind::Number:
        // In the settings, 0 stands for a flag that was left out.
        return parseNumber<float>(option.flag, text).and_then([&](double number) -> Result<BakeOption::Value> {
            return number == 0 ? fail("{} is 0; it must be above 0", option.flag) : Result<BakeOption::Value>(number);
        });
    case BakeOption::Kind::Bytes:
        return parseByteSize(option.flag, text).transform([](std::int64_t bytes) {
            return BakeOption::Value(static_cast<double>(bytes));
        });
    case BakeOption::Kind::Length:
        return parseLength(option.flag, text).transform(asValue);
    case BakeOption::Kind::Choice:
        RK_CHECK(option.checkChoice(text, option.flag));
        return text;
    default:
        return text;
    }
}

Flags::Flag addBakeFlag(Flags& flags, SceneFlags& options, const BakeOption& option) {
    const auto set = [&options, &option](const BakeOption::Value& value) {
        options.bakeEdits.emplace_back([&option, value](BakeSettings& settings) {
            option.value.set(settings, value);
            if (option.afterFlag) {
                option.afterFlag(settings);
            }
        });
    };
    const std::string placeholder(option.placeholder());
    switch (option.kind) {
    case BakeOption::Kind::Toggle:
        return flags.toggle(option.flag, option.describe(),
                            [set, &option] { set(!std::get<bool>(option.defaultValue())); });
    case BakeOption::Kind::ClipRanges:
        return flags.parsedEach(option.flag, placeholder, option.describe(), options.ranges, parseRange);
    case BakeOption::Kind::ClipSwitches:
        return flags.each(option.flag, placeholder, option.describe(), [&options, &option](const std::string& text) {
            return parseClipSwitch(option.flag, text).transform([&](const std::pair<std::string, bool>& own) {
                options.bakeEdits.emplace_back([&option, own](BakeSettings& settings) {
                    auto all = std::get<BakeOption::Switches>(option.value.get(settings));
                    all[own.first] = own.second;
                    option.value.set(settings, all);
                });
            });
        });
    case BakeOption::Kind::ClipEvents:
        return flags.each(option.flag, placeholder, option.describe(), [&options, &option](const std::string& text) {
            return parseEvent(option.flag, text).transform([&](const std::pair<std::string, ClipEvent>& own) {
                options.bakeEdits.emplace_back(
                    [own](BakeSettings& settings) { settings.events[own.first].push_back(own.second); });
            });
        });
    case BakeOption::Kind::Nodes:
    case BakeOption::Kind::Meshes:
        return flags.each(option.flag, placeholder, option.describe(),
                          [set, names = BakeOption::NameList()](const std::string& name) mutable {
                              names.push_back(name);
                              set(names);
                              return Result<>();
                          });
    default:
        return flags.each(option.flag, placeholder, option.describe(), [set, &option](const std::string& text) {
            return parseBakeValue(option, text).transform(set);
        });
    }
}

} // namespace

Flags::Flag SceneFlags::addSource(Flags& flags) {
    const Flags::Flag source = flags.once(
        "SOURCE", "TEXT", "A rig, a simulation cache, a project (.rigkiln), a bake's .json file, or sample:NAME",
        [this](const std::string& text) {
            sources = {text};
            return Result<>();
        });
    addImport(flags);
    return source;
}

void SceneFlags::addImport(Flags& flags) {
    flags.texts("--anim", "PATH",
                "Add the clips or the point cache in this file, or in every file of this folder; may be repeated",
                animations);
    flags
        .text("--bone-map", "FILE",
              "A file that says which joints of the --anim files drive which of the rig's; `rigkiln match` writes one",
              boneMap)
        .needs("--anim");
    flags.toggle("--merge-clips", "Play all clips at the same time, as one clip; each must move different objects",
                 mergesClips);
    flags.toggle("--show-hidden", "Keep the meshes that the rig's file hides", showsHidden);
    flags.toggle("--no-spring-bones", "Keep a VRM's spring bones still", noSpringBones);
    flags.choice("--unit", units, "the unit that the rig was modelled in, if its file has that wrong",
                 orientation.unit);
    flags.choice("--up", upAxes, "the axis that points up in the rig, if its file has that wrong", orientation.up);
    flags.number("--source-fps", "N", "The frame rate of a cache whose file does not record one; 24 by default",
                 sourceFps);
    flags.toggle("--no-sequence", "Read a numbered OBJ as one still mesh, not as a frame of a sequence", noSequence);
    flags.text("--particles", "ball|sprite|FILE", "The shape that is drawn for each particle of a cache", particles);
    flags.parsedEach("--cut", "NAME=[CLIP:]FIRST-LAST", "Make a clip of these frames, counted from 0; may be repeated",
                     cuts, parseCut);
}

void SceneFlags::addReplace(Flags& flags) {
    flags.toggle("--replace",
                 "Overwrite existing files that Rigkiln would otherwise keep; input files are never overwritten",
                 replace);
}

void SceneFlags::addClips(Flags& flags, const std::string& help) {
    flags.texts("--clip", "NAME", help, clips);
    flags.parsedEach("--clip-index", "N", "Like --clip, but by the clip's number, counted from 0", clipIndices,
                     std::bind_front(parseNumber<int>, "--clip-index"));
}

void SceneFlags::addPose(Flags& flags) {
    addClips(flags, "The clip to show; the first by default");
    flags.toggle("--rest", "Show the rest pose", rest).excludes("--clip").excludes("--clip-index");
    flags.number("--time", "SECONDS", "The moment to show, in seconds from the start of the clip", time);
    flags.parsedEach("--turn", "JOINT=X,Y,Z", "Rotate a joint by these degrees, on top of the clip; may be repeated",
                     testPose.turns, parseTurn);
    flags.parsedEach("--morph", "NAME=WEIGHT", "Set a morph's weight, overriding the clip; may be repeated",
                     testPose.morphs, parseMorph);
    addSkinning(flags);
}

void SceneFlags::addSkinning(Flags& flags) {
    flags.parsedEach("--skinning", "[MESH=]METHOD",
                     "The skinning of one mesh or of all: linear, dual-quaternion, blended, or blended:WEIGHT with a "
                     "weight from 0 to 1",
                     skinning, [](const std::string& text) {
                         const std::size_t split = text.rfind('=');
                         return parseSkinning(text.substr(split + 1)).transform([&](const SkinningChoice& choice) {
                             return std::pair(split == std::string::npos ? "all" : text.substr(0, split), choice);
                         });
                     });
    flags.texts("--point-skin", "MESH|all", "Store this mesh as a point skin", pointSkins);
    cloth.addTo(flags);
}

void SceneFlags::addLook(Flags& flags) {
    flags.choice("--view", viewModes, "what the meshes' colours show", display);
    flags.parsed("--joint", "NAME", "Show this joint's weights", joint, [](const std::string& name) {
        return Result<std::optional<std::string>>(name.empty() ? std::nullopt : std::optional(name));
    });
    flags.texts("--hide", "MESH", "Leave this mesh out of the picture", hidden);
    flags.texts("--skin", "MATERIAL|all", "Shade this material as skin, with subsurface scattering", skinMaterials);
    flags.number("--skin-radius", "LENGTH", "How far light spreads under all skin, in the rig's units", skinRadius);
    flags.choice("--scattering", scatterings, "the method of subsurface scattering", scattering);
    flags.toggle("--no-shadows", "Leave the shadows out", noShadows);
    flags.parsedEach("--damage", "WORD",
                     damageNames.list() + ": preview the bake with this wrong import setting; may be repeated", damages,
                     [](const std::string& word) { return damageNames.parse(word, "--damage"); });
    addLighting(flags);
    addCrowd(flags);
    addBakeSettings(flags);
}

void SceneFlags::addBakeSettings(Flags& flags) {
    for (const BakeOption& option : bakeOptions()) {
        if (*option.flag != '\0' && option.kind != BakeOption::Kind::Clips && (bakesClips || !option.onlyForFiles)) {
            addBakeFlag(flags, *this, option).inGroup("Bake");
        }
    }
}

void SceneFlags::addPicture(Flags& flags) {
    flags.parsed("--size", "WxH", "The picture's size in pixels; 1280x720 by default", size, parseSize);
    flags.parsed("--samples", "N", "Samples per pixel: 1, or 4 for smooth edges; 4 by default", samples,
                 [](const std::string& text) -> Result<int> {
                     if (text != "1" && text != "4") {
                         return fail("--samples cannot be \"{}\"; give 1 or 4", text);
                     }
                     return text == "1" ? 1 : 4;
                 });
}

void BackendFlags::addBackend(Flags& flags, std::string_view help, bool allowAll) {
    flags.parsed("--backend", "B", formatted("{}{}; {}", backendNames.list(), allowAll ? ", all" : "", help), backends,
                 [allowAll](const std::string& word) -> Result<std::vector<Backend>> {
                     if (allowAll && word == "all") {
                         return std::vector(std::from_range, deviceBackends());
                     }
                     RK_TRY(backend, backendNames.parse(word, "--backend"));
                     return std::vector{backend};
                 });
    flags.toggle("--no-compute", "For testing: behave as if the GPU had no compute shaders",
                 [this] { device.compute = false; });
    flags.toggle("--no-float-targets", "For testing: behave as if the GPU could not draw into float textures",
                 [this] { device.floatTargets = false; });
}

void BackendFlags::addFault(Flags& flags) {
    flags.choice("--inject", faultNames, "make the GPU's result wrong in this way, to see that a comparison catches it",
                 device.fault);
}

} // namespace rigkiln
