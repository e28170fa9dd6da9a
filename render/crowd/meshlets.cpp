#include "render/crowd/meshlets.h"

#include "core/playback/frame/curvature.h"
#include "render/crowd/clip_atlas.h"
#include "render/model/mesh_streams.h"
#include "render/model/uniforms.h"

#include <meshoptimizer.h>

namespace rigkiln::gpu {

namespace {

constexpr std::size_t pointsEach = 256;
constexpr std::size_t trianglesEach = 512; ///< A meshlet's places for triangles; the last holds the counts.
constexpr std::size_t maxSampledTriangles = 508;

/// The triangles of one tier, from all its meshes.
struct Soup {
    std::vector<glm::uvec4> points;
    std::vector<std::uint32_t> corners;
    std::vector<glm::uvec4> sources;
    std::vector<bool> doubleSided;
};

class Builder {
public:
    Builder(const CrowdAssets& crowdAssets, const Rig& rig, Meshlets& out) : rig_(rig), out_(out) {
        for (int mesh = 0; mesh < std::ssize(rig.meshes); ++mesh) {
            addVertices(rig.meshes[mesh], texelsOf(crowdAssets, mesh));
            sets_.push_back(textureSetOf(crowdAssets, mesh));
        }
        if (out.textureSets.empty()) {
            out.textureSets.push_back(0);
        }
    }

    Meshlets::Range add(const Lod& lod, int firstMesh, int tier) {
        const auto first = static_cast<std::uint32_t>(points.size() / pointsEach);
        const Soup soup = gather(lod, firstMesh, tier);
        if (tier == impostorTier) {
            addImpostors(soup);
        } else if (!soup.corners.empty()) {
            split(soup);
        }
        return {first, static_cast<std::uint32_t>(points.size() / pointsEach) - first};
    }

    std::vector<glm::uvec4> points;
    std::vector<std::uint32_t> triangles;
    std::vector<glm::uvec4> sources;
    std::vector<glm::uvec4> vertices;

private:
    void addVertices(const Mesh& mesh, std::span<const std::uint32_t> texels) {
        out_.firstVertices.push_back(static_cast<int>(vertices.size() / 4));
        const std::vector<float> curvature = curvatures({mesh.positions, mesh.normals}, mesh.indices);
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            const glm::vec4 uv = mesh.uvPairAt(i);
            vertices.emplace_back(glm::floatBitsToUint(mesh.positions[i]), texels[i]);
            vertices.push_back(glm::floatBitsToUint(glm::vec4(mesh.normals[i], uv.x)));
            vertices.push_back(
                glm::floatBitsToUint(glm::vec4(mesh.colours.empty() ? glm::vec3(1) : mesh.colours[i], uv.y)));
            vertices.push_back(glm::floatBitsToUint(glm::vec4(uv.z, uv.w, curvature[i], 0)));
        }
    }

    /// Returns the index of a mesh's set of textures. A mesh with no textures can go with any set.
    std::uint32_t textureSetOf(const CrowdAssets& crowdAssets, int mesh) {
        const auto slotsOf = [&](int index) {
            return mapsOf(rig_.materials[rig_.meshes[index].material], (*crowdAssets.tints)[index]);
        };
        if (std::ranges::max(slotsOf(mesh)) < 0) {
            return 0;
        }
        const auto set = std::ranges::find(out_.textureSets, slotsOf(mesh), slotsOf) - out_.textureSets.begin();
        if (set == std::ssize(out_.textureSets)) {
            out_.textureSets.push_back(mesh);
        }
        return static_cast<std::uint32_t>(set);
    }

    [[nodiscard]] Soup gather(const Lod& lod, int firstMesh, int tier) const {
        Soup soup;
        for (const LodPart& part : lod.parts) {
            const int mesh = firstMesh + part.mesh;
            const std::uint32_t base = out_.firstVertices[mesh];
            if (!suitsCompute(rig_, mesh, tier)) {
                continue;
            }
            for (std::size_t i = 0; i < part.indices.size(); i += 3) {
                soup.sources.emplace_back(base + part.indices[i], base + part.indices[i + 1],
                                          base + part.indices[i + 2], mesh | sets_[mesh] << 20);
                soup.doubleSided.push_back(rig_.materials[rig_.meshes[mesh].material].doubleSided);
            }
            for (const std::uint32_t corner : part.corners) {
                soup.corners.push_back(static_cast<std::uint32_t>(soup.points.size()) + corner);
            }
            for (const std::uint32_t point : part.points) {
                soup.points.push_back(vertices[4 * (base + point)]);
            }
        }
        return soup;
    }

