#include "core/verify/diagnosis.h"

#include "core/base/parallel.h"
#include "core/verify/plausibility.h"

#include "core/export/open_vat.h"
#include <QFloat16>
#include <algorithm>
#include <ranges>

namespace rigkiln {

namespace {

Finding noMotion(const std::string& file) {
    return {
        "no-motion",
        std::format(
            "\"{}\" has no motion: every frame holds the same pose; check that the clip was active when it was baked",
            file)};
}

Finding reordered(const std::string& file) {
    return {
        "vertices-reordered",
        std::format("the texels of \"{}\" belong to other vertices than those that look them up, so the vertices were "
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
    const float rounding = stream == 0 ? texelRounding(bake.shape(), values, {}) + 1e-3f * magnitude : 0.05f;
    const float tolerance =
        bake.isOurs ? 1e-5f * (magnitude + bake.shape().range.diagonal() / bake.shape().convention().unit) : rounding;
    const float miss = missOf(page, probes, {});
    if (miss <= tolerance) {
        return std::nullopt;
    }
    if (page.isStill(stream)) {
        return noMotion(file);
    }
    const Repair* best = nullptr;
    float least = miss / 3;
    for (const Repair& repair : repairs()) {
        if (const float own = missOf(page, probes, repair); own < 0.8f * least) { // An earlier guess is likelier.
            std::tie(best, least) = std::pair(&repair, own);
        }
    }
    if (best != nullptr) {
        return best->describe(file);
    }
    if (miss > 0.05f * magnitude &&
        areElsewhere(page, probes, static_cast<int>(bake.shape().layout.texelsPerFrame()), tolerance)) {
        return reordered(file);
    }
    if (miss < 0.05f * magnitude) {
        return Finding{"precision-lost", std::format("\"{}\" has lost precision, as by block compression, filtering or "
                                                     "fewer bits; keep it uncompressed and in its own format",
                                                     file)};
    }
    return Finding{"differs",
                   std::format("\"{}\" does not hold what was baked, in a way that matches no known fault", file)};
}

std::optional<Finding> byPlausibility(const StoredBake& bake, const PageTexels& page, const PageFiles& files) {
    const Plausibility plausibility(bake);
    const Oddness found = plausibility.of(page);
    // Each repair, for both textures or for one of them.
    const std::size_t scopes = bake.shape().streamCount > 1 ? 3 : 1;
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
                       std::format("the normals in \"{}\" are not of length 1, in a way that matches no known fault",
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
    const std::vector<glm::vec3> found = takeMeshProbes(bake.shape(), *bake.mesh);
    const auto fits = [&, tolerance = 1e-3f * boundsOf(baked).diagonal()](const Repair& repair) {
        return std::ranges::equal(found, baked, [&](glm::vec3 now, glm::vec3 then) {
            return glm::distance(repair.axes * now, then) <= tolerance;
        });
    };
    if (baked.size() != found.size() || bake.shape().mode == VatMode::RigidBones || fits({})) {
        return std::nullopt;
    }
    if (const auto repair = std::ranges::find_if(repairs(), fits); repair != repairs().end()) {
        return Finding{std::string(repair->fault),
                       std::format("\"{}\" has had its {} changed since it was baked; use the mesh as it was written",
                                   bake.manifest.mesh.name, repair->fault == "rescaled" ? "unit" : "axes")};
    }
    const auto isHalf = [](glm::vec2 uv) { return static_cast<float>(qfloat16(uv.x)) == uv.x; };
    if (std::ranges::all_of(bake.mesh->meshes,
                            [&](const Mesh& mesh) { return std::ranges::all_of(mesh.secondUvs, isHalf); }) &&
        bake.shape().lookups.width > 1024) {
        return halfUvsFault(bake.manifest);
    }
    return reordered(bake.manifest.pages[0].textures[0].name);
}

std::vector<Probe> probesOf(const StoredBake& bake, std::size_t page) {
    std::vector<Probe> probes = probePlaces(bake.shape(), page);
    const std::vector<glm::vec3>& values = bake.manifest.pages[page].probes;
    probes.resize(values.size() == probes.size() ? values.size() : 0);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        probes[i].value = values[i];
    }
    return probes;
}

} // namespace

Result<std::vector<Finding>> diagnose(const StoredBake& bake, std::span<const Probe> known) {
    if (!bake.misfits.empty()) {
        return bake.misfits;
    }
    std::vector<Finding> faults;
    const auto add = [&](const std::optional<Finding>& fault) {
        if (fault && !std::ranges::contains(faults, *fault)) {
            faults.push_back(*fault);
        }
    };
    add(byMeshProbes(bake));
    bool still = true;
    for (std::size_t index = 0; index < bake.shape().pages.size(); ++index) {
        RK_TRY(page, PageTexels::read(bake, index));
        const PageFiles& files = bake.manifest.pages[index];
        still &= page.isStill(0) && (!bake.shape().hasBones() || page.isStill(1));
        const std::vector<Probe> probes = bake.isOurs ? probesOf(bake, index) : std::vector(known.begin(), known.end());
        for (int stream = 0; stream < bake.shape().streamCount; ++stream) {
            std::vector<Probe> own = probes;
            std::erase_if(own, [&](const Probe& probe) { return probe.stream != stream; });
            const bool named = stream == 1 && bake.shape().packed && !faults.empty();
            add(own.empty() || named ? std::nullopt : byProbes(bake, page, own, files.textures[stream].name));
        }
        if (probes.empty() && faults.empty() && !still && !bake.shape().hasBones()) {
            add(byPlausibility(bake, page, files));
        }
    }
    if (still && faults.empty()) {
        add(noMotion(bake.manifest.pages[0].textures[0].name));
    }
    return faults;
}

std::vector<Finding> describeChanges(const StoredBake& bake) {
    std::vector<Finding> findings;
    findings.reserve(bake.changed.size());
    for (const std::string& file : bake.changed) {
        findings.push_back(
            {"changed-file",
             std::format("\"{}\" is {}", file,
                         isFile(bake.folder / toPath(file)) ? "not the file that this bake wrote" : "missing")});
    }
    return findings;
}

} // namespace rigkiln
