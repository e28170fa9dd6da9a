#include "core/documents/samples/clay.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <glm/ext/matrix_int3x3.hpp>
#include <meshoptimizer.h>

#include <algorithm>
#include <map>
#include <unordered_map>

namespace rigkiln {
namespace {

/// Returns the vector from the lump's axis to `point`, and the lump's radius there, both with its stretch
/// undone.
std::pair<glm::vec3, float> fromAxis(const Lump& lump, glm::vec3 point) {
    const glm::vec3 p = (point - lump.from) / lump.stretch;
    const glm::vec3 axis = (lump.to - lump.from) / lump.stretch;
    const float along = glm::clamp(glm::dot(p, axis) / std::max(glm::dot(axis, axis), 1e-12f), 0.0f, 1.0f);
    return {p - axis * along, glm::mix(lump.fromRadius, lump.toRadius, along)};
}

glm::vec3 slope(const Clay& clay, glm::vec3 point, float step) {
    glm::vec3 sum(0);
    for (const glm::vec3 corner :
         {glm::vec3(1, 1, 1), glm::vec3(1, -1, -1), glm::vec3(-1, 1, -1), glm::vec3(-1, -1, 1)}) {
        sum += corner * clay.distance(point + corner * step);
    }
    return sum / (4 * step);
}

/// The clay's distances on a grid, meshed as surface nets: a vertex in each cell that the surface crosses, and a
/// quad around each edge that it crosses.
class Grid {
public:
    Grid(const Clay& clay, float cell) : clay_(clay), cell_(cell) {
        Box box;
        for (const Lump& lump : clay.lumps) {
            const glm::vec3 reach = lump.stretch * std::max(lump.fromRadius, lump.toRadius) + lump.blend / 2 + 2 * cell;
            if (!lump.carves) {
                box.add(Box{glm::min(lump.from, lump.to) - reach, glm::max(lump.from, lump.to) + reach});
            }
        }
        size_ = glm::ivec3(box.size() / cell) + 2;
        origin_ = box.centre() - glm::vec3(size_ - 1) * (cell / 2);
        distances_.resize(index(size_ - 1) + 1);
        parallelEach(size_.z, [&](std::size_t z) { sampleLayer(static_cast<int>(z)); });
    }

    Mesh mesh() {
        for (int z = 1; z + 1 < size_.z; ++z) {
            for (int y = 1; y + 1 < size_.y; ++y) {
                for (int x = 1; x + 1 < size_.x; ++x) {
                    addQuads({x, y, z});
                }
            }
        }
        mesh_.normals.resize(mesh_.positions.size());
        parallelRuns(mesh_.positions.size(), 1024, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                settle(mesh_.positions[i], mesh_.normals[i]);
            }
        });
        return std::move(mesh_);
    }

private:
    [[nodiscard]] std::size_t index(glm::ivec3 at) const {
        return (std::size_t{1} * at.z * size_.y + at.y) * size_.x + at.x;
    }

    /// Only signs matter, so the points that a distance proves to be on the same side are not evaluated.
    void sampleLayer(int z) {
        for (int y = 0; y < size_.y; ++y) {
            for (int x = 0; x < size_.x;) {
                const float distance = clay_.distance(origin_ + glm::vec3(x, y, z) * cell_);
                const int count = std::min(1 + static_cast<int>(0.8f * std::abs(distance) / cell_), size_.x - x);
                std::fill_n(&distances_[index({x, y, z})], count, distance);
                x += count;
            }
        }
    }

