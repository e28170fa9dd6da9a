#include "app/cli/loading.h"
#include "app/commands/compare_options.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/playback/reference/reference_renderer.h"

#include <QTemporaryDir>

namespace rigkiln {
namespace {

void addFlags(Flags& flags, CompareOptions& options) {
    flags
        .arguments("SOURCE", "Rigs, caches, projects (.rigkiln), VATs' .json files, folders, or sample:NAME",
                   options.sources)
        .required();
    options.addImport(flags);
    options.addPose(flags);
    options.addLook(flags);
    options.addBackend(flags, BackendFlags::bestByDefault, true);
    options.addPicture(flags);
    options.addFault(flags);
    flags
        .parsed("--frames", "all|N|FIRST-LAST[:STEP]", "Compare these frames of the timeline, not one time",
                options.frames, parseFrames)
        .excludes("--time");
    flags
        .toggle("--all-clips", "Compare every clip of each source; halfway through it, unless --frames or --time says",
                options.allClips)
        .excludes("--clip")
        .excludes("--clip-index")
        .excludes("--rest");
    flags.parsedLast("--shard", "I/N", "Do only the Ith of N parts of the work; I may count from 0 or from 1",
                     options.shard, parseShard);
    flags.choice("--against", backendNames, "the reference; cpu by default", options.against);
    flags.text("--baseline", "FILE.rkcapture|DIR", "Take these saved captures as the reference", options.baseline)
        .excludes("--against");
    flags.parsedEach("--tolerance", "NAME=VALUE", "Set one of " + toleranceNames() + "; may be repeated",
                     options.tolerances, parseTolerance);
    flags.text("--report", "DIR", "Write a web page, JSON, JUnit XML, images and a project here", options.output);
    flags.text("--label", "TEXT", "A name for this run in its report, such as a commit", options.label);
    flags.text("--save-baseline", "FILE.rkcapture|DIR", "Only save the backend's captures", options.saveBaseline)
        .excludes("--against")
        .excludes("--baseline")
        .excludes("--report")
        .excludes("--inject");
    options.addReplace(flags);
}

Result<Report> saveOnly(const LoadedScene& loaded, const CompareOptions& options, Host& host) {
    RK_TRY(requests, options.requests(loaded));
    RK_TRY(renderer, host.openFirst(options.backends));
    const std::string backend(backendNames[host.backend()]);
    RK_CHECK(
        saveBaseline(toPath(options.saveBaseline), loaded, requests, *renderer, backend, consoleProgress("Capturing")));
    return Report{{{"file", toJson(options.saveBaseline)},
                   {"backend", toJson(backend)},
                   {"device", toJson(renderer->deviceName())},
                   {"frames", std::ssize(requests) + qint64{0}}},
                  formatted("Saved {} of {} on {} to {}\n", counted(std::ssize(requests), "frame"), backend,
                            renderer->deviceName(), options.saveBaseline)};
}

/// The side that the backends are held against.
struct Reference {
    std::unique_ptr<CaptureSource> source;
    std::string backend;
    std::vector<FrameRequest> requests;
    std::unique_ptr<QTemporaryDir> scratch;
};

Result<Reference> openReference(const LoadedScene& loaded, const CompareOptions& options, Host& host) {
    if (!options.baseline.empty()) {
        RK_TRY(baseline, Baseline::open(toPath(options.baseline), loaded));
        RK_TRY(requests, options.requests(loaded, baseline->requests()));
        std::string backend = baseline->renderer().backend;
        return Reference{std::move(baseline), std::move(backend), std::move(requests)};
    }
    RK_TRY(requests, options.requests(loaded));
    const Backend against = options.against.value_or(Backend::Cpu);
    const std::string backend(backendNames[against]);
    if (against == Backend::Cpu) {
        return Reference{std::make_unique<ReferenceRenderer>(), backend, std::move(requests)};
    }
    // With no display only one device can be open, so this one's captures wait in a file.
    auto scratch = std::make_unique<QTemporaryDir>();
    if (!scratch->isValid()) {
        return fail("cannot make a temporary folder: {}", scratch->errorString().toStdString());
    }
    const Path file = (toPath(scratch->path()) / backend).replace_extension(baselineExtension);
    RK_TRY(renderer, openAsReference(host, against));
    RK_CHECK(saveBaseline(file, loaded, requests, *renderer, backend, consoleProgress("Capturing " + backend),
                          Precision::Exact));
    RK_TRY(baseline, Baseline::open(file, loaded));
    return Reference{std::move(baseline), backend, std::move(requests), std::move(scratch)};
}

/// Compares one backend with the reference. `wanted` holds that backend, or is empty for the best one.
Result<CompareRun> compareOne(const LoadedScene& loaded, const Result<Reference>& reference,
                              std::span<const Backend> wanted, Host& host) {
    // To pass over a backend that differs would hide the very thing that is asked.
    const Result<Renderer*> renderer =
        reference.and_then([&](const Reference&) { return host.openFirst(wanted, Host::IfWrong::Keep); });
    const std::string backend(backendNames[renderer ? host.backend() : backendsOrAll(wanted)[0]]);
    Result<CompareRun> run = renderer.and_then([&](Renderer* subject) {
        return Comparer(loaded, *reference->source, *subject)
            .run(reference->requests, consoleProgress("Comparing " + backend));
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
    run->renderers[0].backend = reference ? reference->backend : "";
    run->renderers[1].backend = backend;
    return run;
}

Result<Report> compareSource(const CompareOptions& options, Host& host) {
    RK_TRY(loaded, loadForDrawing(options));
    if (!options.saveBaseline.empty()) {
        return saveOnly(loaded, options, host);
    }
    WritePolicy policy = writePolicy(options, loaded.inputs());
    if (!options.baseline.empty()) {
        policy.inputs.add(toPath(options.baseline));
    }
    if (!options.output.empty()) {
        std::vector<std::string> names;
        for (const Backend backend : backendsOrAll(options.backends)) {
            names.emplace_back(backendNames[backend]);
        }
        RK_CHECK(claimReport(loaded.scene(), names, toPath(options.output), policy));
    }
    const Result<Reference> reference = openReference(loaded, options, host);
    if (!reference && reference.error().kind != Error::Kind::BackendUnavailable) {
        return std::unexpected(reference.error());
    }

    CompareReport report = options.blankReport();
    report.scene = loaded.scene();
    report.scene.clip = clipLabelOf(loaded);
    report.asset = assetNameOf(options.sources[0]);
    const std::span backends(options.backends);
    for (std::size_t i = 0; i < std::max<std::size_t>(backends.size(), 1); ++i) {
        RK_TRY(run, compareOne(loaded, reference, backends.empty() ? backends : backends.subspan(i, 1), host));
        run.turnedOff = stagesTurnedOff(options.device);
        for (const StageVerdict& stage : run.verdicts()) {
            if (stage.stage > reference->source->lastComparableStage() && stage.outcome == Outcome::NotRun) {
                warn(formatted("{} is not compared: {}", frameStages[stage.stage], stage.summary));
            }
        }
        run.turnOffAfter(reference ? reference->source->lastComparableStage() : FrameStage::Colour);
        report.runs.push_back(std::move(run));
    }
    RK_TRY(json, options.output.empty() ? reportJson(report) : writeReport(report, toPath(options.output), policy));
    constexpr std::array codes{ExitCode::Done, ExitCode::Different, ExitCode::BackendUnavailable};
    return Report{json, reportText(report), codes[static_cast<int>(report.outcome())]};
}

Result<Report> compare(const CompareOptions& options, Host& host) {
    if (!options.saveBaseline.empty() && options.backends.size() > 1) {
        return fail("a baseline is of one backend; name it in place of \"all\"");
    }
    RK_CHECK(checkInjectable(options));
    return options.isOfLibrary() ? compareLibrary(options, host) : compareSource(options, host);
}

} // namespace

Command compareCommand() {
    return makeCommand<CompareOptions>(
        "compare", "Check that a GPU draws what the CPU does, and say where and why it differs", addFlags, compare);
}

} // namespace rigkiln
