#include "core/base/maths.h"
#include "core/documents/project/project.h"
#include "core/playback/reference/shading.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

Panorama paintedSky(const std::function<vec3(vec3)>& lightFrom) {
    Panorama made = Panorama::black({256, 128});
    for (int i = 0; i < 256 * 128; ++i) {
        made.texels[i] = lightFrom(made.directionOf(i % 256, i / 256));
    }
    return made;
}

/// A Radiance file of 256 x 128, whose red is x / 128, green 1 / 2 and blue y / 128.
QByteArray radianceFile(bool hasRuns, const QByteArray& newline = "\n") {
    QByteArray bytes =
        QByteArray("#?RADIANCE\n# A comment\nFORMAT=32-bit_rle_rgbe\n\n-Y 128 +X 256\n").replace('\n', newline);
    for (int y = 0; y < 128; ++y) {
        const std::array<int, 3> even{64, y, 129};
        bytes += hasRuns ? QByteArray("\x02\x02\x01\x00", 4) : QByteArray();
        for (int x = 0; x < 256; ++x) {
            bytes += hasRuns && x % 128 == 0 ? QByteArray(1, '\x80') : QByteArray();
            bytes += static_cast<char>(x);
            for (int channel = 0; channel < 3 && !hasRuns; ++channel) {
                bytes += static_cast<char>(even[channel]);
            }
        }
        for (int run = 0; run < 12 && hasRuns; ++run) {
            bytes.append(static_cast<char>(128 + 64)).append(static_cast<char>(even[run / 4]));
        }
    }
    return bytes;
}

} // namespace

class SkyTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void anEvenSkyIsTheSameAtEveryRoughnessAndHasNoSun() {
        const Lighting lighting = makeLighting({}, makeSky(paintedSky([](vec3) { return vec3(1, 2, 3); })), 1);
        QCOMPARE(lighting.sun, vec3(0));
        Random random(1);
        for (int round = 0; round < 50; ++round) {
            const vec3 direction = glm::normalize(random.vector());
            VERIFY_NEAR(reference::diffuseSky(lighting, direction), vec3(1, 2, 3), 5e-3);
            VERIFY_NEAR(reference::skyTowards(lighting, direction, random.between(0, 1)), vec3(1, 2, 3), 5e-3);
        }
    }

    void diffuseLightIsTheCosineWeightedSumAndTurnsWithTheSun() {
        const auto light = [](vec3 d) {
            return vec3(2 + d.x + d.y * d.z, 1 + d.y + d.x * d.x, 1 + d.z * d.x + d.x * d.y);
        };
        const Panorama panorama = paintedSky(light);
        const Lighting lighting = makeLighting({.sunAzimuth = 90}, makeSky(panorama, vec3(1), 0), 1);
        VERIFY_NEAR(lighting.toSun, vec3(1, 0, 0), 1e-6);
        Random random(2);
        for (int round = 0; round < 5; ++round) {
            const vec3 own = glm::normalize(random.vector());
            glm::dvec3 sum(0);
            for (int i = 0; i < 256 * 128; ++i) {
                const float cosine = std::max(glm::dot(own, panorama.directionOf(i % 256, i / 256)), 0.0f);
                sum += panorama.texels[i] * cosine * panorama.solidAngle(i / 256) / pi;
            }
            const vec3 inWorld(own.z, own.y, -own.x);
            VERIFY_NEAR(reference::diffuseSky(lighting, inWorld), vec3(sum), 0.01);
            VERIFY_NEAR(reference::skyTowards(lighting, inWorld, 0), light(own), 0.01);
        }
    }

    void aPanoramasBrightSpotBecomesTheSunWithAllItsLight() {
        const vec3 spot = glm::normalize(vec3(-1, 1, -0.4f));
        const Panorama panorama = paintedSky([&](vec3 d) { return vec3(glm::dot(d, spot) > 0.998f ? 500 : 0.5f); });
        double spotAngle = 0;
        for (int i = 0; i < 256 * 128; ++i) {
            spotAngle += panorama.texels[i].r > 1 ? panorama.solidAngle(i / 256) : 0;
        }
        const Lighting lighting = makeLighting({.sunAzimuth = 20}, makeSky(panorama), 1);
        VERIFY_NEAR(lighting.toSun.y, spot.y, 0.01);
        VERIFY_NEAR(lighting.sun.g + reference::diffuseSky(lighting, lighting.toSun).g, 0.5 + 499.5 * spotAngle / pi,
                    0.01);
        QCOMPARE_GT(reference::skyTowards(lighting, lighting.toSun, 0).g,
                    1.5f); // What is left of the spot is behind it.
    }

    void aGlintUnderTheHorizonLeavesNoSideBlack() {
        const auto sky =
            makeSky(paintedSky([](vec3 d) { return vec3(glm::dot(d, vec3(0, -0.6f, 0.8f)) > 0.999f ? 3e4f : 0.3f); }));
        Random random(4);
        for (int round = 0; round < 200; ++round) {
            QCOMPARE_GT(reference::diffuseSky(makeLighting({}, sky, 1), glm::normalize(random.vector())).g, 0.05f);
        }
    }
    void radianceAndExrFilesGiveTheirValues() {
        const Scratch scratch;
        FloatImage image({512, 256}, 3);
        for (int i = 0; i < 512 * 256; ++i) {
            const glm::vec2 halved = glm::ivec2(i % 512, i / 512) / 2;
            image.set(i % 512, i / 512, {halved.x / 128, 0.5f, halved.y / 128, 1});
        }
        VERIFY_OK(writeImage(scratch / "c.exr", image, PixelFormat::Exr32));
        for (const Path& file : {scratch.write("a.hdr", radianceFile(false)),
                                 scratch.write("b.HDR", radianceFile(true, "\r\n")), scratch / "c.exr"}) {
            REQUIRE(panorama, readPanorama(file));
            const int scale = panorama.size.x / 256;
            QCOMPARE(panorama.at(200 * scale, 100 * scale), vec3(200, 64, 100) / 128.0f);
            QCOMPARE(panorama.at(3 * scale, 127 * scale), vec3(3, 64, 127) / 128.0f);
        }
    }

    void badFilesAreRefusedByCauseAndNeverCrash() {
        const Scratch scratch;
        const QByteArray sound = radianceFile(true);
        const auto read = [&](const QByteArray& bytes) { return readPanorama(scratch.write("a.hdr", bytes)); };
        VERIFY_ERROR(read(sound.chopped(5)), "row 127 is cut short");
        VERIFY_ERROR(read(QByteArray(sound).replace("+X 256", "+X 128")), "twice as wide as tall");
        VERIFY_ERROR(read(QByteArray(sound).replace("128 +X 256", "1000000000 +X 2000000000")), "32768 wide at most");
        VERIFY_ERROR(read("hello"), "not a Radiance picture");
        VERIFY_ERROR(readPanorama(scratch.write("a.png", sound)), ".hdr or an .exr");
        Random random(3);
        for (int round = 0; round < 150; ++round) {
            QByteArray bytes = sound;
            bytes[random.below(round % 2 == 0 ? 70 : 2000)] = static_cast<char>(random.below(256));
            const Result<Panorama> panorama = read(bytes);
            QVERIFY(panorama ? std::ranges::all_of(panorama->texels, isFinite<3>)
                             : panorama.error().message.contains("a.hdr"));
        }
    }

    void aProjectKeepsItsLookAndFindsItsSkyWhenMoved() {
        const Scratch scratch;
        const Look look{BuiltInSky::Sunset,
                        scratch / "sky.hdr",
                        10,
                        20,
                        2,
                        3,
                        0.5f,
                        -1,
                        40,
                        ToneMapping::Filmic,
                        Background::Sky,
                        {1, 2, 3},
                        Floor::Shadows,
                        {4, 5, 6}};
        const QByteArray text = encodeProject({.source = "sample:character", .look = look}, scratch.path());
        QCOMPARE(readProject(scratch.write("a.rigkiln", text)).value().look, look);
        const Scratch elsewhere;
        QCOMPARE(readProject(elsewhere.write("a.rigkiln", text)).value().look.skyFile, elsewhere / "sky.hdr");
        VERIFY_ERROR(readProject(scratch.write("b.rigkiln", QByteArray(text).replace("#010203", "#01020"))),
                     "backgroundColour");
    }
};

RK_SUITE(SkyTest);
#include "sky_test.moc"
