#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/json.h"
#include "core/base/maths.h"
#include "core/base/text.h"
#include "core/export/obj.h"

namespace rigkiln {

Result<Report> pose(const Options& options, Host& host) {
    RK_TRY(loaded, loadStage(options));
    RK_TRY(file, outputFile(options, loaded, ".obj"));
    Scene alone = loaded.scene();
    alone.crowd.shown = false;
    alone.display = ViewMode::Shaded;
    alone.hidden.clear();
    RK_TRY(stage, Stage::build(alone, &loaded));
    RK_TRY(renderer, host.open(options.backends.empty() ? Backend::Cpu : options.backends[0]));
    const Frame frame = stage.frame({.time = alone.time});
    RK_TRY(posed, renderer->pose(frame));
    warnOfFallbacks(*renderer);
    for (std::size_t i = 0; i < posed.size(); ++i) {
        if (!std::ranges::all_of(posed[i].positions, isFinite<3>)) {
            return fail("mesh \"{}\" has positions that are not finite at this time", frame.rig->meshes[i].name);
        }
    }
    RK_CHECK(writeFile(file, encodeObj(*frame.rig, posed)));
    const Box bounds = boundsOf(posed);
    return Report{{{"file", toQString(file)},
                   {"backend", toJson(backendNames[host.backend()])},
                   {"device", toJson(renderer->deviceName())},
                   {"vertices", qint64{frame.rig->vertexCount()}},
                   {"bounds", QJsonObject{{"min", toJson(bounds.min)}, {"max", toJson(bounds.max)}}}},
                  formatted("Wrote {} to {}\n", counted(frame.rig->vertexCount(), "vertex", "vertices"), toText(file))};
}

} // namespace rigkiln
