#include "core/baking/verify/verify.h"

#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "app/commands/bake_report.h"
#include "core/assets/formats/labs/stored_export.h"
#include "core/baking/verify/verify_labs.h"
#include "core/base/json.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

struct VerifyOptions : CommonFlags, SceneFlags {
    std::string path;
    std::string rig; ///< The rig or project that the bakes are held against.
    float maxError = 0;
    bool whatIf = false;
};

void addFlags(Flags& flags, VerifyOptions& options) {
    flags
        .text("PATH", "TEXT",
              "A bake's NAME_vat.json, OpenVAT's NAME-remap_info.json, Labs' NAME_data.json, another of their files, "
              "or a folder",
              options.path)
        .required();
    flags.text("--against", "RIG", "Also compare every vertex with this rig or project", options.rig);
    flags
        .parsedLast("--max-error", "LENGTH",
                    "Fail if a vertex is further than this from the rig, on a frame or between frames",
                    options.maxError, std::bind_front(parseLength, "--max-error"))
        .needs("--against");
    flags.toggle("--what-if",
                 "Measure what wrong import settings would do: sRGB, compression, filtering and half-precision UVs",
                 options.whatIf);
    options.addImport(flags);
    options.addSkinning(flags);
}

Result<> reportDamage(const StoredBake& bake, Report& report) {
    RK_TRY(vat, bake.load());
    RK_TRY(costs, damageCosts(vat, {0, vat.descriptor.frameCount()}));
    QJsonObject json;
    report.text += "  How far wrong import settings would move the vertices:\n";
    for (std::size_t i = 0; i < costs.size(); ++i) {
        json[QString::fromUtf8(damageNames.words[i])] =
            QJsonObject{{"worst_mm", toJson(1000 * costs[i].worst)}, {"rms_mm", toJson(1000 * costs[i].rms)}};
        report.text += formatted("    {:<12} worst {}, RMS {}\n", damageNames.words[i], millimetres(costs[i].worst),
                                 millimetres(costs[i].rms));
    }
    report.json["what_if"] = json;
    return {};
}

std::string listFaults(std::span<const Finding> faults) {
    std::string text;
    for (const Finding& fault : faults) {
        text += formatted("  {}: {}\n", fault.code, fault.message);
    }
    return text;
}

/// Returns the verdict in words, claiming no more than what was checked.
std::string verdictOf(const Verification& found, bool hasRig) {
    if (!found.faults.empty()) {
        return counted(std::ssize(found.faults), "fault");
    }
    if (!hasRig) {
        return "no fault found; give --against RIG to check every vertex";
    }
    const std::string worst = millimetres(overall(found.errors).worst);
    if (found.leftOut.empty()) {
        return formatted("it plays as the rig does, to within {}", worst);
    }
    const std::string more =
        found.leftOut.size() > 1 ? formatted(" and {} more were", found.leftOut.size() - 1) : " was";
    return formatted("the baked part agrees with the rig to within {}; {}{} not baked", worst, found.leftOut[0], more);
}

Result<Report> checkBake(const Path& file, const ReferenceRig& reference, const VerifyOptions& options) {
    RK_TRY(bake, StoredBake::open(file));
    RK_TRY(found, verifyBake(bake, reference, consoleProgress("Verifying " + bake.manifest.name)));
    const VatDescriptor& descriptor = bake.descriptor();
    warn(found.warnings);
    const std::string verdict = verdictOf(found, reference.rig != nullptr);
    Report report{{{"file", toQString(file)},
                   {"kind", bake.isOurs ? "rigkiln" : "openvat"},
                   {"sound", found.faults.empty()},
                   {"vertices", qint64{bake.mesh->vertexCount()}},
                   {"frames", descriptor.frameCount()},
                   {"faults", toJson(found.faults)},
                   {"left_out", toJsonArray(found.leftOut, QString::fromStdString)},
                   {"warnings", toJson(found.warnings)}},
                  formatted("{}: {} of {}; {}\n", toText(file), counted(descriptor.frameCount(), "frame"),
                            counted(bake.mesh->vertexCount(), "vertex", "vertices"), verdict),
                  found.faults.empty() ? ExitCode::Done : ExitCode::Different};
    report.text += listFaults(found.faults);
    if (!found.errors.empty()) {
        reportClips(descriptor, found.errors, report);
    }
    if (options.whatIf && found.faults.empty()) {
        RK_CHECK(reportDamage(bake, report));
    }
    return report;
}

