#pragma once

#include "core/documents/export/frame_list.h"
#include "core/documents/export/video_writer.h"
#include "core/playback/frame/renderer.h"

// These functions draw a scene to a file, for the command line and the editor alike.

namespace rigkiln {

enum class ExportFormat { Picture, Numbered, Gif, Video };
inline constexpr Names<ExportFormat, 4> exportFormats{{"picture", "numbered", "gif", "video"}};
inline constexpr Names<ExportFormat, 4> exportExtensions{{".png", ".png", ".gif", ".mp4"}};

/// The format that a file's name asks for. A PNG is numbered if its name has ##, or with `isAnimated`, one #.
[[nodiscard]] Result<ExportFormat> exportFormatOf(const Path& file, bool isAnimated);

/// What to export. The scene gives the rest: the size, the samples, the look and the time.
struct ExportSettings {
    ExportFormat format = ExportFormat::Picture;
    Path file; ///< For numbered pictures, its name has a # for each digit.
    FrameChoice choice;
    WritePolicy policy;
};

/// An export that nothing stands in the way of.
struct ExportPlan {
    ExportSettings settings;
    FrameList frames;
    std::vector<Path> files;
    Ffmpeg ffmpeg; ///< It is set only for a video.

    [[nodiscard]] glm::ivec2 size() const { return frames.requests[0].size; }
    /// What is written, such as "24 frames to walk.gif".
    [[nodiscard]] std::string describe() const;
};

/// Finds all that could stop an export without drawing anything: bad settings, files in the way, and a missing ffmpeg.
[[nodiscard]] Result<ExportPlan> planExport(const LoadedScene& loaded, const ExportSettings& settings);

/// Draws the frames and writes them. If it fails or is cancelled, the files that were there stay as they were.
[[nodiscard]] Result<> runExport(const LoadedScene& loaded, const ExportPlan& plan, Renderer& renderer,
                                 const Progress& progress = {});

} // namespace rigkiln
