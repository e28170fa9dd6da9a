#include "core/assets/image/gif.h"
#include "tests/support/suite.h"

#include <QBuffer>
#include <QImageReader>

#include <random>

using namespace rigkiln;
using namespace rigkiln::test;

/// Qt's decoder is the oracle.
class GifTest : public QObject {
    Q_OBJECT

    struct Played {
        std::vector<QImage> frames;
        std::vector<int> milliseconds;
        int loops = 0;
        qsizetype bytes = 0;
    };

    static Played play(const std::vector<QImage>& frames, double rate = 25, bool transparent = false) {
        GifEncoder encoder({{frames[0].width(), frames[0].height()}, rate, transparent}, choosePalette(frames));
        QByteArray file = encoder.header();
        for (const QImage& frame : frames) {
            file += encoder.frame(frame);
        }
        file += GifEncoder::trailer();
        QBuffer buffer(&file);
        QImageReader reader(&buffer, "gif");
        Played played{.loops = reader.loopCount(), .bytes = file.size()};
        for (QImage frame; reader.read(&frame);) {
            played.frames.push_back(frame.convertToFormat(QImage::Format_ARGB32));
            played.milliseconds.push_back(reader.nextImageDelay());
        }
        return played;
    }

    static QImage painted(QSize size, const std::function<QRgb(int, int)>& colourAt) {
        QImage image(size, QImage::Format_ARGB32);
        for (int y = 0; y < size.height(); ++y) {
            for (int x = 0; x < size.width(); ++x) {
                image.setPixel(x, y, colourAt(x, y));
            }
        }
        return image;
    }

    static QRgb gradient(int x, int y) { return qRgb(x, y, (x + y) / 3); }

private Q_SLOTS:
    /// The sizes take the codes through every width, and the table through being cleared.
    void fewColoursComeBackExactly() {
        std::mt19937 random(1);
        for (int round = 0; round < 60; ++round) {
            const QSize size = round < 30 ? QSize(240 + round, 1) : QSize(1 + random() % 130, 1 + random() % 130);
            std::vector<QRgb> colours(round < 30 ? 255 : 1 + random() % 255);
            std::ranges::generate(colours, [&] { return static_cast<QRgb>(random()) | 0xff000000U; });
            const auto anyColour = [&](int, int) { return colours[random() % colours.size()]; };
            std::vector frames{painted(size, anyColour), painted(size, anyColour)};
            frames.push_back(frames.back());
            frames.push_back(frames.back());
            frames.back().setPixel(size.width() / 2, size.height() / 2, colours[0]);
            QVERIFY2(play(frames).frames == frames, qPrintable(QString::number(round)));
        }
    }

    void delaysAddUpToTheTrueTimeAndItLoops() {
        const std::vector frames(61, painted({3, 2}, gradient));
        for (const double rate : {0.5, 12.0, 24.0, 29.97, 30.0, 50.0}) {
            const Played played = play(frames, rate);
            QCOMPARE(played.frames.size(), frames.size());
            QCOMPARE(played.loops, -1);
            int elapsed = 0;
            for (int i = 0; i < 61; ++i) {
                QCOMPARE_GE(played.milliseconds[i], 20);
                elapsed += played.milliseconds[i];
                VERIFY_NEAR(elapsed, 1000 * (i + 1) / rate, 5.001);
            }
        }
    }

    void ditheringKeepsTheMeanOfEachBlock() {
        const QImage source = painted({256, 256}, gradient);
        const QImage shown = play({source}).frames.at(0);
        double squares = 0;
        for (int block = 0; block < 32 * 32; ++block) {
            glm::dvec3 error(0);
            for (int i = 0; i < 64; ++i) {
                const QPoint at(block % 32 * 8 + i % 8, block / 32 * 8 + i / 8);
                const QColor want = source.pixelColor(at);
                const QColor got = shown.pixelColor(at);
                error +=
                    glm::dvec3(got.red() - want.red(), got.green() - want.green(), got.blue() - want.blue()) / 64.0;
            }
            squares += glm::dot(error, error) / (32 * 32);
        }
        // The nearest of a grid of 16 x 16 colours would leave each block 4 off in red and in green, or 5.7 in all.
        QCOMPARE_LT(std::sqrt(squares), 2.5);
    }

    void whatIsStillStaysStillAndCostsNothing() {
        std::vector<QImage> frames;
        frames.reserve(8);
        for (int step = 0; step < 8; ++step) {
            frames.push_back(painted({128, 128}, [step](int x, int y) {
                return y < 8 && x / 8 == step ? qRgb(255, 255, 255) : gradient(2 * x, 2 * y);
            }));
        }
        const Played played = play(frames);
        for (const QImage& frame : played.frames) {
            QCOMPARE(frame.copy(0, 8, 128, 120), played.frames[0].copy(0, 8, 128, 120));
        }
        QCOMPARE_LT(played.bytes, play({frames[0]}).bytes * 3 / 2);
    }

    void aTransparentFrameLeavesNoTrail() {
        std::vector<QImage> frames;
        frames.reserve(4);
        for (int step = 0; step < 4; ++step) { // The last has nothing opaque.
            frames.push_back(
                painted({12, 5}, [step](int x, int) { return qRgba(200, 30, 40, x / 4 == step ? 128 : 127); }));
        }
        const Played played = play(frames, 25, true);
        QCOMPARE(played.frames.size(), 4U);
        for (int i = 0; i < 4 * 12; ++i) {
            const QRgb pixel = played.frames[i / 12].pixel(i % 12, 2);
            QCOMPARE(qAlpha(pixel) == 0 ? 0 : pixel, i % 12 / 4 == i / 12 ? qRgb(200, 30, 40) : 0);
        }
        QCOMPARE(qAlpha(play({frames[3]}, 25, true).frames.at(0).pixel(0, 0)), 0);
    }
};

RK_SUITE(GifTest);
#include "gif_test.moc"
