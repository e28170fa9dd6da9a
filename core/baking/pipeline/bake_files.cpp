#include "core/baking/pipeline/bake_files.h"

#include "core/baking/bake/summary.h"
#include "core/baking/files/mesh_file.h"
#include "core/baking/files/probes.h"
#include "core/baking/files/texture_writer.h"
#include "core/baking/files/tracks.h"
#include "core/baking/measure/reported_sampling.h"
#include "core/baking/targets/registry.h"
#include "core/baking/verify/verify.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/playback/lod/lods.h"

namespace rigkiln {

Result<> writeBakeFiles(const Baker& baker, const Path& folder, Manifest& manifest, const Progress& progress) {
    const auto pathOf = [&](const FileRecord& file) { return folder / toPath(file.name); };
    const TexelCoding coding(baker.descriptor(), *baker.mesh());
    RK_CHECK(writeTextures(baker, coding, manifest, folder, progress));
    const VatDescriptor& descriptor = manifest.descriptor = baker.boundedDescriptor();

    const Rig mesh = withUsedMaterials(*baker.mesh());
    RK_CHECK(writeMeshFile(mesh, baker.tables().weights, manifest, pathOf(manifest.mesh)));
    RK_CHECK(writeMapFiles(mesh, manifest, folder));
    if (!manifest.weights.name.empty()) {
        RK_CHECK(writeImage(pathOf(manifest.weights),
                            encodingOf(descriptor).makeTable(descriptor, baker.tables().weights), PixelFormat::Exr32));
    }
    if (!manifest.tracks.name.empty()) {
        RK_TRY(tracks, encodeTracks(baker.source(), descriptor, baker.sections(), baker.settings().sockets));
        RK_CHECK(writeFile(pathOf(manifest.tracks), tracks));
    }
    if (!manifest.sidecar.name.empty()) {
        RK_TRY(sidecar, targetOf(descriptor).encodeSidecar(descriptor, baker.frames()));
        RK_CHECK(writeFile(pathOf(manifest.sidecar), sidecar));
    }
    if (baker.packed() != nullptr) { // Its signature and its structure stand in for probes.
        return {};
    }
    manifest.meshProbes = takeMeshProbes(descriptor, *baker.mesh());
    return parallelTry(descriptor.pages.size(), [&](std::size_t page) {
        return takeProbes(baker, coding, page).transform([&](std::vector<glm::vec3> probes) {
            manifest.pages[page].probes = std::move(probes);
        });
    });
}

Result<> verifyBakeFiles(const Baker& baker, const Path& folder, WrittenBake& written, const Progress& progress) {
    const ErrorBudget& budget = baker.descriptor().budget;
    RK_TRY(stored, StoredBake::open(folder, written.manifest));
    std::vector<Finding> faults = stored.misfits;
    std::vector<ClipError> errors;
    if (const VatDescriptor& descriptor = stored.descriptor(); faults.empty()) {
        const ErrorMeter meter(baker.source(), descriptor, *stored.mesh, stored.tables(),
                               reportedSampling(baker.descriptor()));
        RK_TRY(measured, meter.measure(measuredClipsOf(descriptor, baker.source(), baker.sections(), stored.roots),
                                       stored.frames(), progress));
        errors = std::move(measured);
        RK_TRY(losses, measureEncodingLoss(descriptor, baker.source(), baker.sections()));
        faults = findErrorFaults(stored, errors, losses, budget.isMet ? budget.maxError : 0);
    }
    if (!faults.empty()) {
        return different(formatted("{}: the written files fail their check, and are not kept: {}",
                                   toText(written.manifestFile), faults[0].message));
    }
    if (!overall(errors).moves) {
        written.findings.push_back(
            {"no-motion", "no baked clip moves any baked mesh, so every frame holds the same pose"});
    }
    written.findings.append_range(findOverBudget(baker.descriptor(), errors, baker.settings()));
    written.manifest.errors = std::move(errors);
    return {};
}

Result<> writeLodFiles(const Baker& baker, const Path& folder, WrittenBake& written) {
    Manifest& manifest = written.manifest;
    RK_TRY(stored, StoredBake::open(folder, manifest));
    RK_TRY(vat, stored.load());
    // Triangles that change from frame to frame cannot be simplified once for all.
    const std::vector<Lod> lods = vat.descriptor.contents.isDynamic()
                                      ? std::vector<Lod>()
                                      : halveRepeatedly(vat, static_cast<int>(manifest.lods.size()));
    if (lods.size() < manifest.lods.size()) {
        written.findings.push_back(
            {"fewer-lods", formatted("the mesh gives {}, not {}", counted(std::ssize(lods), "LOD mesh", "LOD meshes"),
                                     manifest.lods.size())});
    }
    manifest.lods.resize(lods.size());
    const Rig mesh = withUsedMaterials(*baker.mesh());
    for (std::size_t i = 0; i < lods.size(); ++i) {
        manifest.lods[i].triangles = lods[i].triangles;
        manifest.lods[i].error = lods[i].error;
        // A level has some of the mesh's own vertices, and so plays from the same textures.
        RK_CHECK(writeMeshFile(meshOf(lods[i], mesh), baker.tables().weights, manifest,
                               folder / toPath(manifest.lods[i].file.name)));
    }
    return {};
}

} // namespace rigkiln
