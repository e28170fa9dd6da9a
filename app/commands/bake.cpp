#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "app/commands/bake_report.h"
#include "app/commands/cloth_report.h"
#include "core/baking/bake/dry_run.h"
#include "core/baking/bake/options.h"
#include "core/baking/bake/summary.h"
#include "core/baking/files/bake_ownership.h"
#include "core/baking/pipeline/write_labs.h"
#include "core/base/json.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/documents/project/project.h"

namespace rigkiln {
namespace {

struct BakeOptions : CommonFlags, SceneFlags {
    std::string output;
    std::optional<Shard> shard;
    bool force = false;
    bool dryRun = false;
};

void addFlags(Flags& flags, BakeOptions& options) {
    options.bakesClips = true;
    flags.arguments("SOURCE", "Rig files, projects (.rigkiln), folders of them, or sample:NAME", options.sources)
        .required();
    options.addImport(flags);
    flags.text("-o,--output", "DIR", "The folder to bake into; for a project, its own bake folder by default",
               options.output);
    options.addClips(flags, "Bake this clip; may be repeated. All by default");
    flags.toggle("--force", "Bake again even if the files in the folder are up to date", options.force);
    flags.toggle("--dry-run", "Write nothing, but print the size and error that the bake would have in each mode",
                 options.dryRun);
    flags.parsedLast("--shard", "I/N",
                     "Split the sources among N machines, and bake part I; I may count from 0 or from 1", options.shard,
                     parseShard);
    options.addReplace(flags);
    options.addBakeSettings(flags);
    options.addSkinning(flags);
}

Report describeDescriptor(const VatDescriptor& descriptor) {
    return {{{"vertices", descriptor.vertexCount},
             {"clips", static_cast<int>(descriptor.clips.size())},
             {"frames", descriptor.frameCount()},
             {"pages", static_cast<int>(descriptor.pages.size())},
             {"preset", toJson(descriptor.convention->name)},
             {"mode", toJson(descriptor.encoding->name())},
             {"format", toJson(pixelFormats[descriptor.format])},
             {"fps", toJson(descriptor.fps)},
             {"budget_mm", toJson(1000 * descriptor.budget.maxError)},
             {"budget_met", descriptor.budget.isMet},
             {"texture_memory", qint64{descriptor.deviceBytes()}}},
            formatted("{}, {} of {}, {} of {}, {} of texture memory", counted(std::ssize(descriptor.clips), "clip"),
                      counted(descriptor.frameCount(), "frame"), counted(descriptor.vertexCount, "vertex", "vertices"),
                      counted(std::ssize(descriptor.pages), "page"), pixelFormats[descriptor.format],
                      byteSize(descriptor.deviceBytes()))};
}

/// Adds what was chosen and why, and where the memory goes.
void reportChoice(const VatDescriptor& descriptor, const BakeSettings& settings, Report& report) {
    std::string parts;
    QJsonObject json;
    for (const auto& [name, bytes] : memoryParts(descriptor)) {
        parts += formatted("{}{} {}", parts.empty() ? "" : ", ", name, byteSize(bytes));
        json[QString::fromUtf8(name)] = qint64{bytes};
    }
    const std::string choice = describeChoice(descriptor, settings);
    report.text += formatted("  {}\n  Memory: {}.\n", choice, parts);
    report.json["choice"] = toJson(choice);
    report.json["memory_parts"] = json;
    if (descriptor.contents.isOfCache()) {
        report.json["motion"] = toJsonArray(motionKinds(descriptor.contents), QString::fromStdString);
    }
}

/// Reports what the job would write, and what the other modes would.
Result<Report> dryRun(const BakeJob& job) {
    const Progress progress = consoleProgress("Measuring " + job.rig->name);
    RK_TRY(own, dryRunBake({*job.rig, job.cloth}, job.settings, progress));
    warn(own.findings);
    Report report = describeDescriptor(own.descriptor);
    report.text = formatted("{}: would be {}\n", job.rig->name, report.text);
    reportChoice(own.descriptor, job.settings, report);
    reportClips(own.descriptor, own.errors, report);

    if (job.cloth) {
        reportCloth(*job.cloth, report);
    }
    QJsonArray modes;
    report.text += '\n';
    for (const Encoding* encoding : encodings().all) {
        const std::string_view mode = encoding->name();
        const Result<DryRun> other = encoding == own.descriptor.encoding
                                         ? own
                                         : dryRunBake({*job.rig, job.cloth}, inMode(job.settings, mode), progress);
        if (!other && other.error().kind == Error::Kind::Cancelled) {
            return cancelled();
        }
        QJsonObject json{{"mode", toJson(mode)}};
        if (other) {
            json["texture_memory"] = qint64{other->descriptor.deviceBytes()};
            json["worst_error_mm"] = toJson(1000 * overall(other->errors).worst);
            json["rms_error_mm"] = toJson(1000 * overall(other->errors).rms());
        } else {
            json["error"] = toJson(other.error().message);
        }
        modes.append(json);
        report.text += formatted("  {:<14}{}\n", mode,
                                 other ? formatted("{:>10}  {}", byteSize(other->descriptor.deviceBytes()),
                                                   describeError(overall(other->errors)))
                                       : other.error().message);
    }
    report.json["modes"] = modes;
    report.json["status"] = "measured";
    return report;
}

Report describeBake(const WrittenBake& written, const BakeSettings& settings, std::optional<double> seconds,
                    bool withClips) {
    const Manifest& manifest = written.manifest;
    Report report = describeDescriptor(manifest.descriptor);
    const std::string checked = manifest.errors.empty() ? "not verified" : describeError(overall(manifest.errors));
    const std::string line =
        formatted("{}: {}, {} on disk; {}; {}\n", toText(written.manifestFile), std::exchange(report.text, {}),
                  byteSize(manifest.bytes()), checked, seconds ? formatted("{:.2f} s", *seconds) : "up to date");
    reportChoice(manifest.descriptor, settings, report);
    reportClips(manifest.descriptor, manifest.errors, report);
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

/// Writes Labs' files into `folder`, or with none only measures them.
Result<Report> exportForLabs(const BakeJob& job, const Path& folder) {
    RK_TRY(made, writeLabs({*job.rig, job.cloth}, job.settings, folder, job.source, job.policy,
                           consoleProgress("Baking " + job.rig->name)));
    warn(made.findings);
    Report report{
        {{"status", folder.empty() ? "measured" : "baked"},
         {"preset", toJson(job.settings.preset)},
         {"budget_mm", toJson(1000 * made.maxError)},
         {"files", toJsonArray(made.files, [&](const std::string& name) { return toQString(folder / toPath(name)); })},
         {"findings", toJson(made.findings)}}};
    report.json["exports"] = toJsonArray(made.exports, [&](const LabsExports::Export& own) {
        const Path file = folder / toPath(own.name + std::string(labs::dataSuffix));
        report.text += formatted("{}: {}{}\n", toText(file), folder.empty() ? "would be " : "", own.describe());
        return QJsonObject{{"file", toQString(file)},
                           {"motion", toJson(labs::modes[own.mode])},
                           {"frames", own.frames},
                           {"fps", toJson(own.fps)},
                           {"texture_memory", qint64{own.deviceBytes}},
                           {"worst_error_mm", toJson(1000 * own.worst)}};
    });
    return report;
}
class BatchRun {
public:
    BatchRun(const BakeOptions& options, std::span<const BatchItem> items, bool single)
        : options_(options), single_(single) {
        for (const BatchItem& item : items) {
            sources_.add(toPath(item.source));
            // One rig's bake could otherwise replace a texture of a rig that comes later.
            if (options.replace && items.size() > 1 && !item.error) {
                if (const Result<SourceFiles> opened = loadSource(item.source, options); opened) {
                    sources_.add(opened->asset.inputs);
                }
            }
        }
    }

    Result<Report> bakeOne(const BatchItem& item) {
        const Stopwatch clock;
        if (item.error) {
            return std::unexpected(*item.error);
        }
        if (!item.clash.empty() && !options_.dryRun) {
            return clash(item.source, item.clash);
        }
        RK_TRY(opened, loadSource(item.source, options_));
        RK_TRY(job, BakeJob::of(opened.scene, opened.asset));
        job.policy.inputs.add(sources_);
        job.policy.replace = options_.replace;
        note(job, job.rig->findings);
        job.project = isProject(toPath(item.source)) ? absolutePath(toPath(item.source)) : Path();
        const Path folder =
            options_.output.empty() ? opened.scene.bakeFolder : toPath(options_.output) / item.subfolder;
        if (options_.dryRun && isForLabs(job.settings)) {
            return exportForLabs(job, {});
        }
        if (options_.dryRun) {
            RK_TRY(report, dryRun(job));
            if (const Result<> clear = folder.empty() ? Result<>() : job.checkCanRun(folder); !clear) {
                warn("the bake would be refused: " + withWaysOut(clear.error(), true).message);
            }
            return std::move(report);
        }
        if (folder.empty()) {
            return fail("name the folder to bake into with -o DIR");
        }
        if (const auto [earlier, isNew] = taken_.try_emplace(
                absolutePath(manifestPath(folder, bakeName(job.rig->name, job.settings))), item.source);
            !isNew) {
            return clash(item.source, earlier->second);
        }
        if (isForLabs(job.settings)) {
            return exportForLabs(job, folder);
        }
        const std::optional<WrittenBake> current = options_.force ? std::nullopt : job.findUpToDate(folder);
        RK_TRY(written, current ? *current : job.run(folder, consoleProgress("Baking " + job.rig->name)));
        note(job, written.findings);
        Report report =
            describeBake(written, job.settings, current ? std::nullopt : std::optional(clock.seconds()), single_);
        if (job.cloth) {
            reportCloth(*job.cloth, report);
        }
        return report;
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

    const BakeOptions& options_;
    bool single_;
    InputFiles sources_;                ///< The files that the run reads, which no bake may replace.
    std::map<Path, std::string> taken_; ///< The manifests of this run, with their sources.
};

Result<Report> bake(const BakeOptions& options, Host& /*host*/) {
    RK_TRY(items, listBatch(options.sources));
    const bool single = items.size() == 1 && items[0].source == options.sources[0] && !options.shard;
    BatchRun batch(options, items, single);
    Report all;
    QJsonArray bakes;
    std::map<QString, int> counts;
    std::string failures;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!options.shard.value_or(Shard()).contains(i)) {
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

} // namespace

Command bakeCommand() {
    return makeCommand<BakeOptions>("bake", "Bake clips into vertex animation textures", addFlags, bake);
}

} // namespace rigkiln
