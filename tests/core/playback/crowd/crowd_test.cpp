#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "core/playback/lod/surface_distance.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <numbers>
#include <set>

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

Crowd crowdOf(const CrowdSettings& settings, double time = 0, std::vector<float> durations = {0.8f}) {
    Crowd crowd = placeCrowd(settings, std::array{CharacterSpec{std::move(durations), 2}}, 2);
    crowd.setTime(time);
    return crowd;
}

/// Returns the change from one phase to another, the short way round.
double advance(float from, float to) {
    return std::remainder(double{to} - from, 1.0);
}

/// Returns the weight that an instance gives a clip, and that clip's phase if the weight is not 0.
std::pair<float, float> playing(const Instance& instance, int clip) {
    const bool first = instance.clips[0].clip == clip;
    return {(first ? 1 - instance.blend : 0) + (instance.clips[1].clip == clip ? instance.blend : 0),
            instance.clips[first ? 0 : 1].phase};
}

LoadedScene sampleCrowd(CrowdSettings settings) {
    Scene scene = loadedSample("crowd").scene();
    scene.crowd = std::move(settings);
    scene.crowd.shown = true;
    return LoadedScene::build(scene, &loadedSample("crowd")).value();
}

/// Returns the distance from a point to a triangle by trying points all over it, so it is never less than
/// the truth.
float sampledDistance(vec3 point, vec3 a, vec3 b, vec3 c) {
    float minimum = 1e9f;
    for (int u = 0; u <= 40; ++u) {
        for (int v = 0; u + v <= 40; ++v) {
            minimum = std::min(
                minimum,
                glm::distance(point, a + ((b - a) * static_cast<float>(u) + (c - a) * static_cast<float>(v)) / 40.0f));
        }
    }
    return minimum;
}

/// A level sheet that is flat at rest, and whose morph raises one vertex by `height` halfway through the clip.
Rig tentRig(float height) {
    Rig rig = squareRig();
    Mesh mesh;
    for (std::uint32_t i = 0; i < 400; ++i) {
        const glm::ivec2 at(i % 20, i / 20);
        mesh.positions.emplace_back(vec3(at.x, 0, at.y) / 19.0f);
        mesh.normals.emplace_back(0, 1, 0);
        if (at.x < 19 && at.y < 19) {
            mesh.indices.insert(mesh.indices.end(), {i, i + 20, i + 1, i + 1, i + 20, i + 21});
        }
    }
    bindRigidly(mesh);
    std::vector<vec3> raised(400);
    raised[210].y = height;
    mesh.morphTargets = {{"tent"}};
    setMorph(mesh, raised);
    rig.meshes = {mesh};
    // The vertex is raised so briefly that the poses which guide the simplifier miss it.
    rig.clips = {
        {"poke",
         1,
         {{0, Property::MorphWeights, Interpolation::Linear, 1, {0, 0.48f, 0.5f, 0.52f, 1}, {0, 0, 1, 0, 0}}}}};
    return rig;
}

} // namespace

class CrowdTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aGridsPhasesAreSpreadEvenlyAndKeepTime() {
        const Crowd early = crowdOf({.count = 10'000});
        const Crowd late = crowdOf({.count = 10'000}, 1e6 * double{0.8f} + 0.2);
        std::array<int, 11> tenths{};
        for (int i = 0; i < early.count; ++i) {
            ++tenths.at(static_cast<int>(10 * early.instance(i).clips[0].phase));
            VERIFY_NEAR(advance(early.instance(i).clips[0].phase, late.instance(i).clips[0].phase), 0.25, 1e-6);
        }
        QVERIFY(std::ranges::min(std::span(tenths).first(10)) > 880 &&
                std::ranges::max(tenths) < 1120); // Four standard deviations.
        QCOMPARE(early.instance(0).position, vec3(-99, 0, -99));
        QCOMPARE(early.instance(9'999).position, vec3(99, 0, 99));
    }

    void aRingFacesItsCentreOneSpacingApart() {
        const Crowd ring = crowdOf({.count = 30, .placement = Placement::Ring});
        for (int i = 0; i < 30; ++i) {
            const Instance one = ring.instance(i);
            VERIFY_NEAR(one.position + one.turn({0, 0, 30 * 2 / (2 * std::numbers::pi)}), vec3(0), 1e-4);
            VERIFY_NEAR(glm::distance(one.position, ring.instance((i + 1) % 30).position), 2, 0.01);
        }
    }

    void charactersComeInTheirSharesAndTheSeedDecides() {
        const std::array characterParams{CharacterSpec{{1}, 1, 1}, CharacterSpec{{1}, 1, 3, 0.5f}};
        const Crowd crowd = placeCrowd({.count = 4000}, characterParams, 1);
        const Crowd other = placeCrowd({.count = 4000, .seed = 2}, characterParams, 1);
        int second = 0;
        int changed = 0;
        for (int i = 0; i < 4000; ++i) {
            second += crowd.instance(i).character;
            changed += crowd.instance(i).character != other.instance(i).character ? 1 : 0;
            QCOMPARE(crowd.instance(i).scale, characterParams[crowd.instance(i).character].scale);
        }
        VERIFY_NEAR(second, 3000, 110);
        VERIFY_NEAR(changed, 4000 * 2 * 0.25 * 0.75, 125);
    }

    void everyClipPlaysAtItsTrueRateEarlyAndLate() {
        const std::vector durations{0.8f, 1.3f, 3.7f, 0.07f};
        for (const double time : {0.0, 777.7, 1e6}) {
            const Crowd before = crowdOf({}, time, durations);
            const Crowd after = crowdOf({}, time + 2, durations);
            for (int i = 0; i < 20; ++i) {
                const Playhead from = before.instance(i).clips[0];
                const double loops = 2 / durations[from.clip];
                VERIFY_NEAR(std::remainder(advance(from.phase, after.instance(i).clips[0].phase) - loops, 1.0), 0,
                            5e-4 * loops);
            }
        }
    }

    void aCrowdRepeatsWhenAskedTo() {
        const CrowdSettings settings{.behaviour = Behaviour::Walk, .rateSpread = 1, .repeat = 8};
        QCOMPARE(crowdOf(settings, 0, {0.8f, 3}).timeline, 10 * double{0.8f});
        for (int i = 0; i < 20; ++i) {
            const Instance first = crowdOf(settings, 1, {0.8f, 3}).instance(i);
            const Instance again = crowdOf(settings, 9, {0.8f, 3}).instance(i);
            VERIFY_NEAR(again.position, first.position, 1e-4);
            VERIFY_NEAR(advance(first.clips[1].phase, again.clips[1].phase), 0, 1e-5);
        }
    }

    void groupsTakeTheirPartsWithTheirOwnColours() {
        const Role red{"red", {{255, 0, 0}, {255, 255, 0}}};
        const std::array specs{CharacterSpec{{1}, 1, 1, 1, red}, CharacterSpec{{1}, 1, 6, 1, {"blue", {{0, 0, 188}}}},
                               CharacterSpec{{1}, 1, 1, 1, red}};
        const Crowd crowd = placeCrowd({.count = 800}, specs, 1);
        std::set<std::pair<int, float>> reds;
        for (int i = 0; i < 800; ++i) {
            const Instance one = crowd.instance(i);
            QCOMPARE(one.character == 1, i >= 200);
            VERIFY_NEAR(one.tint, i >= 200 ? vec3(0, 0, 0.5) : vec3(1, one.tint.g, 0), 0.004); // sRGB 188 is a half.
            reds.emplace(one.character, one.tint.g);
        }
        QCOMPARE(reds, (std::set<std::pair<int, float>>{{0, 0}, {0, 1}, {1, 0}, {2, 0}, {2, 1}}));
    }

    void theBoxOfARunOfALatticeIsTight() {
        Random random(8);
        for (int round = 0; round < 60; ++round) {
            const Crowd crowd =
                crowdOf({.count = 200 + random.below(3000), .placement = static_cast<Placement>(round % 3)});
            const int length = 1 + random.below(200);
            const int first = random.below(crowd.count - length + 1);
            Box exact;
            for (int i = first; i < first + length; ++i) {
                exact.add(crowd.instance(i).position);
            }
            const Box box = crowd.positionsOf(first, length);
            const vec3 spare = glm::min(exact.min - box.min, box.max - exact.max);
            QVERIFY(std::min(spare.x, spare.z) > -1e-4f);
            const std::array allowed{1e-4f, 5.0f, 0.5f}; // A scatter may stand anywhere in its cells.
            QCOMPARE_LT(glm::distance(box.size(), exact.size()), allowed[round % 3]);
        }
    }

    void nothingJumpsWithinThePeriodOrAtItsEnd() {
        for (const Behaviour behaviour : {Behaviour::Loop, Behaviour::CrossFade, Behaviour::Walk}) {
            Crowd crowd = crowdOf({.behaviour = behaviour, .rateSpread = 0.7f}, 0, {0.8f, 1.3f, 2});
            std::set<std::pair<int, int>> fades;
            for (int index = 0; index < 8; ++index) {
                crowd.setTime(crowd.period - 15);
                Instance last = crowd.instance(index);
                for (int frame = 1; frame < 60 * 30; ++frame) {
                    crowd.setTime(crowd.period - 15 + frame / 60.0);
                    const Instance now = crowd.instance(index);
                    QCOMPARE_LT(glm::distance(now.position, last.position),
                                0.045f); // The fastest does 1.35 times 1.8 a second.
                    for (int clip = 0; clip < 3; ++clip) {
                        const auto [fraction, phase] = playing(now, clip);
                        const auto [lastFraction, lastPhase] = playing(last, clip);
                        QCOMPARE_LT(std::abs(fraction - lastFraction), 0.07f);
                        QVERIFY(fraction == 0 || lastFraction == 0 || std::abs(advance(lastPhase, phase)) < 0.035);
                    }
                    if (now.blend > 0 && now.clips[0].clip != now.clips[1].clip) {
                        fades.emplace(now.clips[1].clip, now.clips[0].clip);
                    }
                    last = now;
                }
            }
            QCOMPARE(fades.size(), (std::array<std::size_t, 3>{0, 6, 1}[static_cast<int>(behaviour)]));
        }
    }

    void theBoundsHoldEveryInstanceAndTheSearchFindsTheNearest() {
        Random random(4);
        for (int round = 0; round < 12; ++round) {
            const LoadedScene loaded = sampleCrowd({.count = 1 + random.below(900),
                                                    .spacing = random.between(0.3f, 2),
                                                    .placement = static_cast<Placement>(round / 2),
                                                    .behaviour = round % 2 == 0 ? Behaviour::Walk : Behaviour::Loop,
                                                    .ground = round >= 6 ? "sample:hills" : "",
                                                    .path = {{-40, 0, 0}, {0, 0, 10}, {40, 0, -20}},
                                                    .rateSpread = 1,
                                                    .scaleSpread = 1,
                                                    .turnSpread = 0.5f,
                                                    .skinned = 9});
            FrameRequest request{random.between(0, 50), {.distance = 9, .yaw = random.between(0, 6)}, {800, 600}};
            request.camera.target = makeFrame(loaded, request).crowd().crowd.instance(0).position;
            const Frame frame = makeFrame(loaded, request);
            const Crowd& crowd = frame.crowd().crowd;
            const CrowdCharacter& character = *loaded.crowdAssets()->characters[0];
            const Box bounds = crowd.bounds(loaded.crowdAssets()->boxes(&CrowdCharacter::bounds));
            Box grown = bounds;
            std::vector<std::pair<float, int>> large;
            for (int i = 0; i < crowd.count && i != crowd.scenery; ++i) {
                const Instance one = crowd.instance(i);
                for (const Box& run : {crowd.positionsOf(i, 1),
                                       crowd.currentPositionsOf(i / 8 * 8, std::min(8, crowd.count - i / 8 * 8))}) {
                    VERIFY_NEAR(glm::clamp(one.position, run.min, run.max), one.position, 1e-4);
                }
                for (int corner = 0; corner < 8; ++corner) {
                    grown.add(one.place(character.bounds.corner(corner)));
                }
                const float distance = glm::distance(one.place(character.bounds.centre()), frame.view.eye);
                if (TierChooser(frame, ViewKind::Camera).tierOf(i, one) >= 0 &&
                    character.size() * one.scale * frame.focalLength() / distance >= 64) {
                    large.emplace_back(distance, i);
                }
            }
            VERIFY_NEAR(grown.diagonal(), bounds.diagonal(), 1e-4);
            std::ranges::sort(large);
            QCOMPARE(frame.crowd().skinned.size(), std::min<std::size_t>(large.size(), 9));
            for (std::size_t i = 0; i < frame.crowd().skinned.size(); ++i) {
                QCOMPARE(frame.crowd().skinned[i].index, large[i].second);
            }
        }
    }

    void aSkinnedInstanceIsWhereItsBakeWouldPutIt() {
        Scene scene =
            sampleCrowd({.count = 4, .behaviour = Behaviour::CrossFade, .clips = {"walk"}, .hold = 1, .fade = 1})
                .scene();
        scene.bake.fps = 120;
        const LoadedScene loaded = LoadedScene::build(scene, &loadedSample("crowd")).value();
        const Frame frame = makeFrame(loaded, requestFor(loaded, {800, 600}));
        Frame baked = frame;
        baked.crowd().skinned.clear();
        QCOMPARE(frame.crowd().skinned.size(), 4U);
        for (int i = 0; i < 4; ++i) {
            const float apart =
                worstDistance(poseOnCpu(frame, i).back().positions, poseOnCpu(baked, i).back().positions);
            QVERIFY2(apart > 0 && apart < 0.004f, show(apart).c_str());
        }
    }

    void distancesToASurfaceAreThoseOfTheNearestTriangle() {
        Random random(3);
        std::vector<vec3> positions;
        std::vector<std::uint32_t> indices;
        for (std::uint32_t i = 0; i < 3 * 21; ++i) {
            positions.push_back(i % 3 == 0 ? random.vector(2) : positions.back() + random.vector(0.5f));
            indices.push_back(i);
        }
        SurfaceDistance surface(indices, positions);
        for (int round = 0; round < 10; ++round) {
            const vec3 point = random.vector(2);
            float minimum = 1e9f;
            for (std::size_t i = 0; i < positions.size(); i += 3) {
                minimum = std::min(minimum, sampledDistance(point, positions[i], positions[i + 1], positions[i + 2]));
            }
            VERIFY_NEAR(surface.furthest({&point, 1}, positions), minimum, 2e-3);
        }
    }

    void aLevelsErrorIsMeasuredOverTheAnimation() {
        const auto lodsOf = [](float height) {
            return loadRig(tentRig(height), {.crowd = {true, 1}}).crowdAssets()->characters[0]->lods;
        };
        const Lod flat = lodsOf(0).at(1);
        QVERIFY(flat.triangles < 20 && flat.error < 1e-3f);
        VERIFY_NEAR(lodsOf(0.04f).at(1).error, 0.04, 1e-3);
    }

    void noTierIsOffByMoreThanItsPixelsUnlessItIsTiny() {
        const LoadedScene loaded = sampleCrowd({.count = 40'000, .lodError = 0.8f});
        const Frame frame =
            makeFrame(loaded, {0, {.target = {170, 0, 170}, .distance = 8, .yaw = 0.8f, .fieldOfView = 1}, {400, 240}});
        const CrowdCharacter& character = *loaded.crowdAssets()->characters[0];
        const auto pixelOf = [&](vec3 point) {
            const glm::vec4 clip = frame.view.toClip * glm::vec4(point, 1);
            return glm::vec2(clip) / clip.w * glm::vec2(200, 120);
        };
        Random random(6);
        int tiersUsed = 0;
        const TierLists lists = listTiers(frame, ViewKind::Camera);
        for (int tier = 2; tier < tierCount; ++tier) {
            tiersUsed += lists[0][tier].empty() ? 0 : 1;
            for (const std::uint32_t index : lists[0][tier]) {
                const vec3 foot = frame.crowd().crowd.instance(static_cast<int>(index)).position;
                const vec3 off = glm::normalize(random.vector()) * character.lod(tier).error;
                const float tall =
                    glm::distance(pixelOf(foot), pixelOf(foot + vec3(0, character.restBounds.size().y, 0)));
                QVERIFY(glm::distance(pixelOf(foot), pixelOf(foot + off)) < 0.8f ||
                        (tier == impostorTier && tall < 1.5f));
            }
        }
        QVERIFY(tiersUsed >= 4 && !lists[0][impostorTier].empty());
    }

    void aFarCrowdCoversAboutAsMuchAtEveryTier() {
        const auto covered = [](float lodError, glm::ivec2 size) {
            const LoadedScene loaded =
                sampleCrowd({.count = 2500, .placement = Placement::Scatter, .turnSpread = 1, .lodError = lodError});
            const Capture capture = ReferenceRenderer().capture(makeFrame(loaded, requestFor(loaded, size))).value();
            return static_cast<double>(std::ranges::count_if(capture.ids, &PixelId::covered));
        };
        for (const glm::ivec2 size : {glm::ivec2(80, 50), {240, 150}}) { // Dots, and the coarsest meshes.
            VERIFY_NEAR(covered(1, size) / covered(0, size), 1, 0.3);
        }
    }
};

RK_SUITE(CrowdTest);
#include "crowd_test.moc"
