#pragma once

#include "app/cli/console.h"
#include "app/cli/host.h"
#include "app/cli/scene_flags.h"

namespace rigkiln {

/// A command of the program. Each has a file in app/commands that declares its flags, and a line in app/main.cpp.
struct Command {
    std::string name;
    std::string help;
    std::shared_ptr<CommonFlags> common;
    std::function<void(Flags&)> addFlags;
    std::function<Result<Report>(char* program)> run;
};

/// Makes a command whose flags go into an `Options`. `run` is given those, and a Host; if it makes its own Qt
/// application, it is given the program's path instead.
template <std::derived_from<CommonFlags> Options, class Run>
[[nodiscard]] Command makeCommand(std::string name, std::string help, void (*addFlags)(Flags&, Options&), Run run) {
    const auto options = std::make_shared<Options>();
    const auto runWithOptions = [options, run](char* program) {
        if constexpr (std::invocable<Run, const Options&, char*>) {
            return run(*options, program);
        } else {
            Host host(program);
            if constexpr (std::derived_from<Options, BackendFlags>) {
                host.deviceOptions() = options->device;
            }
            return run(*options, host);
        }
    };
    return {std::move(name), std::move(help), options, [options, addFlags](Flags& flags) { addFlags(flags, *options); },
            runWithOptions};
}

} // namespace rigkiln
