#include "core/baking/verify/verify.h"

#include "core/assets/formats/import.h"
#include "core/assets/formats/labs/stored_export.h"
#include "core/baking/files/decoders.h"
#include "core/baking/files/open_vat_export.h"
#include "core/baking/measure/reported_sampling.h"
#include "core/baking/verify/colours.h"
#include "core/baking/verify/diagnosis.h"
#include "core/baking/verify/matching.h"
#include "core/baking/verify/staleness.h"
#include "core/base/staging.h"
#include "core/base/text.h"

namespace rigkiln {

namespace {

/// What the rig says that some texels of another tool's bake should hold.
std::vector<Probe> probesFrom(const StoredBake& bake, const Match& match) {
    std::vector<std::pair<const Mesh*, int>> vertices;
    for (const Mesh& mesh : bake.mesh->meshes) {
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            vertices.emplace_back(&mesh, i);
        }
    }
    std::vector<Probe> probes = probePlaces(bake.descriptor(), 0);
    std::erase_if(
        probes, [&](const Probe& probe) { return probe.stream > 0 || probe.frame >= bake.descriptor().frameCount(); });
    FrameBlock block;
    for (Probe& probe : probes) {
        match.source->sample(instantsOf(bake.descriptor(), match.sections, {probe.frame, 1}), block, 0);
        const auto [mesh, vertex] = vertices[probe.texel];
        const int own = match.rigVertices.empty() ? probe.texel : match.rigVertices[probe.texel];
        probe.value = match.source->rest(0).at(own) + glm::vec3(block.texel(0, 0, own)) - mesh->positions[vertex];
        probe.texel = bake.descriptor().lookups.indexAt(mesh->lookups[vertex]);
    }
    return probes;
}

/// How far a clip's frames may be from the rig, and be sound.
float allowedOnFrames(const StoredBake& bake, std::size_t clip, const Box& rest) {
    const VatDescriptor& descriptor = bake.descriptor();
    if (descriptor.traits().isPacked) {
        return descriptor.budget.maxError;
    }
    if (!bake.isOurs) { // Its values are fractions of its range, and its program has arithmetic of its own.
        return texelRounding(descriptor,
                             Box{glm::vec3(0), glm::vec3(1)}.transformed(glm::inverse(toStored(descriptor, 0))), rest) +
               1e-3f * rest.diagonal();
    }
    // A frame's root is stored in full floats, and may be far away.
    const float travelled = bake.roots.empty() ? 0 : 1e-5f * boundsOf(bake.roots[clip]).diagonal();
    return positionRounding(descriptor, descriptor.clips[clip].bounds, rest) + travelled;
}

/// Whether a packed clip's normals are within its budget, but between frames that are too near for that to be promised.
bool turnsWithinBudget(const VatClip& clip, const ClipError& error, const ErrorBudget& budget) {
    const std::vector<float> times = clip.frameTimes(clip.duration);
    for (std::size_t i = 0; i < error.degreesCurve.size() && budget.maxDegrees > 0; ++i) {
        if (error.degreesCurve[i] > budget.maxDegrees &&
            times[i + 1] - times[i] > 1.01f * ErrorBudget::minIntervalForNormals) {
            return false;
        }
    }
    return true;
}

/// Our own manifest of an OpenVAT export says more than its NAME-remap_info.json, and stands for both.
bool describesBake(const Path& file) {
    return isManifestName(file) || (isRemapInfo(file) && !isFile(manifestPath(file.parent_path(), exportName(file))));
}

std::vector<Path> bakesUnder(const Path& folder) {
    std::ranges::for_each(listFolder(folder, true).folders, restoreOutputsIn);
    const FolderListing listing = listFolder(folder, true);
    std::set<Path> found(std::from_range, std::views::keys(listing.unreadable));
    for (const Path& file : listing.files) {
        if (describesBake(file) || (labs::isDataFile(file) && labs::dataFileOf(file))) {
            found.insert(file);
        } else if (toText(file.stem()).ends_with("_vat") && isBakedMesh(file)) {
            found.insert(Path(file).replace_extension(".json")); // The manifest may have been lost.
        }
    }
    return {found.begin(), found.end()};
}

std::vector<Path> bakesWithFile(const Path& member) {
    restoreOutputsIn(member.parent_path());
    std::vector<Path> files = listFolder(member.parent_path(), false).files;
    std::erase_if(files, [&](const Path& file) {
        if (!describesBake(file)) {
            return true;
        }
        const Result<Manifest> manifest = isRemapInfo(file) ? findOpenVatFiles(file) : readManifest(file);
        return !manifest || !std::ranges::contains(manifest->files(), toText(member.filename()), &FileRecord::name);
    });
    return files;
}

} // namespace

