#include "core/playback/crowd/staged_crowd.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

std::vector<CharacterSpec> onePerson() {
    return {{.durations = {1, 2}, .height = 2, .locomotion = {.velocity = {0, 1}, .radius = 0.3f}}};
}

/// Adds the parallelogram from `corner` along two edges.
void addQuad(std::vector<glm::mat3>& triangles, vec3 corner, vec3 a, vec3 b) {
    triangles.emplace_back(corner, corner + a, corner + b);
    triangles.emplace_back(corner + a, corner + a + b, corner + b);
}

float waveHeight(float x, float z) {
    return 3 + 2 * std::sin(x / 7) * std::cos(z / 9);
}

Terrain wavyTerrain() {
    std::vector<glm::mat3> triangles;
    const auto at = [](int x, int z) { return vec3(x, waveHeight(static_cast<float>(x), static_cast<float>(z)), z); };
    for (int x = -25; x < 25; ++x) {
        for (int z = -25; z < 25; ++z) {
            triangles.emplace_back(at(x, z), at(x, z + 1), at(x + 1, z));
            triangles.emplace_back(at(x + 1, z), at(x, z + 1), at(x + 1, z + 1));
        }
    }
    return Terrain(std::move(triangles));
}

std::span<const PlacedInstance> placedOf(const Crowd& crowd) {
    return std::span(crowd.layout->instances).first(crowd.count - (crowd.scenery >= 0 ? 1 : 0));
}

} // namespace

class StagedCrowdTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCrowdStandsEvenlyOnTopAndClearOfEdgesAndSlopes() {
        std::vector<glm::mat3> triangles;
        addQuad(triangles, {0, 0, 0}, {0, 0, 40}, {40, 0, 0});
        addQuad(triangles, {0, 3, 0}, {0, 0, 40}, {10, 0, 0});   // This deck covers a quarter of the floor,
        addQuad(triangles, {30, 0, 0}, {0, 0, 40}, {10, 12, 0}); // and this roof, at 50°, another.
        const Terrain terrain(triangles);
        REQUIRE(staged, stageCrowd({.count = 300, .spacing = 0.3f, .placement = Placement::Surface}, onePerson(), 2,
                                   {&terrain}));
        QVERIFY(staged.notes.empty() && staged.crowd.scenery == 300);
        std::array<int, 6> parts{};
        for (const PlacedInstance& one : placedOf(staged.crowd)) {
            const vec3 at = one.position;
            QCOMPARE(at.y, at.x < 10 ? 3 : 0);
            QVERIFY(at.x >= 0.2f && at.x < 30 && std::abs(at.x - 10) >= 0.2f && std::abs(at.z - 20) <= 19.8f);
            ++parts.at(static_cast<int>(at.x / 10) + (at.z < 20 ? 0 : 3));
        }
        // Each has 4 square units. Points that are strewn at random would be far closer, and vary by 7 in a part.
        QCOMPARE_GT(leastGap(placedOf(staged.crowd)), 1.2f);
        QVERIFY(std::ranges::min(parts) >= 43 && std::ranges::max(parts) <= 57);

