#include "core/base/maths.h"
#include "core/documents/export/export.h"
#include "core/documents/export/png_writer.h"
#include "core/playback/frame/camera_floor.h"
#include "core/playback/frame/posing.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <QImageReader>
#include <QProcess>
#include <QStandardPaths>

#include <random>

using namespace rigkiln;
using namespace rigkiln::test;

class ExportTest : public QObject {
    Q_OBJECT

    /// The walking character in a small picture, at about 6 frames a second.
    static LoadedScene walker(const std::function<void(Scene&)>& change = {}) {
        const LoadedScene& opened = loadedSample("character");
        Scene scene = opened.scene();
        scene.picture = {{49, 36}, 1};
        scene.bake.fps = 6;
        scene.shadows = false;
        if (change) {
            change(scene);
        }
        return LoadedScene::build(scene, &opened).value();
    }

    static ExportSettings settingsFor(const Path& file, FrameSpan frames = {}) {
        return {exportFormatOf(file, true).value(), file, {.frames = frames}};
    }

    static Result<ExportPlan> write(const LoadedScene& loaded, const ExportSettings& settings,
                                    const Progress& progress = {}) {
        RK_TRY(plan, planExport(loaded, settings));
        ReferenceRenderer renderer;
        RK_CHECK(runExport(loaded, plan, renderer, progress));
        return plan;
    }

    static QImage drawn(const LoadedScene& loaded, const FrameRequest& request) {
        return ReferenceRenderer().render(makeFrame(loaded, request)).value();
    }

