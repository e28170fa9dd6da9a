#include "render/model/cloth_tables.h"

#include "core/assets/cloth/solver/proximity.h"

#include <bit>
#include <ranges>

namespace rigkiln::gpu {
namespace {

static_assert(cloth::idleStep == std::to_underlying(ClothStep::Kind::Idle));
static_assert(cloth::resetStep == std::to_underlying(ClothStep::Kind::Reset));
static_assert(cloth::furtherStep == std::to_underlying(ClothStep::Kind::Further));
static_assert(cloth::distancePhase == std::to_underlying(ConstraintKind::Distance));
static_assert(cloth::foldPhase == std::to_underlying(ConstraintKind::Fold));
static_assert(cloth::tetherPhase == std::to_underlying(ConstraintKind::Tether));
static_assert(cloth::edgePhase == std::to_underlying(ConstraintKind::Edge));
static_assert(cloth::facePhase == std::to_underlying(ConstraintKind::Face));
static_assert(cloth::influenceCount == Particle::maxInfluences);
static_assert(cloth::maxNeighbours == ClothSurface::maxNeighbours);
static_assert(cloth::substepsBetweenSearches == substepsPerSearch);

std::uint32_t sizeOf(const auto& list) {
    return static_cast<std::uint32_t>(list.size());
}

std::array<glm::uvec4, cloth::particleVectors> packParticle(const Particle& particle) {
    std::array<glm::uvec4, cloth::particleVectors> packed;
    packed[cloth::bindAndInverseMass] = glm::floatBitsToUint(glm::vec4(particle.bind, particle.inverseMass));
    packed[cloth::anchorDistanceEdgeAndOriginal] = {
        particle.anchor, glm::floatBitsToUint(glm::vec2(particle.anchorDistance, particle.longestEdge)),
        particle.original};
    packed[cloth::restAndMaxDistance] = glm::floatBitsToUint(glm::vec4(particle.rest, particle.maxDistance));
    packed[cloth::normalAndPullScale] = glm::floatBitsToUint(glm::vec4(particle.normal, particle.pullScale));
    packed[cloth::backstopAndFrontstop] = glm::floatBitsToUint(glm::vec4(particle.backstop, particle.frontstop));
    for (std::size_t i = 0; i < Particle::maxInfluences / 2; ++i) {
        const auto [first, second] = std::pair(particle.influences[2 * i], particle.influences[2 * i + 1]);
        packed[cloth::firstInfluences + i] = {first.joint, glm::floatBitsToUint(first.weight), second.joint,
                                              glm::floatBitsToUint(second.weight)};
    }
    return packed;
}

void packBatch(const Garment& garment, const Batch& batch, bool hasWideIndices, std::vector<std::uint32_t>& words) {
    const std::span<const Constraint> all = std::span(garment.constraints).subspan(batch.first, batch.count);
    const auto addPlane = [&](const auto& wordOf) { words.append_range(std::views::transform(all, wordOf)); };
    addPlane([](const Constraint& own) { return std::bit_cast<std::uint32_t>(own.rest); });
    for (std::size_t i = 0; i < particleCountOf(batch.kind); i += 2) {
        if (hasWideIndices) {
            addPlane([i](const Constraint& own) { return own.particles[i]; });
            addPlane([i](const Constraint& own) { return own.particles[i + 1]; });
        } else {
            addPlane([i](const Constraint& own) { return own.particles[i] | own.particles[i + 1] << 16; });
        }
    }
}

bool hasStops(const Particle& particle) {
    return particle.backstop.y > 0 || particle.frontstop.y > 0;
}

/// The phases of a substep, in the CPU solver's order. `batches` has the phase of each of the garment's.
std::vector<glm::uvec4> planPhases(const Garment& garment, std::span<const glm::uvec4> batches) {
    const ClothSurface& surface = garment.surface;
    const auto ofParticles = [&](std::uint32_t work) {
        return glm::uvec4(cloth::particlePhase | work, 0, garment.particles.size(), 0);
    };
    std::vector phases{ofParticles(cloth::predicts)};
    if (!surface.triangles.empty()) {
        for (std::uint32_t first = 0; const std::uint32_t end : surface.levels) {
            phases.emplace_back(cloth::boxPhase, first, end - first, 0);
            first = end;
        }
        phases.emplace_back(cloth::pairSearchPhase, 0, surface.triangles.size(), 0);
    }
    const auto elastic = static_cast<std::size_t>(std::ranges::count(garment.batches, false, &Batch::isOfContacts));
    for (int iteration = 0; iteration < garment.parameters.iterations; ++iteration) {
        // Without compliance the multipliers have no effect.
        const std::uint32_t keeping = (iteration > 0 ? cloth::readsMultipliers : 0) |
                                      (iteration + 1 < garment.parameters.iterations ? cloth::writesMultipliers : 0);
        for (const auto& [batch, phase] : std::views::zip(garment.batches, batches.first(elastic))) {
            phases.push_back(phase | glm::uvec4(batch.compliance > 0 ? keeping : 0, 0, 0, 0));
        }
    }
    const auto isLimited = [](const Particle& own) { return own.maxDistance < unlimited || hasStops(own); };
    std::uint32_t pending =
        garment.parameters.pull > 0 || std::ranges::any_of(garment.particles, isLimited) ? cloth::confines : 0;
    if (pending != 0 && (elastic < batches.size() || !surface.triangles.empty())) {
        phases.push_back(ofParticles(std::exchange(pending, 0)));
    }
    for (int round = garment.collisionRounds(); round > 0; --round) {
        phases.append_range(batches.subspan(elastic));
        if (!surface.triangles.empty()) {
            phases.emplace_back(cloth::pairPhase, 0, surface.triangles.size(), 0);
        }
        phases.push_back(ofParticles(pending | cloth::collides | (round == 1 ? cloth::finishes : 0)));
    }
    return phases;
}

glm::vec4* packCollider(const PosedCollider& collider, glm::vec4* out) {
    const std::array radii{collider.toRadius, cloth::planeRadius, cloth::boxRadius};
    *out++ = {collider.from, collider.fromRadius};
    *out++ = {collider.to, radii[static_cast<std::size_t>(collider.shape)]};
    *out++ = {collider.rotation.x, collider.rotation.y, collider.rotation.z, collider.rotation.w};
    return out;
}

glm::vec4* packRows(const glm::mat4x3& matrix, glm::vec4* out) {
    const glm::mat3x4 rows = glm::transpose(matrix);
    return std::ranges::copy(std::array{rows[0], rows[1], rows[2]}, out).out;
}

} // namespace

void ClothTables::add(const Garment& garment, bool hasWideIndices) {
    const ClothParameters& p = garment.parameters;
    const ClothSurface& surface = garment.surface;
    const std::uint32_t count = sizeOf(garment.particles);
    const auto reserve = [this](std::size_t words) {
        return static_cast<std::uint32_t>(std::exchange(scratchWords, scratchWords + words));
    };

    std::vector<glm::uvec4> batches;
    const std::uint32_t firstWord = sizeOf(constraints);
    for (const Batch& batch : garment.batches) {
        batches.emplace_back(std::to_underlying(batch.kind), constraints.size(), batch.count,
                             std::bit_cast<std::uint32_t>(batch.compliance));
        packBatch(garment, batch, hasWideIndices, constraints);
    }
    const std::vector<glm::uvec4> phases = planPhases(garment, batches);
    garments.push_back({.firstParticle = particleCount,
                        .particleCount = count,
                        .phasesAt = sizeOf(table),
                        .phaseCount = sizeOf(phases),
                        .inputsAt = inputVectors,
                        .jointCount = static_cast<std::uint32_t>(garment.jointCount),
                        .colliderCount = static_cast<std::uint32_t>(garment.colliderCount),
                        .substeps = static_cast<std::uint32_t>(p.substeps),
                        .flags = (garment.hasCorrections ? cloth::hasCorrections : 0) |
                                 (std::ranges::any_of(garment.particles, hasStops) ? cloth::hasStops : 0) |
                                 (surface.collidesWithItself ? cloth::collidesWithItself : 0),
                        .trianglesAt = sizeOf(table) + sizeOf(phases),
                        .triangleCount = sizeOf(surface.triangles),
                        .nodeCount = sizeOf(surface.nodes),
                        .multipliersAt = reserve(sizeOf(constraints) - firstWord) - firstWord,
                        .nearAt = reserve(count),
                        .movesAt = reserve(surface.triangles.empty() ? 0 : 4 * count),
                        .boxesAt = reserve(6 * surface.nodes.size()),
                        .pairsAt = reserve(cloth::pairWords * surface.triangles.size()),
                        .clearance = p.clearance(),
                        .friction = p.friction,
                        .pull = p.pull,
                        .maxDistanceScale = p.maxDistanceScale,
                        .gap = surface.gap,
                        .edgeLength = surface.edgeLength});
    table.append_range(phases);
    for (const auto& [corners, owned] : surface.triangles) {
        table.emplace_back(corners, owned);
    }
    for (const auto& [firstChild, childCount, next] : surface.nodes) {
        table.emplace_back(firstChild, childCount, next, 0);
    }
    for (const Particle& particle : garment.particles) {
        particles.append_range(packParticle(particle));
    }
    particleCount += count;
    inputVectors += cloth::headerVectors + 3 * garment.jointCount + 6 * garment.colliderCount +
                    (garment.hasCorrections ? count : 0);
}

void packStep(const Garment& garment, const ClothStep& step, glm::vec4* out) {
    out[cloth::kindSecondsAndFreedom] = {
        static_cast<float>(step.kind), step.seconds / static_cast<float>(garment.parameters.substeps), step.freedom, 0};
    if (step.kind == ClothStep::Kind::Idle) {
        return;
    }
    const ClothPose& pose = *step.pose;
    out[cloth::velocityChange] = step.velocityChange(garment.parameters);
    out[cloth::floorVelocityAndHeight] = {pose.floorVelocity, pose.floor};
    out = packRows({step.turn[0], step.turn[1], step.turn[2], step.shift}, out + cloth::carryRows);
    for (const glm::mat4& joint : pose.joints) {
        out = packRows(joint, out);
    }
    for (const auto& [before, after] : std::views::zip(step.collidersBefore, pose.colliders)) {
        out = packCollider(after, packCollider(before, out));
    }
    std::ranges::transform(pose.corrections, out, [](glm::vec3 correction) { return glm::vec4(correction, 0); });
}

} // namespace rigkiln::gpu
