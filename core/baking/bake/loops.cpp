#include "core/baking/bake/loops.h"

#include "core/baking/sources/seam.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <ranges>

namespace rigkiln {

namespace {

/// A seam of more than this fraction of the rig's size is too large for a loop.
constexpr float widestSeam = 0.15f;

/// Triangles and particles that come and go have no first places for the last ones to be bent to.
bool hasDynamicMeshes(const AnimationSource& source) {
    return !source.skeleton().value_or(Skeleton()).dynamicMeshes().empty();
}
} // namespace

Result<std::vector<ClipSection>> chooseSections(BakePlan& plan) {
    const AnimationSource& source = plan.source->unsimulated();
    const BakeSettings& settings = plan.settings;
    const std::vector<std::string> nodes = source.nodeLabels();
    RK_TRY(named, settings.rootJoint.empty() ? -1 : findName(nodes, settings.rootJoint, "joint"));
    const float size = source.restBounds().diagonal();

    const bool isDynamic = hasDynamicMeshes(source);
    std::vector<ClipSection> sections(plan.sourceClips.size());
    parallelEach(sections.size(), [&](std::size_t i) {
        VatClip& clip = plan.descriptor.clips[i];
        sections[i] = {plan.sourceClips[i], {clip.start, clip.start + clip.duration}};
        const int root = named >= 0 || isDynamic ? named : source.findRoot(sections[i], leastTravel * size);
        sections[i].root = root;
        const Seam seam = measureSeam(source, sections[i], clip.name);
        clip.seam = seam.width;
        clip.loops =
            seam.loops && plan.source->mayLoop(sections[i].clip) && (!isDynamic || clip.seam <= unseenSeam * size);
        clip.root = root < 0 ? "" : nodes[root];
        const auto own = settings.clipLoops.find(clip.name);
        Switch loop = settings.loop;
        if (own != settings.clipLoops.end()) {
            loop = own->second ? Switch::On : Switch::Off;
        }
        clip.loops = loop == Switch::Auto ? clip.loops : loop == Switch::On;
        clip.closed = clip.loops && clip.seam > 0 && (settings.closeLoops || loop == Switch::On) && !isDynamic;
        sections[i].loops = clip.loops;
        sections[i].closed = clip.closed;
        sections[i].inPlace = settings.rootMotion == RootMotion::Extract;
    });
    return sections;
}

std::vector<Finding> findClipFaults(const VatDescriptor& descriptor, const AnimationSource& source,
                                    std::span<const ClipSection> sections) {
    const float size = source.restBounds().diagonal();
    std::vector<Finding> findings = source.findFaults(sections);
    for (const auto& [clip, section] : std::views::zip(descriptor.clips, sections)) {
        const RigLocation end{.clip = section.clip, .time = clip.start + clip.duration};
        if (clip.closed && clip.seam > widestSeam * size) {
            findings.push_back(
                {"wide-seam",
                 formatted("closing clip \"{}\" bends it by {}; is it a loop?", clip.name, millimetres(clip.seam)),
                 end});
        }
        if (clip.loops && !clip.closed && clip.seam > unseenSeam * size) {
            findings.push_back(
                {"loop-seam",
                 formatted("clip \"{}\" jumps by {} where it loops; {}", clip.name, millimetres(clip.seam),
                           hasDynamicMeshes(source) ? "particles and triangles that change cannot be bent to close that"
                                                    : "the bake option to close loops takes that out"),
                 end});
        }
        if (clip.loops && !clip.root.empty() && descriptor.rootMotion == RootMotion::Keep) {
            findings.push_back(
                {"root-drift",
                 formatted(
                     R"(clip "{}" travels {} with "{}", and jumps back where it loops; extracting root motion keeps it in place)",
                     clip.name, millimetres(glm::length(source.travel({&section, clip.duration}))), clip.root),
                 {.node = section.root, .clip = end.clip, .time = end.time}});
        }
    }
    return findings;
}

} // namespace rigkiln
