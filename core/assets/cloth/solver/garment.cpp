#include "core/assets/cloth/solver/garment.h"

#include <queue>

#include <algorithm>
#include <map>
#include <numbers>
#include <ranges>
#include <set>

namespace rigkiln {
namespace {

std::span<const std::uint32_t> particlesOf(const Constraint& constraint, ConstraintKind kind) {
    return std::span(constraint.particles).first(particleCountOf(kind));
}

/// Each edge, its lower end first, with the far corners of the triangles that have it.
std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>>
edgesOf(std::span<const std::uint32_t> indices) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> edges;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const auto corner = [&](std::size_t ahead) { return indices[i - i % 3 + (i + ahead) % 3]; };
        edges[{std::min(corner(0), corner(1)), std::max(corner(0), corner(1))}].push_back(corner(2));
    }
    return edges;
}

Result<> validateBatch(const Garment& garment, const Batch& batch) {
    std::set<std::uint32_t> written;
    for (const Constraint& constraint : std::span(garment.constraints).subspan(batch.first, batch.count)) {
        for (const std::uint32_t particle : particlesOf(constraint, batch.kind)) {
            if (particle >= garment.particles.size()) {
                return fail("a constraint uses particle {}, but there are only {}", particle, garment.particles.size());
            }
            if (garment.particles[particle].inverseMass > 0 && !written.insert(particle).second) {
                return fail("two constraints of one batch both move particle {}", particle);
            }
        }
        if (batch.kind == ConstraintKind::Tether && garment.particles[constraint.particles[0]].inverseMass > 0) {
            return fail("a tether's anchor, particle {}, is not pinned", constraint.particles[0]);
        }
    }
    return {};
}

} // namespace

void addColoured(Garment& garment, ConstraintKind kind, std::span<const Constraint> constraints, float compliance) {
    std::vector<std::set<std::size_t>> used(garment.particles.size());
    std::vector<std::vector<Constraint>> colours;
    for (const Constraint& constraint : constraints) {
        const std::span<const std::uint32_t> own = particlesOf(constraint, kind);
        std::size_t colour = 0;
        while (std::ranges::any_of(own, [&](std::uint32_t particle) { return used[particle].contains(colour); })) {
            ++colour;
        }
        for (const std::uint32_t particle : own) {
            if (garment.particles[particle].inverseMass > 0) {
                used[particle].insert(colour);
            }
        }
        colours.resize(std::max(colours.size(), colour + 1));
        colours[colour].push_back(constraint);
    }
    for (const std::vector<Constraint>& colour : colours) {
        garment.batches.push_back({kind, static_cast<std::uint32_t>(garment.constraints.size()),
                                   static_cast<std::uint32_t>(colour.size()), compliance});
        garment.constraints.insert(garment.constraints.end(), colour.begin(), colour.end());
    }
}

void addContactBatches(Garment& garment, std::span<const std::uint32_t> indices, float maxStretch) {
    const auto isFree = [&](std::uint32_t particle) { return garment.particles[particle].inverseMass > 0; };
    std::vector<Constraint> edges;
    for (const auto& [a, b] : std::views::keys(edgesOf(indices))) {
        const float length = glm::distance(garment.particles[a].rest, garment.particles[b].rest);
        if ((isFree(a) || isFree(b)) && (maxStretch > 0 || garment.colliderCount > 0)) {
            edges.push_back({{a, b}, maxStretch > 0 ? length * (1 + maxStretch) : unlimited});
        }
    }
    std::vector<Constraint> faces;
    for (std::size_t i = 0; i < indices.size() && garment.colliderCount > 0; i += 3) {
        if (std::ranges::any_of(indices.subspan(i, 3), isFree)) {
            faces.push_back({{indices[i], indices[i + 1], indices[i + 2]}});
        }
    }
    addColoured(garment, ConstraintKind::Edge, edges);
    addColoured(garment, ConstraintKind::Face, faces);
}
Result<> validate(const Garment& garment) {
    std::size_t covered = 0;
    for (const Batch& batch : garment.batches) {
        if (batch.first != covered || batch.count == 0 || covered + batch.count > garment.constraints.size()) {
            return fail("the batches must take the constraints in order, each once; one starts at {} where {} is due",
                        batch.first, covered);
        }
        RK_CHECK(validateBatch(garment, batch));
        covered += batch.count;
    }
    if (covered != garment.constraints.size()) {
        return fail("the batches cover {} of {} constraints", covered, garment.constraints.size());
    }
    for (const Particle& particle : garment.particles) {
        if (const std::uint32_t joint = std::ranges::max(particle.influences, {}, &Influence::joint).joint;
            std::cmp_greater_equal(joint, garment.jointCount)) {
            return fail("a particle uses joint {}, but there are only {}", joint, garment.jointCount);
        }
    }
    return {};
}

std::vector<Constraint> edgeConstraints(std::span<const glm::vec3> rest, std::span<const std::uint32_t> indices) {
    std::vector<Constraint> constraints;
    for (const auto& [edge, corners] : edgesOf(indices)) {
        constraints.push_back({{edge.first, edge.second}, glm::distance(rest[edge.first], rest[edge.second])});
    }
    return constraints;
}

