#include "core/playback/crowd/formations.h"

#include "core/base/maths.h"

namespace rigkiln {

namespace {

/// Fills ranks from the front, each centred. `width` gives the number of places in a rank.
std::vector<PlacedInstance> inRanks(int count, const auto& width) {
    std::vector<PlacedInstance> unit;
    for (int rank = 0; std::ssize(unit) < count; ++rank) {
        const int filled = std::min(width(rank), count - static_cast<int>(unit.size()));
        for (int file = 0; file < filled; ++file) {
            unit.push_back({{file - (filled - 1) / 2.0, 0, -rank}});
        }
    }
    return unit;
}

/// A hollow square that faces outwards, two ranks deep where there are enough for that.
std::vector<PlacedInstance> inSquare(int count) {
    // A ring with n steps to a side has 4n places, and the one inside it has eight fewer.
    const int outer = count >= 24 ? divideUp(count + 8, 8) : divideUp(count, 4);
    std::vector<PlacedInstance> unit;
    for (int steps = outer; std::ssize(unit) < count; steps -= 2) {
        for (int i = 0; i < 4 * steps && std::ssize(unit) < count; ++i) {
            const Turns heading = static_cast<Turns>(i % 4) << 30;
            const glm::vec2 turn = glm::round(cosineAndSine(heading));
            const int step = i / 4;
            const glm::vec2 at(step - steps / 2.0, steps / 2.0);
            unit.push_back({{turn.x * at.x + turn.y * at.y, 0, turn.x * at.y - turn.y * at.x}, heading});
        }
    }
    return unit;
}

/// Rings within rings that face outwards.
std::vector<PlacedInstance> inCircle(int count) {
    std::vector<PlacedInstance> unit;
    for (int ring = 1; std::ssize(unit) < count; ++ring) {
        const int filled = std::min(6 * ring, count - static_cast<int>(unit.size()));
        for (int i = 0; i < filled; ++i) {
            const Turns heading = toTurns(static_cast<double>(i) / filled);
            const glm::vec2 turn = cosineAndSine(heading) * static_cast<float>(ring);
            unit.push_back({{turn.y, 0, turn.x}, heading});
        }
    }
    return unit;
}

/// One formation, with its neighbours 1 apart.
std::vector<PlacedInstance> oneFormation(const CrowdSettings& settings, int count) {
    switch (settings.formation) {
    case Formation::Wedge:
        return inRanks(count, [](int rank) { return rank + 1; });
    case Formation::Square:
        return inSquare(count);
    case Formation::Circle:
        return inCircle(count);
    case Formation::Block:
        break;
    }
    const int files = settings.files > 0 ? settings.files : static_cast<int>(std::ceil(std::sqrt(count)));
    return inRanks(count, [files](int) { return files; });
}

} // namespace

std::vector<PlacedInstance> placeInFormations(const CrowdSettings& settings, float spacing) {
    const int each = std::min(settings.formationSize, settings.count);
    const std::vector<PlacedInstance> unit = oneFormation(settings, each);
    Box box;
    for (const PlacedInstance& one : unit) {
        box.add(one.position);
    }
    const glm::vec3 pitch = box.size() + std::max(3.0f, 0.3f * std::min(box.size().x, box.size().z));
    const int units = divideUp(settings.count, each);
    const int across =
        std::min(static_cast<int>(std::ceil(std::sqrt(static_cast<float>(units) * pitch.z / pitch.x))), units);
    const glm::vec2 middle = glm::vec2(across - 1, divideUp(units, across) - 1) / 2.0f;
    std::vector<PlacedInstance> placed;
    placed.reserve(settings.count);
    for (int i = 0; i < settings.count; ++i) {
        const glm::vec2 cell = glm::vec2(glm::ivec2(i / each % across, i / each / across)) - middle;
        PlacedInstance& one = placed.emplace_back(unit[i % each]);
        one.position = (one.position - box.centre() + glm::vec3(cell.x, 0, -cell.y) * pitch) * spacing;
    }
    return placed;
}

} // namespace rigkiln
