#include "app/options.h"

#include "app/bake_flags.h"
#include "app/values.h"
#include "core/base/text.h"
#include "core/base/versions.h"

#include <CLI/CLI.hpp>
#include <QRegularExpression>
#include <ranges>

namespace rigkiln {
namespace {

constexpr const char* sourceHelp = "A rig file, a project (.rigkiln), a bake's or OpenVAT's .json or sample:NAME";

/// Adds flags to one command. Each group of flags is defined once, here.
class Command {
public:
    Command(CLI::App& app, Options& options) : app_(app), options_(options) {}

    Command& source(bool required = true) {
        app_.add_option("SOURCE", options_.sources, sourceHelp)
            ->expected(required ? 1 : 0, 1)
            ->required(required)
            ->allow_extra_args(false);
        return animations();
    }

    Command& sources() {
        app_.add_option("SOURCE", options_.sources, "Rig files, projects (.rigkiln), folders of them, or sample:NAME")
            ->required();
        return animations();
    }

    Command& output(const std::string& kind, const std::string& help, bool required = true) {
        app_.add_option("-o,--output", options_.output, help)->type_name(kind)->required(required);
        return *this;
    }

    Command& clips(const std::string& help) {
        repeatable("--clip", options_.clips, help)->type_name("NAME");
        each("--clip-index", "N", "The same by its place in the file, from 0",
             [&options = options_](const std::string& text) {
                 options.clipIndices.push_back(valid(parseNumber<int>("--clip-index", text)));
             });
        return *this;
    }

    /// What to show.
    Command& scene() {
        clips("The clip to show; the first by default");
        app_.add_flag("--rest", options_.rest, "Show the rest pose")->excludes("--clip", "--clip-index");
        number("--time", "SECONDS", options_.time, "Time from the clip's first key");
        each("--turn", "JOINT=X,Y,Z", "Turn a joint by these degrees, on top of the clip; may be repeated",
             [&options = options_](const std::string& text) { options.testPose.turns.insert(valid(parseTurn(text))); });
        each("--morph", "NAME=WEIGHT", "Set a morph, in place of the clip; may be repeated",
             [&options = options_](const std::string& text) {
                 options.testPose.morphs.insert(valid(parseMorph(text)));
             });
        return skinning();
    }

    Command& skinning() {
        each("--skinning", "[MESH=]METHOD", "linear, dual-quaternion, blended or blended:SHARE, for one mesh or all",
             [&options = options_](const std::string& text) {
                 const std::size_t split = text.rfind('=');
                 options.skinning.emplace_back(split == std::string::npos ? "all" : text.substr(0, split),
                                               valid(parseSkinning(text.substr(split + 1))));
             });
        repeatable("--point-skin", options_.pointSkins, "Store this mesh as a point skin")->type_name("MESH|all");
        repeatable("--cloth", options_.cloth, "Simulate this mesh from time 0, with no pins")->type_name("MESH|all");
        number("--pull", "K", options_.pull,
               "The cloth's stiffness towards its skinned shape, in 1/s^2; it sags by 9.81/K");
        number("--cloth-step", "SECONDS", options_.clothStep, "1/60 by default");
        return *this;
    }

    /// How it looks.
    Command& look() {
        choice("--view", viewModes, options_.display, "what the meshes' colours show");
        app_.add_option("--joint", options_.joint, "Show this joint's weights")->type_name("NAME");
        repeatable("--hide", options_.hidden, "Leave this mesh out of the picture")->type_name("MESH");
        repeatable("--skin", options_.skinMaterials, "Mark this material as skin")->type_name("MATERIAL|all");
        number("--skin-radius", "LENGTH", options_.skinRadius,
               "How far light spreads under all skin, in the rig's units");
        choice("--scattering", scatterings, options_.scattering, "how skin spreads light");
        app_.add_flag("--no-shadows", options_.noShadows, "Leave the shadows out");
        each("--damage", "WORD", damageNames.list() + ": show the bake as a wrong import would; may be repeated",
             [&options = options_](const std::string& word) {
                 options.damages.insert(valid(damageNames.parse(word, "--damage")));
             });
        return crowd().bakeSettings(false);
    }

