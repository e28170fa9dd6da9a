#include "app/cli/loading.h"
#include "app/commands/compare_options.h"
#include "app/commands/library_summary.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/base/versions.h"
#include "core/documents/library/case_runner.h"
#include "core/documents/library/library_walk.h"
#include "core/playback/reference/reference_renderer.h"

#include <QTemporaryDir>

namespace rigkiln {
namespace {

/// One run of `compare` over a library. The backends are taken in turn, so that each device is opened once.
class LibraryComparison {
public:
    LibraryComparison(const CompareOptions& options, Host& host, std::vector<LibrarySource> sources)
        : options_(options), host_(host), settings_{options.blankReport(), stagesTurnedOff(options.device)},
          walk_{.sources = std::move(sources),
                .load =
                    [this](const LibrarySource& source) {
                        return loadForDrawing(source.source, options_,
                                              [&](const std::string& message) { note(source.asset + ": " + message); });
                    },
                .allClips = options.allClips,
                .time = options.time,
                .shard = options.shard.value_or(Shard()),
                .onLoaded = std::bind_front(&LibraryComparison::noteLoaded, this)} {
        if (!options.baseline.empty()) {
            baselines_.emplace(toPath(options.baseline));
        }
    }

    Result<Report> compareAll() {
        if (!options_.output.empty()) {
            RK_TRY(writer, LibraryWriter::begin(toPath(options_.output), walk_.shard, writePolicy(options_, {})));
            writer_ = std::move(writer);
        }
        RK_CHECK(captureOtherBackend());
        const std::span backends(options_.backends);
        for (std::size_t i = 0; i < std::max<std::size_t>(backends.size(), 1); ++i) {
            RK_CHECK(compareOn(backends.empty() ? backends : backends.subspan(i, 1)));
        }
        if (report_.cases.empty() && walk_.shard.count == 1) {
            return fail("there is nothing to compare: these sources hold only clips");
        }
        report_.runs = {newLibraryRun(settings_.blank, jobDigest(), walk_.shard)};
        report_.runs[0].warnings.assign_range(warnings_);
        RK_TRY(json, writer_ ? writer_->finish(report_) : libraryJson(report_));
        return summaryOf(report_, json, options_.output);
    }

    Result<Report> saveAll() {
        if (!settings_.turnedOff.empty()) {
            return fail("a folder of baselines must hold every stage; leave out --no-compute and --no-float-targets");
        }
        RK_TRY(renderer, host_.openFirst(options_.backends));
        const std::string backend(backendNames[host_.backend()]);
        std::map<std::string, int> counts;
        QJsonArray baselines;
        const auto saveOne = [&](const LibraryClip& clip) -> Result<> {
            const Path file = toPath(options_.saveBaseline) / clip.baselineFile();
            const bool isKept = clip.loaded && isPresent(file) && !options_.replace;
            const Result<> done = isKept ? Baseline::open(file, *clip.loaded).transform([](const auto&) {})
                                         : save(clip, file, *renderer, backend, Precision::ForTolerances);
            RK_CHECK(carryOn(progress_));
            const char* const whenDone = isKept ? "kept" : "saved";
            const std::string status = done ? whenDone : "failed";
            const std::string reason = done ? "" : done.error().message + (isKept ? "; --replace saves it again" : "");
            ++counts[status];
            baselines.append(QJsonObject{{"asset", toJson(clip.source.asset)},
                                         {"clip", toJson(clip.label)},
                                         {"file", clip.loaded ? toQString(file) : QJsonValue()},
                                         {"status", toJson(status)},
                                         {"error", done ? QJsonValue() : toJson(reason)}});
            printNow(formatted("{:<7}{}\n", status,
                               done ? toText(file) : formatted("{} {}: {}", clip.source.asset, clip.label, reason)),
                     options_.json);
            return {};
        };
        RK_CHECK(walk_.forEachClip(saveOne, progress_));
        return Report{
            {{"backend", toJson(backend)}, {"device", toJson(renderer->deviceName())}, {"baselines", baselines}},
            formatted("{} saved from {} on {}, {} kept{}, {} failed\n", counts["saved"], backend,
                      renderer->deviceName(), counts["kept"],
                      counts["kept"] > 0 ? " (--replace saves those again)" : "", counts["failed"]),
            counts["failed"] > 0 ? ExitCode::BadInput : ExitCode::Done};
    }

private:
    /// Each backend loads the sources again, so a warning is printed only the first time.
    void note(const std::string& warning) {
        if (warnings_.insert(warning).second) {
            warn(warning);
        }
    }

