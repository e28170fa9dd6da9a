#pragma once

#include "core/documents/export/export_camera.h"

namespace rigkiln {

inline constexpr int maxExportedFrames = 100'000;
inline constexpr float usualTurnSeconds = 6;

/// Which frames to draw, and from where. With neither `frames` nor `turntable`, it is the one at the scene's time.
struct FrameChoice {
    std::optional<FrameSpan> frames;
    /// Takes the camera once round its target: over `frames` if there are any, and otherwise while the clip loops.
    bool turntable = false;
    /// How long a turn without `frames` takes. By default it is the whole loops that are nearest usualTurnSeconds.
    std::optional<float> turnSeconds;
    bool holdsPose = false; ///< A turn without `frames` shows the scene's time throughout.
    CameraSettings camera;
};

/// What the file that plays the frames asks of them.
struct FramePlayer {
    bool loops = false; ///< A last frame that repeats the first would show as a stutter, and is left out.
    double maxRate = std::numeric_limits<double>::max(); ///< Frames a second. The step grows to stay within it.
};

struct FrameList {
    std::vector<FrameRequest> requests;
    int first = 0; ///< The first frame's number.
    int step = 1;
    double rate = 1; ///< The frames a second at which they play in real time.

    [[nodiscard]] int numberOf(std::size_t index) const { return first + static_cast<int>(index) * step; }
};

/// Fails for frames that the timeline lacks, or for more than maxExportedFrames.
[[nodiscard]] Result<FrameList> listFrames(const LoadedScene& loaded, const FrameChoice& choice,
                                           const FramePlayer& player = {});

} // namespace rigkiln
