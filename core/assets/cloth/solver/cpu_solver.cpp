// The solver is XPBD: Macklin, Müller and Chentanez, "XPBD: Position-Based Simulation of Compliant Constrained
// Dynamics", Motion in Games, 2016.

#include "core/assets/cloth/solver/cpu_solver.h"

#include "core/assets/cloth/solver/cloth_contacts.h"
#include "core/assets/cloth/solver/collider_contacts.h"
#include "core/assets/cloth/solver/constraints.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <algorithm>
#include <utility>

namespace rigkiln {
namespace {

/// Skins `value` with the particle's influences. Its w is 1 for a point, and 0 for a direction.
glm::vec3 skinned(const Particle& particle, std::span<const glm::mat4> joints, glm::vec4 value) {
    glm::vec3 sum(0);
    for (const Influence& influence : particle.influences) {
        if (influence.weight == 0) {
            break;
        }
        sum += influence.weight * glm::vec3(joints[influence.joint] * value);
    }
    return sum;
}

glm::vec3 ejected(glm::vec3 point, glm::vec3 centre, float radius) {
    const float squared = glm::dot(point - centre, point - centre);
    if (squared >= radius * radius || squared < shortestLength * shortestLength) {
        return point;
    }
    return centre + (point - centre) * (radius / std::sqrt(squared));
}

/// Takes one garment through its steps.
class Stepper {
public:
    /// `first` is the garment's first particle in `state`.
    Stepper(const Garment& garment, ClothState& state, std::size_t first, void (*solve)(const BatchJob&))
        : garment_(garment), p_(garment.parameters), state_(state), x_(plane(0, first)), v_(plane(1, first)),
          start_(plane(2, first)), solve_(solve), before_(x_.size()), targets_(x_.size()), normals_(x_.size()),
          lambdas_(garment.constraints.size()), colliders_(garment, x_, before_), cloth_(garment, x_, before_) {}

    void take(const ClothStep& step) {
        if (step.kind == ClothStep::Kind::Idle) {
            return;
        }
        begin(step);
        const float h = step.seconds / static_cast<float>(p_.substeps);
        for (int substep = 0; substep < p_.substeps && step.kind != ClothStep::Kind::Reset; ++substep) {
            predict(step.velocityChange(p_), h, p_.substeps - substep);
            colliders_.beginSubstep(step, substep, p_.friction);
            if (substep % substepsPerSearch == 0) {
                search(substep);
            }
            solveConstraints(h);
            for (std::size_t i = 0; i < x_.size(); ++i) {
                x_[i] = x_[i].w > 0 ? glm::vec4(confined(i, h), x_[i].w) : x_[i];
            }
            for (int round = garment_.collisionRounds(); round > 0; --round) {
                resolveContacts(p_.friction);
            }
            finish(h, substep + 1 == p_.substeps ? step.freedom : 1);
        }
    }

    /// Resolves contacts, with no time passing, until the particles hardly move.
    void collide(const ClothPose& pose, std::span<const glm::vec3> near) {
        constexpr int maxRounds = 60;
        const ClothStep step{ClothStep::Kind::Further, 0, std::make_shared<ClothPose>(pose), pose.colliders};
        begin(step);
        float longest = 0;
        for (std::size_t i = 0; i < x_.size(); ++i) {
            x_[i] = x_[i].w > 0 ? x_[i] : glm::vec4(targets_[i], 0);
            before_[i] = {near[i], x_[i].w};
            longest = std::max(longest, garment_.particles[i].longestEdge);
        }
        colliders_.beginSubstep(step, 0, 0);
        search(0);
        const auto isStill = [longest](glm::vec4 a, glm::vec4 b) { return glm::distance(a, b) < 1e-3f * longest; };
        for (int round = 0; round < maxRounds && (round == 0 || !std::ranges::equal(x_, start_, isStill)); ++round) {
            std::ranges::copy(x_, start_.begin());
            resolveContacts(0);
        }
        // Where cloth is squeezed, contacts and lengths cannot both be kept. The clearance has room to give.
        constexpr int lengthRounds = 3;
        for (int round = 0; round < lengthRounds; ++round) {
            forEachOf(ConstraintKind::Edge, [this](const Constraint& edge) { colliders_.limitLength(edge); });
        }
    }

private:
    [[nodiscard]] std::span<glm::vec4> plane(std::size_t index, std::size_t first) const {
        return std::span(state_).subspan(index * state_.size() / 3 + first, garment_.particles.size());
    }

