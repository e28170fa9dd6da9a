#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/compare/cloth_parity.h"
#include "core/compare/pixels.h"
#include "core/reference/reference_renderer.h"

#include <QJsonDocument>

namespace rigkiln {
namespace {

Result<> keep(const Options& options, const std::string& name, const QImage& picture) {
    return options.output.empty() ? Result<>()
                                  : writeFile(toPath(options.output) / (name + ".png"), encodePng(picture));
}

/// Adds the cloth's own check to a report, and has `frame` drawn from the device's particles from here on.
Result<bool> compareCloth(Frame& frame, Renderer& device, const Path& plot, Report& report) {
    RK_TRY(parity, measureClothParity(frame, device));
    RK_TRY(particles, device.particles(frame));
    frame.cloth->particles = std::make_shared<std::vector<glm::vec3>>(std::move(particles));
    RK_CHECK(plot.empty() ? Result<>() : writeFile(plot, plotAsSvg(parity)));
    using Sample = ClothParity::Sample;
    const auto millimetres = [](float distance) { return toJson(1000 * distance); };
    report.json["cloth"] = QJsonObject{{"agrees", parity.agrees()},
                                       {"worst_mm", millimetres(parity.worst(&Sample::device))},
                                       {"control_worst_mm", millimetres(parity.worst(&Sample::control))},
                                       {"samples", toJsonArray(parity.samples, [&](const Sample& sample) {
                                            return QJsonObject{{"frame", sample.frame},
                                                               {"worst_mm", millimetres(sample.device.worst)},
                                                               {"rms_mm", millimetres(sample.device.rms)},
                                                               {"control_worst_mm", millimetres(sample.control.worst)},
                                                               {"control_rms_mm", millimetres(sample.control.rms)}};
                                        })}};
    report.text = std::format("  The cloth {}: at worst {:.4f} mm from the CPU's, and the control {:.4f} mm\n{}",
                              parity.agrees() ? "agrees" : "diverges", 1000 * parity.worst(&Sample::device),
                              1000 * parity.worst(&Sample::control), plotAsText(parity));
    return parity.agrees();
}

Result<Report> compareOne(Frame frame, std::span<const Backend> wanted, const Options& options, Host& host) {
    RK_TRY(device, host.openFirst(wanted));
    RK_TRY(picture, device->render(frame));
    warnOfFallbacks(*device);
    frame.scattering = device->status().preIntegrated ? Scattering::PreIntegrated : frame.scattering;
    const std::string name(backendNames[host.backend()]);
    Report report;
    const Path plot = options.output.empty() ? Path() : toPath(options.output) / (name + "-cloth.svg");
    RK_TRY(clothAgrees, frame.cloth ? compareCloth(frame, *device, plot, report) : true);

    ReferenceRenderer cpu;
    RK_TRY(reference, cpu.render(frame));
    if (cpu.subjectPixels() == 0) {
        return fail("the camera sees nothing of the subject, so there is nothing to compare");
    }
    const PixelDifference difference = comparePixels(reference, picture, cpu.subjectPixels());
    RK_CHECK(keep(options, name, picture));
    RK_CHECK(keep(options, name + "-cpu", reference));
    RK_CHECK(keep(options, name + "-difference", differencePicture(reference, picture)));
    report.code = clothAgrees && difference.agrees() ? ExitCode::Done : ExitCode::Different;
    const std::string_view status = report.code == ExitCode::Done ? "passed" : "failed";
    report.json["backend"] = toJson(name);
    report.json["device"] = toJson(device->deviceName());
    report.json["status"] = toJson(status);
    report.json["covered_pixels"] = qint64{difference.subjectPixels};
    report.json["differing_pixels"] = qint64{difference.differing};
    report.json["worst_error"] = difference.worst;
    report.json["rms_error"] = difference.rms;
    report.text.insert(
        0, std::format("{} on {}: {}. {} of {} covered pixels differ; worst error {}, RMS {:.2f} (of 255)\n", name,
                       device->deviceName(), status, grouped(difference.differing), grouped(difference.subjectPixels),
                       difference.worst, difference.rms));
    return report;
}

} // namespace

Result<Report> compare(const Options& options, Host& host) {
    RK_TRY(stage, loadStage(options));
    const Frame frame = frameOf(stage, options);
    Report all;
    QJsonArray results;
    const std::span backends(options.backends);
    for (std::size_t i = 0; i < std::max<std::size_t>(backends.size(), 1); ++i) {
        Result<Report> one = compareOne(frame, backends.empty() ? backends : backends.subspan(i, 1), options, host);
        if (!one && (backends.size() <= 1 || one.error().kind != Error::Kind::BackendUnavailable)) {
            return one;
        }
        if (!one) {
            const std::string_view name = backendNames[backends[i]];
            one = Report{{{"backend", toJson(name)}, {"status", "not run"}, {"reason", toJson(one.error().message)}},
                         std::format("{}: not run. {}\n", name, one.error().message),
                         ExitCode::BackendUnavailable};
        }
        results.append(one->json);
        all.text += one->text;
        all.code = all.code == ExitCode::Different || one->code == ExitCode::Done ? all.code : one->code;
    }
    all.json = {{"passed", all.code == ExitCode::Done}, {"backends", results}};
    if (!options.output.empty()) {
        RK_CHECK(writeFile(toPath(options.output) / "report.json", QJsonDocument(all.json).toJson()));
    }
    return all;
}

} // namespace rigkiln