    void addTriangle(const Soup& soup, std::size_t triangle, glm::uvec3 corners) {
        triangles.push_back(corners.x | corners.y << 8 | corners.z << 16 | (soup.doubleSided[triangle] ? 1U << 24 : 0));
        sources.push_back(soup.sources[triangle]);
    }

    /// Pads the meshlet to its full size.
    void close() {
        const std::size_t count = (points.size() + pointsEach - 1) / pointsEach;
        const std::size_t counts = (points.size() - (count - 1) * pointsEach) | triangles.size() % trianglesEach << 16;
        points.resize(count * pointsEach);
        triangles.resize(count * trianglesEach);
        triangles.back() = static_cast<std::uint32_t>(counts);
        sources.resize(count * trianglesEach);
    }

    void addImpostors(const Soup& soup) {
        points.append_range(soup.points);
        for (std::uint32_t copy = 0; copy < Meshlets::impostorsEach; ++copy) {
            addTriangle(soup, 0, {0, 1, 2});
        }
        close();
    }

    void split(const Soup& soup) {
        std::vector<meshopt_Meshlet> meshlets(
            meshopt_buildMeshletsBound(soup.corners.size(), pointsEach, maxSampledTriangles));
        std::vector<unsigned> used(soup.corners.size());
        std::vector<unsigned char> local(soup.corners.size());
        meshlets.resize(meshopt_buildMeshlets(meshlets.data(), used.data(), local.data(), soup.corners.data(),
                                              soup.corners.size(), reinterpret_cast<const float*>(soup.points.data()),
                                              soup.points.size(), sizeof(glm::uvec4), pointsEach, maxSampledTriangles,
                                              0));
        // meshoptimizer does not say where a triangle came from, so its corners do. Of two alike, the first would win.
        using Corners = std::array<std::uint32_t, 3>;
        std::vector<std::pair<Corners, std::size_t>> known;
        known.reserve(soup.sources.size());
        for (std::size_t i = 0; i < soup.sources.size(); ++i) {
            known.emplace_back(Corners{soup.corners[3 * i], soup.corners[3 * i + 1], soup.corners[3 * i + 2]}, i);
        }
        std::ranges::sort(known);
        for (const meshopt_Meshlet& meshlet : meshlets) {
            const std::span own = std::span(used).subspan(meshlet.vertex_offset, meshlet.vertex_count);
            std::ranges::transform(own, std::back_inserter(points), [&](unsigned point) { return soup.points[point]; });
            for (std::size_t i = 0; i < meshlet.triangle_count; ++i) {
                const unsigned char* at = &local[meshlet.triangle_offset + 3 * i];
                const auto found = std::ranges::lower_bound(
                    known, std::pair{Corners{own[at[0]], own[at[1]], own[at[2]]}, std::size_t{0}});
                addTriangle(soup, found->second, {at[0], at[1], at[2]});
            }
            close();
        }
    }

    const Rig& rig_;
    Meshlets& out_;
    std::vector<std::uint32_t> sets_; ///< The index of each mesh's set of textures.
};

} // namespace

Meshlets::Meshlets(Device& device, const CrowdAssets& crowdAssets, const Rig& rig) {
    Builder builder(crowdAssets, rig, *this);
    for (const auto& character : crowdAssets.characters) {
        const int firstMesh = crowdAssets.firstMeshes[ranges.size()];
        std::array<Range, tierCount>& own = ranges.emplace_back();
        for (int tier = 1; tier < tierCount; ++tier) {
            own[tier] = character->hasTier(tier) ? builder.add(character->lod(tier), firstMesh, tier) : Range();
        }
        own[skinnedTier] = own[1];
    }
    verticesAt = static_cast<std::uint32_t>(builder.sources.size());
    builder.sources.insert(builder.sources.end(), builder.vertices.begin(), builder.vertices.end());
    points = device.filled<glm::uvec4>(QRhiBuffer::StorageBuffer, builder.points);
    triangles = device.filled<std::uint32_t>(QRhiBuffer::StorageBuffer, builder.triangles);
    sources = device.filled<glm::uvec4>(QRhiBuffer::StorageBuffer, builder.sources);
}

} // namespace rigkiln::gpu
