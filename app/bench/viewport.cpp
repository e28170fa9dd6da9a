#include "app/bench/benchmarks.h"
#include "app/cli/loading.h"
#include "core/base/stopwatch.h"
#include "core/playback/reference/reference_renderer.h"
#include "ui/viewport/picture_view.h"

#include <QEventLoop>
#include <QGuiApplication>

namespace rigkiln {
namespace {

constexpr glm::ivec2 viewportSize(1920, 1080);

/// The medians over the frames of one way of showing them.
struct ViewTimes {
    std::string device;
    double scene = 0;   ///< The seconds to make a frame of the scene.
    double draw = 0;    ///< The seconds to draw it, with any reading back.
    double compose = 0; ///< The seconds to put it and its overlays into the window's image.
    double swap = 0;    ///< The seconds to hand a swap chain's image to the window system.
    double overlayBytes = 0;
    Frame last;
    QImage shown;
};

/// The editor's own view, in a window of its own.
class TimedView {
public:
    TimedView(Backend backend, DeviceOptions options, std::optional<Presenter::Pacing> pacing)
        : presents_(pacing.has_value()) {
        view_.setWindowFlag(Qt::FramelessWindowHint);
        view_.setFixedSize(QSize(viewportSize.x, viewportSize.y) / view_.devicePixelRatio());
        QObject::connect(&view_, &PictureView::frameShown, &loop_, &QEventLoop::quit);
        view_.setBackend(backend, options, pacing);
        view_.show();
    }

    Result<ViewTimes> time(const LoadedScene& loaded) {
        FrameRequest request{
            0, framed(loaded, defaultCamera(loaded), std::nullopt, float{viewportSize.x} / viewportSize.y),
            view_.pixelSize(), 4};
        request.camera = loaded.scene().camera.value_or(request.camera);
        RK_CHECK(warmUp(makeFrame(loaded, request)));
        std::vector<ViewTimes> rounds;
        const Stopwatch whole;
        for (int round = 0; round < 200 && (round < 5 || whole.seconds() < 5); ++round) {
            request.time = loaded.duration() * static_cast<float>((round + 1) % 60) / 60;
            const Stopwatch making;
            Frame frame = makeFrame(loaded, request);
            const double scene = making.seconds();
            RK_CHECK(show(std::move(frame)));
            const PresentCost cost = presents_ ? view_.shown().presented.value_or(PresentCost()) : paint();
            if (cost.composeSeconds == 0) {
                return unavailable("the window took no picture; keep it in sight while the benchmark runs");
            }
            rounds.push_back({.scene = scene,
                              .draw = view_.shown().seconds,
                              .compose = cost.composeSeconds,
                              .swap = cost.swapSeconds,
                              .overlayBytes = static_cast<double>(cost.overlayBytes)});
        }
        ViewTimes times{.device = view_.drawnWith().toStdString(), .last = view_.frame(), .shown = view_.screenshot()};
        for (const auto member :
             {&ViewTimes::scene, &ViewTimes::draw, &ViewTimes::compose, &ViewTimes::swap, &ViewTimes::overlayBytes}) {
            std::ranges::sort(rounds, {}, member);
            times.*member = rounds[rounds.size() / 2].*member;
        }
        return times;
    }

private:
    Result<> show(Frame frame) {
        view_.draw(std::move(frame));
        do { // The first signal tells only that the device has opened.
            loop_.exec();
        } while (!view_.shown().hasPicture() && view_.shown().problem.isEmpty());
        return view_.shown().hasPicture() ? Result<>() : unavailable(view_.shown().problem.toStdString());
    }

    /// Draws until the window system has shown the window, and the device has made all that it needs.
    Result<> warmUp(const Frame& frame) {
        for (int round = 0, good = 0; good < 3; ++round) {
            RK_CHECK(show(frame));
            if (presents_ && (!view_.presents() || round > 2000)) {
                return unavailable(
                    formatted("{} has no swap chain on this display; set RIGKILN_VERBOSE=1 for the reason",
                              view_.drawnWith().toStdString()));
            }
            good += !presents_ || view_.shown().presented ? 1 : 0;
        }
        return {};
    }

