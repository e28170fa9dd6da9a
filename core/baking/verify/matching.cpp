#include "core/baking/verify/matching.h"

#include "core/base/point_finder.h"
#include "core/base/text.h"

#include <algorithm>
#include <numeric>

namespace rigkiln {

namespace {

std::vector<int> matchMeshes(const Rig& baked, const Rig& rig) {
    std::vector<int> all(rig.meshes.size());
    std::ranges::iota(all, 0);
    std::vector<int> named = all;
    std::erase_if(named,
                  [&](int mesh) { return !std::ranges::contains(baked.meshes, rig.meshes[mesh].name, &Mesh::name); });
    return named.size() == baked.meshes.size() ? named : all;
}

Result<std::vector<ClipSection>> matchClips(const StoredBake& bake, const AnimationSource& source) {
    std::vector<ClipSection> sections;
    const std::vector<std::string> labels = source.clipLabels();
    for (VatClip clip : bake.descriptor().clips) {
        if (!bake.isOurs) { // Its frames are taken to span the whole of the rig's clip.
            const bool inOrder =
                !std::ranges::contains(labels, clip.name) && labels.size() == bake.descriptor().clips.size();
            RK_TRY(index, inOrder ? static_cast<int>(sections.size()) : findName(labels, clip.name, "clip"));
            clip.name = labels[index];
            RK_TRY(duration, source.duration(index));
            clip.duration = duration;
        }
        RK_TRY(section, source.sectionOf(clip, bake.descriptor().rootMotion));
        sections.push_back(section);
    }
    return sections;
}

/// For each of `wanted`, the nearest of `points` within `tolerance`; nothing if one has none.
std::optional<std::vector<int>> matchPoints(std::span<const glm::vec3> wanted, std::span<const glm::vec3> points,
                                            float tolerance) {
    const PointFinder finder(points);
    std::vector<int> found;
    for (const glm::vec3& place : wanted) {
        const std::optional<std::size_t> nearest = finder.nearest(place, tolerance);
        if (!nearest) {
            return std::nullopt;
        }
        found.push_back(static_cast<int>(*nearest));
    }
    return found;
}

} // namespace

Result<Match> matchRig(const StoredBake& bake, const BakeInput& input) {
    const std::vector<int> meshes = matchMeshes(*bake.mesh, *input.rig);
    // The tangents of 0.1.0, whose bakes have no coverage, were not those of MikkTSpace, and are left unchecked.
    const bool hasTangents = bake.manifest.coverage && std::ranges::none_of(bake.mesh->meshes, [](const Mesh& mesh) {
                                 return mesh.tangents.empty();
                             });
    RK_TRY(opened, openSource(input, meshes, hasTangents ? Switch::On : Switch::Off));
    const AnimationSource& source = *opened;
    RK_TRY(sections, matchClips(bake, source));
    Match match{opened, meshes, std::move(sections)};
    std::vector<glm::vec3> wanted;
    for (const Mesh& mesh : bake.mesh->meshes) {
        wanted.insert(wanted.end(), mesh.positions.begin(), mesh.positions.end());
    }
    const bool asMany = wanted.size() == source.vertexCount();
    if (asMany && bake.isOurs && !std::ranges::contains(bake.changed, bake.manifest.mesh.name)) {
        return match;
    }

    // Another tool's mesh is at rest, or in the first frame.
    FrameBlock first;
    source.sample(std::array{Instant{match.sections.data(), 0}}, first, 0);
    const float tolerance = 1e-4f * source.restBounds().diagonal();
    for (const float moved : {0.0f, 1.0f}) {
        std::vector<glm::vec3> points(source.vertexCount());
        for (std::size_t i = 0; i < points.size(); ++i) {
            points[i] = source.rest(0).at(i) + moved * glm::vec3(first.texel(0, 0, i));
        }
        if (std::ranges::equal(wanted, points,
                               [&](glm::vec3 a, glm::vec3 b) { return glm::distance(a, b) <= tolerance; })) {
            return match;
        }
        if (std::optional<std::vector<int>> found = matchPoints(wanted, points, tolerance)) {
            match.rigVertices = std::move(*found);
            return match;
        }
    }
    return different(formatted("the vertices of \"{}\" are not those of \"{}\", at rest or in the first frame; is it "
                               "the right rig, in the same axes and units?",
                               bake.manifest.mesh.name, source.name()));
}

} // namespace rigkiln
