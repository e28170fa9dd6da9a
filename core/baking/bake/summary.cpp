#include "core/baking/bake/summary.h"

#include "core/baking/targets/registry.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

/// Says what was found in a cache, and how each kind is stored.
std::string describeCache(const PackedContents& contents) {
    std::vector<std::string> parts;
    if (contents.softVertices > 0) {
        const std::string own = counted(contents.correctedVertices, "vertex", "vertices");
        const std::string bones = counted(contents.foundBoneCount, "bone") +
                                  (contents.morphCount > 0 ? " and " + counted(contents.morphCount, "morph") : "") +
                                  " found from the motion";
        parts.push_back("soft, as " +
                        (contents.foundBoneCount == 0
                             ? "frames of " + own
                             : bones + (contents.correctedVertices > 0 ? ", with corrections for " + own : "")));
    }
    if (contents.pieceCount > 0) {
        parts.push_back("rigid, as " + counted(contents.pieceCount, "piece"));
    }
    if (contents.changingTriangles > 0) {
        parts.push_back(formatted("changing topology, as up to {} through a lookup",
                                  counted(contents.changingTriangles, "triangle")));
    }
    if (contents.particleSlots > 0) {
        parts.push_back("points, as " + counted(contents.particleSlots, "slot") + " for particles");
    }
    return "the motion is " +
           (parts | std::views::join_with(std::string_view("; and ")) | std::ranges::to<std::string>()) +
           (contents.colouredVertices > 0 ? ", with colours that change" : "");
}

std::string describeContents(const VatDescriptor& descriptor) {
    const Encoding::Traits& traits = descriptor.traits();
    if (!traits.isPacked) {
        return formatted(
            "{} in evenly spaced frames, at up to {:g} a second, as {}",
            counted(descriptor.encoding->usedTexels(descriptor), traits.texelNouns[0], traits.texelNouns[1]),
            descriptor.fps, pixelFormats[descriptor.format]);
    }
    const PackedContents& contents = descriptor.contents;
    if (contents.isOfCache()) {
        return describeCache(contents);
    }
    std::string parts = counted(descriptor.boneCount, "bone");
    if (contents.morphCount > 0) {
        parts += (contents.correctedVertices > 0 ? ", " : " and ") + counted(contents.morphCount, "morph");
    }
    if (contents.correctedVertices > 0) {
        parts += " and " + counted(contents.correctedVertices, "vertex with frames of its own",
                                   "vertices with frames of their own");
    }
    return parts + ", with frames only where the motion needs them";
}

std::string describeLimits(const ErrorBudget& budget) {
    return millimetres(budget.maxError) +
           (budget.maxDegrees > 0 ? formatted(" and normals within {:.3g}°", budget.maxDegrees) : "");
}

std::string wayWithinBudget(const VatDescriptor& descriptor, const BakeSettings& settings) {
    if (descriptor.convention->holdsMatrices) {
        return "this engine shows each frame until the next, so fast motion lags; accept that with a larger maximum "
               "error (--max-error), or lessen it with a higher rate (--fps)";
    }
    if (settings.hasFixedRate()) {
        return settings.mode == BakeSettings::autoMode
                   ? "leave the fixed rate (--fps) out, or give a maximum error (--max-error), to have frames chosen "
                     "for a budget"
                   : "choose the mode auto and a maximum error (--mode auto --max-error), to have frames chosen for a "
                     "budget";
    }
    if (settings.budget.keepFormat) {
        return "leave the format and the mode out, to have them chosen for the budget";
    }
    return targetOf(descriptor).hasFixedLayout()
               ? "this preset has only even frames in textures of a limited size, and they blend across a step; the "
                 "engines' own presets have neither limit"
               : "choose the mode auto, which can hold any motion";
}

} // namespace

