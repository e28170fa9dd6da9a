#include "core/playback/vat/compact_points.h"

#include "core/base/box.h"
#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/srgb.h"
#include "core/base/views.h"
#include "core/playback/vat/compact_clips.h"

namespace rigkiln::compact {
namespace {

/// The places of the words that a block starts with. From Centre on they are floats.
enum BlockWord : Word { Layout, LookupAddress, Centre, CentreY, CentreZ, Extent, Brightest, LargestRadius, FirstPoint };

/// A block's first word.
struct BlockLayout {
    Word bits = 0;

    [[nodiscard]] Word count() const { return bits & 0xffffff; } ///< The number of corners, or of slots.
    [[nodiscard]] Word depth() const { return bits >> 24 & 3; }
    [[nodiscard]] bool hasColours() const { return (bits >> 26 & 1) != 0; }
    [[nodiscard]] bool blends() const { return (bits >> 27 & 1) != 0; }
    /// A position is followed by a corner's normal and any colour, or by one word of a particle's colour and radius.
    [[nodiscard]] Word pointWords(bool isCorner) const { return depth() + 1 + (isCorner && hasColours() ? 1 : 0); }
};

// A triangle's word has three numbers of ten bits. They count from the word that starts its group of triangles.
constexpr Word trianglesPerGroup = 64;
constexpr Word pointsInReach = 1024;

/// A frame that is held gives way just before the next one's time, which floats may miss by a little.
constexpr float heldUntil = 0.99f;

Word pointOfCorner(const Word* lookups, Word corner) {
    const Word triangle = corner / 3;
    const Word* group = lookups + std::size_t{triangle / trianglesPerGroup} * (trianglesPerGroup + 1);
    return group[0] + (group[1 + triangle % trianglesPerGroup] >> 10 * (corner % 3) & (pointsInReach - 1));
}

/// Lists points in the order of their first use, and again wherever an earlier entry is out of a group's reach.
std::vector<std::uint32_t> listCornerPoints(const CacheSample& sample, std::vector<Word>& lookups) {
    std::vector<std::uint32_t> listed;
    std::vector<std::int64_t> entries(sample.positions.size(), -1);
    std::int64_t base = 0;
    for (std::size_t triangle = 0; 3 * triangle < sample.corners.size(); ++triangle) {
        if (triangle % trianglesPerGroup == 0) {
            base = std::max<std::int64_t>(std::ssize(listed) + std::int64_t{3} * trianglesPerGroup - pointsInReach, 0);
            lookups.push_back(static_cast<Word>(base));
        }
        lookups.push_back(0);
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t point = sample.corners[3 * triangle + k];
            if (entries[point] < base) {
                entries[point] = std::ssize(listed);
                listed.push_back(point);
            }
            lookups.back() |= static_cast<Word>(entries[point] - base) << 10 * k;
        }
    }
    lookups.resize(std::max(lookups.size(), 2UZ));
    return listed;
}

/// A radius has the colour word's top byte, and then the two spare bits of each of the position's words.
float radiusSteps(Word depth) {
    return static_cast<float>((256U << 2 * depth) - 1);
}

/// A corner's or a particle's values in one frame.
struct ReadPoint {
    glm::vec3 position;
    glm::vec3 normal; ///< A particle has its radius here, and then 1 if it is alive.
    glm::vec3 colour;
};

ReadPoint readPoint(const Word* clip, const Word* block, bool isCorner, Word number) {
    const BlockLayout layout{block[Layout]};
    const auto real = [block](Word place) { return std::bit_cast<float>(block[place]); };
    const bool isUsed = number < layout.count();
    number = isUsed ? number : 0;
    const Word* point = block + FirstPoint +
                        std::size_t{isCorner ? pointOfCorner(clip + block[LookupAddress], number) : number} *
                            layout.pointWords(isCorner);
    const Word last = point[layout.pointWords(isCorner) - 1];
    Word steps = last >> 24;
    for (Word i = 0; i < layout.depth(); ++i) {
        steps = steps << 2 | point[i] >> 30;
    }
    const glm::vec3 root = glm::vec3(glm::uvec3(last, last >> 8, last >> 16) & 255U) / 255.0f;
    const glm::vec3 normal =
        isCorner ? unpackTriple(point[layout.depth()]) / tripleLimit
                 : glm::vec3(real(LargestRadius) * static_cast<float>(steps) / radiusSteps(layout.depth()),
                             steps > 0 ? 1 : 0, 0);
    return {glm::vec3(real(Centre), real(Centre + 1), real(Centre + 2)) +
                real(Extent) * readFraction(point, static_cast<int>(layout.depth())),
            isUsed ? normal : glm::vec3(0), layout.hasColours() ? real(Brightest) * root * root : glm::vec3(1)};
}

} // namespace

