#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/crowd/lods.h"
#include "core/export/decoders.h"

#include "core/base/staging.h"
#include "core/export/glb.h"
#include "core/export/lookups.h"
#include "core/export/open_vat.h"
#include "core/export/probes.h"
#include "core/export/texture_writer.h"
#include "core/export/tracks.h"
#include "core/export/vat_files.h"
#include "core/vat/loops.h"
#include "core/verify/verify.h"

#include "core/export/bake_ownership.h"
#include "core/inspect/checks.h"
#include "core/vat/budget.h"
#include <QJsonDocument>

namespace rigkiln {

namespace {

/// A manifest with all that is known before the files are written.
Manifest planManifest(const Rig& rig, const BakeSettings& settings, const VatShape& shape, const Origin& origin) {
    Manifest manifest = nameFiles(bakeName(rig, settings), shape, settings.lods,
                                  !settings.sockets.empty() || settings.rootMotion == RootMotion::Extract);
    manifest.origin = origin;
    manifest.coverage = {
        settings.clips.empty(), settings.meshes.empty(), {std::from_range, std::views::keys(settings.ranges)}};
    for (const auto& [name, text] : decoderFiles(shape.preset)) {
        manifest.decoder.push_back(FileRecord::of(name, text));
    }
    return manifest;
}

/// All but the textures and the LOD meshes.
Result<> writeCompanions(const Baker& baker, const TexelCoding& coding, const Path& folder, Manifest& manifest) {
    const VatShape& shape = manifest.shape;

    manifest.meshProbes = takeMeshProbes(shape, *baker.mesh());
    RK_CHECK(writeFile(folder / toPath(manifest.mesh.name),
                       encodeGlb(withStoredLookups(*baker.mesh(), shape, baker.weights()))));
    if (!manifest.weights.name.empty()) {
        RK_CHECK(writePicture(folder / toPath(manifest.weights.name), weightsPicture(shape.lookups, baker.weights()),
                              VatFormat::Exr32));
    }
    if (!manifest.tracks.name.empty()) {
        RK_TRY(tracks, encodeTracks(baker.deformer().rig(), shape, baker.takes(), baker.settings().sockets));
        RK_CHECK(writeFile(folder / toPath(manifest.tracks.name), tracks));
    }
    if (!manifest.remapInfo.name.empty()) {
        RK_CHECK(writeFile(folder / toPath(manifest.remapInfo.name), encodeRemapInfo(shape)));
    }
    return parallelTry(shape.pages.size(), [&](std::size_t page) {
        return takeProbes(baker, coding, page).transform([&](std::vector<glm::vec3> probes) {
            manifest.pages[page].probes = std::move(probes);
        });
    });
}

/// A level has some of the mesh's own vertices, and so plays from the same textures.
Result<> writeLods(const Baker& baker, const Path& folder, WrittenBake& written) {
    Manifest& manifest = written.manifest;
    RK_TRY(stored, StoredBake::open(folder, manifest));
    RK_TRY(vat, stored.load());
    const std::vector<Lod> lods = halveRepeatedly(vat, static_cast<int>(manifest.lods.size()));
    if (lods.size() < manifest.lods.size()) {
        written.findings.push_back(
            {"fewer-lods", formatted("the mesh gives {}, not {}", counted(std::ssize(lods), "LOD mesh", "LOD meshes"),
                                     manifest.lods.size())});
    }
    manifest.lods.resize(lods.size());
    for (std::size_t i = 0; i < lods.size(); ++i) {
        manifest.lods[i].triangles = lods[i].triangles;
        manifest.lods[i].error = lods[i].error;
        RK_CHECK(
            writeFile(folder / toPath(manifest.lods[i].file.name),
                      encodeGlb(withStoredLookups(meshOf(lods[i], *baker.mesh()), manifest.shape, baker.weights()))));
    }
    return {};
}

Result<> verifyWritten(const Baker& baker, const Path& folder, WrittenBake& written, const Progress& progress) {
    const Budget& budget = baker.settings().budget;
    RK_TRY(stored, StoredBake::open(folder, written.manifest));
    const Gauge gauge(baker.deformer(), stored.shape(), *stored.mesh, stored.weights,
                      budget.maxError > 0 ? Gauge::Sampling::Quarters : Gauge::Sampling::Halves);
    RK_TRY(errors, gauge.measure(lapsOf(stored.shape(), baker.takes(), stored.roots), stored.frames(), progress));

    std::vector<Finding> faults = stored.misfits;
    std::ranges::copy(
        findErrorFaults(stored, errors, lossOfBones(stored.shape(), baker.deformer(), baker.takes()), budget.maxError),
        std::back_inserter(faults));
    if (!faults.empty()) {
        return different(formatted("{}: the written files fail their check, and are not kept: {}",
                                   toText(written.manifestFile), faults[0].message));
    }
    if (!overall(errors).moves) {
        written.findings.push_back(
            {"no-motion", "no baked clip moves any baked mesh, so every frame holds the same pose"});
    }
    written.manifest.errors = std::move(errors);
    return {};
}

/// What was done as asked, and may still not be what was wanted.
void noteSurprises(const Baker& baker, std::vector<Finding>& findings) {
    const VatShape& shape = baker.shape();
    if (const std::optional<Finding> scale = findImplausibleScale(baker.deformer().restBounds())) {
        findings.push_back(*scale);
    }
    if (shape.rootMotion == RootMotion::Extract &&
        std::ranges::all_of(shape.clips, &std::string::empty, &VatClip::root)) {
        findings.push_back({"no-root-motion", "no clip travels, so there was no root motion to extract"});
    }
    const auto isFractional = [](const VatClip& clip) {
        return std::floor(clip.rate() + 5e-4f) < 0.995f * clip.rate();
    };
    if (const auto clip = std::ranges::find_if(shape.clips, isFractional);
        shape.preset == Preset::OpenVat && clip != shape.clips.end()) {
        findings.push_back(
            {"fractional-rate",
             formatted("OpenVAT's Godot plugin cuts rates to whole numbers, and will play {} too slowly, such as "
                       "\"{}\" at {:.2f} fps",
                       counted(std::ranges::count_if(shape.clips, isFractional), "clip"), clip->name, clip->rate())});
    }
}

void noteWhatBonesLose(const Rig& rig, const BakePlan& plan, std::vector<Finding>& findings) {
    for (const int index : plan.shape.hasBones() ? plan.meshes : std::vector<int>()) {
        if (const Mesh& mesh = rig.meshes[index]; !mesh.morphTargets.empty() || mesh.dualShare > 0) {
            findings.push_back(
                {"bones-lose", formatted("bones cannot carry the {} of mesh \"{}\"; vertex mode can",
                                         mesh.dualShare > 0 ? "dual quaternions" : "morphs", mesh.name)});
        }
    }
}

} // namespace

Result<WrittenBake> bakeToFolder(const Rig& rig, const BakeSettings& settings, const Path& folder,
                                 const Progress& progress, std::shared_ptr<const Cloth> cloth, const Origin& origin,
                                 const WritePolicy& policy) {
    RK_TRY(plan, planBake(rig, settings, std::move(cloth)));
    WrittenBake written{manifestPath(folder, bakeName(rig, settings)), planManifest(rig, settings, plan.shape, origin)};
    Manifest& manifest = written.manifest;
    if (toPath(manifest.name).has_parent_path()) {
        return fail("\"{}\" is a path, and cannot start the names of a bake's files", manifest.name);
    }
    RK_CHECK(claimBake(manifest, possibleFormats(settings), ownershipFor(manifest, folder, policy)));
    RK_CHECK(checkPagesFit(plan.shape));
    noteWhatBonesLose(rig, plan, written.findings);
    const float searched = settings.budget.maxError > 0 ? 0.4f : 0;
    const float baked = settings.verify ? (1 + 2 * searched) / 3 : 1;
    RK_TRY(baker, Baker::prepare(rig, std::move(plan), partOf(progress, 0, searched)));

    RK_TRY(staging, Staging::begin(written.manifestFile));
    const Path stage = staging->folder();
    // A budget may have added pages, and another run may have written here before this one had the lock.
    manifest = planManifest(rig, settings, baker->shape(), origin);
    const Ownership ownership = ownershipFor(manifest, folder, policy);
    if (settings.budget.maxError > 0) {
        RK_CHECK(claimBake(manifest, {&manifest.shape.format, 1}, ownership));
        RK_CHECK(checkPagesFit(manifest.shape));
    }

    const TexelCoding coding(baker->shape(), *baker->mesh());
    RK_CHECK(writeTextures(*baker, coding, manifest, stage, partOf(progress, searched, baked)));
    manifest.shape = baker->boundedShape();
    RK_CHECK(writeCompanions(*baker, coding, stage, manifest));
    RK_CHECK(settings.verify ? verifyWritten(*baker, stage, written, partOf(progress, baked, 1)) : Result<>());
    RK_CHECK(settings.lods > 0 ? writeLods(*baker, stage, written) : Result<>());
    manifest.measureFiles(stage);
    RK_CHECK(writeFile(stage / written.manifestFile.filename(), QJsonDocument(toJson(manifest)).toJson()));
    RK_TRY(decoder, DecoderUpdate::plan(settings.preset, folder, policy));
    RK_CHECK(staging->commit(manifest.files(), ownership));
    RK_CHECK(decoder.write(manifest, folder));

    noteSurprises(*baker, written.findings);
    std::ranges::copy(decoder.findings, std::back_inserter(written.findings));
    std::ranges::copy(findLoopFaults(manifest.shape, baker->takes(), baker->deformer().restBounds().diagonal()),
                      std::back_inserter(written.findings));
    return written;
}

} // namespace rigkiln
