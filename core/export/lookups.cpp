#include "core/export/lookups.h"

namespace rigkiln {

namespace {

/// Calls `visit` with each second UV, in order.
void forEachLookup(Rig& mesh, auto visit) {
    for (Mesh& part : mesh.meshes) {
        std::ranges::for_each(part.secondUvs, std::ref(visit));
    }
}

} // namespace

Rig withStoredLookups(Rig mesh, const VatShape& shape, std::span<const BoneWeights> weights) {
    forEachLookup(mesh, [&](glm::vec2& uv) {
        if (shape.mode == VatMode::RigidBones) {
            uv = {weights[shape.lookups.indexAt(uv)].bones[0] / static_cast<float>(shape.boneCount), 0};
        } else if (shape.isBanded()) {
            uv.y = (static_cast<float>(shape.rowOf(shape.pages[0], 0, 0, shape.lookups.texelAt(uv).y)) + 0.5f) /
                   static_cast<float>(shape.pages[0].height);
        }
    });
    return mesh;
}

std::vector<BoneWeights> adoptLookups(Rig& mesh, const VatShape& shape) {
    std::vector<BoneWeights> weights;
    forEachLookup(mesh, [&](glm::vec2& uv) {
        if (shape.mode == VatMode::RigidBones) {
            const auto bones = static_cast<float>(shape.boneCount);
            weights.push_back({{glm::clamp(std::floor(uv.x * bones + 0.5f), 0.0f, bones - 1), 0, 0, 0}});
            uv = shape.lookups.lookupUv(static_cast<int>(weights.size()) - 1);
        } else if (shape.isBanded()) {
            const float band = std::floor(uv.y * static_cast<float>(shape.pages[0].height) /
                                          static_cast<float>(shape.pages[0].frames.count));
            uv.y = (band + 0.5f) / static_cast<float>(shape.lookups.rowsPerFrame);
        }
    });
    return weights;
}

Picture weightsPicture(const VatLayout& lookups, std::span<const BoneWeights> weights) {
    Picture picture({lookups.width, 2 * lookups.rowsPerFrame}, 4);
    for (int vertex = 0; vertex < std::ssize(weights); ++vertex) {
        const glm::ivec2 at = lookups.texel(vertex);
        picture.set(at.x, at.y, weights[vertex].bones);
        picture.set(at.x, at.y + lookups.rowsPerFrame, weights[vertex].weights);
    }
    return picture;
}

Result<std::vector<BoneWeights>> readWeights(const Path& file, const VatShape& shape) {
    const VatLayout& lookups = shape.lookups;
    RK_TRY(picture, readPicture(file, 4));
    if (picture.size() != glm::ivec2(lookups.width, 2 * lookups.rowsPerFrame)) {
        return fail("{}: it is not {} x {}, as the manifest says; was it resized?", toText(file), lookups.width,
                    2 * lookups.rowsPerFrame);
    }
    std::vector<BoneWeights> weights(lookups.texelsPerFrame());
    for (int vertex = 0; vertex < shape.vertexCount; ++vertex) {
        const glm::ivec2 at = lookups.texel(vertex);
        const BoneWeights own{picture.at(at.x, at.y), picture.at(at.x, at.y + lookups.rowsPerFrame)};
        const bool whole =
            own.bones == glm::clamp(glm::floor(own.bones), 0.0f, static_cast<float>(shape.boneCount - 1));
        if (!whole || !(own.weights[0] > 0 && std::abs(glm::dot(own.weights, glm::vec4(1)) - 1) < 0.01f)) {
            return fail("{}: texel {} is not four bones and their weights; was it converted or flipped?", toText(file),
                        vertex);
        }
        weights[vertex] = own;
    }
    return weights;
}

} // namespace rigkiln
