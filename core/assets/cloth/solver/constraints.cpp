// The solver is XPBD: Macklin, Müller and Chentanez, "XPBD: Position-Based Simulation of Compliant Constrained
// Dynamics", Motion in Games, 2016.

#include "core/assets/cloth/solver/constraints.h"

#include "core/base/maths.h"

namespace rigkiln {
namespace {

void move(glm::vec4& particle, glm::vec3 by) {
    particle += glm::vec4(particle.w * by, 0);
}

void solveDistance(const Constraint& constraint, float alpha, float& lambda, glm::vec4* x) {
    glm::vec4& a = x[constraint.particles[0]];
    glm::vec4& b = x[constraint.particles[1]];
    const glm::vec3 apart(b - a);
    const float length = glm::length(apart);
    if (length < shortestLength || a.w + b.w == 0) {
        return;
    }
    const float change = (constraint.rest - length - alpha * lambda) / (a.w + b.w + alpha);
    lambda += change;
    move(a, apart * (-change / length));
    move(b, apart * (change / length));
}

void solveBend(const Constraint& constraint, bool keepsSide, float alpha, float& lambda, glm::vec4* x) {
    const std::array<std::uint32_t, 4>& at = constraint.particles;
    const glm::vec3 e(x[at[1]] - x[at[0]]);
    const glm::vec3 a(x[at[2]] - x[at[0]]);
    const glm::vec3 b(x[at[3]] - x[at[0]]);
    const float l1 = glm::length(glm::cross(e, a));
    const float l2 = glm::length(glm::cross(e, b));
    if (l1 < smallestArea || l2 < smallestArea) {
        return;
    }
    const glm::vec3 n1 = glm::cross(e, a) / l1;
    const glm::vec3 n2 = glm::cross(e, b) / l2;
    const float cosine = glm::dot(n1, n2);
    const glm::vec3 axis = glm::normalize(e);
    const float sine = glm::dot(glm::cross(n1, n2), axis); // acos is too noisy near flat.
    if (!keepsSide && std::abs(sine) < smallestSine) {
        return;
    }
    // (n2 - cosine * n1) / sine is axis x n1, which keeps its digits near flat.
    const float side = keepsSide || sine > 0 ? 1 : -1;
    const glm::vec3 first = glm::cross(axis, n1) * (side / l1);
    const glm::vec3 second = glm::cross(n2, axis) * (side / l2);
    std::array<glm::vec3, 4> gradients{
        {{}, glm::cross(first, a) + glm::cross(second, b), glm::cross(e, first), glm::cross(e, second)}};
    gradients[0] = -gradients[1] - gradients[2] - gradients[3];
    float weight = 0;
    for (int i = 0; i < 4; ++i) {
        weight += x[at[i]].w * glm::dot(gradients[i], gradients[i]);
    }
    if (weight < smallestArea) {
        return;
    }
    float error = constraint.rest - pi - std::atan2(-side * sine, -cosine);
    if (keepsSide && std::abs(error) > pi) { // A sharp fold that has closed through zero goes back the short way.
        error -= std::copysign(2 * pi, error);
    }
    const float change = (error - alpha * lambda) / (weight + alpha);
    lambda += change;
    for (int i = 0; i < 4; ++i) {
        move(x[at[i]], gradients[i] * change);
    }
}

void solveTether(const Constraint& constraint, glm::vec4* x) {
    glm::vec4& held = x[constraint.particles[1]];
    const glm::vec3 apart(held - x[constraint.particles[0]]);
    if (const float length = glm::length(apart); length > constraint.rest && held.w > 0) {
        held += glm::vec4(apart * (constraint.rest / length - 1), 0);
    }
}

} // namespace

void solveBatchPlainly(const BatchJob& job) {
    for (std::size_t i = 0; i < job.constraints.size(); ++i) {
        const Constraint& constraint = job.constraints[i];
        if (job.kind == ConstraintKind::Distance) {
            solveDistance(constraint, job.alpha, job.lambdas[i], job.positions);
        } else if (job.kind != ConstraintKind::Tether) {
            solveBend(constraint, job.kind == ConstraintKind::Fold, job.alpha, job.lambdas[i], job.positions);
        } else {
            solveTether(constraint, job.positions);
        }
    }
}

} // namespace rigkiln
