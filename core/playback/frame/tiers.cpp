#include "core/playback/frame/tiers.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <queue>

#include <bit>
#include <numeric>

namespace rigkiln {

namespace {

bool touches(const Frustum& frustum, glm::vec3 centre, float radius) {
    return std::ranges::all_of(
        frustum, [&](const glm::vec4& plane) { return glm::dot(plane, glm::vec4(centre, 1)) >= -radius; });
}

/// Cells of the lattice, both ends included, and the nearest that any instance in them can be. The instances of a
/// layout count as one row.
struct Block {
    float distance;
    glm::ivec2 low;
    glm::ivec2 high;

    bool operator>(const Block& other) const {
        return std::tie(distance, low.y, low.x) > std::tie(other.distance, other.low.y, other.low.x);
    }
};

/// The centre and radius of a sphere around the positions of a block's instances.
glm::vec4 sphereAround(const Crowd& crowd, glm::ivec2 low, glm::ivec2 high) {
    if (crowd.layout) {
        const Box box = crowd.currentPositionsOf(low.x, high.x - low.x + 1);
        return {box.centre(), box.diagonal() / 2};
    }
    return {crowd.home(glm::vec2(low + high) / 2.0f), std::numbers::sqrt2_v<float> * crowd.slack() +
                                                          crowd.longestStep() * glm::length(glm::vec2(high - low)) / 2};
}
} // namespace

Frustum frustumOf(const glm::mat4& toClip) {
    const glm::dmat4 rows = glm::transpose(toClip);
    const std::array planes{rows[2],           rows[3] - rows[2], rows[3] + rows[0],
                            rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]};
    Frustum frustum;
    std::ranges::transform(planes, frustum.begin(), [](const glm::dvec4& plane) {
        return plane / std::max(glm::length(glm::dvec3(plane)), 1e-20);
    });
    return frustum;
}

const glm::mat4& toClipOf(const Frame& frame, ViewKind viewKind) {
    return viewKind == ViewKind::Camera ? frame.view.toClip
                                        : frame.lighting.cascades[static_cast<int>(viewKind) - 1].toShadow;
}

glm::vec4 viewerOf(const Frame& frame, ViewKind viewKind) {
    return viewKind == ViewKind::Camera ? glm::vec4(frame.view.eye, 1) : glm::vec4(frame.lighting.toSun, 0);
}
glm::mat3 facingOf(const Frame& frame, ViewKind viewKind) {
    const glm::mat3 rows = glm::transpose(glm::mat3(toClipOf(frame, viewKind)));
    return {unitOr(rows[0]), unitOr(rows[1]), unitOr(glm::cross(unitOr(rows[0]), unitOr(rows[1])))};
}

TierChooser::TierChooser(const Frame& frame, ViewKind viewKind)
    : frame_(frame), viewKind_(viewKind), frustum_(frustumOf(toClipOf(frame, viewKind))) {}

int TierChooser::tierOf(int index, const Instance& instance) const {
    const CrowdFrame& crowd = frame_.crowd();
    const CrowdCharacter& character = *crowd.crowdAssets->characters[instance.character];
    const glm::vec3 centre = instance.place(character.sphere());
    const float radius = character.sphere().w * instance.scale;
    if (!touches(frustum_, centre, radius)) {
        return -1;
    }
    if (crowd.poseOf(index) != nullptr) {
        return skinnedTier;
    }
    if (crowd.lodError == 0 || !character.impostor) {
        return 1;
    }
    // The most pixels that a unit spans at its nearest point. Away from the view's axis, that is distance over depth
    // more.
    const float depth = glm::dot(centre - frame_.view.eye, frame_.view.toRay[2]) - radius;
    float pixels =
        depth > 0 ? crowd.focalLength * (glm::distance(centre, frame_.view.eye) - radius) / (depth * depth) : 1e30f;
    if (viewKind_ != ViewKind::Camera) {
        // Past the nearest cascade a mesh may be off by two texels, which the shadow's filter hides.
        pixels = std::min(pixels, (viewKind_ == ViewKind::NearSun ? 1 : 0.5f) /
                                      frame_.lighting.cascades[static_cast<int>(viewKind_) - 1].texel);
    }
    // Some instances keep a finer tier for longer, so that one tier fades into the next across a crowd.
    pixels *= instance.scale * (1 + 0.3f * instanceNoise(index).z);
    if (character.size() * pixels < impostorPixels || character.impostor->error * pixels <= crowd.lodError) {
        return impostorTier;
    }
    return static_cast<int>(
        std::ranges::count_if(character.lods, [&](const Lod& lod) { return lod.error * pixels <= crowd.lodError; }));
}

TierLists listTiers(const Frame& frame, ViewKind viewKind) {
    const Crowd& crowd = frame.crowd().crowd;
    const TierChooser chooser(frame, viewKind);
    std::vector<glm::i8vec2> choices(crowd.count);
    parallelRuns(choices.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (auto i = static_cast<int>(begin); std::cmp_less(i, end); ++i) {
            const Instance instance = crowd.instance(i);
            choices[i] = {instance.character, chooser.tierOf(i, instance)};
        }
    });
    TierLists lists(crowd.characterParams.size());
    for (std::uint32_t i = 0; i < choices.size(); ++i) {
        if (choices[i].y >= 0) {
            lists[choices[i].x][choices[i].y].push_back(i);
        }
    }
    return lists;
}