    Command& crowd() {
        number("--crowd", "N", options_.crowd, "Show this many instances, played from a bake");
        const auto word = [this](const std::string& flag, const auto& names, auto member, const std::string& help) {
            crowdFlag(flag, "WORD", formatted("{}: {}", names.list(), help), member,
                      [&names, flag](const std::string& text) { return names.parse(text, flag); });
        };
        word("--placement", placements, &CrowdSettings::placement, "where the instances stand");
        word("--behaviour", behaviours, &CrowdSettings::behaviour,
             "what they do with their clips; repeat --clip for more");
        each("--extra", "SOURCE[#CLIP,...]", "Add a character; may be repeated",
             [&options = options_](const std::string& text) {
                 options.crowdEdits.emplace_back(
                     [extra = parseExtra(text)](CrowdSettings& crowd) { crowd.extras.push_back(extra); });
             });
        app_.get_option("--extra")->group("Crowd");
        crowdFlag("--seed", "N", "Decides all that differs between instances", &CrowdSettings::seed, parseSeed);
        for (const CrowdNumber& setting : crowdNumbers) {
            const std::string flag =
                "--" +
                QString::fromUtf8(setting.key).replace(QRegularExpression("([A-Z])"), "-\\1").toLower().toStdString();
            crowdFlag(flag, "NUMBER", formatted("{}; {} by default", setting.meaning, CrowdSettings().*setting.value),
                      setting.value, std::bind_front(parseNumber<float>, flag));
        }
        crowdFlag("--skinned", "N", "How many of the nearest are posed from their joints; 30 by default",
                  &CrowdSettings::skinned, std::bind_front(parseNumber<int>, "--skinned"));
        return crossover();
    }

    Command& crossover() {
        crowdFlag("--crossover", "PIXELS", "Rasterise triangles with shorter edges in compute; measured by default",
                  &CrowdSettings::crossover, std::bind_front(parseNumber<float>, "--crossover"));
        return *this;
    }

    Command& backend(const std::string& help, bool allowAll = false) {
        app_.add_option_function<std::string>(
                "--backend",
                [&options = options_, allowAll](const std::string& word) {
                    if (allowAll && word == "all") {
                        options.backends.assign(deviceBackends().begin(), deviceBackends().end());
                    } else {
                        options.backends = {valid(backendNames.parse(word, "--backend"))};
                    }
                },
                formatted("{}{}; {}", backendNames.list(), allowAll ? ", all" : "", help))
            ->type_name("B");
        app_.add_flag_callback(
            "--no-compute", [&options = options_] { options.device.compute = false; },
            "Act as a device without compute shaders");
        app_.add_flag_callback(
            "--no-float-targets", [&options = options_] { options.device.floatTargets = false; },
            "Act as a device that cannot draw into float textures");
        return *this;
    }

    Command& picture() {
        app_.add_option_function<std::string>(
                "--size", [&options = options_](const std::string& text) { options.size = valid(parseSize(text)); },
                "Pixels; 1280x720 by default")
            ->type_name("WxH");
        app_.add_option("--samples", options_.samples, "Samples a pixel; 1 by default")->check(CLI::IsMember({1, 4}));
        return *this;
    }

    Command& bakeSettings(bool forFiles) {
        for (const BakeFlag& flag : bakeFlags()) {
            if (flag.onlyForFiles && !forFiles) {
                continue;
            }
            const auto take = [&flag, &options = options_](const std::vector<std::string>& values) {
                BakeSettings tried;
                valid(flag.apply(values, tried).transform([] { return true; }));
                options.bakeEdits.emplace_back(
                    [&flag, values](BakeSettings& settings) { std::ignore = flag.apply(values, settings); });
            };
            CLI::Option* option = flag.kind.empty()
                                      ? app_.add_flag_callback(
                                            flag.name, [take] { take({}); }, flag.help)
                                      : app_.add_option_function<std::vector<std::string>>(flag.name, take, flag.help)
                                            ->allow_extra_args(false)
                                            ->type_name(flag.kind);
            option->group("Bake");
        }
        each("--range", "[CLIP=]FIRST-LAST", "Bake only these frames, counted from 0 at --fps; may be repeated",
             [&options = options_](const std::string& text) { options.ranges.push_back(valid(parseRange(text))); });
        app_.get_option("--range")->group("Bake");
        return *this;
    }

    Command& replacement() {
        app_.add_flag("--replace", options_.replace, "Replace files that are in the way, though never an input");
        return *this;
    }

    Command& strict() {
        app_.add_flag("--strict", options_.strict, "Exit with 1 if there is any finding");
        return *this;
    }

    Command& batch() {
        app_.add_flag("--force", options_.force, "Bake what is up to date too");
        app_.add_flag("--dry-run", options_.dryRun,
                      "Write nothing; give the size and error, and those of the other modes");
        each("--shard", "I/N", "Bake only every Nth source from the Ith; I may count from 0 or from 1",
             [&options = options_](const std::string& text) { options.shard = valid(parseShard(text)); });
        return *this;
    }

