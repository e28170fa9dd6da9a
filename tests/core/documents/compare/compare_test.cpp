#include "core/documents/compare/baseline.h"
#include "core/documents/compare/report.h"
#include "core/documents/project/project.h"
#include "core/documents/samples/samples.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/altered_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <QXmlStreamReader>

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// The square, filling a picture of 40 x 40, so that its diagonal passes through the centres of 40 pixels.
const FrameRequest squareRequest{0, {.distance = 2, .yaw = 0, .pitch = 0}, {40, 40}};

CompareRun runAltered(const LoadedScene& loaded, const FrameRequest& request, std::function<void(Capture&)> change) {
    ReferenceRenderer cpu;
    AlteredRenderer altered(std::move(change));
    CompareRun run = Comparer(loaded, cpu, altered).run({&request, 1}).value();
    run.renderers[1].backend = "altered";
    return run;
}

FrameVerdict judgeSquare(std::function<void(Capture&)> change, const Tolerances& tolerances = {}) {
    return runAltered(loadRig(squareRig(), {.tolerances = tolerances}), squareRequest, std::move(change)).frames[0];
}

std::string_view firstStage(const FrameVerdict& verdict) {
    return verdict.firstFailure() != nullptr ? frameStages[verdict.firstFailure()->stage] : "none";
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTieIsACentreWithinASubpixelOfAnEdgeThatShows() {
        const auto tiesOf = [](const Rig& rig, float pixelsRight) {
            Frame frame = makeFrame(loadRig(rig), squareRequest);
            frame.view.toClip = glm::mat4({1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -0.1f, 0}, {pixelsRight / 20, 0, 0.5f, 1});
            return std::ranges::count(ReferenceRenderer().capture(frame).value().ties, tie::onEdge);
        };
        const float limit =
            std::numbers::sqrt2_v<float> / 256; // The limit is measured sideways, from an edge at 45 degrees.
        QCOMPARE(tiesOf(squareRig(), 0.95f * limit), 40);
        QCOMPARE(tiesOf(squareRig(), 1.05f * limit), 0);
        Rig hidden = squareRig();
        hidden.meshes.push_back(hidden.meshes[0]);
        for (glm::vec3& position : hidden.meshes[1].positions) {
            position = {9 * position.x + 5, 9 * position.y, 1};
        }
        QCOMPARE(tiesOf(hidden, 0), 0);
    }

    void tiesAreCountedApartFromRealDifferences() {
        const auto uncover = [](bool ties, int count) {
            return [=](Capture& capture) {
                for (int i = 0, left = count; left > 0; ++i) {
                    if ((capture.ties[i] != 0) == ties) {
                        capture.ids[i] = {};
                        --left;
                    }
                }
            };
        };
        const FrameVerdict onEdges = judgeSquare(uncover(true, 30));
        QVERIFY(onEdges[FrameStage::Coverage].ties == 30 && onEdges[FrameStage::Coverage].differing == 0);
        QCOMPARE(firstStage(onEdges), "none");
        QCOMPARE(firstStage(judgeSquare(uncover(false, 1))), "none"); // 0.1% of 1,600 is 1.6.
        QCOMPARE(firstStage(judgeSquare(uncover(false, 2))), "coverage");
        QCOMPARE(firstStage(judgeSquare(uncover(false, 2), {.coverage = 0.002f})), "none");
    }

    void meshesInOnePlaceMayBeChosenEitherWayButMustBeDrawnRight() {
        Rig twins = squareRig();
        twins.meshes.push_back(twins.meshes[0]);
        const auto judged = [&](auto change) {
            return firstStage(runAltered(loadRig(twins), squareRequest, change).frames[0]);
        };
        const auto chooseOther = [](Capture& capture) { std::ranges::fill(capture.ids, PixelId{1}); };
        QCOMPARE(judged(chooseOther), "none");
        QCOMPARE(judged([](Capture& capture) { std::ranges::fill(capture.normals, glm::vec3(1, 0, 0)); }), "normals");
        for (glm::vec3& position : twins.meshes[1].positions) {
            position.z = -1e-3f;
        }
        QCOMPARE(judged(chooseOther), "coverage");
    }

    void theFirstWrongStageIsNamedThoughLaterOnesAreWrongToo() {
        const std::vector<std::pair<std::string_view, std::function<void(Capture&)>>> faults{
            {"colour", [](Capture& c) { c.colour.invertPixels(); }},
            {"shadow", [](Capture& c) { std::ranges::fill(c.shadow, 0.5f); }},
            {"motion", [](Capture& c) { std::ranges::fill(c.motion, glm::vec2(0.1f)); }},
            {"normals", [](Capture& c) { std::ranges::fill(c.normals, glm::vec3(NAN)); }},
            {"depth", [](Capture& c) { std::ranges::fill(c.depths, 2.05f); }},
            {"coverage", [](Capture& c) { std::ranges::fill(c.ids, PixelId{0, 1}); }},
            {"vertices", [](Capture& c) { c.vertices[2].z = NAN; }}};
        for (std::size_t count = 1; count <= faults.size(); ++count) {
            QCOMPARE(firstStage(judgeSquare([&](Capture& capture) {
                         for (const auto& fault : std::span(faults).first(count)) {
                             fault.second(capture);
                         }
                     })),
                     faults[count - 1].first);
        }
    }

    void theMeasuresFollowTheirFormulas() {
        const StageVerdict colour = judgeSquare([](Capture& capture) {
            for (int x = 0; x < 30; ++x) {
                capture.colour.bits()[4 * (x + 1) + 1] += x < 10 ? 8 : 9;
            }
        })[FrameStage::Colour];
        QVERIFY(colour.differing == 20 && colour.worstError == 9 && colour.outcome == Outcome::Failed);
        VERIFY_NEAR(colour.rmsError, std::sqrt((10 * 64 + 20 * 81) / 1600.0), 1e-9);
        VERIFY_NEAR(colour.colour->psnr, 20 * std::log10(255 / std::sqrt((10 * 64 + 20 * 81) / 4800.0)), 1e-9);
    }

    void aFaintTintEverywhereFailsByFlipAlone() {
        const StageVerdict colour = judgeSquare([](Capture& capture) {
            for (int i = 0; i < 1600; ++i) {
                capture.colour.bits()[4 * i] += 2;
            }
        })[FrameStage::Colour];
        QVERIFY(colour.differing == 0 && colour.outcome == Outcome::Failed);
    }

    void theWorstVertexIsNamedWithItsMeshInstanceAndJoints() {
        Random random(2);
        const LoadedScene loaded = loadRig(randomRig(4), {.crowd = {true, 31}});
        for (int round = 0; round < 3; ++round) {
            const int sample = random.below(16);
            const int vertex = random.below(70);
            const CompareRun run = runAltered(loaded, requestFor(loaded, {40, 30}), [&](Capture& capture) {
                capture.vertices[140 * sample + 70 + vertex].y += 0.01f;
            });
            const CaptureLocation& place = run.frames[0].firstFailure()->worst->place;
            const Mesh& mesh = loaded.rig()->meshes[1];
            QVERIFY(place.mesh == mesh.name && place.vertex == vertex && place.instance == 2 * sample);
            QCOMPARE(place.joints.size(), mesh.influences.of(vertex).size());
            QCOMPARE(place.joints[0].first,
                     loaded.rig()->nodeLabels()[mesh.joints[mesh.influences.of(vertex)[0].joint].node]);
        }
    }

    void aStageThatOneSideLacksIsNotRunAndABlankFrameIsRefused() {
        QCOMPARE(judgeSquare([](Capture& capture) { capture.vertices.clear(); })[FrameStage::Vertices].outcome,
                 Outcome::NotRun);
        ReferenceRenderer cpu;
        const FrameRequest away{0, {.target = {50, 0, 0}}, {20, 20}};
        VERIFY_ERROR(Comparer(loadRig(squareRig()), cpu, cpu).run({&away, 1}), "sees nothing");
    }

    void aRunWithAStageNotRunPassesOnlyIfThatWasTurnedOff() {
        CompareRun run =
            runAltered(loadRig(squareRig()), squareRequest, [](Capture& capture) { capture.vertices.clear(); });
        QCOMPARE(run.outcome(), Outcome::NotRun);
        run.turnedOff = {FrameStage::Vertices};
        QCOMPARE(run.outcome(), Outcome::Passed);
    }

    void aStageThatFailsOutsideTheWorstFrameFailsInEveryFormOfReport() {
        ReferenceRenderer cpu;
        AlteredRenderer altered([frame = 0](Capture& capture) mutable {
            if (frame++ == 0) {
                capture.vertices[0].x += 1;
            } else {
                std::ranges::fill(capture.motion, glm::vec2(1));
            }
        });
        std::array requests{squareRequest, squareRequest};
        requests[1].time = 0.5;
        const CompareReport report{.runs = {Comparer(loadRig(squareRig()), cpu, altered).run(requests).value()}};
        QCOMPARE(report.runs[0].worst->request.time, 0);
        QVERIFY(reportText(report).contains("motion    failed   at 0.500 s"));
        QVERIFY(reportHtml(report, {}).contains("failed</span> <b>motion"));
        QCOMPARE(reportJunit(report).count("<failure"), 2);
        QCOMPARE(QJsonValue(reportJson(report))["backends"][0]["stages"][static_cast<int>(FrameStage::Motion)]["status"]
                     .toString(),
                 "failed");
    }

    void aReportOfTheFirstReleaseIsOursButAPageBesideItIsNot() {
        const LoadedScene loaded = loadRig(squareRig(), {.source = "sample:character"});
        const CompareReport report{loaded.scene(), {runAltered(loaded, squareRequest, [](Capture&) {})}};
        const Scratch scratch;
        std::ignore = scratch.write("report.json", QJsonValue(reportJson(report)).toJson());
        std::ignore = scratch.write("index.html", "mine");
        VERIFY_ERROR(writeReport(report, scratch.path()), "index.html is in the way");
        std::ignore = scratch.write("index.html", reportHtml(report, {}));
        VERIFY_OK(writeReport(report, scratch.path()));
    }

    void aBaselineGivesBackWhatWasCaptured() {
        const Scratch scratch;
        Scene light = sampleScene("sample:cape").value();
        light.cloth.preRoll = 0.2f;
        light.cloth.garments[0].particles = 100;
        light.cloth.garments[0].substeps = 4;
        light.cloth.garments[0].hitsItself = false;
        light.cloth.garments[0].colliders.emplace();
        REQUIRE(loaded, LoadedScene::build(light));
        ReferenceRenderer cpu;
        const std::array requests{FrameRequest{0.3, requestFor(loaded).camera, {64, 48}},
                                  FrameRequest{0.7, requestFor(loaded).camera, {64, 48}}};
        VERIFY_OK(saveBaseline(scratch / "a.rkcapture", loaded, requests, cpu, "cpu", {}, Precision::Exact));
        REQUIRE(baseline, Baseline::open(scratch / "a.rkcapture", loaded));
        REQUIRE(run, Comparer(loaded, *baseline, cpu).run(baseline->requests()));
        QCOMPARE(run.frames.size(), 2U);
        for (const StageVerdict& verdict : run.frames[1].stages) {
            QVERIFY(verdict.worstError == 0 && (verdict.compared > 0 || verdict.stage == FrameStage::Skin));
        }
        VERIFY_ERROR(Baseline::open(scratch / "a.rkcapture", loadedSample("character")), "another scene");

        const QByteArray before = readFile(scratch / "a.rkcapture").value();
        VERIFY_ERROR(saveBaseline(scratch / "a.rkcapture", loaded, requests, cpu, "other", [](float) { return false; }),
                     "cancelled");
        QCOMPARE(contentsOf(scratch.path()), (std::map<std::string, QByteArray>{{"a.rkcapture", before}}));
    }

    void aDamagedBaselineIsRefused() {
        const Scratch scratch;
        const LoadedScene loaded = loadRig(squareRig());
        ReferenceRenderer cpu;
        VERIFY_OK(saveBaseline(scratch / "a.rkcapture", loaded, {&squareRequest, 1}, cpu, "cpu"));
        const QByteArray whole = readFile(scratch / "a.rkcapture").value();
        const auto read = [&](const QByteArray& bytes) {
            return Baseline::open(scratch.write("b.rkcapture", bytes), loaded).and_then([&](auto baseline) {
                return baseline->capture(makeFrame(loaded, squareRequest));
            });
        };
        VERIFY_ERROR(read(QByteArray(whole).replace(R"("version":2)", R"("version":3)")), "version 3");
        Random random(8);
        const Capture expected = read(whole).value();
        for (int round = 0; round < 100; ++round) {
            const int at = random.below(static_cast<int>(whole.size()));
            QVERIFY(!read(whole.first(at)));
            QByteArray changed = whole;
            changed[at] = static_cast<char>(changed[at] ^ (1 << random.below(8)));
            const Result<Capture> actual = read(changed);
            QVERIFY(!actual || (actual->colour == expected.colour && actual->normals == expected.normals));
        }
    }

    void aReportKeepsNamesAsTextAndReplacesTheLastOne() {
        Rig rig = squareRig();
        rig.meshes[0].name = "<script>\x01&\"";
        const LoadedScene loaded = loadRig(rig, {.source = "sample:character", .tolerances = {.flip = 0.5f}});
        CompareReport report{loaded.scene(),
                             {runAltered(loaded, squareRequest, [](Capture& capture) { capture.vertices[1].x += 1; }),
                              {.renderers = {RendererInfo(), RendererInfo{"metal"}}, .notRun = "no <Mac>"}}};
        const Scratch scratch;
        std::ignore = scratch.write("mine.png", "kept");
        VERIFY_OK(writeReport(report, scratch.path()));
        auto files = contentsOf(scratch.path());
        QVERIFY(files["index.html"].contains("&lt;script&gt;") &&
                files["index.html"].contains(files["altered-colour-flip.png"].toBase64()));
        for (const char* raw : {"<script", "<Mac", "<altered"}) {
            QVERIFY(!files["index.html"].contains(raw));
        }
        std::map<QString, int> elements;
        QXmlStreamReader xml(files["junit.xml"]);
        while (!xml.atEnd()) {
            elements[xml.name().toString()] += xml.isStartElement() ? 1 : 0;
            xml.readNext();
        }
        QVERIFY(!xml.hasError() && elements["testcase"] == 8 && elements["failure"] == 1 && elements["skipped"] == 1);
        REQUIRE(replay, readProject(scratch / "worst.rigkiln"));
        QVERIFY(replay.camera == squareRequest.camera && replay.picture.size == squareRequest.size &&
                replay.tolerances.flip == 0.5f);

        report.runs.erase(report.runs.begin());
        VERIFY_OK(writeReport(report, scratch.path()));
        QCOMPARE(reportJson(report)["status"].toString(), "not run");
        QCOMPARE(contentsOf(scratch.path()).size(), 4U);
    }
};

RK_SUITE(CompareTest);
#include "compare_test.moc"