    void begin(const ClothStep& step) {
        const bool reset = step.kind == ClothStep::Kind::Reset;
        for (std::size_t i = 0; i < x_.size(); ++i) {
            const Particle& particle = garment_.particles[i];
            targets_[i] = particle.isCopy() ? glm::vec3(state_[particle.original]) : targetOf(garment_, i, *step.pose);
            if (particle.backstop.y > 0 || particle.frontstop.y > 0) {
                normals_[i] = unitOr(skinned(particle, step.pose->joints, {particle.normal, 0}));
            }
            if (reset) {
                x_[i] = {targets_[i], particle.inverseMass};
                v_[i] = glm::vec4(0);
            }
            if (step.kind != ClothStep::Kind::Further) {
                start_[i] = x_[i];
            }
            x_[i] += glm::vec4(step.turn * glm::vec3(x_[i]) + step.shift, 0);
            v_[i] += glm::vec4(step.turn * glm::vec3(v_[i]), 0);
        }
    }

    /// Pins go to their targets in equal parts, over the substeps that are `left`.
    void predict(glm::vec4 change, float h, int left) {
        for (std::size_t i = 0; i < x_.size(); ++i) {
            before_[i] = x_[i];
            const glm::vec3 move = x_[i].w > 0 ? (glm::vec3(v_[i]) * change.w + glm::vec3(change)) * h
                                               : (targets_[i] - glm::vec3(x_[i])) / static_cast<float>(left);
            x_[i] += glm::vec4(move, 0);
        }
    }

    [[nodiscard]] std::span<const Constraint> constraintsOf(const Batch& batch) const {
        return std::span(garment_.constraints).subspan(batch.first, batch.count);
    }

    void solveConstraints(float h) {
        std::ranges::fill(lambdas_, 0.0f);
        for (int iteration = 0; iteration < p_.iterations; ++iteration) {
            for (const Batch& batch : garment_.batches) {
                if (!batch.isOfContacts()) {
                    solve_({batch.kind, constraintsOf(batch), &lambdas_[batch.first], x_.data(),
                            batch.compliance / (h * h)});
                }
            }
        }
    }

    void forEachOf(ConstraintKind kind, const auto& visit) const {
        for (const Batch& batch : garment_.batches) {
            if (batch.kind == kind) {
                std::ranges::for_each(constraintsOf(batch), visit);
            }
        }
    }

    /// Whether the contacts that were last found are still all that there can be by the next search.
    [[nodiscard]] bool hasHardlyMoved() const {
        const float little = 0.15f * garment_.surface.gap;
        for (std::size_t i = 0; i < x_.size(); ++i) {
            if (glm::distance(searched_[i], x_[i] + (x_[i] - before_[i]) * static_cast<float>(substepsPerSearch)) >=
                little) {
                return false;
            }
        }
        return true;
    }

    void search(int substep) {
        colliders_.search();
        if (substep == 0 || !hasHardlyMoved()) {
            cloth_.search();
            searched_ = before_;
        }
    }

    void resolveContacts(float friction) {
        forEachOf(ConstraintKind::Edge, [this](const Constraint& edge) { colliders_.resolveEdge(edge); });
        forEachOf(ConstraintKind::Face, [this](const Constraint& face) { colliders_.resolveFace(face); });
        cloth_.resolve(friction);
        for (std::uint32_t i = 0; i < x_.size(); ++i) {
            colliders_.resolveParticle(i);
        }
    }

