// The diffusion profile is from Christensen and Burley, "Approximate Reflectance Profiles for Efficient
// Subsurface Scattering", Pixar technical memo, 2015. The blur in two passes is after Jimenez et al., "Separable
// Subsurface Scattering", Computer Graphics Forum, 2015. The pre-integrated form is a closed-form fit after
// Penner and Borshukov, "Pre-Integrated Skin Shading", GPU Pro 2, 2011.

#include "core/playback/reference/scattering.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <cmath>

namespace rigkiln::reference {
namespace {

constexpr int stripCount = 16; ///< The blur has this many strips to each side, with a tap in each.

/// Where a strip begins, in lengths of the widest channel's distance. The strips widen as the light falls off.
float edgeOf(float strip) {
    return 12 * (strip / stripCount) * (strip / stripCount);
}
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

    /// `shift` is how far through its strip each tap lies, from 0 to 1.
    glm::vec3 at(const Line& line, int index, float shift) {
        const SkinTexel& own = line[index];
        const float widest = own.skin->widest();
        const float pixels = widest * focalLength_ / own.depth;
        if (pixels < 0.5f) {
            return own.light;
        }
        useProfile(*own.skin);
        glm::vec3 light = own.light * 1e-4f;
        glm::vec3 total(1e-4f);
        const auto take = [&](int place, glm::vec3 weight) {
            // Any skin counts in full, and anything else not at all.
            if (const SkinTexel& texel = line[place]; texel.skin != nullptr) {
                weight *= std::max(1 - std::abs(texel.depth - own.depth) / (4 * widest), 0.0f);
                light += texel.light * weight;
                total += weight;
            }
        };
        for (int strip = 0; strip < stripCount; ++strip) {
            const auto away =
                static_cast<int>(std::lround(std::min(edgeOf(static_cast<float>(strip) + shift) * pixels, 1e6f)));
            take(index + away, weights_[strip]);
            take(index - away, weights_[strip]);
        }
        return light / total;
    }

private:
    void useProfile(const Skin& skin) {
        if (std::exchange(skin_, &skin) == &skin) {
            return;
        }
        for (int channel = 0; channel < 3; ++channel) {
            const float scale = skin.widest() / skin.distances()[channel];
            for (int strip = 0; strip < stripCount; ++strip) {
                weights_[strip][channel] = spreadBeyond(scale * edgeOf(static_cast<float>(strip))) -
                                           spreadBeyond(scale * edgeOf(static_cast<float>(strip + 1)));
            }
        }
    }

    float focalLength_;
    const Skin* skin_ = nullptr;
    std::array<glm::vec3, stripCount> weights_;
};

} // namespace

float spreadBeyond(float x) {
    return (std::exp(-x) + 3 * std::exp(-x / 3)) / 8;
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
                    // Neighbours take their taps at different places, so that a hard shadow leaves no bands.
                    const auto x = static_cast<int>(i % width);
                    const auto y = static_cast<int>(i / width);
                    constexpr std::array shifts{0.125f, 0.625f, 0.875f, 0.375f};
                    const float shift = shifts[x % 2 + y % 2 * 2];
                    texels[i].light = across ? blur.at({&before[i - x], 1, size.x}, x, shift)
                                             : blur.at({&before[x], width, size.y}, y, shift);
                }
            }
        });
    }
}

} // namespace rigkiln::reference
