#include "app/cli/loading.h"
#include "app/commands/compare_options.h"
#include "app/commands/library_summary.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/documents/library/case_runner.h"
#include "core/playback/reference/reference_renderer.h"

#include <QTemporaryDir>

namespace rigkiln {
namespace {

/// One clip of a library, loaded. If the asset did not open, this stands for all its clips.
struct LibraryClip {
    const LibrarySource& source;
    std::string label;
    Result<LoadedScene> loaded;

    [[nodiscard]] Path baselineFile() const {
        return baselineFileOf(source.asset, loaded->asset().clipLabels, loaded->clip());
    }
};

/// One run of `compare` over a library. The backends are taken in turn, so that each device is opened once.
class LibraryComparison {
public:
    LibraryComparison(const CompareOptions& options, Host& host, std::vector<LibrarySource> sources)
        : options_(options), host_(host), sources_(std::move(sources)), shard_(options.shard.value_or(Shard())),
          blank_(options.blankReport()) {
        blank_.runs = {{.turnedOff = stagesTurnedOff(options.device)}};
    }

    Result<Report> compareAll() {
        if (!options_.output.empty()) {
            RK_TRY(writer, LibraryWriter::begin(toPath(options_.output), shard_, writePolicy(options_, {})));
            writer_ = std::move(writer);
        }
        std::string job = options_.flagsText({"--shard"});
        for (const LibrarySource& source : sources_) {
            job += '\n' + source.asset;
        }
        report_.runs = {newLibraryRun(blank_.info, digestOf(job), shard_)};
        RK_CHECK(captureOtherBackend());
        const std::span backends(options_.backends);
        for (std::size_t i = 0; i < std::max<std::size_t>(backends.size(), 1); ++i) {
            RK_CHECK(compareOn(backends.empty() ? backends : backends.subspan(i, 1)));
        }
        if (report_.cases.empty() && shard_.count == 1) {
            return fail("there is nothing to compare: these sources hold only clips");
        }
        RK_TRY(json, writer_ ? writer_->finish(report_) : libraryJson(report_));
        return summaryOf(report_, json, options_.output);
    }

    Result<Report> saveAll() {
        RK_TRY(renderer, host_.openFirst(options_.backends));
        const std::string backend(backendNames[host_.backend()]);
        std::map<std::string, int> counts;
        QJsonArray baselines;
        const auto saveOne = [&](const LibraryClip& clip) -> Result<> {
            const Path file = clip.loaded ? toPath(options_.saveBaseline) / clip.baselineFile() : Path();
            const bool isKept = clip.loaded && isPresent(file) && !options_.replace;
            const Result<> saved = isKept ? Result<>() : save(clip, file, *renderer, backend, Precision::ForTolerances);
            RK_CHECK(carryOn(progress_));
            const std::string status = !saved ? "failed" : std::array{"saved", "kept"}[isKept ? 1 : 0];
            const std::string reason = saved ? "" : saved.error().message;
            ++counts[status];
            baselines.append(QJsonObject{{"asset", toJson(clip.source.asset)},
                                         {"clip", toJson(clip.label)},
                                         {"file", toQString(file)},
                                         {"status", toJson(status)},
                                         {"error", saved ? QJsonValue() : toJson(reason)}});
            printNow(formatted("{:<7}{}\n", status,
                               saved ? toText(file) : formatted("{} {}: {}", clip.source.asset, clip.label, reason)),
                     options_.json);
            return {};
        };
        RK_CHECK(forEachClip(saveOne));
        return Report{
            {{"backend", toJson(backend)}, {"device", toJson(renderer->deviceName())}, {"baselines", baselines}},
            formatted("{} saved from {} on {}, {} kept{}, {} failed\n", counts["saved"], backend,
                      renderer->deviceName(), counts["kept"],
                      counts["kept"] > 0 ? " (--replace saves those again)" : "", counts["failed"]),
            counts["failed"] > 0 ? ExitCode::BadInput : ExitCode::Done};
    }

private:
    using Visit = std::function<Result<>(const LibraryClip&)>;

