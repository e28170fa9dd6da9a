#include "core/assets/cloth/cloth_clip.h"
#include "core/assets/deform/travel.h"
#include "core/baking/bake/dry_run.h"
#include "core/baking/bake/in_memory.h"
#include "core/baking/bake/loops.h"
#include "core/baking/pipeline/write_labs.h"
#include "core/baking/verify/verify_labs.h"
#include "core/documents/workspace/edits.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "tests/support/bakes.h"
#include "tests/support/cloths.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

/// Gives a node linear keys of its translation, evenly spaced over a clip.
Channel pathOf(int node, float duration, const std::vector<vec3>& places) {
    Channel channel{node};
    for (std::size_t key = 0; key < places.size(); ++key) {
        channel.addKey(duration * static_cast<float>(key) / static_cast<float>(places.size() - 1), {places[key]});
    }
    return channel;
}

/// A banner on a root, over a foot on a node of its own. It walks at 2 m/s along +Z, once in place and once not.
Rig bannerRig() {
    Rig rig = rigOf({gridMesh("banner", {4, 6}, {-0.2f, 1.5f, 0}, {0.4f, 0, 0}, {0, -0.7f, 0}),
                     gridMesh("foot", {2, 2}, {2, 0, 0}, {0.1f, 0, 0}, {0, 0, 0.1f})});
    rig.nodes.push_back({"ankle", 0});
    rig.meshes[1].node = rig.meshes[1].joints[0].node = 1;
    const Channel stride = pathOf(1, 1, {{0, 0, 0.5f}, vec3(0), {0, 0, -0.5f}, {0, 0.3f, 0}, {0, 0, 0.5f}});
    rig.clips = {{"walk", 1, {stride}},
                 {"walk on", 1, {stride, pathOf(0, 1, {vec3(0), {0, 0, 2}})}},
                 {"stab", 0.25f, {pathOf(0, 0.25f, {vec3(0), {0, 0, 0.6f}})}},
                 {"stand", 1, {}},
                 {"dive", 1, {pathOf(0, 1, {vec3(0), {0, -4, 0}})}},
                 {"kneel", 1, {pathOf(0, 1, {vec3(0), {0, -1.2f, 0}})}}};
    return rig;
}

LoadedScene banner(const std::string& clip, const std::function<void(Scene&)>& change = {}) {
    Scene scene{.clip = clip};
    makeGarment(scene.cloth, bannerRig(), "banner", ClothPreset::Cape).value();
    scene.cloth.garments[0].particles = 30;
    if (change) {
        change(scene);
    }
    return loadRig(bannerRig(), scene);
}

const ClothClip& clothIn(const LoadedScene& loaded) {
    return loaded.clothPreview()->baked();
}

std::vector<vec3> shownAt(const LoadedScene& loaded, double time) {
    return poseOnCpu(makeFrame(loaded, {.time = time}))[0].positions;
}

} // namespace

class ClothClipTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void plantedFeetGiveTheWindThatRootMotionDoes() {
        const Rig rig = bannerRig();
        VERIFY_NEAR(findTravel(rig, std::array{1}, 0, 0, 1), vec3(0, 0, 2), 1e-3);
        QCOMPARE(findTravel(rig, std::array{1}, 1, 0, 1), vec3(0));
        QCOMPARE(findTravel(rig, std::array{1}, 3, 0, 1), vec3(0));
        const LoadedScene inPlace = banner("walk");
        const LoadedScene travelling = banner("walk on");
        QVERIFY(clothIn(travelling).loops);
        QCOMPARE_LT(clothIn(travelling).seam, 1e-4f);
        QCOMPARE_LT(shownAt(inPlace, 0).back().z, -0.05f);
        VERIFY_NEAR(shownAt(travelling, 0.5).back(), shownAt(inPlace, 0.5).back() + vec3(0, 0, 1), 0.02);
    }

    void everyLapOfATravellingLoopMeetsTheWorldsColliders() {
        const LoadedScene loaded = banner("walk on", [](Scene& scene) {
            scene.cloth.garments[0].colliders = {
                {{.from = {-1, 0, 0.8f}, .to = {1, 1, 1}, .shape = ColliderShape::Box}}};
        });
        QCOMPARE_LT(clothIn(loaded).worst().depth(), ClothStrain::allowedDepth);
        QCOMPARE_LT(clothIn(loaded).worst().stretch, ClothStrain::allowedStretch);
    }

    void aLabsExportOfClothMatchesItsRigLoopedOrNot() {
        const LoadedScene loaded = banner("walk");
        for (const Switch loop : {Switch::Auto, Switch::Off}) {
            const Scratch scratch;
            VERIFY_OK(writeLabs({*loaded.rig(), loaded.cloth()}, withPreset("labs", {.clips = {"walk"}, .loop = loop}),
                                scratch.path()));
            REQUIRE(exports, findBakes(scratch.path()));
            REQUIRE(verified, verifyLabs(exports.at(0), {loaded.rig().get(), loaded.cloth()}));
            QVERIFY(verified.faults.empty());
        }
    }

    void aClipThatScalesClothIsAFinding() {
        Rig rig = bannerRig();
        rig.clips[3].channels.emplace_back(0, Property::Scale).addKey(0, {.scale = vec3(0.5f)});
        const LoadedScene loaded = loadRig(rig, banner("stand").scene());
        REQUIRE(run, dryRunBake({*loaded.rig(), loaded.cloth()}, {.clips = {"stand"}}));
        QVERIFY(std::ranges::any_of(run.findings, [](const Finding& own) { return own.message.contains("by 0.50"); }));
    }

    void oneClipsWindDoesNotBlowInAnother() {
        const auto windy = [](Scene& scene) { scene.cloth.clips["stand"].wind = {0, 0, 3}; };
        QCOMPARE_GT(shownAt(banner("stand", windy), 0).back().z, 0.1f);
        VERIFY_NEAR(shownAt(banner("stab", windy), 0).back().z, 0, 1e-3);
        const auto still = [](Scene& scene) { scene.cloth.clips["walk"].travel = vec3(0); };
        VERIFY_NEAR(shownAt(banner("walk", still), 0).back().z, 0, 1e-3);
    }

    void aClipSettlesAndTheNextStartsWhereItEnded() {
        const LoadedScene settled = banner("stab", [](Scene& scene) { scene.cloth.clips["stab"].settle = 4; });
        QCOMPARE(settled.duration(), 4.25f);
        QCOMPARE_LT(worstDistance(shownAt(settled, 4.15), shownAt(settled, 4.25)), 2e-3f);
        VERIFY_NEAR(shownAt(settled, 4.25).back().z, 0.6, 5e-3);
        QCOMPARE(planBake({*settled.rig(), settled.cloth()}, {.clips = {"stab"}, .ranges = {{"stab", {0.125f, 0.25f}}}})
                     ->descriptor.clips[0]
                     .duration,
                 4.125f);

        const vec3 end = shownAt(banner("stab"), 0.25).back() - vec3(0, 0, 0.6f);
        const LoadedScene next = banner("stand", [](Scene& scene) { scene.cloth.clips["stand"].after = "stab"; });
        QCOMPARE_LT(end.z, -0.1f);
        VERIFY_NEAR(shownAt(next, 0).back(), end, 1e-3);
        QVERIFY(!clothIn(next).loops);
    }

    void clothLiesOnTheFloorUnlessTheClipLeavesIt() {
        const float thickness = banner("stand").cloth()->garments[0].parameters.thickness;
        VERIFY_NEAR(boundsOf(shownAt(banner("kneel"), 1)).min.y, thickness, 1e-3);
        VERIFY_NEAR(boundsOf(shownAt(banner("kneel", [](Scene& scene) { scene.cloth.floor = 0.1f; }), 1)).min.y,
                    0.1 + thickness, 1e-3);
        QCOMPARE_LT(boundsOf(shownAt(banner("dive"), 1)).min.y, -2.9f);
    }

    void thePreviewIsWhatABakeHolds() {
        for (const char* clip : {"walk", "stab"}) {
            const LoadedScene shown = banner(clip);
            const LoadedScene other = banner(clip);
            REQUIRE(vat, bakeInMemory({*other.rig(), other.cloth()}, {.budget = {1e-4f}}, std::array{other.clip()}));
            for (const float phase : {0.0f, 0.37f, 0.9f}) {
                const std::vector<PosedMesh> played =
                    playBake({std::make_shared<Vat>(vat), {0}}, {.clips = {Playhead{0, phase}}});
                QCOMPARE_LT(worstDistance(played[0].positions, shownAt(shown, phase * shown.duration())), 1.1e-4f);
            }
        }
    }

    void theErrorViewCoversCloth() {
        const LoadedScene loaded = banner("stab", [](Scene& scene) {
            scene.display = ViewMode::BakeError;
            scene.bake = {.fps = 4, .mode = "vertex"};
        });
        const std::vector<vec3> colours = makeFrame(loaded, {.time = 0.125}).colours->at(0);
        QCOMPARE_GT(glm::distance(colours.back(), colours.front()),
                    0.3f); // The pins move in a straight line, and the hem does not.
    }

    void whatPenetratesOrStretchesIsAFindingAndIsMarked() {
        const LoadedScene loaded = banner("stand", [](Scene& scene) {
            ClothSettings& garment = scene.cloth.garments[0];
            std::tie(garment.stretchCompliance, garment.maxStretch, garment.tethers) = std::tuple(0.01f, 0.0f, false);
        });
        REQUIRE(run, dryRunBake({*loaded.rig(), loaded.cloth()}, {.clips = {"stand"}}));
        QVERIFY(std::ranges::contains(run.findings, "cloth-stretches", &Finding::code));
        QCOMPARE_GT(loaded.clothPreview()->strainsOver(4)[2].stretch, ClothStrain::allowedStretch);

        std::vector<vec3> particles = clothIn(loaded).samples[0];
        particles.back().y = -0.25f - loaded.cloth()->origin.y;
        VERIFY_NEAR(measureStrain(*loaded.cloth(), loaded.clothTrack()->run().posesAt(0), particles).back().underFloor,
                    0.25, 1e-6);
    }

    void badConditionsAreRefusedByName() {
        const auto with = [](std::map<std::string, ClipConditions> clips) {
            return setUpCloth(std::make_shared<Rig>(bannerRig()),
                              {.garments = {{.mesh = "banner"}}, .clips = std::move(clips)});
        };
        VERIFY_ERROR(with({{"run", {}}}), "no clip named \"run\"");
        VERIFY_ERROR(with({{"walk", {.after = "run"}}}), "no clip named \"run\"");
        VERIFY_ERROR(with({{"walk", {.after = "stand"}}, {"stand", {.after = "walk"}}}), "after itself");
        VERIFY_ERROR(with({{"walk", {.settle = -1}}}), "settles for -1");
        VERIFY_ERROR(with({{"walk", {.wind = vec3(NAN)}}}), "must be finite");
    }

    void theKnightsCapeKeepsItsLimitsInItsHardestClips() {
        if (knownRigFolders().empty()) {
            QSKIP("RIGKILN_RIGS does not lead to a folder of rigs");
        }
        Scene scene{.source = toText(knownRigFolders()[0].parent_path() / "kaykit_knight/Knight.glb")};
        REQUIRE(asset, loadAsset(scene));
        VERIFY_OK(makeGarment(scene.cloth, *asset.rig, "Knight_Cape", ClothPreset::Cape));
        scene.cloth.clips["Lie_Pose"].settle = scene.cloth.clips["Sit_Floor_Pose"].settle = 0.5f;
        REQUIRE(cloth, setUpCloth(asset.rig, scene.cloth));
        REQUIRE(plan, planBake({*asset.rig, cloth}, {.clips = {"Death_A", "Lie_Down", "2H_Melee_Attack_Spin",
                                                               "Running_A", "Lie_Pose", "Sit_Floor_Pose"}}));
        REQUIRE(sections, chooseSections(plan));
        VERIFY_OK(plan.source->simulate(sections, {}));
        QVERIFY(plan.source->findFaults(sections).empty());
        for (const std::shared_ptr<const ClothClip>& clip : cloth->simulated->all()) {
            QCOMPARE_LT(clip->seam, 1e-4f);
            for (std::size_t i = 2; i < clip->samples.size() && cloth->conditionsOf(clip->clip).settle > 0; ++i) {
                QCOMPARE_LT(worstDistance(clip->samples[i - 2], clip->samples[i]), 1e-4f);
            }
        }
    }
};

RK_SUITE(ClothClipTest);
#include "cloth_clip_test.moc"
