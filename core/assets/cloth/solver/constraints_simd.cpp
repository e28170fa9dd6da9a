// The solver is XPBD: Macklin, Müller and Chentanez, "XPBD: Position-Based Simulation of Compliant Constrained
// Dynamics", Motion in Games, 2016.

#include "core/assets/cloth/solver/constraints.h"
#include "core/base/maths.h"
#include "core/base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/assets/cloth/solver/constraints_simd.cpp"
#include <hwy/foreach_target.h>
// Highway includes this file again for each instruction set, and with it the headers below.
#include "core/base/lanes.h"

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rigkiln::HWY_NAMESPACE {
namespace {

/// A particle of each lane's constraint.
struct Particles {
    Vector at;
    Floats inverseMass;
};

/// Each particle is one load of four floats, and a transpose sorts them into lanes: quicker than four gathers.
HWY_INLINE Particles fetch(const Constraint* constraints, int corner, const glm::vec4* positions) {
    const auto rows = loadTransposed([&](int lane) { return &positions[constraints[lane].particles[corner]].x; });
    return {{rows[0], rows[1], rows[2]}, rows[3]};
}

/// A pinned particle that lanes share is written back as it was.
HWY_INLINE void move(const Constraint* constraints, int corner, const Particles& particles, const Vector& direction,
                     Floats amount, glm::vec4* positions) {
    const Vector moved = timesPlus(direction, hn::Mul(amount, particles.inverseMass), particles.at);
    storeTransposed({moved.x, moved.y, moved.z, particles.inverseMass},
                    [&](int lane) { return &positions[constraints[lane].particles[corner]].x; });
}

/// The rest value of each lane's constraint, which is the last of its five words.
HWY_INLINE Floats restOf(const Constraint* constraints) {
    return loadTransposed([&](int lane) { return reinterpret_cast<const float*>(constraints + lane) + 1; })[3];
}

/// The change of the multipliers, which it also applies. `error` is the rest value less the present one.
HWY_INLINE Floats relax(hn::Mask<Tag> active, Floats error, Floats weight, Floats alpha, float* lambdas) {
    const Floats lambda = hn::LoadU(tag, lambdas);
    const Floats change =
        hn::IfThenElseZero(active, hn::Div(hn::NegMulAdd(alpha, lambda, error), hn::Add(weight, alpha)));
    hn::StoreU(hn::Add(lambda, change), tag, lambdas);
    return change;
}

HWY_INLINE Floats inverseOf(Floats value, float minimum) {
    return hn::Div(hn::Set(tag, 1), hn::Max(value, hn::Set(tag, minimum)));
}

HWY_INLINE void solveDistances(const BatchJob& job, const Constraint* constraints, float* lambdas) {
    const Particles a = fetch(constraints, 0, job.positions);
    const Particles b = fetch(constraints, 1, job.positions);
    const Vector apart = minus(b.at, a.at);
    const Floats length = hn::Sqrt(dot(apart, apart));
    const Floats weight = hn::Add(a.inverseMass, b.inverseMass);
    const auto active = hn::And(hn::Ge(length, hn::Set(tag, shortestLength)), hn::Gt(weight, hn::Zero(tag)));
    const Floats change = relax(active, hn::Sub(restOf(constraints), length), weight, hn::Set(tag, job.alpha), lambdas);
    const Floats amount = hn::Mul(change, inverseOf(length, shortestLength));
    move(constraints, 0, a, apart, hn::Neg(amount), job.positions);
    move(constraints, 1, b, apart, amount, job.positions);
}

template <bool KeepsSide>
HWY_INLINE void solveBends(const BatchJob& job, const Constraint* constraints, float* lambdas) {
    const std::array p{fetch(constraints, 0, job.positions), fetch(constraints, 1, job.positions),
                       fetch(constraints, 2, job.positions), fetch(constraints, 3, job.positions)};
    const Vector e = minus(p[1].at, p[0].at);
    const Vector a = minus(p[2].at, p[0].at);
    const Vector b = minus(p[3].at, p[0].at);
    const Vector area1 = cross(e, a);
    const Vector area2 = cross(e, b);
    const Floats l1 = hn::Sqrt(dot(area1, area1));
    const Floats l2 = hn::Sqrt(dot(area2, area2));
    const Floats perL1 = inverseOf(l1, smallestArea);
    const Floats perL2 = inverseOf(l2, smallestArea);
    const Vector n1 = times(area1, perL1);
    const Vector n2 = times(area2, perL2);
    const Vector axis = times(e, inverseOf(hn::Sqrt(dot(e, e)), smallestArea));
    const Floats cosine = dot(n1, n2);
    const Floats sine = dot(cross(n1, n2), axis);
    const auto formed = hn::And(hn::Ge(hn::Min(l1, l2), hn::Set(tag, smallestArea)),
                                hn::Ge(hn::Abs(sine), hn::Set(tag, KeepsSide ? 0 : smallestSine)));
    const Floats side = hn::IfThenElseZero(formed, KeepsSide ? hn::Set(tag, 1) : hn::CopySign(hn::Set(tag, 1), sine));
    const Vector first = times(cross(axis, n1), hn::Mul(perL1, side));
    const Vector second = times(cross(n2, axis), hn::Mul(perL2, side));
    const Floats pastFlat = hn::Atan2(tag, hn::Neg(hn::Mul(side, sine)), hn::Neg(cosine));
    const Vector g1 = minus(cross(first, a), cross(b, second));
    const Vector g2 = cross(e, first);
    const Vector g3 = cross(e, second);
    const Vector g0 = minus(minus(minus(spread({}), g1), g2), g3);
    const Floats weight =
        hn::MulAdd(p[0].inverseMass, dot(g0, g0),
                   hn::MulAdd(p[1].inverseMass, dot(g1, g1),
                              hn::MulAdd(p[2].inverseMass, dot(g2, g2), hn::Mul(p[3].inverseMass, dot(g3, g3)))));
    Floats error = hn::Sub(hn::Sub(restOf(constraints), hn::Set(tag, pi)), pastFlat);
    if constexpr (KeepsSide) {
        error = hn::NegMulAdd(hn::Round(hn::Mul(error, hn::Set(tag, 0.5f / pi))), hn::Set(tag, 2 * pi), error);
    }
    const Floats change =
        relax(hn::Ge(weight, hn::Set(tag, smallestArea)), error, weight, hn::Set(tag, job.alpha), lambdas);
    move(constraints, 0, p[0], g0, change, job.positions);
    move(constraints, 1, p[1], g1, change, job.positions);
    move(constraints, 2, p[2], g2, change, job.positions);
    move(constraints, 3, p[3], g3, change, job.positions);
}

HWY_INLINE void solveTethers(const BatchJob& job, const Constraint* constraints, float* /*lambdas*/) {
    const Particles held = fetch(constraints, 1, job.positions);
    const Vector apart = minus(held.at, fetch(constraints, 0, job.positions).at);
    const Floats length = hn::Sqrt(dot(apart, apart));
    const Floats slack = hn::Min(hn::Sub(restOf(constraints), length), hn::Zero(tag));
    move(constraints, 1, held, apart, hn::Mul(slack, inverseOf(hn::Mul(length, held.inverseMass), shortestLength)),
         job.positions);
}

template <auto Solve>
HWY_NOINLINE void solveAll(const BatchJob& job) {
    const std::size_t whole = job.constraints.size() / lanes * lanes;
    for (std::size_t i = 0; i < whole; i += lanes) {
        Solve(job, &job.constraints[i], job.lambdas + i);
    }
    if (const std::size_t left = job.constraints.size() - whole; left > 0) {
        // Spare lanes repeat the last constraint, and so write the same result.
        std::array<Constraint, lanes> constraints{};
        std::array<float, lanes> lambdas{};
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            constraints[lane] = job.constraints[whole + std::min(lane, left - 1)];
            lambdas[lane] = job.lambdas[whole + std::min(lane, left - 1)];
        }
        Solve(job, constraints.data(), lambdas.data());
        std::copy_n(lambdas.begin(), left, job.lambdas + whole);
    }
}

void solveBatch(const BatchJob& job) {
    constexpr std::array solvers{&solveAll<solveDistances>, &solveAll<solveBends<false>>, &solveAll<solveBends<true>>,
                                 &solveAll<solveTethers>};
    solvers[static_cast<int>(job.kind)](job);
}

} // namespace
} // namespace rigkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigkiln {

HWY_EXPORT(solveBatch);

void solveBatch(const BatchJob& job) {
    HWY_DYNAMIC_DISPATCH(solveBatch)(job);
}

} // namespace rigkiln
#endif
