#include "core/playback/crowd/along_path.h"

#include "core/base/maths.h"
#include "core/playback/crowd/dice.h"
#include "core/playback/crowd/point_grid.h"
#include "core/playback/crowd/polyline.h"

namespace rigkiln {

namespace {

constexpr float stepsPerSpacing = 6;
constexpr double maxLanePoints = 4e6; ///< These take 64 MB on the device.

struct LaneLine {
    Polyline line;
    double length = 0;
    float touching = 0; ///< The distance along the line beyond which two instances cannot touch.
    int capacity = 0;
};

class PathPlacer {
public:
    PathPlacer(const CrowdSettings& settings, const PathRequest& request)
        : settings_(settings), request_(request), walks_(settings.behaviour == Behaviour::Walk),
          spacing_(std::max(request.spacing, walks_ ? 1.35f * request.clearance : 0)),
          step_(spacing_ / stepsPerSpacing) {}

    Result<CrowdLayout> place() {
        Polyline given{settings_.path};
        given.isClosed = given.points.size() > 3 && given.points.front() == given.points.back();
        const double length = given.points.empty() ? 0 : given.length();
        if (!(length > 0)) {
            return fail("the crowd's path needs two points or more that differ in x or z; give it with --path");
        }
        const int sides = walks_ && !given.isClosed ? 2 : 1; // Each lane of walkers on an open path has two.
        const int most =
            std::min(CrowdSettings::maxLanes / sides, static_cast<int>(maxLanePoints * step_ / (sides * length)));
        if (most < 1) {
            return fail(
                "the crowd's path is {:.0f} long, and may be {:.0f} at this spacing; are both in the same unit?",
                length, maxLanePoints * step_ / sides);
        }
        centre_ = given.resampled(step_).rounded(16).resampled(step_);
        const double needed = settings_.count * double{spacing_} / (sides * length + spacing_);
        int count =
            settings_.lanes > 0 ? divideUp(settings_.lanes, sides) : static_cast<int>(std::ceil(std::min(needed, 1e6)));
        // Bends take some room, which a few more lanes make up for.
        for (int capacity = 0, tries = 0; tries < 8; ++tries, count += 1 + count / 8) {
            RK_CHECK(makeLines(std::min(count, most), sides));
            capacity = std::ranges::fold_left(lines_ | std::views::transform(&LaneLine::capacity), 0, std::plus());
            if (capacity >= settings_.count || settings_.lanes > 0 || count >= most) {
                break;
            }
        }
        return fill();
    }

private:
    Result<> makeLines(int count, int sides) {
        lines_.clear();
        for (int lane = 0; lane < count; ++lane) {
            const double offset = sides == 2 ? lane + 0.5 : lane - (count - 1) / 2.0;
            Polyline line = centre_.beside(static_cast<float>(offset) * spacing_, step_, sides == 2);
            // The inside of a small loop has no room for every lane.
            if (line.points.size() < 3 || (line.isClosed && line.length() < 3 * spacing_ && count > 1)) {
                continue;
            }
            line = line.resampled(step_).rounded(4).resampled(step_);
            for (glm::vec3& point : line.points) {
                point.y = request_.terrain != nullptr ? request_.terrain->heightAt(fromAbove(point), point.y) : point.y;
            }
            const double length = line.length();
            lines_.push_back({std::move(line), length});
        }
        RK_CHECK(walks_ ? measureTouching() : Result<>());
        for (LaneLine& lane : lines_) {
            const double places = lane.length / std::max(spacing_, lane.touching) + (lane.line.isClosed ? 0 : 1);
            lane.capacity = std::max(static_cast<int>(places + 1e-3), 1);
        }
        return {};
    }

    /// Finds how far apart walkers on one lane must be, and fails if lanes meet. Whatever lies between two points is
    /// within half a step of one, so a step more than the clearance is enough to try.
    Result<> measureTouching() {
        std::vector<std::pair<int, int>> sources; // These are the lane and the number of each point in the grid.
        const float reach = request_.clearance + step_;
        PointGrid grid(reach, lines_.size() * 2 * centre_.points.size());
        for (int index = 0; index < std::ssize(lines_); ++index) {
            LaneLine& lane = lines_[index];
            const auto count = static_cast<int>(lane.line.points.size());
            for (int i = 0; i < count; ++i) {
                const glm::vec3 point = lane.line.points[i];
                const auto meets = [&](int number) {
                    const auto [otherLane, other] = sources[number];
                    if (std::abs(lines_[otherLane].line.points[other].y - point.y) > request_.height + reach) {
                        return false;
                    }
                    const int apart = std::min(std::abs(i - other), count - std::abs(i - other));
                    lane.touching = std::max(lane.touching, static_cast<float>(apart + 1) * step_);
                    return otherLane != index || lane.touching > 6 * spacing_;
                };
                if (grid.anyWithin(fromAbove(point), reach, meets)) {
                    return fail(
                        "walkers would meet near x {:.4g}, z {:.4g}, where the path crosses itself or comes too "
                        "near itself for its lanes; move it apart there, or give fewer lanes or instances",
                        point.x, point.z);
                }
                grid.add(fromAbove(point));
                sources.emplace_back(index, i);
            }
        }
        return {};
    }