std::vector<Finding> findChangedFiles(const Path& file) {
    const Result<Manifest> manifest =
        readManifest(isRemapInfo(file) ? manifestPath(file.parent_path(), exportName(file)) : file);
    return manifest ? describeChanges(file.parent_path(), manifest->changedFiles(file.parent_path()))
                    : std::vector<Finding>();
}

Result<std::vector<float>> measureEncodingLoss(VatDescriptor descriptor, const AnimationSource& source,
                                               std::span<const ClipSection> sections) {
    std::vector<float> losses(sections.size());
    if (descriptor.traits().isLossless) {
        return losses;
    }
    RK_TRY(encoder, encodingOf(descriptor).makeEncoder(source));
    encoder->describe(descriptor, {});
    descriptor.lookups = chooseLayout(static_cast<std::int64_t>(source.vertexCount()), maxTextureSize).value();
    Rig mesh = source.restMesh(descriptor.lookups);
    encoder->bind(mesh);
    FrameSource exact = [&](FrameRange frames, FrameBlock& block) {
        encoder->encode(instantsOf(descriptor, sections, frames), block, descriptor.encoding->usedTexels(descriptor));
        return Result<>();
    };
    const ErrorMeter meter(source, descriptor, mesh, {encoder->weights()}, ErrorMeter::Sampling::Frames);
    RK_TRY(errors, meter.measure(measuredClipsOf(descriptor, source, sections), [&] { return exact; }));
    std::ranges::transform(errors, losses.begin(), &ClipError::onFrames);
    return losses;
}

std::vector<Finding> findErrorFaults(const StoredBake& bake, std::span<const ClipError> errors,
                                     std::span<const float> losses, float maxError) {
    Box rest;
    for (const Mesh& mesh : bake.mesh->meshes) {
        rest.add(boundsOf(mesh.positions));
    }
    const bool isPacked = bake.descriptor().traits().isPacked;
    const bool checksNormals = bake.descriptor().traits().isLossless && !isPacked;
    // A packed bake has frames only where its rig needed them, so a rig that has changed may differ between them alone.
    const ErrorBudget& budget = bake.descriptor().budget;
    // Eight bits are good to half a degree. Another program may work normals out in its own way.
    const float maxDegrees = bake.isOurs ? 2 : 120;
    std::vector<Finding> faults;
    for (std::size_t i = 0; i < errors.size(); ++i) {
        const std::string& clip = bake.descriptor().clips[i].name;
        if (const float allowed = losses[i] + allowedOnFrames(bake, i, rest); !(errors[i].onFrames <= allowed)) {
            faults.push_back(
                {"differs-from-rig",
                 formatted("the frames of clip \"{}\" are up to {} from the rig, where the format explains {}", clip,
                           millimetres(errors[i].onFrames), millimetres(allowed))});
        } else if (checksNormals && !(errors[i].normalDegrees <= maxDegrees)) {
            faults.push_back(
                {"differs-from-rig", formatted("the normals of clip \"{}\" are up to {:.0f} degrees from the rig's",
                                               clip, errors[i].normalDegrees)});
        } else if (isPacked && !(errors[i].worst <= budget.maxError &&
                                 turnsWithinBudget(bake.descriptor().clips[i], errors[i], budget))) {
            faults.push_back(
                {"differs-from-rig",
                 formatted(
                     "clip \"{}\" is up to {} and {:.1f} degrees from the rig, and was baked to within {} and {:.1f}",
                     clip, millimetres(errors[i].worst), errors[i].normalDegrees, millimetres(budget.maxError),
                     budget.maxDegrees)});
        } else if (maxError > 0 && errors[i].worst > maxError) {
            faults.push_back({"over-budget", formatted("clip \"{}\" is up to {} from the rig, over the limit of {}",
                                                       clip, millimetres(errors[i].worst), millimetres(maxError))});
        }
    }
    return faults;
}

