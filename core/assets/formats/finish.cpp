#include "core/assets/formats/finish.h"

#include "core/assets/rig/mip_chain.h"
#include "core/assets/rig/pose.h"
#include "core/assets/rig/skinning.h"
#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <algorithm>

namespace rigkiln {
namespace {

struct Limit {
    std::int64_t RigCounts::* count;
    std::string_view noun;
    std::int64_t limit;
};

constexpr std::array<Limit, 6> limits{{{&RigCounts::vertices, "vertices", maxVertices},
                                       {&RigCounts::meshes, "meshes", 100'000},
                                       {&RigCounts::triangles, "triangles", 50'000'000},
                                       {&RigCounts::influences, "skin weights", 256'000'000},
                                       {&RigCounts::morphDeltas, "morph offsets", 250'000'000},
                                       {&RigCounts::keyValues, "numbers in its keys", 500'000'000}}};

RigCounts sizeOf(const Rig& rig) {
    RigCounts size;
    for (const Mesh& mesh : rig.meshes) {
        size += {1, mesh.vertexCount(), mesh.triangleCount(), std::ssize(mesh.influences.items),
                 std::ssize(mesh.morphDeltas.items)};
    }
    for (const Clip& clip : rig.clips) {
        for (const Channel& channel : clip.channels) {
            size.keyValues += std::ssize(channel.times) + std::ssize(channel.values);
        }
    }
    return size;
}

/// Weights stored in eight bits sum to 1 within about this much.
constexpr float weightSumTolerance = 0.02f;

template <class Vector>
void checkFinite(const Mesh& mesh, const std::vector<Vector>& values, std::string_view what) {
    const auto bad = std::ranges::find_if_not(values, [](const Vector& value) { return isFinite(value); });
    if (bad != values.end()) {
        reject("mesh \"{}\": the {} of vertex {} is not a finite number", mesh.name, what, bad - values.begin());
    }
}

/// Exporters write NaN for the normals and tangents of degenerate faces, which no one sees.
template <class Vector>
void zeroNonFinite(std::vector<Vector>& values) {
    std::ranges::replace_if(values, [](const Vector& value) { return !isFinite(value); }, Vector(0));
}

void checkGeometry(const Mesh& mesh) {
    checkFinite(mesh, mesh.positions, "position");
    checkFinite(mesh, mesh.uvs, "UV");
    checkFinite(mesh, mesh.colours, "colour");
    for (const std::uint32_t index : mesh.indices) {
        if (index >= mesh.positions.size()) {
            reject("mesh \"{}\": a triangle uses vertex {}, but there are only {}", mesh.name, index,
                   mesh.positions.size());
        }
    }
    for (const MorphDelta& delta : mesh.morphDeltas.items) {
        if (!isFinite(delta.position) || !isFinite(delta.normal)) {
            reject("mesh \"{}\": morph target {} holds a number that is not finite", mesh.name, delta.target);
        }
    }
    for (const Joint& joint : mesh.joints) {
        if (!isFinite(joint.inverseBind)) {
            reject("mesh \"{}\": an inverse bind matrix holds a number that is not finite", mesh.name);
        }
    }
}

RigLocation locationOf(const Rig& rig, const Mesh& mesh, int vertex) {
    return {.mesh = static_cast<int>(&mesh - rig.meshes.data()), .vertex = vertex};
}

void checkInfluence(const Mesh& mesh, int vertex, const Influence& influence) {
    if (!(influence.weight >= 0) || !std::isfinite(influence.weight)) {
        reject("mesh \"{}\": vertex {} has the weight {}; weights must be finite and not negative", mesh.name, vertex,
               influence.weight);
    }
    if (influence.joint >= mesh.joints.size()) {
        reject("mesh \"{}\": vertex {} uses joint {}, but its skin has only {}", mesh.name, vertex, influence.joint,
               mesh.joints.size());
    }
}

/// Drops zero weights, makes the rest sum to 1, and puts the heaviest first. A vertex with no weight follows the first
/// joint that it lists, or else the mesh's own node.
void normaliseWeights(Rig& rig, Mesh& mesh) {
    PerVertex<Influence> kept;
    const auto ownNode = static_cast<std::uint32_t>(mesh.joints.size());
    bool usesOwnNode = false;
    std::vector<int> unweighted;
    std::vector<int> unnormalised;
    double worstSum = 1;
    for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
        const std::span<const Influence> given = mesh.influences.of(vertex);
        double sum = 0;
        for (const Influence& influence : given) {
            if (influence.weight != 0) {
                checkInfluence(mesh, vertex, influence);
                sum += influence.weight;
            }
        }
        for (const Influence& influence : given) {
            if (influence.weight != 0) {
                kept.items.push_back({influence.joint, static_cast<float>(influence.weight / sum)});
            }
        }
        std::ranges::stable_sort(kept.items.begin() + kept.first.back(), kept.items.end(), std::greater(),
                                 &Influence::weight);
        if (sum == 0) {
            kept.items.push_back({given.empty() ? ownNode : std::min(given[0].joint, ownNode), 1});
            usesOwnNode |= kept.items.back().joint == ownNode;
            unweighted.push_back(vertex);
        } else if (std::abs(sum - 1) > weightSumTolerance) {
            unnormalised.push_back(vertex);
            if (std::abs(sum - 1) > std::abs(worstSum - 1)) {
                worstSum = sum;
                std::swap(unnormalised.front(), unnormalised.back());
            }
        }
        kept.endVertex();
    }
    mesh.influences = std::move(kept);
    if (usesOwnNode) {
        mesh.joints.push_back({.node = mesh.node});
    }
    if (!unweighted.empty()) {
        rig.note("unweighted-vertices",
                 formatted("mesh \"{}\" has {} with no skin weight", mesh.name,
                           counted(std::ssize(unweighted), "vertex", "vertices")),
                 locationOf(rig, mesh, unweighted[0]));
    }
    if (!unnormalised.empty()) {
        rig.note("unnormalised-weights",
                 formatted("mesh \"{}\": the weights of {} summed to as far from 1 as {:.3g}, and were scaled to 1",
                           mesh.name, counted(std::ssize(unnormalised), "vertex", "vertices"), worstSum),
                 locationOf(rig, mesh, unnormalised[0]));
    }
}

void noteWeightSums(Rig& rig, const Mesh& pointSkin) {
    for (int vertex = 0; vertex < pointSkin.vertexCount(); ++vertex) {
        float sum = 0;
        std::ranges::for_each(pointSkin.influences.of(vertex),
                              [&](const Influence& influence) { sum += influence.weight; });
        if (std::abs(sum - 1) > weightSumTolerance) {
            rig.note("unnormalised-weights",
                     formatted("mesh \"{}\": the weights of vertex {} sum to {}, and are taken as given",
                               pointSkin.name, vertex, sum),
                     locationOf(rig, pointSkin, vertex));
            return;
        }
    }
}

void finishNormals(Mesh& mesh) {
    zeroNonFinite(mesh.normals);
    zeroNonFinite(mesh.tangents);
    std::ranges::for_each(mesh.furtherUvs, zeroNonFinite<glm::vec2>);
    mesh.normals.resize(mesh.positions.size());
    if (std::ranges::contains(mesh.normals, glm::vec3(0))) {
        const std::vector<glm::vec3> made = smoothNormals(mesh.positions, mesh.indices);
        for (std::size_t i = 0; i < made.size(); ++i) {
            mesh.normals[i] = mesh.normals[i] == glm::vec3(0) ? made[i] : mesh.normals[i];
        }
    }
    for (glm::vec3& normal : mesh.normals) {
        normal = unitOr(normal, {0, 1, 0});
    }
}

/// PNG and JPEG go into a bake as they are; any other image has to be decoded, or is lost.
void noteBrokenTextures(Rig& rig) {
    for (const Texture& texture : rig.textures) {
        if (const Result<QImage> image = texture.isPng() || texture.isJpeg() ? QImage() : decodeImage(texture);
            !image) {
            rig.note("broken-texture", image.error().message);
        }
    }
}

/// Scenes refer to meshes and materials by name.
template <class Named>
void makeNamesUnique(std::vector<Named>& things, std::string_view noun) {
    std::vector<std::string> labels = uniqueLabels(namesOf(things), noun);
    for (std::size_t i = 0; i < things.size(); ++i) {
        things[i].name = std::move(labels[i]);
    }
}

void noteInwardNormals(Rig& rig, const Mesh& mesh) {
    double agreement = 0;
    double area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto [a, b, c] = std::tuple(mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]);
        const glm::vec3 front =
            glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
        agreement += glm::dot(front, mesh.normals[a] + mesh.normals[b] + mesh.normals[c]) / 3;
        area += glm::length(front);
    }
    if (agreement < -0.5 * area) {
        rig.note("inward-normals",
                 formatted("mesh \"{}\": its normals point against the fronts of its triangles, so it is lit from the "
                           "wrong side; flip them and export it again",
                           mesh.name),
                 locationOf(rig, mesh, -1));
    }
}

