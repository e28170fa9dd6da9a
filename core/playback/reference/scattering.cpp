// The diffusion profile is from Christensen and Burley, "Approximate Reflectance Profiles for Efficient
// Subsurface Scattering", Pixar technical memo, 2015. The blur in two passes is after Jimenez et al., "Separable
// Subsurface Scattering", Computer Graphics Forum, 2015. The pre-integrated form is a closed-form fit after
// Penner and Borshukov, "Pre-Integrated Skin Shading", GPU Pro 2, 2011.

#include "core/playback/reference/scattering.h"

#include "core/base/parallel.h"

#include <algorithm>

namespace rigkiln::reference {
namespace {

/// A row or a column of texels.
struct Line {
    const SkinTexel* first;
    std::size_t stride;
    int count;

    [[nodiscard]] const SkinTexel& operator[](int index) const {
        return first[std::clamp(index, 0, count - 1) * stride];
    }
};

class Blur {
public:
    explicit Blur(float focalLength) : focalLength_(focalLength) {}

    glm::vec3 at(const Line& line, int index) {
        const SkinTexel& own = line[index];
        const float widest = own.skin->widest();
        const float pixels = widest * focalLength_ / own.depth;
        if (pixels < 0.5f) {
            return own.light;
        }
        useProfile(*own.skin);
        glm::vec3 light(0);
        glm::vec3 total(0);
        const auto take = [&](int place, glm::vec3 weight) {
            // Any profile counts in full, and anything else not at all.
            if (const SkinTexel& texel = line[place]; texel.skin != nullptr) {
                weight *= std::max(1 - std::abs(texel.depth - own.depth) / (4 * widest), 0.0f);
                light += texel.light * weight;
                total += weight;
            }
        };
        for (int tap = 1 - std::ssize(tapOffsets); tap < std::ssize(tapOffsets); ++tap) {
            const float offset =
                std::copysign(std::min(tapOffsets[std::abs(tap)] * pixels, 1e6f), static_cast<float>(tap));
            const float fraction = offset - std::floor(offset);
            take(index + static_cast<int>(std::floor(offset)), weights_[std::abs(tap)] * (1 - fraction));
            take(index + static_cast<int>(std::floor(offset)) + 1, weights_[std::abs(tap)] * fraction);
        }
        return light / total;
    }

private:
    void useProfile(const Skin& skin) {
        if (std::exchange(skin_, &skin) == &skin) {
            return;
        }
        for (int channel = 0; channel < 3; ++channel) {
            const auto own = tapWeights(skin.distances()[channel] / skin.widest());
            for (std::size_t tap = 0; tap < own.size(); ++tap) {
                weights_[tap][channel] = own[tap];
            }
        }
    }

    float focalLength_;
    const Skin* skin_ = nullptr;
    std::array<glm::vec3, tapOffsets.size()> weights_;
};

} // namespace

std::array<float, tapOffsets.size()> tapWeights(float fraction) {
    const auto within = [fraction](float x) {
        return 0.5f - (std::exp(-x / fraction) + 3 * std::exp(-x / (3 * fraction))) / 8;
    };
    std::array<float, tapOffsets.size()> weights{};
    float inner = 0;
    for (std::size_t tap = 0; tap < weights.size(); ++tap) {
        // A tap stands for the strip that reaches halfway to the next, and the last for all the rest.
        const float outer = tap + 1 < weights.size() ? within((tapOffsets[tap] + tapOffsets[tap + 1]) / 2) : 0.5f;
        weights[tap] = (tap == 0 ? 2.0f : 1.0f) * (outer - inner);
        inner = outer;
    }
    return weights;
}

float preIntegrated(float cosine, float k) {
    const float kappa = std::pow(1 + 22.6772f * k * k + 101.349f * k * k * k, -1 / 6.0f);
    const float a = std::pow(1 + 838.87f * k * k * k, -1 / 6.0f);
    const float epsilon = 1.3081f * k / (1 + 3.65743f * k);
    const float b = (1 - a) * (0.508537f + 0.129496f * (1 - a));
    return (kappa * cosine + a * std::hypot(cosine, epsilon) + b) / 2;
}

void scatter(std::vector<SkinTexel>& texels, glm::ivec2 size, float focalLength) {
    const auto width = static_cast<std::size_t>(size.x);
    for (const bool across : {true, false}) {
        const std::vector<SkinTexel> before = texels;
        parallelRuns(size.y, 8, [&](std::size_t begin, std::size_t end) {
            Blur blur(focalLength);
            for (std::size_t i = begin * width; i < end * width; ++i) {
                if (before[i].skin != nullptr) {
                    texels[i].light = across
                                          ? blur.at({&before[i - i % width], 1, size.x}, static_cast<int>(i % width))
                                          : blur.at({&before[i % width], width, size.y}, static_cast<int>(i / width));
                }
            }
        });
    }
}

} // namespace rigkiln::reference
