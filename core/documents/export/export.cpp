#include "core/documents/export/export.h"

#include "core/base/text.h"
#include "core/documents/export/gif_writer.h"
#include "core/documents/export/png_writer.h"

namespace rigkiln {
namespace {

constexpr std::size_t maxPaletteSamples = 16;

bool hasTransparentBackground(const LoadedScene& loaded) {
    return loaded.scene().look.background == Background::Transparent;
}

std::vector<std::string> numberedNames(const ExportPlan& plan) {
    std::vector<std::string> names(plan.frames.requests.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] = numberedName(plan.settings.file, plan.frames.numberOf(i));
    }
    return names;
}

/// Lists the plan's files, and fails if one may not be written.
Result<> claimExport(ExportPlan& plan) {
    const Path& file = plan.settings.file;
    RK_CHECK(checkName(file));
    if (plan.settings.format != ExportFormat::Numbered) {
        plan.files = {file};
        // The one file that the user has named is theirs to replace.
        const Ownership ownership{file.parent_path(), {plan.settings.policy.inputs, true}};
        return ownership.claim(std::array{toText(file.filename())});
    }
    if (digitsIn(file) == 0) {
        return fail("{}: the name needs a # for each digit of the frame's number, as in f_####.png", toText(file));
    }
    const std::vector<std::string> names = numberedNames(plan);
    for (const std::string& name : names) {
        plan.files.push_back(file.parent_path() / toPath(name));
    }
    return claimNumbered(file, names, plan.settings.policy);
}

/// Draws a few small frames from all through the export, since a GIF's colours come before its first frame.
Result<Palette> paletteFor(const LoadedScene& loaded, const FrameList& frames, Renderer& renderer,
                           const Progress& progress) {
    constexpr int longestSide = 400;
    const std::size_t count = std::min(maxPaletteSamples, frames.requests.size());
    Tally tally(progress, count);
    std::vector<QImage> samples;
    for (std::size_t i = 0; i < count; ++i) {
        FrameRequest request = frames.requests[i * (frames.requests.size() - 1) / std::max<std::size_t>(count - 1, 1)];
        request.size =
            glm::max(request.size * longestSide / std::max({request.size.x, request.size.y, longestSide}), 1);
        RK_TRY(sample, renderer.render(makeFrame(loaded, request)));
        samples.push_back(std::move(sample));
        RK_CHECK(tally.add());
    }
    return choosePalette(samples);
}

OpenWriter openWriter(const LoadedScene& loaded, const ExportPlan& plan, Renderer& renderer, const Progress& progress) {
    const Path& file = plan.settings.file;
    switch (plan.settings.format) {
    case ExportFormat::Numbered:
        return writeNumbered(file, numberedNames(plan), plan.settings.policy);
    case ExportFormat::Gif:
        return paletteFor(loaded, plan.frames, renderer, progress).and_then([&](const Palette& palette) {
            return writeGif(file,
                            GifEncoder({plan.size(), plan.frames.rate, hasTransparentBackground(loaded)}, palette));
        });
    case ExportFormat::Video:
        return writeVideo(file, plan.ffmpeg, plan.size(), plan.frames.rate);
    case ExportFormat::Picture:
        break;
    }
    return writePicture(file);
}

} // namespace

Result<ExportFormat> exportFormatOf(const Path& file, bool isAnimated) {
    using enum ExportFormat;
    const std::string extension = extensionOf(file);
    if (extension == exportExtensions[Picture]) {
        return digitsIn(file) >= (isAnimated ? 1 : 2) ? Numbered : Picture;
    }
    for (const ExportFormat format : {Gif, Video}) {
        if (extension == exportExtensions[format]) {
            return format;
        }
    }
    return fail("{}: the output's name must end in .png, .gif or .mp4", toText(file));
}

std::string ExportPlan::describe() const {
    if (settings.format == ExportFormat::Picture) {
        return toText(files[0]);
    }
    return formatted("{} to {}", counted(std::ssize(frames.requests), "frame"), toText(settings.file));
}

Result<ExportPlan> planExport(const LoadedScene& loaded, const ExportSettings& settings) {
    const bool isVideo = settings.format == ExportFormat::Video;
    if (isVideo && hasTransparentBackground(loaded)) {
        return fail("{}: an MP4 cannot be transparent; choose another background, or write numbered pictures or a GIF",
                    toText(settings.file));
    }
    RK_TRY(frames,
           listFrames(loaded, settings.choice,
                      settings.format == ExportFormat::Gif ? FramePlayer{true, maxGifRate} : FramePlayer{isVideo}));
    ExportPlan plan{settings, std::move(frames)};
    if (settings.format == ExportFormat::Picture && plan.frames.requests.size() > 1) {
        return fail("{}: one picture cannot hold {}; put #### in its name to number them, or end it in .gif or .mp4",
                    toText(settings.file), counted(std::ssize(plan.frames.requests), "frame"));
    }
    RK_CHECK(claimExport(plan));
    if (isVideo) {
        RK_TRY(ffmpeg, findFfmpeg());
        plan.ffmpeg = std::move(ffmpeg);
        for (FrameRequest& request : plan.frames.requests) {
            request.size += request.size % 2; // A video keeps one colour for each block of 2 x 2 pixels.
        }
    }
    return plan;
}

Result<> runExport(const LoadedScene& loaded, const ExportPlan& plan, Renderer& renderer, const Progress& progress) {
    const float start = plan.settings.format == ExportFormat::Gif ? 0.05f : 0;
    RK_TRY(writer, openWriter(loaded, plan, renderer, partOf(progress, 0, start)));
    Tally tally(partOf(progress, start, 1), plan.frames.requests.size());
    for (const FrameRequest& request : plan.frames.requests) {
        RK_TRY(picture, renderer.render(makeFrame(loaded, request)));
        RK_CHECK(writer->add(picture, tally.canceller()));
        RK_CHECK(tally.add());
    }
    return writer->finish(tally.canceller());
}

} // namespace rigkiln
