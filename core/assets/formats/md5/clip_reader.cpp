#include "core/assets/formats/md5/reader.h"
#include "core/assets/formats/md5/tokens.h"
#include "core/base/reject.h"

#include <bit>

namespace rigkiln::md5 {
namespace {

/// Which of a joint's six numbers, translation and then rotation, each frame gives, and where.
struct Track {
    unsigned animated = 0; ///< A bit for each number that is animated.
    int first = 0;
    std::array<glm::vec3, 2> base;
};

std::vector<Track> readHierarchy(Tokens& tokens, int count, int frameSize, Rig& rig) {
    std::vector<Track> tracks;
    tokens.expect("hierarchy");
    tokens.expect("{");
    for (int i = 0; i < count; ++i) {
        rig.nodes.push_back({.name = tokens.name(), .parent = tokens.integer(-1, i - 1) + 1});
        const auto animated = static_cast<unsigned>(tokens.integer(0, 63));
        // Exporters write anything as the place of no numbers.
        tracks.push_back({animated, animated == 0 ? tokens.integer(-1, std::numeric_limits<int>::max())
                                                  : tokens.integer(0, frameSize - std::popcount(animated))});
    }
    tokens.expect("}");
    return tracks;
}

void skipBounds(Tokens& tokens) {
    tokens.expect("bounds");
    tokens.expect("{");
    while (!tokens.accept("}")) {
        std::ignore = tokens.vector();
    }
}

void addKey(const Track& track, std::span<const float> frame, float time, Channel& translation, Channel& rotation) {
    std::array<glm::vec3, 2> values = track.base;
    for (int bit = 0, at = track.first; bit < 6; ++bit) {
        if ((track.animated >> bit & 1) != 0) {
            values[bit / 3][bit % 3] = frame[at++];
        }
    }
    const glm::quat q = rotationOf(values[1]);
    translation.times.push_back(time);
    translation.values.insert(translation.values.end(), {values[0].x, values[0].y, values[0].z});
    rotation.times.push_back(time);
    rotation.values.insert(rotation.values.end(), {q.x, q.y, q.z, q.w});
}

} // namespace

Rig readClip(const Path& file) {
    Tokens tokens(orReject(readFile(file)));
    Rig rig{.nodes = {uprightRoot()}};
    const int frameCount = tokens.count("numFrames");
    const int jointCount = tokens.count("numJoints");
    tokens.expect("frameRate");
    const float rate = tokens.number();
    if (!(rate >= 0.001f) || frameCount == 0) {
        tokens.fault("a clip needs a frame, and a frameRate above 0");
    }
    std::vector<float> frame(tokens.count("numAnimatedComponents"));
    std::vector<Track> tracks = readHierarchy(tokens, jointCount, static_cast<int>(frame.size()), rig);
    skipBounds(tokens);

    Clip& clip = rig.clips.emplace_back("", static_cast<float>(frameCount - 1) / rate);
    tokens.expect("baseframe");
    tokens.expect("{");
    for (int i = 0; i < jointCount; ++i) {
        tracks[i].base = {tokens.vector(), tokens.vector()};
        clip.channels.push_back({.target = i + 1, .property = Property::Translation});
        clip.channels.push_back({.target = i + 1, .property = Property::Rotation, .width = 4});
    }
    tokens.expect("}");
    for (int index = 0; index < frameCount; ++index) {
        tokens.numbered("frame", index);
        tokens.expect("{");
        std::ranges::generate(frame, [&] { return tokens.number(); });
        tokens.expect("}");
        for (int i = 0; i < jointCount; ++i) {
            if (index == 0 || tracks[i].animated != 0) {
                addKey(tracks[i], frame, static_cast<float>(index) / rate, clip.channels[2 * i],
                       clip.channels[2 * i + 1]);
            }
        }
    }
    tokens.expectEnd();
    return rig;
}

} // namespace rigkiln::md5
