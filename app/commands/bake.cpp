#include "app/commands/bake_report.h"
#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/json.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/export/bake_ownership.h"
#include "core/vat/forecast.h"

namespace rigkiln {

namespace {

Report describeShape(const VatShape& shape) {
    return {{{"vertices", shape.vertexCount},
             {"clips", static_cast<int>(shape.clips.size())},
             {"frames", shape.frameCount()},
             {"pages", static_cast<int>(shape.pages.size())},
             {"preset", toJson(presets[shape.preset])},
             {"mode", toJson(vatModes[shape.mode])},
             {"format", toJson(vatFormats[shape.format])},
             {"fps", toJson(shape.fps)},
             {"texture_memory", qint64{shape.deviceBytes()}}},
            formatted(
                "{}, {} of {}, {} of {}, {} of texture memory", counted(std::ssize(shape.clips), "clip"),
                counted(shape.frameCount(), "frame"),
                shape.hasBones() ? counted(shape.boneCount, "bone") : counted(shape.vertexCount, "vertex", "vertices"),
                counted(std::ssize(shape.pages), "page"), vatFormats[shape.format], byteSize(shape.deviceBytes()))};
}

/// What the job would write, and what the other modes would.
Result<Report> forecast(const BakeJob& job) {
    const Progress progress = consoleProgress("Measuring " + job.rig->name);
    RK_TRY(own, forecastBake(*job.rig, job.settings, job.cloth, progress));
    warn(own.findings);
    Report report = describeShape(own.shape);
    report.text = formatted("{}: would be {}\n", job.rig->name, report.text);
    reportClips(own.shape, own.errors, report);

    QJsonArray modes;
    report.text += '\n';
    for (const VatMode mode : {VatMode::Vertices, VatMode::RigidBones, VatMode::WeightedBones}) {
        const Result<Forecast> other =
            mode == job.settings.mode ? own : forecastBake(*job.rig, inMode(job.settings, mode), job.cloth, progress);
        if (!other && other.error().kind == Error::Kind::Cancelled) {
            return cancelled();
        }
        QJsonObject json{{"mode", toJson(vatModes[mode])}};
        if (other) {
            json["texture_memory"] = qint64{other->shape.deviceBytes()};
            json["worst_error_mm"] = toJson(1000 * overall(other->errors).worst);
            json["rms_error_mm"] = toJson(1000 * overall(other->errors).rms());
        } else {
            json["error"] = toJson(other.error().message);
        }
        modes.append(json);
        report.text += formatted(
            "  {:<14}{}\n", vatModes[mode],
            other ? formatted("{:>10}  {}", byteSize(other->shape.deviceBytes()), describeError(overall(other->errors)))
                  : other.error().message);
    }
    report.json["modes"] = modes;
    report.json["status"] = "measured";
    return report;
}

Report describeBake(const WrittenBake& written, std::optional<double> seconds, bool withClips) {
    const Manifest& manifest = written.manifest;
    Report report = describeShape(manifest.shape);
    const std::string checked = manifest.errors.empty() ? "not verified" : describeError(overall(manifest.errors));
    const std::string line =
        formatted("{}: {}, {} on disk; {}; {}\n", toText(written.manifestFile), std::exchange(report.text, {}),
                  byteSize(manifest.bytes()), checked, seconds ? formatted("{:.2f} s", *seconds) : "up to date");
    reportClips(manifest.shape, manifest.errors, report);
    for (const LodFile& lod : manifest.lods) {
        report.text += formatted("  {}: {}, within {} of the full mesh\n", lod.file.name,
                                 counted(lod.triangles, "triangle"), millimetres(lod.error));
    }
    report.text = withClips ? line + report.text : line;
    report.json["status"] = seconds ? "baked" : "up-to-date";
    report.json["manifest"] = toQString(written.manifestFile);
    report.json["files"] = toJsonArray(manifest.files(), [&](const FileRecord& file) {
        return toQString(written.manifestFile.parent_path() / toPath(file.name));
    });
    report.json["bytes"] = qint64{manifest.bytes()};
    report.json["verified"] = !manifest.errors.empty();
    report.json["findings"] = toJson(written.findings);
    report.json["seconds"] = seconds.value_or(0);
    return report;
}

class BatchRun {
public:
    BatchRun(const Options& options, std::span<const BatchItem> items, bool single)
        : options_(options), single_(single) {
        for (const BatchItem& item : items) {
            sources_.add(toPath(item.source));
        }
    }

