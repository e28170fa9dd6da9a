#include "core/documents/workspace/frames.h"

#include "core/assets/rig/dynamic_mesh.h"
#include "core/baking/sources/clip_sampler.h"
#include "core/base/containers.h"
#include "core/documents/samples/samples.h"
#include "core/playback/frame/cascades.h"
#include "core/playback/frame/posing.h"
#include "core/playback/frame/tiers.h"

namespace rigkiln {
namespace {

Box boundsOf(const CrowdFrame& frame, Box CrowdCharacter::* which = &CrowdCharacter::bounds) {
    return frame.crowd.bounds(frame.crowdAssets->boxes(which));
}

/// The box around a crowd's instances, without the ground that they stand on.
Box instanceBounds(const CrowdFrame& frame) {
    if (frame.crowd.scenery <= 0) {
        return boundsOf(frame);
    }
    const Box places = frame.crowd.positionsOf(0, frame.crowd.scenery);
    const Box& one = frame.crowdAssets->characters[0]->bounds;
    return {places.min + one.min, places.max + one.max};
}
/// A box around a character in `pose`, with as much room as its cloth may take by `time`.
Box boundsOf(const LoadedScene& loaded, const Pose& pose, double time) {
    Box bounds;
    for (std::size_t i = 0; i < pose.size(); ++i) {
        const Box skinned = loaded.meshReach()[i].bounds(pose[i]);
        const float slack = loaded.cloth() && loaded.cloth()->moves(i) ? loaded.cloth()->slackBy(time) : 0;
        bounds.add(Box{skinned.min - slack, skinned.max + slack});
    }
    return bounds;
}

/// The nearest instances, as many as the settings ask for and two million vertices allow.
std::vector<int> chooseSkinned(const Frame& frame, const CrowdSettings& settings) {
    std::int64_t largest = 1;
    for (const auto& character : frame.crowd().crowdAssets->characters) {
        largest = std::max(largest, character->rig ? character->rig->vertexCount() : 0);
    }
    return nearestInstances(frame, static_cast<int>(std::min<std::int64_t>(settings.skinned, 2'000'000 / largest)));
}

CrowdFrame crowdAt(const LoadedScene& loaded, double time) {
    CrowdFrame frame{.crowdAssets = loaded.crowdAssets(),
                     .crowd = loaded.crowd(),
                     .lodError = loaded.scene().crowd.lodError,
                     .crossover = loaded.scene().crowd.shown ? loaded.scene().crowd.crossover : 0.0f,
                     .showsTiers = loaded.scene().display == ViewMode::Tiers};
    frame.crowd.setTime(time);
    if (!loaded.scene().crowd.shown && time >= loaded.duration() * (1 - 1e-9)) {
        frame.crowd.clock = ~Turns{0}; // A single character holds its last pose.
    }
    return frame;
}

std::shared_ptr<const VertexColours> errorColours(const LoadedScene& loaded, double time) {
    // The error is that of the first instance, and the others borrow it. In this view all play the scene's own
    // clip, and none is skinned.
    const float phase = crowdAt(loaded, time).crowd.instance(0).clips[0].phase;
    const ShownError& error = *loaded.colouring().error;
    const ClipSampler sampler(*loaded.rig(), error.section);
    const float clipTime = phase * loaded.duration();
    std::vector<PosedMesh> posed = deformRig(*loaded.rig(), sampler.pose(clipTime));
    if (error.cloth) {
        std::vector<glm::vec3> particles = error.cloth->particlesAt(clipTime);
        const glm::vec3 travelled = error.section.inPlace ? sampler.travel(clipTime) : glm::vec3(0);
        std::ranges::for_each(particles, [travelled](glm::vec3& particle) { particle -= travelled; });
        loaded.cloth()->applyCloth(particles, posed);
    }
    const std::vector<PosedMesh> exact = pick(std::move(posed), error.meshes);
    const std::vector<PosedMesh> played =
        playBake(*loaded.crowdAssets()->characters[0], {.clips = {Playhead{0, phase}}});
    VertexColours heat = distanceHeat(exact, played, loaded.redError());
    // The renderer multiplies these by any colours that the bake plays, which would make the scale unreadable.
    const CrowdCharacter& character = *loaded.crowdAssets()->characters[0];
    const FrameBlend blend = character.clip(0).framesAt(phase);
    for (auto [colours, mesh] : std::views::zip(heat, character.vat->mesh->meshes)) {
        for (int i = 0; i < mesh.vertexCount() && character.vat->descriptor.contents.hasLooks(); ++i) {
            colours[i] /= glm::max(character.vat->look(mesh, i, blend).colour, 1e-3f);
        }
    }
    return std::make_shared<VertexColours>(std::move(heat));
}

/// The colours of a character's meshes where a cache changes any, and otherwise null.
std::shared_ptr<const VertexColours> cachedColours(const Rig& rig, const Pose& pose) {
    const auto hasColours = [](const MeshPose& own) { return own.cached && !own.cached->colours.empty(); };
    if (std::ranges::none_of(pose, hasColours)) {
        return nullptr;
    }
    auto colours = std::make_shared<VertexColours>();
    for (const auto& [mesh, own] : std::views::zip(rig.meshes, pose)) {
        colours->push_back(hasColours(own) ? own.cached->colours : mesh.colours);
        colours->back().resize(mesh.positions.size(), glm::vec3(1));
    }
    return colours;
}

/// Turns a character's sprites so that their x, y and z are `axes` in the world.
void faceCamera(CharacterFrame& character, const glm::mat3& axes) {
    for (auto [mesh, own] : std::views::zip(character.posed->meshes, character.pose)) {
        if (mesh.particles && mesh.particles->isSprite) {
            CacheSample vertices = own.cached ? *own.cached : CacheSample{mesh.positions, mesh.normals};
            own.cacheToWorld = character.nodes[mesh.node];
            turnSprites(vertices, glm::mat3_cast(glm::conjugate(decompose(own.cacheToWorld).rotation)) * axes);
            own.cached = std::make_shared<CacheSample>(std::move(vertices));
        }
    }
}
/// Sets the frame's materials and colours.
void paint(const LoadedScene& loaded, Frame& frame) {
    frame.textures = frame.isCrowd() ? loaded.crowdAssets()->textures : loaded.renderAssets().textures;
    frame.materials = frame.rig->materials;
    frame.tints = frame.isCrowd() ? loaded.crowdAssets()->tints : nullptr;
    std::ranges::copy(loaded.colouring().materials, frame.materials.begin());
    frame.colours = loaded.scene().display == ViewMode::BakeError ? errorColours(loaded, frame.time)
                                                                  : loaded.colouring().vertexColours;
    if (!frame.isCrowd()) {
        frame.colours = loaded.scene().display == ViewMode::Normals
                            ? std::make_shared<VertexColours>(normalColours(poseOnCpu(frame)))
                            : frame.colours;
        frame.rig = loaded.colouring().display.rig;
        loaded.colouring().display.renumber(frame.character().pose);
        if (loaded.colouring().display.textures) {
            frame.textures = loaded.colouring().display.textures;
            frame.materials = loaded.colouring().display.rig->materials;
        }
    }
    if (frame.colours &&
        frame.colours->size() < frame.rig->meshes.size()) { // Impostors and further characters are grey.
        auto all = std::make_shared<VertexColours>(*frame.colours);
        for (const Mesh& mesh : std::span(frame.rig->meshes).subspan(all->size())) {
            all->emplace_back(mesh.positions.size(), glm::vec3(0.3f));
        }
        frame.colours = std::move(all);
    }
    const bool plain = frame.colours || (frame.isCrowd() && frame.crowd().showsTiers);
    if (plain) {
        std::vector<Material> whites;
        whites.reserve(frame.materials.size());
        for (const Material& material : frame.materials) {
            whites.push_back({.baseColour = glm::vec4(1), .roughness = 1, .doubleSided = material.doubleSided});
        }
        for (int mesh = 0; mesh < std::ssize(frame.rig->meshes); ++mesh) {
            if (const int own = frame.rig->meshes[mesh].material;
                frame.impostorOf(mesh) != nullptr) { // It keeps its shape.
                whites[own].alphaCutoff = frame.materials[own].alphaCutoff;
                whites[own].normalTexture = frame.materials[own].normalTexture;
            }
        }
        frame.materials = std::move(whites);
    } else if (!frame.isCrowd() && !loaded.colouring().display.textures) {
        frame.colours = cachedColours(*frame.rig, frame.character().pose);
    }
}

/// Sets the frame's look, ground and lights. It needs the view.
void light(const LoadedScene& loaded, const Box& subject, Frame& frame) {
    const Scene& scene = loaded.scene();
    const Look& own = scene.look;
    // Where colours stand for values, they are shown under the default light, which their legends assume.
    const bool isShaded = scene.display == ViewMode::Shaded;
    frame.look = isShaded ? own
                          : Look{.occlusion = 0,
                                 .background = own.background,
                                 .backgroundColour = own.backgroundColour,
                                 .floor = own.floor,
                                 .floorColour = own.floorColour};
    const Box& character = loaded.renderAssets().restBounds;
    frame.ground = makeGround(frame.look, loaded.floorLevel(), character,
                              frame.isCrowd() ? boundsOf(frame.crowd(), &CrowdCharacter::restBounds) : character);
    frame.lighting =
        makeLighting(frame.look, isShaded ? loaded.sky() : builtInSky(frame.look.sky), character.longestSide());
    if (scene.shadows) {
        frame.lighting.cascades = fitCascades(frame, subject, character.longestSide());
    }
}

} // namespace

Frame subjectAt(const LoadedScene& loaded, double time) {
    Frame frame;
    if (loaded.drawsVat()) {
        frame.rig = loaded.crowdAssets()->rig;
        frame.subject = crowdAt(loaded, time);
        return frame;
    }
    const float clipTime = loaded.clothTrack() ? loaded.clothTrack()->run().clipTime(time) : static_cast<float>(time);
    CharacterFrame character{.posed = loaded.rig(), .nodes = loaded.poser().world(loaded.clip(), clipTime)};
    character.pose = loaded.poser().pose(loaded.clip(), clipTime, character.nodes);
    if (loaded.simulatesCloth()) {
        character.cloth = ClothFrame{loaded.clothTrack(), time};
        if (loaded.clothPreview()) {
            character.cloth->particles =
                std::make_shared<std::vector<glm::vec3>>(loaded.clothPreview()->particlesAt(clipTime));
        }
    }
    frame.rig = loaded.rig();
    frame.subject = std::move(character);
    return frame;
}

Frame makeFrame(const LoadedScene& loaded, const FrameRequest& request) {
    Frame frame = subjectAt(loaded, request.time);
    frame.time = request.time;
    frame.size = request.size;
    frame.samples = request.samples;
    frame.scattering = loaded.scene().scattering;
    if (!frame.isCrowd()) {
        faceCamera(frame.character(), request.camera.axes());
    }
    paint(loaded, frame);

    const Box subject =
        frame.isCrowd() ? boundsOf(frame.crowd()) : boundsOf(loaded, frame.character().pose, request.time);
    frame.view = makeView(request.camera, request.size, subject);
    light(loaded, subject, frame);
    std::vector<int> skinned;
    if (loaded.scene().crowd.shown) {
        frame.crowd().focalLength = frame.focalLength();
        skinned = loaded.scene().display == ViewMode::BakeError ? skinned : chooseSkinned(frame, loaded.scene().crowd);
        frame.crowd().skin(skinned);
    }

    frame.showsMotion = loaded.scene().display == ViewMode::Motion;
    if (frame.showsMotion || request.withPrevious) {
        const double earlier = request.time - loaded.duration() / (loaded.frameCount() - 1.0);
        Frame before = subjectAt(loaded, loaded.scene().crowd.shown ? earlier : std::max(earlier, 0.0));
        if (before.isCrowd()) {
            before.crowd().skin(skinned);
        } else {
            faceCamera(before.character(), request.camera.axes());
            loaded.colouring().display.renumber(before.character().pose);
        }
        frame.previous = PreviousFrame{{std::move(before.subject)}, frame.view.toClip};
    }
    return frame;
}

Camera framed(const LoadedScene& loaded, Camera camera, std::optional<double> time, float aspect) {
    std::vector<glm::vec3> points;
    if (loaded.scene().crowd.shown && loaded.scene().crowd.count > 1) {
        const Box box = instanceBounds(crowdAt(loaded, 0));
        for (int corner = 0; corner < 8; ++corner) {
            points.push_back(box.corner(corner));
        }
    } else {
        // Use as many poses as can be made without a noticeable wait.
        const std::int64_t poses =
            time ? 1 : std::clamp<std::int64_t>(300'000 / loaded.asset().rig->vertexCount(), 1, 12);
        for (std::int64_t i = 0; i < poses; ++i) {
            const double at =
                loaded.duration() * static_cast<double>(i) / static_cast<double>(std::max<std::int64_t>(poses - 1, 1));
            Frame subject = subjectAt(loaded, time.value_or(at));
            if (!time && subject.hasCloth() && !loaded.clothPreview()) {
                subject.character().cloth.reset(); // Simulating the cloth would cause a noticeable wait.
            }
            for (int instance = 0; instance < (loaded.scene().showsPair() ? 2 : 1); ++instance) {
                for (const PosedMesh& mesh : poseOnCpu(subject, instance)) {
                    points.append_range(mesh.positions);
                }
            }
        }
    }
    camera.frame(points, aspect);
    camera.distance *= loaded.clothTrack() && !time && !loaded.drawsVat() && !loaded.clothPreview()
                           ? 1.15f
                           : 1; // Leave the cloth room to swing.
    return camera;
}

Camera defaultCamera(const LoadedScene& loaded) {
    // A crowd is seen from higher up, or its front row would hide the rest.
    Camera camera = loaded.scene().crowd.shown ? Camera{.pitch = 0.5f} : Camera{};
    if (const auto sample = std::ranges::find(samples(), loaded.scene().source, &Sample::source);
        sample != samples().end()) {
        camera.yaw = sample->yaw;
    }
    return camera;
}

FrameRequest requestFor(const LoadedScene& loaded, glm::ivec2 size) {
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    return {loaded.scene().time,
            loaded.scene().camera ? *loaded.scene().camera
                                  : framed(loaded, defaultCamera(loaded), loaded.scene().time, aspect),
            size};
}

FrameRequest requestFor(const LoadedScene& loaded) {
    FrameRequest own = requestFor(loaded, loaded.scene().picture.size);
    own.samples = loaded.scene().picture.samples;
    return own;
}

} // namespace rigkiln
