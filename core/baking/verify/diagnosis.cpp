#include "core/baking/verify/diagnosis.h"

#include "core/baking/files/open_vat_export.h"
#include "core/baking/verify/plausibility.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <QFloat16>

#include <algorithm>
#include <ranges>

namespace rigkiln {

namespace {

Finding noMotion(const std::string& file) {
    return {
        "no-motion",
        formatted(
            "\"{}\" has no motion: every frame holds the same pose; check that the clip was active when it was baked",
            file)};
}

Finding reordered(const std::string& file) {
    return {
        "vertices-reordered",
        formatted("the texels of \"{}\" belong to other vertices than those that look them up, so the vertices were "
                  "reordered or welded; use the mesh that was baked with it, with its second UV set untouched",
                  file)};
}

/// The mean distance of a stream's probes from their values.
float missOf(const PageTexels& page, std::span<const Probe> probes, const Repair& repair) {
    float sum = 0;
    for (const Probe& probe : probes) {
        sum += glm::distance(page.at(probe.stream, probe.frame, probe.texel, repair), probe.value);
    }
    return std::isfinite(sum) ? sum / static_cast<float>(probes.size()) : INFINITY;
}

/// Whether nearly every probe's value is in its frame, at some texel.
bool areElsewhere(const PageTexels& page, std::span<const Probe> probes, int texels, float tolerance) {
    return 10 * std::ranges::count_if(probes,
                                      [&](const Probe& probe) {
                                          return std::ranges::any_of(std::views::iota(0, texels), [&](int texel) {
                                              return glm::distance(page.at(probe.stream, probe.frame, texel),
                                                                   probe.value) <= tolerance;
                                          });
                                      }) >
           9 * std::ssize(probes);
}

std::optional<Finding> byProbes(const StoredBake& bake, const PageTexels& page, std::span<const Probe> probes,
                                const std::string& file) {
    const int stream = probes[0].stream;
    Box values;
    std::ranges::for_each(probes, [&](const Probe& probe) { values.add(probe.value); });
    const float magnitude = glm::length(glm::max(-values.min, values.max));
    // The manifest's probes are exact. The rig's miss by the format's rounding, and by another program's arithmetic.
    const float rounding = stream == 0 ? texelRounding(bake.descriptor(), values, {}) + 1e-3f * magnitude : 0.05f;
    const float tolerance =
        bake.isOurs ? 1e-5f * (magnitude + bake.descriptor().range.diagonal() / bake.descriptor().convention->unit)
                    : rounding;
    const float miss = missOf(page, probes, {});
    if (miss <= tolerance) {
        return std::nullopt;
    }
    if (page.isStill(stream)) {
        return noMotion(file);
    }
    const Repair* best = nullptr;
    float minimum = miss / 3;
    for (const Repair& repair : repairs()) {
        if (const float own = missOf(page, probes, repair); own < 0.8f * minimum) { // An earlier guess is likelier.
            std::tie(best, minimum) = std::pair(&repair, own);
        }
    }
    if (best != nullptr) {
        return best->describe(file);
    }
    if (miss > 0.05f * magnitude &&
        areElsewhere(page, probes, static_cast<int>(bake.descriptor().layout.texelsPerFrame()), tolerance)) {
        return reordered(file);
    }
    if (miss < 0.05f * magnitude) {
        return Finding{"precision-lost", formatted("\"{}\" has lost precision, as by block compression, filtering or "
                                                   "fewer bits; keep it uncompressed and in its own format",
                                                   file)};
    }
    return Finding{"differs",
                   formatted("\"{}\" does not hold what was baked, in a way that matches no known fault", file)};
}

std::optional<Finding> byPlausibility(const StoredBake& bake, const PageTexels& page, const PageFiles& files) {
    const Plausibility plausibility(bake);
    const DistortionScore found = plausibility.of(page);
    // Each repair is tried on both textures, and on each alone.
    const std::size_t scopes = bake.descriptor().streamCount > 1 ? 3 : 1;
    std::vector<float> totals(repairs().size() * scopes);
    parallelEach(totals.size(), [&](std::size_t i) {
        const Repair& repair = repairs()[i / scopes];
        totals[i] =
            plausibility.of(page, i % scopes == 2 ? Repair() : repair, i % scopes == 1 ? Repair() : repair).total();
    });
    // Shrinking any motion lessens its strain, so only a mesh that is torn apart is taken to have been rescaled.
    for (std::size_t i = 0; i < totals.size() && found.strain < 1; ++i) {
        totals[i] = repairs()[i / scopes].fault == "rescaled" ? INFINITY : totals[i];
    }
    std::size_t best = 0;
    for (std::size_t i = 1; i < totals.size(); ++i) {
        best = totals[i] < 0.9f * totals[best] ? i : best;
    }
    // Without normals there is only strain to go by, and a sound bake may have plenty.
    const float clearly = scopes > 1 || repairs()[best].fault != "axes-swapped" ? 0.6f : 0.3f;
    if (totals[best] < clearly * found.total() && totals[best] < found.total() - 0.04f && totals[best] < 0.5f) {
        return repairs()[best / scopes].describe(files.textures[best % scopes == 2 ? 1 : 0].name);
    }
    if (found.unlength > 0.1f) {
        return Finding{"differs",
                       formatted("the normals in \"{}\" are not of length 1, in a way that matches no known fault",
                                 files.textures[1].name)};
    }
    if (found.skew > 0.15f || (found.scatter > 0.6f && found.strain > 0.4f)) {
        return reordered(files.textures[0].name);
    }
    return std::nullopt;
}

/// Rigid bones are looked up by bone, so their mesh may be in any order.
std::optional<Finding> byMeshProbes(const StoredBake& bake) {
    const std::vector<glm::vec3>& baked = bake.manifest.meshProbes;
    const std::vector<glm::vec3> found = takeMeshProbes(bake.descriptor(), *bake.mesh);
    const auto fits = [&, tolerance = 1e-3f * boundsOf(baked).diagonal()](const Repair& repair) {
        return std::ranges::equal(found, baked, [&](glm::vec3 now, glm::vec3 then) {
            return glm::distance(repair.axes * now, then) <= tolerance;
        });
    };
    if (baked.size() != found.size() || !bake.descriptor().traits().hasVertexLookups || fits({})) {
        return std::nullopt;
    }
    if (const auto repair = std::ranges::find_if(repairs(), fits); repair != repairs().end()) {
        return Finding{repair->fault,
                       formatted("\"{}\" has had its {} changed since it was baked; use the mesh as it was written",
                                 bake.manifest.mesh.name, repair->fault == "rescaled" ? "unit" : "axes")};
    }
    const auto isHalf = [](glm::vec2 uv) { return static_cast<float>(qfloat16(uv.x)) == uv.x; };
    if (std::ranges::all_of(bake.mesh->meshes,
                            [&](const Mesh& mesh) { return std::ranges::all_of(mesh.lookups, isHalf); }) &&
        bake.descriptor().lookups.width > 1024) {
        return halfUvsFault(bake.manifest);
    }
    return reordered(bake.manifest.pages[0].textures[0].name);
}

/// Whether a row of positions is blank though its neighbours in time are far from it. A sound row is blank only where
/// all its vertices have moved alike to a corner of the range, and they get there in steps like any others.
bool jumpsToBlank(const PageTexels& page, const VatDescriptor& descriptor, int frame, int row, int count) {
    const auto distance = [&](int a, int b) {
        float sum = 0;
        for (int texel = row * descriptor.layout.width; texel < row * descriptor.layout.width + count; ++texel) {
            sum += glm::distance(page.at(0, a, texel), page.at(0, b, texel));
        }
        return sum / static_cast<float>(count);
    };
    const FrameRange clip = descriptor.clips[descriptor.clipOf(frame)].frames;
    const bool isRestPose =
        glm::length(page.at(0, frame, row * descriptor.layout.width)) < 1e-3f * descriptor.range.diagonal();
    return !isRestPose && std::ranges::any_of(std::array{-1, 1}, [&](int step) {
        const int further = frame + 2 * step;
        return further >= clip.first && further < clip.end() &&
               distance(frame, frame + step) >
                   4 * distance(frame + step, further) + 0.05f * descriptor.range.diagonal();
    });
}

/// Some exporters and image editors lose a row of a texture, which then reads as black or white.
std::optional<Finding> byBlankRows(const StoredBake& bake, const PageTexels& page, const PageFiles& files) {
    const VatDescriptor& descriptor = bake.descriptor();
    std::vector<int> used(
        descriptor.layout.rowsPerFrame); // The texels of each row, up to the last that a vertex looks up.
    for (const Mesh& mesh : bake.mesh->meshes) {
        for (const glm::vec2& uv : mesh.lookups) {
            const glm::ivec2 texel = descriptor.lookups.texelAt(uv);
            used[texel.y] = std::max(used[texel.y], texel.x + 1);
        }
    }
    for (int frame = 0; frame < descriptor.frameCount(); ++frame) {
        for (int row = 0; row < std::ssize(used); ++row) {
            for (int stream = 0; stream < descriptor.streamCount && used[row] >= 3; ++stream) {
                // No normal of length 1 is stored as black or white.
                if (page.isBlank(stream, frame, row, used[row]) &&
                    (stream > 0 || jumpsToBlank(page, descriptor, frame, row, used[row]))) {
                    return Finding{
                        "blank-row",
                        formatted("row {} of \"{}\" is blank, which spoils frame {}; export the texture again",
                                  descriptor.rowOf(descriptor.pages[0], stream, frame, row),
                                  files.textures[stream].name, frame)};
                }
            }
        }
    }
    return std::nullopt;
}

std::vector<Probe> probesOf(const StoredBake& bake, std::size_t page) {
    std::vector<Probe> probes = probePlaces(bake.descriptor(), page);
    const std::vector<glm::vec3>& values = bake.manifest.pages[page].probes;
    probes.resize(values.size() == probes.size() ? values.size() : 0);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        probes[i].value = values[i];
    }
    return probes;
}

/// The pages of a packed bake were judged as they were read.
std::vector<Finding> diagnosePacked(const StoredBake& bake) {
    const bool hasOnePose = bake.descriptor().clips.size() == 1 && bake.packed->valuesIn(0).count == 0 &&
                            !bake.descriptor().contents.isDynamic();
    return hasOnePose ? std::vector{noMotion(bake.manifest.pages[0].textures[0].name)} : std::vector<Finding>();
}

} // namespace

