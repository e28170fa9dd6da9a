#include "core/assets/formats/import.h"
#include "core/assets/image/float_image.h"
#include "core/baking/bake/dry_run.h"
#include "core/baking/bake/in_memory.h"
#include "core/base/maths.h"
#include "core/documents/workspace/bake_job.h"
#include "tests/support/bakes.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <QJsonArray>

#include <bit>

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

QJsonValue jsonOf(const Path& file) {
    return QJsonValue::fromJson(readFile(file).value_or(QByteArray()));
}

vec3 vectorOf(const QJsonValue& numbers, int index = 0) {
    return {numbers[3 * index].toDouble(), numbers[3 * index + 1].toDouble(), numbers[3 * index + 2].toDouble()};
}

/// The worst error of a clip at many more times than the bake samples.
float worstByBruteForce(const Rig& rig, const Vat& vat, int clip, int times) {
    float worst = 0;
    for (int i = 0; i <= times; ++i) {
        const float phase = static_cast<float>(i) / static_cast<float>(times);
        worst = std::max(worst, worstDistance(playedWhole(vat, clip, phase),
                                              posedWhole(rig, clip, phase * rig.clips[clip].duration).positions));
    }
    return worst;
}

} // namespace

class BakeOptionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void measuresTheSagOfAChord() {
        // Each corner is 1 from the axis, so between frames an angle apart it sags by 1 - cos(angle / 2).
        const Scratch scratch;
        REQUIRE(written, bakeToFolder(turningSquare(), {.fps = 10, .format = PixelFormat::Exr32}, scratch.path()));
        const ClipError& error = written.manifest.errors.at(0);
        const double sag = 1 - std::cos(pi / 40);
        VERIFY_NEAR(error.worst, sag, 1e-6);
        VERIFY_NEAR(error.rms(), sag * std::sqrt(8.0 / 15), 0.04 * sag); // The mean square of a parabola.
        VERIFY_NEAR(std::fmod(error.worstTime, 0.1), 0.05, 1e-4);
        QCOMPARE_LT(error.onFrames, 1e-6f);
        QCOMPARE(error.curve.size(), 10U);
    }

    void findsTheErrorAtAKeyBetweenFramesAndNamesItsVertex() {
        Rig rig = squareRig();
        Mesh& mesh = rig.meshes[0];
        mesh.morphTargets = {{"spike"}};
        setMorph(mesh, {{}, {}, {0, 0, 1}, {}});
        rig.clips = {{"spike",
                      1,
                      {{.property = Property::MorphWeights,
                        .width = 1,
                        .times = {0, 0.1f, 0.11f, 0.12f, 1},
                        .values = {0, 0, 0.7f, 0, 0}}}}};
        REQUIRE(dryRun, dryRunBake(rig, {.fps = 2}));
        VERIFY_NEAR(dryRun.errors[0].worst, 0.7, 1e-5);
        VERIFY_NEAR(dryRun.errors[0].worstTime, 0.11, 1e-6);
        QCOMPARE(dryRun.errors[0].worstVertex, 2);
    }

    void anyMixOfOptionsPlaysAsTheRigAndAsItsPreview() {
        Random random(11);
        for (int baked = 0; baked < 40;) {
            const Target& target = *targets().all[random.below(static_cast<int>(targets().all.size()))];
            if (target.abilities().isLabs) {
                continue;
            }
            BakeSettings settings = withPreset(target.name(), {.fps = 6});
            settings.format = static_cast<PixelFormat>(random.below(4));
            settings.normals = static_cast<Normals>(random.below(3));
            settings.tangents = static_cast<Switch>(random.below(3));
            settings.powerOfTwo = random.below(3) == 0;
            settings.maxSize = std::array{100, 128, 4096}[random.below(3)];
            const Rig rig = randomRig(baked, {.method = baked});
            if (!validate(settings)) {
                continue;
            }
            ++baked;
            const Scratch scratch;
            REQUIRE(vat, bakeAndOpen(rig, settings, scratch.path()));
            REQUIRE(preview, bakeInMemory(rig, settings, std::array{0, 1}));
            QVERIFY(vat.mesh->findings.empty());
            const std::vector<vec3> exact = posedWhole(rig, 1, rig.clips[1].duration / 3).positions; // Frame 3 of 10.
            const float step =
                std::array{1 / 2048.0f, 1e-6f, 1 / 65535.0f, 1 / 255.0f}[static_cast<int>(settings.format)];
            const float size =
                2 * vat.descriptor.clips[0].bounds.diagonal() + 2 * vat.descriptor.clips[1].bounds.diagonal();
            QCOMPARE_LT(worstDistance(playedWhole(vat, 1, 1 / 3.0f), exact), step * size);
            QCOMPARE_LT(worstDistance(playedWhole(vat, 1, 0.5f), playedWhole(preview, 1, 0.5f)), 1e-6f * size);
            for (const VatPage& page : vat.descriptor.pages) {
                QVERIFY(std::max(page.height, vat.descriptor.layout.width) <= settings.maxSize);
                QVERIFY(!settings.powerOfTwo ||
                        std::has_single_bit<unsigned>(page.height * vat.descriptor.layout.width));
            }
        }
    }

    void anOpenVatExportDecodesByOpenVatsFormulas() {
        for (const int maxSize : {4096, 128}) {
            const Rig rig = randomRig(3);
            BakeSettings settings = withPreset("openvat", {.fps = 8});
            settings.maxSize = maxSize;
            settings.format = PixelFormat::Png16;
            const Scratch scratch;
            VERIFY_OK(bakeToFolder(rig, settings, scratch.path()));
            const QJsonValue info = jsonOf(scratch / "random-remap_info.json");
            const QImage image(toQString(scratch / "random_vat.png"));
            REQUIRE(mesh, importRig(scratch / "random.glb"));
            QCOMPARE(info["os-remap"]["Frames"].toInt(), 8 + 12);
            QCOMPARE(image.size(), maxSize == 4096 ? QSize(140, 40) : QSize(128, 128));
            QCOMPARE(info["animations"]["long"]["framerate"].toDouble(), 8);

            const PosedMesh exact = posedWhole(rig, 1, 1.375f);
            const vec3 minimum = vectorOf(info["os-remap"]["Min"]);
            VERIFY_NEAR(minimum * 10.0f, glm::round(minimum * 10.0f), 1e-4);
            std::size_t vertex = 0;
            for (const Mesh& part : mesh.meshes) {
                for (int i = 0; i < part.vertexCount(); ++i, ++vertex) {
                    const glm::ivec2 at = part.furtherUvs[0][i] * glm::vec2(image.width(), image.height());
                    const auto texel = [&](int down) {
                        const QColor colour =
                            image.pixelColor(at.x, at.y + info["animations"]["long"]["endFrame"].toInt() - 1 + down);
                        return vec3(colour.redF(), colour.greenF(), colour.blueF());
                    };
                    const vec3 offset = glm::mix(minimum, vectorOf(info["os-remap"]["Max"]), texel(0));
                    const vec3 normal = texel(image.height() / 2) * 2.0f - 1.0f;
                    VERIFY_NEAR(part.positions[i] + vec3(offset.x, offset.z, -offset.y), exact.positions[vertex], 1e-3);
                    VERIFY_NEAR(vec3(normal.x, normal.z, -normal.y), exact.normals[vertex], 1e-3);
                }
            }
        }
    }

    void spointGetsFullRowsAndATextureForEachClip() {
        Rig rig = randomRig(4, {.meshes = 1, .vertices = 8362, .influences = 2, .morphs = 0});
        rig.clips[1].name = "../long";
        const Scratch scratch;
        VERIFY_OK(bakeToFolder(rig, withPreset("spoint", {.fps = 24}), scratch.path()));
        REQUIRE(image, readImage(scratch / "random_1____long_position.exr", 4));
        QCOMPARE(image.size(), glm::ivec2(4096, 102));
        const glm::vec4 texel = image.at(8200 % 4096, 33 * 3 + 2);
        VERIFY_NEAR(vec3(texel),
                    posedWhole(rig, 1, 1.375f).positions[8200] - posedWhole(rig, restPose, 0).positions[8200], 1e-5);
        QCOMPARE(texel.a, 1);
    }

    void enginesGetTheirOwnAxesAndUnits() {
        // After a quarter turn, the corner at (1, y, 0) is at (0, y, -1), and faces +X.
        for (const auto& [preset, offset, normal] : {std::tuple{"godot", vec3(-1, 0, -1), vec3(1, 0, 0)},
                                                     {"unity", vec3(1, 0, -1), vec3(-1, 0, 0)},
                                                     {"unreal", vec3(-100, -100, 0), vec3(1, 0, 0)}}) {
            const Scratch scratch;
            VERIFY_OK(bakeToFolder(turningSquare(), withPreset(preset, {.fps = 1}), scratch.path()));
            VERIFY_NEAR(vec3(readImage(scratch / "square_position_0.exr").value().at(1, 1)), offset, 1e-4);
            VERIFY_NEAR(vec3(readImage(scratch / "square_normal_0.exr").value().at(1, 1)), (normal + 1.0f) / 2.0f,
                        1e-4);
        }
    }

    void rigidBonesFollowTheFormulaAndTurnAlongAnArc() {
        const Scratch scratch;
        REQUIRE(vat,
                bakeAndOpen(turningSquare(), {.fps = 1, .format = PixelFormat::Exr32, .mode = "bone"}, scratch.path()));
        REQUIRE(rotations, readImage(scratch / "square_rotation_0.exr", 4));
        QCOMPARE(rotations.size(), glm::ivec2(1, 2));
        QVERIFY(glm::distance(rotations.at(0, 1), glm::vec4(0, 1, 0, 1) * std::sqrt(0.5f)) < 1e-6f);
        QCOMPARE_LT(worstDistance(playedWhole(vat, 0, 0.5f), posedWhole(turningSquare(), 0, 0.5f).positions), 1e-6f);
    }

    void weightedBonesAreExactOnFramesAndRigidOnesSayWhatTheyLose() {
        const Rig rig = travellingRunner();
        for (const std::string mode : {"bone-weighted", "bone"}) {
            const Scratch scratch;
            REQUIRE(written,
                    bakeToFolder(rig, {.fps = 8, .format = PixelFormat::Exr32, .preset = "unreal", .mode = mode},
                                 scratch.path()));
            REQUIRE(vat, openVat(written.manifestFile));
            const ClipError& error = written.manifest.errors[0];
            QCOMPARE(error.onFrames < 2e-3f, mode == "bone-weighted");
            VERIFY_NEAR(error.worst, worstByBruteForce(rig, vat, 0, 36), 0.15 * error.worst);
            const Box played = boundsOf(playedWhole(vat, 0, 1));
            QCOMPARE(glm::clamp(played.max, vat.descriptor.clips[0].bounds.min, vat.descriptor.clips[0].bounds.max),
                     played.max);
        }
    }

    void bakesChosenMeshesAndFrames() {
        Rig rig = randomRig(5);
        rig.meshes[1].name = "second";
        BakeSettings settings{.fps = 24, .format = PixelFormat::Exr32, .clips = {"long"}, .meshes = {"second"}};
        VERIFY_ERROR(setFrames(settings, "long", 1.375f, 0, 34), "frames 0 to 33");
        VERIFY_OK(setFrames(settings, "long", 1.375f, 6, 18));
        QCOMPARE(framesOf(settings, "long", 1.375f), std::pair(6, 18));
        const Scratch scratch;
        REQUIRE(vat, bakeAndOpen(rig, settings, scratch.path()));
        QCOMPARE(vat.descriptor.frameCount(), 13);
        for (const float phase : {0.0f, 1.0f}) {
            QCOMPARE_LT(worstDistance(playedWhole(vat, 0, phase),
                                      deformRig(rig, evaluatePose(rig, 1, 0.25f + phase / 2))[1].positions),
                        1e-5f);
        }
        VERIFY_ERROR(planBake(rig, {.fps = 24, .meshes = {"third"}}), "third");
    }

    void findsLoopsAndClosesThemOnlyWhenAsked() {
        // The clip is a whole turn less one frame, so its seam is the chord of that frame.
        const Rig rig = turningSquare(4);
        BakeSettings settings{.fps = 24, .format = PixelFormat::Exr32, .ranges = {{"turn", {0, 23 / 24.0f}}}};
        REQUIRE(open, dryRunBake(rig, settings));
        QVERIFY(open.descriptor.clips[0].loops && !open.descriptor.clips[0].closed);
        VERIFY_NEAR(open.descriptor.clips[0].seam, 2 * std::sin(pi / 24), 1e-5);
        QCOMPARE(open.findings.back().code, "loop-seam");
        QVERIFY(!bakeInMemory(turningSquare(), {.fps = 24}, std::array{0}).value().descriptor.clips[0].loops);

        settings.closeLoops = true;
        REQUIRE(closed, bakeInMemory(rig, settings, std::array{0}));
        QCOMPARE_LT(worstDistance(playedWhole(closed, 0, 1), playedWhole(closed, 0, 0)), 1e-5f);
        QCOMPARE_LT(worstDistance(playedWhole(closed, 0, 12 / 23.0f), posedWhole(rig, 0, 0.5f).positions), 1e-5f);

        settings.loop = Switch::Off;
        REQUIRE(once, bakeInMemory(rig, settings, std::array{0}));
        QVERIFY(!once.descriptor.clips[0].loops);
        QCOMPARE_LT(worstDistance(playedWhole(once, 0, 1), posedWhole(rig, 0, 23 / 24.0f).positions), 1e-5f);
    }

    void aSingleActionIsNoLoopUnlessItIsSwitchedToOne() {
        const auto loops = [](const Rig& rig, const BakeSettings& settings = {}) {
            return dryRunBake(rig, settings).value().descriptor.clips[0].loops;
        };
        Rig rig = turningSquare(4);
        for (const auto& [name, expected] : {std::pair{"Take 001", true},
                                             {"1H_Melee_Attack_Chop", false},
                                             {"SwordSwing", false},
                                             {"Attack_Spinning", true},
                                             {"Jump_Idle", true},
                                             {"run start", false},
                                             {"white", true}}) {
            rig.clips[0].name = name;
            QVERIFY2(loops(rig) == expected, name);
            QVERIFY2(loops(rig, {.clipLoops = {{name, !expected}}}) != expected, name);
        }
        VERIFY_ERROR(planBake(rig, {.clipLoops = {{"black", true}}}), "black");

        // With no telling name, it rests, lunges and comes back to rest.
        rig.clips = {{"take",
                      1,
                      {{.times = {0, 0.2f, 0.5f, 0.8f, 1}, .values = {0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0}}}}};
        QVERIFY(!loops(rig));
    }

    void takesRootMotionOutAndStoresItWithTheSockets() {
        const Rig rig = travellingRunner();
        const Scratch scratch;
        BakeSettings settings{.fps = 24, .format = PixelFormat::Exr32, .preset = "unity", .sockets = {"hand.R"}};
        QCOMPARE(dryRunBake(rig, settings).value().findings.back().code, "root-drift");
        settings.rootMotion = RootMotion::Extract;
        REQUIRE(vat, bakeAndOpen(rig, settings, scratch.path()));
        const QJsonValue track = jsonOf(scratch / "crowd_tracks.json")["clips"][0];
        const int last = vat.descriptor.frameCount() - 1;
        VERIFY_NEAR(vectorOf(track["root"], last), vec3(-0.5f, 0, 2), 1e-5);

        std::vector<vec3> played = playedWhole(vat, 0, 1);
        for (vec3& position : played) {
            position += vec3(0.5f, 0, 2);
        }
        QCOMPARE_LT(worstDistance(played, posedWhole(rig, 0, rig.clips[0].duration).positions), 1e-5f);
        const auto hand = std::ranges::find(rig.nodes, "hand.R", &Node::name) - rig.nodes.begin();
        VERIFY_NEAR(vectorOf(track["sockets"][0]["positions"], last) * vec3(-1, 1, 1) + vec3(0.5f, 0, 2),
                    vec3(worldMatrices(rig, 0, rig.clips[0].duration)[hand][3]), 1e-5);

        // When the loop is closed with its travel kept, the clip ends in the pose that it starts in, further on.
        REQUIRE(closed,
                bakeInMemory(rig, {.fps = 24, .format = PixelFormat::Exr32, .loop = Switch::On}, std::array{0}));
        played = playedWhole(closed, 0, 0);
        for (vec3& position : played) {
            position += vec3(0.5f, 0, 2);
        }
        QCOMPARE_LT(worstDistance(played, playedWhole(closed, 0, 1)), 1e-5f);
    }

    void lodMeshesUseTheFullMeshesOwnVertices() {
        const Scratch scratch;
        REQUIRE(written, bakeToFolder(travellingRunner(), {.fps = 4, .lods = 2}, scratch.path()));
        REQUIRE(full, openVat(written.manifestFile));
        const std::vector<vec3> positions = posedWhole(*full.mesh, restPose, 0).positions;
        std::int64_t triangles = full.mesh->triangleCount();
        QCOMPARE(written.manifest.lods.size(), 2U);
        for (const LodFile& lod : written.manifest.lods) {
            REQUIRE(coarse, importRig(scratch / lod.file.name));
            QVERIFY(2 * coarse.triangleCount() <= triangles && 3 * coarse.triangleCount() > triangles);
            QVERIFY(lod.error > 0 && lod.error < 0.1f);
            triangles = coarse.triangleCount();
            for (int i = 0; i < coarse.meshes[0].vertexCount(); ++i) {
                QCOMPARE(coarse.meshes[0].positions[i],
                         positions[written.manifest.descriptor.lookups.indexAt(coarse.meshes[0].furtherUvs[0][i])]);
            }
        }
    }

    void aBudgetGetsTheLeastRateThatMeetsIt() {
        // 1 - cos(pi / 4n) is 1.07 mm for n = 17, and 0.95 mm for 18.
        const Scratch scratch;
        REQUIRE(kept,
                bakeToFolder(
                    turningSquare(),
                    {.format = PixelFormat::Exr32, .mode = "vertex", .budget = {.maxError = 1e-3f, .keepFormat = true}},
                    scratch.path()));
        QCOMPARE(kept.manifest.descriptor.fps, 18);
        REQUIRE(coarse, bakeToFolder(turningSquare(), {.mode = "vertex", .budget = {0.05f}}, scratch.path()));
        QCOMPARE(coarse.manifest.descriptor.format, PixelFormat::Png8);
        QCOMPARE(coarse.manifest.descriptor.fps, 3);

        const Rig rig = randomRig(12);
        REQUIRE(vat, bakeAndOpen(rig, {.mode = "vertex", .budget = {0.02f}}, scratch.path()));
        for (const int clip : {0, 1}) {
            QCOMPARE_LE(worstByBruteForce(rig, vat, clip, 997), 0.02f);
        }
    }

    void aBudgetOutOfReachNamesTheBestAndWritesNothing() {
        Rig rig = squareRig();
        rig.clips = {{"jump",
                      1,
                      {{.interpolation = Interpolation::Step,
                        .times = {0, 0.3337f, 1},
                        .values = {0, 0, 0, 1, 0, 0, 1, 0, 0}}}}};
        const Scratch scratch;
        const Result<WrittenBake> written = bakeToFolder(rig, {.mode = "vertex", .budget = {1e-3f}}, scratch.path());
        VERIFY_ERROR(written, "the best reachable is");
        QCOMPARE(written.error().kind, Error::Kind::Different);
        QVERIFY(contentsOf(scratch.path()).empty());
    }

    void refusesWhatAPresetCannotPlayOrWouldOverwrite() {
        const Rig rig = randomRig(1);
        VERIFY_ERROR(planBake(rig, {.fps = 24, .format = PixelFormat::Png16, .preset = "threejs"}), "only 8 bits");
        VERIFY_ERROR(planBake(rig, {.fps = 24, .preset = "openvat", .mode = "bone"}), "no bone textures");
        VERIFY_ERROR(planBake(rig, {.fps = 24, .maxSize = 32, .preset = "godot"}), "needs it in one");
        VERIFY_ERROR(planBake(rig, {.fps = 24, .maxSize = 32, .preset = "openvat"}), "in one texture");
        const Scratch scratch;
        std::ignore = scratch.write("random.glb", "the source");
        VERIFY_ERROR(bakeToFolder(rig, withPreset("openvat", {.fps = 24}), scratch.path()), "is in the way");
        QCOMPARE(contentsOf(scratch.path()).size(), 1U);
    }

    void aBakeIsUpToDateUntilItsRigSettingsOrFilesChange() {
        const Scratch scratch;
        Rig rig = randomRig(2);
        const auto job = [&](BakeSettings settings) {
            return BakeJob::of({.bake = std::move(settings)}, assetOf(rig)).value();
        };
        VERIFY_OK(job({.fps = 24, .verify = false}).run(scratch.path()));
        QVERIFY(job({.fps = 24, .verify = false}).findUpToDate(scratch.path()) &&
                !job({.fps = 24}).findUpToDate(scratch.path()));
        VERIFY_OK(job({.fps = 24}).run(scratch.path()));
        QVERIFY(job({.fps = 24}).findUpToDate(scratch.path()) && !job({.fps = 25}).findUpToDate(scratch.path()));
        rig.clips[1].channels[3].values[4] += 1e-3f;
        QVERIFY(!job({.fps = 24}).findUpToDate(scratch.path()));
        rig = randomRig(2);
        const QByteArray manifest = readFile(scratch / "random_vat.json").value();
        std::ignore = scratch.write("random_vat.json", QByteArray(manifest).replace("0.8", "0.9"));
        QVERIFY(!job({.fps = 24}).findUpToDate(scratch.path()));
        std::ignore = scratch.write("random_vat.json", manifest);
        QVERIFY(job({.fps = 24}).findUpToDate(scratch.path()));
        std::filesystem::remove(scratch / "random_normal_0.exr");
        QVERIFY(!job({.fps = 24}).findUpToDate(scratch.path()));
    }
};

RK_SUITE(BakeOptionsTest);
#include "bake_options_test.moc"
