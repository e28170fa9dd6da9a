#pragma once

#include "core/playback/crowd/turns.h"

#include <bit>
#include <vector>

namespace rigkiln {

/// Points on the ground, hashed by square cells, to find those near a place while more are added.
class PointGrid {
public:
    /// No search may reach further than `cell`. About `expected` points will be added.
    PointGrid(float cell, std::size_t expected) : cell_(cell), latest_(std::bit_ceil(2 * expected + 1), -1) {}

    /// Points are numbered in the order that they are added.
    void add(glm::vec2 point) {
        int& latest = latest_[bucketOf(point, 0, 0)];
        entries_.push_back({point, latest});
        latest = static_cast<int>(entries_.size()) - 1;
    }

    /// Whether any point is nearer than `reach`, and has a number that `accept` takes.
    [[nodiscard]] bool anyWithin(glm::vec2 place, float reach, const auto& accept) const {
        for (const int near : {4, 1, 3, 5, 7, 0, 2, 6, 8}) {
            for (int i = latest_[bucketOf(place, near % 3 - 1, near / 3 - 1)]; i >= 0; i = entries_[i].earlier) {
                if (glm::distance(entries_[i].point, place) < reach && accept(i)) {
                    return true;
                }
            }
        }
        return false;
    }
    [[nodiscard]] bool anyWithin(glm::vec2 place, float reach) const {
        return anyWithin(place, reach, [](int) { return true; });
    }

private:
    struct Entry {
        glm::vec2 point;
        int earlier; ///< The point before it in its bucket, or -1.
    };

    [[nodiscard]] std::size_t bucketOf(glm::vec2 point, int right, int down) const {
        const auto along = [this](double value, int step) {
            return static_cast<std::size_t>(std::llround(value / cell_) + step);
        };
        return (along(point.x, right) + along(point.y, down) * 0x9e3779b1U) & (latest_.size() - 1);
    }

    float cell_;
    std::vector<int> latest_;
    std::vector<Entry> entries_;
};

} // namespace rigkiln