std::vector<int> nearestInstances(const Frame& frame, int maximum) {
    const Crowd& crowd = frame.crowd().crowd;
    const auto& characters = frame.crowd().crowdAssets->characters;
    const auto rangeOf = [&](const CrowdCharacter& character, float scale) {
        return character.rig ? frame.crowd().focalLength * character.size() * scale / skinnedPixels : -1;
    };
    float range = -1;
    float reach = 0; // The furthest that any instance's sphere reaches from its position.
    for (int i = 0; i < std::ssize(characters); ++i) {
        const glm::vec4 sphere = characters[i]->sphere();
        range = std::max(range, rangeOf(*characters[i], crowd.largestScale(i)));
        if (characters[i]->rig) {
            reach = std::max(reach, (glm::length(glm::vec3(sphere)) + sphere.w) * crowd.largestScale(i));
        }
    }
    const int columns = crowd.layout ? crowd.count : crowd.columns;

    const Frustum frustum = frustumOf(frame.view.toClip);
    std::priority_queue<Block, std::vector<Block>, std::greater<>> blocks;
    const auto consider = [&](glm::ivec2 low, glm::ivec2 high) {
        const int index = low.y * columns + low.x;
        if (index < crowd.count && low == high) {
            const Instance instance = crowd.instance(index);
            const CrowdCharacter& character = *characters[instance.character];
            const glm::vec3 centre = instance.place(character.sphere());
            const float distance = glm::distance(centre, frame.view.eye);
            if (distance <= rangeOf(character, instance.scale) &&
                touches(frustum, centre, character.sphere().w * instance.scale)) {
                blocks.push({distance, low, high});
            }
        } else if (index < crowd.count) {
            const glm::vec4 sphere = sphereAround(crowd, low, high);
            const glm::vec3 centre(sphere);
            const float radius = reach + sphere.w;
            if (const float distance = glm::distance(centre, frame.view.eye) - radius;
                distance <= range && touches(frustum, centre, radius)) {
                blocks.push({distance, low, high});
            }
        }
    };
    consider({0, 0}, {columns - 1, divideUp(crowd.count, columns) - 1});
    std::vector<int> nearest;
    while (!blocks.empty() && std::ssize(nearest) < maximum) {
        const auto [distance, low, high] = blocks.top();
        blocks.pop();
        if (low == high) {
            nearest.push_back(low.y * columns + low.x);
            continue;
        }
        const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
        glm::ivec2 end = high;
        glm::ivec2 start = low;
        // A layout's instances are compact in aligned powers of two.
        end[axis] = low[axis] + static_cast<int>(std::bit_floor(static_cast<unsigned>(high[axis] - low[axis]))) - 1;
        start[axis] = end[axis] + 1;
        consider(low, end);
        consider(start, high);
    }
    return nearest;
}

glm::u8vec3 tierColour(int tier) {
    constexpr std::array<glm::u8vec3, 7> lods{
        {{240, 90, 5}, {230, 200, 10}, {60, 190, 15}, {5, 150, 120}, {15, 90, 230}, {110, 30, 220}, {220, 50, 160}}};
    if (tier == skinnedTier) {
        return {230, 8, 8};
    }
    return tier == impostorTier
               ? glm::u8vec3(230)
               : lods[(tier - 1) % lods.size()] / static_cast<std::uint8_t>(tier > std::ssize(lods) ? 4 : 1);
}

std::string tierName(int tier) {
    if (tier == skinnedTier) {
        return "skinned";
    }
    return tier == impostorTier ? "impostors" : formatted("LOD {}", tier - 1);
}

void CrowdStatistics::add(const CrowdCharacter& character, int tier, std::int64_t count) {
    tiers[tier] += character.isScenery ? 0 : count;
    triangles += count > 0 ? count * character.lod(tier).triangles : 0;
}

std::int64_t CrowdStatistics::visible() const {
    return std::reduce(tiers.begin(), tiers.end());
}

CrowdStatistics statisticsOf(const CrowdAssets& crowdAssets) {
    CrowdStatistics statistics;
    for (int i = 0; i < std::ssize(crowdAssets.characters); ++i) {
        const auto& character = crowdAssets.characters[i];
        const VatDescriptor& descriptor = character->vat->descriptor;
        if (crowdAssets.firstWithFramesOf(i) < i) {
            continue;
        }
        if (descriptor.traits().isPacked) {
            statistics.textureBytes += descriptor.deviceBytes();
            continue;
        }
        for (const int clip : character->clips) {
            statistics.textureBytes +=
                2 * static_cast<std::int64_t>(descriptor.frameBytes()) * descriptor.clips[clip].frames.count;
        }
    }
    return statistics;
}

} // namespace rigkiln
