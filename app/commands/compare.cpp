#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/compare/pixels.h"
#include "core/reference/reference_renderer.h"

#include <QJsonDocument>

namespace rigkiln {
namespace {

struct Reference {
    Frame frame;
    QImage picture;
    std::int64_t subjectPixels = 0;
};

Result<> keep(const Options& options, const std::string& name, const QImage& picture) {
    return options.output.empty() ? Result<>()
                                  : writeFile(toPath(options.output) / (name + ".png"), encodePng(picture));
}

Result<Report> compareOne(const Reference& reference, std::span<const Backend> wanted, const Options& options,
                          Host& host) {
    RK_TRY(renderer, host.openFirst(wanted));
    RK_TRY(picture, renderer->render(reference.frame));
    warnOfFallbacks(*renderer);
    const std::string name(backendNames[host.backend()]);
    const PixelDifference difference = comparePixels(reference.picture, picture, reference.subjectPixels);
    RK_CHECK(keep(options, name, picture));
    RK_CHECK(keep(options, name + "-difference", differencePicture(reference.picture, picture)));
    const std::string_view status = difference.agrees() ? "passed" : "failed";
    return Report{{{"backend", toJson(name)},
                   {"device", toJson(renderer->deviceName())},
                   {"status", toJson(status)},
                   {"covered_pixels", qint64{difference.subjectPixels}},
                   {"differing_pixels", qint64{difference.differing}},
                   {"worst_error", difference.worst},
                   {"rms_error", difference.rms}},
                  std::format("{} on {}: {}. {} of {} covered pixels differ; worst error {}, RMS {:.2f} (of 255)\n",
                              name, renderer->deviceName(), status, grouped(difference.differing),
                              grouped(difference.subjectPixels), difference.worst, difference.rms),
                  difference.agrees() ? ExitCode::Done : ExitCode::Different};
}

} // namespace

Result<Report> compare(const Options& options, Host& host) {
    RK_TRY(stage, loadStage(options));
    ReferenceRenderer cpu;
    const Frame frame = frameOf(stage, options);
    RK_TRY(picture, cpu.render(frame));
    const Reference reference{frame, picture, cpu.subjectPixels()};
    if (reference.subjectPixels == 0) {
        return fail("the camera sees nothing of the subject, so there is nothing to compare");
    }
    RK_CHECK(keep(options, "cpu", picture));

    Report all;
    QJsonArray results;
    const std::span backends(options.backends);
    for (std::size_t i = 0; i < std::max<std::size_t>(backends.size(), 1); ++i) {
        Result<Report> one = compareOne(reference, backends.empty() ? backends : backends.subspan(i, 1), options, host);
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
