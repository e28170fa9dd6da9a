#include "core/baking/inspect/checks.h"

#include "core/assets/deform/deform.h"
#include "core/baking/bake/loops.h"
#include "core/baking/sources/clip_sampler.h"
#include "core/base/length_text.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <algorithm>
#include <numeric>

namespace rigkiln {

namespace {

using Findings = std::vector<Finding>;

std::vector<std::string> labelsOf(const Rig& rig, std::span<const int> nodes) {
    std::vector<std::string> names(nodes.size());
    std::ranges::transform(nodes, names.begin(), [labels = rig.nodeLabels()](int node) { return labels[node]; });
    return names;
}

/// The nodes that move a vertex, themselves or through a child.
std::vector<bool> usedNodes(const Rig& rig) {
    std::vector<bool> used(rig.nodes.size());
    for (const Mesh& mesh : rig.meshes) {
        for (const Influence& influence : mesh.influences.items) {
            if (influence.weight > 0) {
                used[mesh.joints[influence.joint].node] = true;
            }
        }
    }
    for (auto node = std::ssize(rig.nodes) - 1; node >= 0; --node) {
        if (used[node] && rig.nodes[node].parent >= 0) {
            used[rig.nodes[node].parent] = true;
        }
    }
    return used;
}

void checkNodes(const Rig& rig, Findings& findings) {
    const std::vector<bool> used = usedNodes(rig);
    std::vector<int> unused = rig.jointNodes();
    std::erase_if(unused, [&](int node) { return used[node]; });

    std::vector<int> mirrored;
    std::vector<int> sheared;
    const std::vector<glm::mat4> world = worldMatrices(rig, restPose, 0);
    const auto isMirrored = [&](int node) { return node >= 0 && glm::determinant(glm::dmat3(world[node])) < 0; };
    const auto isSheared = [&](int node) {
        const auto cosine = [&](int a, int b) {
            return std::abs(glm::dot(unitOr(world[node][a]), unitOr(world[node][b])));
        };
        return node >= 0 &&
               std::max({cosine(0, 1), cosine(1, 2), cosine(2, 0)}) > 0.01f; // The limit is about half a degree.
    };
    for (int node = 0; node < std::ssize(rig.nodes); ++node) {
        // A mirror is reported only where it starts, since the children inherit it.
        if (used[node] && isMirrored(node) && !isMirrored(rig.nodes[node].parent)) {
            mirrored.push_back(node);
        }
        if (used[node] && isSheared(node) && !isSheared(rig.nodes[node].parent)) {
            sheared.push_back(node);
        }
    }

    const auto report = [&](FindingCode code, std::span<const int> nodes, std::string_view noun,
                            std::string_view what) {
        if (!nodes.empty()) {
            findings.push_back(
                {code,
                 formatted("{} {}: {}", counted(std::ssize(nodes), noun), what, listed(labelsOf(rig, nodes))),
                 {.node = nodes[0]}});
        }
    };
    report("unused-joints", unused, "joint", "that no vertex is weighted to");
    report("mirrored-transform", mirrored, "node",
           "with a mirrored (negative) scale, which some engines draw inside out");
    report("sheared-transform", sheared, "node", "with a sheared transform, which an engine's bones cannot have");
}

void checkTriangles(const Rig& rig, Findings& findings) {
    for (int index = 0; index < std::ssize(rig.meshes); ++index) {
        const Mesh& mesh = rig.meshes[index];
        int count = 0;
        int first = -1;
        for (std::size_t i = 0; i < mesh.indices.size() && !mesh.isDynamic(); i += 3) {
            const glm::dvec3 a = mesh.positions[mesh.indices[i + 1]] - mesh.positions[mesh.indices[i]];
            const glm::dvec3 b = mesh.positions[mesh.indices[i + 2]] - mesh.positions[mesh.indices[i]];
            // A triangle is degenerate if it is thinner than the rounding of its own edges.
            if (glm::length(glm::cross(a, b)) <= 1e-7 * (glm::dot(a, a) + glm::dot(b, b)) && count++ == 0) {
                first = static_cast<int>(mesh.indices[i]);
            }
        }
        if (count > 0) {
            findings.push_back({"degenerate-triangles",
                                formatted("mesh \"{}\" has {} with no area", mesh.name, counted(count, "triangle")),
                                {.mesh = index, .vertex = first}});
        }
    }
}

/// Each vertex with only its four heaviest influences, scaled to the same sum.
Mesh cutToFour(Mesh mesh) {
    PerVertex<Influence> kept;
    std::vector<glm::vec3> points;
    for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
        const std::span<const Influence> all = mesh.influences.of(vertex);
        std::vector<std::size_t> order(all.size());
        std::ranges::iota(order, 0);
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return all[i].weight; });
        const auto sumOf = [&] {
            return std::ranges::fold_left(order, 0.0f, [&](float sum, std::size_t i) { return sum + all[i].weight; });
        };
        const float whole = sumOf();
        order.resize(std::min<std::size_t>(order.size(), 4));
        const float scale = whole > 0 ? whole / sumOf() : 1;
        for (const std::size_t i : order) {
            kept.items.push_back({all[i].joint, all[i].weight * scale});
            if (mesh.isPointSkinned()) {
                points.push_back(mesh.points[mesh.influences.first[vertex] + i]);
            }
        }
        kept.endVertex();
    }
    mesh.influences = std::move(kept);
    mesh.points = std::move(points);
    return mesh;
}

