#include "core/documents/project/project.h"
#include "tests/support/external_gltf.h"
#include "tests/support/program/editor.h"
#include "ui/panels/bake_panel.h"
#include "ui/panels/bake_results.h"
#include "ui/widgets/sentence.h"

#include <QDoubleSpinBox>
#include <QLabel>
#include <QProcess>
#include <QPushButton>
#include <QSlider>
#include <QTreeWidget>

using namespace rigkiln;
using namespace rigkiln::test;

/// How the editor keeps up with a project's files on disk.
class ProjectFilesTest : public QObject, EditorDriver {
    Q_OBJECT

    [[nodiscard]] bool windowSays(const QString& words) const {
        return std::ranges::any_of(window_->findChildren<QLabel*>(), [&](const QLabel* label) {
            return label->isVisible() && label->text().contains(words);
        });
    }

    [[nodiscard]] const Rig& shownRig() const { return *document().loaded()->rig(); }

    /// The colour of the rig's texture, or an invalid one if it has none.
    [[nodiscard]] QColor textureColour() const {
        return shownRig().textures.empty() ? QColor()
                                           : QImage::fromData(shownRig().textures[0].encoded).pixelColor(0, 0);
    }

private Q_SLOTS:
    void init() {
        forgetSettings();
        openWindow();
    }
    void cleanup() { window_.reset(); }

    void aReopenedProjectShowsItsLastBake() {
        const Scratch scratch;
        openPaused(toQString(writeExternalGltf(scratch / "rig.gltf", 1, "rig.bin", "")));
        type("Crowd size", "2");
        type("Folder", toQString(scratch / "out"));
        choose("Engine preset", 4);
        window_->findChild<BakePanel*>()->bake();
        QVERIFY(settle());
        const QString count = QString("The bake has %1 files").arg(contentsOf(scratch / "out").size());
        QVERIFY(windowSays(count));
        VERIFY_OK(document().save(scratch / "p.rigkiln", 0, window_->views().camera()));
        const auto reopen = [&] {
            openWindow();
            openPaused(toQString(scratch / "p.rigkiln"));
        };
        const auto showsResults = [&] {
            return window_->findChild<BakeResults*>()->findChild<QTreeWidget*>()->isVisible();
        };

        reopen();
        QVERIFY(windowSays("Last baked") && windowSays(count) && showsResults() && !windowSays("out of date"));
        QVERIFY(document().playsFreshBake() && !document().hasUnsavedWork());
        type("Fixed frame rate", "6");
        QVERIFY(settle() && windowSays("out of date") && !document().playsFreshBake());

        window_->files().save();
        reopen();
        QVERIFY(windowSays("out of date") && showsResults() && !document().playsFreshBake());
        std::filesystem::remove(scratch / "out/rig_vat.glb");
        reopen();
        QVERIFY(windowSays("rig_vat.glb") && !showsResults());
        std::filesystem::remove_all(scratch / "out");
        reopen();
        QVERIFY(windowSays("has no bake") && !showsResults());
    }

    /// The sample's texture is encoded as it loads, and must not depend on whether there is a screen.
    void aBakeFromTheCommandLineIsUpToDateInTheEditor() {
        const Scratch scratch;
        VERIFY_OK(
            writeProject({.source = "sample:character", .bake = {.clips = {"idle"}}, .bakeFolder = scratch / "out"},
                         scratch / "p.rigkiln"));
        QCOMPARE(QProcess::execute(qEnvironmentVariable("RIGKILN_PROGRAM"), {"bake", toQString(scratch / "p.rigkiln")}),
                 0);
        openPaused(toQString(scratch / "p.rigkiln"));
        QVERIFY(windowSays("Last baked") && !windowSays("out of date"));
    }

    void aChangedTextureOrBufferReloads() {
        const Scratch scratch;
        openPaused(toQString(writeExternalGltf(scratch / "rig/rig.gltf", 1, "rig.bin", "maps/a.png")));
        QCOMPARE(textureColour(), QColor(Qt::red));
        writeExternalGltf(scratch / "next/rig.gltf", 7, "rig.bin", "maps/a.png", Qt::blue);
        const auto exportAgain = [&](const std::string& name) {
            std::ignore = scratch.write("rig/" + name, *readFile(scratch / ("next/" + name)));
        };
        exportAgain("maps/a.png");
        QTRY_COMPARE_WITH_TIMEOUT(textureColour(), QColor(Qt::blue), 30'000);
        std::filesystem::remove(scratch / "rig/maps/a.png");
        QTRY_COMPARE_WITH_TIMEOUT(textureColour(), QColor(), 30'000);
        exportAgain("rig.bin"); // The missing texture does not hold this up.
        QTRY_COMPARE_WITH_TIMEOUT(shownRig().clips[0].channels[0].values[3], 7.0f, 30'000);
        exportAgain("maps/a.png");
        QTRY_COMPARE_WITH_TIMEOUT(textureColour(), QColor(Qt::blue), 30'000);
    }

    void collectingTakesUnsavedEditsAndOffersTheCopy() {
        const Scratch scratch;
        openPaused(toQString(writeExternalGltf(scratch / "art/rig.gltf", 1, "rig.bin", "a.png")));
        type("Fixed frame rate", "6");
        window_->collector().collectInto(scratch / "out");
        QTRY_VERIFY_WITH_TIMEOUT(windowSays("copied the 3 files"), 30'000);
        QVERIFY(document().file().empty() && window_->findChild<QPushButton*>("Open the copy") != nullptr);
        std::filesystem::remove_all(scratch / "art");
        openWindow();
        openPaused(toQString(scratch / "out/rig.rigkiln"));
        QVERIFY(document().scene().bake.fps == 6 && textureColour() == Qt::red);
    }

    void missingFilesAreSearchedForInAFolder() {
        const Scratch scratch;
        const Path rig = writeExternalGltf(scratch / "drive/a/b/c/d/e/rig.gltf", 1, "rig.bin", "");
        VERIFY_OK(writeProject({.source = toText(scratch / "gone/rig.gltf")}, scratch / "project/p.rigkiln"));
        window_->files().open({toQString(scratch / "project/p.rigkiln")});
        QVERIFY(window_->findChild<QPushButton*>("Search a folder…") != nullptr);
        window_->files().searchForMissing(scratch / "drive");
        QTRY_VERIFY_WITH_TIMEOUT(document().loaded() != nullptr, 30'000);
        QVERIFY(document().scene().source == toText(rig) && document().hasUnsavedWork());
    }

    void aSliderAndItsNumberEditOneValue() {
        openPaused("sample:pointskin");
        auto* slider = window_->findChild<QSlider*>("Sunlight");
        slider->setValue(slider->maximum() / 2);
        QCOMPARE(document().scene().look.sunStrength, 2.0f);
        type("Sunlight", "9"); // A number may go past the slider's end.
        QVERIFY(document().scene().look.sunStrength == 9 && slider->value() == slider->maximum());
        document().history().setIndex(0);
        QCOMPARE(window_->findChild<QDoubleSpinBox*>("Sunlight")->value(), 1.0);
        QCOMPARE(slider->value(), slider->maximum() / 4);
    }

    void aMessageBecomesASentenceAndAFileKeepsItsName() {
        QCOMPARE(asSentence("the rig has no clips"), "The rig has no clips.");
        QCOMPARE(asSentence("rig.glb: it is empty."), "rig.glb: it is empty.");
    }
};

RK_SUITE(ProjectFilesTest);
#include "project_files_test.moc"