    /// Shares the instances out among the lanes by their capacities.
    [[nodiscard]] CrowdLayout fill() const {
        const std::int64_t capacity =
            std::ranges::fold_left(lines_ | std::views::transform(&LaneLine::capacity), std::int64_t{0}, std::plus());
        const std::int64_t wanted = std::min<std::int64_t>(settings_.count, capacity);
        CrowdLayout layout;
        PointGrid taken(spacing_, wanted);
        std::int64_t before = 0;
        for (const LaneLine& lane : lines_) {
            const auto count =
                static_cast<int>((before + lane.capacity) * wanted / capacity - before * wanted / capacity);
            before += lane.capacity;
            if (count > 0 && walks_) {
                addWalkers(layout, lane, count);
            } else {
                addStanding(layout, lane.line, count, taken);
            }
        }
        return layout;
    }

    /// Until the groups are cast, `phase` says how far along the path each instance is.
    void addStanding(CrowdLayout& layout, const Polyline& line, int count, PointGrid& taken) const {
        const auto steps = static_cast<double>(line.points.size() - (line.isClosed ? 0 : 1));
        for (int i = 0; i < count; ++i) {
            const double way = i / std::max(count - (line.isClosed ? 0.0 : 1.0), 1.0);
            const auto point = static_cast<std::ptrdiff_t>(way * steps);
            const auto fraction = static_cast<float>(way * steps - static_cast<double>(point));
            glm::vec3 position = glm::mix(line.at(point), line.at(point + 1), fraction);
            position.y =
                request_.terrain != nullptr ? request_.terrain->heightAt(fromAbove(position), position.y) : position.y;
            const auto isLevelWith = [&](int other) {
                return std::abs(layout.instances[other].position.y - position.y) < request_.height;
            };
            if (!taken.anyWithin(fromAbove(position), 0.6f * spacing_, isLevelWith)) { // The path may cross itself.
                taken.add(fromAbove(position));
                layout.instances.push_back(
                    {.position = position,
                     .heading = headingOf(glm::mix(line.wayAt(point), line.wayAt(point + 1), fraction)),
                     .phase = toTurns(0.999 * way)});
            }
        }
    }

    void addWalkers(CrowdLayout& layout, const LaneLine& lane, int count) const {
        const double laps = request_.walkedInPeriod / lane.length;
        const double gap = lane.length / count;
        const double betweenStops = request_.stops > 0 ? request_.walkedInPeriod / request_.stops : 0;
        const auto number = static_cast<std::uint16_t>(layout.lanes.size());
        layout.lanes.push_back({.firstPoint = static_cast<std::uint32_t>(layout.points.size()),
                                .pointCount = static_cast<std::uint32_t>(lane.line.points.size()),
                                .laps = static_cast<std::uint32_t>(laps),
                                .partLap = static_cast<Turns>(glm::fract(laps) * 0x1p32),
                                .lapsPerStop = static_cast<float>(betweenStops / lane.length),
                                .gap = static_cast<float>(gap),
                                .firstInstance = static_cast<int>(layout.instances.size()),
                                .instanceCount = count});
        for (std::ptrdiff_t i = 0; i < std::ssize(lane.line.points); ++i) {
            layout.points.push_back({lane.line.points[i], headingOf(lane.line.wayAt(i))});
        }
        // Half of the room between two walkers lets a stop pass back along the lane, as in a queue, in whole waves. The
        // other half lets each start a little off its place.
        const double spare = std::max(gap - lane.touching, 0.0) / 2;
        const double waves = betweenStops > 0 ? std::floor(std::min(spare / betweenStops, 0.38) * count) : 0;
        const Turns laneTiming = Dice(settings_.seed, number).bits(Dice::Timing);
        for (int i = 0; i < count; ++i) {
            const Dice dice(settings_.seed, static_cast<int>(layout.instances.size()));
            const Turns start = toTurns((i * gap + spare * dice.fraction(Dice::Place)) / lane.length);
            layout.instances.push_back({.position = layout.along(layout.lanes.back(), start).position,
                                        .heading = start,
                                        .phase = laneTiming + toTurns(waves * i / count),
                                        .lane = number});
        }
    }

    const CrowdSettings& settings_;
    const PathRequest& request_;
    bool walks_;
    float spacing_;
    float step_; ///< The distance between the points of a line, at most.
    Polyline centre_;
    std::vector<LaneLine> lines_;
};

} // namespace

Result<CrowdLayout> placeAlongPath(const CrowdSettings& settings, const PathRequest& request) {
    return PathPlacer(settings, request).place();
}

} // namespace rigkiln
