#include "core/base/views.h"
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

/// A rippled sheet, in patches of 4 x 4 squares that take turns between two points of a texture.
Rig twoChartRig() {
    constexpr int side = 32;
    Rig rig = squareRig();
    Mesh& mesh = rig.meshes[0] = {.name = "sheet"};
    std::map<std::array<int, 3>, std::uint32_t> vertices;
    for (int square = 0; square < side * side; ++square) {
        const int chart = (square % side / 4 + square / side / 4) % 2;
        for (const int corner : {0, 1, 2, 2, 1, 3}) {
            const glm::ivec2 at(square % side + corner % 2, square / side + corner / 2);
            const auto [vertex, isNew] = vertices.try_emplace({at.x, at.y, chart}, mesh.vertexCount());
            mesh.indices.push_back(vertex->second);
            if (isNew) {
                mesh.positions.emplace_back(at, 0.2 * std::sin(0.3 * at.x) * std::sin(0.4 * at.y));
                mesh.normals.emplace_back(0, 0, 1);
                mesh.uvs.emplace_back(0.4 + 0.1 * chart, 0.5);
            }
        }
    }
    bindRigidly(mesh);
    return rig;
}

/// Adds a closed shape round the line from `from` to `to`. `radiusAt` takes the fraction of the way and the angle.
void addRoundShape(Mesh& mesh, glm::vec3 from, glm::vec3 to, int sides,
                   const std::function<float(float, float)>& radiusAt) {
    const glm::mat3 axes = cardAxes(glm::normalize(to - from));
    const auto first = static_cast<std::uint32_t>(mesh.vertexCount());
    for (int ring = 0; ring <= sides; ++ring) {
        for (int side = 0; side < sides; ++side) {
            const float along = static_cast<float>(ring) / static_cast<float>(sides);
            const float angle = glm::radians(360.0f) * static_cast<float>(side) / static_cast<float>(sides);
            const glm::vec3 out = axes * glm::vec3(std::cos(angle), std::sin(angle), 0);
            mesh.positions.push_back(glm::mix(from, to, along) +
                                     (ring % sides == 0 ? 0 : radiusAt(along, angle)) * out);
            mesh.normals.push_back(out);
            for (const int corner : {0, 1, 2, 2, 1, 3}) {
                if (ring < sides) {
                    mesh.indices.push_back(first + (ring + corner / 2) * sides + (side + corner % 2) % sides);
                }
            }
        }
    }
}

/// A lumpy body with thin limbs that end at `tips`. It costs a simplifier less to drop a limb than to smooth a lump.
Rig limbedRig(std::span<const glm::vec3> tips) {
    Rig rig = squareRig();
    Mesh& mesh = rig.meshes[0] = {.name = "figure"};
    addRoundShape(mesh, {0, -1, 0}, {0, 1, 0}, 40, [](float along, float angle) {
        return std::sin(3.14f * along) * (1 + 0.1f * std::sin(7 * angle) * std::sin(25 * along));
    });
    for (const glm::vec3 tip : tips) {
        addRoundShape(mesh, 0.4f * tip, tip, 8, [](float, float) { return 0.04f; });
    }
    bindRigidly(mesh);
    return rig;
}

