#pragma once

#include "app/cli/values.h"

#include <variant>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace rigkiln {

/// Declares one command's flags to the parser. A name without dashes is that of an argument. What the values go to must
/// outlive the parsing, and flags are taken in the order that they were declared.
class Flags {
public:
    class Flag {
    public:
        explicit Flag(CLI::Option* option) : option_(option) {}

        // NOLINTBEGIN(modernize-use-nodiscard): they return the flag only so that calls can be chained.
        Flag required() const;
        Flag excludes(const std::string& other) const;
        Flag needs(const std::string& other) const;
        Flag inGroup(const std::string& title) const;
        // NOLINTEND(modernize-use-nodiscard)

    private:
        CLI::Option* option_;
    };

    /// Takes a flag's value, or says what is wrong with it.
    using Take = std::function<Result<>(const std::string&)>;

    explicit Flags(CLI::App& app) : app_(app) {}

    Flag toggle(const std::string& name, const std::string& help, std::function<void()> take);
    Flag once(const std::string& name, const std::string& placeholder, const std::string& help, const Take& take);
    /// Adds a flag that may be repeated.
    Flag each(const std::string& name, const std::string& placeholder, const std::string& help, const Take& take);
    Flag arguments(const std::string& name, const std::string& help, std::vector<std::string>& values);

    // The rest put the value into a variable.

    Flag toggle(const std::string& name, const std::string& help, bool& isGiven) {
        return toggle(name, help, [&isGiven] { isGiven = true; });
    }

    /// `parse` turns the text into a Result.
    Flag parsed(const std::string& name, const std::string& placeholder, const std::string& help, auto& value,
                const auto& parse) {
        return once(name, placeholder, help, [&value, parse](const std::string& given) {
            return parse(given).transform([&](const auto& made) { value = made; });
        });
    }

    /// Adds a flag that may be repeated, of which the last counts.
    Flag parsedLast(const std::string& name, const std::string& placeholder, const std::string& help, auto& value,
                    const auto& parse) {
        return each(name, placeholder, help, [&value, parse](const std::string& given) {
            return parse(given).transform([&](const auto& made) { value = made; });
        });
    }

    Flag parsedEach(const std::string& name, const std::string& placeholder, const std::string& help, auto& values,
                    const auto& parse) {
        return each(name, placeholder, help, [&values, parse](const std::string& given) {
            return parse(given).transform([&](const auto& made) { values.insert(values.end(), made); });
        });
    }

    Flag text(const std::string& name, const std::string& placeholder, const std::string& help, auto& value) {
        return parsed(name, placeholder, help, value, &asIs);
    }

    Flag texts(const std::string& name, const std::string& placeholder, const std::string& help, auto& values) {
        return parsedEach(name, placeholder, help, values, &asIs);
    }

    template <class T>
    Flag number(const std::string& name, const std::string& placeholder, const std::string& help,
                std::optional<T>& value) {
        return parsed(name, placeholder, help, value, std::bind_front(parseNumber<T>, name));
    }

    Flag choice(const std::string& name, const auto& names, std::string_view help, auto& value) {
        return parsed(name, "WORD", formatted("{}: {}", names.list(), help), value,
                      [&names, name](const std::string& word) { return names.parse(word, name); });
    }

private:
    static Result<std::string> asIs(const std::string& text) { return text; }

    CLI::App& app_;
};

/// Text for standard output that ends the run, such as the help.
struct HelpText {
    std::string text;
};

struct Command;

/// Sets the options of the command that is named, and returns that. The first is the one for when none is named.
[[nodiscard]] Result<std::variant<const Command*, HelpText>> parseCommandLine(std::span<const Command> commands,
                                                                              int argc, char** argv);

} // namespace rigkiln