namespace {

/// Engines cull by a clip's bounds, so a vertex outside them can make the character vanish.
Result<std::vector<Finding>> findWrongBounds(const StoredBake& bake) {
    RK_TRY(measured, bake.measureBounds());
    for (const auto& [clip, frames] : std::views::zip(bake.descriptor().clips, measured)) {
        const glm::vec3 outside = glm::max(clip.bounds.min - frames.min, frames.max - clip.bounds.max);
        const float distance = std::max({outside.x, outside.y, outside.z});
        if (distance > 1e-4f * (frames.diagonal() + glm::length(frames.centre()))) {
            return std::vector<Finding>{
                {"wrong-bounds",
                 formatted(
                     "clip \"{}\" reaches {} past the bounds in the manifest, which engines cull by; bake it again",
                     clip.name, millimetres(distance))}};
        }
    }
    return {};
}

/// Finds what can be told from the bake's own files.
Result<std::vector<Finding>> findOwnFaults(const StoredBake& bake) {
    RK_TRY(faults, diagnose(bake));
    // Texels that have changed are the likelier cause of wrong bounds, and are reported as such.
    if (faults.empty() && bake.isOurs && (bake.changed.empty() || bake.manifest.edited)) {
        RK_TRY(bounds, findWrongBounds(bake));
        faults = std::move(bounds);
    }
    faults.append_range(describeWrongKeys(bake.manifest));
    return std::move(faults);
}

Result<Verification> findFaults(const StoredBake& bake, const ReferenceRig& reference, const Progress& progress) {
    RK_TRY(faults, findOwnFaults(bake));
    Verification found{.faults = std::move(faults)};
    if (reference.rig == nullptr || !bake.misfits.empty()) {
        return found;
    }

    const Result<Match> match = matchRig(bake, {*reference.rig, reference.cloth});
    const auto losses = match.and_then(
        [&](const Match& own) { return measureEncodingLoss(bake.descriptor(), *own.source, own.sections); });
    if (!losses) {
        found.faults.push_back({"differs-from-rig", losses.error().message});
        return found;
    }
    // Our own bake gets the figures that it was written with, unless a limit calls for the closer look.
    const bool looksCloser = !bake.isOurs || reference.maxError > 0;
    const ErrorMeter meter(*match->source, bake.descriptor(), *bake.mesh, bake.tables(),
                           looksCloser ? ErrorMeter::Sampling::Quarters : reportedSampling(bake.descriptor()),
                           match->rigVertices);
    RK_TRY(errors, meter.measure(measuredClipsOf(bake.descriptor(), *match->source, match->sections, bake.roots),
                                 bake.frames(), progress));
    found.errors = std::move(errors);
    std::vector<Finding> measured = findErrorFaults(bake, found.errors, *losses, reference.maxError);
    if (measured.empty() && bake.descriptor().contents.isOfCache()) {
        RK_TRY(vat, bake.load());
        if (const std::optional<Finding> colours = findWrongColours(vat, *match)) {
            measured.push_back(*colours);
        }
    }
    const bool differs = std::ranges::contains(measured, "differs-from-rig", &Finding::code);
    if (!bake.isOurs && !differs) {
        found.faults.clear(); // They were guesses, and the rig knows better.
    }
    if (!differs && found.faults.size() == 1 && found.faults[0].code == "no-motion") {
        found.warnings = std::exchange(found.faults, {}); // The rig stands still too.
    }
    if (!bake.isOurs && differs && found.faults.empty()) {
        RK_TRY(byRig, diagnose(bake, probesFrom(bake, *match)));
        std::ranges::copy_if(byRig, std::back_inserter(found.faults), [](const Finding& fault) {
            return fault.code != "differs" && fault.code != "precision-lost";
        });
    }
    // With a cause named, a line for every clip would bury it.
    measured.resize(found.faults.empty() ? measured.size() : std::min<std::size_t>(measured.size(), 1));
    std::ranges::copy(measured, std::back_inserter(found.faults));
    Gaps gaps = findGaps(bake, *reference.rig, *match);
    found.faults.append_range(gaps.stale);
    found.leftOut = std::move(gaps.leftOut);
    if (!found.leftOut.empty() && !bake.manifest.coverage) {
        found.warnings.push_back({"partial-bake", "the bake holds only a part of the rig, and does not record whether "
                                                  "that was meant; if the rig has grown since, bake it again"});
    }
    return found;
}

} // namespace

