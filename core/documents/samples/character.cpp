#include "core/documents/samples/character.h"

#include "core/assets/rig/mip_chain.h"
#include "core/assets/rig/pose.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/srgb.h"
#include "core/documents/samples/body.h"
#include "core/documents/samples/skeleton.h"

namespace rigkiln {
namespace {

enum Finish { Flesh, Hair, Eyes, Jumper, Scarf, Trousers, Boots };

struct Part {
    std::string_view name;
    Clay (*shape)();
    Finish finish;
    float cell; ///< The size of a cell of the sampling grid, in metres.
    int triangles;
    float softness = 0.012f;
};

constexpr std::array parts{
    Part{"head", figure::head, Flesh, 0.004f, 3000},
    Part{"hair", figure::hair, Hair, 0.004f, 2400},
    Part{"eyes", figure::eyes, Eyes, 0.0015f, 320},
    Part{"brows and mouth", figure::browsAndMouth, Hair, 0.0015f, 400},
    Part{"hands", figure::hands, Flesh, 0.0042f, 2800, 0.008f},
    Part{"jumper", figure::jumper, Jumper, 0.008f, 5000, 0.018f},
    Part{"scarf", figure::scarf, Scarf, 0.004f, 1200},
    Part{"trousers", figure::trousers, Trousers, 0.009f, 3600, 0.016f},
    Part{"boots", figure::boots, Boots, 0.006f, 2400},
};
constexpr int eyesPart = 2;

// The heights that the top and the bottom of the jumper's texture are at.
constexpr float jumperTop = 1.5f;
constexpr float jumperBottom = 0.9f;

Material plain(std::string name, QRgb colour, float roughness) {
    const std::array<float, 256>& linear = byteValues(true);
    return {.name = std::move(name),
            .baseColour = {linear[qRed(colour)], linear[qGreen(colour)], linear[qBlue(colour)], 1},
            .roughness = roughness};
}

/// Returns the materials, in the order of Finish.
std::vector<Material> finishes() {
    return {plain("skin", 0xdba27e, 0.55f),   plain("hair", 0x46291c, 0.55f), plain("eyes", 0x17110f, 0.2f),
            plain("jumper", 0xffffff, 0.85f), plain("scarf", 0x2b9c96, 0.8f), plain("trousers", 0x36496b, 0.85f),
            plain("boots", 0x6b4026, 0.45f)};
}

Texture stripes() {
    constexpr int rows = 512;
    QImage image(4, rows, QImage::Format_RGB32);
    for (int y = 0; y < rows; ++y) {
        const float height = glm::mix(jumperTop, jumperBottom, (static_cast<float>(y) + 0.5f) / rows);
        const auto within = [&](float low, float high) { return height > low && height < high; };
        QRgb colour = within(0, 0.985f) ? 0xb8481c : 0xe2632a;
        if (within(1.245f, 1.295f) || within(1.218f, 1.231f)) {
            colour = 0xf4e6cd;
        }
        std::fill_n(reinterpret_cast<QRgb*>(image.scanLine(y)), image.width(), 0xff000000 | colour);
    }
    return {.name = "stripes", .encoded = encodePng(image), .wrapV = Wrap::Clamp};
}

/// The stripes run around the body by height, and around the sleeves by the distance from the shoulder.
void mapJumper(Mesh& mesh) {
    const glm::vec3 shoulder = figure::placeOf(figure::UpperArm);
    const glm::vec3 arm = glm::normalize(figure::placeOf(figure::Forearm) - shoulder);
    for (int i = 0; i < mesh.vertexCount(); ++i) {
        const glm::vec3 p = mesh.positions[i];
        float sleeve = 0;
        for (const Influence& influence : mesh.influences.of(i)) {
            sleeve += influence.joint >= figure::UpperArm ? influence.weight : 0;
        }
        const float along = glm::dot(glm::vec3(std::abs(p.x), p.y, p.z) - shoulder, arm);
        const float height = glm::mix(p.y, shoulder.y - 1.08f * along, sleeve);
        mesh.uvs.emplace_back(0.5f + p.x, (jumperTop - height) / (jumperTop - jumperBottom));
    }
}

void addBlink(Mesh& eyes) {
    std::vector<VertexDelta> shut(eyes.positions.size());
    for (std::uint32_t i = 0; i < shut.size(); ++i) {
        shut[i] = {i, {0, 0.85f * (figure::eyeLevel - 0.004f - eyes.positions[i].y), 0}};
    }
    eyes.morphTargets = {{.name = "blink"}};
    setMorphDeltas(eyes, {&shut, 1});
}

/// Builds the figure's rig. `detail` scales the number of triangles.
Rig makeFigure(float detail) {
    Rig rig{.nodes = figure::makeSkeleton(),
            .materials = finishes(),
            .textures = {stripes()},
            .clips = figure::makeGaits(eyesPart)};
    rig.materials[Jumper].baseColourTexture = 0;
    std::vector<Joint> joints;
    for (const glm::mat4& world : worldMatrices(rig, restPose, 0)) {
        joints.push_back({static_cast<int>(joints.size()), glm::inverse(world)});
    }
    rig.meshes.resize(parts.size());
    parallelEach(parts.size(), [&](std::size_t i) {
        const Part& part = parts[i];
        const Clay clay = part.shape();
        Mesh& mesh = rig.meshes[i];
        mesh = clay.surface(part.cell, std::max(48, static_cast<int>(detail * static_cast<float>(part.triangles))));
        clay.skin(mesh, part.softness);
        mesh.name = part.name;
        mesh.material = part.finish;
        mesh.joints = joints;
        if (part.finish == Jumper) {
            mapJumper(mesh);
        }
    });
    addBlink(rig.meshes[eyesPart]);
    return rig;
}

} // namespace

Rig makeCharacter() {
    return makeFigure(1);
}

Rig makeCrowdCharacter() {
    return makeFigure(0.11f);
}

Rig makeBusts() {
    Rig rig{.materials = finishes(), .clips = {{.name = "turn", .duration = 8}}};
    rig.materials.resize(Eyes + 1);
    rig.materials.push_back(rig.materials[Flesh]);
    rig.materials[Flesh].name = "plain skin";
    rig.materials.back().name = "scattering skin";
    std::array pieces{Part{"bust", figure::bust, Flesh, 0.0025f, 24'000}, parts[1], parts[2], parts[3]};
    std::array<Mesh, pieces.size()> shapes;
    parallelEach(pieces.size(),
                 [&](std::size_t i) { shapes[i] = pieces[i].shape().surface(pieces[i].cell, pieces[i].triangles); });
    for (const int node : {0, 1}) {
        const std::string side = node == 0 ? "left" : "right";
        rig.nodes.push_back({.name = side,
                             .rest = {.translation = glm::vec3(0.3f, 0, -0.16f) * (static_cast<float>(node) - 0.5f) -
                                                     glm::vec3(0, figure::bustFoot, 0)}});
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            Mesh& mesh = rig.meshes.emplace_back(shapes[i]);
            mesh.name = formatted("{} {}", side, pieces[i].name);
            mesh.node = node;
            mesh.material = i == 0 && node == 0 ? Eyes + 1 : pieces[i].finish;
            bindRigidly(mesh);
        }
        Channel& turn = rig.clips[0].channels.emplace_back(node, Property::Rotation, Interpolation::Linear, 4);
        for (int key = 0; key <= 32; ++key) {
            const float half = 0.3f + 0.4f * std::sin(pi * static_cast<float>(key) / 16);
            turn.times.push_back(static_cast<float>(key) / 4);
            turn.values.insert(turn.values.end(), {0, std::sin(half), 0, std::cos(half)});
        }
    }
    return rig;
}

} // namespace rigkiln