    Command& verification() {
        app_.add_option("PATH", options_.sources,
                        "A bake's NAME_vat.json, OpenVAT's NAME-remap_info.json, another of their files, or a folder")
            ->expected(1)
            ->required()
            ->allow_extra_args(false);
        app_.add_option("--against", options_.rig, "Also hold every vertex against this rig or project")
            ->type_name("RIG");
        each("--max-error", "LENGTH", "Count a greater error as a fault, between frames too",
             [&options = options_](const std::string& text) {
                 options.maxError = valid(parseLength("--max-error", text));
             });
        app_.get_option("--max-error")->needs("--against");
        app_.add_flag("--what-if", options_.whatIf,
                      "Say what sRGB, compression, filtering and half-precision UVs would do");
        return animations().skinning();
    }

    Command& fault() {
        choice("--inject", faultNames, options_.device.fault, "corrupts the device's side on purpose");
        return *this;
    }

    Command& comparison() {
        app_.add_option_function<std::string>(
                "--frames",
                [&options = options_](const std::string& text) { options.frames = valid(parseFrames(text)); },
                "Compare these frames of the timeline, not one time")
            ->type_name("all|N|FIRST-LAST[:STEP]")
            ->excludes("--time");
        choice("--against", backendNames, options_.against, "the reference; cpu by default");
        app_.add_option("--baseline", options_.baseline, "Take these saved captures as the reference")
            ->type_name("FILE.rkcapture")
            ->excludes("--against");
        each("--tolerance", "NAME=VALUE", "Set one of " + toleranceNames() + "; may be repeated",
             [&options = options_](const std::string& text) {
                 options.tolerances.push_back(valid(parseTolerance(text)));
             });
        app_.add_option("--report", options_.output, "Write a web page, JSON, JUnit XML, images and a project here")
            ->type_name("DIR");
        app_.add_option("--save-baseline", options_.saveBaseline, "Only save the backend's captures")
            ->type_name("FILE.rkcapture")
            ->excludes("--against", "--baseline", "--report", "--inject");
        return *this;
    }

    Command& benchmark() {
        app_.add_option("NAME", options_.benchmark, "Which one")->required();
        return *this;
    }

private:
    Command& animations() {
        repeatable("--anim", options_.animations,
                   "Add the clips of this file, or of all in this folder; may be repeated")
            ->type_name("PATH");
        choice("--unit", units, options_.orientation.unit, "the rig file's unit, in place of what it says");
        choice("--up", upAxes, options_.orientation.up, "its up axis, likewise");
        return *this;
    }

    template <class T>
    CLI::Option* repeatable(const std::string& flag, std::vector<T>& values, const std::string& help) {
        return app_.add_option(flag, values, help)->allow_extra_args(false);
    }

    /// A flag that may be repeated, with a call for each use.
    void each(const std::string& flag, const std::string& kind, const std::string& help,
              const std::function<void(const std::string&)>& take) {
        app_.add_option_function<std::vector<std::string>>(
                flag, [take](const std::vector<std::string>& texts) { std::ranges::for_each(texts, take); }, help)
            ->allow_extra_args(false)
            ->type_name(kind);
    }

    void crowdFlag(const std::string& flag, const std::string& kind, const std::string& help, auto member,
                   const auto& parse) {
        each(flag, kind, help, [&options = options_, member, parse](const std::string& text) {
            options.crowdEdits.emplace_back(
                [member, value = valid(parse(text))](CrowdSettings& crowd) { crowd.*member = value; });
        });
        app_.get_option(flag)->group("Crowd");
    }

    template <class T>
    void number(const std::string& flag, const std::string& kind, std::optional<T>& value, const std::string& help) {
        app_.add_option_function<std::string>(
                flag, [flag, &value](const std::string& text) { value = valid(parseNumber<T>(flag, text)); }, help)
            ->type_name(kind);
    }

    template <class Enum, std::size_t Count>
    void choice(const std::string& flag, const Names<Enum, Count>& names, std::optional<Enum>& value,
                const std::string& help) {
        app_.add_option_function<std::string>(
                flag, [flag, &names, &value](const std::string& word) { value = valid(names.parse(word, flag)); },
                formatted("{}: {}", names.list(), help))
            ->type_name("WORD");
    }

    template <class T>
    static T valid(Result<T> result) {
        if (!result) {
            throw CLI::ValidationError(result.error().message);
        }
        return *result;
    }