PointBlock encodePoints(const CacheSample& sample, bool areParticles, bool blends, float rounding) {
    PointBlock block;
    const std::vector<std::uint32_t> listed =
        areParticles ? std::vector(std::from_range, std::views::iota(0U, static_cast<Word>(sample.radii.size())))
                     : listCornerPoints(sample, block.lookups);
    const Box box = boundsOf(sample.positions);
    const float extent = std::max(box.longestSide() / 2, 1e-30f);
    const glm::vec3 bright = boundsOf(sample.colours).max;
    const float brightest = std::max({bright.r, bright.g, bright.b, 1e-30f});
    const float largest = std::max(sample.radii.empty() ? 0 : std::ranges::max(sample.radii), 1e-30f);
    Word depth = 1;
    while (depth < maxDepth &&
           extent * fractionRounding(static_cast<int>(depth)) + 1.5f * largest / radiusSteps(depth) > rounding) {
        ++depth;
    }
    const BlockLayout layout{static_cast<Word>(areParticles ? sample.radii.size() : sample.corners.size()) |
                             depth << 24 | static_cast<Word>(!sample.colours.empty()) << 26 |
                             static_cast<Word>(blends) << 27};
    block.points = {layout.bits, 0};
    for (const float value : {box.centre().x, box.centre().y, box.centre().z, extent, brightest, largest}) {
        block.points.push_back(std::bit_cast<Word>(value));
    }
    // Spare vertices read the first point, so there is always one.
    const Word pointWords = layout.pointWords(!areParticles);
    block.points.resize(FirstPoint + std::max(listed.size(), 1UZ) * pointWords);
    for (auto [point, words] :
         std::views::zip(listed, chunks(std::span(block.points).subspan(FirstPoint), pointWords))) {
        writeFraction((sample.positions[point] - box.centre()) / extent, std::span(words).first(depth));
        if (layout.hasColours()) { // The square root spends the bytes' steps about as the eye does.
            const glm::vec3 root = glm::sqrt(glm::max(sample.colours[point] / brightest, 0.0f));
            words.back() = toByte(root.r) | toByte(root.g) << 8 | toByte(root.b) << 16;
        }
        if (!areParticles) {
            words[depth] = packTriple(unitOr(sample.normals[point]) * tripleLimit);
        } else if (sample.radii[point] > 0) {
            auto steps =
                static_cast<Word>(std::max(std::lround(sample.radii[point] / largest * radiusSteps(depth)), 1L));
            for (Word i = depth; i-- > 0; steps >>= 2) {
                words[i] |= steps << 30;
            }
            words.back() |= steps << 24;
        }
    }
    return block;
}

void checkPointBlocks(Words clip, std::span<const PointRecord::Kind> kinds) {
    const auto require = [](bool holds) {
        if (!holds) {
            reject("a frame's points lie outside its page, or are not numbers");
        }
    };
    require(clip[FrameWords] >= FirstValue + kinds.size());
    for (const Word frame : frameAddresses(clip, 0)) {
        for (std::size_t mesh = 0; mesh < kinds.size(); ++mesh) {
            const std::uint64_t address = clip[frame + clip[FrameWords] - 1 - mesh];
            require(address + FirstPoint <= clip.size());
            const Word* block = &clip[address];
            require(std::all_of(block + Centre, block + FirstPoint,
                                [](Word bits) { return std::abs(std::bit_cast<float>(bits)) < 1e36f; }));
            const BlockLayout layout{block[Layout]};
            const bool isCorner = kinds[mesh] == PointRecord::Kind::Corner;
            const Word count = std::max(layout.count(), 1U);
            std::uint64_t lastPoint = isCorner ? 0 : count - 1;
            if (isCorner) {
                const Word triangles = divideUp(count, 3U);
                require(std::uint64_t{block[LookupAddress]} + triangles + divideUp(triangles, trianglesPerGroup) <=
                        clip.size());
                for (Word corner = 0; corner < count; ++corner) {
                    lastPoint = std::max<std::uint64_t>(lastPoint, pointOfCorner(&clip[block[LookupAddress]], corner));
                }
            }
            require(address + FirstPoint + (lastPoint + 1) * layout.pointWords(isCorner) <= clip.size());
        }
    }
}

std::pair<PosedVertex, VertexLook> playPoint(const PointRecord& record, const PosedVertex& rest, const Word* from,
                                             const Word* to, float fraction) {
    const Word* clip = from - from[BackToClip];
    const auto blockOf = [&](const Word* frame) { return clip + frame[clip[FrameWords] - 1 - record.mesh]; };
    const bool isCorner = record.kind == PointRecord::Kind::Corner;
    const ReadPoint first = readPoint(clip, blockOf(from), isCorner, record.number);
    const ReadPoint second = readPoint(clip, blockOf(to), isCorner, record.number);
    if (!BlockLayout{blockOf(from)[Layout]}.blends()) {
        fraction = fraction > heldUntil ? 1 : 0;
    }
    const glm::vec3 position = glm::mix(first.position, second.position, fraction);
    const glm::vec3 normal = glm::mix(first.normal, second.normal, fraction);
    const VertexLook look{glm::mix(first.colour, second.colour, fraction),
                          record.kind == PointRecord::Kind::Sprite ? normal.x : 0};
    return {isCorner ? PosedVertex{position, normal}
                     : PosedVertex{position + normal.x * rest.position, normal.y * rest.normal},
            look};
}

} // namespace rigkiln::compact
