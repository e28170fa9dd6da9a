#include "render/crowd/live_poses.h"

#include "core/assets/deform/deform.h"
#include "core/base/maths.h"

#include <bit>

namespace rigkiln::gpu {

namespace {

constexpr int verticesPerRow = 2048;

void poseOnHost(const Rig& rig, std::span<const Pose* const> poses, std::vector<glm::vec4>& texels) {
    for (const Pose* pose : poses) {
        for (const PosedMesh& mesh : deformRig(rig, *pose)) {
            for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
                texels.insert(texels.end(), {{mesh.positions[i], 1}, {mesh.normals[i], 0}});
            }
        }
    }
}

} // namespace

LivePoses::LivePoses(Device& device)
    : texture_(device.image(QRhiTexture::RGBA32F, {2 * verticesPerRow, 1}, device.writable())) {}

void LivePoses::update(Device& device, const Frame& frame) {
    const CrowdFrame& crowd = frame.crowd();
    places_.clear();
    due_.clear();
    std::vector<glm::vec4> texels;
    std::uint32_t next = 0;
    for (int character = 0; character < std::ssize(crowd.crowdAssets->characters); ++character) {
        const Rig* rig = crowd.crowdAssets->characters[character]->rig.get();
        const std::uint32_t first = next;
        std::vector<const Pose*> poses;
        const auto add = [&](const Pose& pose) {
            poses.push_back(&pose);
            return std::exchange(next, next + static_cast<std::uint32_t>(rig->vertexCount()));
        };
        for (std::size_t i = 0; i < crowd.skinned.size(); ++i) {
            if (crowd.skinned[i].character == character) {
                const std::uint32_t now = add(*crowd.skinned[i].pose);
                places_.emplace_back(crowd.skinned[i].index, now,
                                     frame.previous ? add(*frame.previous->crowd().skinned[i].pose) : now, 0);
            }
        }
        if (!poses.empty()) {
            if (device.hasCompute()) {
                poseOnDevice(device, character, *rig, poses, first);
            } else {
                poseOnHost(*rig, poses, texels);
            }
        }
    }
    const auto rows = static_cast<int>(std::bit_ceil(divideUp<std::uint32_t>(next, verticesPerRow)));
    device.resize(*texture_, {2 * verticesPerRow, std::max(rows, texture_->pixelSize().height())});
    if (!texels.empty()) {
        texels.resize(std::size_t{2} * verticesPerRow * texture_->pixelSize().height());
        device.uploadLayer(
            *texture_, 0,
            QByteArrayView(reinterpret_cast<const char*>(texels.data()), std::ssize(texels) * 16).toByteArray());
    }
}

void LivePoses::poseOnDevice(Device& device, int character, const Rig& rig, std::span<const Pose* const> poses,
                             std::uint32_t first) {
    std::vector<Skin>& skins = skins_[character];
    UploadQueue uploads;
    for (const Mesh& mesh : std::span(rig.meshes).subspan(skins.size())) {
        SkinInputs inputs(device, uploads, mesh);
        std::vector<Binding> bindings = inputs.bindings();
        bindings.push_back(writes(6, texture_));
        skins.emplace_back(std::move(inputs), Kernel(device, "crowd_pose.comp", bindings));
    }
    uploads.finish(device);
    for (std::size_t i = 0; i < skins.size(); ++i) {
        std::vector<const MeshPose*> own(poses.size());
        std::ranges::transform(poses, own.begin(), [i](const Pose* pose) { return &(*pose)[i]; });
        skins[i].inputs.set(device, own, false, {first, static_cast<std::uint32_t>(rig.vertexCount())});
        skins[i].groups = {divideUp(rig.meshes[i].vertexCount(), vertexGroupSize), poses.size()};
        due_.push_back(&skins[i]);
        first += rig.meshes[i].vertexCount();
    }
}

void LivePoses::record(QRhiCommandBuffer& commands) const {
    if (!due_.empty()) {
        commands.beginComputePass();
        for (const Skin* skin : due_) {
            skin->kernel.dispatch(commands, skin->groups);
        }
        commands.endComputePass();
    }
}

} // namespace rigkiln::gpu
