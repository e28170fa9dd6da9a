#include "core/documents/workspace/asset.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// The mean colours of 6 x 4 regions, out of 255.
std::array<glm::dvec3, 24> regionMeans(const QImage& picture) {
    std::array<glm::dvec3, 24> means{};
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            const QRgb pixel = picture.pixel(x, y);
            means[4 * y / picture.height() * 6 + 6 * x / picture.width()] +=
                glm::dvec3(qRed(pixel), qGreen(pixel), qBlue(pixel)) * 24.0 /
                (1.0 * picture.width() * picture.height());
        }
    }
    return means;
}

/// How far the worst channel of any region of a 96 x 64 picture is from the full meshes, drawn eight times as large.
double worstRegion(const LoadedScene& loaded, Camera camera) {
    camera = framed(loaded, camera, 0, 1.5f);
    const Frame small = makeFrame(loaded, {0, camera, {96, 64}, 4});
    Frame large = makeFrame(loaded, {0, camera, {768, 512}});
    large.crowd().lodError = 0;
    ReferenceRenderer renderer;
    const std::array<glm::dvec3, 24> expected = regionMeans(renderer.render(large).value());
    double worst = 0;
    glm::dvec3 bias(0);
    for (const auto [a, b] : std::views::zip(regionMeans(renderer.render(small).value()), expected)) {
        worst = std::max({worst, std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
        bias += (a - b) / 24.0;
    }
    qInfo("the worst region is off by %.2f of 255, and the mean by %.2f, %.2f, %.2f", worst, bias.r, bias.g, bias.b);
    return renderer.status().crowd->tiers[impostorTier] > 2000 ? worst : 255;
}

} // namespace

class FarCrowdTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aFarCrowdKeepsItsColourFromEachSide() {
        Scene scene = loadedSample("crowd").scene();
        scene.crowd = {.shown = true, .count = 2500, .spacing = 0.6f, .tintSpread = 0.5f};
        REQUIRE(loaded, LoadedScene::build(scene, &loadedSample("crowd")));
        // These are brighter against the floor than Knights are, and so a region's 1,024 samples are noisier.
        QCOMPARE_LE(worstRegion(loaded, defaultCamera(loaded)), 5.0);
        QCOMPARE_LE(worstRegion(loaded, {.yaw = 3.5f, .pitch = 1.1f}), 5.0);
    }

    void whatGlowsOrLetsLightThroughIsNeverOneSolidMesh() {
        Rig rig = *loadedSample("crowd").asset().rig;
        rig.materials[2].emissive = glm::vec3(20);
        const LoadedScene loaded = loadRig(rig, {.crowd = {.shown = true, .count = 4}});
        for (const Lod& lod : loaded.crowdAssets()->characters[0]->lods) {
            QCOMPARE_LT(lod.parts[0].mesh, std::ssize(rig.meshes));
        }
    }
    void soDoKnights() {
        const std::vector<Path> folders = knownRigFolders();
        const auto knight = std::ranges::find(folders, "kaykit_knight", &Path::filename);
        if (knight == folders.end()) {
            QSKIP("the public rigs are not here");
        }
        REQUIRE(loaded, LoadedScene::build({.source = toText(*knight / "Knight.glb"),
                                            .clip = "Running_A",
                                            .crowd = {.shown = true, .count = 2500}}));
        QCOMPARE_LE(worstRegion(loaded, defaultCamera(loaded)), 4.0);
    }
};

RK_SUITE(FarCrowdTest);
#include "far_crowd_test.moc"
