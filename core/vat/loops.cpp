#include "core/vat/loops.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include <ranges>

namespace rigkiln {

namespace {

/// Shares of the rig's size: a seam that nobody sees, one that is no loop's, and travel that is more than sway.
constexpr float unseenSeam = 1e-3f;
constexpr float mostlySeam = 0.15f;
constexpr float leastTravel = 0.02f;

/// A clip loops if its seam is no more than one and a half of its own steps at 24 frames a second, as when its author
/// left out the last frame for being the same as the first.
constexpr float stepSeconds = 1.0f / 24;
constexpr float mostSteps = 1.5f;

void measureSeam(const Deformer& deformer, Take take, float size, VatClip& clip) {
    take.inPlace = true;
    FrameBlock block;
    const auto apart = [&](int a, int b) {
        const ConstPlanes other = readOnly(block.planes(0, b));
        return measureGap({.exact = readOnly(block.planes(0, a)), .from = other, .to = other, .count = block.texels()})
            .worst;
    };
    const float step = std::min(stepSeconds, take.duration() / 8);
    deformer.pose(
        std::array<Deformer::Instant, 4>{
            {{&take, 0}, {&take, step}, {&take, take.duration() - step}, {&take, take.duration()}}},
        block);
    clip.seam = apart(0, 3);
    clip.loops = clip.seam <= std::max(unseenSeam * size, mostSteps * std::min(apart(0, 1), apart(2, 3)));
}

} // namespace

Result<std::vector<Take>> chooseTakes(const Deformer& deformer, BakePlan& plan) {
    const Rig& rig = deformer.rig();
    const BakeSettings& settings = plan.settings;
    const std::vector<std::string> nodes = rig.nodeLabels();
    RK_TRY(named, settings.rootJoint.empty() ? -1 : findName(nodes, settings.rootJoint, "joint"));
    const float size = deformer.restBounds().diagonal();

    std::vector<Take> takes(plan.sourceClips.size(), Take(rig, restPose, {}, -1));
    parallelEach(takes.size(), [&](std::size_t i) {
        VatClip& clip = plan.shape.clips[i];
        const TimeRange range{clip.start, clip.start + clip.duration};
        const int root = named >= 0 ? named : findTravellingNode(rig, plan.sourceClips[i], range, leastTravel * size);
        takes[i] = Take(rig, plan.sourceClips[i], range, root);
        measureSeam(deformer, takes[i], size, clip);
        clip.root = root < 0 ? "" : nodes[root];
        clip.loops = settings.loop == Switch::Auto ? clip.loops : settings.loop == Switch::On;
        clip.closed = clip.loops && clip.seam > 0 && (settings.closeLoops || settings.loop == Switch::On);
        takes[i].closed = clip.closed;
        takes[i].inPlace = settings.rootMotion == RootMotion::Extract;
    });
    return takes;
}

std::vector<Finding> findLoopFaults(const VatShape& shape, std::span<const Take> takes, float size) {
    std::vector<Finding> findings;
    for (const auto& [clip, take] : std::views::zip(shape.clips, takes)) {
        const Spot end{.clip = take.clip(), .time = clip.start + clip.duration};
        if (clip.closed && clip.seam > mostlySeam * size) {
            findings.push_back(
                {"wide-seam",
                 formatted("closing clip \"{}\" bends it by {}; is it a loop?", clip.name, millimetres(clip.seam)),
                 end});
        }
        if (clip.loops && !clip.closed && clip.seam > unseenSeam * size) {
            findings.push_back(
                {"loop-seam",
                 formatted("clip \"{}\" jumps by {} where it loops; the bake option to close loops takes that out",
                           clip.name, millimetres(clip.seam)),
                 end});
        }
        if (clip.loops && !clip.root.empty() && shape.rootMotion == RootMotion::Keep) {
            findings.push_back(
                {"root-drift",
                 formatted(
                     R"(clip "{}" travels {} with "{}", and jumps back where it loops; extracting root motion keeps it in place)",
                     clip.name, millimetres(glm::length(take.travel(clip.duration))), clip.root),
                 {.node = take.root(), .clip = end.clip, .time = end.time}});
        }
    }
    return findings;
}

} // namespace rigkiln
