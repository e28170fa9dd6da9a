#include "core/documents/workspace/edits.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/curvature.h"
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
    void lightCrossesAShadowsEdgeAsTheProfileSaysWithNoBands() {
        constexpr int width = 1600;
        std::vector<SkinTexel> texels;
        texels.reserve(std::size_t{2} * width);
        for (int i = 0; i < 2 * width; ++i) {
            texels.push_back({vec3(i % width < width / 2 ? 1 : 0), 1, &wide});
        }
        scatter(texels, {width, 2}, 5); // The widest channel's distance spans 50 texels.
        for (int x = width / 2; x < width; x += 2) {
            const vec3 mean =
                (texels[x].light + texels[x + 1].light + texels[width + x].light + texels[width + x + 1].light) / 4.0f;
            const double away = (x + 1 - width / 2.0) / 50;
            VERIFY_NEAR(mean.r, (std::exp(-away) + 3 * std::exp(-away / 3)) / 8, 0.012);
            QVERIFY(mean.r >= mean.g - 1e-4f && mean.g >= mean.b - 1e-4f);
        }
        VERIFY_NEAR(texels[50].light, vec3(1), 1e-5);
    }

    void curvatureIsOneOverTheRadiusAtEveryVertexOfACoarseSphere() {
        const std::vector<vec3> normals{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0.6f, 0, -0.8f}};
        const std::vector positions(std::from_range, normals | std::views::transform([](vec3 n) { return 4.0f * n; }));
        for (const float curvature : curvatures({positions, normals}, std::array{0U, 1U, 2U, 2U, 1U, 3U, 3U, 1U, 4U})) {
            VERIFY_NEAR(curvature, 0.25, 1e-6);
        }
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
