#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "core/assets/formats/obj_writer.h"
#include "core/base/json.h"
#include "core/base/maths.h"
#include "core/base/text.h"
#include "core/documents/workspace/frames.h"
#include "core/documents/workspace/shown_pose.h"

namespace rigkiln {
namespace {

struct PoseOptions : DrawingFlags {
    std::string output;
};

void addFlags(Flags& flags, PoseOptions& options) {
    options.addSource(flags).required();
    flags.text("-o,--output", "FILE.obj", "The OBJ file to write", options.output).required();
    options.addPose(flags);
    options.addBackend(flags, "cpu by default");
}

Result<Report> pose(const PoseOptions& options, Host& host) {
    RK_TRY(whole, loadForDrawing(options));
    RK_TRY(file, outputFile(options.output, options, whole.inputs(), ".obj"));
    Scene alone = whole.scene();
    alone.crowd.shown = false;
    alone.display = ViewMode::Shaded;
    alone.hidden.clear();
    RK_TRY(loaded, LoadedScene::build(alone, &whole));
    RK_TRY(renderer, options.backends.empty() ? host.open(Backend::Cpu) : host.openFirst(options.backends));
    const Frame frame = makeFrame(loaded, {.time = alone.time});
    RK_TRY(posed, renderer->pose(frame));
    warnOfFallbacks(*renderer);
    for (std::size_t i = 0; i < posed.size(); ++i) {
        if (!std::ranges::all_of(posed[i].positions, isFinite<3>)) {
            return fail("mesh \"{}\" has positions that are not finite at this time", frame.rig->meshes[i].name);
        }
    }
    const Rig rig = keepShown(frame, posed);
    RK_CHECK(writeFile(file, encodeObj(rig, posed)));
    const Box bounds = rig.vertexCount() > 0 ? boundsOf(posed) : Box{glm::vec3(0), glm::vec3(0)};
    return Report{{{"file", toQString(file)},
                   {"backend", toJson(backendNames[host.backend()])},
                   {"device", toJson(renderer->deviceName())},
                   {"vertices", qint64{rig.vertexCount()}},
                   {"bounds", QJsonObject{{"min", toJson(bounds.min)}, {"max", toJson(bounds.max)}}}},
                  formatted("Wrote {} to {}\n", counted(rig.vertexCount(), "vertex", "vertices"), toText(file))};
}

} // namespace

Command poseCommand() {
    return makeCommand<PoseOptions>("pose", "Write the meshes, posed at one moment, as an OBJ file", addFlags, pose);
}

} // namespace rigkiln
