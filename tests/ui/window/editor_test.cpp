
#include "core/baking/pipeline/open_bake.h"
#include "tests/support/program/editor.h"
#include "ui/compare/compare_view.h"
#include "ui/panels/bake_panel.h"
#include "ui/panels/bake_results.h"
#include "ui/panels/characters_form.h"
#include "ui/panels/check_panel.h"
#include "ui/panels/clip_panel.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/timeline.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QTreeWidget>

using namespace rigkiln;
using namespace rigkiln::test;

/// Drives the real window.
class EditorTest : public QObject, EditorDriver {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { applyTheme(); }

    void init() {
        forgetSettings();
        openWindow();
        openPaused("sample:character");
        NEED_BACKEND(window_->views().device().backend() != Backend::Cpu, "no graphics API works");
    }

    void cleanup() { window_.reset(); }

    void bothViewsShowTheSamePictureOnEveryBackend() {
        for (const Backend backend : deviceBackends()) {
            window_->views().setBackend(backend);
            QVERIFY(settle());
            NEED_BACKEND(window_->views().device().backend() == backend, "a backend is missing");
            const QImage picture = window_->views().device().picture();
            const QColor jumper = picture.pixelColor(picture.width() / 2, picture.height() * 42 / 100);
            QCOMPARE_GT(jumper.red(), 2 * jumper.blue());
            QVERIFY(viewsAgree());
        }
    }

    void theMouseMovesTheCameraAndScrubs() {
        const Camera before = window_->views().camera();
        Viewport* view = &window_->views().reference();
        QTest::mousePress(view, Qt::LeftButton, {}, {50, 50});
        QTest::mouseMove(view, {50 + view->height() / 4, 50});
        QTest::mouseRelease(view, Qt::LeftButton);
        VERIFY_NEAR(window_->views().camera().yaw, before.yaw - std::numbers::pi / 4, 0.01);
        QTest::mouseClick(window_->findChild<Ruler*>(), Qt::LeftButton);
        VERIFY_NEAR(window_->playback().time(), document().loaded()->duration() / 2, 0.01);
        QVERIFY(settle() && viewsAgree());
    }

    void theCpuViewIsOneKeyAwayAndClosedAtFirst() {
        QSettings().clear();
        openWindow();
        openPaused("sample:character");
        QVERIFY(!window_->views().reference().isVisible() && window_->views().reference().picture().isNull());
        QVERIFY(window_->views().device().presents());
        key(Qt::Key_R);
        QVERIFY(settle() && window_->views().reference().isVisible() && viewsAgree());
    }

    void aDeviceWithoutASwapChainIsPainted() {
        qputenv("RIGKILN_NO_SWAP_CHAIN", "1");
        window_->views().setBackend(window_->views().device().backend());
        qunsetenv("RIGKILN_NO_SWAP_CHAIN");
        QVERIFY(settle() && !window_->views().device().presents() && viewsAgree());
    }

    void draggingWithLTurnsTheSun() {
        const Camera camera = window_->views().camera();
        const Look before = document().scene().look;
        Viewport* view = &window_->views().device();
        const float elevation = document().loaded()->sky()->sunElevation;
        const int quarter = view->height() / 4;
        QTest::keyPress(view, Qt::Key_L);
        QTest::mousePress(view, Qt::LeftButton, {}, {50, 50});
        QTest::mouseMove(view, {50 + quarter, 50});
        QTest::mouseMove(view, {50 + quarter, 50 + quarter});
        QTest::mouseRelease(view, Qt::LeftButton);
        QTest::keyRelease(view, Qt::Key_L);
        VERIFY_NEAR(document().scene().look.sunAzimuth, before.sunAzimuth + 45, 0.5);
        VERIFY_NEAR(document().scene().look.sunElevation.value(), elevation - 22.5, 0.5);
        QVERIFY(settle() && viewsAgree());
        QCOMPARE(window_->views().camera().yaw, camera.yaw);
        document().history().undo();
        QCOMPARE(document().scene().look, before);
    }

