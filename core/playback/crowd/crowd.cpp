#include "core/playback/crowd/crowd.h"

#include "core/base/maths.h"

namespace rigkiln {

namespace {

constexpr float jitter = 0.875f; ///< The fraction of its cell that a scattered instance may stand in.

/// The PCG hash (Jarzynski and Olano, 2020).
std::uint32_t hash(std::uint32_t value) {
    const std::uint32_t state = value * 747796405U + 2891336453U;
    const std::uint32_t word = (state >> ((state >> 28) + 4) ^ state) * 277803737U;
    return word >> 22 ^ word;
}

/// An instance's random numbers, each for one purpose.
class Dice {
public:
    enum Purpose : std::uint32_t { Character, Phase, Rate, Scale, Tint, Turn, Place, Clip, Timing };

    Dice(std::uint32_t seed, int index) : own_(hash(hash(seed) + static_cast<std::uint32_t>(index))) {}

    [[nodiscard]] std::uint32_t bits(Purpose purpose) const { return hash(own_ + purpose * 0x9e3779b9U); }
    [[nodiscard]] std::uint32_t below(Purpose purpose, std::uint32_t count) const {
        return (bits(purpose) >> 16) * count >> 16;
    }

private:
    std::uint32_t own_;
};

/// Maps the low 16 bits to a number from -1/2 to 1/2.
float centred(std::uint32_t bits) {
    return static_cast<float>(bits & 0xffff) / 65536 - 0.5f;
}

/// The cosine and the sine of an angle.
glm::vec2 direction(Turns angle) {
    const double radians = angle * (std::numbers::pi * 0x1p-31);
    return angle == 0 ? glm::vec2(1, 0) : glm::vec2(std::cos(radians), std::sin(radians));
}

Turns toTurns(double turns) {
    return static_cast<Turns>(std::llround(glm::fract(turns) * 0x1p32));
}

/// The whole laps that a clip makes in a period, at a rate out of 256.
std::uint32_t lapsAt(std::uint32_t cycles, std::uint32_t rate) {
    return std::max((cycles * rate + 0x8000) >> 16, 1U);
}

class Motion {
public:
    Motion(const Crowd& crowd, const Dice& dice, const CharacterParams& params)
        : crowd_(crowd), dice_(dice), params_(params), clips_(static_cast<std::uint32_t>(params.cycles.size())),
          rate_(256 - crowd.rateSpread + dice.below(Dice::Rate, 2 * crowd.rateSpread + 1)),
          start_((dice.bits(Dice::Phase) >> 8) * crowd.phaseSpread) {}

    void loop(Instance& instance) const { instance.clips.fill(playing(dice_.below(Dice::Clip, clips_))); }

    void crossFade(Instance& instance) const {
        const std::uint64_t at = std::uint64_t{crowd_.holds} * crowd_.clock + dice_.bits(Dice::Timing);
        const auto clipIn = [&](std::uint64_t hold) {
            const std::uint32_t step = 1 + dice_.below(Dice::Clip, clips_ - 1);
            return playing((dice_.bits(Dice::Clip) % clips_ + static_cast<std::uint32_t>(hold % crowd_.holds) * step) %
                           clips_);
        };
        instance.clips = {clipIn(at >> 32), clipIn((at >> 32) + crowd_.holds - 1)};
        instance.blend = 1 - glm::smoothstep(0.0f, crowd_.fade, fractionOf(static_cast<Turns>(at)));
    }

    /// The speed is its mean times 1 - cos, so the distance, which drives the phase and the path, has a closed form.
    Turns walk(Instance& instance) const {
        const glm::vec2 wave = direction(dice_.bits(Dice::Timing) + crowd_.stops * crowd_.clock);
        const auto covered = [&](std::uint32_t laps) {
            return laps * crowd_.clock - toTurns(laps * double{wave.y} / (2 * std::numbers::pi * crowd_.stops));
        };
        const std::uint32_t strides = lapsAt(params_.cycles[0], rate_ / 2);
        const float speed = static_cast<float>(256 * strides) / static_cast<float>(params_.cycles[0]) * (1 - wave.x);
        if (clips_ > 1) {
            instance.clips = {Playhead{0, fractionOf(start_ + covered(strides))}, playing(1)};
            instance.blend = 1 - glm::clamp((speed - 0.075f) / 0.425f, 0.0f, 1.0f);
        } else { // With no idle to fade to, the clip goes on at 0.15 of its rate.
            instance.clips.fill(
                {0, fractionOf(start_ + covered(strides) + lapsAt(params_.cycles[0], 38) * crowd_.clock)});
        }
        const std::uint32_t laps = std::max((strides * params_.lapsPerStride + 0x8000) >> 16, 1U);
        const float radius =
            static_cast<float>(strides) * params_.stride * instance.scale / (2 * pi * static_cast<float>(laps));
        const bool leftwards = dice_.bits(Dice::Turn) % 2 == 0;
        const Turns heading = dice_.bits(Dice::Turn) + (leftwards ? covered(laps) : -covered(laps));
        instance.position += glm::vec3(-direction(heading).x, 0, direction(heading).y) * (leftwards ? radius : -radius);
        return heading;
    }

private:
    [[nodiscard]] Playhead playing(std::uint32_t clip) const {
        return {static_cast<int>(clip), fractionOf(start_ + lapsAt(params_.cycles[clip], rate_) * crowd_.clock)};
    }