bool isMostlyMirrored(const Mesh& mesh, const MeshPose& rest) {
    std::vector<double> sides(rest.joints.size());
    std::ranges::transform(rest.joints, sides.begin(),
                           [](const glm::mat4& joint) { return glm::sign(glm::determinant(glm::dmat3(joint))); });
    double vote = 0;
    for (const Influence& influence : mesh.influences.items) {
        vote += influence.weight * sides[influence.joint];
    }
    return vote < 0;
}

/// Blanks control characters, which in a name would add lines to reports, or drive the terminal.
void blankControlCharacters(Rig& rig) {
    const auto blank = [](auto& items, auto text) {
        for (auto& item : items) {
            std::ranges::replace_if(item.*text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
        }
    };
    blank(rig.nodes, &Node::name);
    blank(rig.meshes, &Mesh::name);
    blank(rig.materials, &Material::name);
    blank(rig.textures, &Texture::name);
    blank(rig.clips, &Clip::name);
    blank(rig.findings, &Finding::message);
    for (Mesh& mesh : rig.meshes) {
        blank(mesh.morphTargets, &MorphTarget::name);
    }
}

} // namespace

void turnInsideOut(Mesh& mesh) {
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    }
    for (glm::vec4& tangent : mesh.tangents) {
        tangent.w = -tangent.w;
    }
}
RigCounts& RigCounts::operator+=(const RigCounts& other) {
    for (const auto& [count, noun, limit] : limits) {
        this->*count += other.*count;
    }
    return *this;
}