/// The number of points that a level covers, in views from eight sides that the proxy was not fitted in.
double coverageOf(const CrowdCharacter& character, const Lod& lod) {
    const std::vector<Mesh>& meshes = character.vat->mesh->meshes;
    std::vector<glm::vec3> positions;
    std::vector<glm::uvec3> triangles;
    for (const LodPart& part : lod.parts) {
        const auto first = static_cast<std::uint32_t>(positions.size());
        character.vat->appendPositions(part.mesh < std::ssize(meshes) ? meshes[part.mesh] : character.proxy->mesh,
                                       character.clip(0).frames.first, positions);
        for (const auto corners : chunks(part.indices, 3)) {
            triangles.push_back(first + glm::uvec3(corners[0], corners[1], corners[2]));
        }
    }
    std::ptrdiff_t count = 0;
    for (int turn = 0; turn < 8; ++turn) {
        const glm::vec3 towards = glm::normalize(glm::vec3(std::sin(0.8 * turn), 0.4, std::cos(0.8 * turn)));
        const FlatView view{character.bounds.centre(), cardAxes(towards), glm::vec2(character.bounds.diagonal() / 2),
                            100};
        count += std::ranges::count_if(nearestHits(view, positions, triangles),
                                       [](const auto& hit) { return hit.has_value(); });
    }
    return static_cast<double>(count);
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
        QVERIFY(!loaded.crowdAssets()->characters[0]->proxy);
        QVERIFY(loaded.crowdAssets()->impostorOf(static_cast<int>(rig.meshes.size())) != nullptr);
        for (const Lod& lod : loaded.crowdAssets()->characters[0]->lods) {
            QCOMPARE_LT(lod.parts[0].mesh, std::ssize(rig.meshes));
        }
    }

    void noSimplifiedTriangleCrossesASeamOfTheTexture() {
        const LoadedScene loaded = loadRig(twoChartRig(), {.crowd = {.shown = true, .count = 1}});
        const CrowdCharacter& character = *loaded.crowdAssets()->characters[0];
        std::vector<Mesh> meshes;
        for (const Lod& lod : halveRepeatedly(*character.vat, 8)) {
            meshes.push_back(meshOf(lod, *character.vat->mesh).meshes[0]);
        }
        QCOMPARE_LT(meshes.back().indices.size(), 3U * 64); // It has fewer triangles than the sheet has patches.
        for (const Lod& lod : character.lods) {
            if (lod.parts[0].mesh == 0) {
                meshes.emplace_back(character.vat->mesh->meshes[0]).indices = lod.parts[0].indices;
            }
        }
        for (const Mesh& mesh : meshes) {
            for (const auto corners : chunks(mesh.indices, 3)) {
                QVERIFY(mesh.uvs[corners[0]] == mesh.uvs[corners[1]] && mesh.uvs[corners[0]] == mesh.uvs[corners[2]]);
            }
        }
    }

    void anExportedLevelKeepsThinLimbs() {
        const std::array<glm::vec3, 4> tips{{{2, 0.5f, 0}, {-2, 0.5f, 0}, {0.7f, -2, 0}, {-0.7f, -2, 0}}};
        const LoadedScene loaded = loadRig(limbedRig(tips), {.crowd = {.shown = true, .count = 1}});
        const Vat& vat = *loaded.crowdAssets()->characters[0]->vat;
        const std::vector<Lod> lods = halveRepeatedly(vat, 5);
        QCOMPARE(lods.size(), 5U);
        for (int allowed = vat.mesh->meshes[0].triangleCount() / 2; const Lod& lod : lods) {
            QCOMPARE_LE(lod.triangles, std::exchange(allowed, lod.triangles / 2));
            const Mesh mesh = meshOf(lod, *vat.mesh).meshes[0];
            for (const glm::vec3 tip : tips) { // A limb stands out of the body by a length of about 1.
                QVERIFY(
                    std::ranges::any_of(mesh.positions, [&](glm::vec3 own) { return glm::distance(own, tip) < 0.3f; }));
            }
        }
    }

    void everyProxyCoversAsMuchAsTheCharacter() {
        Scene scene = loadedSample("crowd").scene();
        scene.crowd = {.shown = true, .count = 1};
        REQUIRE(loaded, LoadedScene::build(scene, &loadedSample("crowd")));
        const CrowdCharacter& character = *loaded.crowdAssets()->characters[0];
        const double full = coverageOf(character, character.lods[0]);
        QCOMPARE(character.lods.back().parts[0].mesh, std::ssize(character.vat->mesh->meshes));
        for (const Lod& lod : character.lods) {
            if (lod.parts[0].mesh == character.lods.back().parts[0].mesh) {
                QCOMPARE_LT(std::abs(coverageOf(character, lod) / full - 1), 0.1);
            }
        }
    }

    void aFarCrowdOfKnightsKeepsItsColour() {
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
