#include "core/documents/project/project.h"
#include "core/documents/workspace/frames.h"
#include "tests/support/gltf_builder.h"
#include "tests/support/program/editor.h"
#include "ui/panels/bake_panel.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/outliner.h"
#include "ui/viewport/legend.h"
#include "ui/widgets/search_menu.h"
#include "ui/widgets/theme.h"
#include "ui/window/start_page.h"

#include <QAbstractSpinBox>
#include <QCheckBox>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <QTreeWidget>

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// A triangle that slides `length` along X in a second.
QByteArray slidingTriangle(float length) {
    GltfBuilder file;
    file.animate("translation", "LINEAR", {0, 1}, file.floats("VEC3", {0, 0, 0, length, 0, 0}));
    return file.glb();
}

} // namespace

/// An artist's day, in the real window.
class WorkflowTest : public QObject, EditorDriver {
    Q_OBJECT

    [[nodiscard]] QTreeWidgetItem* listed(const QString& name) const {
        return window_->findChild<Outliner*>()
            ->findChild<QTreeWidget*>()
            ->findItems(name, Qt::MatchExactly | Qt::MatchRecursive)
            .value(0);
    }

    [[nodiscard]] QString bannerText() const {
        const auto* banner = window_->findChild<Banner*>();
        return banner->isVisible() ? banner->findChild<QLabel*>()->text() : QString();
    }

private Q_SLOTS:
    void initTestCase() { applyTheme(); }

    void init() {
        forgetSettings();
        openWindow();
    }

    void cleanup() { window_.reset(); }