std::int64_t RigCounts::minBytes() const {
    constexpr std::int64_t vector = sizeof(glm::vec3);
    constexpr std::int64_t influence = sizeof(Influence);
    return vertices * 2 * vector + triangles * vector + std::max(influences, vertices) * influence + keyValues * 4;
}

void checkRigCounts(const RigCounts& size) {
    for (const auto& [count, noun, limit] : limits) {
        if (size.*count > limit) {
            reject("it has {} {} or more, and the limit is {}", grouped(size.*count), noun, grouped(limit));
        }
    }
}

void checkVertexCount(std::int64_t count) {
    checkRigCounts({.vertices = count});
}

void checkKeys(const Channel& channel, std::string_view where) {
    const auto finite = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(channel.times, finite) || !std::ranges::all_of(channel.values, finite)) {
        reject("{} has a key that is not a finite number", where);
    }
    if (!std::ranges::is_sorted(channel.times)) {
        reject("{} has keys that go back in time", where);
    }
}

void finishRig(Rig& rig) {
    checkRigCounts(sizeOf(rig));
    const auto defaultMaterial = static_cast<int>(rig.materials.size());
    for (Mesh& mesh : rig.meshes) {
        stopIfCancelled();
        checkGeometry(mesh);
        if (!mesh.isDynamic()) { // The vertices that it has no use for are known by having no normal.
            finishNormals(mesh);
        }
        if (!mesh.isPointSkinned()) {
            noteInwardNormals(rig, mesh);
        }
        if (mesh.isPointSkinned()) {
            orReject(validatePointSkin(mesh));
            noteWeightSums(rig, mesh);
        } else if (mesh.joints.empty()) {
            bindRigidly(mesh);
        } else {
            normaliseWeights(rig, mesh);
        }
        if (mesh.material < 0) {
            mesh.material = defaultMaterial;
            rig.materials.resize(defaultMaterial + 1, {.name = "default"});
        }
    }
    noteBrokenTextures(rig);
    blankControlCharacters(rig);
    makeNamesUnique(rig.meshes, "mesh");
    makeNamesUnique(rig.materials, "material");
    const Pose rest = evaluatePose(rig);
    for (std::size_t i = 0; i < rest.size(); ++i) {
        Mesh& mesh = rig.meshes[i];
        if (!std::ranges::all_of(rest[i].joints, [](const glm::mat4& joint) { return isFinite(joint); })) {
            reject("mesh \"{}\" hangs on a node whose transform is not finite", mesh.name);
        }
        if (isMostlyMirrored(mesh, rest[i])) {
            turnInsideOut(mesh);
        }
    }
}

} // namespace rigkiln
