#include "core/baking/pipeline/write_labs.h"

#include "core/assets/formats/labs/reader.h"
#include "core/baking/bake/choice.h"
#include "core/baking/bake/loops.h"
#include "core/baking/files/bake_ownership.h"
#include "core/baking/files/mesh_file.h"
#include "core/baking/labs/export_files.h"
#include "core/baking/measure/shown_points.h"
#include "core/baking/targets/registry.h"
#include "core/base/listed_output.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <QTemporaryDir>

namespace rigkiln {
namespace {

/// The worst distance of a vertex from the straight line between even frames, at the keys and between the frames.
Result<float> errorBetweenFrames(const AnimationSource& source, const ClipSection& section, int intervals,
                                 const Progress& progress) {
    const std::vector<float> keys = source.keyTimes(section);
    const float step = section.duration() / static_cast<float>(intervals);
    std::vector<float> worst(intervals);
    RK_CHECK(parallelTry(worst.size(), [&](std::size_t interval) {
        const float from = step * static_cast<float>(interval);
        const PosedMesh first = posedVerticesOf(source, {&section, from});
        const PosedMesh second = posedVerticesOf(source, {&section, from + step});
        std::vector times(std::ranges::upper_bound(keys, from), std::ranges::upper_bound(keys, from + step));
        times.insert(times.end(), {from + step / 4, from + step / 2, from + step * 3 / 4});
        for (const float time : times) {
            for (const auto [a, b, exact] : std::views::zip(first.positions, second.positions,
                                                            posedVerticesOf(source, {&section, time}).positions)) {
                worst[interval] = std::max(worst[interval], glm::distance(glm::mix(a, b, (time - from) / step), exact));
            }
        }
        return carryOn(partOf(progress, 0, 0));
    }));
    return std::ranges::max(worst);
}

/// A clip's even frames, and how far they leave the source between them.
struct EvenFrames {
    int intervals = 1;
    float error = 0;
    std::vector<float> knownTimes; ///< A cache's samples, or else the frames.
};

Result<EvenFrames> chooseEvenFrames(const labs::ExportedFrames& frames, const BakeSettings& settings,
                                    const Progress& progress) {
    const AnimationSource& source = *frames.source;
    const float duration = frames.section.duration();
    const auto intervalsAt = [&](float rate) {
        return std::max(static_cast<int>(std::min(std::round(rate * duration), 1e6f)), 1);
    };
    EvenFrames even{intervalsAt(settings.timelineFps())};
    if (source.isSampled(frames.section.clip)) {
        RK_TRY(skeleton, source.skeleton());
        for (const float time : skeleton.rig->clips[frames.section.clip].sampleTimes) {
            even.knownTimes.push_back(std::clamp(time - frames.section.start(), 0.0f, duration));
        }
        even.knownTimes.erase(std::ranges::unique(even.knownTimes).begin(), even.knownTimes.end());
        float rate = 1;
        for (const auto [from, to] : std::views::pairwise(even.knownTimes)) {
            rate = std::max(rate, to - from > 1e-3f ? 1 / (to - from) : 0);
        }
        even.intervals = settings.hasFixedRate() ? even.intervals : intervalsAt(rate);
        return even;
    }
    const auto fitting = static_cast<int>(std::min<std::int64_t>(
        settings.maxSize / divideUp<std::int64_t>(source.vertexCount(), settings.maxSize) - 1, 1'000'000));
    const int most = std::min(intervalsAt(std::min(settings.budget.maxFps, 240.0f)), fitting);
    while (duration > 0) {
        RK_TRY(error, errorBetweenFrames(source, frames.section, even.intervals, progress));
        even.error = error;
        if (error <= 0.7f * frames.maxError || settings.hasFixedRate() || even.intervals >= most) {
            break;
        }
        even.intervals =
            std::min(static_cast<int>(std::ceil(static_cast<float>(even.intervals) *
                                                std::clamp(std::sqrt(error / (0.6f * frames.maxError)), 1.1f, 4.0f))),
                     most);
    }
    for (int frame = 0; frame <= even.intervals; ++frame) {
        even.knownTimes.push_back(duration * static_cast<float>(frame) / static_cast<float>(even.intervals));
    }
    return even;
}

Result<LabsExports::Export> exportClip(labs::ExportedFrames frames, const BakeSettings& settings, const Path& folder,
                                       const std::string& name, const Progress& progress) {
    RK_TRY(even, chooseEvenFrames(frames, settings, progress));
    frames.loops &= even.intervals > 1;
    frames.count = even.intervals + (frames.loops ? 0 : 1);
    frames.fps = frames.section.duration() > 0 ? static_cast<float>(even.intervals) / frames.section.duration()
                                               : settings.timelineFps();
    RK_TRY(texels, labs::encodeTexels(frames, partOf(progress, 0, 0.4f)));
    const auto [mode, startsAsMesh] = std::pair(texels.mode, texels.startsAsMesh);
    RK_TRY(deviceBytes, labs::writeExportFiles(std::move(texels), frames, settings, folder, name));

    RK_TRY(played, labs::importExport(folder / toPath(name + std::string(labs::dataSuffix))));
    if (!played.findings.empty()) {
        return different(formatted("{}: the written files fail their check, and are not kept: {}", name,
                                   played.findings[0].message));
    }
    RK_TRY(exported, openWhole(played));
    const float end = played.clips[0].duration;
    std::erase_if(even.knownTimes, [&](float time) { return time > end + 0.01f / frames.fps; });
    RK_TRY(distance,
           distanceBetween({exported.get(), {0, {0, end}}}, {frames.source, frames.section, mode == labs::Mode::Sprite},
                           even.knownTimes, partOf(progress, 0.6f, 1)));
    return LabsExports::Export{name, mode, frames.count, frames.fps, deviceBytes, distance + even.error, startsAsMesh};
}

/// Names for the clips' exports that differ even where letter case is ignored.
std::vector<std::string> exportNames(const std::string& bake, std::span<const VatClip> clips, bool isOnlyClip) {
    std::vector<std::string> names;
    std::set<QString> taken;
    for (const VatClip& clip : clips) {
        std::string name = isOnlyClip ? bake : bake + '_' + fileNamePart(clip.name);
        while (!taken.insert(QString::fromStdString(name).toLower()).second) {
            name += '_';
        }
        names.push_back(name);
    }
    return names;
}

Result<> checkLimits(LabsExports& made, const BakeSettings& settings) {
    std::int64_t bytes = 0;
    for (const LabsExports::Export& own : made.exports) {
        bytes += own.deviceBytes;
        if (own.worst > made.maxError) {
            const std::string message =
                formatted("{} is up to {} from its source, over the limit of {}; Labs' frames are evenly spaced, so "
                          "choose a rate that suits it (--fps), or another preset",
                          own.name, millimetres(own.worst), millimetres(made.maxError));
            if (settings.budget.maxError > 0) {
                return different(message);
            }
            made.findings.push_back({"over-budget", message});
        }
    }
    if (settings.budget.maxMemory > 0 && bytes > settings.budget.maxMemory) {
        return different(
            formatted("the exports take {}, over the limit of {}; give a lower rate (--fps), or choose another preset",
                      byteSize(bytes), byteSize(settings.budget.maxMemory)));
    }
    return {};
}

} // namespace

std::string LabsExports::Export::describe() const {
    return formatted("Labs VAT, {}, {} at {:.4g} fps, {} of texture memory; worst {}{}", labs::modes[mode],
                     counted(frames, "frame"), fps, byteSize(deviceBytes), millimetres(worst),
                     startsAsMesh ? "" : "; pieces appear or grow, so have the material animate the first frame");
}

bool isForLabs(const BakeSettings& settings) {
    return std::ranges::any_of(
        targets().all, [&](const Target* own) { return own->name() == settings.preset && own->abilities().isLabs; });
}

Result<LabsExports> writeLabs(const BakeInput& input, const BakeSettings& settings, const Path& folder,
                              const std::string& source, const WritePolicy& policy, const Progress& progress) {
    RK_TRY(plan, planBake(input, settings));
    const std::string bake = bakeName(plan.source->name(), settings);
    if (toPath(bake).has_parent_path()) {
        return fail("\"{}\" is a path, and cannot start the names of a bake's files", bake);
    }
    RK_CHECK(plan.source->prepare(plan.sourceClips, partOf(progress, 0, 0.1f)));
    RK_TRY(sections, chooseSections(plan));
    RK_CHECK(plan.source->simulate(sections, partOf(progress, 0, 0.1f)));
    LabsExports made{.maxError = settings.budget.maxError > 0 ? settings.budget.maxError
                                                              : BakeChooser(plan, sections).usualError(),
                     .findings = findMapsOfSecondUvs(withUsedMaterials(plan.source->restMesh({1, 1})))};
    const std::vector<std::string> names =
        exportNames(bake, plan.descriptor.clips, plan.source->clipLabels().size() <= 1);
    const QTemporaryDir scratch;
    if (!scratch.isValid()) {
        return fail("a temporary folder cannot be made: {}", scratch.errorString().toStdString());
    }
    const float share = 0.9f / static_cast<float>(names.size());
    for (float done = 0.1f;
         const auto& [section, clip, name] : std::views::zip(sections, plan.descriptor.clips, names)) {
        const labs::ExportedFrames frames{.source = plan.source.get(),
                                          .section = section,
                                          .clip = clip.name,
                                          .loops = clip.loops && (clip.closed || clip.seam <= made.maxError / 2),
                                          .maxError = made.maxError,
                                          .maxTexels = std::int64_t{settings.maxSize} * settings.maxSize};
        RK_TRY(own, exportClip(frames, settings, toPath(scratch.path()), name, partOf(progress, done, done + share)));
        made.exports.push_back(std::move(own));
        done += share;
    }
    RK_CHECK(checkLimits(made, settings));
    FilesByName files;
    for (const Path& file : listFolder(toPath(scratch.path()), false).files) {
        RK_TRY(bytes, readFile(file));
        files[made.files.emplace_back(toText(file.filename()))] = bytes;
    }
    if (!folder.empty()) {
        RK_CHECK(ListedOutput(folder / toPath(bake + "_labs.json"), "rigkiln-labs", source, policy)
                     .write({{"source", toQString(toPath(source).filename())}}, files));
    }
    return made;
}

} // namespace rigkiln