    /// Visits the clips of this shard. Shards take whole sources, unless there are too few of those to go round.
    Result<> forEachClip(const Visit& visit) {
        const bool splitsClips = options_.allClips && std::cmp_less(sources_.size(), shard_.count);
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            RK_CHECK(carryOn(progress_));
            if (splitsClips || shard_.contains(i)) {
                RK_CHECK(visitSource(
                    sources_[i], [&](int clip) { return shard_.contains(splitsClips ? i + clip : i); }, visit));
            }
        }
        hasWarned_ = true;
        return {};
    }

    Result<> visitSource(const LibrarySource& source, const std::function<bool(int clip)>& isOurs, const Visit& visit) {
        const auto note = [&](const std::string& message) {
            if (!hasWarned_) {
                warn(source.asset + ": " + message);
            }
        };
        const Result<LoadedScene> first =
            source.error ? std::unexpected(*source.error) : loadForDrawing(source.source, options_, note);
        // A library's folders often hold files of clips beside the characters that they are for.
        if (!first && first.error().kind == Error::Kind::OnlyClips && source.isFromFolder) {
            note("it is passed over, since it holds only clips");
            return {};
        }
        if (!first || !options_.allClips || first->asset().clipLabels.empty()) {
            return isOurs(0) ? visit({source, first ? clipLabelOf(*first) : "", first}) : Result<>();
        }
        const std::vector<std::string>& labels = first->asset().clipLabels;
        for (int clip = 0; clip < std::ssize(labels); ++clip) {
            if (isOurs(0)) {
                clipBaselines_[baselineFolderOf(source.asset)].insert(baselineFileOf(source.asset, labels, clip));
            }
            if (isOurs(clip)) {
                RK_CHECK(visit({source, labels[clip], withClip(*first, clip, options_.time, progress_)}));
            }
        }
        return {};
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
        const DeviceOptions own = std::exchange(host_.deviceOptions(), {});
        RK_TRY(renderer, host_.openFirst({&against, 1}));
        host_.deviceOptions() = own;
        return forEachClip([&](const LibraryClip& clip) {
            const Path file = clip.loaded ? toPath(scratch_->path()) / clip.baselineFile() : Path();
            captured_[file] = save(clip, file, *renderer, std::string(backendNames[against]), Precision::Exact);
            return carryOn(progress_);
        });
    }

    Result<> compareClip(const LibraryClip& clip, LibraryCase& own, const Result<Renderer*>& renderer) {
        RK_CHECK(clip.loaded);
        RK_CHECK(renderer);
        const LoadedScene& loaded = *clip.loaded;
        RK_CHECK(checkInjectable(options_, loaded).transform_error([](const Error& error) {
            return unavailable(error.message).error();
        }));
        CaseRunner runner(**renderer, writer_ ? &*writer_ : nullptr, blank_, progress_);
        if (!options_.baseline.empty()) {
            return runner.compareWithBaseline(
                own, loaded, toPath(options_.baseline), clip.baselineFile(),
                [&](std::span<const FrameRequest> saved) { return options_.requests(loaded, saved); });
        }
        RK_TRY(requests, options_.requests(loaded));
        if (!scratch_) {
            ReferenceRenderer cpu;
            return runner.compare(own, loaded, cpu, "cpu", requests);
        }
        const Path file = toPath(scratch_->path()) / clip.baselineFile();
        RK_CHECK(captured_[file]);
        RK_TRY(other, Baseline::open(file, loaded));
        return runner.compare(own, loaded, *other, std::string(backendNames[*options_.against]), other->requests());
    }

    [[nodiscard]] std::string commandOf(const LibraryClip& clip, const std::string& backend) const {
        std::string command = CompareOptions::commandFor({&clip.source.source, 1}) +
                              options_.flagsText({"--shard", "--all-clips", "--backend"});
        if (options_.allClips && !clip.label.empty()) {
            command += flagText("--clip", clip.label);
            const bool isAtMiddle = clip.loaded && !options_.time && !options_.frames && options_.baseline.empty();
            command += isAtMiddle ? formatted(" --time {}", clip.loaded->scene().time) : "";
        }
        return command + " --backend " + backend;
    }

