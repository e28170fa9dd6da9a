#include "core/assets/formats/import.h"
#include "core/assets/formats/labs/reader.h"
#include "core/assets/formats/labs/stored_export.h"
#include "core/baking/pipeline/write_labs.h"
#include "core/baking/verify/verify_labs.h"
#include "core/base/json.h"
#include "core/documents/samples/samples.h"
#include "tests/support/bakes.h"
#include "tests/support/cache_files.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

/// The box around the colours that a rig shows after three quarters of a second.
Box shownColours(const Rig& rig) {
    Box box;
    for (const auto& [mesh, pose] : std::views::zip(rig.meshes, evaluatePose(rig, 0, 0.75f))) {
        const bool areCached = pose.cached && !pose.cached->colours.empty();
        for (const auto [colour, normal] : std::views::zip(areCached ? pose.cached->colours : mesh.colours,
                                                           pose.cached ? pose.cached->normals : mesh.normals)) {
            box.add(normal == vec3(0) ? Box() : Box{colour, colour});
        }
    }
    return box;
}

} // namespace
class LabsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theBoundsCarryWhatTheShadersRead() {
        const labs::HiddenData data{
            .isHdr = true, .largestScale = 4, .mostTurns = 2, .rowsPerFrame = 1207, .usedPart = {0.75f, 0.5f}};
        const Box bounds = labs::withHiddenData({{-1.23f, 0.31f, -0.01f}, {0.41f, 2, 1.15f}}, data, labs::Mode::Rigid);
        VERIFY_NEAR(bounds.min, vec3(-1.35f, 0.293f, -0.125f), 1e-6);
        VERIFY_NEAR(bounds.max, vec3(0.55f, 2.075f, 1.263f), 1e-6);
        const labs::HiddenData read = labs::readHiddenData(bounds, labs::Mode::Rigid);
        QVERIFY(read.isHdr && !read.hasTwoPositions && read.rowsPerFrame == 7);
        VERIFY_NEAR(vec3(read.usedPart, read.largestScale), vec3(0.75f, 0.5f, 4), 1e-3);
    }

    void aPackedRotationPutsWInTheDroppedPlace() {
        const labs::PackedRotation packed = labs::PackedRotation::of({0.1f, 0.3f, -0.9f, 0.3f});
        QCOMPARE(packed.dropped, 2);
        VERIFY_NEAR(packed.rest, vec3(-0.3f, -0.1f, -0.3f), 1e-6);
        Random random(1);
        for (int i = 0; i < 200; ++i) {
            const glm::quat turn(random.vector(3));
            VERIFY_NEAR(labs::PackedRotation::of(turn).unpacked() * vec3(1, 2, 3), turn * vec3(1, 2, 3), 1e-5);
        }
    }

    void eachModeIsWrittenForEachEngineAndReadBack() {
        const Scratch scratch;
        for (const auto& [name, mode] : {std::pair("flag", labs::Mode::Soft),
                                         {"shatter", labs::Mode::Rigid},
                                         {"fluid", labs::Mode::Fluid},
                                         {"particles", labs::Mode::Sprite}}) {
            REQUIRE(rig, sampleRig(std::string("sample:") + name));
            for (const std::string preset : {"labs", "labs-unity", "labs-unreal"}) {
                REQUIRE(made, writeLabs(rig, withPreset(preset), scratch / preset));
                QCOMPARE(made.exports[0].mode, mode);
                QVERIFY(made.findings.empty());
                const Path file = scratch / preset / formatted("{}_data.json", name);
                REQUIRE(played, labs::importExport(file));
                QCOMPARE_LE(distanceOfSets(shownAt(played, 0.75f), shownAt(rig, 0.75f)), made.maxError);
                VERIFY_NEAR(shownColours(played).centre(), shownColours(rig).centre(), 2e-3);
            }
        }
    }

    void texelsAreInTheEnginesAxes() {
        const Scratch scratch;
        const Rig rig = cachedRig(risingTriangle(), {0, 1, 2});
        // In its second frame the triangle's first point has risen by a quarter in Z, and its normal is as follows.
        const vec3 normal = glm::normalize(vec3(-0.25f, -0.5f, 1));
        for (const auto& [preset, offset, up, turned] :
             {std::tuple("labs-unity", vec3(0, 0, 0.25f), vec3(0, 1, 0), normal * vec3(-1, 1, 1)),
              {"labs-unreal", vec3(0, 25, 0), vec3(0, 0, 1), vec3(normal.x, normal.z, normal.y)}}) {
            VERIFY_OK(writeLabs(rig, withPreset(preset), scratch / preset));
            VERIFY_NEAR(vec3(readImage(scratch / preset / "cached_pos.exr")->at(0, 1)), offset, 1e-6);
            const glm::vec4 turn = readImage(scratch / preset / "cached_rot.exr", 4)->at(0, 1);
            VERIFY_NEAR(glm::quat(turn.w, turn) * up, turned, 2e-3);
        }
    }

    void aLoopComesBackWithItsClosingFrame() {
        const Scratch scratch;
        REQUIRE(rig, sampleRig("sample:flag"));
        REQUIRE(made, writeLabs(rig, withPreset("labs"), scratch.path()));
        QCOMPARE(made.exports[0].frames, 48);
        const Path file = scratch / "flag_data.json";
        QCOMPARE(labs::importExport(file)->clips[0].duration, 2.0f);
        QJsonObject data = QJsonDocument::fromJson(readFile(file).value())[0].toObject();
        data.remove("Rigkiln Origin"); // Houdini does not say that an export loops.
        data.remove("VAT Type");
        QCOMPARE(labs::importExport(scratch.write("flag_data.json", QJsonDocument(QJsonArray{data}).toJson()))
                     ->clips[0]
                     .duration,
                 2.0f);

        VERIFY_OK(writeLabs(rig, withPreset("labs", {.ranges = {{"wave", {0.25f, 1}}}, .loop = Switch::On}),
                            scratch / "closed"));
        QVERIFY(verifyLabs(scratch / "closed/flag_data.json", {&rig})->faults.empty());
        VERIFY_ERROR(writeLabs(rig, withPreset("labs", {.rootMotion = RootMotion::Extract}), {}), "root motion");
    }

    void meshesThatAppearAreHiddenUntilThen() {
        const Scratch scratch;
        for (const Frames& frames : {risingTriangle(1), risingTriangle(3)}) {
            REQUIRE(rig, importRig(scratch.write(
                             "a.abc", alembicFile({alembicMesh("late", frames, {{0, 2, 1}}).visible({0, 1, 1})}))));
            REQUIRE(made, writeLabs(rig, withPreset("labs", {.budget = {2e-3f}}), {}));
            QCOMPARE(made.exports[0].startsAsMesh, made.exports[0].mode == labs::Mode::Soft);
        }
    }
    void aFastSpinKeepsItsRevolutions() {
        const Scratch scratch;
        const Rig rig = turningSquare(11); // It is 247.5° from each of four frames to the next.
        VERIFY_OK(writeLabs(rig, withPreset("labs", {.fps = 4, .name = "a"}), scratch.path()));
        VERIFY_NEAR(std::abs(readImage(scratch / "a_rot.exr", 4)->at(0, 1).w), 247.5 / 360, 2e-3);
        REQUIRE(played, labs::importExport(scratch / "a_data.json"));
        QCOMPARE_LT(distanceOfSets(shownAt(played, 0.3f), shownAt(rig, 0.3f)), 0.01f);
    }

    void aRigGetsAsManyFramesAsItsBudgetNeeds() {
        const Scratch scratch;
        const Rig rig = randomRig(1, {.vertices = 30});
        REQUIRE(made, writeLabs(rig, withPreset("labs", {.budget = {0.05f}, .name = "a"}), scratch.path()));
        QCOMPARE(made.exports.size(), 2);
        REQUIRE(played, labs::importExport(scratch / (made.exports[0].name + "_data.json")));
        Random random(2);
        for (int i = 0; i < 50; ++i) {
            const float time = random.between(0, played.clips[0].duration);
            QCOMPARE_LE(distanceOfSets(shownAt(played, time), shownAt(rig, time)), 0.05f);
        }
    }

    void verifyNamesWhatWasDoneToAnExport() {
        const Scratch scratch;
        const Rig rig = cachedRig(risingTriangle(), {0, 1, 2});
        VERIFY_OK(writeLabs(rig, withPreset("labs"), scratch.path()));
        const Path file = scratch / "cached_data.json";
        QCOMPARE(findBakes(scratch.path()).value(), std::vector{file});
        QCOMPARE(findBakes(scratch / "cached_rot.exr").value(), std::vector{file});
        QVERIFY(verifyLabs(file, {&rig})->faults.empty());
        Frames frames = risingTriangle();
        frames[1][2].x += 0.1f;
        const Rig other = cachedRig(frames, {0, 1, 2});
        QCOMPARE(verifyLabs(file, {&other})->faults.at(0).code, "differs-from-rig");

        REQUIRE(turns, readImage(scratch / "cached_rot.exr", 4));
        for (int i = 0; i < 9; ++i) {
            turns.set(i % 3, i / 3, glm::pow(glm::abs(turns.at(i % 3, i / 3)), glm::vec4(2.2f)));
        }
        VERIFY_OK(writeImage(scratch / "cached_rot.exr", turns, PixelFormat::Exr16));
        QCOMPARE(verifyLabs(file)->faults.at(0).code, "srgb");
        VERIFY_ERROR(writeLabs(rig, withPreset("labs"), scratch.path()), "cached_rot.exr");

        QJsonObject data = QJsonDocument::fromJson(readFile(file).value())[0].toObject();
        data["Bound Max Z"] = 3;
        std::ignore = scratch.write("cached_data.json", QJsonDocument(QJsonArray{data}).toJson());
        QCOMPARE(verifyLabs(file)->faults.at(0).code, "wrong-bounds");
    }

    void houdinisOwnExportsHaveTheirKnownPoses() {
        const Path vats = toPath(qEnvironmentVariable("RIGKILN_RIGS")).parent_path() / "vats";
        if (!isFolder(vats)) {
            QSKIP("Houdini's exports are not here");
        }
        for (const std::string_view mode : labs::modes.words) {
            const Path folder = vats / formatted("labs_{}", mode);
            const Json expected = Json::parse(readFile(folder / "expected.json").value());
            const Path file = folder / toPath(expected["file"].text());
            REQUIRE(rig, labs::importExport(file));
            QVERIFY(verifyLabs(file)->faults.empty());
            for (const Json& sample : expected["samples"].items()) {
                const Box wanted{sample["bounds"].items()[0].vec3(), sample["bounds"].items()[1].vec3()};
                const Box found = boundsOf(shownAt(rig, sample["time"].number()));
                QCOMPARE_LT(worstDistance(std::array{found.min, found.max}, std::array{wanted.min, wanted.max}),
                            1e-4f * wanted.diagonal());
            }
        }
    }
};

RK_SUITE(LabsTest);

#include "labs_test.moc"
