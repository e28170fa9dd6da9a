#include "core/assets/formats/gltf/reader.h"

#include "core/assets/formats/finish.h"
#include "core/assets/formats/gltf/accessor.h"
#include "core/assets/formats/gltf/animations.h"
#include "core/assets/formats/gltf/limits.h"
#include "core/assets/formats/gltf/node_extensions.h"
#include "core/assets/formats/gltf/primitive.h"
#include "core/assets/formats/gltf/spring_bones.h"
#include "core/assets/rig/pose.h"
#include "core/base/reject.h"

#include <glm/gtc/type_ptr.hpp>

namespace rigkiln::gltf {
namespace {

Node readNode(const Json& description, int index) {
    Node node{.name = description["name"].textOr(formatted("node {}", index))};
    if (description["matrix"].present()) {
        node.matrix = glm::make_mat4(description["matrix"].numbers(16).data());
        node.rest = decompose(*node.matrix);
        return node;
    }
    const glm::vec4 q = description["rotation"].vec4Or({0, 0, 0, 1});
    node.rest = {.translation = description["translation"].vec3Or(glm::vec3(0)),
                 .rotation = glm::normalize(glm::quat(q.w, q.x, q.y, q.z)),
                 .scale = description["scale"].vec3Or(glm::vec3(1))};
    return node;
}

/// Adds the nodes, parents first. Returns the rig's node for each of the file's.
std::vector<int> readNodes(Document& document, Rig& rig) {
    const std::vector<Json>& descriptions = document.list("nodes");
    const auto count = static_cast<int>(descriptions.size());
    std::vector<int> parents(count, -1);
    for (int i = 0; i < count; ++i) {
        for (const Json& child : descriptions[i]["children"].items()) {
            if (std::exchange(parents[child.index(count)], i) >= 0) {
                reject("node {} has more than one parent", child.index(count));
            }
        }
    }
    std::vector<int> placed(count, -1);
    for (int i = 0; i < count; ++i) {
        std::vector<int> ancestry;
        for (int at = i; at >= 0 && placed[at] < 0; at = parents[at]) {
            if (std::ssize(ancestry) == count) {
                reject("node {} is its own ancestor", at);
            }
            ancestry.push_back(at);
        }
        for (; !ancestry.empty(); ancestry.pop_back()) {
            const int at = ancestry.back();
            placed[at] = static_cast<int>(rig.nodes.size());
            rig.nodes.push_back(readNode(descriptions[at], at));
            rig.nodes.back().parent = parents[at] < 0 ? -1 : placed[parents[at]];
        }
    }
    return placed;
}

/// Whether the default scene contains each of the rig's nodes. Without scenes, all count.
std::vector<bool> nodesInScene(Document& document, std::span<const int> nodes, const Rig& rig) {
    const std::vector<Json>& scenes = document.list("scenes");
    std::vector<bool> shown(nodes.size(), scenes.empty());
    if (!scenes.empty()) {
        const Json chosen = document.root()["scene"];
        for (const Json& root : scenes[chosen.present() ? chosen.index(scenes.size()) : 0]["nodes"].items()) {
            shown[nodes[root.index(nodes.size())]] = true;
        }
    }
    for (std::size_t i = 0; i < shown.size(); ++i) {
        shown[i] = shown[i] || (rig.nodes[i].parent >= 0 && shown[rig.nodes[i].parent]);
    }
    return shown;
}

std::vector<Joint> readSkin(Document& document, const Json& skin, std::span<const int> nodes) {
    std::vector<Joint> joints;
    for (const Json& joint : skin["joints"].items()) {
        joints.push_back({.node = nodes[joint.index(nodes.size())]});
    }
    if (joints.empty()) {
        reject("{} has no joints", skin.place());
    }
    if (skin["inverseBindMatrices"].present()) {
        const Accessor accessor(document, skin["inverseBindMatrices"]);
        accessor.require(16);
        const std::vector<float> numbers = accessor.floats();
        if (numbers.size() < 16 * joints.size()) {
            reject("{} has {} inverse bind matrices for {} joints", skin.place(), numbers.size() / 16, joints.size());
        }
        for (std::size_t i = 0; i < joints.size(); ++i) {
            joints[i].inverseBind = glm::make_mat4(&numbers[16 * i]);
        }
    }
    return joints;
}

void describeMorphTargets(const Json& node, const Json& source, Mesh& mesh) {
    const std::vector<Json> weights = (node["weights"].present() ? node : source)["weights"].items();
    // "extras" may hold anything; target names there are a convention.
    const Json extras = source["extras"];
    const std::vector<Json> names = extras.isObject() ? extras["targetNames"].items() : std::vector<Json>();
    for (std::size_t i = 0; i < mesh.morphTargets.size(); ++i) {
        MorphTarget& target = mesh.morphTargets[i];
        target.restWeight = i < weights.size() ? weights[i].number() : 0;
        target.name = i < names.size() && names[i].isText() ? names[i].text() : target.name;
    }
}

/// Each node gets its own copy of its mesh, since it may have its own skin and morph weights. Returns the copies.
std::vector<int> addMeshes(Document& document, int fileNode, std::span<const int> nodes,
                           std::span<const MaterialUvs> mappings, Rig& rig) {
    const Json& node = document.list("nodes")[fileNode];
    const Json& source = document.follow("meshes", node["mesh"]);
    const std::string name = node["name"].textOr(source["name"].textOr(rig.nodes[nodes[fileNode]].name));
    std::vector<int> holders = addInstanceNodes(document, node, nodes[fileNode], rig);
    holders.resize(std::max<std::size_t>(holders.size(), 1), nodes[fileNode]);
    std::vector<int> added;
    const std::vector<Json> primitives = source["primitives"].items();
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        std::optional<Mesh> mesh = readPrimitive(document, primitives[i], mappings);
        if (!mesh) {
            rig.note("not-triangles", formatted("mesh \"{}\" has points or lines, which are left out", name));
            continue;
        }
        mesh->name = primitives.size() == 1 ? name : formatted("{}.{}", name, i);
        if (node["skin"].present() && !mesh->influences.items.empty()) {
            mesh->joints = readSkin(document, document.follow("skins", node["skin"]), nodes);
        }
        describeMorphTargets(node, source, *mesh);
        for (const int holder : holders) {
            added.push_back(static_cast<int>(rig.meshes.size()));
            rig.meshes.emplace_back(holder == holders.back() ? std::move(*mesh) : *mesh).node = holder;
        }
    }
    return added;
}

/// A mirrored node reverses the winding of its mesh, even where a skin sets the node's transform aside. Where the
/// joints mirror the mesh too, finishRig reverses it.
void windMirroredSkins(Rig& rig) {
    const std::vector<glm::mat4> world = worldMatrices(rig, restPose, 0);
    for (Mesh& mesh : rig.meshes) {
        if (!mesh.joints.empty() && glm::determinant(world[mesh.node]) < 0 &&
            glm::determinant(world[mesh.joints[0].node] * mesh.joints[0].inverseBind) > 0) {
            turnInsideOut(mesh);
        }
    }
}

} // namespace

Rig read(const Path& file) {
    Document document(file);
    Rig rig;
    const std::vector<int> nodes = readNodes(document, rig);
    const std::vector<bool> shown = nodesInScene(document, nodes, rig);
    std::vector<int> meshNodes;
    for (int i = 0; i < std::ssize(nodes); ++i) {
        if (!document.list("nodes")[i]["mesh"].present()) {
            continue;
        }
        if (shown[nodes[i]]) {
            meshNodes.push_back(i);
        } else {
            rig.note("outside-scene", "meshes outside the file's default scene are left out");
        }
    }
    checkLimits(document, meshNodes);
    document.linkFiles(rig);
    const std::vector<MaterialUvs> mappings = readMaterials(document, rig);
    std::vector<std::vector<int>> meshes(nodes.size());
    for (const int node : meshNodes) {
        stopIfCancelled();
        meshes[node] = addMeshes(document, node, nodes, mappings, rig);
    }
    windMirroredSkins(rig);
    readConstraints(document, nodes, rig);
    readSpringBones(document, nodes, rig);
    readAnimations(document, nodes, meshes, rig);
    return rig;
}

} // namespace rigkiln::gltf
