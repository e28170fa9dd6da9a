#include "core/documents/workspace/frames.h"
#include "tests/support/program/devices.h"
#include "tests/support/rigs.h"
#include "ui/viewport/viewport.h"

#include <QPainter>
#include <QWindow>

#include <random>

using namespace rigkiln;
using namespace rigkiln::test;

/// Holds a view that presents against one that paints.
class PresentingTest : public QObject {
    Q_OBJECT

    static Frame frameFor(const PictureView& view, double time = 0.3, Background background = Background::Colour) {
        const LoadedScene& opened = loadedSample("character");
        Scene scene = opened.scene();
        scene.look.background = background;
        const LoadedScene loaded = LoadedScene::build(scene, &opened).value();
        FrameRequest request = requestFor(loaded, view.pixelSize());
        request.time = time;
        return makeFrame(loaded, request);
    }

    static bool settle(const PictureView& view) {
        int calm = 0;
        return QTest::qWaitFor(
                   [&] {
                       calm = view.isIdle() && !view.drawnWith().isEmpty() ? calm + 1 : 0;
                       return calm > 3 || !view.shown().problem.isEmpty();
                   },
                   120'000) &&
               view.shown().problem.isEmpty();
    }

    static bool open(PictureView& view, std::optional<Presenter::Pacing> pacing) {
        QFETCH_GLOBAL(const Backend, backend);
        view.resize(301, 220);
        view.setBackend(backend, {}, pacing);
        view.show();
        return QTest::qWaitForWindowExposed(&view) && settle(view);
    }

    static bool show(PictureView& view, const Frame& frame) {
        view.draw(frame);
        return settle(view);
    }

    /// What the user sees, without the caption, whose figure varies.
    static QImage seen(PictureView& view) {
        const QImage all = view.screenshot();
        return all.copy(all.rect().adjusted(0, qRound(50 * view.devicePixelRatio()), 0, 0));
    }

private Q_SLOTS:
    void initTestCase_data() { addBackendRows(); }

    void itShowsWhatPaintingWould() {
        Viewport presented;
        Viewport painted;
        NEED_BACKEND(open(presented, Presenter::Pacing::Screen) && open(painted, std::nullopt),
                     "the backend is missing");
        QVERIFY(presented.presents() && !painted.presents());
        const std::shared_ptr<const Rig> rig = loadedSample("character").rig();
        std::vector<QImage> shown;
        for (int step = 0; step < 4; ++step) {
            for (Viewport* view : {&presented, &painted}) {
                view->resize(step < 2 ? QSize(301, 220) : QSize(240, 263));
                QVERIFY(settle(*view));
                view->setRigTools({rig, rig->jointNodes(), {.node = step == 1 ? rig->jointNodes()[3] : -1}, step < 3});
                QVERIFY(
                    show(*view, frameFor(*view, 0.2 * step, step == 2 ? Background::Transparent : Background::Colour)));
            }
            QVERIFY(presented.shown().picture.isNull() && presented.shown().presented);
            QCOMPARE(presented.picture(), painted.picture());
            QCOMPARE(presented.picture().hasAlphaChannel(), step == 2);
            shown.push_back(seen(presented));
            QCOMPARE(shown.back().size(), seen(painted).size());
            QCOMPARE_LE(differingPixels(shown.back(), seen(painted)), 5);
        }
        QCOMPARE_GT(differingPixels(shown[0], shown[1]), 500);
        const auto greyAt = [&](int x) { return qGray(shown[2].pixel(QPoint(x, 5) * painted.devicePixelRatio())); };
        QCOMPARE_GT(std::abs(greyAt(5) - greyAt(15)), 10); // The chequerboard shows.
    }

    void aSteadyFrameUploadsOnlyItsCaption() {
        PictureView view;
        NEED_BACKEND(open(view, Presenter::Pacing::Screen), "the backend is missing");
        for (int step = 0; step < 4; ++step) {
            QVERIFY(show(view, frameFor(view, 0.1 * step)));
            QCOMPARE_LE(view.shown().presented.value().overlayBytes, 4U * 301 * 40);
        }
        QCOMPARE(view.status().resourcesCreated, 0);
    }

    void itOutlastsHidingClosingAndAChangeOfBackend() {
        QFETCH_GLOBAL(const Backend, backend);
        PictureView view;
        NEED_BACKEND(open(view, Presenter::Pacing::Screen), "the backend is missing");
        const Frame frame = frameFor(view);
        QVERIFY(show(view, frame));
        const QImage first = seen(view);
        const std::vector<std::function<void()>> upsets{[&] { view.hide(); }, [&] { view.close(); },
                                                        [&] {
                                                            view.setBackend(Backend::Cpu, {});
                                                            view.setBackend(backend, {});
                                                        }};
        for (const auto& upset : upsets) {
            view.draw(frameFor(view, 0.6));
            upset();
            view.show();
            QVERIFY(QTest::qWaitForWindowExposed(&view) && settle(view) && show(view, frame) && view.presents());
            QCOMPARE(seen(view), first);
        }
        view.draw(frame); // The view is destroyed while it draws.
    }

    void aWindowThatTakesNoSwapChainGetsPicturesInstead() {
        QFETCH_GLOBAL(const Backend, backend);
        QWindow window; // No device can draw into a window that was not set up for it.
        window.resize(160, 120);
        window.show();
        OpenBackend opened(backend);
        NEED_BACKEND(opened.renderer && QGuiApplication::platformName() == "xcb", "it needs the backend, on X11");
        ViewRenderer renderer(std::move(*opened.renderer), Presenter::Pacing::Screen);
        const Frame frame = frameFor(PictureView());
        renderer.draw(frame, false, false);
        const QImage onDevice = renderer.picture();
        renderer.present(WindowTarget::of(window), {});
        QVERIFY(!renderer.presents() && !renderer.isLost() && !onDevice.isNull());
        QCOMPARE(renderer.drawn().picture, onDevice);
        renderer.draw(frame, false, false);
        QCOMPARE(renderer.drawn().picture, onDevice);
    }
    void theCpuDrawsCoarselyWhileTimeMovesAndThenRefines() {
        PictureView view;
        view.resize(200, 160);
        view.setBackend(Backend::Cpu, {});
        QVERIFY(settle(view));
        std::vector<int> widths;
        connect(&view, &PictureView::frameShown, this, [&] { widths.push_back(view.picture().width()); });
        Frame frame = frameFor(view);
        QVERIFY(show(view, frame));
        frame.lighting.cascades.clear();
        QVERIFY(show(view, frame));
        QCOMPARE(widths, (std::vector{frame.size.x / 2, frame.size.x, frame.size.x}));
        QVERIFY(!view.isStale() && !view.presents());
    }

    void patchesAddUpToTheWholeOverlay() {
        std::mt19937 random(1);
        const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
        for (const double ratio : {1.0, 1.5, 2.0}) {
            const QSize size = QSize(90, 60) * ratio;
            OverlayPatcher patcher;
            QImage kept(size, QImage::Format_RGBA8888_Premultiplied);
            std::vector<OverlayLayer> layers(3);
            for (int round = 0; round < 40; ++round) {
                const QRect box(below(100) - 10, below(70) - 10, below(30), below(30));
                const QColor colour(below(256), below(256), below(256), 150);
                layers[below(3)] = {box, colour.name().toUtf8(), [=](QPainter& painter) {
                                        painter.setRenderHint(QPainter::Antialiasing);
                                        painter.fillRect(QRectF(box), colour);
                                    }};
                QPainter painter(&kept);
                painter.setCompositionMode(QPainter::CompositionMode_Source);
                for (const OverlayPatch& patch : patcher.update(layers, size, ratio)) {
                    painter.drawImage(patch.place, patch.pixels);
                }
                painter.end();
                QCOMPARE(differingPixels(kept, OverlayPatcher().update(layers, size, ratio).at(0).pixels), 0);
                QVERIFY(patcher.update(layers, size, ratio).empty());
            }
        }
    }
};

RK_SUITE(PresentingTest);
#include "presenting_test.moc"
