#include "core/documents/workspace/collect.h"

#include "app/cli/command.h"
#include "app/commands/bake_report.h"
#include "core/base/json.h"
#include "core/documents/workspace/asset.h"

namespace rigkiln {

namespace {

struct CollectOptions : CommonFlags {
    std::string project;
    std::string output;
};

void addFlags(Flags& flags, CollectOptions& options) {
    flags.text("PROJECT", "TEXT", "A project (.rigkiln), or a rig to make a new project of", options.project)
        .required();
    flags.text("-o,--output", "DIR", "The folder to copy into; nothing in it is overwritten", options.output)
        .required();
}

Result<Report> collect(const CollectOptions& options, Host& /*host*/) {
    RK_TRY(scene, sceneFor(options.project));
    const std::string name = options.project.starts_with(samplePrefix) ? options.project.substr(samplePrefix.size())
                                                                       : toText(toPath(options.project).stem());
    RK_TRY(made, collectProject(scene, name, toPath(options.output), consoleProgress("Collecting " + name)));
    warn(made.findings);
    return Report{{{"project", toQString(made.project)},
                   {"files", toJsonArray(made.files, toQString)},
                   {"bytes", qint64{made.bytes}},
                   {"findings", toJson(made.findings)}},
                  made.describe() + ".\n"};
}

} // namespace

Command collectCommand() {
    return makeCommand<CollectOptions>("collect", "Copy a project and every file that it uses into one folder",
                                       addFlags, collect);
}

} // namespace rigkiln