std::vector<Constraint> bendConstraints(std::span<const glm::vec3> rest, std::span<const std::uint32_t> indices,
                                        ConstraintKind kind) {
    std::vector<Constraint> constraints;
    for (const auto& [edge, corners] : edgesOf(indices)) {
        // Where three or more triangles meet there is no one angle to keep.
        if (corners.size() == 2 && corners[0] != corners[1]) {
            const glm::dvec3 along = rest[edge.second] - rest[edge.first];
            const glm::dvec3 a = glm::cross(along, glm::dvec3(rest[corners[0]] - rest[edge.first]));
            const glm::dvec3 b = glm::cross(along, glm::dvec3(rest[corners[1]] - rest[edge.first]));
            const double sine = glm::dot(glm::cross(a, b), glm::normalize(along));
            const double pastFlat = std::atan2(kind == ConstraintKind::Fold ? -sine : -std::abs(sine), -glm::dot(a, b));
            constraints.push_back(
                {{edge.first, edge.second, corners[0], corners[1]}, static_cast<float>(std::numbers::pi + pastFlat)});
        }
    }
    return constraints;
}

void findAnchors(std::span<Particle> particles, std::span<const Constraint> edges) {
    std::vector<std::vector<std::pair<std::uint32_t, float>>> neighbours(particles.size());
    for (const Constraint& edge : edges) {
        for (const int end : {0, 1}) {
            neighbours[edge.particles[end]].emplace_back(edge.particles[1 - end], edge.rest);
            float& longest = particles[edge.particles[end]].longestEdge;
            longest = std::max(longest, edge.rest);
        }
    }
    using Route = std::tuple<float, std::uint32_t, std::uint32_t>; // Length, end, anchor.
    std::priority_queue<Route, std::vector<Route>, std::greater<>> frontier;
    for (std::uint32_t i = 0; i < particles.size(); ++i) {
        particles[i].anchor = i;
        particles[i].anchorDistance = unlimited;
        if (particles[i].inverseMass == 0) {
            frontier.emplace(0, i, i);
        }
    }
    while (!frontier.empty()) {
        const auto [length, end, anchor] = frontier.top();
        frontier.pop();
        if (length < particles[end].anchorDistance) {
            particles[end].anchor = anchor;
            particles[end].anchorDistance = length;
            for (const auto& [next, further] : neighbours[end]) {
                frontier.emplace(length + further, next, anchor);
            }
        }
    }
}

std::vector<Constraint> tetherConstraints(std::span<const Particle> particles) {
    std::vector<Constraint> tethers;
    for (std::uint32_t i = 0; i < particles.size(); ++i) {
        if (particles[i].inverseMass > 0 && particles[i].anchorDistance < unlimited) {
            tethers.push_back({{particles[i].anchor, i}, particles[i].anchorDistance});
        }
    }
    return tethers;
}

std::vector<std::uint32_t> gridTriangles(glm::ivec2 count) {
    std::vector<std::uint32_t> indices;
    const auto across = static_cast<std::uint32_t>(count.x);
    for (std::uint32_t i = across; i < across * count.y; ++i) {
        if (i % across > 0) {
            indices.insert(indices.end(), {i - across - 1, i - 1, i, i - across - 1, i, i - across});
        }
    }
    return indices;
}

Garment makeSheet(glm::ivec2 count, glm::vec2 size) {
    Garment sheet{.parameters = {.substeps = 4, .iterations = 2, .damping = std::log(0.4f), .drag = std::log(0.6f)}};
    std::vector<glm::vec3> rest;
    std::vector<Constraint> diagonals;
    const auto across = static_cast<std::uint32_t>(count.x);
    for (std::uint32_t i = 0; i < across * count.y; ++i) {
        const glm::ivec2 cell(i % across, i / across);
        const glm::vec2 fraction = glm::vec2(cell) / glm::vec2(count - 1);
        rest.emplace_back((fraction.x - 0.5f) * size.x, (1 - fraction.y) * size.y, 0);
        sheet.particles.push_back({.bind = rest.back(), .inverseMass = cell.y == 0 ? 0.0f : 1.0f, .rest = rest.back()});
        if (cell.x > 0 && cell.y > 0) {
            diagonals.push_back({{i - 1, i - across}, glm::distance(rest[i - 1], rest[i - across])});
        }
    }
    const std::vector<std::uint32_t> indices = gridTriangles(count);
    std::vector<Constraint> edges = edgeConstraints(rest, indices);
    edges.insert(edges.end(), diagonals.begin(), diagonals.end());
    std::ranges::stable_sort(edges, {},
                             [](const Constraint& edge) { return std::min(edge.particles[0], edge.particles[1]); });
    findAnchors(sheet.particles, edges);
    addColoured(sheet, ConstraintKind::Distance, edges);
    addColoured(sheet, ConstraintKind::Bend, bendConstraints(rest, indices), 0.02f);
    addColoured(sheet, ConstraintKind::Tether, tetherConstraints(sheet.particles));
    return sheet;
}

} // namespace rigkiln
