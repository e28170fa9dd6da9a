#include "core/playback/reference/reference_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

/// The CPU and a device are given the same Frame, so a fault in building one passes every comparison. These pictures
/// have been looked at, and catch it. docs/development.md says how to renew them.
class GoldenTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSamplesLookAsTheyDid_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("view");
        QTest::newRow("character") << "character" << "shaded";
        QTest::newRow("crowd") << "crowd" << "shaded";
        QTest::newRow("cape") << "cape" << "shaded";
        QTest::newRow("skin") << "skin" << "shaded";
        QTest::newRow("motion") << "character" << "motion";
        QTest::newRow("bake-error") << "character" << "bake-error";
        QTest::newRow("bake-beside") << "character" << "bake-beside";
    }

    void theSamplesLookAsTheyDid() {
        QFETCH(QString, sample);
        QFETCH(QString, view);
        const LoadedScene& opened = loadedSample(sample.toStdString());
        Scene scene = opened.scene();
        scene.time = 0.4;
        scene.crowd.count = 9;
        // In a run, cloth makes another processor's rounding grow until it shows.
        scene.clip = scene.cloth.garments.empty() ? scene.clip : "idle";
        scene.display = viewModes.parse(view.toStdString(), "view").value();
        if (scene.display == ViewMode::BakeError) {
            // Where a budget puts the frames depends on the maths library's rounding, so the rate is fixed. This
            // moment lies between two frames of the run, where the error goes through the whole scale of colours.
            scene.bake.fps = 12;
            scene.clip = "run";
            scene.time = 0.625;
        }
        REQUIRE(loaded, LoadedScene::build(scene, &opened));
        FrameRequest request = requestFor(loaded, {240, 180});
        if (scene.display == ViewMode::BakeError) {
            request.camera.yaw = -1.2f; // The worst leg is on this side.
        }
        REQUIRE(picture, ReferenceRenderer().render(makeFrame(loaded, request)));
        const QString file =
            QString("%1/tests/golden/%2.png").arg(qEnvironmentVariable("RIGKILN_SOURCE"), QTest::currentDataTag());
        if (qEnvironmentVariableIsSet("RIGKILN_RENEW")) {
            QVERIFY(picture.save(file));
        }
        const QImage golden(file);
        QCOMPARE(golden.size(), picture.size());
        // Another processor rounds otherwise, which may move an edge by a pixel here and there.
        QCOMPARE_LE(differingPixels(picture, golden.convertToFormat(picture.format())), 40);
    }

    void theGhostHidesUnderABakeThatIsWithinItsBudget_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("particles");
        QTest::newRow("changing triangles") << "fluid" << "";
        QTest::newRow("balls") << "particles" << "ball";
        QTest::newRow("sprites") << "particles" << "sprite";
    }

    void theGhostHidesUnderABakeThatIsWithinItsBudget() {
        QFETCH(QString, sample);
        QFETCH(QString, particles);
        Scene scene = loadedSample(sample.toStdString()).scene();
        scene.cache.particles = particles.toStdString();
        scene.display = ViewMode::BakeGhost;
        scene.time = 0.75;
        REQUIRE(loaded, LoadedScene::build(scene));
        Frame frame = makeFrame(loaded, requestFor(loaded, {240, 180}));
        const auto pixelsOf = [&](int character) {
            Frame marked = frame;
            marked.materials[loaded.crowdAssets()->meshesOf(character)[0].material].emissive = {0, 9, 0};
            return differingPixels(ReferenceRenderer().render(frame).value(),
                                   ReferenceRenderer().render(marked).value());
        };
        QCOMPARE_LT(50 * pixelsOf(1), pixelsOf(0));
    }
};

RK_SUITE(GoldenTest);
#include "golden_test.moc"
