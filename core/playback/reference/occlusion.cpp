// After McGuire, Mara and Luebke, "Scalable Ambient Obscurance", 2012. Sixteen neighbouring cells sample in sixteen
// different patterns, so that their mean is smooth.

#include "core/playback/reference/occlusion.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

namespace rigkiln::reference {
namespace {

constexpr int tapCount = 8;
constexpr int patternCount = 16;

/// The taps of each pattern in the unit disc, which together make one spiral.
const auto& occlusionTaps() {
    static const auto taps = [] {
        std::array<std::array<glm::vec2, tapCount>, patternCount> made{};
        for (int pattern = 0; pattern < patternCount; ++pattern) {
            for (int tap = 0; tap < tapCount; ++tap) {
                const float angle = 2 * pi * static_cast<float>((49 * tap + 23 * pattern) % 128) / 128;
                made[pattern][tap] = glm::vec2(std::cos(angle), std::sin(angle)) *
                                     (static_cast<float>(patternCount * tap + pattern + 4) / 132);
            }
        }
        return made;
    }();
    return taps;
}

class DepthField {
public:
    DepthField(const Frame& frame, const Surroundings& surroundings, std::span<const float> depths)
        : frame_(frame), surroundings_(surroundings), depths_(depths), focalLength_(frame.focalLength()) {}

    /// What a pixel shows, relative to the eye, with its depth in w. That is 0 where it shows nothing.
    [[nodiscard]] glm::vec4 pointAt(glm::ivec2 pixel) const {
        const glm::vec3 ray = surroundings_.rayAt(glm::vec2(pixel) + 0.5f);
        const float stored = storedAt(pixel);
        return glm::vec4(ray, 1) * (stored < 1 ? surroundings_.viewDepth(stored) : surroundings_.floorDepth(ray));
    }

    [[nodiscard]] float occlusionAt(glm::ivec2 pixel, glm::vec4 point, int pattern) const {
        const auto enlargement = static_cast<float>(frame_.enlargement);
        const float pixels = std::min(frame_.lighting.occlusionRadius * focalLength_ / point.w,
                                      0.15f * static_cast<float>(frame_.size.y));
        const float strength = frame_.look.occlusion * glm::smoothstep(1.5f, 5.0f, pixels / enlargement);
        if (!(strength > 0)) {
            return 0;
        }
        const float radius = pixels * point.w / focalLength_;
        const bool isFloor = storedAt(pixel) >= 1;
        const glm::vec3 normal = isFloor ? glm::vec3(0, 1, 0)
                                         : unitOr(glm::cross(slopeAt(pixel, point, {0, frame_.enlargement}),
                                                             slopeAt(pixel, point, {frame_.enlargement, 0})));
        float sum = 0;
        for (const glm::vec2 tap : occlusionTaps()[pattern]) {
            const glm::ivec2 other = pixel + glm::ivec2(glm::floor(tap * pixels + 0.5f));
            if (storedAt(other) < 1 || (!isFloor && point.y > frame_.ground.centre.y - frame_.view.eye.y)) {
                const glm::vec4 seen = pointAt(other);
                const glm::vec3 towards = glm::vec3(seen - point) / radius;
                const float distance = glm::length(towards);
                sum += seen.w > 0 ? std::max(glm::dot(towards, normal) / (distance + 0.05f) - 0.12f, 0.0f) *
                                        std::max(1 - distance * distance / 4, 0.0f)
                                  : 0;
            }
        }
        return strength * std::min(2.8f * sum / tapCount, 1.0f);
    }

private:
    [[nodiscard]] float storedAt(glm::ivec2 pixel) const {
        const bool inside = pixel.x >= 0 && pixel.y >= 0 && pixel.x < frame_.size.x && pixel.y < frame_.size.y;
        return inside ? depths_[static_cast<std::size_t>(pixel.y) * frame_.size.x + pixel.x] : 1;
    }

    /// The surface's direction along `step`, from the side on which its depth changes less.
    [[nodiscard]] glm::vec3 slopeAt(glm::ivec2 pixel, glm::vec4 point, glm::ivec2 step) const {
        const glm::vec4 ahead = (pointAt(pixel + step) - point) / point.w;
        const glm::vec4 behind = (point - pointAt(pixel - step)) / point.w;
        const float first = ahead.w * ahead.w + 1e-9f;
        const float second = behind.w * behind.w + 1e-9f;
        return glm::mix(ahead, behind, first * first / (first * first + second * second));
    }

    const Frame& frame_;
    const Surroundings& surroundings_;
    std::span<const float> depths_;
    float focalLength_;
};

} // namespace

Occlusion::Occlusion(const Frame& frame, const Surroundings& surroundings, std::span<const float> depths)
    : radius_(frame.lighting.occlusionRadius) {
    if (frame.look.occlusion == 0) {
        return;
    }
    const int side = 2 * frame.enlargement;
    size_ = divideUp(frame.size, glm::ivec2(side));
    cells_.resize(static_cast<std::size_t>(size_.x) * size_.y);
    const DepthField field(frame, surroundings, depths);
    parallelEach(size_.y, [&](std::size_t row) {
        for (int x = 0, y = static_cast<int>(row); x < size_.x; ++x) {
            const glm::ivec2 pixel = side * glm::ivec2(x, y);
            if (const glm::vec4 point = field.pointAt(pixel); point.w > 0) {
                cells_[row * size_.x + x] = {field.occlusionAt(pixel, point, x % 4 + y % 4 * 4), point.w};
            }
        }
    });
}

float Occlusion::opennessAt(glm::ivec2 pixel, float depth) const {
    if (cells_.empty() || !(depth > 0)) {
        return 1;
    }
    const glm::ivec2 first = glm::clamp((pixel + 1) / 2 - 2, glm::ivec2(0), glm::max(size_ - 4, 0));
    const glm::ivec2 end = glm::min(first + 4, size_);
    const float scale = 3 / std::max(radius_, 1e-20f);
    float sum = 0;
    float total = 0.01f; // A surface that no cell shows stays open.
    for (int y = first.y; y < end.y; ++y) {
        for (const Cell& cell : std::span(cells_).subspan(y * size_.x + first.x, end.x - first.x)) {
            const float apart = (cell.depth - depth) * scale;
            const float weight = std::max(1 - apart * apart, 0.0f);
            sum += weight * cell.occlusion;
            total += weight;
        }
    }
    return 1 - sum / total;
}

} // namespace rigkiln::reference
