#include "core/assets/cloth/solver/constraints.h"
#include "core/assets/cloth/solver/cpu_solver.h"
#include "core/assets/rig/transform.h"
#include "core/base/maths.h"
#include "tests/support/cloths.h"
#include "tests/support/suite.h"

#include <hwy/targets.h>

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

/// Where one free particle, skinned to the origin, is after some frames.
vec3 lone(const ClothParameters& parameters, int frames, const Particle& particle = {},
          const std::function<ClothPose(int)>& poseAt = {}) {
    const std::array garments{Garment{parameters, {particle}}};
    CpuClothSolver solver(garments);
    return simulate(solver, garments, frames, poseAt)[0];
}

ClothPose placed(vec3 translation, float angle = 0) {
    const glm::mat4 joint = Transform{translation, glm::angleAxis(angle, vec3(0, 0, 1))}.matrix();
    return {{joint}, joint};
}

} // namespace

class ClothSolverTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void aRightAngleOpensAsTheFormulaSays() {
        for (const auto solve : {solveBatchPlainly, solveBatch}) {
            std::array<glm::vec4, 4> x{{{0, 0, 0, 1}, {1, 0, 0, 1}, {0.5, 1, 0, 1}, {0.5, 0, 1, 1}}};
            float lambda = 0;
            solve({ConstraintKind::Bend, std::array{Constraint{{0, 1, 2, 3}, pi}}, &lambda, x.data()});
            VERIFY_NEAR(vec3(x[0]), vec3(0, pi / 12, pi / 12), 1e-5);
            VERIFY_NEAR(vec3(x[1]), vec3(1, pi / 12, pi / 12), 1e-5);
            VERIFY_NEAR(vec3(x[2]), vec3(0.5, 1, -pi / 6), 1e-5);
            VERIFY_NEAR(vec3(x[3]), vec3(0.5, -pi / 6, 1), 1e-5);
        }
    }

    void aFoldReturnsToItsOwnSideWhereABendTakesTheMirrorImage() {
        for (const auto solve : {solveBatchPlainly, solveBatch}) {
            for (const auto& [kind, side] : {std::pair{ConstraintKind::Fold, 1.0f}, {ConstraintKind::Bend, -1.0f}}) {
                // The last corner rests 0.4 radians to +Z of flat, and starts a little to -Z.
                std::array<glm::vec4, 4> x{{{0, 0, 0, 0}, {1, 0, 0, 0}, {0.5, 1, 0, 0}, {0.5, -1, -0.1, 1}}};
                for (float lambda = 0; [[maybe_unused]] const int round : {0, 1, 2, 3}) {
                    solve({kind, std::array{Constraint{{0, 1, 2, 3}, pi - 0.4f}}, &lambda, x.data()});
                }
                VERIFY_NEAR(x[3].z / -x[3].y, side * std::tan(0.4), 1e-4);
            }
        }
    }

    void aSpringStretchesByItsComplianceAndATetherStopsIt() {
        std::array garments{Garment{{.iterations = 5, .damping = -10},
                                    {{.inverseMass = 0}, {.bind = {0, -1, 0}, .inverseMass = 0.5f}}}};
        addColoured(garments[0], ConstraintKind::Distance, std::array{Constraint{{0, 1}, 1}}, 0.01f);
        CpuClothSolver solver(garments);
        VERIFY_NEAR(simulate(solver, garments, 300)[1].y, -1 - 2 * 9.81 * 0.01, 1e-4);
        addColoured(garments[0], ConstraintKind::Tether, std::array{Constraint{{0, 1}, 1.1f}});
        VERIFY_NEAR(simulate(solver, garments, 300)[1].y, -1.1, 1e-6);
    }

    void pullGivesItsSagAtAnyStepHeightAndMass() {
        for (const int substeps : {1, 2, 4}) {
            for (const auto& [pull, height, sag] :
                 {std::tuple{400.0f, 0.0f, 24.525e-3}, {400.0f, 1.6f, 24.525e-3}, {1542.857f, 0.0f, 6.3583e-3}}) {
                const vec3 x = lone({.substeps = substeps, .damping = std::log(0.01f), .pull = pull}, 600,
                                    {.bind = {0, height, 0}, .inverseMass = 3});
                VERIFY_NEAR(height - x.y, sag, 1e-3 * sag);
            }
        }
        VERIFY_NEAR(pullForKept(0.7, 1 / 60.0), 1542.857, 1e-3);
        VERIFY_NEAR(keptOf(pullForSag(6.3583e-3, {0, -9.81f, 0}), 1 / 60.0), 0.7, 1e-5);
    }

    void dragBringsAParticleToTheWindsSpeed() {
        const ClothParameters still{.gravity = vec3(0), .drag = std::log(0.25f)};
        const auto windy = [](int) { return ClothPose{.wind = {4, 0, 0}}; };
        VERIFY_NEAR(60.0f * (lone(still, 60, {}, windy) - lone(still, 59, {}, windy)), vec3(3, 0, 0), 1e-4);
    }

    void limitsAndCollidersHoldAFallingParticle() {
        VERIFY_NEAR(lone({.maxDistanceScale = 2}, 60, {.maxDistance = 0.1f}), vec3(0, -0.2, 0), 1e-6);
        VERIFY_NEAR(lone({}, 60, {.normal = {0, 1, 0}, .backstop = {0.3f, 5}}), vec3(0, -0.3, 0), 1e-5);
        VERIFY_NEAR(lone({}, 60, {.normal = {0, -1, 0}, .frontstop = {0.2f, 5}}), vec3(0, -0.2, 0), 1e-5);
        const auto log = [](int) { return ClothPose{.colliders = {{{-1, -1, 0}, 0.2f, {3, -1, 0}, 0.6f}}}; };
        VERIFY_NEAR(lone({.friction = 0, .thickness = 0.02f, .margin = 0.03f}, 90, {}, log),
                    vec3(0, -1 + 0.3 + 0.05, 0), 1e-5);
    }

    void withoutInertiaTheJointCarriesItsCloth() {
        const auto moving = [](int frame) {
            return placed({0.1f * static_cast<float>(frame), 0, 0}, pi / 20 * static_cast<float>(frame));
        };
        const Particle particle{.bind = {1, 0, 0}};
        VERIFY_NEAR(lone({.gravity = vec3(0), .linearInertia = 0, .angularInertia = 0}, 10, particle, moving),
                    vec3(1, 1, 0), 1e-5);
        VERIFY_NEAR(lone({.gravity = vec3(0), .linearInertia = 0.5f}, 10, particle, moving), vec3(1.5, 0, 0), 1e-5);
    }

    void aTeleportResetsSettlesAndBlendsIn() {
        constexpr float fall = 9.81f / 3600; // The fall in the first step; two steps fall three times as far.
        const auto jump = [](int frame) { return placed({frame < 30 ? 0 : 5, 0, 0}); };
        const auto spin = [](int frame) { return placed(vec3(0), frame < 30 ? 0 : 2); };
        VERIFY_NEAR(lone({.teleportDistance = 1, .settleSteps = 2}, 30, {}, jump), vec3(5, -3 * fall, 0), 1e-6);
        VERIFY_NEAR(lone({.teleportAngle = 1, .blendSteps = 4}, 31, {}, spin), vec3(0, -fall / 4, 0), 1e-7);
        QCOMPARE(lone({}, 30, {}, jump).x, 0.0f);
    }

    void theScheduleInterpolatesKeepsTheRemainderAndDropsExcess() {
        ClothSchedule schedule({.maxSteps = 4}, 0.25f);
        QCOMPARE(schedule.advance(9, placed(vec3(0))).at(0).kind, ClothStep::Kind::Reset);
        QVERIFY(schedule.advance(0.125, placed(vec3(1))).empty());
        const std::vector<ClothStep> two = schedule.advance(0.5, placed(vec3(2)));
        QCOMPARE(two.size(), 2U);
        QCOMPARE(vec3(two[0].pose->joints[0][3]), vec3(1));
        QCOMPARE(schedule.advance(10, placed(vec3(2))).size(), 4U);
        // Half a step is still waiting, so half a step more makes a whole one.
        QCOMPARE(schedule.advance(0.125, placed(vec3(2))).size(), 1U);
    }

    void aGridTakesFewColoursAndBadBatchesAreRefused() {
        Garment cape = makeSheet();
        VERIFY_OK(validate(cape));
        QCOMPARE_LE(std::ranges::count(cape.batches, ConstraintKind::Distance, &Batch::kind), 10);
        QCOMPARE_LE(std::ranges::count(cape.batches, ConstraintKind::Bend, &Batch::kind), 15);
        QCOMPARE(std::ranges::count(cape.batches, ConstraintKind::Tether, &Batch::kind), 1);
        const auto changed = [&](const std::function<void(Garment&)>& change) {
            Garment garment = cape;
            change(garment);
            return validate(garment);
        };
        VERIFY_ERROR(changed([](Garment& g) { g.batches.pop_back(); }), "cover");
        VERIFY_ERROR(changed([](Garment& g) { --g.batches[1].first; }), "each once");
        VERIFY_ERROR(changed([](Garment& g) { g.batches = {{ConstraintKind::Distance, 0, 800}}; }), "both move");
        VERIFY_ERROR(changed([](Garment& g) { g.constraints[0].particles[1] = 252; }), "only 252");
        VERIFY_ERROR(changed([](Garment& g) { g.constraints.back().particles[0] = 251; }), "particle 251");
    }

    void theTunedSolverMatchesThePlainOneOnEveryInstructionSet() {
        const std::array garments{busySheet()};
        CpuClothSolver plain(garments, CpuClothSolver::Kernel::Plain);
        const std::vector<vec3> expected = positionsIn(simulate(plain, garments, 20, busyPose));
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            CpuClothSolver tuned(garments);
            QCOMPARE_LT(worstDistance(positionsIn(simulate(tuned, garments, 20, busyPose)), expected), 5e-5f);
        }
    }
};

RK_SUITE(ClothSolverTest);
#include "cloth_solver_test.moc"
