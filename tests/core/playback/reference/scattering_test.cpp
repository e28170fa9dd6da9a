#include "core/documents/workspace/edits.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"
#include "core/playback/reference/scattering.h"
#include "core/playback/reference/shading.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::reference;
using namespace rigkiln::test;
using glm::vec3;

namespace {

constexpr Skin wide{.radius = 10, .colour = {1, 0.5f, 0.1f}};

/// One row of 400 texels at depth 1, the widest channel's distance spanning ten of them.
std::vector<SkinTexel> blurred(const std::function<SkinTexel(int)>& texelAt, float focalLength = 1) {
    std::vector<SkinTexel> texels(400);
    for (int x = 0; x < 400; ++x) {
        texels[x] = texelAt(x);
    }
    scatter(texels, {400, 1}, focalLength);
    return texels;
}

} // namespace

class ScatteringTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void tapsHaveTheTabulatedWeights() {
        constexpr std::array expected{.09369, .10206, .10587, .09016, .07145, .05062, .03299};
        for (std::size_t tap = 0; tap < expected.size(); ++tap) {
            VERIFY_NEAR(tapWeights(1)[tap], expected[tap], 1e-5);
        }
    }

    void lightCrossesAShadowsEdgeRedFurthest() {
        const auto texels = blurred([](int x) { return SkinTexel{vec3(x < 200 ? 1 : 0), 1, &wide}; });
        VERIFY_NEAR(texels[240].light.r, .05062 + .03299, 2e-5); // Only the two furthest taps reach the light.
        QVERIFY(texels[240].light.r > texels[240].light.g && texels[240].light.g > texels[240].light.b);
        VERIFY_NEAR(texels[50].light, vec3(1), 1e-6);
    }

    void neighboursCountAlikeWhateverTheirProfile() {
        Skin last = wide;
        last.radius = 3;
        const auto mixed = blurred([&](int x) { return SkinTexel{vec3(0.5), 1, x < 200 ? &wide : &last}; });
        VERIFY_NEAR(mixed[199].light, vec3(0.5), 1e-6);
        VERIFY_NEAR(mixed[200].light, vec3(0.5), 1e-6);
    }

    void lightStaysOnItsOwnSurface() {
        const SkinTexel lit{vec3(1), 1, &wide};
        VERIFY_NEAR(blurred([&](int x) { return x < 200 ? lit : SkinTexel(); })[199].light, vec3(1), 1e-6);
        VERIFY_NEAR(blurred([&](int x) { return x < 200 ? lit : SkinTexel{vec3(0), 41, &wide}; })[199].light, vec3(1),
                    1e-6);
        QCOMPARE(blurred([&](int x) { return x < 200 ? lit : SkinTexel{vec3(0), 1, &wide}; }, 0.049f)[200].light,
                 vec3(0));
    }

    void thePreIntegratedCurveHasItsKnownValues() {
        for (const auto& [cosine, curved] : {std::pair{1.0f, 0.5936}, {0.0f, 0.2467}, {-1.0f, 0.1464}}) {
            VERIFY_NEAR(preIntegrated(cosine, 1), curved, 1e-4);
            QCOMPARE(preIntegrated(cosine, 0), std::max(cosine, 0.0f));
        }
    }

    void lightShinesThroughThinPartsEvenInShadow() {
        const Lighting lighting{.toSun = {0, 1, 0}, .sun = vec3(1)};
        const SurfacePoint point{.normal = {0, -1, 0}, .skin = &wide, .curvature = 0.2f};
        VERIFY_NEAR(diffuseSun(point, lighting, 0, Scattering::ScreenSpace), 0.5f * glm::exp(-10.0f / wide.distances()),
                    1e-6);
    }

    void eachSkinMaterialKeepsItsOwnValues() {
        const Rig rig{.materials = {{.name = "b"}, {.name = "a"}}};
        REQUIRE(materials, applyMaterials(rig, {.skinMaterials = {{"b", {.radius = 1}}, {"a", {.radius = 2}}}}));
        QCOMPARE(materials[0].skin->radius, 1.0f);
        QCOMPARE(materials[1].skin->radius, 2.0f);
    }

    void markingsOnSkinStaySharp() {
        QImage stripes(2, 1, QImage::Format_RGB32);
        stripes.setPixel(0, 0, 0xffe0a080);
        stripes.setPixel(1, 0, 0xff202020);
        Rig rig = squareRig();
        rig.textures = {{.encoded = encodePng(stripes), .nearest = true}};
        rig.materials[0] = {.name = "skin", .baseColourTexture = 0};
        Frame frame = makeFrame(loadRig(rig, {.skinMaterials = {{"skin", {.radius = 0.3f}}}}),
                                {0, {.distance = 2, .yaw = 0}, {64, 64}});
        const QImage scattered = ReferenceRenderer().render(frame).value();
        frame.scattering = Scattering::Off;
        const QImage plain = ReferenceRenderer().render(frame).value();
        QCOMPARE_GT(qRed(plain.pixel(30, 32)), 2 * qRed(plain.pixel(33, 32)));
        QVERIFY(scattered.pixel(30, 32) == plain.pixel(30, 32) && scattered.pixel(33, 32) == plain.pixel(33, 32));
    }
};

RK_SUITE(ScatteringTest);
#include "scattering_test.moc"