Result<Verification> verifyBake(const StoredBake& bake, const ReferenceRig& reference, const Progress& progress) {
    RK_TRY(found, findFaults(bake, reference, progress));
    // A change is harmless only where the rig has shown it to be, and that says nothing of the other files.
    std::vector<std::string> unplayed{bake.manifest.tracks.name, bake.manifest.sidecar.name};
    std::ranges::transform(bake.manifest.lods, std::back_inserter(unplayed),
                           [](const LodFile& lod) { return lod.file.name; });
    std::ranges::transform(bake.manifest.maps, std::back_inserter(unplayed),
                           [](const MapFile& map) { return map.file.name; });
    std::vector<Finding> changes =
        found.faults.empty() ? describeChanges(bake.folder, bake.changed) : std::vector<Finding>();
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const bool isPlayed = !std::ranges::contains(unplayed, bake.changed[i]);
        changes[i].message +=
            isPlayed && reference.rig == nullptr ? "; only its rig can show whether that matters" : "";
        (isPlayed && reference.rig != nullptr ? found.warnings : found.faults).push_back(changes[i]);
    }
    checkDecoder(bake.manifest, bake.folder, found.faults, found.warnings);
    if (bake.manifest.edited && reference.rig == nullptr && found.faults.empty()) {
        found.faults.push_back(
            {"changed-file", "the manifest has been edited; only its rig can show whether that matters"});
    } else if (bake.manifest.edited) {
        found.warnings.push_back({"changed-file", "the manifest has been edited"});
    }
    return std::move(found);
}

Result<std::vector<Path>> findBakes(const Path& path) {
    std::vector<Path> found;
    if (isFolder(path)) {
        found = bakesUnder(path);
    } else if (toText(path).ends_with("_labs.json") && isFile(path)) {
        found.assign_range(listFolder(absolutePath(path).parent_path(), false).files |
                           std::views::filter(labs::isDataFile));
    } else {
        restoreIfMissing(path);
        RK_CHECK(checkReadable(path));
        const bool describes = extensionOf(path) == ".json" && !toText(path).ends_with("_tracks.json");
        const std::optional<Path> ofLabs = labs::dataFileOf(path);
        found = describes || ofLabs ? std::vector{ofLabs.value_or(path)} : bakesWithFile(path);
    }
    if (found.empty()) {
        return fail("{}: there is no bake here; give a NAME_vat.json, OpenVAT's NAME-remap_info.json, Labs' "
                    "NAME_data.json, or their folder",
                    toText(path));
    }
    return found;
}

} // namespace rigkiln
