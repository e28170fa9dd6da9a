#include "core/baking/sources/seam.h"

#include "core/assets/image/planes.h"

#include <QRegularExpression>

namespace rigkiln {
namespace {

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

} // namespace

Seam measureSeam(const AnimationSource& source, ClipSection section, const std::string& name) {
    const float size = source.restBounds().diagonal();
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
    const float width = apart(0, 3);
    const bool returns = width <= std::max(unseenSeam * size, maxSteps * std::min(apart(0, 1), apart(2, 3)));
    const bool isBurst = longestStep > suddenStep * size && std::max(apart(0, 1), apart(2, 3)) < longestStep / 8;
    return {width, returns && isNamedAsLoop(name).value_or(!isBurst)};
}

} // namespace rigkiln