Result<> checkInfluences(const Rig& rig, int index, Findings& findings, const Progress& progress) {
    const Mesh& mesh = rig.meshes[index];
    std::vector<int> crowded(mesh.positions.size());
    std::ranges::iota(crowded, 0);
    std::erase_if(crowded, [&](int vertex) { return mesh.influences.of(vertex).size() <= 4; });
    if (crowded.empty()) {
        return {};
    }
    const Mesh cut = cutToFour(mesh);
    // This limits the work to about a second.
    const auto maximum = std::max<std::int64_t>(
        8'000'000 / (std::ssize(crowded) + 20 * std::ssize(rig.nodes)) / (std::ssize(rig.clips) + 1), 2);
    std::vector<std::pair<float, RigLocation>> worst(rig.clips.size() + 1, {-1, {}});
    Tally tally(progress, worst.size());
    const Result<> measured = parallelTry(worst.size(), [&](std::size_t i) {
        const int clip = static_cast<int>(i) - 1;
        const float duration = clip == restPose ? 0 : rig.clips[clip].duration;
        const auto frames = static_cast<int>(std::min(frameCountFor(duration, BakeSettings::usualFps), maximum));
        for (int frame = 0; frame < frames; ++frame) {
            const float time = frameTime(frame, frames, duration);
            const MeshPose pose = std::move(evaluatePose(rig, clip, time)[index]);
            for (const int vertex : crowded) {
                if (const float apart = glm::distance(deformVertex(mesh, pose, vertex).position,
                                                      deformVertex(cut, pose, vertex).position);
                    apart > worst[i].first) {
                    worst[i] = {apart, {.mesh = index, .vertex = vertex, .clip = clip, .time = time}};
                }
            }
        }
        return tally.add();
    });
    RK_CHECK(measured);
    const auto [cost, location] = std::ranges::max(worst, {}, &std::pair<float, RigLocation>::first);
    findings.push_back(
        {"over-four-influences",
         formatted(
             "mesh \"{}\" has {} with more than four influences; an engine that keeps four moves them by up to {}",
             mesh.name, counted(std::ssize(crowded), "vertex", "vertices"), millimetres(cost)),
         location});
    return {};
}

/// The vertex that ends a clip section furthest from where it began.
RigLocation seamOf(const Rig& rig, ClipSection section) {
    section.inPlace = true;
    const ClipSampler sampler(rig, section);
    const std::vector<PosedMesh> first = deformRig(rig, sampler.pose(0));
    const std::vector<PosedMesh> last = deformRig(rig, sampler.pose(section.duration()));
    RigLocation location{.clip = section.clip, .time = section.duration()};
    float widest = -1;
    for (int mesh = 0; mesh < std::ssize(first); ++mesh) {
        for (int vertex = 0; vertex < std::ssize(first[mesh].positions); ++vertex) {
            if (const float apart = glm::distance(first[mesh].positions[vertex], last[mesh].positions[vertex]);
                apart > widest) {
                std::tie(widest, location.mesh, location.vertex) = std::tie(apart, mesh, vertex);
            }
        }
    }
    return location;
}

Result<> checkLoops(const Rig& rig, Findings& findings) {
    // The least rate and the largest page, so that no rig is refused for its size.
    RK_TRY(plan, planBake(rig, {.fps = 1e-6f, .maxSize = maxTextureSize, .tangents = Switch::Off}));
    RK_TRY(sections, chooseSections(plan));
    for (Finding& finding : findClipFaults(plan.descriptor, *plan.source, sections)) {
        finding.location =
            finding.code == "loop-seam" ? seamOf(rig, sections[finding.location.clip]) : finding.location;
        findings.push_back(std::move(finding));
    }
    return {};
}

} // namespace

std::optional<Finding> findImplausibleScale(const Box& rest) {
    const float size = rest.longestSide();
    if (size > largestPlausibleSize || (size > 0 && size < 0.02f)) {
        return Finding{"implausible-scale",
                       formatted("the rig is {} across; if that is wrong, set its unit in the Rig panel or with --unit",
                                 lengthText(size))};
    }
    return std::nullopt;
}

Result<std::vector<Finding>> checkRig(const Rig& rig, const Progress& progress) {
    Findings findings;
    if (const std::optional<Finding> scale = findImplausibleScale(boundsOf(deformRig(rig, evaluatePose(rig))))) {
        findings.push_back(*scale);
    }
    for (int mesh = 0; mesh < std::ssize(rig.meshes); ++mesh) {
        RK_CHECK(checkInfluences(rig, mesh, findings, progress));
    }
    checkNodes(rig, findings);
    checkTriangles(rig, findings);
    if (!rig.clips.empty()) {
        RK_CHECK(checkLoops(rig, findings));
    }
    return findings;
}

} // namespace rigkiln
