#include "core/reference/geometry.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/reference/clipping.h"
#include "core/scene/posing.h"

namespace rigkiln::reference {

void Geometry::update(const Frame& frame) {
    rig_ = frame.rig.get();
    instances_.clear();
    instanceCount_ = frame.crowd ? frame.crowd->crowd.count : 1;
    if (!frame.crowd) {
        posed_ = poseOnCpu(frame);
        vat_.reset();
        clipFrames_.clear();
        return;
    }
    if (vat_ != frame.crowd->vat || clip_ != frame.crowd->clip) {
        decodeClip(*frame.crowd);
    }
    for (int i = 0; i < frame.crowd->crowd.count; ++i) {
        const Instance instance = frame.crowd->crowd.instance(i);
        instances_.push_back({instance.position, blendAt(instance.phase, static_cast<int>(clipFrames_.size()))});
    }
}

void Geometry::decodeClip(const CrowdFrame& crowd) {
    vat_ = crowd.vat;
    clip_ = crowd.clip;
    const FrameRange frames = vat_->shape.clips[clip_].frames;
    clipFrames_.assign(frames.count, {});
    parallelEach(frames.count, [&](std::size_t index) {
        const int frame = frames.first + static_cast<int>(index);
        for (const Mesh& rest : rig_->meshes) {
            PosedMesh& posed = clipFrames_[index].emplace_back(rest.positions, rest.normals);
            for (int i = 0; i < rest.vertexCount(); ++i) {
                const glm::ivec2 texel = vat_->shape.layout.texelAt(rest.secondUvs[i]);
                posed.positions[i] += vat_->delta(vat_->positions, frame, texel);
                posed.normals[i] += vat_->delta(vat_->normals, frame, texel);
            }
        }
    });
}

bool Geometry::mayShow(std::uint32_t draw, const glm::mat4& toClip) const {
    if (instances_.empty()) {
        return true;
    }
    const Box& box = vat_->shape.clips[clip_].bounds;
    unsigned outside = ~0U;
    for (int corner = 0; corner < 8; ++corner) {
        outside &= sidesOutside(toClip * glm::vec4(box.corner(corner) + instances_[draw % instanceCount_].position, 1));
    }
    return outside == 0;
}

void Geometry::positions(std::uint32_t draw, std::size_t first, std::span<glm::vec3> out) const {
    if (instances_.empty()) {
        std::copy_n(&posed_[draw].positions[first], out.size(), out.begin());
        return;
    }
    const auto [origin, blend] = instances_[draw % instanceCount_];
    const glm::vec3* from = &clipFrames_[blend.first][meshIndex(draw)].positions[first];
    const glm::vec3* to = &clipFrames_[blend.second][meshIndex(draw)].positions[first];
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = from[i] + (to[i] - from[i]) * blend.share + origin;
    }
}

PosedVertex Geometry::vertex(std::uint32_t draw, std::uint32_t index) const {
    if (instances_.empty()) {
        return {posed_[draw].positions[index], posed_[draw].normals[index]};
    }
    PosedVertex vertex;
    positions(draw, index, {&vertex.position, 1});
    const FrameBlend blend = instances_[draw % instanceCount_].blend;
    vertex.normal = unitOr(glm::mix(clipFrames_[blend.first][meshIndex(draw)].normals[index],
                                    clipFrames_[blend.second][meshIndex(draw)].normals[index], blend.share));
    return vertex;
}

} // namespace rigkiln::reference