    void theEyeStaysAboveACrowdsFloor() {
        window_->views().showReference(false);
        type("Crowd size", "9");
        key(Qt::Key_2);
        QVERIFY(settle());
        Viewport& view = window_->views().device();
        const float floor = view.frame().ground.centre.y;
        std::mt19937 random(1);
        std::uniform_real_distribution<float> any(-1, 1);
        for (int step = 0; step < 300; ++step) {
            const glm::vec2 drag(any(random), any(random) - 0.3f);
            Q_EMIT view.panned(drag);
            QCOMPARE_GT(window_->views().camera().eye().y, floor);
            Q_EMIT view.zoomed(std::exp(any(random)));
            QCOMPARE_GT(window_->views().camera().eye().y, floor);
            Q_EMIT view.orbited(drag);
            QCOMPARE_GT(window_->views().camera().eye().y, floor);
        }
        window_->views().frameSubject();
        window_->views().lookFrom(0, -1.5f);
        QVERIFY(settle());
        QCOMPARE_GT(view.frame().view.eye.y, floor);
    }
    void editsAreUndoneAndRedone() {
        auto* clips = window_->findChild<ClipPanel*>()->findChild<QTreeWidget*>();
        clips->setCurrentItem(clips->topLevelItem(3));
        clips->topLevelItem(1)->setCheckState(0, Qt::Unchecked);
        type("Fixed frame rate", "30,0");
        const Scene edited = document().scene();
        QCOMPARE(edited.clip, "run");
        QCOMPARE(edited.bake, (BakeSettings{.fps = 30, .clips = {"walk", "run"}}));
        QVERIFY(window_->isWindowModified());
        document().history().setIndex(0);
        QCOMPARE(window_->findChild<QDoubleSpinBox*>("Fixed frame rate")->value(), 0.0);
        QCOMPARE(clips->currentItem()->text(0), "walk");
        QVERIFY(!window_->isWindowModified());
        document().history().setIndex(3);
        QCOMPARE(document().scene(), edited);
    }

