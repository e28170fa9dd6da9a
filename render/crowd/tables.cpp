#include "render/crowd/tables.h"

#include "core/base/maths.h"
#include "core/base/srgb.h"

namespace rigkiln::gpu {

namespace {

/// The longest edge that the compute rasteriser takes, in pixels. One group of threads draws all of a meshlet.
constexpr float longestInCompute = 600;

std::uint32_t packed(glm::u8vec3 colour, std::uint32_t alpha) {
    return colour.r | colour.g << 8 | colour.b << 16 | alpha << 24;
}

glm::uvec4 clocksOf(const Crowd& crowd) {
    const std::uint64_t holds = std::uint64_t{crowd.holds} * crowd.clock;
    return {crowd.clock, holds >> 32, static_cast<Turns>(holds), crowd.periods};
}

/// Where a layout's lanes, points and heights start among its words, and where those end. All are 0 without a layout.
glm::uvec4 startsOf(const CrowdLayout* layout) {
    glm::uvec4 starts(0);
    if (layout != nullptr) {
        const auto words = [](const auto& table) {
            return static_cast<std::uint32_t>(std::span(table).size_bytes() / wordBytes);
        };
        starts.x = words(layout->instances);
        starts.y = starts.x + words(layout->lanes);
        starts.z = starts.y + words(layout->points);
        starts.w = starts.z + words(layout->ground.heights);
    }
    return starts;
}

/// Skin is blurred only on the hardware path, and only where the blur reaches half a pixel.
float maxPixelsInCompute(const Frame& frame) {
    float maximum = 1e30f;
    const bool blurs = frame.scattersOnScreen();
    for (const Material& material : frame.materials) {
        if (blurs && material.skin) {
            maximum = std::min(maximum, 0.5f / material.skin->widest());
        }
    }
    return maximum;
}

} // namespace

std::vector<CharacterTable> characterTables(const CrowdFrame& crowd, const ClipAtlas& atlas, float crossover) {
    std::vector<CharacterTable> tables;
    for (const CharacterParams& params : crowd.crowd.characterParams) {
        const CrowdCharacter& character = *crowd.crowdAssets->characters[tables.size()];
        CharacterTable table{.sphere = character.sphere(),
                             .below = params.below,
                             .scale = params.scale,
                             .size = character.size(),
                             .frameTexels = atlas.strideWord(tables.size()),
                             .drawnClips = params.drawnClips,
                             .lodCount = character.impostor ? static_cast<std::uint32_t>(character.lods.size()) : 0,
                             .groupEnd = params.groupEnd,
                             .facing = params.facing,
                             .travel = params.travel,
                             .laps = params.laps,
                             .stridesPerLap = params.stridesPerLap,
                             .pauses = params.pauses ? 1U : 0U,
                             .colourCount = static_cast<std::uint32_t>(params.colours.size()),
                             .groupStart = params.groupStart,
                             .posesPerClip = character.impostor ? character.impostor->posesPerClip : 0,
                             .colours = {},
                             .clips = {},
                             .tiers = {}};
        std::ranges::transform(params.colours, table.colours.begin(),
                               [](glm::u8vec3 colour) { return packed(colour, 0); });
        for (int clip = 0; clip < std::ssize(params.cycles); ++clip) {
            table.clips[clip] = {atlas.firstTexel(tables.size(), clip), character.clip(clip).frames.count,
                                 params.cycles[clip], 0};
        }
        for (int tier = 0; tier < tierCount; ++tier) {
            if (character.hasTier(tier)) {
                const Lod& lod = character.lod(tier);
                // An impostor is quicker in compute whatever the crossover, since a thread draws all of it.
                const float wanted = tier == impostorTier ? 1e30f : crossover / lod.meanEdge;
                const float maximum = crossover > 0 ? std::min(wanted, longestInCompute / lod.longestEdge) : 0;
                table.tiers[tier] = {glm::floatBitsToUint(glm::vec2(lod.error, maximum)), packed(tierColour(tier), 128),
                                     0};
            }
        }
        tables.push_back(table);
    }
    return tables;
}

CrowdUniforms crowdUniforms(const Frame& frame, std::size_t listRoom) {
    const CrowdFrame& own = frame.crowd();
    const Crowd& crowd = own.crowd;
    std::array<Frustum, 1 + Lighting::maxCascades> frusta{frustumOf(frame.view.toClip)};
    glm::vec4 maxPixelsInView(1e30f);
    const auto viewCount = static_cast<int>(1 + frame.lighting.cascades.size());
    for (int view = 1; view < viewCount; ++view) {
        frusta[view] = frustumOf(frame.lighting.cascades[view - 1].toShadow);
        maxPixelsInView[view] = 1 / frame.lighting.cascades[view - 1].texel;
    }
    return {.frusta = frusta,
            .maxPixelsInView = maxPixelsInView,
            .eye = frame.view.eye,
            .focalLength = own.focalLength,
            .forward = frame.view.toRay[2],
            .zoom = frame.focalLength() / own.focalLength,
            .middle = crowd.middle,
            .spacing = crowd.spacing,
            .scaleSpread = crowd.scaleSpread,
            .clocks = {clocksOf(crowd), clocksOf(frame.previous ? frame.previous->crowd().crowd : crowd)},
            .layoutStarts = startsOf(crowd.layout.get()),
            .groundOrigin = crowd.layout ? crowd.layout->ground.origin : glm::vec2(0),
            .groundSize = crowd.layout ? crowd.layout->ground.size : glm::ivec2(0),
            .groundScale = crowd.layout ? crowd.layout->ground.nodesPerUnit : 0,
            .jitter = crowd.jitter,
            .walk = crowd.walk,
            .count = crowd.count,
            .columns = crowd.columns,
            .placement = crowd.placement,
            .behaviour = crowd.behaviour,
            .seed = crowd.seed,
            .phaseSpread = crowd.phaseSpread,
            .rateSpread = crowd.rateSpread,
            .tintSpread = crowd.tintSpread,
            .turnSpread = crowd.turnSpread,
            .holds = crowd.holds,
            .fade = crowd.fade,
            .lodError = own.lodError,
            .viewCount = static_cast<std::uint32_t>(viewCount),
            .culls = own.culls ? 1U : 0U,
            .listRoom = static_cast<std::uint32_t>(listRoom),
            .maxPixels = maxPixelsInCompute(frame),
            .skinnedCount = static_cast<std::uint32_t>(own.skinned.size()),
            .times = frame.previous ? 2U : 1U,
            .showsTiers = own.showsTiers ? 1U : 0U,
            .classCount = viewCount * DrawClass::countInView(*own.crowdAssets),
            .blockCount = divideUp(crowd.count, blockSize)};
}

std::vector<std::uint32_t> layoutWords(const CrowdLayout& layout) {
    std::vector<std::uint32_t> words(startsOf(&layout).w);
    auto next = std::as_writable_bytes(std::span(words)).begin();
    for (const auto table :
         {std::as_bytes(std::span(layout.instances)), std::as_bytes(std::span(layout.lanes)),
          std::as_bytes(std::span(layout.points)), std::as_bytes(std::span(layout.ground.heights))}) {
        next = std::ranges::copy(table, next).out;
    }
    return words;
}
std::array<glm::uvec4, 3> packState(const Instance& instance, const CrowdCharacter& character, const ClipAtlas& atlas,
                                    std::optional<std::uint32_t> pose) {
    glm::uvec4 clips;
    for (const int k : {0, 1}) {
        const Playhead& at = instance.clips[k];
        FrameBlend blend = character.clip(at.clip).framesAt(at.phase);
        if (blend.first == blend.second) { // A shader always reads the next frame too.
            blend = {blend.first - 1, blend.first, 1};
        }
        clips[k] = pose.value_or(atlas.frameTexel(instance.character, at.clip, blend.first));
        clips[k + 2] = glm::floatBitsToUint(blend.fraction);
    }
    const Playhead& heavier = instance.clips[instance.blend > 0.5f ? 1 : 0];
    const int impostorPose = character.impostor ? character.impostor->poseOf(heavier.clip, heavier.phase) : 0;
    const glm::u8vec3 tint(toByte(instance.tint.r), toByte(instance.tint.g), toByte(instance.tint.b));
    clips.w = static_cast<std::uint32_t>(std::lround(glm::uintBitsToFloat(clips.w) * 0x3fff) << 18 |
                                         std::lround(instance.blend * 0x3ffff));
    return {glm::floatBitsToUint(glm::vec4(instance.position, instance.scale)), clips,
            glm::uvec4(glm::floatBitsToUint(instance.heading), pose ? 0 : atlas.strideWord(instance.character),
                       packed(tint, impostorPose))};
}

} // namespace rigkiln::gpu