    CLI::App& app_;
    Options& options_;
};

// CLI11 reads a value such as "[a,b]" as a list, and gives "{}", "%%" and "++" meanings of its own. A clip or a folder
// may have any of these names, so they are hidden from it behind a NUL, which no real argument contains.

/// The arguments from the last to the first, as CLI11 takes them.
std::vector<std::string> hideListSyntax(std::span<char*> arguments) {
    std::vector<std::string> hidden;
    for (const std::string_view argument : std::views::reverse(arguments)) {
        std::string& text = hidden.emplace_back();
        for (const char c : argument) {
            text.append(std::string_view("[{%+").contains(c) ? 1 : 0, '\0').push_back(c);
        }
    }
    return hidden;
}

std::string restoreListSyntax(std::string text) {
    std::erase(text, '\0');
    return text;
}

void restoreListSyntaxInValues(CLI::App& app) {
    for (CLI::Option* option : app.get_options()) {
        option->transform(restoreListSyntax);
    }
    for (CLI::App* command : app.get_subcommands({})) {
        restoreListSyntaxInValues(*command);
    }
}

void define(CLI::App& app, Options& options) {
    const auto add = [&](const std::string& name, const std::string& help) {
        CLI::App& command = *app.add_subcommand(name, help);
        command.callback([&app, &options, name] {
            if (!app.parse_order().empty()) { // They would be the editor's, and be ignored.
                throw CLI::ValidationError(
                    formatted("{} must come after the command", app.parse_order()[0]->get_name()));
            }
            options.command = name;
        });
        command.add_flag("--json", options.json, "Print one JSON object");
        command.add_option("--threads", options.threads, "Use at most this many; all by default")
            ->check(CLI::Range(1, 1024));
        return Command(command, options);
    };
    const std::string best = "the best that works by default";
    Command(app, options).source(false).scene().look().backend(best).fault();
    add("info", "List a source's meshes, joints, clips and findings").source().strict();
    add("pose", "Write every mesh's posed vertices")
        .source()
        .output("FILE.obj", "Where to write them")
        .scene()
        .backend("cpu by default");
    add("bake", "Bake clips into vertex animation textures")
        .sources()
        .output("DIR", "The folder to write into; a project's own by default", false)
        .clips("Bake this clip; may be repeated. All by default")
        .batch()
        .replacement()
        .bakeSettings(true)
        .skinning();
    add("verify", "Check written VAT files, ours or OpenVAT's, and name the likely fault").verification();
    add("render", "Draw one frame")
        .source()
        .output("FILE.png", "Where to write it")
        .scene()
        .look()
        .backend(best)
        .fault()
        .picture();
    add("compare", "Say whether a GPU and the CPU agree, and where they first part")
        .source()
        .scene()
        .look()
        .backend(best, true)
        .picture()
        .fault()
        .comparison()
        .replacement();
    add("bench", "Measure speed")
        .benchmark()
        .source(false)
        .backend(best)
        .clips("For crowd, the clip to play")
        .crossover()
        .replacement()
        .output("DIR", "For crowd, where its pictures go; the current folder by default", false);
    add("doctor", "Show versions and backends, and why one is missing");
}

} // namespace

Result<std::variant<Options, Answer>> parseCommandLine(int argc, char** argv) {
    Options options;
    CLI::App app("Rigkiln loads rigs, bakes vertex animation textures, and previews them on the GPU beside a CPU "
                 "reference. With no command it opens the editor.",
                 "rigkiln");
    app.set_version_flag("--version", "Rigkiln " + programVersion());
    app.require_subcommand(0, 1);
    define(app, options);
    restoreListSyntaxInValues(app);
    app.footer("Exit codes: 0 done, 1 a check found a difference, 2 bad input or usage, 3 backend unavailable.");
    try {
        app.parse(hideListSyntax(std::span(app.ensure_utf8(argv), argc).subspan(1)));
    } catch (const CLI::Success& success) {
        std::ostringstream text;
        app.exit(success, text);
        return Answer{text.str()};
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> commands = app.get_subcommands();
        if (commands.empty() && argc > 2 && argv[1][0] != '-' && !std::string_view(argv[1]).contains(':') &&
            !isFile(argv[1])) {
            return fail("{}: no such file or command; see rigkiln --help", argv[1]);
        }
        // The error's own text would end at the first NUL.
        const std::string cause = error.get_name() == "ExtrasError" ? "these arguments were not expected: " +
                                                                          restoreListSyntax(listed(app.remaining(true)))
                                                                    : error.what();
        return fail("{}; see rigkiln {}--help", cause, commands.empty() ? "" : commands[0]->get_name() + ' ');
    }
    return options;
}

} // namespace rigkiln
