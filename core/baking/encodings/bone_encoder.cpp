#include "core/baking/encodings/bone_encoder.h"

#include "core/base/maths.h"

#include <algorithm>

namespace rigkiln {

glm::mat4 boneMatrix(const BoneTexels& from, const BoneTexels& to, float fraction) {
    const glm::vec4 moved = glm::mix(from.translation, to.translation, fraction);
    const glm::vec4 q =
        glm::mix(from.rotation, glm::dot(from.rotation, to.rotation) < 0 ? -to.rotation : to.rotation, fraction);
    return Transform{moved, glm::normalize(glm::quat(q.w, q.x, q.y, q.z)), glm::vec3(moved.w)}.matrix();
}

BoneEncoder::BoneEncoder(const AnimationSource& source, Skeleton skeleton, bool weighted)
    : source_(source), rig_(*skeleton.rig), meshes_(std::move(skeleton.meshes)), weighted_(weighted) {
    const std::vector<glm::mat4> world = worldMatrices(rig_, restPose, 0);
    const Pose rest = evaluatePose(rig_);
    for (const int index : meshes_) {
        const Mesh& mesh = rig_.meshes[index];
        addWeights(mesh, bindPoses_.emplace_back(mesh, world, rest[index]));
    }
}

void BoneEncoder::addWeights(const Mesh& mesh, const BindPose& bindPose) {
    std::vector<int> bones(mesh.joints.size(), -1);
    std::vector<Influence> kept;
    for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
        kept.assign(mesh.influences.of(vertex).begin(), mesh.influences.of(vertex).end());
        std::ranges::stable_sort(kept, std::greater(), &Influence::weight);
        kept.resize(std::min<std::size_t>(kept.size(), weighted_ ? 4 : 1));

        const glm::vec3 position = deformVertex(mesh, bindPose.pose, vertex).position;
        BoneWeights& own = weights_.emplace_back();
        for (int k = 0; k < std::ssize(kept) && (k == 0 || kept[k].weight > 0); ++k) {
            int& bone = bones[kept[k].joint];
            if (bone < 0) {
                bone = set_.add(mesh.joints[kept[k].joint], bindPose);
            }
            set_.bones[bone].reach.add(position);
            own.bones[k] = static_cast<float>(bone);
            own.weights[k] = std::max(kept[k].weight, 1e-30f);
        }
        own.weights /= glm::dot(own.weights, glm::vec4(1));
    }
}

void BoneEncoder::bind(Rig& mesh) const {
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
        bindPoses_[i].apply(rig_.meshes[meshes_[i]], mesh.meshes[i]);
    }
}

Result<> BoneEncoder::checkCarries(std::span<const ClipSection> sections) const {
    const auto moves = [&](const auto& sample, int channels) {
        FrameBlock block;
        for (const ClipSection& section : sections) {
            std::vector<float> times = source_.keyTimes(section);
            times.insert(times.end(), {section.duration() / 3, section.duration()});
            for (const float time : times) {
                sample(std::array<Instant, 2>{{{&section, 0}, {&section, time}}}, block);
                for (int plane = 0; plane < 2 * channels; ++plane) {
                    const float* first = block.plane(plane / channels, 0, plane % channels);
                    if (!std::equal(first, first + block.texels(),
                                    block.plane(plane / channels, 1, plane % channels))) {
                        return true;
                    }
                }
            }
        }
        return false;
    };
    if (!moves([&](const auto& instants, FrameBlock& block) { encode(instants, block, set_.bones.size()); }, 4) &&
        moves([&](const auto& instants, FrameBlock& block) { source_.sample(instants, block, 0); }, 3)) {
        return fail(
            "\"{}\" moves only by morphs or scaling, which these bones cannot carry, so the bake would stand still; "
            "choose the mode auto",
            source_.name());
    }
    return {};
}

std::vector<Finding> BoneEncoder::losses() const {
    std::vector<Finding> findings;
    for (const int index : meshes_) {
        if (const Mesh& mesh = rig_.meshes[index]; !mesh.morphTargets.empty() || mesh.dualWeight > 0) {
            findings.push_back(
                {"bones-lose", formatted("bones cannot carry the {} of mesh \"{}\"; the modes compact and vertex can, "
                                         "in an engine that plays them",
                                         mesh.dualWeight > 0 ? "dual quaternions" : "morphs", mesh.name)});
        }
    }
    return findings;
}

void BoneEncoder::encode(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const {
    block.reshape(static_cast<int>(instants.size()), texels, true);
    block.clearFrom(0);
    for (int frame = 0; frame < block.frames(); ++frame) {
        const std::vector<glm::mat4> world = source_.nodeMatrices(instants[frame]);
        for (std::size_t i = 0; i < set_.bones.size(); ++i) {
            const glm::mat4 matrix = set_.bones[i].matrix(world);
            const Transform parts = decompose(matrix);
            const float scale = weighted_ ? glm::dot(glm::abs(parts.scale), glm::vec3(1)) / 3 : 1;
            // What the bone cannot express is least in the middle of its vertices.
            const glm::vec3 middle = set_.bones[i].reach.centre();
            const glm::quat q = parts.rotation;
            block.setTexel(0, frame, i, {transformPoint(matrix, middle) - q * middle * scale, scale}, 4);
            block.setTexel(1, frame, i, {q.x, q.y, q.z, q.w}, 4);
        }
    }
}

Box BoneEncoder::bounds(const FrameBlock& block, int frame, PixelFormat /*format*/) const {
    Box box;
    for (std::size_t i = 0; i < set_.bones.size(); ++i) {
        const BoneTexels texels = boneIn(block, frame, i);
        box.add(set_.bones[i].reach.transformed(boneMatrix(texels, texels, 0)));
    }
    return box;
}

} // namespace rigkiln
