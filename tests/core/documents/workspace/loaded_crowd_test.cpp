#include "core/documents/project/links.h"
#include "core/documents/project/project.h"
#include "core/documents/samples/samples.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

Result<LoadedScene> withCrowd(CrowdSettings settings, const LoadedScene& previous = loadedSample("crowd")) {
    Scene scene = previous.scene();
    scene.crowd = std::move(settings);
    scene.crowd.shown = true;
    return LoadedScene::build(scene, &previous);
}

} // namespace

class LoadedCrowdTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aListGivesEachInstanceItsPlaceGroupClipAndColour() {
        const Scratch scratch;
        const Path file = scratch.write("seats.csv", "x,y,z,heading,scale,group,clip,colour,phase,seat\n"
                                                     "1,9,2,90,2,away,idle,lime,0.25,A1\n"
                                                     "5,,-1.5,,,home\n");
        CrowdSettings settings{.placement = Placement::List,
                               .extras = {{.clips = {"walk"}, .role = {"away"}}},
                               .role = {"home", {{0, 0, 255}}},
                               .ground = "sample:stands",
                               .positions = toText(file),
                               .lodError = 0};
        REQUIRE(loaded, withCrowd(settings));
        const auto clipOf = [&](const Instance& one) {
            return loaded.crowdAssets()->characters[one.character]->clip(one.clips[0].clip).name;
        };
        const Instance first = loaded.crowd().instance(0);
        VERIFY_NEAR(first.place({0, 0, 1}), vec3(3, 9, 2), 1e-6);
        QVERIFY(first.character == 1 && clipOf(first) == "idle" && first.tint == vec3(0, 1, 0) &&
                first.clips[0].phase == 0.25f);
        const Instance second = loaded.crowd().instance(1);
        VERIFY_NEAR(second.position, vec3(5, 1.1, -1.5), 1e-5); // It is on the second step.
        QVERIFY(second.character == 0 && clipOf(second) == "run" && second.tint == vec3(0, 0, 1));
        QVERIFY(loaded.crowdNotes()[0].contains("seat") && !loaded.inputs().checkNotAmong(file));

        settings.extras[0].role.group = "visitors";
        VERIFY_ERROR(withCrowd(settings, loaded), "no character is in the group \"away\"");
        settings.positions = toText(scratch.write("b.csv", "x,z,clip\n0,0,dance"));
        VERIFY_ERROR(withCrowd(settings, loaded), "b.csv: no character has a clip named \"dance\"; the crowd plays ");
    }

    void eachCombinationOfPropsIsACharacterOfOneBake() {
        const std::vector<Mesh>& meshes = loadedSample("crowd").asset().rig->meshes;
        CrowdSettings settings{.count = 600,
                               .role = {.props = {{meshes[1].name, meshes[2].name, "none"}, {meshes[3].name, "none"}}}};
        REQUIRE(loaded, withCrowd(settings));
        const CrowdAssets& assets = *loaded.crowdAssets();
        std::map<std::set<int>, int> counts; // These count the instances that show each set of meshes.
        for (int i = 0; i < 600; ++i) {
            const CrowdCharacter& character = *assets.characters[loaded.crowd().instance(i).character];
            std::set<int> shown;
            for (const Lod& lod : character.lods) {
                shown.insert_range(lod.parts | std::views::transform(&LodPart::mesh));
            }
            QVERIFY(character.sound == loaded.vat() && shown.contains(0) && !(shown.contains(1) && shown.contains(2)));
            ++counts[shown];
        }
        QCOMPARE(counts.size(), 6U);
        QCOMPARE_GT(std::ranges::min(std::views::values(counts)), 65); // Each should have 100, give or take 9.
        QCOMPARE(assets.rig->meshes[assets.firstMeshes[5]].material, assets.rig->meshes[0].material);

        settings.seed = 2;
        QCOMPARE(withCrowd(settings, loaded).value().crowdAssets(), loaded.crowdAssets());
        settings.role.props[0][0] = "sword";
        VERIFY_ERROR(withCrowd(settings, loaded), "sword");
        settings.role.props.resize(5, {"a", "b"});
        VERIFY_ERROR(withCrowd(settings, loaded), "48 characters");
    }

    void anExtraMayBeAProject() {
        const Scratch scratch;
        Scene own = sampleScene("sample:cape").value();
        own.clip = "walk";
        own.cloth.garments[0].particles = 100;
        own.bake.ranges["walk"] = {0, 0.25f};
        const std::string body = loadedSample("crowd").asset().rig->meshes[0].name;
        own.skinning[body] = {SkinMethod::DualQuaternion};
        VERIFY_OK(writeProject(own, scratch / "hero.rigkiln"));
        REQUIRE(loaded, withCrowd({.count = 2, .extras = {{toText(scratch / "hero.rigkiln")}}, .lodError = 0}));
        const VatClip& clip = loaded.crowdAssets()->characters[1]->clip(0);
        QVERIFY(clip.name == "walk" && clip.duration == 0.25f && loaded.extras()[0].cloth);
        QCOMPARE(loaded.extras()[0].asset.rig->meshes[0].dualWeight, 1);
        QVERIFY(!loaded.inputs().checkNotAmong(scratch / "hero.rigkiln"));
    }

    void theGroundIsDrawnAndTakesShadows() {
        REQUIRE(loaded, withCrowd({.count = 60, .placement = Placement::Surface, .ground = "sample:stands"}));
        Frame frame = makeFrame(loaded, {0, {.target = {0, 4, -8}, .distance = 12, .pitch = 0.9f}, {160, 100}});
        ReferenceRenderer renderer;
        REQUIRE(shadowed, renderer.capture(frame));
        QVERIFY(renderer.status().crowd->visible() > 0 && renderer.status().crowd->visible() < 60);
        QCOMPARE_GT(std::ranges::count(shadowed.ids, loaded.crowdAssets()->firstMeshes[1], &PixelId::mesh), 12'000);
        frame.lighting.cascades.clear();
        QCOMPARE_GT(differingPixels(shadowed.colour, renderer.capture(frame).value().colour), 100);
    }

    void stagingIsSavedAndItsFilesAreLinked() {
        const Scratch scratch;
        Scene scene{.source = "sample:crowd"};
        scene.crowd = {.placement = Placement::List,
                       .extras = {{"", {"idle"}, 2, 1, {"b", {{1, 2, 3}}, {{"hat", "none"}}, 90.0f}}},
                       .role = {"a", {{255, 0, 9}, {7, 7, 7}}, {{"x"}, {"y", "z"}}, -45.0f},
                       .ground = toText(scratch / "hill.obj"),
                       .positions = toText(scratch / "seats.csv"),
                       .path = {{0.1f, 2, 3}, {4, 5, 6}},
                       .lanes = 3,
                       .formation = Formation::Wedge,
                       .formationSize = 21,
                       .files = 7,
                       .focus = vec3(1, 2, 3),
                       .repeat = 12};
        VERIFY_OK(writeProject(scene, scratch / "a.rigkiln"));
        QVERIFY(readProject(scratch / "a.rigkiln").value().crowd == scene.crowd);
        QVERIFY(readFile(scratch / "a.rigkiln").value().contains("\"hill.obj\""));
        QCOMPARE(linkedFiles(scene), (std::vector{scratch / "hill.obj", scratch / "seats.csv"}));
        VERIFY_ERROR(validate(CrowdSettings{.count = 2'000'001, .placement = Placement::Formation}),
                     "may have 2,000,000");
    }
};

RK_SUITE(LoadedCrowdTest);
#include "loaded_crowd_test.moc"
