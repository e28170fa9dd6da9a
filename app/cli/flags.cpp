#include "app/cli/flags.h"

#include "app/cli/command.h"
#include "core/base/text.h"
#include "core/base/versions.h"

#include <CLI/CLI.hpp>

namespace rigkiln {
namespace {

// CLI11 reads a value such as "[a,b]" as a list, and gives "{}", "%%" and "++" meanings of its own. A clip or a folder
// may have any of these names, so they are hidden from it behind a NUL, which no real argument contains.

/// Returns the arguments with their list syntax hidden, from the last to the first, as CLI11 takes them.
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

/// CLI11 takes a bad value as an exception.
void throwIfBad(const Result<>& taken) {
    if (!taken) {
        throw CLI::ValidationError(taken.error().message);
    }
}

void recordGivenFlags(const CLI::App& app, CommonFlags& common) {
    for (const CLI::Option* option : app.get_options([](const CLI::Option* each) { return each->nonpositional(); })) {
        for (const std::string& value : option->results()) {
            const bool takesValue = option->get_items_expected_max() > 0;
            common.given.emplace_back(option->get_name(),
                                      takesValue ? std::optional(restoreListSyntax(value)) : std::nullopt);
        }
    }
}

void addCommand(CLI::App& app, const Command& command, const Command*& chosen) {
    CLI::App& own = *app.add_subcommand(command.name, command.help);
    own.callback([&] {
        if (!app.parse_order().empty()) { // Such arguments would be the editor's, and be ignored.
            throw CLI::ValidationError(formatted("{} must come after the command", app.parse_order()[0]->get_name()));
        }
        chosen = &command;
        recordGivenFlags(own, *command.common);
    });
    own.add_flag("--json", command.common->json, "Print the result as one JSON object, for scripts");
    own.add_option("--threads", command.common->threads, "Use at most this many CPU threads; all by default")
        ->check(CLI::Range(1, 1024));
    Flags flags(own);
    command.addFlags(flags);
}

} // namespace

Flags::Flag Flags::Flag::required() const {
    return Flag(option_->required());
}

Flags::Flag Flags::Flag::excludes(const std::string& other) const {
    return Flag(option_->excludes(other));
}

Flags::Flag Flags::Flag::needs(const std::string& other) const {
    return Flag(option_->needs(other));
}

Flags::Flag Flags::Flag::inGroup(const std::string& title) const {
    return Flag(option_->group(title));
}

Flags::Flag Flags::toggle(const std::string& name, const std::string& help, std::function<void()> take) {
    return Flag(app_.add_flag_callback(name, std::move(take), help));
}

Flags::Flag Flags::once(const std::string& name, const std::string& placeholder, const std::string& help,
                        const Take& take) {
    const auto call = [take](const std::string& value) { throwIfBad(take(value)); };
    return Flag(app_.add_option_function<std::string>(name, call, help)->type_name(placeholder));
}

Flags::Flag Flags::each(const std::string& name, const std::string& placeholder, const std::string& help,
                        const Take& take) {
    const auto call = [take](const std::vector<std::string>& values) {
        for (const std::string& value : values) {
            throwIfBad(take(value));
        }
    };
    return Flag(app_.add_option_function<std::vector<std::string>>(name, call, help)
                    ->allow_extra_args(false)
                    ->type_name(placeholder));
}

Flags::Flag Flags::arguments(const std::string& name, const std::string& help, std::vector<std::string>& values) {
    return Flag(app_.add_option(name, values, help));
}

Result<std::variant<const Command*, HelpText>> parseCommandLine(std::span<const Command> commands, int argc,
                                                                char** argv) {
    CLI::App app("Rigkiln loads rigs, bakes vertex animation textures, and previews them on the GPU beside a CPU "
                 "reference. With no command it opens the editor.",
                 "rigkiln");
    app.set_version_flag("--version", "Rigkiln " + programVersion());
    app.require_subcommand(0, 1);
    const Command* chosen = commands.data();
    Flags flags(app);
    chosen->addFlags(flags);
    for (const Command& command : commands.subspan(1)) {
        addCommand(app, command, chosen);
    }
    restoreListSyntaxInValues(app);
    app.footer("Exit codes: 0 done, 1 a check found a difference or a limit cannot be met, 2 bad input or usage, "
               "3 a backend is unavailable or something was not compared.");
    try {
        app.parse(hideListSyntax(std::span(app.ensure_utf8(argv), argc).subspan(1)));
    } catch (const CLI::Success& success) {
        std::ostringstream text;
        app.exit(success, text);
        return HelpText{text.str()};
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> named = app.get_subcommands();
        if (named.empty() && argc > 2 && argv[1][0] != '-' && !std::string_view(argv[1]).contains(':') &&
            !isFile(argv[1])) {
            return fail("{}: no such file or command; see rigkiln --help", argv[1]);
        }
        // The error's own text would end at the first NUL.
        const std::string cause =
            dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr
                ? "these arguments were not expected: " + restoreListSyntax(listed(app.remaining(true)))
                : error.what();
        return fail("{}; see rigkiln {}--help", cause, named.empty() ? "" : named[0]->get_name() + ' ');
    }
    return chosen;
}

} // namespace rigkiln