Result<std::vector<Finding>> diagnose(const StoredBake& bake, std::span<const Probe> known) {
    if (!bake.misfits.empty()) {
        return bake.misfits;
    }
    if (bake.packed) {
        return diagnosePacked(bake);
    }
    std::vector<Finding> faults;
    const auto add = [&](const std::optional<Finding>& fault) {
        if (fault && !std::ranges::contains(faults, *fault)) {
            faults.push_back(*fault);
        }
    };
    add(byMeshProbes(bake));
    bool still = true;
    std::optional<PageTexels> firstPage; // It is kept only while all frames so far have been the same.
    for (std::size_t index = 0; index < bake.descriptor().pages.size(); ++index) {
        RK_TRY(page, PageTexels::read(bake, index));
        const PageFiles& files = bake.manifest.pages[index];
        const PageTexels& first = firstPage ? *firstPage : page;
        const bool secondIsNormals = bake.descriptor().traits().storesNormals;
        still = still && page.repeats(0, first) && (secondIsNormals || page.repeats(1, first));
        firstPage = still ? std::optional(first) : std::nullopt;
        const std::vector<Probe> probes = bake.isOurs ? probesOf(bake, index) : std::vector(known.begin(), known.end());
        for (int stream = 0; stream < bake.descriptor().streamCount; ++stream) {
            std::vector<Probe> own = probes;
            std::erase_if(own, [&](const Probe& probe) { return probe.stream != stream; });
            const bool named = stream == 1 && bake.descriptor().packed && !faults.empty();
            add(own.empty() || named ? std::nullopt : byProbes(bake, page, own, files.textures[stream].name));
        }
        if (probes.empty() && faults.empty() && !still && bake.descriptor().traits().storesDeltas) {
            add(byPlausibility(bake, page, files));
        }
        if (!bake.isOurs && faults.empty()) {
            add(byBlankRows(bake, page, files));
        }
    }
    if (still && faults.empty()) {
        add(noMotion(bake.manifest.pages[0].textures[0].name));
    }
    return faults;
}

std::vector<Finding> describeWrongKeys(const Manifest& manifest) {
    if (manifest.wrongKeys.empty()) {
        return {};
    }
    const std::string more =
        manifest.wrongKeys.size() > 1
            ? formatted(", and {} wrong", counted(std::ssize(manifest.wrongKeys) - 1, "more key is", "more keys are"))
            : "";
    return {{"wrong-manifest", formatted("engines would play it wrongly: in the manifest, {}{}; bake it again",
                                         manifest.wrongKeys[0], more)}};
}

std::vector<Finding> describeChanges(const Path& folder, std::span<const std::string> changed) {
    std::vector<Finding> findings;
    findings.reserve(changed.size());
    for (const std::string& file : changed) {
        findings.push_back(
            {"changed-file",
             formatted("\"{}\" is {}", file,
                       isFile(folder / toPath(file)) ? "not the file that this bake wrote" : "missing")});
    }
    return findings;
}

} // namespace rigkiln
