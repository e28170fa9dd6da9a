#include "core/scene/stage.h"

#include "core/scene/posing.h"
#include "core/vat/bake.h"
#include "core/vat/plan.h"

namespace rigkiln {
namespace {

Box boundsOf(const CrowdFrame& frame) {
    return frame.crowd.bounds(frame.vat->shape.clips[frame.clip].bounds);
}

} // namespace

std::shared_ptr<const Stage::Loaded> Stage::prepare(Asset asset) {
    const Rig& rig = *asset.rig;
    return std::make_shared<Loaded>(std::move(asset), prepareLook(rig),
                                    std::vector<MeshReach>(rig.meshes.begin(), rig.meshes.end()));
}

Result<Stage> Stage::build(const Scene& scene, const Stage* previous, std::shared_ptr<const Vat> fresh) {
    if (previous != nullptr && previous->scene_.source == scene.source &&
        previous->scene_.animations == scene.animations) {
        return assemble(scene, previous->loaded_, previous, std::move(fresh));
    }
    RK_TRY(asset, loadAsset(scene));
    return build(scene, std::move(asset));
}

Result<Stage> Stage::build(const Scene& scene, Asset asset) {
    return assemble(scene, prepare(std::move(asset)), nullptr, nullptr);
}

Result<Stage> Stage::assemble(const Scene& scene, std::shared_ptr<const Loaded> loaded, const Stage* previous,
                              std::shared_ptr<const Vat> fresh) {
    RK_CHECK(validate(scene));
    RK_TRY(clip, loaded->asset.clipOf(scene));
    Stage stage;
    stage.scene_ = scene;
    stage.loaded_ = std::move(loaded);
    stage.clip_ = clip;
    RK_CHECK(stage.chooseVat(previous, std::move(fresh)));
    return stage;
}

Result<> Stage::chooseVat(const Stage* previous, std::shared_ptr<const Vat> fresh) {
    if (asset().vat && clip_ != restPose) {
        vat_ = asset().vat;
        vatClip_ = clip_;
        return {};
    }
    if (!scene_.crowd.shown) {
        return {};
    }
    const BakeSettings& settings = scene_.bake;
    const std::string label = clip_ == restPose ? std::string(restLabel) : asset().clipLabels[clip_];
    for (std::shared_ptr<const Vat> candidate : {std::move(fresh), previous != nullptr ? previous->vat_ : nullptr}) {
        if (candidate && candidate->shape.fps == settings.fps && candidate->shape.format == settings.format) {
            const std::vector<VatClip>& clips = candidate->shape.clips;
            if (const auto found = std::ranges::find(clips, label, &VatClip::name); found != clips.end()) {
                vatClip_ = static_cast<int>(found - clips.begin());
                vat_ = std::move(candidate);
                return {};
            }
        }
    }
    RK_TRY(vat, bakeInMemory(*asset().rig, settings, std::array{clip_}));
    vat_ = std::make_shared<Vat>(std::move(vat));
    return {};
}

CrowdFrame Stage::crowdAt(double time) const {
    if (!scene_.crowd.shown) {
        return {vat_, vatClip_, {.phase = duration() > 0 ? static_cast<float>(std::min(time / duration(), 1.0)) : 0}};
    }
    const glm::vec3 size = look().restBounds.size();
    return {vat_, vatClip_, placeCrowd(scene_.crowd, std::max({size.x, size.y, size.z}), time, duration())};
}

Frame Stage::frame(const Shot& shot) const {
    Frame frame{.size = shot.size,
                .samples = shot.samples,
                .rig = asset().rig,
                .materials = asset().rig->materials,
                .textures = look().textures};
    Box subject;
    Box standing = look().restBounds;
    if (vat_) {
        frame.crowd = crowdAt(shot.time);
        frame.rig = vat_->mesh;
        subject = boundsOf(*frame.crowd);
        standing = frame.crowd->crowd.bounds(standing);
    } else {
        frame.pose = evaluatePose(*frame.rig, clip_, static_cast<float>(shot.time));
        for (std::size_t i = 0; i < frame.pose.size(); ++i) {
            subject.add(loaded_->reach[i].bounds(frame.pose[i]));
        }
    }
    frame.view = makeView(shot.camera, shot.size, subject);
    frame.lighting = makeLighting(shot.camera, subject);
    frame.ground = makeGround(look().restBounds, standing);
    return frame;
}

Camera Stage::framed(Camera camera, std::optional<double> time, float aspect) const {
    std::vector<glm::vec3> points;
    if (vat_ && scene_.crowd.shown && scene_.crowd.count > 1) {
        const Box box = boundsOf(crowdAt(0));
        for (int corner = 0; corner < 8; ++corner) {
            points.push_back(box.corner(corner));
        }
    } else {
        // As many poses as can be made without a noticeable wait.
        const std::int64_t poses = time ? 1 : std::clamp<std::int64_t>(300'000 / asset().rig->vertexCount(), 1, 12);
        for (std::int64_t i = 0; i < poses; ++i) {
            const double at =
                duration() * static_cast<double>(i) / static_cast<double>(std::max<std::int64_t>(poses - 1, 1));
            for (const PosedMesh& mesh : poseOnCpu(frame({.time = time.value_or(at)}))) {
                points.insert(points.end(), mesh.positions.begin(), mesh.positions.end());
            }
        }
    }
    camera.frame(points, aspect);
    return camera;
}

Camera Stage::defaultCamera() const {
    // A crowd is seen from higher up, or its front row would hide the rest.
    return scene_.crowd.shown ? Camera{.pitch = 0.5f} : Camera{};
}

Shot Stage::shot(glm::ivec2 size) const {
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    return {scene_.time, scene_.camera ? *scene_.camera : framed(defaultCamera(), scene_.time, aspect), size};
}

} // namespace rigkiln
