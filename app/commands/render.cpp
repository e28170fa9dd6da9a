#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/documents/export/export.h"
#include "core/playback/frame/statistics_json.h"

namespace rigkiln {
namespace {

struct RenderOptions : DrawingFlags {
    std::string output;
    FrameChoice choice;
};

void addCameraFlags(Flags& flags, CameraSettings& camera) {
    for (const Flags::Flag& flag : {
             flags.parsed("--target", "X,Y,Z", "The point that the camera looks at", camera.target,
                          std::bind_front(parseVector, "--target")),
             flags.number("--distance", "LENGTH", "The camera's distance from its target, in metres", camera.distance),
             flags.number("--yaw", "DEGREES", "Where the camera stands, from the front (+Z) towards +X", camera.yaw),
             flags.number("--pitch", "DEGREES", "The camera's angle above the horizon, from -90 to 90", camera.pitch),
             flags.number("--fov", "DEGREES", "The vertical field of view, from 1 to 170", camera.fieldOfView),
         }) {
        flag.inGroup("Camera");
    }
}

void addFlags(Flags& flags, RenderOptions& options) {
    options.addSource(flags).required();
    flags
        .text("-o,--output", "FILE", "A picture (.png), numbered pictures (f_####.png), a .gif or an .mp4",
              options.output)
        .required();
    options.addReplace(flags);
    options.addPose(flags);
    flags
        .parsed("--frames", "all|N|FIRST-LAST[:STEP]", "Draw these frames of the timeline, counted from 0",
                options.choice.frames, parseFrames)
        .excludes("--time");
    flags.toggle("--turntable", "Move the camera once round the character or crowd", options.choice.turntable);
    flags
        .number("--turn-time", "SECONDS", "How long one turn of the turntable takes; about 6 by default",
                options.choice.turnSeconds)
        .needs("--turntable")
        .excludes("--frames");
    addCameraFlags(flags, options.choice.camera);
    options.addLook(flags);
    options.addBackend(flags);
    options.addFault(flags);
    options.addPicture(flags);
}

Report exportReport(const LoadedScene& loaded, const ExportPlan& plan, Backend backend, const Renderer& renderer) {
    const Camera& camera = plan.frames.requests[0].camera;
    Report report{
        {{"file", toQString(plan.settings.file)},
         {"files", toJsonArray(plan.files, toQString)},
         {"format", toJson(exportFormats[plan.settings.format])},
         {"frames", std::ssize(plan.frames.requests) + qint64{0}},
         {"backend", toJson(backendNames[backend])},
         {"device", toJson(renderer.deviceName())},
         {"width", plan.size().x},
         {"height", plan.size().y},
         {"camera", QJsonObject{{"target", toJson(camera.target)},
                                {"distance", toJson(camera.distance)},
                                {"yaw", toJson(glm::degrees(camera.yaw))},
                                {"pitch", toJson(glm::degrees(camera.pitch))},
                                {"fov", toJson(glm::degrees(camera.fieldOfView))}}}},
        formatted("Wrote {} with {} on {}\n", plan.describe(), backendTitles[backend], renderer.deviceName())};
    if (plan.frames.requests.size() > 1) {
        report.json["fps"] = toJson(static_cast<float>(plan.frames.rate));
    }
    if (loaded.scene().crowd.shown) {
        const CrowdStatistics counts = *renderer.status().crowd;
        report.json["crowd"] = toJson(counts, *loaded.crowdAssets());
        report.text += formatted("{} in view, with {}\n", counted(counts.visible(), "instance"),
                                 counted(counts.triangles, "triangle"));
    }
    return report;
}

Result<Report> render(const RenderOptions& options, Host& host) {
    ExportSettings settings{.file = toPath(options.output), .choice = options.choice};
    const bool isAnimated = options.choice.frames || options.choice.turntable;
    RK_TRY(format, exportFormatOf(settings.file, isAnimated));
    RK_TRY(loaded, loadForDrawing(options));
    settings.format = format;
    settings.policy = writePolicy(options, loaded.inputs());
    settings.choice.holdsPose = options.time.has_value();
    if (format != ExportFormat::Picture && !isAnimated && !options.time) {
        settings.choice.frames = FrameSpan();
    }
    RK_TRY(plan, planExport(loaded, settings));
    if (plan.size() != loaded.scene().picture.size) {
        warn(formatted("a video's sides must be even, so it is {}x{}", plan.size().x, plan.size().y));
    }
    RK_TRY(renderer, host.openFirst(options.backends));
    // One picture is written in one step, so Ctrl+C may as well end the program at once.
    RK_CHECK(
        runExport(loaded, plan, *renderer, format == ExportFormat::Picture ? Progress() : consoleProgress("Drawing")));
    warnOfFallbacks(*renderer);
    return exportReport(loaded, plan, host.backend(), *renderer);
}

} // namespace

Command renderCommand() {
    return makeCommand<RenderOptions>("render", "Draw a picture, numbered pictures, a GIF or a video", addFlags,
                                      render);
}

} // namespace rigkiln