        REQUIRE(full, stageCrowd({.count = 5000, .placement = Placement::Surface}, onePerson(), 2, {&terrain}));
        QVERIFY(full.crowd.count > 170 && full.notes.at(0).contains("of 5,000 instances have a place"));
        QCOMPARE_GE(leastGap(placedOf(full.crowd)), 2 - 1e-5f);
        const Terrain roof({triangles.back()});
        VERIFY_ERROR(stageCrowd({.placement = Placement::Surface}, onePerson(), 2, {&roof}), "no place was found");
        VERIFY_ERROR(stageCrowd({.placement = Placement::Surface}, onePerson(), 2), "--over");
    }

    void everyPlacementFollowsTheGround() {
        const Terrain terrain = wavyTerrain();
        for (int round = 0; round < 12; ++round) {
            const CrowdSettings settings{.count = 30,
                                         .placement = static_cast<Placement>(round / 2),
                                         .behaviour = round % 2 == 0 ? Behaviour::Loop : Behaviour::Walk,
                                         .ground = "waves",
                                         .path = {{-18, 0, -15}, {0, 0, 10}, {18, 0, 0}}};
            REQUIRE(staged, stageCrowd(settings, onePerson(), 2, {&terrain}));
            QCOMPARE(staged.crowd.count, 31);
            for (int i = 0; i < 300; ++i) {
                staged.crowd.setTime(0.37 * i);
                const vec3 at = staged.crowd.instance(i % 30).position;
                VERIFY_NEAR(at.y, waveHeight(at.x, at.z), 0.02);
            }
            QCOMPARE(staged.crowd.instance(30).place({1, 2, 3}), vec3(1, 2, 3));
            const std::array boxes{Box{vec3(-1), vec3(1)}, Box{vec3(-99), vec3(99)}};
            QCOMPARE(staged.crowd.bounds(boxes), boxes[1]);
        }
    }

    void runsOf64AreCompact() {
        const Terrain terrain = wavyTerrain();
        REQUIRE(staged, stageCrowd({.count = 2000, .spacing = 0.1f, .placement = Placement::Surface}, onePerson(), 2,
                                   {&terrain}));
        double area = 0;
        for (int first = 0; first + 64 <= 2000; first += 64) {
            Box exact;
            for (int i = first; i < first + 64; ++i) {
                exact.add(staged.crowd.instance(i).position);
            }
            QCOMPARE(staged.crowd.positionsOf(first, 64), exact);
            QCOMPARE_LT(exact.longestSide(), 25);
            area += exact.size().x * exact.size().z;
        }
        QCOMPARE_LT(area, 50 * 50);
    }

    void aPathIsLinedFromEndToEnd() {
        CrowdSettings settings{.count = 11, .placement = Placement::AlongPath, .path = {{0, 0, 5}, {40, 8, 5}}};
        REQUIRE(single, stageCrowd(settings, onePerson(), 2));
        for (int i = 0; i < 11; ++i) {
            VERIFY_NEAR(single.crowd.instance(i).position, vec3(4 * i, 0.8 * i, 5), 1e-3);
            VERIFY_NEAR(single.crowd.instance(i).turn({0, 0, 1}), vec3(1, 0, 0), 1e-4);
        }
        settings.count = 63;
        REQUIRE(three, stageCrowd(settings, onePerson(), 2));
        VERIFY_NEAR(three.crowd.positionsOf(0, 63).size(), vec3(40, 8, 4), 1e-3);
        settings.lanes = 2;
        REQUIRE(two, stageCrowd(settings, onePerson(), 2));
        QVERIFY(two.crowd.count == 42 && two.notes.at(0).contains("path is full"));
        settings.path = {{1, 0, 1}, {1, 5, 1}};
        VERIFY_ERROR(stageCrowd(settings, onePerson(), 2), "two points");
        settings.path = {{0, 0, 0}, {9e6f, 0, 0}};
        VERIFY_ERROR(stageCrowd(settings, onePerson(), 2), "same unit");
    }

    void formationsKeepTheirSpacingAndEachIsOfOneGroup() {
        std::vector specs{onePerson()[0], onePerson()[0]};
        specs[1].role.group = "other";
        Random random(5);
        for (int round = 0; round < 40; ++round) {
            const int each = 4 + random.below(60);
            const CrowdSettings settings{.count = 3 * each,
                                         .placement = Placement::Formation,
                                         .formation = static_cast<Formation>(round % 4),
                                         .formationSize = each};
            REQUIRE(staged, stageCrowd(settings, specs, 2));
            QCOMPARE_GE(leastGap(placedOf(staged.crowd)), 2 - 1e-4f);
            QCOMPARE(std::ranges::count(placedOf(staged.crowd), 1, &PlacedInstance::character), each);
        }
        REQUIRE(block, stageCrowd({.count = 12, .placement = Placement::Formation, .files = 4}, onePerson(), 2));
        QCOMPARE(block.crowd.positionsOf(0, 12), (Box{{-3, 0, -2}, {3, 0, 2}}));
        REQUIRE(square, stageCrowd({.count = 56, .placement = Placement::Formation, .formation = Formation::Square},
                                   onePerson(), 2));
        for (int i = 0; i < 56; ++i) { // The two ranks are 8 and 6 from the centre, and face away from it.
            const Instance one = square.crowd.instance(i);
            VERIFY_NEAR(std::abs(glm::dot(one.position, one.turn({0, 0, 1})) - 7), 1, 1e-4);
        }
    }

    void allFaceTheFocusWhicheverWayTheCharacterWasMade() {
        std::vector specs = onePerson();
        specs[0].locomotion.velocity = {-1, 0.1f};
        REQUIRE(staged, stageCrowd({.count = 9, .focus = vec3(5, 0, 30)}, specs, 2));
        for (int i = 0; i < 9; ++i) {
            const Instance one = staged.crowd.instance(i);
            VERIFY_NEAR(one.turn({-1, 0, 0}), glm::normalize(vec3(5, 0, 30) - one.position), 1e-5);
        }
    }
};

RK_SUITE(StagedCrowdTest);
#include "staged_crowd_test.moc"
