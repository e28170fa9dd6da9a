#include "render/renderer/crossover.h"

#include "core/base/reject.h"
#include "core/base/stopwatch.h"
#include "core/base/versions.h"
#include "render/renderer/frame_drawer.h"

#include <QCryptographicHash>
#include <QSettings>
#include <QStandardPaths>

namespace rigkiln::gpu {

namespace {

constexpr int cells = 8;      ///< The number of cells across the patch.
constexpr int pixels = 320;   ///< The number of pixels across the picture.
constexpr float longest = 32; ///< The longest edge that is tried, in pixels.

/// Deltas that are all zero. A device plays them at the cost of any others.
class StillEncoding final : public Encoding {
public:
    StillEncoding() : Encoding({.storesDeltas = true}) {}

    [[nodiscard]] int usedTexels(const VatDescriptor& descriptor) const override { return descriptor.vertexCount; }

    [[nodiscard]] PosedVertex play(const Vat& /*vat*/, const Mesh& mesh, int vertex,
                                   const FrameBlend& /*blend*/) const override {
        return {mesh.positions[vertex], mesh.normals[vertex]};
    }
};

/// A character that is a level square of side 1, and stands still.
CrowdCharacter stillSquare() {
    static const StillEncoding encoding;
    static const TexelConvention convention{.hasUnitNormals = false};
    constexpr VatLayout layout{(cells + 1) * (cells + 1), 1};
    Mesh mesh;
    for (std::uint32_t i = 0; std::cmp_less(i, layout.width); ++i) {
        const glm::ivec2 at(i % (cells + 1), i / (cells + 1));
        mesh.positions.push_back(glm::vec3(at.x, 0, at.y) / float{cells} - glm::vec3(0.5f, 0, 0.5f));
        mesh.normals.emplace_back(0, 1, 0);
        mesh.lookups.push_back(layout.lookupUv(static_cast<int>(i)));
        if (at.x < cells && at.y < cells) {
            mesh.indices.insert(mesh.indices.end(), {i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2});
        }
    }
    bindRigidly(mesh);
    const auto vat = std::make_shared<Vat>();
    vat->descriptor = {.convention = &convention,
                       .encoding = &encoding,
                       .vertexCount = layout.width,
                       .layout = layout,
                       .lookups = layout,
                       .clips = {{.frames = {0, 2}, .bounds = boundsOf(mesh.positions)}}};
    vat->mesh = std::make_shared<Rig>(Rig{.nodes = {Node()}, .meshes = {mesh}, .materials = {Material()}});
    vat->positions = vat->normals = QByteArray(2 * static_cast<qsizetype>(vat->descriptor.frameBytes()), 0);
    return {.vat = vat, .clips = {0}, .textures = std::make_shared<std::vector<MipChain>>()};
}

/// Returns the shortest time of a frame, in seconds, on the hardware path and in compute.
glm::dvec2 timeBothPaths(FrameDrawer& drawer, Frame frame) {
    glm::dvec2 minimum(1e9);
    for (int round = 0; round < 6; ++round) {
        frame.crowd().crossover = round % 2 == 0 ? 0 : 2 * longest;
        const Stopwatch clock;
        drawer.prepare(frame);
        drawer.drawAndWait(frame);
        minimum[round % 2] = std::min(minimum[round % 2], clock.seconds());
    }
    return minimum;
}

float measure(Device& device) {
    const std::shared_ptr<const CrowdAssets> crowdAssets = makeCrowdAssets({makeCrowdCharacter(stillSquare(), false)});
    FrameDrawer drawer(device);
    float crossover = 0;
    for (const float edge : {1.0f, 2.0f, 4.0f, 8.0f, 16.0f, longest}) {
        // Enough triangles to outweigh a frame's fixed costs, and fewer of the larger, which pile up in depth.
        const float triangles = (device.isSoftware() ? 5e4f : 4e6f) / std::max(edge * edge / 16, 1.0f);
        const int count = std::max(static_cast<int>(triangles) / (2 * cells * cells), 1);
        const float across = pixels / (cells * edge); // The width of the view, in patches.
        const CrowdSettings settings{.count = count,
                                     .spacing = (across - 1) / std::ceil(std::sqrt(static_cast<float>(count)))};
        const Camera camera{.distance = 10 * across, .yaw = 0, .pitch = glm::radians(89.0f), .fieldOfView = 0.1f};
        const Box subject{glm::vec3(-across), glm::vec3(across)};
        Frame frame{.size = glm::ivec2(pixels),
                    .view = makeView(camera, glm::ivec2(pixels), subject),
                    .lighting = makeLighting({}, builtInSky(BuiltInSky::Studio), 1),
                    .rig = crowdAssets->rig,
                    .materials = crowdAssets->rig->materials,
                    .textures = crowdAssets->textures};
        frame.subject = CrowdFrame{.crowdAssets = crowdAssets, .crowd = placeCharacters(*crowdAssets, settings, 1)};
        frame.look.occlusion = 0;
        const glm::dvec2 full = timeBothPaths(drawer, frame);
        frame.crowd().crowd.count = 1;
        const glm::dvec2 own = full - timeBothPaths(drawer, frame); // Leave out a frame's fixed costs.
        qDebug("edges of %g pixels take %.2f ms on the hardware path and %.2f ms in compute", edge, 1000 * own[0],
               1000 * own[1]);
        if (own[1] < own[0]) {
            crossover = 1.5f * edge; // This is about halfway to the next edge tried.
        }
    }
    return std::max(crossover,
                    0.5f); // Under that, nearly every triangle misses every pixel, which compute finds cheaply.
}

} // namespace

float crossoverOf(Device& device) {
    QSettings cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/rigkiln/crossovers.ini",
                    QSettings::IniFormat);
    const std::string name = formatted("{} {} {}", programVersion(), device.rhi().backendName(), device.name());
    const QString key = QCryptographicHash::hash(QByteArrayView(name), QCryptographicHash::Sha1).toHex();
    if (const float kept = cache.value(key).toFloat(); kept > 0 && kept <= 2 * longest) {
        return kept;
    }
    const float measured = measure(device);
    cache.setValue(key, double{measured});
    return measured;
}

} // namespace rigkiln::gpu
