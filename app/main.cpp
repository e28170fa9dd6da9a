#include "app/commands/commands.h"
#include "core/base/parallel.h"
#include "core/base/platform.h"
#include "core/import/worker.h"

#include <map>

namespace {

using namespace rigkiln;

Result<Report> runCommand(const Options& options, char* program) try {
    const std::map<std::string, Result<Report> (*)(const Options&, Host&)> commands{
        {"info", info},     {"pose", pose},       {"bake", bake},   {"verify", verify},
        {"render", render}, {"compare", compare}, {"bench", bench}, {"doctor", doctor}};
    Host host(program, options.device);
    Result<Report> outcome;
    withThreads(options.threads, [&] { outcome = commands.at(options.command)(options, host); });
    return outcome.transform_error([](const Error& error) { return withWaysOut(error); });
} catch (const std::bad_alloc&) {
    return fail("there is not enough memory for this");
}

} // namespace

int main(int argc, char** argv) {
    prepareProcess();
    if (const std::optional<int> code = serveAsImportWorker(argc, argv)) {
        return *code;
    }
    quietenQt();
    const auto parsed = parseCommandLine(argc, argv);
    if (!parsed) {
        return finish(std::unexpected(parsed.error()),
                      std::ranges::contains(argv, argv + argc, std::string_view("--json")));
    }
    if (const auto* answer = std::get_if<Answer>(&*parsed)) {
        return finish(Report{.text = answer->text}, false);
    }
    const auto& options = std::get<Options>(*parsed);
    return finish(options.command.empty() ? edit(options, argv[0]) : runCommand(options, argv[0]), options.json);
}
