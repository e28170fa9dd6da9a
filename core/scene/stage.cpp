#include "core/scene/stage.h"

#include "core/base/text.h"
#include "core/samples/samples.h"
#include "core/scene/edits.h"
#include "core/scene/posing.h"
#include "core/vat/bake.h"
#include "core/vat/plan.h"

namespace rigkiln {
namespace {

Box boundsOf(const CrowdFrame& frame) {
    return frame.crowd.bounds(frame.vat->shape.clips[frame.clip].bounds);
}

} // namespace

std::shared_ptr<Stage::Loaded> Stage::prepare(Asset asset) {
    const Rig& rig = *asset.rig;
    return std::make_shared<Loaded>(std::move(asset), prepareLook(rig));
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

Result<Stage> Stage::salvage(Scene scene, Asset asset) {
    const std::shared_ptr<Loaded> loaded = prepare(std::move(asset));
    for (const std::string& name : dropStaleNames(scene, loaded->asset)) {
        loaded->look.findings.push_back(
            {"stale-name", std::format("the rig has no \"{}\", so the scene's settings for it are dropped", name)});
    }
    return assemble(scene, loaded, nullptr, nullptr);
}

Result<Stage> Stage::assemble(const Scene& scene, std::shared_ptr<const Loaded> loaded, const Stage* previous,
                              std::shared_ptr<const Vat> fresh) {
    RK_CHECK(validate(scene));
    RK_TRY(clip, loaded->asset.clipOf(scene));
    Stage stage;
    stage.scene_ = scene;
    stage.loaded_ = std::move(loaded);
    stage.clip_ = clip;
    RK_CHECK(stage.applyEdits(previous));
    RK_CHECK(stage.chooseCloth(previous));
    RK_CHECK(stage.chooseWeights());
    const bool sameRig = previous != nullptr && previous->rig() == stage.rig() && previous->cloth_ == stage.cloth_;
    RK_CHECK(sameRig ? stage.chooseVat(previous, std::move(fresh)) : stage.chooseVat(nullptr, nullptr));
    return stage;
}

Result<> Stage::applyEdits(const Stage* previous) {
    if (asset().vat && (!scene_.skinning.empty() || !scene_.cloth.garments.empty() ||
                        scene_.display == ViewMode::Weights || scene_.display == ViewMode::BakeError)) {
        return fail("a bake has no joints, so no skinning, cloth, weights or error; open its rig instead");
    }
    RK_TRY(materials, applyMaterials(*asset().rig, scene_));
    materials_ = std::move(materials);
    if (previous != nullptr && previous->scene_.skinning == scene_.skinning) {
        skinned_ = previous->skinned_;
        return {};
    }
    RK_TRY(edited, applySkinning(asset().rig, scene_));
    skinned_ = std::make_shared<Skinned>(edited, std::vector<MeshReach>(edited->meshes.begin(), edited->meshes.end()));
    return {};
}

Result<> Stage::chooseCloth(const Stage* previous) {
    const bool same = previous != nullptr && previous->rig() == rig() && previous->scene_.cloth == scene_.cloth;
    RK_TRY(cloth, same ? previous->cloth_ : setUpCloth(rig(), scene_.cloth));
    cloth_ = cloth;
    if (cloth_) {
        track_ = same && previous->clip_ == clip_
                     ? previous->track_
                     : std::make_shared<ClothTrack>(ClothRun{cloth_, clip_, scene_.cloth.loop});
    }
    return {};
}

float Stage::duration() const {
    if (clip_ == restPose) {
        return cloth_ ? restClothSeconds : 0;
    }
    return asset().clipDurations[clip_];
}

int Stage::laps() const {
    constexpr float wanted = 8; // Seconds.
    return cloth_ && !drawsVat() && duration() > 0 ? static_cast<int>(std::ceil(wanted / std::max(duration(), 0.1f)))
                                                   : 1;
}

Result<> Stage::chooseWeights() {
    if (scene_.display != ViewMode::Weights) {
        return {};
    }
    const std::vector<int> nodes = rig()->jointNodes();
    if (nodes.empty()) {
        return fail("\"{}\" has no joints, so no weights to show", rig()->name);
    }
    RK_TRY(joint,
           findName(rig()->jointLabels(), scene_.joint.empty() ? firstWeightedJoint(*rig()) : scene_.joint, "joint"));
    weights_ = std::make_shared<VertexColours>(weightHeat(*rig(), nodes[joint]));
    return {};
}

Result<> Stage::chooseVat(const Stage* previous, std::shared_ptr<const Vat> fresh) {
    if (asset().vat && clip_ != restPose) {
        vat_ = asset().vat;
        vatClip_ = clip_;
        return {};
    }
    if (!scene_.crowd.shown && scene_.display != ViewMode::BakeError) {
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
    RK_TRY(vat, bakeInMemory(*rig(), settings, std::array{clip_}, cloth_));
    vat_ = std::make_shared<Vat>(std::move(vat));
    return {};
}

int Stage::frameCount() const {
    return vat_ ? vat_->shape.clips[vatClip_].frames.count
                : static_cast<int>(std::min<std::int64_t>(frameCountFor(duration(), scene_.bake.fps), maxFrames));
}

CrowdFrame Stage::crowdAt(double time) const {
    if (!scene_.crowd.shown) {
        return {vat_, vatClip_, {.phase = duration() > 0 ? static_cast<float>(std::min(time / duration(), 1.0)) : 0}};
    }
    const glm::vec3 size = look().restBounds.size();
    return {vat_, vatClip_, placeCrowd(scene_.crowd, std::max({size.x, size.y, size.z}), time, duration())};
}

Frame Stage::subjectAt(double time) const {
    if (drawsVat()) {
        return {.rig = vat_->mesh, .crowd = crowdAt(time)};
    }
    if (track_) {
        return {.rig = rig(),
                .pose = evaluatePose(*rig(), clip_, track_->run().clipTime(time)),
                .cloth = ClothFrame{track_, time}};
    }
    return {.rig = rig(), .pose = evaluatePose(*rig(), clip_, static_cast<float>(time))};
}

std::shared_ptr<const VertexColours> Stage::errorColours(double time) const {
    // Of the first instance, which the others borrow.
    const float phase = crowdAt(time).crowd.instance(0).phase;
    const Frame baked{.rig = vat_->mesh, .crowd = CrowdFrame{vat_, vatClip_, {.phase = phase}}};
    std::vector<PosedMesh> exact = deformRig(*rig(), evaluatePose(*rig(), clip_, phase * duration()));
    const std::vector<PosedMesh> played = poseOnCpu(baked);
    for (const ClothMesh& mesh : cloth_ ? std::span(cloth_->meshes) : std::span<const ClothMesh>()) {
        exact[mesh.mesh] = played[mesh.mesh]; // Baked cloth has no exact pose to differ from.
    }
    return std::make_shared<VertexColours>(distanceHeat(exact, played, redError()));
}

Frame Stage::frame(const Shot& shot) const {
    Frame frame = subjectAt(shot.time);
    frame.time = shot.time;
    frame.size = shot.size;
    frame.samples = shot.samples;
    frame.textures = look().textures;
    frame.scattering = scene_.scattering;
    frame.colours = scene_.display == ViewMode::BakeError ? errorColours(shot.time) : weights_;
    frame.materials = materials_;
    for (Material& material : frame.colours ? std::span(frame.materials) : std::span<Material>()) {
        material = {.baseColour = glm::vec4(1), .roughness = 1, .doubleSided = material.doubleSided};
    }

    Box subject = frame.crowd ? boundsOf(*frame.crowd) : Box();
    for (std::size_t i = 0; i < frame.pose.size(); ++i) {
        const Box skinned = skinned_->reach[i].bounds(frame.pose[i]);
        const float slack = cloth_ && cloth_->moves(i) ? cloth_->slackBy(shot.time) : 0;
        subject.add(Box{skinned.min - slack, skinned.max + slack});
    }
    const Box& character = look().restBounds;
    frame.view = makeView(shot.camera, shot.size, subject);
    frame.lighting = makeLighting(shot.camera, subject);
    frame.ground = makeGround(character, frame.crowd ? frame.crowd->crowd.bounds(character) : character);
    frame.showsMotion = scene_.display == ViewMode::Motion;
    if (frame.showsMotion || shot.withPrevious) {
        const double earlier = shot.time - duration() / (frameCount() - 1.0);
        Frame before = subjectAt(scene_.crowd.shown ? earlier : std::max(earlier, 0.0));
        frame.previous = {frame.view.toClip, std::move(before.pose), before.crowd ? before.crowd->crowd.phase : 0,
                          before.cloth};
    }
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
            Frame subject = subjectAt(time.value_or(at));
            if (!time) {
                subject.cloth.reset(); // Simulating would be such a wait.
            }
            for (const PosedMesh& mesh : poseOnCpu(subject)) {
                points.insert(points.end(), mesh.positions.begin(), mesh.positions.end());
            }
        }
    }
    camera.frame(points, aspect);
    camera.distance *= track_ && !time && !drawsVat() ? 1.15f : 1; // Room to swing.
    return camera;
}

Camera Stage::defaultCamera() const {
    // A crowd is seen from higher up, or its front row would hide the rest.
    Camera camera = scene_.crowd.shown ? Camera{.pitch = 0.5f} : Camera{};
    if (const auto sample = std::ranges::find(samples(), scene_.source, &Sample::source); sample != samples().end()) {
        camera.yaw = sample->yaw;
    }
    return camera;
}

Shot Stage::shot(glm::ivec2 size) const {
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    return {scene_.time, scene_.camera ? *scene_.camera : framed(defaultCamera(), scene_.time, aspect), size};
}

Shot Stage::shot() const {
    Shot own = shot(scene_.picture.size);
    own.samples = scene_.picture.samples;
    return own;
}

} // namespace rigkiln
