#include "core/playback/crowd/crowd.h"

#include "core/playback/crowd/dice.h"

namespace rigkiln {

namespace {

/// Maps the low 16 bits to a number from -1/2 to 1/2.
float centred(std::uint32_t bits) {
    return static_cast<float>(bits & 0xffff) / 65536 - 0.5f;
}

/// The whole laps that a clip makes in a period, at a rate out of 256.
std::uint32_t lapsAt(std::uint32_t cycles, std::uint32_t rate) {
    return std::max((cycles * rate + 0x800) >> 12, 1U);
}

/// Two fields of bilinear value noise, from -1/2 to 1/2. Neither is steeper than the square root of 2.
glm::vec2 valueNoise(glm::vec2 at, std::uint32_t seed) {
    const glm::vec2 cell = glm::floor(at);
    const auto corner = [&](int x, int y) {
        const glm::uvec2 node(glm::ivec2(cell) + glm::ivec2(x, y));
        const std::uint32_t bits = Dice::hash(seed + node.x * 0x9e3779b9U + node.y * 0x85ebca6bU);
        return glm::vec2(centred(bits), centred(bits >> 16));
    };
    const glm::vec2 way = at - cell;
    return glm::mix(glm::mix(corner(0, 0), corner(1, 0), way.x), glm::mix(corner(0, 1), corner(1, 1), way.x), way.y);
}

/// A walker's progress between two stops.
struct Pace {
    float weight = 1; ///< The weight of the move clip, to which the speed is in proportion.
    float lead = 0;   ///< How far it is ahead of one who never stops, as a fraction of the way between two stops.
};

Pace paceAt(Turns timing) {
    constexpr float duty = WalkParams::duty;
    constexpr float ramp = WalkParams::ramp;
    const auto integral = [](float x) {
        const float rising = std::clamp(x, 0.0f, float{ramp});
        return rising * rising / (2 * ramp) + std::max(x - ramp, 0.0f);
    };
    const float way = fractionOf(timing);
    return {std::clamp(std::min(way, duty + ramp - way) / ramp, 0.0f, 1.0f),
            (integral(way) - integral(way - duty)) / duty - way};
}

class Motion {
public:
    Motion(const Crowd& crowd, const Dice& dice, const PlacedInstance& placed)
        : crowd_(crowd), dice_(dice), placed_(placed), params_(crowd.characterParams[placed.character]),
          clips_(params_.drawnClips), rate_(256 - crowd.rateSpread + dice.below(Dice::Rate, 2 * crowd.rateSpread + 1)),
          start_((placed.flags & PlacedInstance::HasPhase) != 0 ? placed.phase
                                                                : (dice.bits(Dice::Phase) >> 8) * crowd.phaseSpread) {}

    void loop(Instance& instance) const {
        instance.clips.fill(playing(placed_.clip > 0 ? placed_.clip - 1U : dice_.below(Dice::Clip, clips_)));
    }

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

    /// Moves an instance along its circle or its lane, and returns the way that it goes. The move clip keeps its rate,
    /// and the stride shortens as that fades to the idle, so the speed goes with the clip's weight.
    Turns walk(Instance& instance, std::uint32_t size) const {
        const WalkParams& walk = crowd_.walk;
        const bool onLane = crowd_.layout && !crowd_.layout->lanes.empty();
        const glm::vec2 field = valueNoise(fromAbove(instance.position) * walk.fieldScale, crowd_.seed);
        const Turns timing =
            onLane ? placed_.phase : toTurns(field.y) + (dice_.bits(Dice::Timing) >> 16) * walk.ownTiming;
        const Pace pace = params_.pauses ? paceAt(timing + walk.stops * crowd_.clock) : Pace();
        const std::uint32_t laps =
            walk.laps > 0 ? walk.laps : std::max((params_.laps * (rate_ * size >> 8) + 0x8000) >> 16, 1U);

        instance.clips = {playing(0), playing(std::min(clips_ - 1, 1U))};
        instance.blend = 1 - pace.weight;
        if (params_.stridesPerLap > 0) {
            const std::uint32_t strides = std::max((laps * params_.stridesPerLap + size / 2) / size, 1U);
            instance.clips[0].phase = fractionOf(start_ + strides * crowd_.clock);
        }
        if (onLane) {
            const PathLane& lane = crowd_.layout->lanes[placed_.lane];
            const Turns covered = lane.laps * crowd_.clock + lane.partLap * crowd_.periods +
                                  static_cast<Turns>(std::uint64_t{lane.partLap} * crowd_.clock >> 32);
            const LanePoint point =
                crowd_.layout->along(lane, placed_.heading + covered + toTurns(pace.lead * lane.lapsPerStop));
            instance.position = point.position;
            return point.heading;
        }
        const bool leftwards = walk.laps > 0 || dice_.bits(Dice::Turn) % 2 == 0;
        const Turns covered =
            laps * crowd_.clock + toTurns(pace.lead * static_cast<float>(laps) / static_cast<float>(walk.stops));
        const Turns heading = (walk.fieldScale > 0 ? toTurns(field.x) : 0) +
                              (dice_.bits(Dice::Turn) >> 16) * walk.ownHeading + (leftwards ? covered : -covered);
        const glm::vec2 turn = cosineAndSine(heading);
        instance.position += glm::vec3(-turn.x, 0, turn.y) * (leftwards ? walk.radius : -walk.radius);
        if (crowd_.layout && !crowd_.layout->ground.heights.empty()) {
            instance.position.y = crowd_.layout->ground.at(fromAbove(instance.position));
        }
        return heading;
    }

