#include "core/playback/crowd/placing.h"

#include "core/base/maths.h"
#include "core/base/srgb.h"

namespace rigkiln {

namespace {

constexpr float maxJitter = 0.875f;
constexpr double secondsPerStop = 10;
constexpr double maxLoops = 1 << 19; ///< The most loops of a clip in a period, which keeps products within 32 bits.

std::uint32_t whole(double value, double maximum) {
    return static_cast<std::uint32_t>(std::clamp(std::round(value), 1.0, maximum));
}

std::uint32_t outOf(float fraction, float all) {
    return static_cast<std::uint32_t>(std::lround(fraction * all));
}

/// The speed that a character's move clip is made for, in world units a second; 0 if it goes nowhere.
double groundSpeed(const CrowdSettings& settings, const CharacterSpec& spec) {
    return spec.scale * (settings.speed > 0 ? settings.speed * spec.height : glm::length(spec.locomotion.velocity));
}

/// The speed of a crowd that walks together: the geometric mean of its characters', by their shares.
double commonSpeed(const CrowdSettings& settings, std::span<const CharacterSpec> specs) {
    double sum = 0;
    double weight = 0;
    for (const CharacterSpec& spec : specs) {
        if (const double speed = groundSpeed(settings, spec); speed > 0) {
            sum += spec.fraction * std::log(speed);
            weight += spec.fraction;
        }
    }
    constexpr double glidingSpeed = 0.9; // This is in heights a second, for a crowd that has no feet to go by.
    return weight > 0 ? std::exp(sum / weight) : glidingSpeed * specs[0].height;
}

/// The mean weight of the move clip. A crowd that walks together pauses only if all its characters can.
double dutyOf(bool pauses) {
    return pauses ? WalkParams::duty : 1;
}

/// Sets the timeline and the period, which are whole numbers of loops of the main clip. `lap` is the seconds that a
/// walk's circle takes, or 0.
void chooseTimes(Crowd& crowd, const CrowdSettings& settings, std::span<const CharacterSpec> specs, double lap) {
    const double main = specs[0].durations[0];
    const auto inLoops = [main](double seconds) {
        return main > 0 ? main * std::ceil(seconds / std::max(main, 1e-3) - 1e-3) : seconds;
    };
    double shortest = std::numeric_limits<double>::infinity();
    double longest = 0;
    bool differ = settings.rateSpread > 0 || lap > 0;
    for (const CharacterSpec& spec : specs) {
        differ |= spec.durations != std::vector{specs[0].durations[0]};
        for (const double duration : spec.durations) {
            shortest = duration > 0 ? std::min(shortest, duration) : shortest;
            longest = std::max(longest, duration);
        }
    }
    if (settings.repeat > 0 || !differ) {
        crowd.timeline = crowd.period = settings.repeat > 0 ? std::max(inLoops(settings.repeat), main) : main;
        return;
    }
    const double holds = settings.behaviour == Behaviour::CrossFade ? 10.0 * settings.hold : 0;
    crowd.timeline = inLoops(std::max({20.0, holds, longest, std::min(lap, 3600.0)}));
    // A thousand loops change a rate by 0.05% at most. In 40,000 seconds the clock still has steps under 10 µs.
    const double wanted =
        std::min(std::clamp(1000 * std::max(longest, lap), 4096.0, 40'000.0), maxLoops * shortest / 2);
    crowd.period = std::max(inLoops(wanted), crowd.timeline);
}

/// Gives each group a run of the indices, and each of its characters a share of that.
void shareOut(Crowd& crowd, std::span<const CharacterSpec> specs) {
    const double all =
        std::ranges::fold_left(specs | std::views::transform(&CharacterSpec::fraction), 0.0, std::plus());
    double before = 0;
    const std::vector<std::string> groups = groupsOf(specs);
    for (const std::string& group : groups) {
        double own = 0;
        for (const CharacterSpec& spec : specs) {
            own += spec.role.group == group ? spec.fraction : 0;
        }
        const auto start = static_cast<int>(std::lround(crowd.count * before / all));
        before += own;
        double taken = 0;
        for (auto [spec, params] : std::views::zip(specs, crowd.characterParams)) {
            if (spec.role.group == group) {
                taken += spec.fraction;
                params.below = whole(65536 * taken / own, 65536);
                params.groupStart = start;
                params.groupEnd = group == groups.back() ? CrowdSettings::maxInstances
                                                         : static_cast<int>(std::lround(crowd.count * before / all));
            }
        }
    }
}

/// The way that a character faces. A grid and a scatter have no direction of their own to turn it to.
Turns facingOf(const CrowdSettings& settings, const CharacterSpec& spec) {
    if (spec.role.facing) {
        return toTurns(*spec.role.facing / 360.0);
    }
    const Turns found = headingOf({spec.locomotion.velocity.x, 0, spec.locomotion.velocity.y});
    if (settings.behaviour == Behaviour::Walk) {
        return found;
    }
    constexpr Turns quarter = 1U << 30;
    return settings.placement == Placement::Ring || settings.needsTable() ? (found + quarter / 2) / quarter * quarter
                                                                          : 0;
}

/// Narrows a scatter so that walkers have room, and returns the least distance between the lattice's homes.
float makeRoomToWalk(Crowd& crowd, std::span<const CharacterSpec> specs) {
    if (crowd.count == 1) {
        return std::numeric_limits<float>::infinity();
    }
    if (crowd.placement == Placement::Ring) { // Neighbours are a chord apart, and not an arc.
        const float half = pi / static_cast<float>(crowd.columns);
        return crowd.spacing * std::sin(half) / half;
    }
    float spare = crowd.spacing - clearanceOf(crowd, specs);
    spare -= spare > 2 * crowd.walk.radius ? 2 * crowd.walk.radius : 0;
    crowd.jitter = std::clamp(spare / (2 * crowd.spacing), 0.0f, crowd.jitter);
    return crowd.spacing * (1 - crowd.jitter);
}

} // namespace

std::vector<std::string> groupsOf(std::span<const CharacterSpec> specs) {
    std::vector<std::string> groups;
    for (const CharacterSpec& spec : specs) {
        if (!std::ranges::contains(groups, spec.role.group)) {
            groups.push_back(spec.role.group);
        }
    }
    return groups;
}

glm::u8vec3 linearTint(glm::u8vec3 colour) {
    const std::array<float, 256>& linear = byteValues(true);
    return {toByte(linear[colour.r]), toByte(linear[colour.g]), toByte(linear[colour.b])};
}

float clearanceOf(const Crowd& crowd, std::span<const CharacterSpec> specs) {
    float widest = 0;
    for (int i = 0; i < std::ssize(specs); ++i) {
        widest = std::max(widest, 2 * specs[i].locomotion.radius * crowd.largestScale(i));
    }
    return widest;
}

void keepApart(Crowd& crowd, const CrowdSettings& settings, std::span<const CharacterSpec> specs, float gap) {
    WalkParams& walk = crowd.walk;
    const double circle = 2 * std::numbers::pi * walk.radius;
    const double speed = commonSpeed(settings, specs);
    const bool allPause = std::ranges::all_of(specs, &CharacterSpec::hasIdle);
    const float spare = std::max(gap - clearanceOf(crowd, specs), 0.0f);
    const bool alone = spare >= 2 * walk.radius;
    if (alone) {
        walk = {.radius = walk.radius, .stops = walk.stops, .ownHeading = 1 << 16, .ownTiming = 1 << 16};
    } else {
        walk.laps = whole(speed * dutyOf(allPause) * crowd.period / circle, maxLoops);
        // A whole turn of heading moves a walker by its circle at most, and one of timing by the way between two stops.
        // So two homes d apart come nearer by at most their own parts, and the noise's slope times d.
        const double betweenStops = allPause ? circle * walk.laps / walk.stops : 0;
        const double own = 0.35 * spare / (circle + betweenStops);
        walk.ownHeading = walk.ownTiming = static_cast<std::uint32_t>(65536 * own);
        walk.fieldScale =
            spare > 0 ? static_cast<float>(0.65 * spare / gap / (std::numbers::sqrt2 * (circle + betweenStops))) : 0;
    }
    for (auto [spec, params] : std::views::zip(specs, crowd.characterParams)) {
        params.pauses = alone ? spec.hasIdle() : allPause;
        params.travel = spec.locomotion.travel;
        const double own = groundSpeed(settings, spec);
        const double stride = own * spec.durations[0] * dutyOf(params.pauses);
        params.laps = whole(16 * (own > 0 ? own : speed) * dutyOf(params.pauses) * crowd.period / circle, 1 << 18);
        params.stridesPerLap = stride > 0 ? whole(unitSize * circle / stride, 1 << 30) : 0;
    }
}

Crowd placeCrowd(const CrowdSettings& settings, std::span<const CharacterSpec> specs, float size) {
    Crowd crowd{.count = settings.count,
                .columns = static_cast<int>(std::ceil(std::sqrt(settings.count))),
                .placement = settings.placement,
                .behaviour = settings.behaviour,
                .spacing = settings.spacing * size,
                .seed = settings.seed,
                .jitter = settings.placement == Placement::Scatter ? maxJitter : 0,
                .phaseSpread = outOf(settings.phaseSpread, 256),
                .rateSpread = outOf(settings.rateSpread, 128),
                .tintSpread = outOf(settings.tintSpread, 256),
                .turnSpread = outOf(settings.turnSpread, 256),
                .scaleSpread = 2 * outOf(settings.scaleSpread / 2, unitSize)};
    crowd.middle = glm::vec2(crowd.columns - 1, divideUp(crowd.count, crowd.columns) - 1) / 2.0f;
    if (settings.placement == Placement::Ring) {
        // Forty times as many around as across, so the outermost ring is only a sixth looser than the innermost.
        crowd.columns = divideUp(crowd.count, static_cast<int>(std::ceil(std::sqrt(crowd.count / 40.0))));
        crowd.middle = {0, -static_cast<float>(crowd.columns) / (2 * pi)};
    }
    const bool walks = settings.behaviour == Behaviour::Walk;
    const double meanSpeed = commonSpeed(settings, specs) * dutyOf(std::ranges::all_of(specs, &CharacterSpec::hasIdle));
    const double lap = walks ? 2 * std::numbers::pi * settings.roam * specs[0].height / meanSpeed : 0;
    chooseTimes(crowd, settings, specs, lap);
    crowd.holds = whole(crowd.period / settings.hold, 1e6);
    crowd.fade = std::min(settings.fade / settings.hold, 1.0f);

    for (const CharacterSpec& spec : specs) {
        CharacterParams& params = crowd.characterParams.emplace_back();
        params.scale = spec.scale;
        params.facing = facingOf(settings, spec);
        for (const float duration : spec.durations) {
            params.cycles.push_back(duration > 0 ? whole(16 * crowd.period / duration, 16 * maxLoops) : 16);
        }
        params.drawnClips = std::min(spec.drawnClips, static_cast<int>(spec.durations.size()));
        if (!spec.role.colours.empty()) {
            params.colours.assign_range(spec.role.colours | std::views::transform(linearTint));
        }
    }
    shareOut(crowd, specs);
    if (walks) {
        // The circle gives way to make whole laps, so that the speed need not.
        crowd.walk.radius =
            static_cast<float>(meanSpeed * crowd.period / whole(crowd.period / lap, maxLoops) / (2 * std::numbers::pi));
        crowd.walk.stops = whole(crowd.period / secondsPerStop, 1e6);
        keepApart(crowd, settings, specs, makeRoomToWalk(crowd, specs));
    }
    return crowd;
}

} // namespace rigkiln
