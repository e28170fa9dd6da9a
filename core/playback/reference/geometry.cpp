#include "core/playback/reference/geometry.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/playback/frame/posing.h"

namespace rigkiln::reference {

namespace {

Draw::Card cardOf(const Frame& frame, const Impostor& impostor, int index, const Instance& instance, glm::vec4 viewer) {
    // Rows of tiny instances would beat against rows of pixels, so each such card is moved by less than a pixel.
    glm::vec3 centre = instance.place(impostor.centre);
    const float pixel = glm::distance(centre, frame.view.eye) / frame.focalLength();
    const glm::vec3 noise = instanceNoise(-2 - index) - 0.5f;
    const float radius = impostor.depth() * instance.scale;
    centre +=
        1.5f * std::min(pixel, radius) * glm::smoothstep(0.6f, 0.9f, pixel / radius) * glm::vec3(noise.x, 0, noise.y);
    const glm::vec3 towards = unitOr(glm::vec3(viewer) - viewer.w * centre, {0, 0, 1});
    const Instance unturned{.heading = {instance.heading.x, -instance.heading.y}};
    const Playhead& heavier = instance.clips[instance.blend > 0.5f ? 1 : 0];
    return {
        &impostor, cardAxes(towards),
        impostor.cardFor(impostor.poseOf(heavier.clip, heavier.phase), unturned.turn(towards), instanceNoise(index)),
        instance.scale, centre};
}

} // namespace
void Poses::update(const Frame& frame) {
    frame_ = &frame;
    posed_ = {};
    for (int when = 0; when < (frame.previous ? 2 : 1); ++when) {
        if (!frame.isCrowd()) {
            posed_[when].push_back(poseOnCpu(when == 0 ? frame : frame.earlier()));
            continue;
        }
        const CrowdFrame& crowd = when == 0 ? frame.crowd() : frame.previous->crowd();
        posed_[when].resize(crowd.skinned.size());
        parallelEach(crowd.skinned.size(), [&](std::size_t i) {
            const SkinnedInstance& skinned = crowd.skinned[i];
            posed_[when][i] = deformRig(*crowd.crowdAssets->characters[skinned.character]->rig, *skinned.pose);
        });
    }
    if (const auto crowdAssets = frame.isCrowd() ? frame.crowd().crowdAssets : nullptr; crowdAssets != decoded_) {
        decoded_.reset();
        clips_.clear();
        if (crowdAssets) {
            decode(*crowdAssets);
        }
        decoded_ = crowdAssets;
    }
}

void Poses::decode(const CrowdAssets& crowdAssets) {
    for (const auto& character : crowdAssets.characters) {
        const Vat& vat = *character->vat;
        const auto played =
            std::span(crowdAssets.rig->meshes)
                .subspan(crowdAssets.firstMeshes[clips_.size()], vat.mesh->meshes.size() + (character->proxy ? 1 : 0));
        clips_.emplace_back();
        if (!vat.descriptor.traits().storesDeltas) {
            continue; // Only deltas can be mixed after they are decoded.
        }
        for (const int clip : character->clips) {
            const FrameRange range = vat.descriptor.clips[clip].frames;
            std::vector<Meshes>& frames = clips_.back().emplace_back(range.count);
            parallelEach(range.count, [&](std::size_t frame) {
                for (const Mesh& rest : played) {
                    PosedMesh& posed = frames[frame].emplace_back(rest.positions, rest.normals);
                    for (int i = 0; i < rest.vertexCount(); ++i) {
                        const int texel = vat.descriptor.lookups.indexAt(rest.lookups[i]);
                        posed.positions[i] +=
                            glm::vec3(vat.texel(vat.positions, range.first + static_cast<int>(frame), texel));
                        posed.normals[i] +=
                            glm::vec3(vat.texel(vat.normals, range.first + static_cast<int>(frame), texel));
                    }
                }
            });
        }
    }
}

inline glm::vec3 Draw::mixed(std::vector<glm::vec3> PosedMesh::* stream, std::uint32_t index) const {
    const auto between = [&](int clip) {
        const glm::vec3 from = (frames_[2 * clip]->*stream)[index];
        return from + ((frames_[2 * clip + 1]->*stream)[index] - from) * fractions_[clip];
    };
    return state_.blend > 0 ? glm::mix(between(0), between(1), state_.blend) : between(0);
}

PosedVertex Draw::boned(std::uint32_t index) const {
    const PosedVertex first = bones_->play(*rest_, static_cast<int>(index), blends_[0]);
    const PosedVertex second = state_.blend > 0 ? bones_->play(*rest_, static_cast<int>(index), blends_[1]) : first;
    return {glm::mix(first.position, second.position, state_.blend),
            glm::mix(first.normal, second.normal, state_.blend)};
}

VertexLook Draw::look(std::uint32_t index) const {
    if (bones_ == nullptr || !bones_->descriptor.contents.hasLooks()) {
        return {};
    }
    const VertexLook first = bones_->look(*rest_, static_cast<int>(index), blends_[0]);
    const VertexLook second = state_.blend > 0 ? bones_->look(*rest_, static_cast<int>(index), blends_[1]) : first;
    return {glm::mix(first.colour, second.colour, state_.blend),
            glm::mix(first.spriteRadius, second.spriteRadius, state_.blend)};
}
inline glm::vec3 Draw::position(std::uint32_t index) const {
    if (card.impostor != nullptr) {
        const glm::vec2 corner =
            (2.0f * rest_->uvs[index] - 1.0f) * glm::vec2(1, -1) * card.own.halfSize * state_.scale;
        return card.centre + card.axes * glm::vec3(corner, 0);
    }
    if (const float radius = look(index).spriteRadius; radius > 0) {
        const glm::vec3 corner = radius * rest_->positions[index];
        return state_.place(boned(index).position - corner) + facing_ * corner * state_.scale;
    }
    return state_.place(bones_ != nullptr ? boned(index).position : mixed(&PosedMesh::positions, index));
}

void Draw::positions(std::size_t first, std::span<glm::vec3> out) const {
    if (points_.empty()) {
        std::copy_n(&frames_[0]->positions[first], out.size(), out.begin());
        return;
    }
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = position(points_[first + i]);
    }
}

