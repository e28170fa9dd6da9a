#include "core/playback/reference/reference_renderer.h"
#include "tests/support/program/editor.h"

#include <QCheckBox>
#include <QImageReader>
#include <QLabel>
#include <QStatusBar>

using namespace rigkiln;
using namespace rigkiln::test;

class ExporterTest : public QObject, EditorDriver {
    Q_OBJECT

    /// Opens the dialog by its shortcut, and asks for small pictures.
    void begin(ExportFormat format, const Path& file) const {
        QTRY_VERIFY(window_->findChild<ExportDialog*>() == nullptr);
        window_->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window_.get()));
        key(Qt::CTRL | Qt::Key_E);
        choose("Format", static_cast<int>(format));
        set("File", "text", toQString(file));
        set("Width", "value", 64);
        set("Height", "value", 48);
    }

    [[nodiscard]] ExportDialog& dialog() const { return *window_->findChild<ExportDialog*>(); }

    void set(const QString& field, const char* property, const QVariant& value) const {
        QVERIFY(dialog().findChild<QWidget*>(field)->setProperty(property, value));
    }

    void choose(const QString& field, int index) const { set(field, "currentIndex", index); }

    void askForRange(int first, int last) const {
        choose("Frames", 1);
        set("First frame", "value", first);
        set("Last frame", "value", last);
    }

private Q_SLOTS:
    void init() {
        forgetSettings();
        openWindow();
        window_->views().showReference(false);
        openPaused("sample:character");
    }

    void cleanup() { window_.reset(); }

    void aPictureIsOfTheViewsTimeAndCamera() {
        const Scratch scratch;
        window_->playback().seek(0.4);
        window_->views().orbit({0.3f, 0.1f});
        begin(ExportFormat::Picture, scratch / "shot");
        set("Transparent background", "checked", true);
        dialog().accept();
        QVERIFY(settle());
        Scene scene = document().scene();
        QVERIFY(scene.look.background == Background::Colour && scene.picture.size == glm::ivec2(64, 48));
        scene.look.background = Background::Transparent;
        REQUIRE(loaded, LoadedScene::build(scene, document().loaded()));
        REQUIRE(expected, ReferenceRenderer().render(
                              makeFrame(loaded, {0.4, window_->views().camera(), {64, 48}, scene.picture.samples})));
        const QImage saved(toQString(scratch / "shot.png"));
        QCOMPARE(saved.size(), expected.size());
        QCOMPARE_LE(differingPixels(saved, expected), 15);
        QCOMPARE(qAlpha(saved.pixel(0, 0)), 0);
        QVERIFY(window_->statusBar()->currentMessage().contains("shot.png"));
    }

    void numberedPicturesAskBeforeReplacingAndAGifTurns() {
        const Scratch scratch;
        std::ignore = scratch.write("f_0003.png", "a photograph");
        begin(ExportFormat::Numbered, scratch / "f");
        askForRange(2, 3);
        dialog().accept();
        QVERIFY(settle() && contentsOf(scratch.path()).size() == 1);
        press("Replace");
        QCOMPARE(QImage(toQString(scratch / "f_0003.png")).size(), QSize(64, 48));

        begin(ExportFormat::Gif, scratch / "f");
        choose("Frames", 2);
        set("Turntable", "checked", true);
        set("Turn time", "value", 0.2);
        dialog().accept();
        QVERIFY(settle());
        QImageReader reader(toQString(scratch / "f.gif"));
        QCOMPARE(reader.imageCount(), 5);
        const QImage first = reader.read();
        QCOMPARE_GT(differingPixels(first, reader.read()), 30);
    }

    void cancellingOrAMissingFfmpegWritesNothing() {
        const Scratch scratch;
        begin(ExportFormat::Gif, scratch / "long");
        set("Turntable", "checked", true);
        set("Turn time", "value", 600);
        dialog().accept();
        QVERIFY(window_->exporter().isRunning());
        press("Cancel export");
        QVERIFY(!window_->findChild<Banner*>()->isVisible());

        qputenv("RIGKILN_FFMPEG", toText(scratch / "none"));
        begin(ExportFormat::Video, scratch / "film");
        dialog().accept();
        QVERIFY(settle() && window_->findChild<Banner*>()->findChild<QLabel*>()->text().contains("needs ffmpeg"));
        QVERIFY(contentsOf(scratch.path()).empty());
    }
};

RK_SUITE(ExporterTest);
#include "exporter_test.moc"
