#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/compare/baseline.h"
#include "core/compare/report.h"
#include "core/reference/reference_renderer.h"

#include <QTemporaryDir>

namespace rigkiln {

namespace {

Result<std::vector<Shot>> shotsAskedFor(const Stage& stage, const Options& options) {
    return options.frames ? shotsFor(stage, *options.frames, stage.scene().camera) : std::vector{stage.shot()};
}

/// The baseline's own shots, or those of them that the flags choose.
Result<std::vector<Shot>> shotsIn(const Baseline& baseline, const Stage& stage, const Options& options) {
    const Shot& first = baseline.shots()[0];
    if (options.size.value_or(first.size) != first.size || options.samples.value_or(first.samples) != first.samples) {
        return fail("the baseline is {}x{} with {} a pixel; leave out --size and --samples", first.size.x, first.size.y,
                    counted(first.samples, "sample"));
    }
    if (!options.frames && !options.time) {
        return baseline.shots();
    }
    RK_TRY(shots, shotsAskedFor(stage, options));
    for (Shot& shot : shots) {
        const Shot saved = nearestShot(baseline.shots(), shot.time);
        if (std::abs(saved.time - shot.time) > 1e-3) {
            return fail("the baseline has no frame at {:.3f} s; its nearest is at {:.3f} s", shot.time, saved.time);
        }
        shot = saved;
    }
    return shots;
}

Result<Report> saveOnly(const Stage& stage, const Options& options, Host& host) {
    if (options.backends.size() > 1) {
        return fail("a baseline is of one backend; name it in place of \"all\"");
    }
    RK_TRY(shots, shotsAskedFor(stage, options));
    RK_TRY(renderer, host.openFirst(options.backends));
    const std::string backend(backendNames[host.backend()]);
    RK_CHECK(
        saveBaseline(toPath(options.saveBaseline), stage, shots, *renderer, backend, consoleProgress("Capturing")));
    return Report{{{"file", toJson(options.saveBaseline)},
                   {"backend", toJson(backend)},
                   {"device", toJson(renderer->deviceName())},
                   {"frames", std::ssize(shots) + qint64{0}}},
                  formatted("Saved {} of {} on {} to {}\n", counted(std::ssize(shots), "frame"), backend,
                            renderer->deviceName(), options.saveBaseline)};
}

/// The side that the backends are held against.
struct Reference {
    std::unique_ptr<CaptureSource> source;
    std::string backend;
    std::vector<Shot> shots;
    std::unique_ptr<QTemporaryDir> scratch;
};

Result<Reference> openReference(const Stage& stage, const Options& options, Host& host) {
    if (!options.baseline.empty()) {
        RK_TRY(baseline, Baseline::open(toPath(options.baseline), stage));
        RK_TRY(shots, shotsIn(*baseline, stage, options));
        std::string backend = baseline->party().backend;
        return Reference{std::move(baseline), std::move(backend), std::move(shots)};
    }
    RK_TRY(shots, shotsAskedFor(stage, options));
    const Backend against = options.against.value_or(Backend::Cpu);
    const std::string backend(backendNames[against]);
    if (against == Backend::Cpu) {
        return Reference{std::make_unique<ReferenceRenderer>(), backend, std::move(shots)};
    }
    // With no display only one device can be open, so this one's captures wait in a file.
    auto scratch = std::make_unique<QTemporaryDir>();
    if (!scratch->isValid()) {
        return fail("cannot make a temporary folder: {}", scratch->errorString().toStdString());
    }
    const Path file = (toPath(scratch->path()) / backend).replace_extension(baselineExtension);
    const DeviceOptions own = std::exchange(host.deviceOptions(), {});
    RK_TRY(renderer, host.openFirst({&against, 1}));
    host.deviceOptions() = own;
    RK_CHECK(saveBaseline(file, stage, shots, *renderer, backend, consoleProgress("Capturing " + backend)));
    RK_TRY(baseline, Baseline::open(file, stage));
    return Reference{std::move(baseline), backend, std::move(shots), std::move(scratch)};
}

/// `wanted` is one backend, or none for the best.
Result<CompareRun> compareOne(const Stage& stage, const Result<Reference>& reference, std::span<const Backend> wanted,
                              Host& host) {
    const Result<Renderer*> renderer = reference.and_then([&](const Reference&) { return host.openFirst(wanted); });
    const std::string backend(
        backendNames[renderer ? host.backend() : (wanted.empty() ? deviceBackends() : wanted)[0]]);
    Result<CompareRun> run = renderer.and_then([&](Renderer* subject) {
        return Comparer(stage, *reference->source, *subject)
            .run(reference->shots, consoleProgress("Comparing " + backend));
    });
    if (run) {
        warnOfFallbacks(**renderer);
        if (backend == reference->backend) {
            warn(backend + " is compared with itself");
        }
    } else if (run.error().kind == Error::Kind::BackendUnavailable) {
        printError(run.error());
        run = CompareRun{.notRun = run.error().message};
    } else {
        return run;
    }
    run->parties[0].backend = reference ? reference->backend : "";
    run->parties[1].backend = backend;
    return run;
}

} // namespace

Result<Report> compare(const Options& options, Host& host) {
    RK_TRY(stage, loadStage(options));
    if (!options.saveBaseline.empty()) {
        return saveOnly(stage, options, host);
    }
    const WritePolicy policy = writePolicy(options, stage.inputs());
    if (!options.output.empty()) {
        std::vector<std::string> names;
        for (const Backend backend : options.backends.empty() ? deviceBackends() : options.backends) {
            names.emplace_back(backendNames[backend]);
        }
        RK_CHECK(claimReport(stage.scene(), names, toPath(options.output), policy));
    }
    const Result<Reference> reference = openReference(stage, options, host);
    if (!reference && reference.error().kind != Error::Kind::BackendUnavailable) {
        return std::unexpected(reference.error());
    }

    CompareReport report{.scene = stage.scene()};
    const std::span backends(options.backends);
    for (std::size_t i = 0; i < std::max<std::size_t>(backends.size(), 1); ++i) {
        RK_TRY(run, compareOne(stage, reference, backends.empty() ? backends : backends.subspan(i, 1), host));
        run.turnedOff = stagesTurnedOff(options.device);
        report.runs.push_back(std::move(run));
    }
    report.injected = options.device.fault ? faultNames[*options.device.fault] : "";
    report.replayFlags = flagsFor(options.device);
    if (!options.baseline.empty()) {
        report.baseline = toPath(options.baseline);
    }
    RK_TRY(json, options.output.empty() ? reportJson(report) : writeReport(report, toPath(options.output), policy));
    constexpr std::array codes{ExitCode::Done, ExitCode::Different, ExitCode::BackendUnavailable};
    return Report{json, reportText(report), codes[static_cast<int>(report.outcome())]};
}

} // namespace rigkiln