std::string describeChoice(const VatDescriptor& descriptor, const BakeSettings& settings) {
    const std::string what = formatted("{}: {}.", descriptor.traits().title, describeContents(descriptor));
    if (!descriptor.budget.isMet) {
        return what + (settings.hasFixedRate() ? " The frame rate is fixed, so its accuracy is not guaranteed."
                                               : " These settings cannot reach the default accuracy.");
    }
    const std::string limits =
        descriptor.traits().isPacked ? describeLimits(descriptor.budget) : millimetres(descriptor.budget.maxError);
    if (settings.budget.maxMemory > 0 && settings.budget.maxError == 0) {
        const bool isFilled = 2 * descriptor.deviceBytes() > settings.budget.maxMemory;
        return formatted("{} It keeps every vertex within {}, which {} {}.", what, limits,
                         isFilled ? "is the closest that fits"
                                  : "is as accurate as is useful, and takes much less than",
                         byteSize(settings.budget.maxMemory));
    }
    std::string_view among = "the smallest bake";
    if (settings.mode != BakeSettings::autoMode) {
        among = "this mode's smallest bake";
    } else if (targetOf(descriptor).hasFixedLayout()) {
        among = "this preset's smallest bake";
    } else if (settings.budget.keepFormat || descriptor.packed) {
        among = "these settings' smallest bake";
    }
    return formatted("{} It is {} that keeps every vertex within {}.", what, among, limits);
}

std::vector<std::string> motionKinds(const PackedContents& contents) {
    std::vector<std::string> kinds;
    for (const auto& [count, word] : {std::pair(contents.softVertices, "soft"),
                                      {contents.pieceCount, "rigid"},
                                      {contents.changingTriangles, "changing-topology"},
                                      {contents.particleSlots, "points"}}) {
        if (count > 0) {
            kinds.emplace_back(word);
        }
    }
    return kinds;
}
std::vector<MemoryPart> memoryParts(const VatDescriptor& descriptor) {
    std::vector<MemoryPart> parts;
    std::int64_t left = descriptor.deviceBytes();
    const auto add = [&](std::string_view name, std::int64_t bytes) {
        if (bytes > 0) {
            parts.push_back({name, bytes});
            left -= bytes;
        }
    };
    if (descriptor.traits().isPacked) {
        add("bones", descriptor.contents.boneBytes);
        add("morphs", descriptor.contents.morphBytes);
        add("vertices' own frames", descriptor.contents.correctionBytes);
        add("points and lookups", descriptor.contents.pointBytes);
        add(descriptor.boneCount > 0 ? "skin weights and frame times" : "records and frame times", left);
    } else {
        add("weights", descriptor.encoding->tableBytes(descriptor));
        for (int stream = 0; stream < descriptor.streamCount; ++stream) {
            add(descriptor.streamName(stream), left / (descriptor.streamCount - stream));
        }
    }
    std::ranges::stable_sort(parts, std::greater(), &MemoryPart::bytes);
    return parts;
}

std::vector<Finding> findOverBudget(const VatDescriptor& descriptor, std::span<const ClipError> errors,
                                    const BakeSettings& settings) {
    const ErrorBudget& budget = descriptor.budget;
    const auto clipWithWorst = [&](float ClipError::* figure) {
        return std::ranges::max_element(errors, {}, figure) - errors.begin();
    };
    const auto count =
        std::ranges::count_if(errors, [&](const ClipError& error) { return error.worst > budget.maxError; });
    if (budget.maxError > 0 && count > 0) {
        const auto clip = clipWithWorst(&ClipError::worst);
        return {{"over-budget", formatted("{} over the default budget of {}, and \"{}\" is {} off; {}",
                                          counted(count, "clip is", "clips are"), millimetres(budget.maxError),
                                          descriptor.clips[clip].name, millimetres(errors[clip].worst),
                                          wayWithinBudget(descriptor, settings))}};
    }
    if (budget.maxDegrees > 0 && overall(errors).normalDegrees > budget.maxDegrees) {
        const auto clip = clipWithWorst(&ClipError::normalDegrees);
        return {
            {"over-budget", formatted("a normal of clip \"{}\" is {:.3g}° off, over the budget of {:.3g}°; {}",
                                      descriptor.clips[clip].name, errors[clip].normalDegrees, budget.maxDegrees,
                                      descriptor.traits().isPacked
                                          ? "it turns over in less than a millisecond, as where a surface folds flat"
                                          : "the mode compact holds normals to the budget")}};
    }
    return {};
}

} // namespace rigkiln
