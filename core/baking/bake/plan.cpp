#include "core/baking/bake/plan.h"

#include "core/baking/bake/options.h"
#include "core/baking/targets/registry.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

/// The indices of the `wanted` among `labels`, each once; all of them where none is wanted.
Result<std::vector<int>> chooseByName(std::span<const std::string> labels, std::span<const std::string> wanted,
                                      std::string_view noun) {
    if (wanted.empty()) {
        return std::vector(std::from_range, std::views::iota(0, static_cast<int>(labels.size())));
    }
    if (wanted.size() == 1 && wanted[0].empty()) {
        return fail("no {} is chosen to be baked", noun);
    }
    std::vector<int> chosen;
    for (const std::string& label : wanted) {
        RK_TRY(index, findName(labels, label, noun));
        if (!std::ranges::contains(chosen, index)) {
            chosen.push_back(index);
        }
    }
    return chosen;
}

/// The encoding to plan valid settings in: the first that can hold any motion, if they leave a choice.
const BakeEncoding& plannedEncoding(const BakeSettings& settings) {
    const std::vector<const BakeEncoding*> possible = possibleEncodings(settings).value();
    const auto found = std::ranges::find_if(possible, [](const Encoding* own) { return own->traits().isLossless; });
    return found != possible.end() ? **found : *possible[0];
}

Result<std::shared_ptr<const AnimationSource>> sourceFor(const BakeInput& input, const BakeSettings& settings) {
    RK_CHECK(validate(settings));
    RK_TRY(meshes, chooseMeshes(*input.rig, settings));
    const bool hasStream = plannedEncoding(settings).traits().storesNormals && settings.normals != Normals::None;
    const bool isWanted = settings.tangents == Switch::On || targets()[settings.preset].readsTangents();
    return openSource(input, meshes, hasStream && isWanted ? settings.tangents : Switch::Off);
}

Result<VatClip> planClip(const AnimationSource& source, int index, const std::string& label,
                         const BakeSettings& settings) {
    RK_TRY(whole, source.duration(index));
    const auto found = settings.ranges.find(label);
    TimeRange range = found == settings.ranges.end() ? TimeRange{0, whole} : found->second;
    if (range.to > whole + 1e-3f) {
        return fail("the range of clip \"{}\" ends at {:.3f} s, after the clip's own {:.3f} s", label, range.to, whole);
    }
    if (found != settings.ranges.end() && source.isSampled(index)) { // A cache is cut at its samples.
        std::vector<float> known = source.keyTimes({index, {0, whole}});
        known.insert(known.end(), {0, whole});
        const auto nearest = [&](float time) {
            return std::ranges::min(known, {}, [time](float own) { return std::abs(own - time); });
        };
        range = {nearest(range.from), nearest(range.to)};
    }
    // A range that goes to the clip's end has the time in which cloth settles after that.
    const float end = range.to >= whole - source.heldSeconds(index) - 1e-6f ? whole : range.to;
    VatClip clip{.name = label, .duration = std::max(end - range.from, 0.0f), .start = std::min(range.from, end)};
    const auto events = settings.events.find(label);
    for (const auto& [name, time] : events == settings.events.end() ? std::vector<ClipEvent>() : events->second) {
        if (time > whole + 1e-3f) {
            return fail(R"(event "{}" is at {:.3f} s, after clip "{}" has ended at {:.3f} s)", name, time, label,
                        whole);
        }
        const ClipEvent event{name, std::clamp(time - clip.start, 0.0f, clip.duration)};
        if (time >= clip.start - 1e-3f && time <= end + 1e-3f && !std::ranges::contains(clip.events, event)) {
            clip.events.push_back(event);
        }
    }
    std::ranges::stable_sort(clip.events, {}, &ClipEvent::time);
    return clip;
}

