#include "tests/support/rigs.h"

#include "core/base/reject.h"

#include <map>

namespace rigkiln::test {
namespace {

Mesh randomMesh(Random& random, RigSize size) {
    Mesh mesh{.name = "scattered"};
    for (int joint = 0; joint < size.joints; ++joint) {
        mesh.joints.push_back({joint, Transform{random.vector(), random.rotation()}.matrix()});
    }
    for (int vertex = 0; vertex < size.vertices; ++vertex) {
        mesh.positions.push_back(random.vector());
        mesh.normals.push_back(glm::normalize(random.vector()));
        mesh.indices.insert(mesh.indices.end(), {static_cast<std::uint32_t>(vertex), 0, 1});
        const int count = 1 + random.below(size.influences);
        float left = 1;
        for (int k = 0; k < count; ++k) {
            const float weight = k + 1 == count ? left : left * random.between(0.1f, 0.7f);
            mesh.influences.items.push_back({static_cast<std::uint32_t>(random.below(size.joints)), weight});
            left -= weight;
        }
        mesh.influences.endVertex();
        for (int target = 0; target < size.morphs; ++target) {
            if (random.below(3) == 0) {
                mesh.morphDeltas.items.push_back(
                    {static_cast<std::uint32_t>(target), random.vector(0.2f), random.vector(0.2f)});
            }
        }
        mesh.morphDeltas.endVertex();
    }
    mesh.morphTargets.resize(size.morphs);
    mesh.dualWeight = std::array{0.0f, 0.0f, 1.0f, 0.3f}[size.method % 4];
    for (int i = 0; i < size.vertices && size.method % 4 == 3; ++i) {
        mesh.dualMask.push_back(static_cast<float>(i % 5) / 4);
    }
    for (Influence& influence : mesh.influences.items) {
        if (size.method % 4 != 1) {
            break;
        }
        influence.weight *= static_cast<float>(random.below(4)) / 2;
        mesh.points.push_back(random.vector());
    }
    return mesh;
}

Channel randomChannel(Random& random, int target, Property property, int width, float duration) {
    Channel channel{.target = target, .property = property, .width = width, .times = {0, 0.4f * duration, duration}};
    for (int i = 0; i < 3 * width; ++i) {
        channel.values.push_back(random.between(-1, 1));
    }
    return channel;
}

} // namespace

Rig randomRig(unsigned seed, RigSize size) {
    Random random(seed);
    Rig rig{.name = "random", .materials = {{}}};
    for (int node = 0; node < size.joints; ++node) {
        rig.nodes.push_back({formatted("joint {}", node),
                             node == 0 ? -1 : random.below(std::min(node, 8)),
                             {random.vector(), random.rotation(), 1.0f + random.vector(0.3f)}});
    }
    for (int mesh = 0; mesh < size.meshes; ++mesh) {
        rig.meshes.push_back(randomMesh(random, size));
    }
    for (const auto& [name, duration] : {std::pair{"short", 0.8f}, {"long", 1.375f}}) {
        Clip& clip = rig.clips.emplace_back(name, duration);
        for (int node = 0; node < size.joints; ++node) {
            clip.channels.push_back(randomChannel(random, node, Property::Rotation, 4, duration));
            clip.channels.push_back(randomChannel(random, node, Property::Translation, 3, duration));
        }
        for (int mesh = 0; mesh < size.meshes && size.morphs > 0; ++mesh) {
            clip.channels.push_back(randomChannel(random, mesh, Property::MorphWeights, size.morphs, duration));
        }
    }
    return rig;
}

void setMorph(Mesh& mesh, const std::vector<glm::vec3>& offsets) {
    std::vector<VertexDelta> deltas;
    for (std::uint32_t vertex = 0; vertex < offsets.size(); ++vertex) {
        if (offsets[vertex] != glm::vec3(0)) {
            deltas.push_back({vertex, offsets[vertex]});
        }
    }
    setMorphDeltas(mesh, {&deltas, 1});
}

Rig squareRig() {
    Mesh mesh{.name = "square",
              .indices = {0, 1, 2, 0, 2, 3},
              .positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
              .normals = std::vector(4, glm::vec3(0, 0, 1)),
              .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
    bindRigidly(mesh);
    return {.name = "square", .nodes = {{.name = "root"}}, .meshes = {mesh}, .materials = {{}}};
}

LoadedScene loadRig(Rig rig, const Scene& scene) {
    return orReject(LoadedScene::build(scene, assetOf(std::move(rig))));
}

const LoadedScene& loadedSample(std::string_view name) {
    static std::map<std::string, LoadedScene, std::less<>> loaded;
    if (!loaded.contains(name)) {
        loaded.emplace(name, orReject(LoadedScene::build(orReject(sceneFor(formatted("sample:{}", name))))));
    }
    return loaded.find(name)->second;
}

std::vector<Path> knownRigFolders() {
    std::vector<Path> folders;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(toPath(qEnvironmentVariable("RIGKILN_RIGS")), error)) {
        if (isFile(entry.path() / "expected.json")) {
            folders.push_back(entry.path());
        }
    }
    std::ranges::sort(folders);
    return folders;
}

} // namespace rigkiln::test