Result<Report> checkLabs(const Path& file, const ReferenceRig& reference) {
    RK_TRY(found, verifyLabs(file, reference, consoleProgress("Verifying " + toText(file.filename()))));
    warn(found.warnings);
    const Verification outcome{.faults = found.faults, .errors = {{.worst = found.distance.value_or(0)}}};
    Report report{{{"file", toQString(file)},
                   {"kind", "labs"},
                   {"motion", toJson(labs::modes[found.mode])},
                   {"sound", found.faults.empty()},
                   {"vertices", qint64{found.vertices}},
                   {"frames", found.frames},
                   {"faults", toJson(found.faults)},
                   {"warnings", toJson(found.warnings)}},
                  formatted("{}: Labs VAT, {}, {}; {}\n{}", toText(file), labs::modes[found.mode],
                            counted(found.frames, "frame"), verdictOf(outcome, found.distance.has_value()),
                            listFaults(found.faults)),
                  found.faults.empty() ? ExitCode::Done : ExitCode::Different};
    if (found.distance) {
        report.json["worst_error_mm"] = toJson(1000 * *found.distance);
    }
    return report;
}
/// A bake whose files have been lost or damaged has a fault, though it cannot be opened.
Result<Report> verifyOne(const Path& file, const ReferenceRig& reference, const VerifyOptions& options) {
    if (labs::isDataFile(file)) {
        return checkLabs(file, reference);
    }
    Result<Report> report = checkBake(file, reference, options);
    const std::vector<Finding> faults =
        report || report.error().kind != Error::Kind::BadInput ? std::vector<Finding>() : findChangedFiles(file);
    if (faults.empty()) {
        return report;
    }
    return Report{{{"file", toQString(file)},
                   {"kind", "rigkiln"},
                   {"sound", false},
                   {"faults", toJson(faults)},
                   {"warnings", QJsonArray()}},
                  formatted("{}: it cannot be played; {}\n{}", toText(file), counted(std::ssize(faults), "fault"),
                            listFaults(faults)),
                  ExitCode::Different};
}

/// The bakes to hold against the job's rig: those made from a file of its name, or all if none was.
std::vector<Path> bakesOf(const BakeJob& job, std::span<const Path> files) {
    std::vector<Path> own;
    std::ranges::copy_if(files, std::back_inserter(own), [&](const Path& file) {
        const Result<Manifest> manifest = readManifest(file);
        return manifest && (manifest->name == job.rig->name ||
                            toPath(manifest->origin.source.name) == toPath(job.source).filename());
    });
    return own.empty() ? std::vector(files.begin(), files.end()) : own;
}

Result<Report> verify(const VerifyOptions& options, Host& /*host*/) {
    RK_TRY(files, findBakes(toPath(options.path)));
    std::optional<BakeJob> job;
    if (!options.rig.empty()) {
        RK_TRY(opened, loadSource(options.rig, options));
        RK_TRY(made, !opened.asset.canBeBaked() ? fail("{}: --against takes a rig, and this is a bake", options.rig)
                                                : BakeJob::of(opened.scene, opened.asset));
        job = std::move(made);
    }
    const std::vector<Path> own = job ? bakesOf(*job, files) : std::vector<Path>();
    const ReferenceRig reference = job ? ReferenceRig{job->rig.get(), job->cloth, options.maxError} : ReferenceRig();

    Report all;
    QJsonArray bakes;
    for (const Path& file : files) {
        Result<Report> one = verifyOne(file, std::ranges::contains(own, file) ? reference : ReferenceRig(), options);
        if (!one && (files.size() == 1 || one.error().kind == Error::Kind::Cancelled)) {
            return one;
        }
        if (!one) {
            printError(one.error());
            one = Report{{{"file", toQString(file)}, {"sound", false}, {"error", toJson(one.error().message)}},
                         "",
                         exitCodeOf(one.error())};
        }
        bakes.append(one->json);
        printNow(one->text, options.json);
        all.code = std::max(all.code, one->code);
    }
    all.json = {{"sound", all.code == ExitCode::Done}, {"bakes", bakes}};
    return all;
}

} // namespace

Command verifyCommand() {
    return makeCommand<VerifyOptions>(
        "verify", "Check written VAT files, ours, OpenVAT's or Labs', and name the likely fault", addFlags, verify);
}

} // namespace rigkiln
