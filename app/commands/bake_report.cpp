#include "app/commands/bake_report.h"

#include "core/base/json.h"
#include "core/base/text.h"

namespace rigkiln {

namespace {

std::string describeLoop(const VatClip& clip) {
    if (!clip.loops) {
        return "once";
    }
    return clip.closed ? "closed " + millimetres(clip.seam) : "seam " + millimetres(clip.seam);
}

} // namespace

std::string describeError(const ClipError& error) {
    return formatted("worst {}, RMS {}", millimetres(error.worst), millimetres(error.rms()));
}

QJsonArray toJson(std::span<const Finding> findings) {
    return toJsonArray(findings, [](const Finding& finding) {
        return QJsonObject{{"code", toJson(finding.code)}, {"message", toJson(finding.message)}};
    });
}

void reportClips(const VatDescriptor& descriptor, std::span<const ClipError> errors, Report& report) {
    const std::size_t width = std::clamp<std::size_t>(
        std::ranges::max(descriptor.clips, {}, [](const VatClip& clip) { return clip.name.size(); }).name.size(), 4,
        40);
    const auto row = [&](const std::array<std::string, 4>& about, const std::array<std::string, 4>& measured) {
        report.text += formatted("  {:<{}} {:>7} {:>7}  {}", about[0], width, about[1], about[2],
                                 errors.empty() ? about[3] : formatted("{:<16}", about[3]));
        report.text += errors.empty() ? "\n"
                                      : formatted(" {:>11} {:>8} {:>11} {:>11}\n", measured[0], measured[1],
                                                  measured[2], measured[3]);
    };
    row({"clip", "frames", "fps", "loop"}, {"worst", "at", "RMS", "on frames"});
    QJsonArray clips;
    for (std::size_t i = 0; i < descriptor.clips.size(); ++i) {
        const VatClip& clip = descriptor.clips[i];
        const ClipError error = errors.empty() ? ClipError() : errors[i];
        row({clip.name, grouped(clip.frames.count), formatted("{:.1f}", clip.rate()), describeLoop(clip)},
            {millimetres(error.worst), formatted("{:.3f} s", error.worstTime), millimetres(error.rms()),
             millimetres(error.onFrames)});
        QJsonObject json{{"name", toJson(clip.name)},  {"frames", clip.frames.count},
                         {"fps", toJson(clip.rate())}, {"loop", clip.loops},
                         {"closed", clip.closed},      {"seam_mm", toJson(1000 * clip.seam)}};
        if (!errors.empty()) {
            json["worst_error_mm"] = toJson(1000 * error.worst);
            json["rms_error_mm"] = toJson(1000 * error.rms());
            json["error_on_frames_mm"] = toJson(1000 * error.onFrames);
            json["normal_error_degrees"] = toJson(error.normalDegrees);
            json["worst_time"] = toJson(error.worstTime);
            json["worst_vertex"] = error.worstVertex;
        }
        clips.append(json);
    }
    report.json["clip_results"] = clips;
    if (!errors.empty()) {
        report.json["worst_error_mm"] = toJson(1000 * overall(errors).worst);
        report.json["rms_error_mm"] = toJson(1000 * overall(errors).rms());
    }
}

} // namespace rigkiln