    void stagesACrowdAndTakesItBack() {
        document().open("sample:crowd", [](Scene& scene, const Progress& progress) {
            scene.crowd.count = 12;
            scene.bake.clips = {"idle", "run"};
            return loadAsset(scene, progress);
        });
        QTRY_VERIFY_WITH_TIMEOUT(document().loaded() != nullptr, 60'000);
        key(Qt::Key_Space);
        const CrowdSettings before = document().scene().crowd;
        choose("Placement", static_cast<int>(Placement::Surface));
        QVERIFY(settle() && document().loaded()->crowd().scenery == 12);
        choose("Placement", static_cast<int>(Placement::AlongPath));
        type("Path points", "0, 0; 30, 0");
        type("Group", "home");
        type("Colours", "red, #0000ff");
        QVERIFY(settle());
        VERIFY_NEAR(document().loaded()->crowd().positionsOf(0, 12).size().x, 30, 1e-3);
        QCOMPARE(document().scene().crowd.role.group, "home");
        QVERIFY(document().scene().crowd.role.colours == (std::vector<glm::u8vec3>{{255, 0, 0}, {0, 0, 255}}));
        type("Colours", "rouge");
        QVERIFY(bannerText().contains("not a colour") && document().scene().crowd.role.colours.size() == 2);

        QMenu* menu = window_->findChild<QPushButton*>("Clips")->menu();
        const auto shown = [menu] {
            QStringList texts;
            for (const QListWidgetItem* item : menu->findChild<QListWidget*>()->findItems("", Qt::MatchContains)) {
                texts << (item->isHidden() ? QStringList() : QStringList{item->text()});
            }
            return texts.join('|');
        };
        menu->popup({});
        QCOMPARE(shown(), "To be baked|idle|run|Not in the bake|walk");
        QTest::keyClicks(menu->findChild<QLineEdit*>(), "AL");
        QCOMPARE(shown(), "Not in the bake|walk");
        QTest::keyClick(menu->findChild<QLineEdit*>(), Qt::Key_Return);
        QVERIFY(settle() && document().scene().crowd.clips == std::vector<std::string>{"walk"});

        document().history().setIndex(0);
        QVERIFY(settle() && document().scene().crowd == before);
    }
    void opensInspectsDressesBakesComparesSavesAndReopens() {
        const Scratch scratch;
        window_->showStartPage();
        const QList<QListWidget*> lists = window_->findChild<StartPage*>()->findChildren<QListWidget*>();
        const QListWidget* samples = *std::ranges::find(lists, "Samples", &QWidget::accessibleName);
        QTRY_VERIFY(samples->isVisible());
        QTest::mouseClick(samples->viewport(), Qt::LeftButton, {}, samples->visualItemRect(samples->item(0)).center());
        QTRY_VERIFY_WITH_TIMEOUT(document().loaded() != nullptr, 60'000);
        key(Qt::Key_Space);
        key(Qt::Key_Home);
        QVERIFY(settle() && !window_->findChild<StartPage*>()->isVisible());
        NEED_BACKEND(window_->views().device().backend() != Backend::Cpu, "no graphics API works");

        QTest::mouseClick(&window_->views().device(), Qt::LeftButton, {}, placeOf({0, 1.2f, 0.05f}));
        const Rig& rig = *document().loaded()->rig();
        const RigLocation picked = document().selection().location();
        VERIFY_NEAR(rig.meshes.at(picked.mesh).positions.at(picked.vertex), glm::vec3(0, 1.2f, 0.1f), 0.1);
        QVERIFY(window_->findChild<QLabel*>("facts")->isVisible() &&
                window_->findChild<QLabel*>("facts")->text().contains(QString::number(picked.vertex)));

        window_->findChild<QDockWidget*>("Cloth")->raise();
        window_->findChild<QPushButton*>("Simulate as")->menu()->actions().at(2)->trigger();
        type("Crowd size", "4");
        type("Fixed frame rate", "6");
        type("Folder", toQString(scratch / "bake"));
        QVERIFY(settle() && document().loaded()->cloth());
        key(Qt::CTRL | Qt::Key_B);
        QVERIFY(settle() && document().playsFreshBake() && document().scene().crowd.shown && viewsAgree());

        document().edit("", [](Scene& scene) { scene.picture.size = {240, 160}; });
        key(Qt::Key_C);
        QVERIFY(settle());
        const auto& verdict = comparison().canvas().view().comparison->verdict;
        QVERIFY(verdict.covered > 0 && verdict.firstFailure() == nullptr);

        VERIFY_OK(document().save(scratch / "day.rigkiln", 0.25, window_->views().camera()));
        Scene saved = document().scene();
        window_->findChild<QDockWidget*>("Skinning")->close();
        QVERIFY(window_->close());
        openWindow();
        QCOMPARE(FileActions::recentFiles(), QStringList{toQString(scratch / "day.rigkiln")});
        openPaused(FileActions::recentFiles().at(0));
        saved.time = 0.25;
        saved.camera = document().scene().camera;
        QCOMPARE(document().scene(), saved);
        QVERIFY(window_->findChild<QDockWidget*>("Skinning")->isHidden() &&
                window_->findChild<QDockWidget*>("Bake")->isVisible());
    }

    void aFileInTheWayIsAskedAboutAndOldResultsSaySo() {
        const Scratch scratch;
        std::ignore = scratch.write("out/slide_vat.glb", "mine");
        openPaused(toQString(scratch.write("slide.glb", slidingTriangle(1))));
        type("Folder", toQString(scratch / "out"));
        key(Qt::CTRL | Qt::Key_B);
        QVERIFY(settle() && bannerText().contains("slide_vat.glb is in the way"));
        QCOMPARE(*readFile(scratch / "out/slide_vat.glb"), "mine");
        press("Replace");
        QVERIFY(isFile(scratch / "out/slide_vat.json") && bannerText().isEmpty());

        const auto* stale = window_->findChild<BakePanel*>()->findChild<QLabel*>("caution");
        QVERIFY(stale->isHidden());
        type("Fixed frame rate", "6");
        QVERIFY(settle() && !stale->isHidden());
        document().history().undo();
        QVERIFY(settle() && stale->isHidden());
    }

    void theWindowSaysWhatIsHiddenInjectedAndChosen() {
        openWindow({.fault = Fault::FlipNormals});
        openPaused("sample:cape");
        QVERIFY(window_->findChild<QLabel*>("injected")->isVisible());
        document().edit("", [](Scene& scene) {
            scene.hidden = {"hair"};
            scene.bake.meshes = {"cape"};
        });
        QVERIFY(settle());
        QCOMPARE(legendOf(*document().loaded()), "1 mesh is hidden, and left out of the bake.");

        window_->findChild<QDockWidget*>("Cloth")->raise();
        choose("Settings", 3);
        const auto* colliders = window_->findChild<QComboBox*>("Collider");
        const int before = colliders->count();
        const QList<QPushButton*> buttons = colliders->parentWidget()->findChildren<QPushButton*>();
        (*std::ranges::find(buttons, "Add a capsule", &QPushButton::text))->click();
        QVERIFY(settle() && before > 0);
        QCOMPARE(colliders->currentIndex(), before);
    }

    void theOutlinerSearchesHidesAndIsolates() {
        openPaused("sample:character");
        const QImage whole = window_->views().reference().picture();
        window_->findChild<Outliner*>()->findChild<QLineEdit*>()->setText("HAND.l");
        QVERIFY(!listed("hand.L")->isHidden() && !listed("hips")->isHidden() && listed("hand.R")->isHidden());
        listed("hair")->treeWidget()->setCurrentItem(listed("hair"));
        key(Qt::SHIFT | Qt::Key_H);
        QVERIFY(settle() && viewsAgree());
        QCOMPARE(document().scene().hidden.size() + 1, document().loaded()->rig()->meshes.size());
        QCOMPARE_GT(differingPixels(whole, window_->views().reference().picture()), 5000);
        key(Qt::ALT | Qt::Key_H);
        QVERIFY(settle());
        QCOMPARE(window_->views().reference().picture(), whole);

        std::vector<QImage> shown{whole};
        for (const ViewMode view :
             {ViewMode::Weights, ViewMode::Influences, ViewMode::Normals, ViewMode::Uvs, ViewMode::Wireframe}) {
            choose("Show", static_cast<int>(view));
            QVERIFY2(settle() && viewsAgree() && !std::ranges::contains(shown, window_->views().device().picture()),
                     std::string(viewModes[view]).c_str());
            shown.push_back(window_->views().device().picture());
        }
    }

    void aRingTurnsTheJointThatWasPicked() {
        openPaused("sample:character");
        document().showClip(restPose);
        key(Qt::Key_S);
        window_->views().lookFrom(0, 0);
        QVERIFY(settle());
        Viewport* view = &window_->views().device();
        const auto joint = std::ranges::find(document().loaded()->rig()->nodes, "forearm.L", &Node::name) -
                           document().loaded()->rig()->nodes.begin();
        const QPoint centre = placeOf(view->frame().character().nodes[joint][3]);
        QTest::mouseClick(view, Qt::LeftButton, {}, centre);
        QCOMPARE(document().selection().location().node, joint);

        // Drag a quarter of the way round the ring that faces the eye, anticlockwise.
        QTest::mousePress(view, Qt::LeftButton, {}, centre + QPoint(44, 44));
        QTest::mouseMove(view, centre + QPoint(62, 0));
        QTest::mouseMove(view, centre + QPoint(44, -44));
        QTest::mouseRelease(view, Qt::LeftButton);
        VERIFY_NEAR(document().scene().testPose.turns.at("forearm.L"), glm::vec3(0, 0, 90), 2);
        QVERIFY(settle() && viewsAgree());
        document().history().undo();
        QVERIFY(document().scene().testPose.empty());
    }

    void aFindingLeadsToItsVertexAndFrame() {
        const Scratch scratch;
        GltfBuilder file; // It goes up and comes most of the way back.
        file.animate("translation", "LINEAR", {0, 0.1f, 0.2f}, file.floats("VEC3", {0, 0, 0, 0, 1, 0, 0, 0.1f, 0}));
        openPaused(toQString(scratch.write("hop.glb", file.glb())));
        auto* findings = window_->findChild<FindingsPanel*>();
        QTRY_VERIFY(findings->item(0)->text().contains("jumps by 100 mm"));
        Q_EMIT findings->itemClicked(findings->item(0));
        QVERIFY(settle() && document().selection().location().vertex >= 0);
        VERIFY_NEAR(window_->playback().time(), 0.2, 1e-6);
    }

    void aRigThatIsExportedAgainReloadsWithItsSettings() {
        const Scratch scratch;
        openPaused(toQString(scratch.write("rig.glb", slidingTriangle(1))));
        type("Fixed frame rate", "12");
        choose("Unit", 2);
        QVERIFY(settle());
        std::ignore = scratch.write("rig.glb", "glTF, cut short");
        QTRY_VERIFY(bannerText().contains("rig.glb"));
        std::ignore = scratch.write("rig.glb", slidingTriangle(300));
        QTRY_VERIFY(document().loaded()->rig()->clips[0].channels[0].values[3] == 300);
        QVERIFY(settle() && bannerText().isEmpty() && document().scene().bake.fps == 12);
        VERIFY_NEAR(glm::vec3(subjectAt(*document().loaded(), 1).character().nodes.back()[3]), glm::vec3(3, 0, 0),
                    1e-5);

        // An export that lacks a clip must not take that clip's settings with it.
        document().edit("", [&](Scene& scene) { scene.bake.clips = document().loaded()->asset().clipLabels; });
        const Scene before = document().scene();
        std::ignore = scratch.write("rig.glb", GltfBuilder().glb());
        QTRY_VERIFY(bannerText().contains("no longer have"));
        std::ignore = scratch.write("rig.glb", slidingTriangle(2));
        QTRY_VERIFY(bannerText().isEmpty() && document().loaded()->rig()->clips[0].channels[0].values[3] == 2);
        QCOMPARE(document().scene(), before);
    }

    void movedFilesAreFoundOrAskedFor() {
        const Scratch scratch;
        const Path near = scratch.write("project/art/rig.glb", slidingTriangle(1));
        VERIFY_OK(writeProject({.source = toText(scratch / "gone/rig.glb")}, scratch / "project/near.rigkiln"));
        openPaused(toQString(scratch / "project/near.rigkiln"));
        QVERIFY(document().scene().source == toText(near) && document().hasUnsavedWork());

        const Path far = scratch.write("elsewhere/hero.glb", slidingTriangle(1));
        const Path clip = scratch.write("elsewhere/clips/run.glb", slidingTriangle(2));
        VERIFY_OK(
            writeProject({.source = toText(scratch / "gone/hero.glb"), .animations = {scratch / "gone/clips/run.glb"}},
                         scratch / "project/far.rigkiln"));
        openWindow();
        window_->files().open({toQString(scratch / "project/far.rigkiln")});
        QVERIFY(bannerText().contains("hero.glb") && window_->findChild<QPushButton*>("Locate…") != nullptr);
        window_->files().locate(far);
        QTRY_VERIFY(document().loaded() != nullptr);
        QCOMPARE(document().scene().animations, std::vector{clip});
    }

    void unsavedWorkOutlivesACrashAndNotAClose() {
        const Scratch scratch;
        VERIFY_OK(
            writeProject({.source = toText(scratch.write("rig.glb", slidingTriangle(1)))}, scratch / "p.rigkiln"));
        openPaused(toQString(scratch / "p.rigkiln"));
        type("Fixed frame rate", "7");
        QTest::qWait(1500);
        QVERIFY(Recovery::findLostWork().empty()); // This editor is still running.
        openWindow();                              // The last window ends without closing.
        QVERIFY(bannerText().contains("p.rigkiln"));
        QTest::mouseClick(window_->findChild<QPushButton*>("Recover"), Qt::LeftButton);
        QTRY_VERIFY(document().loaded() != nullptr);
        QVERIFY(document().scene().bake.fps == 7 && document().hasUnsavedWork() &&
                document().file() == scratch / "p.rigkiln");
        QVERIFY(window_->files().save() && window_->close());
        openWindow();
        QCOMPARE(bannerText(), "");
    }

    void aLostDeviceFallsBackAndKeepsTheWork() {
        openWindow({.framesUntilLost = 2});
        openPaused("sample:pointskin");
        type("Fixed frame rate", "7");
        window_->playback().setPlaying(true);
        QTRY_COMPARE_WITH_TIMEOUT(window_->views().device().backend(), Backend::Cpu, 60'000);
        window_->playback().setPlaying(false);
        QVERIFY(settle() && viewsAgree() && document().scene().bake.fps == 7 && bannerText().contains("Using CPU"));
    }

    void anUndoThatCannotBeBuiltLosesNoEdit() {
        const Scratch scratch;
        GltfBuilder file;
        file.animate("translation", "LINEAR", {0, 1}, file.floats("VEC3", {0, 0, 0, 1, 0, 0}));
        openPaused(toQString(scratch.write("rig.glb", file.glb())));
        document().addAnimations({scratch.write("more.glb", file.glb())});
        QVERIFY(settle());
        document().edit("Change rate", [](Scene& scene) { scene.bake.fps = 7; });
        document().editImport("Remove clips", [](Scene& scene) { scene.animations.clear(); });
        QVERIFY(settle() && std::filesystem::remove(scratch / "more.glb"));
        document().history().undo();
        QVERIFY(settle());
        QCOMPARE(document().history().count(), 3);
        document().history().redo();
        QVERIFY(settle());
        QCOMPARE(document().loaded()->scene().bake.fps, 7);
    }

    void aCancelledOpeningKeepsWhatWasOpen() {
        openPaused("sample:pointskin");
        document().open("sample:cape");
        press("Cancel loading");
        QTest::qWait(1500);
        QCOMPARE(document().scene().source, "sample:pointskin");
    }

    void playKeepsToItsRangeAndNothingIsDrawnAtRest() {
        openPaused("sample:pointskin");
        Playback& playback = window_->playback();
        playback.step(5 - playback.frame());
        key(Qt::Key_BracketLeft);
        playback.step(2);
        key(Qt::Key_BracketRight);
        choose("Speed", 5);
        std::set<int> frames;
        const auto watching = connect(&playback, &Playback::changed, this, [&] { frames.insert(playback.frame()); });
        playback.setPlaying(true);
        QTRY_COMPARE(frames, (std::set{5, 6, 7}));
        playback.setPlaying(false);
        disconnect(watching);
        QVERIFY(settle());
        const qint64 picture = window_->views().device().picture().cacheKey();
        QTest::qWait(300);
        QCOMPARE(window_->views().device().picture().cacheKey(), picture);
    }

    void everyFieldHasANameAndATipAndTheWindowFitsALaptop() {
        openPaused("sample:cape");
        QStringList bare;
        for (const QWidget* widget : window_->findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            const bool isField = widget->inherits("QAbstractSpinBox") || widget->inherits("QComboBox") ||
                                 widget->inherits("QSlider") || widget->inherits("QCheckBox") ||
                                 (widget->inherits("QLineEdit") && !widget->parent()->inherits("QAbstractSpinBox"));
            if (isField && (widget->toolTip().isEmpty() ||
                            (widget->accessibleName().isEmpty() && (button == nullptr || button->text().isEmpty())))) {
                bare << widget->metaObject()->className() + widget->accessibleName();
            }
        }
        QCOMPARE(bare, QStringList());
        QCOMPARE(window_->size(), QSize(1366, 700));
        QCOMPARE_GT(window_->views().device().width(), 300);
    }
};

RK_SUITE(WorkflowTest);
#include "workflow_test.moc"