    /// `wanted` holds the backend, or is empty for the best one.
    Result<> compareOn(std::span<const Backend> wanted) {
        // To pass over a backend that differs would hide the very thing that is asked.
        Result<Renderer*> renderer = host_.openFirst(wanted, Host::IfWrong::Keep);
        const Backend backend = renderer ? host_.backend() : backendsOrAll(wanted)[0];
        const RendererInfo info{std::string(backendNames[backend]), renderer ? (*renderer)->deviceName() : "",
                                renderer ? (*renderer)->driverVersion() : ""};
        const auto addCase = [&](const LibraryClip& clip) -> Result<> {
            LibraryCase own{.asset = clip.source.asset,
                            .clip = clip.label,
                            .renderer = info,
                            .command = commandOf(clip, info.backend)};
            const Result<> compared = compareClip(clip, own, renderer);
            RK_CHECK(carryOn(progress_));
            if (!compared && own.status != CaseStatus::Failed) {
                own.setOutcome(compared.error());
            } else if (!compared) {
                warn(formatted("{}: {}", own.title(), compared.error().message));
            }
            add(std::move(own));
            if (renderer && (*renderer)->status().lost) {
                renderer = host_.open(backend);
            }
            return {};
        };
        RK_CHECK(forEachClip(addCase));
        addUnusedBaselines(info);
        return {};
    }

    /// A baseline that nothing was compared with may be all that shows that a clip or an asset has been lost.
    void addUnusedBaselines(const RendererInfo& info) {
        if (options_.baseline.empty()) {
            return;
        }
        std::set<Path> assets;
        for (const LibrarySource& source : sources_) {
            assets.insert(baselineFolderOf(source.asset));
        }
        const auto isInNamedFolder = [this](const Path& asset) {
            return std::ranges::any_of(options_.sources, [&](const std::string& source) {
                const Path folder = baselineFolderOf(assetNameOf(source));
                return isFolder(toPath(source)) && std::ranges::mismatch(folder, asset).in1 == folder.end();
            });
        };
        const Path root = absolutePath(toPath(options_.baseline) / "x").parent_path();
        for (const Path& file : listFolder(root, true).files) {
            const Path name = file.lexically_relative(root);
            const Path asset = name.parent_path();
            const bool lacksAsset = shard_.contains(0) && !assets.contains(asset) &&
                                    !toText(asset).starts_with("sample_") && !isPresent(asset) &&
                                    isInNamedFolder(asset);
            const bool lacksClip = clipBaselines_.contains(asset) && !clipBaselines_[asset].contains(name) &&
                                   name != baselineFileOf(toText(asset), {}, restPose);
            if (extensionOf(file) == baselineExtension && (lacksAsset || lacksClip)) {
                add({.asset = toText(asset),
                     .clip = toText(name.stem()),
                     .renderer = info,
                     .status = CaseStatus::Failed,
                     .summary = formatted("it has a baseline, but the {} is gone; if that is intended, delete {}",
                                          lacksAsset ? "asset" : "clip", toText(toPath(options_.baseline) / name))});
            }
        }
    }

    void add(LibraryCase own) {
        printNow(describe(own), options_.json);
        report_.cases.push_back(std::move(own));
    }

    const CompareOptions& options_;
    Host& host_;
    std::vector<LibrarySource> sources_;
    Shard shard_;
    CompareReport blank_;
    Progress progress_ = consoleProgress("Comparing");
    std::optional<LibraryWriter> writer_;
    LibraryReport report_;
    bool hasWarned_ = false; ///< Each backend loads the sources again, and their warnings are printed only once.
    std::optional<QTemporaryDir> scratch_;
    std::map<Path, Result<>> captured_; ///< How the capture of each file in `scratch_` went.
    std::map<Path, std::set<Path>>
        clipBaselines_; ///< With --all-clips, the baselines that each asset's folder should hold.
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
