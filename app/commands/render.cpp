#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/scene/statistics_json.h"

namespace rigkiln {

Result<Report> render(const Options& options, Host& host) {
    RK_TRY(stage, loadStage(options));
    RK_TRY(file, outputFile(options, stage, ".png"));
    RK_TRY(renderer, host.openFirst(options.backends));
    RK_TRY(picture, renderer->render(stage.frame(stage.shot())));
    warnOfFallbacks(*renderer);
    RK_CHECK(writeFile(file, encodePng(picture)));
    Report report{
        {{"file", toQString(file)},
         {"backend", toJson(backendNames[host.backend()])},
         {"device", toJson(renderer->deviceName())},
         {"width", picture.width()},
         {"height", picture.height()}},
        formatted("Wrote {} with {} on {}\n", toText(file), backendTitles[host.backend()], renderer->deviceName())};
    if (stage.scene().crowd.shown) {
        const CrowdStatistics counts = *renderer->status().crowd;
        report.json["crowd"] = toJson(counts, *stage.cast());
        report.text += formatted("{} in view, with {}\n", counted(counts.visible(), "instance"),
                                 counted(counts.triangles, "triangle"));
    }
    return report;
}

} // namespace rigkiln