    [[nodiscard]] glm::vec3 confined(std::size_t i, float h) const {
        const Particle& particle = garment_.particles[i];
        const glm::vec3 target = targets_[i];
        glm::vec3 x = x_[i];
        if (const float pull = p_.pull * particle.pullScale; pull > 0) {
            // T + (x - T) / (1 + pull h²), in a form that keeps the digits of a weak pull.
            x -= (x - target) * (pull * h * h / (1 + pull * h * h));
        }
        const float limit = particle.maxDistance < unlimited ? particle.maxDistance * p_.maxDistanceScale : unlimited;
        if (const float squared = glm::dot(x - target, x - target); squared > limit * limit) {
            x = target + (x - target) * (limit / std::sqrt(squared));
        }
        for (const auto& [stop, side] : {std::pair{particle.backstop, -1.0f}, {particle.frontstop, 1.0f}}) {
            if (stop.y > 0) {
                x = ejected(x, target + normals_[i] * (side * (stop.x + stop.y)), stop.y);
            }
        }
        return x;
    }

    void finish(float h, float freedom) {
        for (std::size_t i = 0; i < x_.size(); ++i) {
            const float inverseMass = garment_.particles[i].inverseMass;
            if (inverseMass == 0) {
                continue;
            }
            // A particle that extreme settings have thrown out of the floats' range goes back to the skin.
            const bool isLost = !(glm::length(x_[i]) < unlimited);
            const glm::vec3 x = isLost ? targets_[i] : glm::vec3(x_[i]);
            v_[i] = {isLost ? glm::vec3(0) : (x - glm::vec3(before_[i])) * (freedom / h), 0};
            x_[i] = {freedom < 1 ? glm::mix(targets_[i], x, freedom) : x, inverseMass};
        }
    }

    const Garment& garment_;
    const ClothParameters& p_;
    ClothState& state_;
    std::span<glm::vec4> x_;
    std::span<glm::vec4> v_;
    std::span<glm::vec4> start_;
    void (*solve_)(const BatchJob&);
    std::vector<glm::vec4> before_;
    std::vector<glm::vec4> searched_; ///< The positions that contacts of cloth with cloth were last looked for at.
    std::vector<glm::vec3> targets_;
    std::vector<glm::vec3> normals_;
    std::vector<float> lambdas_;
    ColliderContacts colliders_;
    ClothContacts cloth_;
};

} // namespace

glm::vec3 targetOf(const Garment& garment, std::size_t particle, const ClothPose& pose) {
    const Particle& own = garment.particles[particle];
    return skinned(own, pose.joints, {own.bind, 1}) +
           (garment.hasCorrections ? pose.corrections[particle] : glm::vec3(0));
}

CpuClothSolver::CpuClothSolver(std::span<const Garment> garments, Kernel kernel)
    : garments_(garments), kernel_(kernel) {
    std::size_t count = 0;
    for (const Garment& garment : garments) {
        firsts_.push_back(std::exchange(count, count + garment.particles.size()));
    }
    state_.resize(3 * count);
}

void CpuClothSolver::run(const ClothSteps& steps) {
    const auto take = [&](std::size_t garment, std::span<const ClothStep> own) {
        Stepper stepper(garments_[garment], state_, firsts_[garment],
                        kernel_ == Kernel::Tuned ? solveBatch : solveBatchPlainly);
        std::ranges::for_each(own, [&](const ClothStep& step) { stepper.take(step); });
    };
    if (std::ranges::none_of(garments_, &Garment::liesOverAnother)) {
        parallelEach(garments_.size(), [&](std::size_t garment) { take(garment, steps[garment]); });
        return;
    }
    for (std::size_t step = 0; step < steps[0].size(); ++step) {
        for (std::size_t garment = 0; garment < garments_.size(); ++garment) {
            take(garment, std::span(steps[garment]).subspan(step, 1));
        }
    }
}

void CpuClothSolver::collide(std::span<const ClothPose> poses, std::span<glm::vec3> particles,
                             std::span<const glm::vec3> near) const {
    ClothState state(state_.size());
    for (std::size_t garment = 0; garment < garments_.size(); ++garment) {
        const std::size_t first = firsts_[garment];
        for (std::size_t i = first; const Particle& particle : garments_[garment].particles) {
            state[i] = {particles[i], particle.inverseMass};
            ++i;
        }
        Stepper(garments_[garment], state, first, solveBatch).collide(poses[garment], near.subspan(first));
    }
    std::copy_n(state.begin(), particles.size(), particles.begin());
}

} // namespace rigkiln