    void addQuads(glm::ivec3 at) {
        const bool inside = distances_[index(at)] < 0;
        for (int axis = 0; axis < 3; ++axis) {
            const glm::imat3x3 unit(1);
            if (inside == (distances_[index(at + unit[axis])] < 0)) {
                continue;
            }
            const glm::ivec3 u = unit[(axis + (inside ? 1 : 2)) % 3];
            const glm::ivec3 v = unit[(axis + (inside ? 2 : 1)) % 3];
            const std::array quad{vertexIn(at), vertexIn(at - u), vertexIn(at - u - v), vertexIn(at - v)};
            mesh_.indices.insert(mesh_.indices.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
        }
    }

    std::uint32_t vertexIn(glm::ivec3 cell) {
        const auto [entry, isNew] = vertices_.try_emplace(index(cell), static_cast<std::uint32_t>(vertices_.size()));
        if (isNew) {
            mesh_.positions.push_back(origin_ + (glm::vec3(cell) + 0.5f) * cell_);
        }
        return entry->second;
    }

    /// Moves a vertex from its cell's centre onto the surface, by Newton's method.
    void settle(glm::vec3& position, glm::vec3& normal) const {
        for (int step = 0; step < 2; ++step) {
            const glm::vec3 uphill = slope(clay_, position, cell_ / 4);
            normal = unitOr(uphill, {0, 1, 0});
            position -=
                normal * glm::clamp(clay_.distance(position) / std::max(glm::length(uphill), 0.3f), -cell_, cell_);
        }
    }

    const Clay& clay_;
    float cell_;
    glm::ivec3 size_{0};
    glm::vec3 origin_{0};
    std::vector<float> distances_;
    std::unordered_map<std::size_t, std::uint32_t> vertices_;
    Mesh mesh_;
};

void reduce(Mesh& mesh, int triangles) {
    constexpr std::array normalWeights{0.15f, 0.15f, 0.15f};
    std::vector<std::uint32_t>& indices = mesh.indices;
    const std::size_t count = mesh.positions.size();
    // Even triangles bend well; the fewest for a straight limb would be long slivers.
    indices.resize(meshopt_simplifyWithAttributes(
        indices.data(), indices.data(), indices.size(), &mesh.positions[0].x, count, sizeof(glm::vec3),
        &mesh.normals[0].x, sizeof(glm::vec3), normalWeights.data(), normalWeights.size(), nullptr,
        std::min<std::size_t>(3 * triangles, indices.size()), 1, meshopt_SimplifyRegularize, nullptr));
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), count);
    std::vector<std::uint32_t> remap(count);
    const std::size_t used = meshopt_optimizeVertexFetchRemap(remap.data(), indices.data(), indices.size(), count);
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
    for (std::vector<glm::vec3>* stream : {&mesh.positions, &mesh.normals}) {
        meshopt_remapVertexBuffer(stream->data(), stream->data(), count, sizeof(glm::vec3), remap.data());
        stream->resize(used);
    }
}

} // namespace

float Lump::distance(glm::vec3 point) const {
    const auto [offset, radius] = fromAxis(*this, point);
    return (glm::length(offset) - radius) * std::min({stretch.x, stretch.y, stretch.z});
}

float Lump::gap(glm::vec3 point) const {
    const auto [offset, radius] = fromAxis(*this, point);
    return (glm::length(offset) - radius) * glm::length(unitOr(offset) * stretch);
}

float Clay::distance(glm::vec3 point) const {
    const auto smoothMin = [](float a, float b, float width) {
        const float overlap = std::max(width - std::abs(a - b), 0.0f);
        return std::min(a, b) - (overlap > 0 ? overlap * overlap / (4 * width) : 0);
    };
    float nearest = 1e9f;
    for (const Lump& lump : lumps) {
        const float own = lump.distance(point);
        nearest = lump.carves ? -smoothMin(-nearest, own, lump.blend) : smoothMin(nearest, own, lump.blend);
    }
    return nearest;
}

Mesh Clay::surface(float cell, int triangles) const {
    Mesh mesh = Grid(*this, cell).mesh();
    reduce(mesh, triangles);
    return mesh;
}

void Clay::skin(Mesh& mesh, float softness) const {
    for (const glm::vec3& position : mesh.positions) {
        std::map<int, float> pulls;
        for (const Lump& lump : lumps) {
            if (!lump.carves) {
                pulls[lump.joint] = std::max(pulls[lump.joint], std::exp(-lump.gap(position) / softness));
            }
        }
        std::vector<Influence> own;
        own.reserve(pulls.size());
        for (const auto [joint, pull] : pulls) {
            own.push_back({static_cast<std::uint32_t>(joint), pull});
        }
        std::ranges::stable_sort(own, std::greater(), &Influence::weight);
        // Taking the same floor from all lets a joint's weight reach zero smoothly where it is dropped.
        const float floor = std::max(own.size() > 4 ? own[4].weight : 0, 0.02f * own[0].weight);
        std::erase_if(own, [&](const Influence& influence) { return influence.weight <= floor; });
        float sum = 0;
        for (const Influence& influence : own) {
            sum += influence.weight - floor;
        }
        for (const Influence& influence : own) {
            mesh.influences.items.push_back({influence.joint, (influence.weight - floor) / sum});
        }
        mesh.influences.endVertex();
    }
}

} // namespace rigkiln