PosedVertex Draw::vertex(std::uint32_t index) const {
    if (points_.empty()) {
        return {frames_[0]->positions[index], frames_[0]->normals[index]};
    }
    if (card.impostor != nullptr || look(index).spriteRadius > 0) {
        return {position(index), card.impostor != nullptr ? card.axes[2] : facing_[2]};
    }
    return {position(index),
            state_.turn(unitOr(bones_ != nullptr ? boned(index).normal : mixed(&PosedMesh::normals, index)))};
}

Geometry::Geometry(const Poses& poses, ViewKind viewKind)
    : poses_(poses), frame_(*poses.frame_), facing_(facingOf(frame_, viewKind)), viewer_(viewerOf(frame_, viewKind)) {
    if (!frame_.isCrowd()) {
        for (const Mesh& mesh : frame_.rig->meshes) {
            runs_.push_back({drawCount_, static_cast<int>(drawCount_), mesh.indices});
            ++drawCount_;
        }
        return;
    }
    const CrowdAssets& crowdAssets = *frame_.crowd().crowdAssets;
    lists_ = listTiers(frame_, viewKind);
    for (std::size_t i = 0; i < lists_.size() * tierCount; ++i) {
        const int tier = static_cast<int>(i % tierCount);
        const std::vector<std::uint32_t>& instances = lists_[i / tierCount][tier];
        if (instances.empty()) {
            continue;
        }
        for (const LodPart& part : crowdAssets.characters[i / tierCount]->lod(tier).parts) {
            if (instances.size() >= ~drawCount_) {
                throw std::bad_alloc(); // Draws are numbered in 32 bits.
            }
            runs_.push_back(
                {drawCount_, crowdAssets.firstMeshes[i / tierCount] + part.mesh, part.indices, &part, tier, instances});
            drawCount_ += static_cast<std::uint32_t>(instances.size());
        }
    }
}

Draw Geometry::draw(std::uint32_t index, When when) const {
    const Run& run = runOf(index);
    const std::vector<Poses::Meshes>& posed = poses_.posed_[static_cast<int>(when)];
    Draw made;
    made.mesh = run.mesh;
    made.indices = made.corners = run.indices;
    if (run.part == nullptr) {
        made.frames_[0] = &posed[0][run.mesh];
        made.pointCount = made.frames_[0]->positions.size();
        return made;
    }
    const CrowdFrame& crowd = when == When::Now ? frame_.crowd() : frame_.previous->crowd();
    made.instance = static_cast<int>(run.instances[index - run.first]);
    made.state_ = crowd.crowd.instance(made.instance);
    made.tint = crowd.showsTiers ? glm::vec3(tierColour(run.tier)) / 255.0f : made.state_.tint;
    made.corners = run.part->corners;
    made.points_ = run.part->points;
    made.pointCount = made.points_.size();
    if (run.tier == impostorTier) {
        made.rest_ = &frame_.rig->meshes[run.mesh];
        made.card = cardOf(frame_, *frame_.impostorOf(run.mesh), made.instance, made.state_, viewer_);
    } else if (run.tier == skinnedTier) {
        made.frames_.fill(&posed[crowd.poseOf(made.instance) - crowd.skinned.data()][run.part->mesh]);
    } else if (const CrowdCharacter& character = *crowd.crowdAssets->characters[made.state_.character];
               !character.vat->descriptor.traits().storesDeltas) {
        made.bones_ = character.vat.get();
        made.facing_ = facing_;
        made.rest_ = &frame_.rig->meshes[run.mesh];
        for (const int k : {0, 1}) {
            made.blends_[k] = character.clip(made.state_.clips[k].clip).framesAt(made.state_.clips[k].phase);
        }
    } else {
        for (const int k : {0, 1}) {
            const std::vector<Poses::Meshes>& frames = poses_.clips_[made.state_.character][made.state_.clips[k].clip];
            const VatClip& clip = character.clip(made.state_.clips[k].clip);
            const FrameBlend blend = clip.framesAt(made.state_.clips[k].phase);
            made.frames_[2 * k] = &frames[blend.first - clip.frames.first][run.part->mesh];
            made.frames_[2 * k + 1] = &frames[blend.second - clip.frames.first][run.part->mesh];
            made.fractions_[k] = blend.fraction;
        }
    }
    return made;
}

std::optional<CrowdStatistics> Geometry::statistics() const {
    if (!frame_.isCrowd()) {
        return std::nullopt;
    }
    const CrowdAssets& crowdAssets = *frame_.crowd().crowdAssets;
    CrowdStatistics counts = statisticsOf(crowdAssets);
    for (std::size_t character = 0; character < lists_.size(); ++character) {
        for (int tier = 0; tier < tierCount; ++tier) {
            counts.add(*crowdAssets.characters[character], tier, std::ssize(lists_[character][tier]));
        }
    }
    return counts;
}

} // namespace rigkiln::reference
