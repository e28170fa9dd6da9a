#include "core/playback/crowd/layout.h"

#include "core/base/maths.h"

#include <algorithm>
#include <bit>
#include <set>

namespace rigkiln {

float HeightField::at(glm::vec2 point) const {
    const glm::vec2 place = glm::clamp((point - origin) * nodesPerUnit, glm::vec2(0), glm::vec2(size - 1));
    const glm::ivec2 node = glm::min(glm::ivec2(place), size - 2);
    const glm::vec2 way = place - glm::vec2(node);
    const float* near = &heights[node.y * size.x + node.x];
    return glm::mix(glm::mix(near[0], near[1], way.x), glm::mix(near[size.x], near[size.x + 1], way.x), way.y);
}

void HeightField::fit(Box& box) const {
    const auto nodeOf = [&](glm::vec3 point, float offset) {
        return glm::ivec2(
            glm::clamp((fromAbove(point) - origin) * nodesPerUnit + offset, glm::vec2(0), glm::vec2(size - 1)));
    };
    const glm::ivec2 low = nodeOf(box.min, 0);
    const glm::ivec2 high = nodeOf(box.max, 1);
    box.min.y = box.max.y = heights[low.y * size.x + low.x];
    for (int row = low.y; row <= high.y; ++row) {
        const auto [lowest, highest] =
            std::ranges::minmax(std::span(heights).subspan(row * size.x + low.x, high.x - low.x + 1));
        box.min.y = std::min(box.min.y, lowest);
        box.max.y = std::max(box.max.y, highest);
    }
}

void CrowdLayout::measure(float slack) {
    std::vector<Box> laneBoxes(lanes.size());
    for (std::size_t i = 0; i < lanes.size(); ++i) {
        for (const LanePoint& point : std::span(points).subspan(lanes[i].firstPoint, lanes[i].pointCount)) {
            laneBoxes[i].add(point.position);
        }
    }
    const std::size_t leaves = std::bit_ceil(divideUp<std::size_t>(instances.size(), runLength));
    boxes.assign(2 * leaves, Box());
    sizes = glm::uvec2(instances[0].size);
    const glm::vec3 loose(slack, 0, slack);
    for (std::size_t i = 0; i < instances.size(); ++i) {
        if (const PlacedInstance& one = instances[i]; (one.flags & PlacedInstance::IsScenery) == 0) {
            const Box own = lanes.empty() ? Box{one.position, one.position} : laneBoxes[one.lane];
            boxes[leaves + i / runLength].add(Box{own.min - loose, own.max + loose});
            sizes = {std::min(sizes.x, one.size), std::max(sizes.y, one.size)};
        }
    }
    for (std::size_t i = 2 * leaves - 1; i > 1; --i) {
        if (i >= leaves && !ground.heights.empty() && !boxes[i].empty()) {
            ground.fit(boxes[i]);
        }
        boxes[i / 2].add(boxes[i]);
    }
    if (leaves == 1 && !ground.heights.empty()) {
        ground.fit(boxes[1]);
    }
}

Box CrowdLayout::boxOf(int first, int count) const {
    Box box;
    std::size_t low = boxes.size() / 2 + first / runLength;
    std::size_t end = boxes.size() / 2 + divideUp(first + count, runLength);
    for (; low < end; low /= 2, end /= 2) {
        if (low % 2 == 1) {
            box.add(boxes[low++]);
        }
        if (end % 2 == 1) {
            box.add(boxes[--end]);
        }
    }
    return box;
}

LanePoint CrowdLayout::along(const PathLane& lane, Turns way) const {
    const std::uint64_t place = std::uint64_t{way} * lane.pointCount;
    const LanePoint& from = points[lane.firstPoint + (place >> 32)];
    const LanePoint& to = points[lane.firstPoint + ((place >> 32) + 1) % lane.pointCount];
    const float fraction = fractionOf(static_cast<Turns>(place));
    const double turn = static_cast<std::int32_t>(to.heading - from.heading) * 0x1p-32;
    return {from.position + (to.position - from.position) * fraction, from.heading + toTurns(turn * fraction)};
}

void sortIntoRuns(std::span<PlacedInstance> instances) {
    if (instances.size() <= CrowdLayout::runLength) {
        return;
    }
    Box box;
    for (const PlacedInstance& one : instances) {
        box.add(one.position);
    }
    int axis = 0;
    for (const int other : {1, 2}) {
        axis = box.size()[other] > box.size()[axis] ? other : axis;
    }
    // A stable sort gives the same order with every standard library, and the order decides each instance's dice.
    std::ranges::stable_sort(instances, {}, [axis](const PlacedInstance& one) { return one.position[axis]; });
    const std::size_t split = std::bit_floor(instances.size() - 1);
    sortIntoRuns(instances.first(split));
    sortIntoRuns(instances.subspan(split));
}

float leastGap(std::span<const PlacedInstance> instances) {
    // This is the plane sweep of Hinrichs, Nievergelt and Schorn (1988).
    std::vector<std::pair<float, float>> sorted;
    sorted.reserve(instances.size());
    for (const PlacedInstance& one : instances) {
        sorted.emplace_back(one.position.x, one.position.z);
    }
    std::ranges::sort(sorted);
    float least = std::numeric_limits<float>::infinity();
    std::set<std::pair<float, float>> near; // These are the points within `least` behind the sweep, as z and x.
    auto oldest = sorted.begin();
    for (const auto& [x, z] : sorted) {
        for (; x - oldest->first > least; ++oldest) {
            near.erase({oldest->second, oldest->first});
        }
        for (auto other = near.lower_bound({z - least, std::numeric_limits<float>::lowest()});
             other != near.end() && other->first <= z + least; ++other) {
            least = std::min(least, std::hypot(other->first - z, other->second - x));
        }
        near.emplace(z, x);
    }
    return least;
}

} // namespace rigkiln
