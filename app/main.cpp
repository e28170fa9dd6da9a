#include "app/cli/backend_checker.h"
#include "app/cli/command.h"
#include "core/assets/formats/assimp/worker.h"
#include "core/base/parallel.h"
#include "core/base/platform.h"

namespace rigkiln {

// Each of these has a file in app/commands. docs/command-line.md has their flags and JSON.
Command editCommand();
Command infoCommand();
Command poseCommand();
Command matchCommand();
Command bakeCommand();
Command skinCommand();
Command verifyCommand();
Command renderCommand();
Command compareCommand();
Command reportCommand();
Command collectCommand();
Command relinkCommand();
Command benchCommand();
Command doctorCommand();

namespace {

Result<Report> runCommand(const Command& command, char* program) try {
    Result<Report> outcome;
    withThreads(command.common->threads, [&] { outcome = command.run(program); });
    return outcome.transform_error([](const Error& error) { return withWaysOut(error); });
} catch (const std::bad_alloc&) {
    return fail("there is not enough memory for this");
}

} // namespace
} // namespace rigkiln

int main(int argc, char** argv) {
    using namespace rigkiln;
    prepareProcess();
    if (const std::optional<int> code = serveAsImportWorker(argc, argv)) {
        return *code;
    }
    quietenQt();
    if (const std::optional<int> code = serveAsBackendChecker(argc, argv)) {
        return *code;
    }
    const std::array commands{editCommand(),    infoCommand(),   poseCommand(),   matchCommand(),   bakeCommand(),
                              skinCommand(),    verifyCommand(), renderCommand(), compareCommand(), reportCommand(),
                              collectCommand(), relinkCommand(), benchCommand(),  doctorCommand()};
    const auto parsed = parseCommandLine(commands, argc, argv);
    if (!parsed) {
        return finish(std::unexpected(parsed.error()),
                      std::ranges::contains(argv, argv + argc, std::string_view("--json")));
    }
    if (const auto* answer = std::get_if<HelpText>(&*parsed)) {
        return finish(Report{.text = answer->text}, false);
    }
    const Command& command = *std::get<const Command*>(*parsed);
    return finish(runCommand(command, argv[0]), command.common->json);
}