    void noteLoaded(const LibrarySource& source, const Result<LoadedScene>& loaded) {
        const std::vector<std::string> labels = loaded ? loaded->asset().clipLabels : std::vector<std::string>();
        if (!loaded) {
            note(source.asset + ": it is passed over, since it holds only clips");
        }
        if (baselines_) {
            baselines_->noteClips(source.asset, labels, loaded.has_value());
        }
        if (walk_.splitsClips()) {
            sharedClips_[source.asset] = labels;
        }
    }

    /// Shards that saw other sources, clips or flags did not share one job out, and must not be merged as if they had.
    [[nodiscard]] std::string jobDigest() const {
        std::string job = programVersion() + options_.flagsText({"--shard"});
        for (const LibrarySource& source : walk_.sources) {
            job += '\n' + source.asset;
        }
        for (const auto& [asset, labels] : sharedClips_) {
            job += '\n' + listed(labels, labels.size());
        }
        return digestOf(job);
    }

    Result<> save(const LibraryClip& clip, const Path& file, Renderer& renderer, const std::string& backend,
                  Precision precision) {
        RK_CHECK(clip.loaded);
        RK_TRY(requests, options_.requests(*clip.loaded));
        return saveBaseline(file, *clip.loaded, requests, renderer, backend, progress_, precision);
    }

    /// With no display only one device can be open, so the captures of --against wait in a temporary folder.
    Result<> captureOtherBackend() {
        const Backend against = options_.against.value_or(Backend::Cpu);
        if (against == Backend::Cpu) {
            return {};
        }
        if (!scratch_.emplace().isValid()) {
            return fail("cannot make a temporary folder: {}", scratch_->errorString().toStdString());
        }
        RK_TRY(renderer, openAsReference(host_, against));
        const auto captureOne = [&](const LibraryClip& clip) {
            const Path file = toPath(scratch_->path()) / clip.baselineFile();
            captured_[file] = save(clip, file, *renderer, std::string(backendNames[against]), Precision::Exact);
            return carryOn(progress_);
        };
        return walk_.forEachClip(captureOne, progress_);
    }

    Result<> compareClip(const LibraryClip& clip, LibraryCase& result, const Result<Renderer*>& renderer) {
        RK_CHECK(clip.loaded);
        RK_CHECK(renderer);
        const LoadedScene& loaded = *clip.loaded;
        if (const Result<> injectable = checkInjectable(options_, loaded); !injectable) {
            return unavailable(injectable.error().message);
        }
        CaseRunner runner(**renderer, writer_ ? &*writer_ : nullptr, settings_, progress_);
        if (baselines_) {
            return runner.compareWithBaseline(result, loaded, *baselines_, clip.baselineFile(),
                                              std::bind_front(&CompareOptions::requests, &options_, std::cref(loaded)));
        }
        RK_TRY(requests, options_.requests(loaded));
        if (!scratch_) {
            ReferenceRenderer cpu;
            return runner.compare(result, loaded, cpu, "cpu", requests);
        }
        const Path file = toPath(scratch_->path()) / clip.baselineFile();
        RK_CHECK(captured_[file]);
        RK_TRY(other, Baseline::open(file, loaded));
        return runner.compare(result, loaded, *other, std::string(backendNames[*options_.against]), other->requests());
    }

