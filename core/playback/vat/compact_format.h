#pragma once

#include <glm/glm.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>
#include <span>

// The words of a compact bake, as docs/bake-format.md lays them out. A word is one RGBA texel, with red in its lowest
// byte. Its twin for devices and engines is resources/decoders/compact.glsl.
namespace rigkiln::compact {

using Word = std::uint32_t;
using Words = std::span<const Word>;

/// Every page starts with these words. They read otherwise once a program has converted, flipped or compressed it.
inline constexpr std::array<Word, 2> signature{0x60c08040, 0x9f3f7fbf};

/// The places of the words that a clip starts with. The headers of its tracks follow them, at two words each.
enum ClipWord : Word { FrameCount, FrameWords, FirstFrame, FirstTrack };

/// The places of the words that a frame starts with. The values of its tracks follow them.
enum FrameWord : Word {
    BackToClip, ///< The number of words from the clip's start to the frame's.
    Phase,      ///< The bits of a float.
    CellStart,  ///< Where a search starts for a phase in the cell that has this frame's number; see cellOf.
    FirstValue,
};

/// A bone's tracks, from its first. Only a bone that stretches has the last two.
enum BoneTrack : int { Pivot, Translation, Rotation, Scale, Shear };

/// A clip's phases are cut into as many equal cells as it has intervals, so a cell holds one frame on average.
[[nodiscard]] inline Word cellOf(float phase, Word frameCount) {
    return std::min(static_cast<Word>(phase * static_cast<float>(frameCount - 1)), frameCount - 2);
}

/// A word holds three integers of ten bits, each from -511 to 511.
inline constexpr float tripleLimit = 511;
/// The most words that one value may take. Each further word refines the last one's step 1,022 times.
inline constexpr int maxDepth = 3;

[[nodiscard]] inline glm::vec3 unpackTriple(Word word) {
    return glm::vec3(glm::ivec3(word & 1023, word >> 10 & 1023, word >> 20 & 1023)) - tripleLimit;
}

/// Reads a vector whose components lie from -1 to 1.
[[nodiscard]] inline glm::vec3 readFraction(const Word* words, int depth) {
    glm::vec3 sum(0);
    float step = 1 / tripleLimit;
    for (int i = 0; i < depth; ++i, step /= 2 * tripleLimit) {
        sum += step * unpackTriple(words[i]);
    }
    return sum;
}

/// Rounds each component to a whole number, and clamps it to the limit.
[[nodiscard]] Word packTriple(glm::vec3 value);
void writeFraction(glm::vec3 value, std::span<Word> words);
/// The furthest that a vector from -1 to 1 is moved by being stored in `depth` words, which is 1 or more.
[[nodiscard]] float fractionRounding(int depth);

/// Half a word holds three integers from -19 to 19, as the digits of a number in base 39.
inline constexpr Word halfWordLimit = 19;
/// The furthest that a vector from -1 to 1 is moved by being stored so.
inline constexpr float halfWordRounding = std::numbers::sqrt3_v<float> / (2 * halfWordLimit);

[[nodiscard]] inline glm::vec3 readHalfWord(Word bits) {
    constexpr Word base = 2 * halfWordLimit + 1;
    return glm::vec3(glm::uvec3(bits, bits / base, bits / (base * base)) % base) / float{halfWordLimit} - 1.0f;
}
/// How one vector is stored through one clip: as a fraction of `extent` from a centre, in `depth` words. A
/// correction that moves may take half a word instead, and then has the depth 0.
class Track {
public:
    static constexpr Word maxSlot = (1U << 21) - 1;

    /// Makes a track that is always zero.
    Track() = default;
    explicit Track(const Word* header) : header_{header[0], header[1]} {}
    /// Chooses the fewest words that store every value from `min` to `max` to within `rounding`, as far as any do.
    [[nodiscard]] static Track covering(glm::vec3 min, glm::vec3 max, float rounding, bool mayHalve = false);

    [[nodiscard]] const std::array<Word, 2>& header() const { return header_; }
    [[nodiscard]] int depth() const { return static_cast<int>(header_[0] >> 30); }
    [[nodiscard]] float extent() const { return std::bit_cast<float>(header_[1] >> 22 << 21); }
    [[nodiscard]] glm::vec3 centre() const { return extent() * (unpackTriple(header_[0]) / 8.0f); }
    /// Whether the track has one value for the whole clip.
    [[nodiscard]] bool isConstant() const { return (header_[1] >> 21 & 1) != 0; }
    [[nodiscard]] bool takesHalfWord() const { return depth() == 0 && !isConstant(); }
    /// Where its words or its half word are, from the start of a frame, or from that of the clip if it is constant.
    [[nodiscard]] Word slot() const { return header_[1] & maxSlot; }
    void setSlot(Word slot) { header_[1] = (header_[1] & ~maxSlot) | slot; }

    /// `start` is the first word of what `slot` counts from.
    [[nodiscard]] glm::vec3 read(const Word* start) const {
        return centre() + extent() * (takesHalfWord() ? readHalfWord(start[slot() / 2] >> slot() % 2 * 16 & 0xffff)
                                                      : readFraction(start + slot(), depth()));
    }
    void write(glm::vec3 value, Word* start) const;

private:
    std::array<Word, 2> header_{};
};

/// A frame within the words of a bake, which must have been checked.
class FrameView {
public:
    explicit FrameView(const Word* frame) : frame_(frame), clip_(frame - frame[BackToClip]) {}

    [[nodiscard]] const Word* words() const { return frame_; }
    [[nodiscard]] Track track(Word index) const { return Track(clip_ + FirstTrack + std::size_t{2} * index); }
    [[nodiscard]] glm::vec3 value(const Track& own) const { return own.read(own.isConstant() ? clip_ : frame_); }

private:
    const Word* frame_;
    const Word* clip_;
};

} // namespace rigkiln::compact
