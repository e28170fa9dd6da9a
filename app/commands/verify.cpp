#include "core/verify/verify.h"

#include "app/commands/bake_report.h"
#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/json.h"
#include "core/base/text.h"

namespace rigkiln {

namespace {

Result<> reportDamage(const StoredBake& bake, Report& report) {
    RK_TRY(vat, bake.load());
    RK_TRY(costs, damageCosts(vat, {0, vat.shape.frameCount()}));
    QJsonObject json;
    report.text += "  What an engine's default import would do:\n";
    for (std::size_t i = 0; i < costs.size(); ++i) {
        json[QString::fromUtf8(damageNames.words[i])] =
            QJsonObject{{"worst_mm", toJson(1000 * costs[i].worst)}, {"rms_mm", toJson(1000 * costs[i].rms)}};
        report.text += std::format("    {:<12} worst {}, RMS {}\n", damageNames.words[i], millimetres(costs[i].worst),
                                   millimetres(costs[i].rms));
    }
    report.json["what_if"] = json;
    return {};
}

Result<Report> verifyOne(const Path& file, const Against& against, const Options& options) {
    RK_TRY(bake, StoredBake::open(file));
    RK_TRY(found, verifyBake(bake, against, consoleProgress("Verifying " + bake.manifest.name)));
    const VatShape& shape = bake.shape();
    warn(found.warnings);
    std::string verdict = against.rig != nullptr ? "it plays as the rig does"
                                                 : "no fault found; give --against RIG to check every vertex";
    verdict = found.faults.empty() ? verdict : counted(std::ssize(found.faults), "fault");
    Report report{{{"file", toQString(file)},
                   {"kind", bake.isOurs ? "rigkiln" : "openvat"},
                   {"sound", found.faults.empty()},
                   {"vertices", qint64{bake.mesh->vertexCount()}},
                   {"frames", shape.frameCount()},
                   {"faults", toJson(found.faults)},
                   {"warnings", toJson(found.warnings)}},
                  std::format("{}: {} of {}; {}\n", toText(file), counted(shape.frameCount(), "frame"),
                              counted(bake.mesh->vertexCount(), "vertex", "vertices"), verdict),
                  found.faults.empty() ? ExitCode::Done : ExitCode::Different};
    for (const Finding& fault : found.faults) {
        report.text += std::format("  {}: {}\n", fault.code, fault.message);
    }
    if (!found.errors.empty()) {
        reportClips(shape, found.errors, report);
    }
    RK_CHECK(options.whatIf && found.faults.empty() ? reportDamage(bake, report) : Result<>());
    return report;
}

} // namespace

Result<Report> verify(const Options& options, Host& /*host*/) {
    RK_TRY(files, findBakes(toPath(options.sources[0])));
    std::optional<BakeJob> job;
    if (!options.rig.empty()) {
        RK_TRY(loaded, loadSource(options.rig, options));
        RK_TRY(made, loaded.asset.vat ? fail("{}: --against takes a rig, and this is a bake", options.rig)
                                      : BakeJob::of(loaded.scene, loaded.asset));
        job = std::move(made);
        // Of a folder with several bakes, only those of this rig.
        const auto isOwn = [&](const Path& file) {
            return readManifest(file).transform([](const Manifest& own) { return own.name; }) == job->rig->name;
        };
        if (std::ranges::any_of(files, isOwn)) {
            std::erase_if(files, std::not_fn(isOwn));
        }
    }
    const Against against = job ? Against{job->rig.get(), job->cloth, options.maxError} : Against();

    Report all;
    QJsonArray bakes;
    for (const Path& file : files) {
        Result<Report> one = verifyOne(file, against, options);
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

} // namespace rigkiln
