#include "core/baking/bake/loops.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <QRegularExpression>

#include <ranges>

namespace rigkiln {

namespace {

/// These are fractions of the rig's size: a seam too small to see, a seam too large for a loop, and the
/// least travel that is more than sway.
constexpr float unseenSeam = 1e-3f;
constexpr float widestSeam = 0.15f;
constexpr float minTravel = 0.02f;

/// A clip loops if its seam is no more than one and a half of its own steps at 24 frames a second, as when its author
/// left out the last frame for being the same as the first.
constexpr float stepSeconds = 1.0f / 24;
constexpr float maxSteps = 1.5f;
/// A clip that rests at both ends, and between them moves this fraction of the rig's size in one step, is a single
/// action.
constexpr float suddenStep = 0.05f;

/// A single action that returns to its stance, such as an attack, ends as it starts too. Its name says so most surely.
/// Returns whether the name is that of such an action, or of a loop, or nothing if it tells neither.
std::optional<bool> isNamedAsLoop(const std::string& name) {
    static const QRegularExpression wordStarts("(?<=[a-z])(?=[A-Z])|[^A-Za-z]+");
    static const QRegularExpression ends("^(start|begin|end|stop|land|enter|exit|in|out|to)$");
    static const QRegularExpression loops(
        "^(loop|cycle|idle|walk|run|sprint|jog|fly|swim|crawl|dance|(?!swing$)...+ing)$");
    static const QRegularExpression actions(
        "^(attack|atk|melee|slash|slice|stab|chop|swing|punch|kick|bite|shoot|fire|reload|throw|cast|spellcast|"
        "block|parry|hit|hurt|damage|death|die|jump|dodge|roll|spawn|pick|pickup|use|interact|draw|equip|open|close)$");
    const QStringList words = QString::fromStdString(name).replace(wordStarts, " ").toLower().split(' ');
    const auto has = [&](const QRegularExpression& kind) { return words.indexOf(kind) >= 0; };
    if (has(ends) || has(actions) || has(loops)) {
        return !has(ends) && has(loops);
    }
    return std::nullopt;
}

/// Triangles and particles that come and go have no first places for the last ones to be bent to.
bool hasDynamicMeshes(const AnimationSource& source) {
    return !source.skeleton().value_or(Skeleton()).dynamicMeshes().empty();
}
void measureSeam(const AnimationSource& source, ClipSection section, float size, VatClip& clip) {
    section.inPlace = true;
    FrameBlock block;
    const auto apart = [&](int a, int b) {
        const ConstPlanes other = readOnly(block.planes(0, b));
        return measureGap({.exact = readOnly(block.planes(0, a)), .from = other, .to = other, .count = block.texels()})
            .worst;
    };
    // The first four instants are the ends and their neighbours. Pairs a step apart follow, spread over the clip.
    const float duration = section.duration();
    const float step = std::min(stepSeconds, duration / 8);
    std::vector<Instant> instants{{&section, 0}, {&section, step}, {&section, duration - step}, {&section, duration}};
    for (int part = 1; part < 7; ++part) {
        const float time = (duration - step) * static_cast<float>(part) / 7;
        instants.append_range(std::array<Instant, 2>{{{&section, time}, {&section, time + step}}});
    }
    source.sample(instants, block, 0);
    float longestStep = 0;
    for (int first = 4; first < block.frames(); first += 2) {
        longestStep = std::max(longestStep, apart(first, first + 1));
    }
    clip.seam = apart(0, 3);
    const bool returns = clip.seam <= std::max(unseenSeam * size, maxSteps * std::min(apart(0, 1), apart(2, 3)));
    const bool isBurst = longestStep > suddenStep * size && std::max(apart(0, 1), apart(2, 3)) < longestStep / 8;
    clip.loops = returns && isNamedAsLoop(clip.name).value_or(!isBurst);
}

} // namespace

Result<std::vector<ClipSection>> chooseSections(BakePlan& plan) {
    const AnimationSource& source = *plan.source;
    const BakeSettings& settings = plan.settings;
    const std::vector<std::string> nodes = source.nodeLabels();
    RK_TRY(named, settings.rootJoint.empty() ? -1 : findName(nodes, settings.rootJoint, "joint"));
    const float size = source.restBounds().diagonal();

    const bool isDynamic = hasDynamicMeshes(source);
    std::vector<ClipSection> sections(plan.sourceClips.size());
    parallelEach(sections.size(), [&](std::size_t i) {
        VatClip& clip = plan.descriptor.clips[i];
        sections[i] = {plan.sourceClips[i], {clip.start, clip.start + clip.duration}};
        const int root = named >= 0 || isDynamic ? named : source.findRoot(sections[i], minTravel * size);
        sections[i].root = root;
        measureSeam(source, sections[i], size, clip);
        clip.loops &= !isDynamic || clip.seam <= unseenSeam * size;
        clip.root = root < 0 ? "" : nodes[root];
        const auto own = settings.clipLoops.find(clip.name);
        Switch loop = settings.loop;
        if (own != settings.clipLoops.end()) {
            loop = own->second ? Switch::On : Switch::Off;
        }
        clip.loops = loop == Switch::Auto ? clip.loops : loop == Switch::On;
        clip.closed = clip.loops && clip.seam > 0 && (settings.closeLoops || loop == Switch::On) && !isDynamic;
        sections[i].closed = clip.closed;
        sections[i].inPlace = settings.rootMotion == RootMotion::Extract;
    });
    return sections;
}

std::vector<Finding> findLoopFaults(const VatDescriptor& descriptor, const AnimationSource& source,
                                    std::span<const ClipSection> sections) {
    const float size = source.restBounds().diagonal();
    std::vector<Finding> findings;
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
