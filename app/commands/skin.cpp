#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "app/commands/bake_report.h"
#include "core/baking/pipeline/write_skin.h"
#include "core/base/json.h"

namespace rigkiln {
namespace {

struct SkinOptions : CommonFlags, SceneFlags {
    std::string output;
    std::optional<int> bones;
    float maxError = 0;
};

void addFlags(Flags& flags, SkinOptions& options) {
    options.addSource(flags).required();
    flags.text("-o,--output", "FILE.glb", "The GLB file to write", options.output).required();
    flags.number("--bones", "N",
                 formatted("The most bones for each soft object; {} by default", SkinSettings().maxBones),
                 options.bones);
    flags.parsedLast("--max-error", "LENGTH",
                     "How far a skinned vertex may be from the cache; 0.1% of the cache's size by default",
                     options.maxError, std::bind_front(parseLength, "--max-error"));
}

Result<Report> skin(const SkinOptions& options, Host& /*host*/) {
    RK_TRY(opened, loadSource(options.sources[0], options));
    RK_TRY(file, outputFile(options.output, options, opened.asset.inputs, ".glb"));
    const Rig& rig = *opened.asset.rig;
    warn(rig.findings);
    RK_TRY(made, skinCaches(rig, {options.bones.value_or(SkinSettings().maxBones), options.maxError},
                            consoleProgress("Finding bones for " + rig.name)));
    RK_CHECK(writeFile(file, made.bytes));
    warn(made.findings);
    return Report{{{"file", toQString(file)},
                   {"bones", made.boneCount},
                   {"morphs", made.morphCount},
                   {"bytes", made.bytes.size()},
                   {"budget_mm", toJson(1000 * made.maxError)},
                   {"worst_error_mm", toJson(1000 * made.worst)},
                   {"normal_error_degrees", toJson(made.worstDegrees)},
                   {"findings", toJson(made.findings)}},
                  formatted("{}: {}\n", toText(file), made.describe())};
}

} // namespace

Command skinCommand() {
    return makeCommand<SkinOptions>("skin", "Find bones for a cache, and write it as an ordinary skinned GLB", addFlags,
                                    skin);
}

} // namespace rigkiln
