#include "core/scene/stage.h"

#include "core/base/text.h"
#include "core/samples/samples.h"
#include "core/scene/edits.h"
#include "core/scene/posing.h"
#include "core/scene/tiers.h"
#include "core/vat/forecast.h"

namespace rigkiln {
namespace {

Box boundsOf(const CrowdFrame& frame, Box Performer::* which = &Performer::bounds) {
    return frame.crowd.bounds(frame.cast->boxes(which));
}

template <class T>
std::vector<T> pick(std::vector<T> all, std::span<const int> indices) {
    std::vector<T> picked(indices.size());
    std::ranges::transform(indices, picked.begin(), [&](int index) { return std::move(all[index]); });
    return picked;
}

/// The nearest instances, as many as the settings ask for and two million vertices allow.
std::vector<int> chooseSkinned(const Frame& frame, const CrowdSettings& settings) {
    std::int64_t largest = 1;
    for (const auto& performer : frame.crowd->cast->performers) {
        largest = std::max(largest, performer->rig ? performer->rig->vertexCount() : 0);
    }
    return nearestInstances(frame, static_cast<int>(std::min<std::int64_t>(settings.skinned, 2'000'000 / largest)));
}

} // namespace

std::shared_ptr<Stage::Loaded> Stage::prepare(Asset asset) {
    const Rig& rig = *asset.rig;
    return std::make_shared<Loaded>(std::move(asset), prepareLook(rig));
}

Result<Stage> Stage::build(const Scene& scene, const Stage* previous, const std::shared_ptr<const Vat>& fresh) {
    if (previous != nullptr && previous->scene_.source == scene.source &&
        previous->scene_.animations == scene.animations && previous->scene_.orientation == scene.orientation) {
        return assemble(scene, previous->loaded_, previous, fresh);
    }
    RK_TRY(asset, loadAsset(scene));
    return build(scene, std::move(asset));
}

Result<Stage> Stage::build(const Scene& scene, Asset asset) {
    return assemble(scene, prepare(std::move(asset)), nullptr, nullptr);
}

Result<Stage> Stage::salvage(Scene scene, Asset asset, std::span<const Finding> findings) {
    const std::shared_ptr<Loaded> loaded = prepare(std::move(asset));
    std::ranges::copy(findings, std::back_inserter(loaded->look.findings));
    for (const std::string& name : dropStaleNames(scene, loaded->asset)) {
        loaded->look.findings.push_back(
            {"stale-name", formatted("the rig has no \"{}\", so the scene's settings for it are dropped", name)});
    }
    Result<Stage> stage = assemble(scene, loaded, nullptr, nullptr);
    if (!stage && scene.crowd.shown && !scene.crowd.extras.empty()) { // A character may have moved.
        loaded->look.findings.push_back({"stale-name", "the crowd is hidden: " + stage.error().message});
        scene.crowd.shown = false;
        return assemble(scene, loaded, nullptr, nullptr);
    }
    return stage;
}

Result<Stage> Stage::assemble(const Scene& scene, std::shared_ptr<const Loaded> loaded, const Stage* previous,
                              const std::shared_ptr<const Vat>& fresh) {
    RK_CHECK(validate(scene));
    RK_TRY(clip, loaded->asset.clipOf(scene));
    Stage stage;
    stage.scene_ = scene;
    stage.loaded_ = std::move(loaded);
    stage.clip_ = clip;
    RK_CHECK(stage.applyEdits(previous));
    RK_CHECK(stage.chooseCloth(previous));
    RK_CHECK(stage.chooseCast(previous, fresh));
    RK_CHECK(stage.chooseWeights());
    RK_CHECK(stage.chooseDisplay(previous));
    RK_CHECK(stage.measureError(previous));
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

InputFiles Stage::inputs() const {
    InputFiles all = asset().inputs;
    for (const LoadedExtra& extra : extras_) {
        all.add(extra.asset.inputs);
    }
    return all;
}

float Stage::duration() const {
    if (cast_) {
        return cast_->performers[0]->clip(0).duration;
    }
    if (clip_ == restPose) {
        return cloth_ ? restClothSeconds : 0;
    }
    return asset().clipDurations[clip_];
}

int Stage::laps() const {
    if (scene_.crowd.shown && duration() > 0) {
        return static_cast<int>(std::lround(crowd_.period / duration()));
    }
    constexpr float wanted = 8; // Seconds.
    return cloth_ && !drawsVat() && duration() > 0 ? static_cast<int>(std::ceil(wanted / std::max(duration(), 0.1f)))
                                                   : 1;
}

Result<> Stage::chooseDisplay(const Stage* previous) {
    const bool same = previous != nullptr && previous->rig() == rig() && previous->scene_.hidden == scene_.hidden &&
                      previous->scene_.display == scene_.display;
    RK_TRY(display, same ? previous->display_ : makeDisplay(rig(), scene_));
    RK_TRY(poser, Poser::of(*rig(), scene_.testPose));
    display_ = std::move(display);
    poser_ = std::move(poser);
    return {};
}

Result<> Stage::chooseWeights() {
    if (scene_.display == ViewMode::Influences && !drawsVat()) {
        weights_ = std::make_shared<VertexColours>(influenceHeat(*rig()));
    }
    if (scene_.display != ViewMode::Weights) {
        return {};
    }
    const std::vector<int> nodes = rig()->jointNodes();
    if (nodes.empty()) {
        return fail("\"{}\" has no joints, so no weights to show", rig()->name);
    }
    RK_TRY(joint,
           findName(rig()->jointLabels(), scene_.joint.empty() ? firstWeightedJoint(*rig()) : scene_.joint, "joint"));
    RK_TRY(meshes, chooseMeshes(*rig(), drawsVat() ? scene_.bake : BakeSettings()));
    weights_ = std::make_shared<VertexColours>(pick(weightHeat(*rig(), nodes[joint]), meshes));
    return {};
}

Result<> Stage::measureError(const Stage* previous) {
    if (scene_.display != ViewMode::BakeError) {
        return {};
    }
    const Performer& performer = *cast_->performers[0];
    if (previous != nullptr && previous->error_ && previous->cast_->performers[0].get() == &performer) {
        error_ = previous->error_;
        return {};
    }
    RK_TRY(measured, measureClip(*performer.vat, performer.clips[0], *rig(), scene_.bake, cloth_));
    RK_TRY(take, Take::of(*rig(), performer.clip(0), performer.vat->shape.rootMotion));
    RK_TRY(meshes, chooseMeshes(*rig(), scene_.bake));
    error_ = std::make_shared<ShownError>(std::move(measured), take, std::move(meshes));
    return {};
}

Result<> Stage::chooseCast(const Stage* previous, const std::shared_ptr<const Vat>& fresh) {
    const bool crowd = scene_.crowd.shown;
    if (previous != nullptr) {
        extras_ = previous->extras_;
    }
    if (!crowd && scene_.display != ViewMode::BakeError && scene_.damages.empty() &&
        (!asset().vat || clip_ == restPose)) {
        return {};
    }
    const bool sameRig = previous != nullptr && previous->rig() == rig() && previous->cloth_ == cloth_;
    const std::shared_ptr<const Performer> earlier =
        sameRig && previous->cast_ ? previous->cast_->performers[0] : nullptr;
    RK_TRY(clips, chooseClips(asset(), {clip_},
                              crowd && scene_.display != ViewMode::BakeError ? scene_.crowd.clips
                                                                             : std::vector<std::string>()));
    Audition wanted{asset(),       look().textures, cloth_, clips, scene_.bake, crowd && scene_.crowd.lodError > 0,
                    scene_.damages};
    wanted.asset.rig = rig();
    RK_TRY(main, audition(wanted, std::array{sameRig ? fresh : nullptr, earlier ? earlier->sound : nullptr}, earlier));

    std::vector<std::shared_ptr<const Performer>> performers{main};
    if (crowd) {
        RK_TRY(extras, loadExtras(scene_, extras_));
        extras_ = std::move(extras);
        std::ranges::transform(extras_, std::back_inserter(performers), &LoadedExtra::performer);
    }
    cast_ = earlier && previous->cast_->performers == performers ? previous->cast_ : makeCast(performers);

    crowd_ = placeCast(*cast_, crowd ? scene_.crowd : CrowdSettings{.count = 1, .phaseSpread = 0},
                       look().restBounds.longestSide());
    return {};
}

int Stage::frameCount() const {
    return cast_ ? cast_->performers[0]->clip(0).frames.count
                 : static_cast<int>(std::min<std::int64_t>(frameCountFor(duration(), scene_.bake.fps), maxFrames));
}

CrowdFrame Stage::crowdAt(double time) const {
    CrowdFrame frame{.cast = cast_,
                     .crowd = crowd_,
                     .lodError = scene_.crowd.lodError,
                     .crossover = scene_.crowd.shown ? scene_.crowd.crossover : 0.0f,
                     .showsTiers = scene_.display == ViewMode::Tiers};
    frame.crowd.setTime(time);
    if (!scene_.crowd.shown && time >= duration() * (1 - 1e-9)) {
        frame.crowd.clock = ~Turns{0}; // A single character holds its last pose.
    }
    return frame;
}

Frame Stage::subjectAt(double time) const {
    if (drawsVat()) {
        return {.rig = cast_->rig, .crowd = crowdAt(time)};
    }
    const float clipTime = track_ ? track_->run().clipTime(time) : static_cast<float>(time);
    std::vector<glm::mat4> nodes = poser_.world(clip_, clipTime);
    return {.rig = rig(),
            .pose = poser_.pose(clip_, clipTime, nodes),
            .posed = rig(),
            .nodes = std::move(nodes),
            .cloth = simulatesCloth() ? std::optional(ClothFrame{track_, time}) : std::nullopt};
}

std::shared_ptr<const VertexColours> Stage::errorColours(double time) const {
    // Of the first instance, which the others borrow. In this view all play the scene's own clip, and none is skinned.
    const float phase = crowdAt(time).crowd.instance(0).clips[0].phase;
    std::vector<PosedMesh> exact = pick(deformRig(*rig(), error_->take.pose(phase * duration())), error_->meshes);
    const std::vector<PosedMesh> played = playBake(*cast_->performers[0], {.clips = {Playhead{0, phase}}});
    for (std::size_t i = 0; i < exact.size() && cloth_; ++i) {
        exact[i] = cloth_->moves(error_->meshes[i]) ? played[i] : exact[i]; // Its own simulation is not at hand.
    }
    return std::make_shared<VertexColours>(distanceHeat(exact, played, redError()));
}

void Stage::paint(Frame& frame) const {
    frame.textures = frame.crowd ? cast_->textures : look().textures;
    frame.materials = frame.rig->materials;
    std::ranges::copy(materials_, frame.materials.begin());
    frame.colours = scene_.display == ViewMode::BakeError ? errorColours(frame.time) : weights_;
    if (!frame.crowd) {
        frame.colours = scene_.display == ViewMode::Normals
                            ? std::make_shared<VertexColours>(normalColours(poseOnCpu(frame)))
                            : frame.colours;
        frame.rig = display_.rig;
        if (display_.textures) {
            frame.textures = display_.textures;
            frame.materials = display_.rig->materials;
        }
    }
    if (frame.colours &&
        frame.colours->size() < frame.rig->meshes.size()) { // Stand-ins and further characters are grey.
        auto all = std::make_shared<VertexColours>(*frame.colours);
        for (const Mesh& mesh : std::span(frame.rig->meshes).subspan(all->size())) {
            all->emplace_back(mesh.positions.size(), glm::vec3(0.3f));
        }
        frame.colours = std::move(all);
    }
    const bool plain = frame.colours || (frame.crowd && frame.crowd->showsTiers);
    for (Material& material : plain ? std::span(frame.materials) : std::span<Material>()) {
        material = {.baseColour = glm::vec4(1), .roughness = 1, .doubleSided = material.doubleSided};
    }
}

Frame Stage::frame(const Shot& shot) const {
    Frame frame = subjectAt(shot.time);
    frame.time = shot.time;
    frame.size = shot.size;
    frame.samples = shot.samples;
    frame.scattering = scene_.scattering;
    paint(frame);

    Box subject = frame.crowd ? boundsOf(*frame.crowd) : Box();
    for (std::size_t i = 0; i < frame.pose.size(); ++i) {
        const Box skinned = skinned_->reach[i].bounds(frame.pose[i]);
        const float slack = cloth_ && cloth_->moves(i) ? cloth_->slackBy(shot.time) : 0;
        subject.add(Box{skinned.min - slack, skinned.max + slack});
    }
    const Box& character = look().restBounds;
    frame.view = makeView(shot.camera, shot.size, subject);
    frame.lighting = makeLighting(shot.camera, subject);
    frame.ground = makeGround(character, frame.crowd ? boundsOf(*frame.crowd, &Performer::restBounds) : character);
    frame.lighting.shadows = scene_.shadows;
    std::vector<int> skinned;
    if (scene_.crowd.shown) {
        frame.crowd->focalLength = frame.focalLength();
        skinned = scene_.display == ViewMode::BakeError ? skinned : chooseSkinned(frame, scene_.crowd);
        frame.crowd->skin(skinned);
    }

    frame.showsMotion = scene_.display == ViewMode::Motion;
    if (frame.showsMotion || shot.withPrevious) {
        const double earlier = shot.time - duration() / (frameCount() - 1.0);
        Frame before = subjectAt(scene_.crowd.shown ? earlier : std::max(earlier, 0.0));
        if (before.crowd) {
            before.crowd->skin(skinned);
        }
        frame.previous = {frame.view.toClip, std::move(before.pose), std::move(before.crowd), before.cloth};
    }
    return frame;
}

Camera Stage::framed(Camera camera, std::optional<double> time, float aspect) const {
    std::vector<glm::vec3> points;
    if (scene_.crowd.shown && scene_.crowd.count > 1) {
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