    PresentCost paint() {
        const Stopwatch clock;
        QEvent request(QEvent::UpdateRequest); // This paints what is due, and hands it to the window system.
        view_.update();
        QCoreApplication::sendEvent(&view_, &request);
        return {.composeSeconds = clock.seconds()};
    }

    bool presents_;
    QEventLoop loop_;
    PictureView view_;
};

/// The percentage of pixels under the caption that differ from the CPU reference's by more than 8 of 255.
Result<double> percentWrong(const ViewTimes& times, double pixelRatio) {
    RK_TRY(expected, ReferenceRenderer().render(times.last));
    if (times.shown.size() != expected.size()) {
        return fail("the window's picture is {} x {}, where {} x {} was drawn", times.shown.width(),
                    times.shown.height(), expected.width(), expected.height());
    }
    int wrong = 0;
    for (int y = qRound(60 * pixelRatio); y < expected.height(); ++y) {
        for (int x = 0; x < expected.width(); ++x) {
            const QRgb want = expected.pixel(x, y);
            const QRgb got = times.shown.pixel(x, y);
            const glm::ivec3 apart = glm::abs(glm::ivec3(qRed(want), qGreen(want), qBlue(want)) -
                                              glm::ivec3(qRed(got), qGreen(got), qBlue(got)));
            wrong += qAlpha(want) == 255 && glm::any(glm::greaterThan(apart, glm::ivec3(8))) ? 1 : 0;
        }
    }
    const double percent = 100.0 * wrong / (expected.width() * expected.height());
    if (percent > 0.5) {
        return different(formatted("{:.1f}% of the picture that was timed differs from the CPU's", percent));
    }
    return percent;
}

Result<Measurements> timeViews(const LoadedScene& loaded, Backend backend, DeviceOptions options) {
    RK_TRY(direct, TimedView(backend, options, Presenter::Pacing::Measured).time(loaded));
    RK_TRY(painted, TimedView(backend, options, std::nullopt).time(loaded));
    RK_TRY(directWrong, percentWrong(direct, qGuiApp->devicePixelRatio()));
    RK_TRY(paintedWrong, percentWrong(painted, qGuiApp->devicePixelRatio()));
    const double frame = direct.scene + direct.draw + direct.compose;
    const double paintedFrame = painted.scene + painted.draw + painted.compose;
    return Measurements{direct.device,
                        {{"scene_ms", 1000 * direct.scene},
                         {"draw_ms", 1000 * direct.draw},
                         {"compose_ms", 1000 * direct.compose},
                         {"frame_ms", 1000 * frame},
                         {"swap_ms", 1000 * direct.swap},
                         {"overlay_bytes", direct.overlayBytes},
                         {"wrong_pixels_percent", directWrong},
                         {"painted_draw_and_read_ms", 1000 * painted.draw},
                         {"painted_paint_ms", 1000 * painted.compose},
                         {"painted_frame_ms", 1000 * paintedFrame},
                         {"painted_wrong_pixels_percent", paintedWrong},
                         {"speedup", paintedFrame / frame},
                         {"speedup_with_swap", paintedFrame / (frame + direct.swap)}}};
}

} // namespace

Result<Measurements> benchViewport(const BenchOptions& options, Host& host) {
    if (std::ranges::contains(options.backends, Backend::Cpu)) {
        return fail("this benchmark is of a device's swap chain; choose another backend than cpu");
    }
    RK_TRY(opened, loadSource(options.sources.empty() ? "sample:character" : options.sources[0], options));
    RK_TRY(loaded, LoadedScene::build(opened.scene, std::move(opened.asset)));
    RK_CHECK(host.openDisplay());
    std::string reasons;
    for (const Backend backend : backendsOrAll(options.backends)) {
        Result<Measurements> measured = timeViews(loaded, backend, options.device);
        if (measured || measured.error().kind != Error::Kind::BackendUnavailable) {
            return measured;
        }
        reasons += (reasons.empty() ? "" : ". ") + measured.error().message;
    }
    return unavailable(reasons);
}

} // namespace rigkiln
