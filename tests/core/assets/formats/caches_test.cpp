#include "core/assets/formats/import.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/base/json.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/asset.h"
#include "core/documents/workspace/clip_frames.h"
#include "tests/support/bakes.h"
#include "tests/support/cache_files.h"
#include "tests/support/fbx_builder.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

class CachesTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Result<Rig> readAlembic(std::vector<AlembicObject> objects, const std::vector<double>& times = {1},
                                          double cycle = 0.5) const {
        return importRig(scratch_->write("a.abc", alembicFile(std::move(objects), times, cycle)));
    }

    [[nodiscard]] Scene triangleWith(std::string_view name, const QByteArray& cache) const {
        return {.source = toText(scratch_->write("mesh.obj", triangleObj(frames_[0]))),
                .animations = {scratch_->write(name, cache)}};
    }

    std::optional<Scratch> scratch_;
    const Frames frames_ = risingTriangle(4);

private Q_SLOTS:
    void init() { scratch_.emplace(); }

    void alembicTimesAreUniformCyclicOrAcyclic() {
        using Times = std::vector<double>;
        for (const auto& [stored, cycle, expected] : {std::tuple(Times{1}, 0.5, std::vector{0.0f, 0.5f, 1.0f, 1.5f}),
                                                      {Times{1, 1.25}, 1.0, {0, 0.25f, 1, 1.25f}},
                                                      {Times{-1, 0, 0.5, 4}, 1e306, {0, 1, 1.5f, 5}}}) {
            REQUIRE(rig, readAlembic({alembicMesh("sheet", frames_, {{0, 2, 1}})}, stored, cycle));
            QCOMPARE(rig.clips[0].sampleTimes, expected);
            QCOMPARE(distanceOfSets(shownAt(rig, expected[2]), frames_[2]), 0);
            const std::vector halfway(
                std::from_range,
                std::views::zip_transform([](vec3 a, vec3 b) { return (a + b) / 2.0f; }, frames_[2], frames_[3]));
            QCOMPARE_LT(distanceOfSets(shownAt(rig, (expected[2] + expected[3]) / 2), halfway), 1e-6f);
        }
    }

    void alembicFacesWindClockwiseAndTakeTheirSetsAsMaterials() {
        AlembicObject mesh = alembicMesh("sheet", {frames_[0]}, {{0, 2, 1, 0, 2, 1}}, "SubD");
        mesh.children = {{"paint", "schema=AbcGeom_FaceSet_v1", {{".faceset", {alembicIntegers(".faces", {{1}})}}}}};
        REQUIRE(rig, readAlembic({mesh}));
        QCOMPARE(rig.meshes.size(), 2);
        QCOMPARE(rig.materials[rig.meshes[1].material].name, "paint");
        VERIFY_NEAR(rig.meshes[0].normals[0], vec3(0, 0, 1), 1e-6);
    }

    void alembicInstancesAndVisibilityArePlayed() {
        const AlembicObject shape = alembicMesh("sheet", {frames_[0]}, {{0, 2, 1}});
        REQUIRE(rig,
                readAlembic({alembicTransform("first", {{0, 0, 0, 0}}, {shape}).visible({1, 0, 1}),
                             alembicTransform("second", {{0, 0, 5, 0}}, {alembicInstance("again", "/first/sheet")})}));
        const std::vector<vec3> second{{0, 0, 5}, {1, 0, 5}, {0, 1, 5}};
        QCOMPARE(shownAt(rig, 0.49f).size(), 6);
        QCOMPARE(distanceOfSets(shownAt(rig, 0.5f), second), 0);
        QCOMPARE(shownAt(rig, 1).size(), 6);
        VERIFY_ERROR(readAlembic({alembicTransform("loop", {{0, 0, 0, 0}}, {alembicInstance("again", "/loop")})}),
                     "instance of itself");
    }

    void aSpinOfOverHalfATurnGoesTheRightWay() {
        REQUIRE(
            rig,
            readAlembic({alembicTransform("wheel", {{0, 0, 0, 0}, {0, 0, 0, 250}, {0, 0, 0, 500}},
                                          {alembicMesh("sheet", {{{0, 0, 0}, {1, 0, 0}, {-1, 1, 0}}}, {{0, 2, 1}})})}));
        const vec3 tip(std::cos(glm::radians(125.0f)), 0, -std::sin(glm::radians(125.0f)));
        QCOMPARE_LT(distanceOfSets(shownAt(rig, 0.25f), std::vector{vec3(0), tip, vec3(0, 1, 0) - tip}), 1e-3f);
    }

    void trianglesThatChangeAreNotBlended() {
        REQUIRE(rig, readAlembic({alembicMesh("fluid", frames_, {{0, 2, 1}, {0, 1, 2, 0, 2, 1}, {}, {0, 2, 1}})}));
        QCOMPARE(rig.triangleCount(), 2);
        QCOMPARE(distanceOfSets(shownAt(rig, 0.4f), frames_[0]), 0);
        QCOMPARE(shownAt(rig, 0.5f).size(), 6);
        QVERIFY(shownAt(rig, 1.2f).empty());
    }

    void particlesFollowTheirIds() {
        REQUIRE(rig, readAlembic({alembicPoints({{{0, 0, 0}, {10, 0, 0}}, {{10, 2, 0}, {0, 2, 0}}, {{0, 4, 0}}},
                                                {{7, 9}, {9, 7}, {7}}, 0.5f)}));
        QCOMPARE_LT(distanceOfSets(shownAt(rig, 0.25f), std::vector<vec3>{{0, 1, 0}, {10, 1, 0}}), 1e-5f);
        QCOMPARE_LT(distanceOfSets(shownAt(rig, 1), std::vector<vec3>{{0, 4, 0}}), 1e-5f);
        QCOMPARE(rig.meshes[0].particles->rest.radii[0], 0.25f);
    }

    void whatIsNotOgawaIsRefusedByName() {
        VERIFY_ERROR(importRig(scratch_->write("old.abc", "\x89HDF\r\n\x1a\n and so on")), "abcconvert");
        VERIFY_ERROR(importRig(scratch_->write("open.abc", busyAlembic().replace(5, 1, QByteArray(1, 0)))),
                     "not finished writing");
        VERIFY_ERROR(importRig(scratch_->write("cut.abc", busyAlembic().chopped(20))), "cut.abc");
    }

    void pointCachesMoveAMeshInItsFilesOrder() {
        std::ignore = scratch_->write("a.mc", mayaCacheFile(frames_));
        for (const auto& [name, bytes, fps] : {std::tuple("a.pc2", pc2File(frames_), 24.0f),
                                               {"a.mdd", mddFile(frames_, 10), 10},
                                               {"a.xml", mayaDescription(), 24}}) {
            REQUIRE(asset, loadAsset(triangleWith(name, bytes)));
            const Mesh& mesh = asset.rig->meshes[0];
            const PosedMesh posed = posedWhole(*asset.rig, 0, 2 / fps);
            for (const auto [rest, moved] : std::views::zip(mesh.positions, posed.positions)) {
                VERIFY_NEAR(moved, rest + vec3(0, 0, 1 + rest.x + 2 * rest.y), 1e-5);
            }
        }
        VERIFY_ERROR(loadAsset(triangleWith("short.pc2", pc2File(frames_).chopped(1))), "3 of the 4 frames");
        VERIFY_ERROR(loadAsset(triangleWith("other.pc2", pc2File({{vec3(0), vec3(1)}}))), "2 points");
    }

    void anFbxFindsItsPointCache() {
        FbxBuilder file;
        const int deformer = file.add("Deformer", "", "VertexCacheDeformer", FbxBuilder::geometry);
        file.set(file.add("Cache", "", "", deformer), "CacheFileName", R"("a_fpc\a.pc2")");
        const Path fbx = scratch_->write("a.fbx", file.ascii());
        QVERIFY(std::ranges::contains(importRig(fbx)->findings, "missing-cache", &Finding::code));
        std::ignore = scratch_->write("a_fpc/a.pc2", pc2File(frames_));
        REQUIRE(rig, importRig(fbx));
        QCOMPARE_LT(distanceOfSets(shownAt(rig, rig.clips.at(0).sampleTimes.at(2)), frames_[2]), 1e-6f);
    }
    void aSourceRateAndCutsAreKeptByAProject() {
        Scene scene = triangleWith("a.pc2", pc2File(frames_));
        scene.cache.sourceFps = 2;
        scene.cuts = {{"start", "", 0, 1}, {"end", "", 1, 3}};
        REQUIRE(stored, readProject(scratch_->write("a.rigkiln", encodeProject(scene, scratch_->path()))));
        QVERIFY(stored.importSettings() == scene.importSettings());
        REQUIRE(asset, loadAsset(stored));
        QCOMPARE(asset.clipDurations, std::vector({0.5f, 1.0f}));
        QCOMPARE(distanceOfSets(posedWhole(*asset.rig, 1, 0.5f).positions, frames_[2]), 0);
        VERIFY_OK(setRangeInFrames(scene.bake, asset, "end", 1, 1, 2)); // A range counts samples, as a cut does.
        QCOMPARE(scene.bake.ranges["end"], (TimeRange{0.5f, 1}));
        scene.cuts[1].last = 4;
        VERIFY_ERROR(loadAsset(scene), "end");
    }

    void anObjSequenceIsFoundByAnyOfItsFilesHoweverTheyAreSaved() {
        for (int number = 8; const std::vector<vec3>& points : frames_) {
            const QByteArray text = triangleObj(points);
            std::ignore = scratch_->write(formatted("vague é.{}.obj", number),
                                          number == 9 ? "\xef\xbb\xbf" + QByteArray(text).replace("\n", "\r\n") : text);
            ++number;
        }
        Scene scene{.source = toText(*scratch_ / "vague é.10.obj")};
        REQUIRE(asset, loadAsset(scene));
        QCOMPARE(distanceOfSets(shownAt(*asset.rig, 1 / 24.0f), frames_[1]), 0);
        QCOMPARE(distanceOfSets(shownAt(*asset.rig, 3 / 24.0f), frames_[3]), 0);
        REQUIRE(byEmptyFile, sceneFor(toText(scratch_->write("vague é.7.obj", ""))).and_then([](const Scene& own) {
            return loadAsset(own);
        }));
        QVERIFY(shownAt(*byEmptyFile.rig, 0).empty());
        scene.cache.readsSequence = false;
        QVERIFY(loadAsset(scene)->rig->clips.empty());
    }

    void aFileThatChangesUnderABakeFailsIt() {
        REQUIRE(asset, loadAsset(triangleWith("a.pc2", pc2File(frames_))));
        std::filesystem::resize_file(*scratch_ / "a.pc2", 70);
        std::filesystem::last_write_time(*scratch_ / "a.pc2", {});
        VERIFY_ERROR(bakeToFolder(*asset.rig, {}, *scratch_ / "out"), "a.pc2");
    }

    /// These have their answers from other programs' readers.
    void sharedCachesHaveTheirKnownPoses() {
        const Path shared = toPath(qEnvironmentVariable("RIGKILN_RIGS")).parent_path();
        if (!isFolder(shared / "caches")) {
            QSKIP("the caches with known poses are not here");
        }
        int checked = 0;
        const std::vector<Path> files = listFolder(shared / "caches", true).files;
        for (const Path& file :
             files | std::views::filter([](const Path& own) { return own.filename() == "expected.json"; })) {
            const Json expected = Json::parse(readFile(file).value());
            Scene scene{.source = toText(file.parent_path() / toPath(expected["file"].text()))};
            if (expected["animation_file"].present()) {
                scene.animations = {file.parent_path() / toPath(expected["animation_file"].text())};
            }
            REQUIRE(asset, loadAsset(scene));
            for (const Json& sample : expected["samples"].items()) {
                const Box wanted{sample["bounds"].items()[0].vec3(), sample["bounds"].items()[1].vec3()};
                const Box found = boundsOf(shownAt(*asset.rig, sample["time"].number()));
                QVERIFY2(wanted.diagonal() == 0 ||
                             worstDistance(std::array{found.min, found.max}, std::array{wanted.min, wanted.max}) <
                                 1e-4f * wanted.diagonal(),
                         scene.source.c_str());
                ++checked;
            }
        }
        QCOMPARE_GT(checked, 40);
    }
};

RK_SUITE(CachesTest);

#include "caches_test.moc"