    /// How far towards the picture's edge, which is at 1, any vertex comes in any frame.
    static float reachOf(const LoadedScene& loaded, const FrameList& list) {
        float reach = 0;
        for (const FrameRequest& request : list.requests) {
            const Frame frame = makeFrame(loaded, request);
            for (const PosedMesh& mesh : poseOnCpu(frame)) {
                for (std::size_t i = 0; i < mesh.positions.size(); i += 7) {
                    const glm::vec4 clip = frame.view.toClip * glm::vec4(mesh.positions[i], 1);
                    reach = std::max({reach, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
                }
            }
        }
        return reach;
    }

    /// Makes a shell script the ffmpeg that is found. It passes the trial, and then runs `body`.
    static void mockFfmpeg(const Scratch& tools, const QByteArray& body) {
        const Path script =
            tools.write("mock", "#!/bin/sh\n[ \"$2\" = -encoders ] && exit 0\nfor last; do :; done\n" + body);
        std::filesystem::permissions(script, std::filesystem::perms::owner_all);
        qputenv("RIGKILN_FFMPEG", toText(script));
    }

private Q_SLOTS:
    void cleanup() { qunsetenv("RIGKILN_FFMPEG"); }

    void namesSayTheFormatAndTheNumber() {
        QCOMPARE(numberedName("take#2/a#b_###.png", 7), "a#b_007.png");
        QCOMPARE(numberedName("##.png", 1234), "1234.png");
        QCOMPARE(numberedName("{}%d#.png", 0), "{}%d0.png");
        QCOMPARE(exportFormatOf("###/a.PNG", true).value(), ExportFormat::Picture);
        QCOMPARE(exportFormatOf("take#2.png", false).value(), ExportFormat::Picture);
        QCOMPARE(exportFormatOf("f_##.png", false).value(), ExportFormat::Numbered);
        QCOMPARE(exportFormatOf("f_##.Gif", true).value(), ExportFormat::Gif);
        VERIFY_ERROR(exportFormatOf("rig.glb", true), ".png, .gif or .mp4");
    }

    void numberedPicturesAreTheTimelinesFramesFromOneCamera() {
        const Scratch scratch;
        const LoadedScene loaded = walker();
        REQUIRE(plan, write(loaded, settingsFor(scratch / "new/f_###.png", {1, 5, 2})));
        QCOMPARE(contentsOf(scratch / "new").size(), 4U); // One is the hidden list.
        const Camera camera = framed(loaded, defaultCamera(loaded), std::nullopt, 49.0f / 36);
        for (const int frame : {1, 3, 5}) {
            const double time = double{loaded.duration()} * frame / (loaded.frameCount() - 1);
            const QImage saved(toQString(scratch / formatted("new/f_00{}.png", frame)));
            QCOMPARE(differingPixels(saved, drawn(loaded, {time, camera, {49, 36}})), 0);
            QCOMPARE(saved.size(), QSize(49, 36));
        }
        VERIFY_NEAR(plan.frames.rate, (loaded.frameCount() - 1) / loaded.duration() / 2, 1e-4);
    }

    void onlyItsOwnUnchangedPicturesAreReplaced() {
        const Scratch scratch;
        const LoadedScene loaded = walker();
        const Path pattern = scratch / "f_#.png";
        VERIFY_OK(write(loaded, settingsFor(pattern, {0, 1})));
        VERIFY_OK(write(loaded, settingsFor(pattern, {1, 2})));
        VERIFY_OK(planExport(loaded, settingsFor(pattern, {0, 2})));
        QVERIFY(isFile(scratch / "f_0.png"));

        std::ignore = scratch.write("f_1.png", "retouched");
        std::ignore = scratch.write("f_3.png", "a photograph");
        VERIFY_ERROR(write(loaded, settingsFor(pattern, {1, 1})), "has been changed");
        ExportSettings settings = settingsFor(pattern, {3, 3});
        VERIFY_ERROR(write(loaded, settings), "f_3.png is in the way");
        settings.policy.replace = true;
        VERIFY_OK(write(loaded, settings));
        settings.policy.inputs.add(scratch / "f_3.png");
        VERIFY_ERROR(write(loaded, settings), "is an input");
        QCOMPARE(readFile(scratch / "f_1.png").value(), "retouched");
    }

    void aDamagedListNeverGivesUpAnotherFile() {
        const Scratch scratch;
        const LoadedScene loaded = walker();
        VERIFY_OK(write(loaded, settingsFor(scratch / "f_#.png", {0, 1})));
        const QByteArray list = readFile(scratch / ".f_#.png.json").value();
        std::ignore = scratch.write("f_1.png", "a photograph");
        std::mt19937 random(2);
        for (int round = 0; round < 100; ++round) {
            QByteArray damaged = list;
            damaged[random() % damaged.size()] = static_cast<char>(random());
            std::ignore =
                scratch.write(".f_#.png.json", round % 4 == 0 ? damaged.left(random() % list.size()) : damaged);
            VERIFY_ERROR(claimNumbered(scratch / "f_#.png", std::array{std::string("f_1.png")}, {}), "in the way");
        }
    }

    void aCancelledExportLeavesTheFolderAsItWas() {
        const LoadedScene loaded = walker();
        for (const char* name : {"f_#.png", "a.gif"}) {
            const Scratch scratch;
            VERIFY_OK(write(loaded, settingsFor(scratch / name, {0, 1})));
            const auto before = contentsOf(scratch.path());
            for (const float until : {0.0f, 0.5f, 1.0f}) {
                ExportSettings settings = settingsFor(scratch / name, {0, 2});
                settings.choice.camera.yaw = 90;
                VERIFY_ERROR(write(loaded, settings, [until](float done) { return done < until; }), "cancelled");
                QVERIFY(contentsOf(scratch.path()) == before);
            }
        }
    }

    void aGifOfALoopLastsAsLongAsTheClip() {
        const Scratch scratch;
        const LoadedScene loaded = walker([](Scene& scene) { scene.look.background = Background::Transparent; });
        VERIFY_OK(write(loaded, settingsFor(scratch / "a.gif")));
        QImageReader reader(toQString(scratch / "a.gif"));
        QCOMPARE(reader.imageCount(), loaded.frameCount() - 1);
        int milliseconds = 0;
        for (QImage frame; reader.read(&frame); milliseconds += reader.nextImageDelay()) {
            QVERIFY(qAlpha(frame.pixel(0, 0)) == 0 && qAlpha(frame.pixel(24, 14)) == 255);
        }
        VERIFY_NEAR(milliseconds, 1000 * loaded.duration(), 5);

        REQUIRE(fast, planExport(walker([](Scene& scene) { scene.bake.fps = 120; }), settingsFor(scratch / "b.gif")));
        QCOMPARE(fast.frames.step, 3);
    }

    void aTurntableGoesOnceRoundAndKeepsTheSubjectInView() {
        const LoadedScene loaded = walker([](Scene& scene) { scene.picture.size = {10, 40}; });
        REQUIRE(list, listFrames(loaded, {.turntable = true, .camera = {.yaw = 10}}));
        const auto count = static_cast<double>(list.requests.size());
        QCOMPARE(list.requests.size() % (loaded.frameCount() - 1), 0U);
        VERIFY_NEAR(count / list.rate, usualTurnSeconds, loaded.duration() / 2);
        for (std::size_t i = 0; i < list.requests.size(); ++i) {
            VERIFY_NEAR(glm::degrees(list.requests[i].camera.yaw), 10 + 360 * static_cast<double>(i) / count, 1e-3);
            QCOMPARE(list.requests[i].camera.target, list.requests[0].camera.target);
        }
        VERIFY_NEAR(reachOf(loaded, list), 0.85, 0.15);

        const LoadedScene paused = walker([](Scene& scene) { scene.time = 0.3; });
        REQUIRE(held, listFrames(paused, {.turntable = true, .turnSeconds = 2, .holdsPose = true}));
        QCOMPARE(std::ssize(held.requests), std::lround(2 * held.rate));
        QCOMPARE(held.requests.back().time, 0.3);
    }

    void whatIsLeftOutOfTheCameraIsFramed() {
        const LoadedScene loaded = walker();
        const Camera given = cameraFor(loaded, {glm::vec3(1, 2, 3), 4, 90, 30, 45}, {});
        VERIFY_NEAR(given.eye(), glm::vec3(1 + 4 * std::cos(pi / 6), 4, 3), 1e-5);
        VERIFY_NEAR(given.fieldOfView, pi / 4, 1e-6);
        std::mt19937 random(3);
        std::uniform_real_distribution<float> any(-1, 1);
        for (int round = 0; round < 6; ++round) {
            CameraSettings camera{
                .yaw = 180 * any(random), .pitch = 80 * any(random), .fieldOfView = 50 + 40 * any(random)};
            if (round % 2 == 0) {
                camera.target = glm::vec3(any(random), any(random), any(random));
            }
            REQUIRE(list, listFrames(loaded, {.frames = FrameSpan(), .camera = camera}));
            VERIFY_NEAR(reachOf(loaded, list), 0.7, 0.3);
        }
        const Camera saved{{0, 1, 0}, 7};
        Camera turned = saved;
        turned.yaw = 0;
        QCOMPARE(cameraFor(walker([&](Scene& scene) { scene.camera = saved; }), {.yaw = 0}, {}), turned);
    }

    void aCameraIsKeptAboveTheFloor() {
        std::mt19937 random(4);
        std::uniform_real_distribution<float> any(-1, 1);
        for (int round = 0; round < 1000; ++round) {
            const float floor = any(random);
            const Camera free{{any(random), 3 * any(random), any(random)},
                              2.1f + 2 * any(random),
                              3 * any(random),
                              1.5f * any(random)};
            Camera kept = keptAbove(free, {floor});
            if (free.eye().y > floor + 0.02f * free.distance) {
                VERIFY_NEAR(kept.eye(), free.eye(), 1e-3);
                VERIFY_NEAR(kept.pitch, free.pitch, 1e-5);
            }
            for (int step = 0; step < 5; ++step, kept.zoom(0.5f, 1)) {
                QCOMPARE_GT(kept.eye().y, floor);
            }
        }
    }

    void aCameraIsKeptOutOfTheGroundMesh() {
        // A ridge along z, 4 high, with slopes of 1 in 1.
        std::vector<glm::mat3> triangles;
        for (const float foot : {-4.0f, 4.0f}) {
            triangles.emplace_back(glm::vec3(foot, 0, -99), glm::vec3(0, 4, -99), glm::vec3(0, 4, 99));
            triangles.emplace_back(glm::vec3(foot, 0, -99), glm::vec3(0, 4, 99), glm::vec3(foot, 0, 99));
        }
        const Terrain ridge(triangles);
        const auto heightOver = [](glm::vec3 point) { return point.y - std::max(4 - std::abs(point.x), 0.0f); };
        Random random(5);
        for (int round = 0; round < 1000; ++round) {
            const Camera free{random.vector(6), random.between(0.1f, 12), random.between(-3, 3),
                              random.between(-1.5f, 1.5f)};
            Camera kept = keptAbove(free, {0, &ridge});
            if (heightOver(free.eye()) > 0.021f * free.distance) {
                VERIFY_NEAR(kept.eye(), free.eye(), 1e-3);
            }
            for (int step = 0; step < 5; ++step) {
                QCOMPARE_GT(heightOver(kept.eye()), 0.0f);
                kept.zoom(0.5f, 1);
                kept = keptAbove(kept, {0, &ridge});
            }
        }

        const LoadedScene loaded =
            walker([](Scene& scene) { scene.crowd = {.shown = true, .count = 4, .ground = "sample:stands"}; });
        // Level with the crowd and behind it, the eye would be under the higher rows.
        const glm::vec3 eye = cameraFor(loaded, {.distance = 6, .yaw = 180, .pitch = 0}, {}).eye();
        QCOMPARE_GT(eye.y, loaded.terrain()->top(fromAbove(eye)).value().height);
    }

    void badSettingsAreRefusedByName() {
        const Scratch scratch;
        const LoadedScene loaded = walker();
        VERIFY_ERROR(planExport(loaded, settingsFor(scratch / "a.png")), "####");
        VERIFY_ERROR(planExport(loaded, settingsFor(scratch / "a.gif", {0, 999'999'999})), "run from 0 to");
        VERIFY_ERROR(planExport(loaded, settingsFor(scratch / "a.gif", {0, 2, 0})), "step");
        VERIFY_ERROR(listFrames(loaded, {.turntable = true, .turnSeconds = 1e30f}), "at most 100,000");
        VERIFY_ERROR(listFrames(loaded, {.turntable = true, .turnSeconds = 0}), "more than 0");
        VERIFY_ERROR(listFrames(loaded, {.camera = {.distance = 0}}), "distance");
        VERIFY_ERROR(listFrames(loaded, {.camera = {.pitch = 91}}), "pitch");
        VERIFY_ERROR(listFrames(loaded, {.camera = {.fieldOfView = std::nanf("")}}), "field of view");
        VERIFY_ERROR(planExport(walker([](Scene& scene) { scene.look.background = Background::Transparent; }),
                                settingsFor(scratch / "a.mp4")),
                     "cannot be transparent");
        qputenv("RIGKILN_FFMPEG", toText(scratch / "none"));
        VERIFY_ERROR(planExport(loaded, settingsFor(scratch / "a.mp4")), "needs ffmpeg");
        QVERIFY(contentsOf(scratch.path()).empty());
    }

    void ffmpegGetsEveryFrameAndItsFailureLosesNothing() {
#ifdef Q_OS_WIN
        QSKIP("the mock is a shell script");
#endif
        const Scratch tools;
        const Scratch scratch;
        const LoadedScene loaded = walker();
        const Path file = scratch / "-y $(a); 'b':%d.mp4";
        mockFfmpeg(tools, "cat > \"$last\"");
        REQUIRE(plan, write(loaded, settingsFor(file, {0, 2})));
        QCOMPARE(fileSize(file).value(), 3 * 50 * 36 * 4);
        const QImage last = drawn(loaded, plan.frames.requests[2]);
        QVERIFY(readFile(file).value().endsWith(QByteArrayView(last.constBits(), last.sizeInBytes())));

        const auto before = contentsOf(scratch.path());
        const std::vector<std::pair<QByteArray, std::string>> faults{
            {"echo no such encoder >&2; exit 1", "no such encoder"},
            {"cat > \"$last\"; echo disk full >&2; exit 1", "disk full"},
            {"cat > /dev/null", "gave no reason"}};
        for (const auto& [body, words] : faults) {
            mockFfmpeg(tools, body);
            VERIFY_ERROR(write(loaded, settingsFor(file, {0, 2})), words);
            QVERIFY(contentsOf(scratch.path()) == before);
        }
        mockFfmpeg(tools, "exec sleep 600");
        int asked = 0;
        VERIFY_ERROR(write(loaded, settingsFor(file, {0, 2}), [&](float) { return ++asked < 20; }), "cancelled");
        QVERIFY(contentsOf(scratch.path()) == before);
    }

    void aVideoPlaysWithItsColours() {
        if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) {
            QSKIP("it needs ffmpeg");
        }
        const Scratch scratch;
        const LoadedScene loaded = walker([](Scene& scene) {
            scene.look.backgroundColour = {40, 200, 60};
            scene.look.floor = Floor::None;
        });
        REQUIRE(plan, write(loaded, settingsFor(scratch / "a.mp4", {0, 2})));
        QProcess decoder;
        decoder.start("ffmpeg", {"-i", toQString(scratch / "a.mp4"), "-f", "rawvideo", "-pix_fmt", "rgb24", "pipe:1"});
        QVERIFY(decoder.waitForFinished());
        QVERIFY(decoder.readAllStandardError().contains("yuv420p(tv, bt709/bt709/iec61966-2-1"));
        const QByteArray pixels = decoder.readAllStandardOutput();
        QCOMPARE(pixels.size(), 3 * 50 * 36 * 3);
        // A wrong matrix would leave this green about 25 off.
        const QColor want = drawn(loaded, plan.frames.requests[0]).pixelColor(0, 0);
        VERIFY_NEAR(glm::vec3(glm::u8vec3(pixels[0], pixels[1], pixels[2])),
                    glm::vec3(want.red(), want.green(), want.blue()), 8);
    }
};

RK_SUITE(ExportTest);
#include "export_test.moc"