    void bakesPlaysTheFilesAsACrowdSavesAndReopens() {
        const Scratch scratch;
        type("Crowd size", "9");
        type("Folder", toQString(scratch / "bake"));
        QTest::mouseClick(window_->findChild<QPushButton*>("primary"), Qt::LeftButton);
        QVERIFY(settle());
        VERIFY_OK(openVat(scratch / "bake/character_vat.json"));
        QVERIFY(document().playsFreshBake() && document().scene().crowd.shown && viewsAgree());

        window_->playback().seek(0.4);
        QVERIFY(settle());
        const QImage before = window_->views().reference().picture();
        VERIFY_OK(document().save(scratch / "p.rigkiln", 0.4, window_->views().camera()));
        init();
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(toQString(scratch / "p.rigkiln"))});
        using Place = std::conditional_t<(QT_VERSION < QT_VERSION_CHECK(6, 12, 0)), QPoint, QPointF>;
        QDragEnterEvent enter(Place(300, 300), Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent drop({300, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QCoreApplication::sendEvent(window_.get(), &enter);
        QCoreApplication::sendEvent(window_.get(), &drop);
        QTRY_COMPARE_WITH_TIMEOUT(document().file(), scratch / "p.rigkiln", 60'000);
        QVERIFY(settle());
        QCOMPARE(window_->views().reference().picture(), before);
    }

    void panelsChangeSkinningAndSkinLive() {

        choose("Mesh", 6);
        choose("Method", 1);
        QVERIFY(settle() && viewsAgree());
        QCOMPARE(document().loaded()->rig()->meshes[5].dualWeight, 1.0f);
        QVERIFY(!window_->findChild<QCheckBox*>("Point skin")->isEnabled());
        window_->findChild<QCheckBox*>("Skin")->click();
        QVERIFY(settle());
        const QImage before = window_->views().device().picture();
        type("Scatter radius", "40");
        QVERIFY(settle() && viewsAgree());
        QCOMPARE(document().scene().skinMaterials.at("skin").radius, 0.04f);
        QVERIFY(window_->views().device().picture() != before);
        QCOMPARE(window_->views().device().status().resourcesCreated, 0);
    }

    void anEditThatCannotBeBuiltIsTakenBack() {
        const Scene before = document().scene();
        document().edit("Break", [](Scene& scene) { scene.skinning["hair"] = {SkinMethod::DualQuaternion, 1, true}; });
        QVERIFY(settle() && window_->findChild<Banner*>()->isVisible());
        QCOMPARE(document().scene(), before);
        QCOMPARE(document().history().count(), 0);
    }

    void aMeshIsMadeClothTunedAndPainted() {
        window_->findChild<QDockWidget*>("Cloth")->raise();
        window_->findChild<QPushButton*>("Simulate as")->menu()->actions().at(2)->trigger();
        QVERIFY(settle());
        QCOMPARE(document().scene().cloth.garments.at(0).mesh, "hair");
        type("Sag", "24.5");
        VERIFY_NEAR(document().scene().cloth.garments[0].pull, 9.81 / 0.0245, 0.01);
        QVERIFY(settle());
        VERIFY_NEAR(window_->findChild<QDoubleSpinBox*>("Offset kept")->value(), 90, 0.02);

        const auto pins = [&] {
            return std::ranges::count(document().loaded()->cloth()->garments[0].particles, 0.0f,
                                      &Particle::inverseMass);
        };
        const auto before = pins();
        window_->findChild<QComboBox*>("Settings")->setCurrentText("Pins and painting");
        window_->findChild<QComboBox*>("Brush")->setCurrentIndex(2);
        QVERIFY(settle());
        Viewport* view = &window_->views().device();
        QTest::mouseClick(view, Qt::LeftButton, {}, placeOf({0, 1.75f, 0}));
        QVERIFY(settle());
        QCOMPARE_LT(pins(), before);
    }

    void aGarmentsSlidersCollidersAndWindAreDragged() {
        window_->findChild<QDockWidget*>("Cloth")->raise();
        window_->findChild<QPushButton*>("Simulate as")->menu()->actions().at(2)->trigger();
        const auto garment = [&] { return document().scene().cloth.garments.at(0); };
        window_->findChild<QSlider*>("Follows the body")->setValue(100);
        QCOMPARE(garment().pull, 1500.0f);
        QVERIFY(settle());

        Viewport* view = &window_->views().device();
        const auto drag = [&](glm::vec3 from, QPoint by) {
            const QPoint start = placeOf(from);
            QTest::mousePress(view, Qt::LeftButton, {}, start);
            QMouseEvent move(QEvent::MouseMove, start + by, view->mapToGlobal(start + by), Qt::NoButton, Qt::LeftButton,
                             {});
            QApplication::sendEvent(view, &move);
            QTest::mouseRelease(view, Qt::LeftButton, {}, start + by);
            return start + by;
        };
        auto* pages = window_->findChild<QComboBox*>("Settings");
        pages->setCurrentText("Collisions");
        window_->findChild<QPushButton*>("Add a box")->click();
        QVERIFY(settle());
        const QPoint dropped = drag(glm::vec3(0), {40, -30});
        QVERIFY(settle());
        const Collider box = garment().colliders->back();
        QVERIFY(box.shape == ColliderShape::Box && box.joint.empty());
        QCOMPARE_LE((placeOf((box.from + box.to) / 2.0f) - dropped).manhattanLength(), 2);

        pages->setCurrentText("Wind and this clip");
        QVERIFY(settle());
        drag(boundsOf(document().loaded()->cloth()->attachments[0].rest).centre(), {0, -20});
        QCOMPARE_GT(garment().wind.y, 0.5f);
        document().history().undo();
        QCOMPARE(garment().wind, glm::vec3(0));
    }

    void showsABakesErrorItsTexturesAndWhatAWrongImportWouldDo() {
        const Scratch scratch;
        type("Crowd size", "4");
        type("Folder", toQString(scratch.path()));
        window_->findChild<BakePanel*>()->bake();
        QVERIFY(settle());
        const auto* results = window_->findChild<BakeResults*>();
        QTRY_COMPARE(results->findChild<QListWidget*>()->count(), 1);
        auto* clips = results->findChild<QTreeWidget*>();
        Q_EMIT clips->itemClicked(clips->topLevelItem(1), 0);
        QVERIFY(settle());
        const ClipError* error = document().loaded()->bakeError();
        QVERIFY(error != nullptr && document().playsFreshBake() && viewsAgree());
        QCOMPARE(std::ssize(error->curve), window_->playback().lastFrame());
        QCOMPARE_GT(window_->playback().time(), 0);
        const float sound = error->worst;

        window_->findChild<QDockWidget*>("Check")->raise();
        const auto* check = window_->findChild<CheckPanel*>();
        QTRY_VERIFY_WITH_TIMEOUT(check->findChild<QTreeWidget*>()->topLevelItem(2)->text(3).endsWith("mm"), 60'000);
        check->findChild<QAbstractButton*>("Read as sRGB")->click();
        QVERIFY(settle() && viewsAgree());
        QCOMPARE_GT(document().loaded()->bakeError()->worst, 10 * sound);
    }

    void aCancelledBakeWritesNothing() {
        const Scratch scratch;
        type("Fixed frame rate", "1000");
        type("Folder", toQString(scratch.path()));
        window_->findChild<BakePanel*>()->bake();
        window_->findChild<BakePanel*>()->cancel();
        QVERIFY(settle());
        QVERIFY(contentsOf(scratch.path()).empty() && !window_->findChild<Banner*>()->isVisible());
    }

    void aBrokenFileShowsAnErrorAndKeepsTheScene() {
        const Scratch scratch;
        const Scene before = document().scene();
        document().open(toText(scratch.write("broken.glb", "glTF")));
        QVERIFY(settle());
        auto* banner = window_->findChild<Banner*>();
        QVERIFY(banner->isVisible() && banner->findChild<QLabel*>()->text().contains("broken.glb"));
        document().addAnimations({scratch / "broken.glb"});
        QVERIFY(settle());
        QCOMPARE(document().scene(), before);
    }

    void aMissingBackendFallsBackAndSaysSo() {
        window_->views().setBackend(std::ranges::contains(deviceBackends(), Backend::Metal) ? Backend::D3D11
                                                                                            : Backend::Metal);
        QTRY_VERIFY(window_->findChild<Banner*>()->isVisible());
        QVERIFY(settle() && viewsAgree());
    }

    void aBackendThatFailsItsCheckIsPassedOverUnlessItIsNamed() {
        const std::span<const Backend> all = deviceBackends();
        std::atomic outcome = BackendCheck::Differs;
        MainWindow window(std::nullopt, {}, [&](Backend backend, const Progress&) {
            return BackendCheck{backend, backend == all[0] ? outcome.load() : BackendCheck::Passed, "Card", "1", "why"};
        });
        const auto message = [&] { return window.findChild<Banner*>()->findChild<QLabel*>()->text(); };
        QTRY_VERIFY(message().contains("differs from the CPU") && message().contains("instead"));
        const Backend next = window.views().device().backend();
        QCOMPARE_NE(next, all[0]);
        outcome = BackendCheck::Crashed;
        window.views().setBackend(all[0]);
        QTRY_VERIFY(message().contains("Choose another"));
        QCOMPARE_NE(window.views().device().backend(), all[0]);
        outcome = BackendCheck::Differs;
        window.views().setBackend(all[0]);
        QTRY_VERIFY(message().contains("may be wrong"));
        QCOMPARE(window.views().device().backend(), all[0]);
    }

    void aCrowdIsCastAndTheWindowStaysAliveWhileItFallsBehind() {
        window_->findChild<CharactersForm*>()->addCharacter("sample:pointskin");
        type("Crowd size", "40");
        type("Relative height", "0.5");
        QVERIFY(settle());
        QCOMPARE(document().loaded()->crowdAssets()->characters.size(), 2U);
        QCOMPARE(document().scene().crowd.extras[0].height, 0.5f);
        QVERIFY(viewsAgree() && window_->views().device().status().crowd->visible() > 30);

        // The edit and its undoing both land while the views are still at work on the large crowd.
        type("Crowd size", "100000");
        QTRY_VERIFY_WITH_TIMEOUT(
            document().loaded()->scene().crowd.count == 100'000 && !window_->views().device().isIdle(), 60'000);
        document().history().undo();
        QCOMPARE_LT(document().scene().crowd.count, 100'000);
        QVERIFY(settle());
    }

    void comparesScansProbesAndSavesAReport() {
        openWindow({.fault = Fault::FlipNormals});
        document().open("sample:character");
        QTRY_VERIFY_WITH_TIMEOUT(document().loaded() != nullptr, 60'000);
        document().edit("", [](Scene& scene) {
            scene.picture.size = {160, 120};
            scene.bake.fps = 4;
        });
        QTest::keyClick(window_.get(), Qt::Key_C);
        QVERIFY(settle());
        press("Scan");
        QCOMPARE(std::ssize(comparison().scanned().value().frames), document().loaded()->frameCount());
        press("Worst frame");
        const StageView& view = comparison().canvas().view();
        QCOMPARE(view.stage, FrameStage::Normals);
        QCOMPARE(view.comparison->request.time, comparison().scanned()->worst->request.time);
        press("Worst spot");
        QVERIFY2(comparison().canvas().probeText().contains("error: 180 degrees"),
                 qPrintable(comparison().canvas().probeText()));

        std::vector<QImage> shown;
        for (const char* mode : {"Side by side", "Wipe", "Flicker", "Difference", "FLIP"}) {
            press(mode);
            const QImage picture = comparison().canvas().grab().toImage();
            QVERIFY2(!std::ranges::contains(shown, picture), mode);
            shown.push_back(picture);
        }

        const Scratch scratch;
        comparison().saveReport(scratch.path());
        QVERIFY(settle());
        QCOMPARE(QJsonValue::fromJson(readFile(scratch / "report.json").value())["first_stage"].toString(), "normals");
        QCOMPARE(view.cause.value().key, "flip-normals");
        comparison().saveReportOfAllClips(scratch / "all");
        QVERIFY(settle());
        QCOMPARE(QJsonValue::fromJson(readFile(scratch / "all/report.json").value())["summary"]["failed"].toInt(),
                 std::ssize(document().loaded()->asset().clipLabels));
        comparison().saveBaseline(scratch / "flipped.rkcapture");
        QVERIFY(settle());
        comparison().setReference(Backend::Cpu, scratch / "flipped.rkcapture");
        QVERIFY(settle());
        QVERIFY(view.comparison->verdict.covered > 0 && view.comparison->verdict.firstFailure() == nullptr);

        window_->views().setBackend(Backend::Cpu); // The CPU backend takes no injected fault.
        comparison().setReference(deviceBackends().back());
        QVERIFY(settle());
        QCOMPARE(view.names[0], QString::fromUtf8(backendNames[deviceBackends().back()]));
        QVERIFY(view.comparison->verdict.covered > 0 && view.comparison->verdict.firstFailure() == nullptr);
    }
};

RK_SUITE(EditorTest);
#include "editor_test.moc"
