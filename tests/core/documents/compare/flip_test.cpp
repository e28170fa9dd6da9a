#include "core/base/srgb.h"
#include "core/documents/compare/flip.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <numbers>

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

using glm::dvec3;
constexpr double ppd = defaultPixelsPerDegree;
constexpr double halfTurn = std::numbers::pi;

// The paper's method as it is printed: whole two-dimensional kernels, in doubles.

glm::dmat3 toXyz() {
    return glm::transpose(glm::dmat3(0.4124, 0.3576, 0.1805, 0.2126, 0.7152, 0.0722, 0.0193, 0.1192, 0.9505));
}

dvec3 opponent(const QImage& image, int x, int y) {
    const QColor c = image.pixelColor(std::clamp(x, 0, image.width() - 1), std::clamp(y, 0, image.height() - 1));
    const dvec3 xyz = toXyz() * dvec3(srgbToLinear(c.redF()), srgbToLinear(c.greenF()), srgbToLinear(c.blueF())) /
                      (toXyz() * dvec3(1));
    return {116 * xyz.y - 16, 500 * (xyz.x - xyz.y), 200 * (xyz.y - xyz.z)};
}

double hyab(dvec3 first, dvec3 second) {
    for (dvec3* rgb : {&first, &second}) {
        dvec3 f = toXyz() * *rgb / (toXyz() * dvec3(1));
        for (int i = 0; i < 3; ++i) {
            f[i] = f[i] > 216.0 / 24389 ? std::cbrt(f[i]) : (24389.0 / 27 * f[i] + 16) / 116;
        }
        const double l = 116 * f.y - 16;
        *rgb = {l, 0.01 * l * 500 * (f.x - f.y), 0.01 * l * 200 * (f.y - f.z)};
    }
    return std::abs(first.x - second.x) + std::hypot(first.y - second.y, first.z - second.z);
}

dvec3 seenColour(const QImage& image, int x, int y) {
    dvec3 sum(0);
    dvec3 total(0);
    for (int i = 0; i < 21 * 21; ++i) {
        const glm::ivec2 at(i % 21 - 10, i / 21 - 10);
        const auto g = [&](double a, double b) {
            return a * std::sqrt(halfTurn / b) *
                   std::exp(-halfTurn * halfTurn * (at.x * at.x + at.y * at.y) / (ppd * ppd * b));
        };
        const dvec3 weight(g(1, 0.0047), g(1, 0.0053), g(34.1, 0.04) + g(13.5, 0.025));
        sum += weight * opponent(image, x + at.x, y + at.y);
        total += weight;
    }
    sum /= total;
    const double luminance = (sum.x + 16) / 116;
    return glm::clamp(glm::inverse(toXyz()) *
                          (dvec3(luminance + sum.y / 500, luminance, luminance - sum.z / 200) * (toXyz() * dvec3(1))),
                      0.0, 1.0);
}

double feature(const QImage& image, int x, int y, bool point) {
    constexpr double sigma = 0.5 * 0.082 * ppd;
    glm::dvec2 response(0);
    for (const int axis : {0, 1}) {
        glm::dvec2 sums(0); // The sums of the positive and of the negative weights.
        glm::dvec2 totals(0);
        for (int i = 0; i < 19 * 19; ++i) {
            const glm::ivec2 at(i % 19 - 9, i / 19 - 9);
            const double weight = (point ? at[axis] * at[axis] / (sigma * sigma) - 1 : -at[axis]) *
                                  std::exp(-(at.x * at.x + at.y * at.y) / (2 * sigma * sigma));
            sums[weight > 0 ? 0 : 1] += weight * (opponent(image, x + at.x, y + at.y).x + 16) / 116;
            totals[weight > 0 ? 0 : 1] += std::abs(weight);
        }
        response[axis] = sums.x / totals.x + sums.y / totals.y;
    }
    return glm::length(response);
}

double plainFlip(const QImage& a, const QImage& b, int x, int y) {
    const double maximum = std::pow(hyab({0, 1, 0}, {0, 0, 1}), 0.7);
    const double apart = std::pow(hyab(seenColour(a, x, y), seenColour(b, x, y)), 0.7);
    const double colour = apart < 0.4 * maximum ? 0.95 / (0.4 * maximum) * apart
                                                : 0.95 + (apart - 0.4 * maximum) / (0.6 * maximum) * 0.05;
    const auto differs = [&](bool point) { return std::abs(feature(a, x, y, point) - feature(b, x, y, point)); };
    return std::pow(colour, 1 - std::sqrt(std::max(differs(false), differs(true)) / std::numbers::sqrt2));
}

