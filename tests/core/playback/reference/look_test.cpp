#include "core/base/maths.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/looks.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

/// A pixel of the CPU's picture, from 0 to 1.
glm::vec4 shownAt(const Frame& frame, int x, int y) {
    const QColor colour = ReferenceRenderer().render(frame).value().pixelColor(x, y);
    return {colour.redF(), colour.greenF(), colour.blueF(), colour.alphaF()};
}

constexpr double oneStep = 1.5 / 255;
constexpr glm::vec4 halfRed(1, 0, 0, 0.5f);
constexpr glm::vec4 halfGreen(0, 1, 0, 0.5f);

} // namespace

class LookTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void panesThatCrossAreBlendedInOrderOnEachSide() {
        const Frame frame = panesFrame({{halfRed, 0, 0.5f}, {{0, 0, 1, 1}, -1}, {halfGreen, 0, -0.5f}});
        VERIFY_NEAR(vec3(shownAt(frame, 38, 32)), vec3(0.5f, 0.25f, 0.25f), oneStep);
        VERIFY_NEAR(vec3(shownAt(frame, 26, 32)), vec3(0.25f, 0.5f, 0.25f), oneStep);
        VERIFY_NEAR(vec3(shownAt(panesFrame({{halfRed, -1}, {{0, 0, 1, 1}, 0}}), 32, 32)), vec3(0, 0, 1), oneStep);
    }

    void layersPastTheSortedOnesStillCover() {
        std::vector<Pane> panes;
        panes.reserve(9);
        for (int i = 0; i < 9; ++i) {
            panes.push_back({{1, 1, 1, 0.2f}, 0.1f * static_cast<float>(i)});
        }
        VERIFY_NEAR(shownAt(panesFrame(panes), 32, 32).r, 1 - std::pow(0.8, 9), oneStep);
    }

    void vertexAlphaFadesABlendedMaterialAndNotAnOpaqueOne() {
        for (const auto& [alpha, expected] : {std::pair{0.5f, 0.25}, {1.0f, 1.0}}) {
            Rig rig = panesRig({{{1, 0, 0, alpha}}});
            rig.meshes[0].colours.assign(rig.meshes[0].positions.size(), vec3(1));
            rig.meshes[0].alphas.assign(rig.meshes[0].positions.size(), 0.5f);
            const Frame frame = makeFrame(loadRig(rig, {.look = unlit}), {0, {.distance = 8, .yaw = 0}, {64, 64}});
            VERIFY_NEAR(shownAt(frame, 32, 32).r, expected, oneStep);
        }
    }

    void aTransparentBackgroundHasStraightAlpha() {
        Look look = unlit;
        look.background = Background::Transparent;
        const Frame frame = panesFrame({{halfRed}}, look);
        VERIFY_NEAR(vec3(shownAt(frame, 32, 32)), vec3(1, 0, 0), oneStep);
        VERIFY_NEAR(shownAt(frame, 32, 32).a, 0.5, oneStep);
        QCOMPARE(shownAt(frame, 1, 1).a, 0.0f);
    }

    void aBackgroundKeepsItsColourAndFogHalvesAtItsDistance() {
        Look look = unlit;
        look.backgroundColour = {0, 0, 255};
        look.fog = 8;
        look.exposure = 3;
        const Frame frame = panesFrame({{{1, 0, 0, 1}}}, look);
        QCOMPARE(shownAt(frame, 1, 1), glm::vec4(0, 0, 1, 1));
        VERIFY_NEAR(vec3(shownAt(frame, 32, 32)), vec3(0.5f, 0, 0.5f), oneStep);
    }

    void aTranslucentPaneCastsItsShareOfAShadow() {
        for (const float alpha : {0.25f, 0.5f, 1.0f}) {
            const Frame frame =
                makeFrame(loadRig(panesRig({{{1, 1, 1, alpha}}}), {.look = {.sunAzimuth = 180}}),
                          {0, {.target = {0, -1, 1}, .distance = 5, .yaw = 0, .pitch = 1.4f}, {64, 64}});
            VERIFY_NEAR(ReferenceRenderer().capture(frame).value().shadow[32 * 64 + 32], 1 - alpha, 1e-3);
        }
    }

    void occlusionDarkensACornerAndLeavesAPlaneAlone() {
        const auto darkening = [](vec3 target) {
            const FrameRequest request{0, {.target = target, .distance = 3, .yaw = 0, .pitch = 0.6f}, {128, 128}};
            const auto under = [&](float occlusion) {
                const Look look{.sunStrength = 0, .occlusion = occlusion, .floor = Floor::Plain};
                return shownAt(makeFrame(loadRig(squareRig(), {.look = look}), request), 64, 64).g;
            };
            return under(0) - under(1);
        };
        QCOMPARE_GT(darkening({0, -1, 0.05f}), 8.0f / 255);
        QCOMPARE_GT(darkening({0, -0.95f, 0}), 8.0f / 255);
        QCOMPARE(darkening({0, 0.3f, 0}), 0.0f);
        QCOMPARE(darkening({0, -1, 1.2f}), 0.0f);
    }

    void anOcclusionMapScalesTheSkysLightAlone() {
        QImage black(1, 1, QImage::Format_RGB32);
        black.fill(Qt::black);
        Rig rig = squareRig();
        rig.textures = {{.encoded = encodePng(black), .srgb = false}};
        rig.materials[0] = {.occlusionStrength = 0.75f, .occlusionTexture = 0};
        const FrameRequest request{0, {.distance = 4, .yaw = 0}, {32, 32}};
        const glm::vec4 mapped = shownAt(makeFrame(loadRig(rig, {.look = {.occlusion = 0}}), request), 16, 16);
        rig.materials[0] = {};
        const Look dimmed{.skyStrength = 0.25f, .occlusion = 0};
        QCOMPARE(mapped, shownAt(makeFrame(loadRig(rig, {.look = dimmed}), request), 16, 16));
    }

    void nearShadowsAreAsSharpAmongAMillionAsAmongAHundred() {
        const auto cascadesAmong = [](int count) {
            Scene scene = loadedSample("crowd").scene();
            scene.crowd.count = count;
            scene.crowd.skinned = 0;
            const LoadedScene loaded = LoadedScene::build(scene, &loadedSample("crowd")).value();
            // The camera stands among them, and looks at the horizon.
            Camera camera{.distance = 500, .yaw = 0.3f, .pitch = 0.05f};
            camera.target = vec3(0, 3, 0) - camera.eye();
            return makeFrame(loaded, {0, camera, {640, 360}}).lighting.cascades;
        };
        const std::vector<ShadowCascade> many = cascadesAmong(1'000'000);
        QCOMPARE_LE(many.front().texel, 1.5f * cascadesAmong(100).front().texel);
        QCOMPARE_LT(many.front().texel, 0.01f);
        QCOMPARE_GT(many.back().texel * Lighting::shadowSize, 500.0f); // The far ones have shadows too.
    }

    void theFloorIsAtZeroWhereAClipComesDownToIt() {
        Rig rig = squareRig();
        for (vec3& position : rig.meshes[0].positions) {
            position.y += 3;
        }
        QCOMPARE(makeFrame(loadRig(rig), {}).ground.centre.y, 2.0f);
        rig.clips = {{"fall",
                      1,
                      {{.target = rig.meshes[0].node,
                        .property = Property::Translation,
                        .times = {0, 1},
                        .values = {0, 0, 0, 0, -2.05f, 0}}}}};
        QCOMPARE(makeFrame(loadRig(rig), {}).ground.centre.y, 0.0f);
    }
};

RK_SUITE(LookTest);
#include "look_test.moc"