    Result<Report> bakeOne(const BatchItem& item) {
        const Stopwatch clock;
        if (item.error) {
            return std::unexpected(*item.error);
        }
        RK_CHECK(item.clash.empty() || options_.dryRun ? Result<>() : clash(item.source, item.clash));
        RK_TRY(loaded, loadSource(item.source, options_));
        RK_TRY(job, BakeJob::of(loaded.scene, loaded.asset));
        job.policy.inputs.add(sources_);
        job.policy.replace = options_.replace;
        note(job, job.rig->findings);
        if (options_.dryRun) {
            return forecast(job);
        }
        if (options_.output.empty() && loaded.scene.bakeFolder.empty()) {
            return fail("name the folder to bake into with -o DIR");
        }
        const Path folder =
            options_.output.empty() ? loaded.scene.bakeFolder : toPath(options_.output) / item.subfolder;
        if (const auto [earlier, isNew] =
                taken_.try_emplace(absolutePath(manifestPath(folder, bakeName(*job.rig, job.settings))), item.source);
            !isNew) {
            return clash(item.source, earlier->second);
        }
        const std::optional<WrittenBake> current = options_.force ? std::nullopt : job.findUpToDate(folder);
        RK_TRY(written, current ? *current : job.run(folder, consoleProgress("Baking " + job.rig->name)));
        note(job, written.findings);
        return describeBake(written, current ? std::nullopt : std::optional(clock.seconds()), single_);
    }

private:
    static std::unexpected<Error> clash(const std::string& source, const std::string& earlier) {
        return fail("{}: its bake would replace that of {}; rename one, or bake it to another folder", source, earlier);
    }

    void note(const BakeJob& job, std::span<const Finding> findings) const {
        for (const Finding& finding : findings) {
            warn(single_ ? finding.message : toText(toPath(job.source).filename()) + ": " + finding.message);
        }
    }

    const Options& options_;
    bool single_;
    InputFiles sources_;                ///< No bake may replace the source of another.
    std::map<Path, std::string> taken_; ///< The manifests of this run, with their sources.
};

} // namespace

Result<Report> bake(const Options& options, Host& /*host*/) {
    RK_TRY(items, listBatch(options.sources));
    const bool single = items.size() == 1 && items[0].source == options.sources[0] && !options.shard;
    BatchRun batch(options, items, single);
    Report all;
    QJsonArray bakes;
    std::map<QString, int> counts;
    std::string failures;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!options.shard.value_or(Shard()).holds(i)) {
            continue;
        }
        const std::string& source = items[i].source;
        Result<Report> one =
            batch.bakeOne(items[i]).transform_error([](const Error& error) { return withWaysOut(error, true); });
        if (!one && (single || one.error().kind == Error::Kind::Cancelled)) {
            return one;
        }
        if (!one) {
            const Error error = one.error();
            printError({error.message.contains(toText(toPath(source).filename())) ? error.message
                                                                                  : source + ": " + error.message});
            failures += formatted("  failed: {}\n", source);
            all.code = std::max(all.code, exitCodeOf(error));
            one = Report{{{"status", "failed"}, {"error", toJson(error.message)}}};
        }
        one->json["source"] = toJson(source);
        ++counts[one->json["status"].toString()];
        bakes.append(one->json);
        printNow(one->text, options.json);
    }
    all.json = {
        {"bakes", bakes},
        {"summary",
         QJsonObject{{"baked", counts["baked"]}, {"up_to_date", counts["up-to-date"]}, {"failed", counts["failed"]}}}};
    all.text = single ? ""
                      : formatted("{} baked, {} up to date, {} failed\n{}", counts["baked"], counts["up-to-date"],
                                  counts["failed"], failures);
    return all;
}

} // namespace rigkiln