    const Crowd& crowd_;
    const Dice& dice_;
    const CharacterParams& params_;
    std::uint32_t clips_;
    std::uint32_t rate_;
    Turns start_;
};

/// The crowd's period in seconds, which is a whole number of laps of the main clip. Where anything runs at
/// another pace, it is long enough that rounding to whole laps changes no rate by much more than a twentieth.
double periodOf(const CrowdSettings& settings, std::span<const CharacterSpec> characterParams) {
    const double main = characterParams[0].durations[0];
    if (characterParams.size() == 1 && characterParams[0].durations.size() == 1 && settings.rateSpread == 0 &&
        settings.behaviour != Behaviour::Walk) {
        return main;
    }
    double wanted = std::max(20.0, settings.behaviour == Behaviour::CrossFade ? 10.0 * settings.hold : 0);
    if (settings.behaviour == Behaviour::Walk) { // Time for a lap of the circle, at half the ground speed.
        wanted = std::clamp<double>(4 * pi * settings.roam / settings.speed, wanted, 3600);
    }
    for (const CharacterSpec& params : characterParams) {
        wanted = std::max(wanted, 10.0 * std::ranges::max(params.durations));
    }
    return main > 0 ? main * std::ceil(wanted / std::max(main, 1e-3)) : wanted;
}

} // namespace

void Crowd::setTime(double seconds) {
    clock = period > 0 ? toTurns(seconds / period) : 0;
}

Instance Crowd::instance(int index) const {
    const Dice dice(seed, index);
    Instance made;
    while (dice.below(Dice::Character, 1 << 16) >= characterParams[made.character].below) {
        ++made.character;
    }
    const CharacterParams& params = characterParams[made.character];
    made.scale = params.scale * (1 + scaleSpread * centred(dice.bits(Dice::Scale)));
    for (int channel = 0; channel < 3; ++channel) {
        made.tint[channel] =
            static_cast<float>(255 - ((dice.bits(Dice::Tint) >> (8 * channel) & 255) * tintSpread >> 8)) / 255;
    }

    const glm::ivec2 cell(index % columns, index / columns);
    glm::vec2 at = glm::vec2(cell) - middle;
    Turns heading = ((dice.bits(Dice::Turn) >> 8) - (1U << 23)) * turnSpread;
    if (placement == Placement::Scatter) {
        at += jitter * glm::vec2(centred(dice.bits(Dice::Place)), centred(dice.bits(Dice::Place) >> 16));
    } else if (placement == Placement::Ring) {
        const Turns around = static_cast<Turns>(cell.x) * (~0U / static_cast<Turns>(columns));
        at = glm::vec2(direction(around).y, direction(around).x) * at.y;
        heading += around + (1U << 31); // They face the centre.
    }
    made.position = glm::vec3(at.x, 0, at.y) * spacing;

    const Motion motion(*this, dice, params);
    if (behaviour == Behaviour::Walk) {
        heading = motion.walk(made);
    } else if (behaviour == Behaviour::CrossFade) {
        motion.crossFade(made);
    } else {
        motion.loop(made);
    }
    made.heading = direction(heading);
    return made;
}

glm::vec3 Crowd::home(glm::vec2 cell) const {
    const glm::vec2 at = (cell - middle) * spacing;
    const float around = 2 * pi * cell.x / static_cast<float>(columns);
    return placement == Placement::Ring ? glm::vec3(std::sin(around), 0, std::cos(around)) * at.y
                                        : glm::vec3(at.x, 0, at.y);
}

float Crowd::longestStep() const {
    const float outermost = static_cast<float>(divideUp(count, columns)) - middle.y;
    return spacing *
           (placement == Placement::Ring ? std::max(2 * pi * outermost / static_cast<float>(columns), 1.0f) : 1);
}

float Crowd::slack() const {
    float widest = 0;
    for (int i = 0; behaviour == Behaviour::Walk && i < std::ssize(characterParams); ++i) {
        // Rounding to whole laps widens a circle by a half at most, and a short walk has a small one.
        const float strides = std::min(1.5f * 65536 / static_cast<float>(characterParams[i].lapsPerStride),
                                       static_cast<float>(lapsAt(characterParams[i].cycles[0], 192)));
        widest = std::max(widest, strides * characterParams[i].stride * largestScale(i) / (2 * pi));
    }
    return widest + (placement == Placement::Scatter ? spacing * jitter / std::numbers::sqrt2_v<float> : 0);
}

Box Crowd::bounds(std::span<const Box> characters) const {
    const glm::vec2 last(columns - 1, divideUp(count, columns) - 1);
    const float outermost = (last.y - middle.y) * spacing;
    const Box homes = placement == Placement::Ring ? Box{{-outermost, 0, -outermost}, {outermost, 0, outermost}}
                                                   : Box{home({0, 0}), home(last)};
    const glm::vec3 loose(slack(), 0, slack());
    Box all;
    for (int i = 0; i < std::ssize(characters); ++i) {
        Box one = characters[i];
        if (turnSpread > 0 || placement == Placement::Ring || behaviour == Behaviour::Walk) {
            const glm::vec3 far = glm::max(-one.min, one.max);
            const float reach = std::hypot(far.x, far.z);
            one = {{-reach, one.min.y, -reach}, {reach, one.max.y, reach}};
        }
        for (const float scale : {2 * characterParams[i].scale - largestScale(i), largestScale(i)}) {
            all.add(Box{homes.min + one.min * scale - loose, homes.max + one.max * scale + loose});
        }
    }
    return all;
}

Crowd placeCrowd(const CrowdSettings& settings, std::span<const CharacterSpec> characterParams, float size) {
    const auto whole = [](double value, double maximum) {
        return static_cast<std::uint32_t>(std::clamp(std::round(value), 1.0, maximum));
    };
    const auto outOf = [](float fraction, float all) {
        return static_cast<std::uint32_t>(std::lround(fraction * all));
    };
    Crowd crowd{.count = settings.count,
                .columns = static_cast<int>(std::ceil(std::sqrt(settings.count))),
                .placement = settings.placement,
                .behaviour = settings.behaviour,
                .spacing = settings.spacing * size,
                .seed = settings.seed,
                .phaseSpread = outOf(settings.phaseSpread, 256),
                .rateSpread = outOf(settings.rateSpread, 128),
                .tintSpread = outOf(settings.tintSpread, 256),
                .turnSpread = outOf(settings.turnSpread, 256),
                .scaleSpread = settings.scaleSpread,
                .period = periodOf(settings, characterParams)};
    crowd.middle = glm::vec2(crowd.columns - 1, divideUp(crowd.count, crowd.columns) - 1) / 2.0f;
    if (settings.placement == Placement::Ring) {
        // Forty times as many around as across, so the outermost ring is only a sixth looser than the innermost.
        crowd.columns = divideUp(crowd.count, static_cast<int>(std::ceil(std::sqrt(crowd.count / 40.0))));
        crowd.middle = {0, -static_cast<float>(crowd.columns) / (2 * pi)};
    }
    constexpr double secondsPerStop = 8;
    crowd.stops = whole(crowd.period / secondsPerStop, 1e6);
    crowd.holds = whole(crowd.period / settings.hold, 1e6);
    crowd.fade = std::min(settings.fade / settings.hold, 1.0f);

    const double fractions = std::ranges::fold_left(
        characterParams, 0.0, [](double sum, const CharacterSpec& params) { return sum + params.fraction; });
    double taken = 0;
    for (const CharacterSpec& spec : characterParams) {
        taken += spec.fraction;
        const float strideInHeights = settings.speed * spec.durations[0];
        // These limits keep their products within 32 bits.
        CharacterParams& params = crowd.characterParams.emplace_back(
            CharacterParams{.below = whole(65536 * taken / fractions, 65536),
                            .scale = spec.scale,
                            .stride = strideInHeights * spec.height,
                            .lapsPerStride = whole(65536 * strideInHeights / (2 * pi * settings.roam), 1 << 17)});
        for (const float duration : spec.durations) {
            params.cycles.push_back(duration > 0 ? whole(256 * crowd.period / duration, 1 << 22) : 256);
        }
    }
    return crowd;
}

} // namespace rigkiln
