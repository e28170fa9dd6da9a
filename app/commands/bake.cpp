#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/json.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/export/vat_files.h"
#include "core/scene/edits.h"

namespace rigkiln {
namespace {

/// `taken` holds the manifests that this run has written, with their sources.
Result<Report> bakeOne(const std::string& source, const Options& options, std::map<Path, std::string>& taken) {
    const Stopwatch clock;
    RK_TRY(loaded, loadSource(source, options));
    RK_TRY(skinned, applySkinning(loaded.asset.rig, loaded.scene));
    const Rig& rig = *skinned;
    const Path folder = options.output.empty() ? loaded.scene.bakeFolder : toPath(options.output);
    if (loaded.asset.vat) {
        return fail("{}: this is a bake already; bake its rig instead", source);
    }
    if (folder.empty()) {
        return fail("name the folder to bake into with -o DIR");
    }
    if (const auto [earlier, isNew] = taken.try_emplace(manifestPath(folder, rig.name), source); !isNew) {
        return fail("{}: its bake would replace that of {}; rename one, or bake it to another folder", source,
                    earlier->second);
    }
    RK_TRY(cloth, setUpCloth(skinned, loaded.scene.cloth));
    warn(rig.findings);
    RK_TRY(written, bakeToFolder(rig, loaded.scene.bake, folder, consoleProgress("Baking " + rig.name), cloth));
    const VatShape& shape = written.manifest.shape;
    return Report{{{"source", toJson(source)},
                   {"manifest", toQString(written.manifestFile)},
                   {"files", toJsonArray(written.manifest.files(),
                                         [&](const BakedFile& file) { return toQString(folder / toPath(file.name)); })},
                   {"vertices", shape.vertexCount},
                   {"clips", static_cast<int>(shape.clips.size())},
                   {"frames", shape.frameCount()},
                   {"pages", static_cast<int>(shape.pages.size())},
                   {"bytes", qint64{written.manifest.bytes()}},
                   {"seconds", clock.seconds()}},
                  std::format("{}: {}, {} of {}, {}, {} in {:.2f} s\n", toText(written.manifestFile),
                              counted(std::ssize(shape.clips), "clip"), counted(shape.frameCount(), "frame"),
                              counted(shape.vertexCount, "vertex", "vertices"),
                              counted(std::ssize(shape.pages), "page"), byteSize(written.manifest.bytes()),
                              clock.seconds())};
}

} // namespace

Result<Report> bake(const Options& options, Host& /*host*/) {
    Report all;
    QJsonArray bakes;
    std::map<Path, std::string> taken;
    for (const std::string& source : options.sources) {
        const Result<Report> one = bakeOne(source, options, taken);
        if (one) {
            bakes.append(one->json);
            all.text += one->text;
        } else if (options.sources.size() == 1 || one.error().kind == Error::Kind::Cancelled) {
            return one;
        } else {
            printError(one.error());
            bakes.append(QJsonObject{{"source", toJson(source)}, {"error", toJson(one.error().message)}});
            all.code = exitCodeOf(one.error());
        }
    }
    all.json["bakes"] = bakes;
    return all;
}

} // namespace rigkiln
