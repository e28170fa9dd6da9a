#include "core/base/maths.h"
#include "core/playback/crowd/crowd.h"

// Where a crowd's instances can be.
namespace rigkiln {

namespace {

/// The box around the homes from one column to another in one row of the lattice.
Box rowBox(const Crowd& crowd, int row, int first, int last) {
    Box box;
    if (crowd.placement != Placement::Ring) {
        box.add(crowd.home({first, row}));
        box.add(crowd.home({last, row}));
        return box;
    }
    const float radius = (static_cast<float>(row) - crowd.middle.y) * crowd.spacing;
    const Turns step = ~0U / static_cast<Turns>(crowd.columns);
    const Turns from = static_cast<Turns>(first) * step;
    const Turns to = static_cast<Turns>(last) * step;
    for (const Turns angle : {from, to, 1U << 30, 2U << 30, 3U << 30}) {
        const glm::vec2 turn = cosineAndSine(std::clamp(angle, from, to));
        box.add(glm::vec3(turn.y, 0, turn.x) * radius);
    }
    return box;
}

Box widened(const Box& box, glm::vec3 margin) {
    return {box.min - margin, box.max + margin};
}

} // namespace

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
    float travel = 0;
    for (int i = 0; i < std::ssize(characterParams); ++i) {
        travel = std::max(travel, glm::length(characterParams[i].travel) * largestScale(i));
    }
    return travel + (layout && !layout->lanes.empty() ? 0 : walk.radius) + (layout ? 0 : spacing * jitter / 2);
}

float Crowd::largestScale(int character) const {
    return characterParams[character].scale * (1 + static_cast<float>(scaleSpread) / (2 * unitSize)) *
           (layout ? static_cast<float>(layout->sizes.y) / unitSize : 1);
}

Box Crowd::positionsOf(int first, int length) const {
    if (layout) {
        Box box = layout->boxOf(first, length);
        if (scenery >= first && scenery < first + length) {
            box.add(glm::vec3(0));
        }
        return box;
    }
    const glm::ivec2 from(first % columns, first / columns);
    const glm::ivec2 to((first + length - 1) % columns, (first + length - 1) / columns);
    Box box = rowBox(*this, from.y, from.x, from.y == to.y ? to.x : columns - 1);
    if (to.y > from.y) {
        box.add(rowBox(*this, to.y, 0, to.x));
    }
    if (to.y > from.y + 1) {
        box.add(rowBox(*this, to.y - 1, 0, columns - 1));
    }
    return widened(box, {slack(), 0, slack()});
}

Box Crowd::currentPositionsOf(int first, int length) const {
    Box box = positionsOf(first, length);
    if (!layout || layout->lanes.empty()) {
        return box;
    }
    if (const PathLane& lane = layout->lanes[layout->instances[first].lane];
        first + length <= lane.firstInstance + lane.instanceCount) {
        // No walker falls further behind the one ahead than twice their mean gap.
        const glm::vec3 centre = instance(first + length / 2).position;
        const float reach = static_cast<float>(length) * lane.gap + 2 * slack();
        box.min = glm::max(box.min, centre - glm::vec3(reach, box.size().y, reach));
        box.max = glm::min(box.max, centre + glm::vec3(reach, box.size().y, reach));
    }
    return box;
}

Box Crowd::bounds(std::span<const Box> characters) const {
    const Box positions = layout ? layout->boxes[1] : positionsOf(0, count);
    const float smallest = (1 - static_cast<float>(scaleSpread) / (2 * unitSize)) *
                           (layout ? static_cast<float>(layout->sizes.x) / unitSize : 1);
    const bool turns = turnSpread > 0 || placement == Placement::Ring || behaviour == Behaviour::Walk || layout;
    Box all;
    for (int i = 0; i < std::ssize(characters); ++i) {
        Box one = characters[i];
        if (scenery >= 0 && i == layout->instances[scenery].character) {
            all.add(one);
            continue;
        }
        if (turns || characterParams[i].facing != 0) {
            const glm::vec3 far = glm::max(-one.min, one.max);
            const float reach = std::hypot(far.x, far.z);
            one = {{-reach, one.min.y, -reach}, {reach, one.max.y, reach}};
        }
        for (const float scale : {characterParams[i].scale * smallest, largestScale(i)}) {
            all.add(Box{positions.min + one.min * scale, positions.max + one.max * scale});
        }
    }
    return all;
}

} // namespace rigkiln