QImage flat(QColor colour) {
    QImage image(30, 110, QImage::Format_RGBX8888);
    image.fill(colour);
    return image;
}

QImage painted(auto channelAt) {
    QImage image(96, 64, QImage::Format_RGBX8888);
    for (int i = 0; i < 96 * 64; ++i) {
        const auto channel = [&](int c) { return channelAt(i % 96, i / 96, c); };
        image.setPixel(i % 96, i / 96, qRgb(channel(0), channel(1), channel(2)));
    }
    return image;
}

/// A ramp that is inverted on the squares of a chessboard, with a disc in other colours. Its edges repeat outwards.
int chequeredRamp(int x, int y, int channel) {
    const glm::ivec2 at = glm::clamp(glm::ivec2(x, y), {0, 0}, {95, 63});
    const int ramp = (2 * at.x + 3 * at.y + 40 * channel) & 255;
    const int shift = glm::distance(glm::vec2(at), {60, 30}) < 15 ? 97 * (channel + 1) : 0;
    return ((((at.x ^ at.y) & 8) != 0 ? 255 - ramp : ramp) + shift) & 255;
}

double meanFlipOf(const QImage& reference, const QImage& test) {
    const std::vector<float> errors = flipErrors(reference, test);
    return std::ranges::fold_left(errors, 0.0, std::plus()) / static_cast<double>(errors.size());
}

} // namespace

class FlipTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void flatColoursGiveTheirClosedForms() {
        QCOMPARE(std::ranges::max(flipErrors(flat(Qt::red), flat(Qt::red))), 0.0f);
        VERIFY_NEAR(flipErrors(flat(Qt::green), flat(Qt::blue))[0], 1.0, 1e-3);
        // 100^0.7 against the largest distance, 41.276, on the upper segment.
        VERIFY_NEAR(flipErrors(flat(Qt::black), flat(Qt::white))[77], 0.95 + 0.05 * (25.119 / 41.276 - 0.4) / 0.6,
                    1e-3);
    }

    /// The means are from version 1.7 of the authors' flip_evaluator. The FUSE engine ran it on pictures of these
    /// formulas, and published the results in its test_render_quality_metrics.cpp.
    void theMeansAreThoseOfTheAuthorsProgram() {
        VERIFY_NEAR(meanFlipOf(flat({128, 128, 128}), flat({140, 120, 128})), 0.2014159, 1e-4);
        const auto moved = [](int x, int y, int channel) { return chequeredRamp(x - 1, y, channel); };
        VERIFY_NEAR(meanFlipOf(painted(chequeredRamp), painted(moved)), 0.2636731, 1e-4);
        const auto blurred = [](int x, int y, int channel) {
            int sum = 0;
            for (int i = 0; i < 9; ++i) {
                sum += chequeredRamp(x + i % 3 - 1, y + i / 3 - 1, channel);
            }
            return sum / 9;
        };
        VERIFY_NEAR(meanFlipOf(painted(chequeredRamp), painted(blurred)), 0.2492682, 1e-4);
    }

    /// The authors publish this mean in the tests of github.com/NVlabs/flip, for the pair in its folder images.
    void theAuthorsOwnPairGivesTheirMean() {
        const QString folder = qEnvironmentVariable("RIGKILN_FLIP_IMAGES");
        if (folder.isEmpty()) {
            QSKIP("RIGKILN_FLIP_IMAGES does not name a folder with FLIP's reference.png and test.png");
        }
        const auto read = [&](const char* name) { return QImage(folder + name).convertedTo(QImage::Format_RGBX8888); };
        VERIFY_NEAR(meanFlipOf(read("/reference.png"), read("/test.png")), 0.159691, 1e-4);
    }

    void theSeparatedFiltersGiveWhatWholeKernelsDo() {
        Random random(5);
        std::array images{flat(Qt::gray), flat(Qt::gray)};
        for (int blot = 0; blot < 160; ++blot) {
            const QRgb colour = qRgb(random.below(256), random.below(256), random.below(256));
            const int left = random.below(27);
            const int top = random.below(107);
            for (int i = 0; i < 1 + blot % 16; ++i) {
                images[blot % 2].setPixel(left + i % 4, top + i / 4, colour);
            }
        }
        const std::vector<float> errors = flipErrors(images[0], images[1]);
        QCOMPARE(flipErrors(images[1], images[0]), errors);
        for (int i = 0; i < std::ssize(errors); i += 47) {
            VERIFY_NEAR(errors[i], plainFlip(images[0], images[1], i % 30, i / 30), 1e-3);
        }
    }
};

RK_SUITE(FlipTest);
#include "flip_test.moc"
