// The solver is XPBD: Macklin, Müller and Chentanez, "XPBD: Position-Based Simulation of Compliant Constrained
// Dynamics", Motion in Games, 2016.

#include "core/assets/cloth/cpu_solver.h"

#include "core/assets/cloth/constraints.h"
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

glm::vec3 ejected(glm::vec3 point, const Capsule& capsule, float clearance) {
    const glm::vec3 axis = capsule.to - capsule.from;
    const float along = nearestAlong(point, capsule.from, capsule.to);
    return ejected(point, capsule.from + axis * along,
                   glm::mix(capsule.fromRadius, capsule.toRadius, along) + clearance);
}

/// Takes one garment through its steps.
class Stepper {
public:
    Stepper(const Garment& garment, std::span<glm::vec4> x, std::span<glm::vec4> v, std::span<glm::vec4> start,
            void (*solve)(const BatchJob&))
        : garment_(garment), p_(garment.parameters), x_(x), v_(v), start_(start), solve_(solve), before_(x.size()),
          targets_(x.size()), normals_(x.size()), lambdas_(garment.constraints.size()) {}

    void take(const ClothStep& step) {
        begin(step);
        const float h = step.seconds / static_cast<float>(p_.substeps);
        for (int substep = 0; substep < p_.substeps && step.kind != ClothStep::Kind::Reset; ++substep) {
            predict(step.newest->wind, h);
            std::ranges::fill(lambdas_, 0.0f);
            for (int iteration = 0; iteration < p_.iterations; ++iteration) {
                for (const Batch& batch : garment_.batches) {
                    solve_({batch.kind, std::span(garment_.constraints).subspan(batch.first, batch.count),
                            &lambdas_[batch.first], x_.data(), 1 / (h * h)});
                }
            }
            finish(step, h, substep + 1 == p_.substeps ? step.freedom : 1);
        }
    }

private:
    void begin(const ClothStep& step) {
        const bool reset = step.kind == ClothStep::Kind::Reset;
        for (std::size_t i = 0; i < x_.size(); ++i) {
            const Particle& particle = garment_.particles[i];
            targets_[i] = targetOf(particle, step.joints);
            if (particle.backstop.y > 0 || particle.frontstop.y > 0) {
                normals_[i] = unitOr(skinned(particle, step.newest->joints, {particle.normal, 0}));
            }
            const glm::vec4 onSkin(targets_[i], particle.inverseMass);
            if (step.kind != ClothStep::Kind::Further) {
                start_[i] = reset ? onSkin : x_[i];
            }
            if (reset || particle.inverseMass == 0) {
                x_[i] = onSkin;
                v_[i] = glm::vec4(0);
            } else {
                x_[i] += glm::vec4(step.turn * (glm::vec3(x_[i]) - step.pivot) + step.shift, 0);
                v_[i] += glm::vec4(step.turn * glm::vec3(v_[i]), 0);
            }
        }
    }

    void predict(glm::vec3 wind, float h) {
        const float damped = std::exp(p_.damping * h);
        const float dragged = std::exp(p_.drag * h);
        const glm::vec4 air(wind, 0);
        const glm::vec4 fall(p_.gravity * h, 0);
        for (std::size_t i = 0; i < x_.size(); ++i) {
            before_[i] = x_[i];
            if (x_[i].w > 0) {
                x_[i] += (air + (v_[i] * damped - air) * dragged + fall) * h;
            }
        }
    }

    [[nodiscard]] glm::vec3 confined(std::size_t i, const ClothStep& step, float h) const {
        const Particle& particle = garment_.particles[i];
        const glm::vec3 target = targets_[i];
        glm::vec3 x = x_[i];
        if (const float pull = p_.pull * particle.pullScale; pull > 0) {
            // T + (x - T) / (1 + pull h²), in a form that keeps the digits of a weak pull.
            x -= (x - target) * (pull * h * h / (1 + pull * h * h));
        }
        const float limit = particle.maxDistance < unlimited ? particle.maxDistance * p_.maxDistanceScale : unlimited;
        if (const float squared = glm::dot(x - target, x - target); !(squared <= limit * limit)) {
            // A particle that extreme settings have thrown out of the floats' range goes back to the skin.
            x = squared < unlimited * unlimited ? target + (x - target) * (limit / std::sqrt(squared)) : target;
        }
        for (const auto& [stop, side] : {std::pair{particle.backstop, -1.0f}, {particle.frontstop, 1.0f}}) {
            if (stop.y > 0) {
                x = ejected(x, target + normals_[i] * (side * (stop.x + stop.y)), stop.y);
            }
        }
        for (const Capsule& capsule : step.newest->colliders) {
            x = ejected(x, capsule, p_.thickness + p_.margin);
        }
        return x;
    }

    void finish(const ClothStep& step, float h, float freedom) {
        for (std::size_t i = 0; i < x_.size(); ++i) {
            const float inverseMass = garment_.particles[i].inverseMass;
            const glm::vec3 x = inverseMass > 0 ? confined(i, step, h) : targets_[i];
            v_[i] = {(x - glm::vec3(before_[i])) * (freedom / h), 0};
            x_[i] = {freedom < 1 ? glm::mix(targets_[i], x, freedom) : x, inverseMass};
        }
    }

    const Garment& garment_;
    const ClothParameters& p_;
    std::span<glm::vec4> x_;
    std::span<glm::vec4> v_;
    std::span<glm::vec4> start_;
    void (*solve_)(const BatchJob&);
    std::vector<glm::vec4> before_;
    std::vector<glm::vec3> targets_;
    std::vector<glm::vec3> normals_;
    std::vector<float> lambdas_;
};

} // namespace

glm::vec3 targetOf(const Particle& particle, std::span<const glm::mat4> joints) {
    return skinned(particle, joints, {particle.bind, 1});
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
    parallelEach(garments_.size(), [&](std::size_t i) {
        const auto plane = [&](std::size_t index) {
            return std::span(state_).subspan(index * state_.size() / 3 + firsts_[i], garments_[i].particles.size());
        };
        Stepper stepper(garments_[i], plane(0), plane(1), plane(2),
                        kernel_ == Kernel::Tuned ? solveBatch : solveBatchPlainly);
        for (const ClothStep& step : steps[i]) {
            stepper.take(step);
        }
    });
}

} // namespace rigkiln
