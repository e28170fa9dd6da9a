// Diffuse light is after Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.
// The blurred levels are after Karis, "Real Shading in Unreal Engine 4", 2013.

#include "core/playback/frame/sky.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <bit>

namespace rigkiln {
namespace {

float luminance(glm::vec3 light) {
    return glm::dot(light, glm::vec3(0.2126f, 0.7152f, 0.0722f));
}

/// The light of one texel.
struct Beam {
    glm::vec3 direction;
    float solidAngle;
    glm::vec3 light;
};

std::vector<Beam> beamsOf(const Panorama& panorama) {
    std::vector<Beam> beams;
    for (int y = 0; y < panorama.size.y; ++y) {
        for (int x = 0; x < panorama.size.x; ++x) {
            beams.push_back({panorama.directionOf(x, y), panorama.solidAngle(y), panorama.at(x, y)});
        }
    }
    return beams;
}

std::array<float, 9> harmonicsAt(glm::vec3 d) {
    return {1.0f, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, d.x * d.x - d.z * d.z, 3 * d.y * d.y - 1};
}

/// Nine terms undershoot on the far side of a small, strong light. This evens them out until no normal gets less than
/// half of what `exact` says.
void dampRinging(std::array<glm::vec3, 9>& factors, const Panorama& exact) {
    const float mean = luminance(factors[0]);
    float kept = 1;
    for (const Beam& beam : beamsOf(exact)) {
        float fitted = 0;
        for (const auto [factor, term] : std::views::zip(factors, harmonicsAt(beam.direction))) {
            fitted += luminance(factor) * term;
        }
        if (const float least = luminance(beam.light) / 2; fitted < least && least < mean) {
            kept = std::min(kept, (mean - least) / (mean - fitted));
        }
    }
    std::ranges::for_each(factors | std::views::drop(1), [kept](glm::vec3& factor) { factor *= kept; });
}
std::array<glm::vec3, 9> diffuseOf(std::span<const Beam> beams) {
    // Each term's squared norm over the sphere is 4 pi over its first number. The second is what a cosine keeps of it.
    constexpr std::array scales{1.0f,      3 * 2 / 3.0f, 3 * 2 / 3.0f, 3 * 2 / 3.0f, 15 / 4.0f,
                                15 / 4.0f, 15 / 4.0f,    3.75f / 4.0f, 1.25f / 4.0f};
    std::array<glm::vec3, 9> factors{};
    for (const auto& [direction, solidAngle, light] : beams) {
        const std::array terms = harmonicsAt(direction);
        for (std::size_t i = 0; i < terms.size(); ++i) {
            factors[i] += light * (terms[i] * scales[i] * solidAngle / (4 * pi));
        }
    }
    return factors;
}

/// Gives each texel of `level` what a GGX surface that faces it reflects, when seen head on.
void blur(Panorama& level, std::span<const Beam> beams, float roughness) {
    const float a2 = std::pow(roughness, 4.0f);
    parallelEach(level.size.y, [&](std::size_t row) {
        for (int x = 0, y = static_cast<int>(row); x < level.size.x; ++x) {
            const glm::vec3 normal = level.directionOf(x, y);
            glm::vec4 sum(0);
            for (const Beam& beam : beams) {
                if (const float cosine = glm::dot(normal, beam.direction); cosine > 0) {
                    const float peak = (1 + cosine) / 2 * (a2 - 1) + 1;
                    sum += glm::vec4(beam.light, 1) * (cosine * beam.solidAngle / (peak * peak));
                }
            }
            level.at(x, y) = glm::vec3(sum) / sum.w;
        }
    });
}

/// The column and row of the brightest spot above the horizon, at a scale of about three degrees.
glm::ivec2 brightestSpot(const Panorama& panorama) {
    Panorama small = panorama.halved();
    while (small.size.x > 128) {
        small = small.halved();
    }
    const std::span upper = std::span(small.texels).first(small.texels.size() / 2);
    const auto at = static_cast<int>(std::ranges::max_element(upper, {}, luminance) - upper.begin());
    const int scale = panorama.size.x / small.size.x;
    return glm::ivec2(at % small.size.x, at / small.size.x) * scale + scale / 2;
}

} // namespace

int Sky::roughestLevel() const {
    return std::countr_zero(static_cast<unsigned>(levels[0].size.x / roughestWidth));
}

std::shared_ptr<const Sky> makeSky(Panorama panorama, glm::vec3 sun, float sunElevation) {
    Sky sky{.sun = sun, .sunElevation = sunElevation};
    sky.levels.push_back(std::move(panorama));
    while (sky.levels.back().size.x > 1) {
        sky.levels.push_back(sky.levels.back().halved());
    }
    const int roughest = sky.roughestLevel();
    const std::array beams{beamsOf(sky.levels[roughest - 1]), beamsOf(sky.levels[roughest - 2])};
    sky.diffuse = diffuseOf(beams[1]);
    // In the finer levels a texel is as wide as the reflection's blur.
    for (int before = 0; before <= 3; ++before) {
        blur(sky.levels[roughest - before], beams[before < 3 ? 0 : 1],
             std::pow(1 - static_cast<float>(before) / 6, 2.0f));
    }
    dampRinging(sky.diffuse, sky.levels[roughest]);
    return std::make_shared<Sky>(std::move(sky));
}

std::shared_ptr<const Sky> makeSky(Panorama panorama) {
    const glm::ivec2 spot = brightestSpot(panorama);
    const glm::vec3 towards = panorama.directionOf(spot.x, spot.y);
    std::vector<float> brightnesses(std::from_range, panorama.texels | std::views::transform(luminance));
    const auto bright = brightnesses.begin() + std::ssize(brightnesses) * 95 / 100;
    std::ranges::nth_element(brightnesses, bright);

    // Within ten degrees of the spot, light that is far above that of the bright sky is the sun's.
    const float limit = 4 * *bright;
    const float nearby = std::cos(glm::radians(10.0f));
    constexpr float largestHalf = 65'000;
    glm::vec3 sun(0);
    glm::vec3 centre(0);
    for (int y = 0; y < panorama.size.y; ++y) {
        for (int x = 0; x < panorama.size.x; ++x) {
            glm::vec3& light = panorama.at(x, y);
            if (luminance(light) > limit && glm::dot(panorama.directionOf(x, y), towards) > nearby) {
                const glm::vec3 excess = light * (1 - limit / luminance(light));
                sun += excess * panorama.solidAngle(y) / pi;
                centre += panorama.directionOf(x, y) * luminance(excess) * panorama.solidAngle(y);
                light -= excess;
            }
            light = glm::clamp(light, 0.0f, largestHalf);
        }
    }
    centre = unitOr(centre, towards);
    const auto shift =
        static_cast<int>(std::lround(std::atan2(centre.x, centre.z) / (2 * pi) * static_cast<float>(panorama.size.x)));
    for (int y = 0; y < panorama.size.y; ++y) {
        const std::span row(&panorama.at(0, y), panorama.size.x);
        std::ranges::rotate(row, row.begin() + (panorama.size.x - shift) % panorama.size.x);
    }
    return makeSky(std::move(panorama), sun, glm::degrees(std::asin(std::clamp(centre.y, 0.0f, 1.0f))));
}

Result<std::shared_ptr<const Sky>> loadSky(const Look& look) {
    if (look.skyFile.empty()) {
        return builtInSky(look.sky);
    }
    RK_TRY(panorama, readPanorama(look.skyFile));
    return makeSky(std::move(panorama));
}

} // namespace rigkiln
