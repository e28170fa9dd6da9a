#include "core/assets/formats/finish.h"
#include "core/assets/formats/locate.h"
#include "core/assets/formats/md5/reader.h"
#include "core/assets/formats/md5/tokens.h"
#include "core/base/maths.h"
#include "core/base/reject.h"

namespace rigkiln::md5 {
namespace {

/// Vertices may share weights, so a small file could otherwise ask for any amount of memory.
constexpr std::size_t maxUsesOfAWeight = 256;

/// Adds the joints' nodes. Returns each joint's bind pose in the file's space.
std::vector<glm::mat4> readJoints(Tokens& tokens, int count, Rig& rig) {
    std::vector<glm::mat4> binds;
    std::vector<Transform> poses;
    tokens.expect("joints");
    tokens.expect("{");
    for (int i = 0; i < count; ++i) {
        Node node{.name = tokens.name(), .parent = tokens.integer(-1, i - 1) + 1};
        const Transform pose{tokens.vector(), rotationOf(tokens.vector())};
        const Transform parent = node.parent == 0 ? Transform() : poses[node.parent - 1];
        const glm::quat toParent = glm::conjugate(parent.rotation);
        node.rest = {toParent * (pose.translation - parent.translation), toParent * pose.rotation};
        rig.nodes.push_back(std::move(node));
        poses.push_back(pose);
        binds.push_back(pose.matrix());
    }
    tokens.expect("}");
    return binds;
}

/// Fills the UVs. Returns each vertex's first weight and count.
std::vector<glm::ivec2> readVertices(Tokens& tokens, Mesh& mesh) {
    constexpr int any = std::numeric_limits<int>::max() / 2;
    std::vector<glm::ivec2> ranges;
    const int count = tokens.count("numverts");
    checkVertexCount(count);
    for (int i = 0; i < count; ++i) {
        tokens.numbered("vert", i);
        tokens.expect("(");
        mesh.uvs.push_back({tokens.number(), tokens.number()}); // NOLINT(modernize-use-emplace): braces fix the order.
        tokens.expect(")");
        const int first = tokens.integer(0, any);
        ranges.emplace_back(first, tokens.integer(0, any));
    }
    return ranges;
}

void readTriangles(Tokens& tokens, Mesh& mesh) {
    const auto corner = [&] {
        return static_cast<std::uint32_t>(tokens.integer(0, static_cast<int>(mesh.uvs.size()) - 1));
    };
    for (int i = 0, count = tokens.count("numtris"); i < count; ++i) {
        tokens.numbered("tri", i);
        const std::array clockwise{corner(), corner(), corner()};
        mesh.indices.insert(mesh.indices.end(), clockwise.rbegin(), clockwise.rend());
    }
}

void readWeights(Tokens& tokens, std::span<const glm::ivec2> ranges, std::span<const glm::mat4> binds, Mesh& mesh) {
    std::vector<std::pair<Influence, glm::vec3>> weights;
    for (int i = 0, count = tokens.count("numweights"); i < count; ++i) {
        tokens.numbered("weight", i);
        const Influence influence{static_cast<std::uint32_t>(tokens.integer(0, static_cast<int>(binds.size()) - 1)),
                                  tokens.number()};
        weights.emplace_back(influence, tokens.vector());
    }
    for (const glm::ivec2 range : ranges) {
        if (range.y == 0 || range.x + range.y > std::ssize(weights) ||
            mesh.points.size() > maxUsesOfAWeight * (weights.size() + ranges.size())) {
            tokens.fault(formatted("vertex {} of this mesh takes {} weights from number {}, and there are {}",
                                   mesh.positions.size(), range.y, range.x, weights.size()));
        }
        glm::vec3& position = mesh.positions.emplace_back(0);
        for (const auto& [influence, point] : std::span(weights).subspan(range.x, range.y)) {
            position += influence.weight * transformPoint(binds[influence.joint], point);
            mesh.influences.items.push_back(influence);
            mesh.points.push_back(point);
        }
        mesh.influences.endVertex();
    }
}

/// The file has no normals. These are smooth across UV seams, and in each vertex's first joint's space.
void makeNormals(std::span<const glm::mat4> binds, Mesh& mesh) {
    const std::vector<std::uint32_t> twins = firstAtSamePlace(mesh.positions);
    const std::vector<glm::vec3> own = smoothNormals(mesh.positions, mesh.indices);
    // At each place, the sum of those that face as the first one does, and of the rest: the backs of a sheet.
    std::vector<std::array<glm::vec3, 2>> sums(own.size());
    const auto sumOf = [&](std::size_t i) -> glm::vec3& {
        return sums[twins[i]][glm::dot(own[i], own[twins[i]]) < -0.5f ? 1 : 0];
    };
    for (std::size_t i = 0; i < own.size(); ++i) {
        sumOf(i) += own[i];
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
        mesh.normals.push_back(unitOr(sumOf(i), own[i]) * glm::mat3(binds[mesh.influences.of(i)[0].joint]));
    }
}

} // namespace

Rig readMesh(const Path& file) {
    Tokens tokens(orReject(readFile(file)));
    Rig rig{.nodes = {uprightRoot()}, .fileUp = UpAxis::Z};
    const int jointCount = tokens.count("numJoints");
    const int meshCount = tokens.count("numMeshes");
    const std::vector<glm::mat4> binds = readJoints(tokens, jointCount, rig);
    for (int i = 0; i < meshCount; ++i) {
        tokens.expect("mesh");
        tokens.expect("{");
        tokens.expect("shader");
        const std::string shader = tokens.name();
        Mesh mesh{.name = shader.empty() ? formatted("mesh {}", i) : shader.substr(shader.find_last_of("/\\") + 1)};
        const std::vector<glm::ivec2> ranges = readVertices(tokens, mesh);
        readTriangles(tokens, mesh);
        readWeights(tokens, ranges, binds, mesh);
        tokens.expect("}");
        if (mesh.indices.empty()) {
            continue;
        }
        makeNormals(binds, mesh);
        for (const glm::mat4& bind : binds) {
            mesh.joints.push_back({static_cast<int>(mesh.joints.size()) + 1, glm::inverse(bind)});
        }
        mesh.material = materialForImage(rig, file.parent_path(), shader);
        if (rig.materials[mesh.material].baseColourTexture < 0 && !shader.empty()) {
            rig.note("missing-texture", formatted("shader \"{}\" has no image of its name beside the mesh", shader));
        }
        rig.meshes.push_back(std::move(mesh));
    }
    tokens.expectEnd();
    return rig;
}

} // namespace rigkiln::md5
