#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/statistics_json.h"

namespace rigkiln {
namespace {

struct RenderOptions : DrawingFlags {
    std::string output;
};

void addFlags(Flags& flags, RenderOptions& options) {
    options.addSource(flags).required();
    flags.text("-o,--output", "FILE.png", "Where to write it", options.output).required();
    options.addPose(flags);
    options.addLook(flags);
    options.addBackend(flags);
    options.addFault(flags);
    options.addPicture(flags);
}

Result<Report> render(const RenderOptions& options, Host& host) {
    RK_TRY(loaded, loadForDrawing(options));
    RK_TRY(file, outputFile(options.output, options, loaded.inputs(), ".png"));
    RK_TRY(renderer, host.openFirst(options.backends));
    RK_TRY(picture, renderer->render(makeFrame(loaded, requestFor(loaded))));
    warnOfFallbacks(*renderer);
    RK_CHECK(writeFile(file, encodePng(picture)));
    Report report{
        {{"file", toQString(file)},
         {"backend", toJson(backendNames[host.backend()])},
         {"device", toJson(renderer->deviceName())},
         {"width", picture.width()},
         {"height", picture.height()}},
        formatted("Wrote {} with {} on {}\n", toText(file), backendTitles[host.backend()], renderer->deviceName())};
    if (loaded.scene().crowd.shown) {
        const CrowdStatistics counts = *renderer->status().crowd;
        report.json["crowd"] = toJson(counts, *loaded.crowdAssets());
        report.text += formatted("{} in view, with {}\n", counted(counts.visible(), "instance"),
                                 counted(counts.triangles, "triangle"));
    }
    return report;
}

} // namespace

Command renderCommand() {
    return makeCommand<RenderOptions>("render", "Draw one frame", addFlags, render);
}

} // namespace rigkiln