    [[nodiscard]] glm::vec3 tint() const {
        const auto count = static_cast<std::uint32_t>(params_.colours.size());
        const glm::uvec3 base = (placed_.flags & PlacedInstance::HasColour) != 0
                                    ? glm::u8vec3(placed_.colour[0], placed_.colour[1], placed_.colour[2])
                                    : params_.colours[dice_.below(Dice::Colour, count)];
        const glm::uvec3 drawn = glm::uvec3(dice_.bits(Dice::Tint)) >> glm::uvec3(0, 8, 16) & 255U;
        return glm::vec3((base * (255U - (drawn * crowd_.tintSpread >> 8U)) + 127U) / 255U) / 255.0f;
    }

private:
    [[nodiscard]] Playhead playing(std::uint32_t clip) const {
        return {static_cast<int>(clip), fractionOf(start_ + lapsAt(params_.cycles[clip], rate_) * crowd_.clock)};
    }

    const Crowd& crowd_;
    const Dice& dice_;
    const PlacedInstance& placed_;
    const CharacterParams& params_;
    std::uint32_t clips_;
    std::uint32_t rate_;
    Turns start_;
};

} // namespace

void Crowd::setTime(double seconds) {
    const double passed = period > 0 ? seconds / period : 0;
    clock = toTurns(passed);
    // The clock may have been rounded up to a whole period.
    periods = static_cast<std::uint32_t>(std::llround(std::fmod(passed - clock * 0x1p-32, 0x1p32)));
}

PlacedInstance Crowd::onLattice(int index) const {
    const Dice dice(seed, index);
    PlacedInstance placed;
    const auto isDrawn = [&, lot = dice.below(Dice::Character, 1 << 16)](const CharacterParams& params) {
        return index >= params.groupStart && index < params.groupEnd && lot < params.below;
    };
    placed.character =
        static_cast<std::uint8_t>(std::ranges::find_if(characterParams, isDrawn) - characterParams.begin());
    const glm::ivec2 cell(index % columns, index / columns);
    glm::vec2 at = glm::vec2(cell) - middle;
    if (placement == Placement::Scatter) {
        at += jitter * glm::vec2(centred(dice.bits(Dice::Place)), centred(dice.bits(Dice::Place) >> 16));
    } else if (placement == Placement::Ring) {
        const Turns around = static_cast<Turns>(cell.x) * (~0U / static_cast<Turns>(columns));
        const glm::vec2 turn = cosineAndSine(around);
        at = glm::vec2(turn.y, turn.x) * at.y;
        placed.heading = around + (1U << 31); // They face the centre.
    }
    placed.position = glm::vec3(at.x, 0, at.y) * spacing;
    return placed;
}

Instance Crowd::instance(int index) const {
    const PlacedInstance placed = layout ? layout->instances[index] : onLattice(index);
    Instance made{.character = placed.character, .position = placed.position};
    if ((placed.flags & PlacedInstance::IsScenery) != 0) {
        return made;
    }
    const Dice dice(seed, index);
    const CharacterParams& params = characterParams[made.character];
    const std::uint32_t size =
        placed.size * (unitSize + ((dice.bits(Dice::Scale) & 0xffff) * scaleSpread >> 16) - scaleSpread / 2) / unitSize;
    made.scale = params.scale * (static_cast<float>(size) / unitSize);

    const Motion motion(*this, dice, placed);
    made.tint = motion.tint();
    Turns heading = placed.heading + ((dice.bits(Dice::Turn) >> 8) - (1U << 23)) * turnSpread;
    if (behaviour == Behaviour::Walk) {
        heading = motion.walk(made, size);
    } else if (behaviour == Behaviour::CrossFade && placed.clip == 0) {
        motion.crossFade(made);
    } else {
        motion.loop(made);
    }
    made.heading = cosineAndSine(heading - params.facing);
    made.position -=
        made.turn({params.travel.x, 0, params.travel.y}) * (made.scale * made.clips[0].phase * (1 - made.blend));
    return made;
}

} // namespace rigkiln