    [[nodiscard]] std::string commandOf(const LibraryClip& clip, const std::string& backend) const {
        std::string command = CompareOptions::commandFor({&clip.source.source, 1}) +
                              options_.flagsText({"--shard", "--all-clips", "--backend"});
        if (options_.allClips && !clip.label.empty()) {
            command += flagText("--clip", clip.label);
            const bool isAtMiddle = clip.loaded && !options_.time && !options_.frames && !baselines_;
            command += isAtMiddle ? formatted(" --time {}", clip.loaded->scene().time) : "";
        }
        return command + " --backend " + backend;
    }

    /// `wanted` holds the backend, or is empty for the best one.
    Result<> compareOn(std::span<const Backend> wanted) {
        // To pass over a backend that differs would hide the very thing that is asked.
        Result<Renderer*> renderer = host_.openFirst(wanted, Host::IfWrong::Keep);
        const Backend backend = renderer ? host_.backend() : backendsOrAll(wanted)[0];
        RendererInfo info{std::string(backendNames[backend])};
        if (renderer &&
            backend != Backend::Cpu) { // The CPU draws alike on any machine, so it is one column in a merge.
            info = {info.backend, (*renderer)->deviceName(), (*renderer)->driverVersion()};
        }
        if (!baselines_ && backend == options_.against.value_or(Backend::Cpu)) {
            note(info.backend + " is compared with itself");
        }
        const auto addCase = [&](const LibraryClip& clip) -> Result<> {
            LibraryCase result{.asset = clip.source.asset,
                               .clip = clip.label,
                               .renderer = info,
                               .command = commandOf(clip, info.backend)};
            const Result<> compared = compareClip(clip, result, renderer);
            RK_CHECK(carryOn(progress_));
            if (!compared) {
                result.setOutcome(compared.error());
            }
            add(std::move(result));
            const RenderStatus status = renderer ? (*renderer)->status() : RenderStatus();
            if (!status.notice.empty()) {
                note(formatted("{} has {}", info.device, status.notice));
            }
            if (status.lost) {
                renderer = host_.open(backend);
            }
            return {};
        };
        RK_CHECK(walk_.forEachClip(addCase, progress_));
        const auto searched = walk_.shard.contains(0) ? options_.sources : std::vector<std::string>();
        for (LibraryCase& orphan :
             baselines_ ? baselines_->findOrphans(walk_.sources, searched) : std::vector<LibraryCase>()) {
            orphan.renderer = info;
            add(std::move(orphan));
        }
        return {};
    }

    void add(LibraryCase result) {
        printNow(describe(result), options_.json);
        report_.cases.push_back(std::move(result));
    }

    const CompareOptions& options_;
    Host& host_;
    CaseSettings settings_;
    LibraryWalk walk_;
    Progress progress_ = consoleProgress("Comparing");
    std::optional<BaselineFolder> baselines_;
    std::optional<LibraryWriter> writer_;
    LibraryReport report_;
    std::set<std::string> warnings_;
    std::map<std::string, std::vector<std::string>> sharedClips_; ///< The clips of each asset that shards share out.
    std::optional<QTemporaryDir> scratch_;
    std::map<Path, Result<>> captured_; ///< How the capture of each file in `scratch_` went.
};

} // namespace

Result<Report> compareLibrary(const CompareOptions& options, Host& host) {
    for (const std::string& baselines : {options.baseline, options.saveBaseline}) {
        if (extensionOf(toPath(baselines)) == baselineExtension || isFile(toPath(baselines))) {
            return fail("{}: a file holds the baseline of one clip; for several, give a folder", baselines);
        }
    }
    if (!options.baseline.empty() && !isFolder(toPath(options.baseline))) {
        return fail("{}: there is no such folder of baselines; --save-baseline makes one", options.baseline);
    }
    RK_TRY(sources, listLibrary(options.sources));
    LibraryComparison comparison(options, host, std::move(sources));
    return options.saveBaseline.empty() ? comparison.compareAll() : comparison.saveAll();
}

} // namespace rigkiln
