#include "core/baking/encodings/compact_mesh.h"

#include "core/base/parallel.h"
#include "core/playback/vat/compact_bones.h"

namespace rigkiln {

namespace {

class DynamicPlayer final : public BlockPlayer {
public:
    DynamicPlayer(const Rig& mesh, const VatLayout& lookups, compact::Words words)
        : words_(words), records_(recordAddresses(mesh, lookups)) {
        for (const Mesh& part : mesh.meshes) {
            rest_.append_range(std::views::zip_transform(
                [](glm::vec3 position, glm::vec3 normal) { return PosedVertex{position, normal}; }, part.positions,
                part.normals));
        }
    }

    [[nodiscard]] const FrameBlock& play(const FrameBlock& stored, std::span<FrameBlend> blends,
                                         FrameBlock& scratch) const override {
        const auto viewOf = [&](int frame) {
            const glm::uvec2 halves = stored.texel(0, frame, stored.texels() - 1);
            return compact::FrameView(&words_[halves.x | halves.y << 16]);
        };
        scratch.reshape(static_cast<int>(blends.size()), rest_.size(), false);
        parallelEach(blends.size(), [&](std::size_t index) {
            const auto frame = static_cast<int>(index);
            const FrameBlend blend = std::exchange(blends[frame], {frame, frame, blends[frame].fraction});
            const std::array views{viewOf(blend.first), viewOf(blend.second)};
            for (std::size_t i = 0; i < rest_.size(); ++i) {
                const PosedVertex played =
                    compact::playRecord(words_.data(), records_[i], rest_[i], views[0], views[1], blend.fraction);
                scratch.setTexel(0, frame, i, {played.position - rest_[i].position, 0});
                scratch.setTexel(1, frame, i, {played.normal - rest_[i].normal, 0});
            }
        });
        return scratch;
    }

private:
    compact::Words words_;
    std::vector<compact::Word> records_;
    std::vector<PosedVertex> rest_;
};

} // namespace

void setFrameAddress(const FrameBlock& block, int frame, compact::Word address) {
    block.setTexel(0, frame, block.texels() - 1,
                   glm::vec4(address & 0xffff, address >> 16, 0, 0)); // Each half is exact as a float.
}

std::unique_ptr<BlockPlayer> makeDynamicPlayer(const Rig& mesh, const VatLayout& lookups, compact::Words words) {
    return std::make_unique<DynamicPlayer>(mesh, lookups, words);
}
CompactMesh::CompactMesh(const Rig& mesh, compact::Records records)
    : tangentShapes_(std::move(records.tangentShapes)), bones_(std::move(records.bones)),
      corrections_(std::move(records.corrections)) {
    for (const Mesh& part : mesh.meshes) {
        skin_.positions.append_range(part.positions);
        skin_.normals.append_range(part.normals);
        skin_.tangents.append_range(part.tangents);
        skin_.tangents.resize(skin_.positions.size());
    }
    skin_.joints.resize(bones_.size());
    skin_.morphTargets.resize(records.weightCount);
    skin_.influences = std::move(records.influences);
    skin_.morphDeltas = std::move(records.shapes);
    for (int vertex = 0; vertex < std::ssize(corrections_); ++vertex) {
        const bool needsTwin = records.firstBoneTurns[vertex] && skin_.influences.of(vertex).size() > 1;
        normalSources_.push_back(needsTwin ? skin_.vertexCount() : vertex);
        if (needsTwin) {
            addNormalTwin(vertex);
        }
        if (needsTwin || std::ranges::max(corrections_[vertex]) != compact::noTrack) {
            special_.push_back(vertex);
        }
    }
    for (const auto& [position, normal] : std::views::zip(skin_.positions, skin_.normals)) {
        rest_.push_back({position, normal, 1});
    }
}

void CompactMesh::addNormalTwin(int vertex) {
    skin_.positions.push_back(skin_.positions[vertex]);
    skin_.normals.push_back(skin_.normals[vertex]);
    skin_.influences.items.push_back({skin_.influences.of(vertex)[0].joint, 1});
    skin_.influences.endVertex();
    skin_.morphDeltas.items.append_range(std::vector(std::from_range, skin_.morphDeltas.of(vertex)));
    skin_.morphDeltas.endVertex();
}

void CompactMesh::pose(const TrackBlend& tracks, MeshPose& pose) const {
    using namespace compact;
    pose.joints.clear();
    pose.isUneven = false;
    for (const auto [first, stretches] : bones_) {
        glm::mat3 linear =
            glm::mat3_cast(blendRotations(tracks.from[first + Rotation], tracks.to[first + Rotation], tracks.fraction));
        if (stretches) {
            linear *= stretchMatrix(tracks[first + Scale], tracks[first + Shear]);
            pose.isUneven |= scalesUnevenly(linear);
        }
        pose.joints.emplace_back(linear)[3] = {tracks[first + Translation] - linear * tracks.from[first + Pivot], 1};
    }
    pose.morphWeights.resize(skin_.morphTargets.size());
    for (int weight = 0; weight < std::ssize(pose.morphWeights); ++weight) {
        pose.morphWeights[weight] = tracks[weight / 3][weight % 3];
    }
}

PosedVertex CompactMesh::skinned(const MeshPose& pose, int vertex) const {
    PosedVertex posed = deformVertex(skin_, pose, vertex);
    if (normalSources_[vertex] != vertex) {
        posed.normal = deformVertex(skin_, pose, normalSources_[vertex]).normal;
    }
    return posed;
}

glm::vec3 CompactMesh::skinnedTangent(const MeshPose& pose, int vertex) const {
    glm::vec3 tangent = skin_.tangents[vertex];
    for (const MorphDelta& shape : tangentShapes_.of(vertex)) {
        tangent += pose.morphWeights[shape.target] * shape.normal;
    }
    glm::vec3 sum(0);
    for (const auto [bone, weight] : skin_.influences.of(normalSources_[vertex])) {
        sum += weight * (glm::mat3(pose.joints[bone]) * tangent);
    }
    return sum;
}

PosedVertex CompactMesh::corrected(const MeshPose& pose, const TrackBlend& tracks, int vertex) const {
    PosedVertex posed = skinned(pose, vertex);
    const std::array<int, 3>& own = corrections_[vertex];
    posed.position += own[0] == compact::noTrack ? glm::vec3(0) : tracks[own[0]];
    posed.normal += own[1] == compact::noTrack ? glm::vec3(0) : tracks[own[1]];
    return posed;
}

const FrameBlock& CompactMesh::play(const FrameBlock& stored, std::span<FrameBlend> blends, FrameBlock& scratch) const {
    std::map<int, std::vector<glm::vec3>> frames;
    const auto valuesIn = [&](int frame) -> std::span<const glm::vec3> {
        std::vector<glm::vec3>& values = frames[frame];
        while (values.size() < stored.texels()) {
            values.emplace_back(stored.texel(0, frame, values.size()));
        }
        return values;
    };
    std::vector<TrackBlend> tracks;
    std::vector<MeshPose> poses(blends.size());
    std::vector<const MeshPose*> pointers;
    for (auto [blend, own] : std::views::zip(blends, poses)) {
        pose(tracks.emplace_back(valuesIn(blend.first), valuesIn(blend.second), blend.fraction), own);
        blend.first = blend.second = static_cast<int>(pointers.size());
        pointers.push_back(&own);
    }
    scratch.reshape(static_cast<int>(blends.size()), rest_.size(), false);
    writeDeltas({skin_, rest_, pointers, 0, skin_.vertexCount(), scratch.deltas()});

    for (int frame = 0; frame < scratch.frames(); ++frame) {
        for (const int stream : {0, 1}) {
            const Planes planes = scratch.planes(stream, frame);
            for (const int vertex : special_) {
                const int source = stream == 0 ? vertex : normalSources_[vertex];
                const int track = corrections_[vertex][stream];
                const glm::vec3 correction = track == compact::noTrack ? glm::vec3(0) : tracks[frame][track];
                for (int axis = 0; axis < 3; ++axis) {
                    planes[axis][vertex] = planes[axis][source] + correction[axis];
                }
            }
        }
    }
    return scratch;
}

std::vector<compact::Word> recordAddresses(const Rig& mesh, const VatLayout& lookups) {
    std::vector<compact::Word> addresses;
    for (const glm::vec2& uv : lookupUvs(mesh)) {
        addresses.push_back(lookups.indexAt(uv));
    }
    return addresses;
}

} // namespace rigkiln
