#include "core/playback/vat/compact_clips.h"

#include "core/base/reject.h"

#include <algorithm>

namespace rigkiln::compact {
namespace {

/// For each cell, and then for the end, the last frame that lies before it. The last frame of all starts no interval.
std::vector<Word> cellStarts(std::span<const float> phases) {
    const auto count = static_cast<Word>(phases.size());
    std::vector<Word> starts(count);
    for (Word cell = 0, frame = 0; cell < count; ++cell) {
        while (frame + 2 < count && cellOf(phases[frame + 1], count) < cell) {
            ++frame;
        }
        starts[cell] = frame;
    }
    return starts;
}

} // namespace

ClipWriter::ClipWriter(std::vector<Track> tracks, std::span<const glm::vec3> constants)
    : tracks_(std::move(tracks)), head_(FirstTrack + 2 * tracks_.size()) {
    auto nextHalf = static_cast<Word>(2 * frameWords_); // Half words come first, so that their slots stay small.
    frameWords_ += (std::ranges::count_if(tracks_, &Track::takesHalfWord) + 1) / 2;
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        Track& track = tracks_[i];
        const auto nextWord = static_cast<Word>(track.isConstant() ? head_.size() : frameWords_);
        track.setSlot(track.takesHalfWord() ? nextHalf++ : nextWord);
        if (track.isConstant()) {
            head_.resize(head_.size() + track.depth());
            track.write(constants[i], head_.data());
        } else {
            frameWords_ += track.depth();
        }
        std::ranges::copy(track.header(), &head_[FirstTrack + 2 * i]);
    }
    head_[FrameWords] = static_cast<Word>(frameWords_);
    head_[FirstFrame] = static_cast<Word>(head_.size());
}

std::vector<Word> ClipWriter::encodeFrame(float phase, std::span<glm::vec3> values) const {
    std::vector<Word> frame(frameWords_);
    frame[Phase] = std::bit_cast<Word>(phase);
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        if (!tracks_[i].isConstant()) {
            tracks_[i].write(values[i], frame.data());
        }
        values[i] = value(frame, i);
    }
    return frame;
}

std::vector<Word> ClipWriter::finish(std::span<const std::vector<Word>> frames) const {
    std::vector<float> phases(frames.size());
    std::ranges::transform(frames, phases.begin(),
                           [](const auto& frame) { return std::bit_cast<float>(frame[Phase]); });
    const std::vector<Word> starts = cellStarts(phases);
    std::vector<Word> words = head_;
    words[FrameCount] = static_cast<Word>(frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const std::size_t at = words.size();
        words.append_range(frames[i]);
        words[at + BackToClip] = static_cast<Word>(at);
        words[at + CellStart] = starts[i];
    }
    return words;
}

std::vector<Word> frameAddresses(Words words, Word address) {
    const Word* clip = &words[address];
    std::vector<Word> addresses(clip[FrameCount]);
    for (Word i = 0; i < addresses.size(); ++i) {
        addresses[i] = address + clip[FirstFrame] + i * clip[FrameWords];
    }
    return addresses;
}

std::vector<float> checkClip(Words page, Word address, int frameCount, int trackCount) {
    const auto require = [&](bool holds, std::string_view what) {
        if (!holds) {
            reject("the clip at texel {} has {}", address, what);
        }
    };
    const std::uint64_t headers = FirstTrack + std::uint64_t{2} * trackCount;
    require(address + headers <= page.size(), "no room for its tracks");
    const Words clip = page.subspan(address);
    require(std::cmp_equal(clip[FrameCount], frameCount), "another number of frames than the manifest says");
    require(clip[FirstFrame] >= headers && clip[FrameWords] >= FirstValue &&
                clip[FirstFrame] + std::uint64_t{clip[FrameWords]} * frameCount <= clip.size(),
            "frames outside its page");
    for (std::size_t at = FirstTrack; at < headers; at += 2) {
        const Track track(&clip[at]);
        require((track.takesHalfWord() ? track.slot() / 2 + 1 : track.slot() + track.depth()) <=
                        clip[track.isConstant() ? FirstFrame : FrameWords] &&
                    track.extent() < 2e36f,
                "a track that cannot be read");
    }
    const std::vector<Word> frames = frameAddresses(clip, 0);
    std::vector<float> phases;
    for (const Word frame : frames) {
        const auto phase = std::bit_cast<float>(clip[frame + Phase]);
        require(clip[frame + BackToClip] == frame && phase >= (phases.empty() ? 0 : phases.back()) && phase <= 1,
                "frames out of order");
        phases.push_back(phase);
    }
    require(
        phases.front() == 0 && phases.back() == 1 &&
            std::ranges::equal(cellStarts(phases), frames, {}, {}, [&](Word frame) { return clip[frame + CellStart]; }),
        "a wrong index of its frames");
    return phases;
}

} // namespace rigkiln::compact
