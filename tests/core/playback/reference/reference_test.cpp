#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/srgb.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/cascades.h"
#include "core/playback/reference/reference_renderer.h"
#include "core/playback/reference/shading.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::reference;
using namespace rigkiln::test;
using glm::vec3;

namespace {

constexpr int side = 96;

Frame frameOf(const std::vector<vec3>& corners, bool doubleSided = true) {
    Rig rig = squareRig();
    Mesh& mesh = rig.meshes[0];
    mesh = {.positions = corners, .normals = corners};
    mesh.indices.resize(corners.size());
    std::ranges::generate(mesh.indices, [next = 0U]() mutable { return next++; });
    bindRigidly(mesh);
    rig.materials[0].doubleSided = doubleSided;
    return makeFrame(loadRig(rig), {.size = {side, side}});
}

/// The matrix from pixels, with y down, to clip space.
const glm::mat4 fromPixels{{2.0f / side, 0, 0, 0}, {0, -2.0f / side, 0, 0}, {0, 0, 1, 0}, {-1, 1, 0, 1}};

Visibility rasterise(const Frame& frame, const glm::mat4& toClip = fromPixels) {
    Poses poses;
    poses.update(frame);
    const Geometry geometry(poses, ViewKind::Camera);
    Visibility seen;
    Rasteriser().draw(frame, geometry, {toClip, frame.size}, Rasteriser::Pass::Camera, seen);
    return seen;
}

bool covers(const Visibility& seen, int x, int y) {
    return seen.triangles[y * side + x] != TriangleId();
}

} // namespace

class ReferenceTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void centresOnAnEdgeBelongToTheTopAndTheLeft() {
        const vec3 a(60.5, 60.5, 0.5);
        const vec3 b(70.5, 60.5, 0.5);
        const vec3 c(70.5, 66.5, 0.5);
        const vec3 d(60.5, 66.5, 0.5);
        const Visibility seen = rasterise(frameOf({a, b, c, a, d, c}));
        for (int i = 0; i < side * side; ++i) {
            QCOMPARE(covers(seen, i % side, i / side),
                     i % side >= 60 && i % side < 70 && i / side >= 60 && i / side < 66);
        }
    }

    void trianglesThatShareEdgesCoverEachPixelOnce() {
        Random random(1);
        for (int round = 0; round < 10; ++round) {
            const vec3 hub(random.below(2 * side) / 2.0, random.below(2 * side) / 2.0, 0.5);
            const float far = round % 2 == 0 ? 100 : 1e5; // The far ones are clipped.
            const std::array<vec3, 4> rim{hub + vec3(far, far, 0), hub + vec3(-far, far, 0), hub + vec3(-far, -far, 0),
                                          hub + vec3(far, -far, 0)};
            std::vector<int> layers(std::size_t{side} * side);
            for (int k = 0; k < 4; ++k) {
                const Visibility seen = rasterise(frameOf({hub, rim[k], rim[(k + 1) % 4]}));
                for (int i = 0; i < side * side; ++i) {
                    layers[i] += covers(seen, i % side, i / side) ? 1 : 0;
                }
            }
            QCOMPARE(std::ranges::count(layers, 1), side * side);
        }
    }

    void theNearestWinsAndOfEqualsTheFirst() {
        std::vector<vec3> corners;
        for (const float depth : {0.6f, 0.3f, 0.3f, 0.9f, -0.1f}) {
            corners.insert(corners.end(), {{0, 0, depth}, {0, 50, depth}, {50, 0, depth}});
        }
        const Visibility seen = rasterise(frameOf(corners, false));
        QCOMPARE(seen.triangles[5 * side + 5].index, 1U);
        QCOMPARE(seen.depths[5 * side + 5], 0.3f);
        std::swap(corners[4], corners[5]);
        QCOMPARE(rasterise(frameOf(corners, false)).triangles[5 * side + 5].index, 2U); // The other now faces away.
    }

    void aFloorThatPassesBehindTheEyeIsInterpolatedWhereRaysHitIt() {
        const Frame frame = frameOf({{-90, -1, 50}, {90, -1, 50}, {0, -1, -90}});
        const View view = makeView({.yaw = 0, .pitch = 0, .fieldOfView = 1}, frame.size, {vec3(-90), vec3(90)});
        const Visibility seen = rasterise(frame, view.toClip);
        Poses poses;
        poses.update(frame);
        const Geometry geometry(poses, ViewKind::Camera);
        const Surface surface(frame, geometry, {view.toClip, frame.size}, {0, 0});
        for (int y = side / 2 + 4; y < side; y += 5) {
            const glm::vec2 slope = (glm::vec2(7.5, y + 0.5) / (side / 2.0f) - 1.0f) * std::tan(0.5f);
            const vec3 hit = view.eye + vec3(slope.x, -slope.y, -1) / slope.y;
            QVERIFY(covers(seen, 7, y) && !covers(seen, 7, side - y));
            VERIFY_NEAR(surface.at({7, y}).position, hit, 2e-3 * glm::length(hit));
        }
    }

    void aDistantChequerAveragesToGreyInLinearLight() {
        QImage chequer(8, 8, QImage::Format_RGB32);
        for (int i = 0; i < 64; ++i) {
            chequer.setPixel(i % 8, i / 8, (i + i / 8) % 2 == 0 ? 0xffffffff : 0xff000000);
        }
        Texture texture{.encoded = encodePng(chequer)};
        REQUIRE(levels, makeMipChain(texture));
        QCOMPARE(levels.size(), 4U);
        const auto red = [&](float u, float texelsAPixel) {
            return sampleTexture(texture, levels, {{u / 8, 0.5 / 8}, {texelsAPixel / 8, 0}}).r;
        };
        QCOMPARE(red(0.5, 1), 1.0f);
        QCOMPARE(red(0.75, 1), 0.75f);
        VERIFY_NEAR(red(0.5, std::sqrt(2.0f)), 0.75, 0.005);
        VERIFY_NEAR(red(0.5, 100), 0.5, 0.005);
        QCOMPARE(red(-0.5, 1), 0.0f);
        texture.wrapU = Wrap::Mirror;
        QCOMPARE(red(-1.5, 1), 0.0f);
        texture.wrapU = Wrap::Clamp;
        QCOMPARE(red(-1.5, 1), 1.0f);
    }

    void aRoughSurfaceFacingTheSunGivesTheFormulasValue() {
        const Lighting lighting{.sun = vec3(2), .sky = builtInSky(BuiltInSky::Day), .skyStrength = 0};
        const SurfacePoint point{.normal = {0, 1, 0}, .colour = vec3(0.5), .roughness = 1};
        const auto under = [&](float sun) {
            return shade(point, lighting, {0, 3, 0}, sun, diffuseSun(point, lighting, sun, Scattering::Off));
        };
        VERIFY_NEAR(under(1).direct, vec3(2 * (0.5f + 0.04f / 4)), 1e-6);
        QCOMPARE(under(0).direct + under(0).ambient, vec3(0));
        VERIFY_NEAR(toDisplay(vec3(0.54f), {}), vec3(linearToSrgb(0.5)), 1e-5);
        VERIFY_NEAR(toDisplay(vec3(0.125f), {.exposure = 2, .toneMapping = ToneMapping::None}), vec3(linearToSrgb(0.5)),
                    1e-5);
    }

    void aRoofShadowsOnlyWhatIsBeneathIt() {
        Frame frame = frameOf({{-1, 2, -1}, {1, 2, -1}, {0, 2, 1}});
        frame.view = makeView({.distance = 30}, frame.size, {vec3(-9), vec3(9)});
        frame.lighting.cascades = fitCascades(frame, {{-1, 2, -1}, {1, 2, 1}}, 2);
        Poses poses;
        poses.update(frame);
        const Geometry geometry(poses, ViewKind::Camera);
        Visibility map;
        Rasteriser().draw(frame, geometry, {frame.lighting.cascades[0].toShadow, glm::ivec2(Lighting::shadowSize)},
                          Rasteriser::Pass::Shadow, map);
        const auto sunAt = [&](vec3 point) { return sunlight(frame.lighting, {map.depths}, point, {0, 1, 0}); };
        QCOMPARE(sunAt(vec3(0, 2, 0) - 3.0f * frame.lighting.toSun), 0.0f);
        QCOMPARE(sunAt(vec3(0.9, 2, 0.9) - 3.0f * frame.lighting.toSun), 1.0f);
        QCOMPARE(sunAt(vec3(0, 2, 0)), 1.0f);
    }

    void thePictureDoesNotDependOnTheThreads() {
        const LoadedScene& loaded = loadedSample("crowd");
        const Frame frame = makeFrame(loaded, requestFor(loaded, {200, 120}));
        std::array<QImage, 2> pictures;
        withThreads(1, [&] { pictures[0] = ReferenceRenderer().render(frame).value(); });
        withThreads(5, [&] { pictures[1] = ReferenceRenderer().render(frame).value(); });
        QCOMPARE(pictures[0], pictures[1]);
    }
};

RK_SUITE(ReferenceTest);
#include "reference_test.moc"
