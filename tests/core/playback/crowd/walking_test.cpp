#include "core/playback/crowd/staged_crowd.h"
#include "core/playback/frame/posing.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

/// The sample's walk has its foot planted for 0.6 of 1.125 s, and its run for 0.34 of 0.75 s.
constexpr double sampleWalkSpeed = 0.62 / (0.6 * 1.125);
constexpr double sampleRunSpeed = 0.66 / (0.34 * 0.75);

Scene walkingScene(const std::string& clip, CrowdSettings settings = {.count = 1}) {
    settings.shown = true;
    settings.behaviour = Behaviour::Walk;
    settings.lodError = 0;
    settings.skinned = 0;
    return {.clip = clip, .crowd = std::move(settings)};
}

LoadedScene withSampleRig(const Scene& scene, const std::function<void(Rig&)>& change = {}) {
    Rig rig = *loadedSample("crowd").asset().rig;
    if (change) {
        change(rig);
    }
    return loadRig(std::move(rig), scene);
}

/// The median speed of the first instance's planted foot while it is on the ground, over its own speed. A swinging foot
/// may dip lower than the planted one, so that is the slowest fifth of the vertices that are near the ground.
double skatingOf(const LoadedScene& loaded) {
    constexpr double step = 0.01;
    std::vector<std::pair<float, double>> samples; // These are the heights and the speeds.
    for (int i = 0; i < 60; ++i) {
        const double time = 3 + 0.047 * i;
        const auto posed = [&](double at) {
            std::vector<vec3> all;
            for (const PosedMesh& mesh : poseOnCpu(subjectAt(loaded, at))) {
                all.append_range(mesh.positions);
            }
            return all;
        };
        const std::vector<vec3> before = posed(time);
        const std::vector<vec3> after = posed(time + step);
        const auto lowest = std::ranges::min_element(before, {}, [](vec3 point) { return point.y; }) - before.begin();
        const auto pace = [&](std::size_t vertex) { return glm::length(fromAbove(after[vertex] - before[vertex])); };
        std::vector<float> paces(std::from_range, std::views::iota(0UZ, before.size()) | std::views::transform(pace));
        std::ranges::sort(paces);
        std::vector<float> soles;
        const float near = before[lowest].y + 0.025f * loaded.renderAssets().restBounds.size().y;
        for (std::size_t vertex = 0; vertex < before.size(); ++vertex) {
            soles.insert(soles.end(), before[vertex].y <= near ? 1 : 0, pace(vertex));
        }
        std::ranges::sort(soles);
        samples.emplace_back(before[lowest].y, soles[soles.size() / 5] / paces[paces.size() / 2]);
    }
    // A runner is in the air for a while.
    std::ranges::sort(samples);
    const float air = samples[samples.size() / 2].first + 0.02f * loaded.renderAssets().restBounds.size().y;
    std::erase_if(samples, [air](const auto& sample) { return sample.first > air; });
    std::ranges::sort(samples, {}, &std::pair<float, double>::second);
    return samples[samples.size() / 2].second;
}

float nearestPair(const Crowd& crowd) {
    std::vector<PlacedInstance> now;
    now.reserve(crowd.count);
    for (int i = 0; i < crowd.count; ++i) {
        now.push_back({crowd.instance(i).position});
    }
    return leastGap(now);
}

/// Two characters 2 tall and 0.8 wide, of which the second goes half as fast again.
std::vector<CharacterSpec> twoWalkers() {
    return {{.durations = {0.8f, 3}, .height = 2, .locomotion = {.velocity = {0, 1.2f}, .radius = 0.4f}},
            {.durations = {0.6f, 2}, .height = 2, .locomotion = {.velocity = {1.8f, 0}, .radius = 0.4f}}};
}

} // namespace

class WalkingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theFeetGiveTheGroundSpeedAndTheFacing() {
        const auto velocityOf = [](const std::string& clip, float degrees) {
            const LoadedScene loaded = withSampleRig(walkingScene(clip), [degrees](Rig& rig) {
                for (Channel& channel : rig.clips[1].channels) {
                    ++channel.target;
                }
                for (Node& node : rig.nodes) {
                    ++node.parent;
                }
                for (Mesh& mesh : rig.meshes) {
                    ++mesh.node;
                    std::ranges::for_each(mesh.joints, [](Joint& joint) { ++joint.node; });
                }
                rig.clips = {rig.clips[1]};
                rig.nodes.insert(rig.nodes.begin(),
                                 {.rest = {.rotation = glm::angleAxis(glm::radians(degrees), vec3(0, 1, 0))}});
            });
            const glm::vec2 velocity = loaded.crowdAssets()->characters[0]->locomotion.velocity;
            return vec3(velocity.x, 0, velocity.y);
        };
        VERIFY_NEAR(velocityOf("walk", 0), vec3(0, 0, sampleWalkSpeed), 0.03 * sampleWalkSpeed);
        VERIFY_NEAR(velocityOf("walk", 120), vec3(vec3(std::sqrt(0.75), 0, -0.5) * static_cast<float>(sampleWalkSpeed)),
                    0.04 * sampleWalkSpeed);
        const auto speedOf = [](const std::string& clip) {
            return glm::length(withSampleRig(walkingScene(clip)).crowdAssets()->characters[0]->locomotion.velocity);
        };
        VERIFY_NEAR(speedOf("run"), sampleRunSpeed, 0.03 * sampleRunSpeed);
        QCOMPARE(speedOf("idle"), 0);
        QVERIFY(withSampleRig(walkingScene("idle")).crowdNotes()[0].contains("glide"));
    }

    void plantedFeetDoNotSkate() {
        const CrowdSettings straight{
            .count = 1, .placement = Placement::AlongPath, .path = {{0, 0, 0}, {300, 0, 400}}, .scaleSpread = 1};
        for (const std::string clip : {"walk", "run"}) {
            QCOMPARE_LT(skatingOf(withSampleRig(walkingScene(clip, straight))), 0.06);
            // On a circle the body turns over the planted foot.
            QCOMPARE_LT(skatingOf(withSampleRig(walkingScene(clip, {.count = 1, .rateSpread = 1}))), 0.15);
        }
        QCOMPARE_GT(skatingOf(withSampleRig(walkingScene("walk", {.count = 1, .speed = 1.5f}))), 0.5);
    }

    void publicRigsDoNotSkate_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("clip");
        QTest::newRow("Knight walks") << "kaykit_knight/Knight.glb" << "Walking_A";
        QTest::newRow("Knight runs") << "kaykit_knight/Knight.glb" << "Running_A";
        QTest::newRow("Knight backs") << "kaykit_knight/Knight.glb" << "Walking_Backwards";
        QTest::newRow("Knight strafes") << "kaykit_knight/Knight.glb" << "Running_Strafe_Left";
        QTest::newRow("Fox") << "fox/Fox.gltf" << "Walk";
        QTest::newRow("Cesium Man") << "cesium_man/CesiumMan.glb" << "";
        QTest::newRow("Robot") << "robot_expressive/RobotExpressive.glb" << "Walking";
    }

    void publicRigsDoNotSkate() {
        QFETCH(const QString, file);
        QFETCH(const QString, clip);
        if (knownRigFolders().empty()) {
            QSKIP("RIGKILN_RIGS does not lead to the public rigs");
        }
        Scene scene = walkingScene(clip.toStdString(), {.count = 1, .roam = 30});
        scene.source = toText(knownRigFolders()[0].parent_path() / toPath(file));
        REQUIRE(loaded, LoadedScene::build(scene));
        const double skating = skatingOf(loaded);
        qInfo("planted feet slide at %.0f%% of the body's speed", 100 * skating);
        QVERIFY(loaded.crowdNotes().empty());
        QCOMPARE_LT(skating, 0.25); // The clips' own feet do not keep one speed.
    }
    void aClipThatTravelsNeitherSkatesNorSnapsBack() {
        const LoadedScene loaded = withSampleRig(walkingScene("walk", {.count = 1, .roam = 10}), [](Rig& rig) {
            Channel& hips = rig.clips[1].channels.back();
            for (std::size_t key = 0; key < hips.times.size(); ++key) {
                hips.values[3 * key + 2] += static_cast<float>(sampleWalkSpeed) * hips.times[key];
            }
        });
        QCOMPARE_LT(skatingOf(loaded), 0.06);
        const auto headAt = [&](int frame) { return poseOnCpu(subjectAt(loaded, frame / 20.0))[1].positions[0]; };
        for (int frame = 0; frame < 30; ++frame) {
            VERIFY_NEAR(glm::distance(headAt(frame), headAt(frame + 1)), sampleWalkSpeed / 20, 0.02);
        }
    }

    void aWalkersSpeedGoesWithItsMovesWeightAndItsClipKeepsItsRate() {
        Random random(1);
        constexpr double step = 0.01;
        for (const float spacing : {1.0f, 9.0f}) { // They walk together, and then each on its own.
            Crowd crowd =
                placeCrowd({.spacing = spacing, .behaviour = Behaviour::Walk}, std::array{twoWalkers()[1]}, 2);
            QCOMPARE(crowd.walk.laps == 0, spacing > 1);
            std::set<float> weights;
            for (int round = 0; round < 100; ++round) {
                const int index = random.below(1000);
                const double time = random.between(0, 100);
                const auto at = [&](double offset) {
                    crowd.setTime(time + offset);
                    return crowd.instance(index);
                };
                const vec3 velocity = (at(step).position - at(-step).position) / static_cast<float>(2 * step);
                VERIFY_NEAR(velocity, at(0).turn({1.8f * (1 - at(0).blend), 0, 0}), 0.015);
                VERIFY_NEAR(std::remainder(at(0.1).clips[0].phase - at(0).clips[0].phase, 1.0), 0.1 / 0.6, 2e-4);
                weights.insert(at(0).blend);
            }
            QVERIFY(weights.contains(0) && weights.contains(1) && weights.size() > 3);
        }
    }

    void walkersNeverMeet() {
        Random random(2);
        PlaceList list;
        for (int i = 0; i < 150; ++i) {
            list.places.push_back({vec3(2.5f) * vec3(glm::ivec3(i % 15, 0, i / 15)) + random.vector(0.4f)});
        }
        const std::array<std::vector<vec3>, 2> paths{{{{0, 0, 0}, {30, 0, 0}, {30, 2, 30}, {70, 0, 45}},
                                                      {{0, 0, 0}, {40, 0, 0}, {40, 0, 30}, {0, 0, 20}, {0, 0, 0}}}};
        const std::array kinds{Placement::Grid,      Placement::Scatter,   Placement::Ring,
                               Placement::AlongPath, Placement::Formation, Placement::List};
        for (int round = 0; round < 24; ++round) {
            const CrowdSettings settings{.count = 150,
                                         .spacing = round < 18 ? random.between(0.6f, 1.5f) : 5,
                                         .seed = static_cast<std::uint32_t>(round),
                                         .placement = kinds[round % 6],
                                         .behaviour = Behaviour::Walk,
                                         .path = paths[round / 6 % 2],
                                         .formation = static_cast<Formation>(round / 6),
                                         .formationSize = 40,
                                         .rateSpread = 1,
                                         .scaleSpread = 0.5f};
            REQUIRE(staged, stageCrowd(settings, twoWalkers(), 2, {.list = &list}));
            const vec3 start = staged.crowd.instance(0).position;
            float furthest = 0;
            for (int moment = 0; moment < 40; ++moment) {
                staged.crowd.setTime(random.between(0, 300));
                QCOMPARE_GE(nearestPair(staged.crowd), 0.8f * 1.25f - 1e-3f);
                furthest = std::max(furthest, glm::distance(staged.crowd.instance(0).position, start));
            }
            QCOMPARE_GT(furthest, 4);
        }
    }

    void theLeastGapIsThatOfAllPairs() {
        Random random(3);
        for (int round = 0; round < 20; ++round) {
            std::vector<PlacedInstance> points(2 + random.below(60));
            float least = 1e9f;
            for (std::size_t i = 0; i < points.size(); ++i) {
                points[i].position = round % 2 == 0 ? random.vector(9) : glm::round(random.vector(20));
                for (std::size_t k = 0; k < i; ++k) {
                    least = std::min(least, glm::length(fromAbove(points[i].position - points[k].position)));
                }
            }
            VERIFY_NEAR(leastGap(points), least, 1e-6);
        }
    }

    void walkersOnAPathGoOnSmoothlyPastThePeriod() {
        REQUIRE(staged, stageCrowd({.count = 9,
                                    .placement = Placement::AlongPath,
                                    .behaviour = Behaviour::Walk,
                                    .path = {{0, 0, 0}, {10, 0, 0}, {10, 0, 9}}},
                                   std::array{twoWalkers()[0]}, 2));
        Crowd& crowd = staged.crowd;
        crowd.setTime(crowd.period - 30);
        for (int frame = 1; frame < 1200; ++frame) {
            const Instance before = crowd.instance(4);
            crowd.setTime(crowd.period - 30 + frame / 20.0);
            const Instance after = crowd.instance(4);
            VERIFY_NEAR((after.position - before.position) * 20.0f, before.turn({0, 0, 1.2f * (1 - before.blend)}),
                        0.25);
        }
    }

    void aPathThatCrossesItselfIsRefusedUnlessByABridge() {
        CrowdSettings settings{.count = 20,
                               .placement = Placement::AlongPath,
                               .behaviour = Behaviour::Walk,
                               .path = {{-20, 0, -20}, {20, 0, 20}, {20, 0, -20}, {-20, 0, 20}, {-20, 0, -20}}};
        VERIFY_ERROR(stageCrowd(settings, twoWalkers(), 2), "crosses itself");
        settings.path[2].y = settings.path[3].y = 6;
        VERIFY_OK(stageCrowd(settings, twoWalkers(), 2));
    }
};

RK_SUITE(WalkingTest);
#include "walking_test.moc"
