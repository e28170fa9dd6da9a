#include "core/baking/pipeline/write_bake.h"

#include "core/baking/bake/budget.h"
#include "core/baking/bake/choice.h"
#include "core/baking/bake/loops.h"
#include "core/baking/files/bake_ownership.h"
#include "core/baking/files/decoders.h"
#include "core/baking/files/mesh_file.h"
#include "core/baking/files/texture_writer.h"
#include "core/baking/inspect/checks.h"
#include "core/baking/pipeline/bake_files.h"
#include "core/baking/targets/registry.h"
#include "core/base/staging.h"

#include <QJsonDocument>

namespace rigkiln {
namespace {

/// A manifest with all that is known before the files are written.
Manifest planManifest(const AnimationSource& source, const BakeSettings& settings, const VatDescriptor& descriptor,
                      const Origin& origin) {
    Manifest manifest = nameFiles(bakeName(source.name(), settings), descriptor, settings.meshFormat, settings.lods,
                                  !settings.sockets.empty() || settings.rootMotion == RootMotion::Extract);
    manifest.origin = origin;
    manifest.hasDemo = settings.demo;
    planMeshFile(withUsedMaterials(source.restMesh({1, 1})), settings.keepMeshes, manifest);
    manifest.coverage = {
        settings.clips.empty(), settings.meshes.empty(), {std::from_range, std::views::keys(settings.ranges)}};
    for (const auto& [name, text] : targetOf(descriptor).decoder()) {
        manifest.decoder.push_back(FileRecord::of(name, text));
    }
    return manifest;
}

/// Makes and checks every file in the hidden folder, the manifest last.
Result<> stageFiles(const Baker& baker, const Path& hidden, WrittenBake& written, const Progress& progress) {
    const BakeSettings& settings = baker.settings();
    const float writing = settings.verify ? 1.0f / 3 : 1; // The fraction of the time that is not spent checking.
    RK_CHECK(writeBakeFiles(baker, hidden, written.manifest, partOf(progress, 0, writing)));
    if (settings.verify) {
        RK_CHECK(verifyBakeFiles(baker, hidden, written, partOf(progress, writing, 1)));
    }
    if (settings.lods > 0) {
        RK_CHECK(writeLodFiles(baker, hidden, written));
    }
    written.manifest.measureFiles(hidden);
    return writeFile(hidden / written.manifestFile.filename(), QJsonDocument(toJson(written.manifest)).toJson());
}

/// Names what was done as asked, and may still not be what was wanted.
std::vector<Finding> findSurprises(const Baker& baker) {
    const VatDescriptor& descriptor = baker.descriptor();
    std::vector<Finding> findings;
    if (const std::optional<Finding> scale = findImplausibleScale(baker.source().restBounds())) {
        findings.push_back(*scale);
    }
    if (descriptor.rootMotion == RootMotion::Extract &&
        std::ranges::all_of(descriptor.clips, &std::string::empty, &VatClip::root)) {
        findings.push_back(
            {"no-root-motion", baker.source().skeleton().value_or(Skeleton()).isCached
                                   ? "a cache of points has no root joint, so any travel stays in its frames"
                                   : "no clip travels, so there was no root motion to extract"});
    }
    if (targetOf(descriptor).abilities().lastLookupSet == 1) {
        findings.append_range(findMapsOfSecondUvs(withUsedMaterials(*baker.mesh())));
    }
    findings.append_range(targetOf(descriptor).warnings(descriptor));
    findings.append_range(findClipFaults(descriptor, baker.source(), baker.sections()));
    return findings;
}

} // namespace

Result<> checkCanWrite(const BakePlan& plan, const Path& folder, const Origin& origin, const WritePolicy& policy) {
    const Manifest manifest = planManifest(*plan.source, plan.settings, plan.descriptor, origin);
    if (targetOf(plan.descriptor).abilities().isLabs) {
        return fail("the preset {} writes Labs' own files, and no bake of ours", plan.settings.preset);
    }
    if (toPath(manifest.name).has_parent_path()) {
        return fail("\"{}\" is a path, and cannot start the names of a bake's files", manifest.name);
    }
    RK_CHECK(claimBake(manifest, possibleFormats(plan.settings, encodingOf(plan.descriptor)),
                       ownershipFor(manifest, folder, policy)));
    return checkPagesFit(plan.descriptor);
}

Result<WrittenBake> bakeToFolder(const BakeInput& input, const BakeSettings& settings, const Path& folder,
                                 const Progress& progress, const Origin& origin, const WritePolicy& policy) {
    RK_TRY(plan, planBake(input, settings));
    RK_CHECK(checkCanWrite(plan, folder, origin, policy));
    const bool hasBudget = !settings.hasFixedRate();
    // This is the fraction of the time that a budget's search takes.
    const float searchingEvenly = hasBudget ? 0.4f : 0;
    const float searching = plan.descriptor.traits().isPacked ? 0.75f : searchingEvenly;
    RK_TRY(baker, prepareBake(std::move(plan), partOf(progress, 0, searching)));

    const Manifest planned = planManifest(baker->source(), settings, baker->descriptor(), origin);
    WrittenBake written{manifestPath(folder, planned.name), planned, baker->losses()};
    RK_TRY(staging, Staging::begin(written.manifestFile));
    // Another run may have written here before this one had the lock, and a budget may have changed the files.
    const Ownership ownership = ownershipFor(planned, folder, policy);
    if (hasBudget) {
        RK_CHECK(claimBake(planned, {&planned.descriptor.format, 1}, ownership));
        RK_CHECK(checkPagesFit(planned.descriptor));
    }

    RK_CHECK(stageFiles(*baker, staging->folder(), written, partOf(progress, searching, 1)));
    RK_CHECK(baker->source().prepare({}, {})); // A cache's file may have changed meanwhile.
    RK_TRY(decoder, DecoderUpdate::plan(planned, folder, policy));
    RK_CHECK(staging->commit(written.manifest.files(), ownership));
    RK_CHECK(decoder.write(folder));
    written.findings.append_range(decoder.findings);
    written.findings.append_range(findSurprises(*baker));
    return written;
}

} // namespace rigkiln