Result<BakePlan> planClips(std::shared_ptr<const AnimationSource> source, const BakeSettings& settings,
                           std::span<const int> clips) {
    const std::vector<std::string> labels = source->clipLabels();
    std::vector named(std::from_range, std::views::keys(settings.ranges));
    named.append_range(std::views::keys(settings.clipLoops));
    named.append_range(std::views::keys(settings.events));
    for (const std::string& label : named) {
        if (label != restLabel) {
            RK_CHECK(findName(labels, label, "clip"));
        }
    }
    if (!settings.sockets.empty()) {
        RK_CHECK(chooseByName(source->nodeLabels(), settings.sockets, "joint"));
    }

    VatDescriptor descriptor;
    for (const int index : clips) {
        RK_TRY(clip, planClip(*source, index, index == restPose ? std::string(restLabel) : labels[index], settings));
        descriptor.clips.push_back(std::move(clip));
    }
    return planIn({settings, std::move(descriptor), {clips.begin(), clips.end()}, std::move(source)},
                  plannedEncoding(settings));
}

} // namespace

Result<std::vector<int>> chooseMeshes(const Rig& rig, const BakeSettings& settings) {
    RK_TRY(meshes, chooseByName(namesOf(rig.meshes), settings.meshes, "mesh"));
    std::ranges::sort(meshes);
    return std::move(meshes);
}

Result<BakePlan> planIn(BakePlan plan, const BakeEncoding& encoding) {
    const BakeSettings& settings = plan.settings;
    VatDescriptor& descriptor = plan.descriptor;
    descriptor = {.convention = &targets()[settings.preset].convention(),
                  .encoding = &encoding,
                  .format = settings.format,
                  .rootMotion = settings.rootMotion,
                  .vertexCount = static_cast<int>(plan.source->vertexCount()),
                  .clips = std::move(descriptor.clips),
                  .budget = descriptor.budget};
    RK_TRY(encoder, encoding.makeEncoder(*plan.source));
    plan.encoder = std::move(encoder);
    if (encoding.traits().isPacked) {
        descriptor.format = PixelFormat::Png8;
        descriptor.streamCount = 1;
        descriptor.pages = {{}};
        return plan;
    }
    plan.encoder->describe(descriptor, settings);
    const float rate = settings.hasFixedRate() ? settings.fps : 1; // A budget starts from the lowest rate.
    RK_CHECK(layOut(descriptor, std::vector(descriptor.clips.size(), rate), settings));
    return plan;
}

Result<> layOut(VatDescriptor& descriptor, std::span<const float> rates, const BakeSettings& settings) {
    int first = 0;
    for (std::size_t i = 0; i < rates.size(); ++i) {
        VatClip& clip = descriptor.clips[i];
        const std::int64_t count = frameCountFor(clip.duration, rates[i]);
        if (first + count > maxFrames) {
            return fail(
                "clip \"{}\" ({} s) takes the bake past the limit of {} frames; lower the rate or bake fewer clips",
                clip.name, clip.duration, grouped(maxFrames));
        }
        clip.frames = {first, static_cast<int>(count)};
        first = clip.frames.end();
    }
    descriptor.fps = std::ranges::max(rates);
    return targetOf(descriptor).layOut(descriptor, settings);
}

Result<BakePlan> planBake(const BakeInput& input, const BakeSettings& settings) {
    RK_TRY(source, sourceFor(input, settings));
    const std::vector<std::string> labels = source->clipLabels();
    if (labels.empty() && source->duration(restPose) == 0.0f) {
        return fail("\"{}\" has no clips to bake; add an animation file", source->name());
    }
    RK_TRY(chosen, chooseByName(labels, settings.clips, "clip"));
    return planClips(source, settings, chosen.empty() ? std::vector{restPose} : chosen);
}

Result<BakePlan> planBake(const BakeInput& input, const BakeSettings& settings, std::span<const int> clips) {
    RK_TRY(source, sourceFor(input, settings));
    return planClips(source, settings, clips);
}

} // namespace rigkiln
