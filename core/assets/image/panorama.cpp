#include "core/assets/image/panorama.h"

#include "core/assets/image/exr.h"
#include "core/assets/image/radiance.h"
#include "core/base/maths.h"
#include "core/base/reject.h"

#include <bit>

namespace rigkiln {
namespace {

/// Calls `visit(target, weight)` for each of `to` equal intervals that interval `index` of `from` overlaps. The weights
/// that a target gets from all intervals sum to 1.
void forEachOverlap(int index, int from, int to, auto visit) {
    const double begin = static_cast<double>(index) * to / from;
    const double end = (index + 1.0) * to / from;
    for (auto target = static_cast<int>(begin); target < end && target < to; ++target) {
        visit(target, static_cast<float>(std::min(end, target + 1.0) - std::max<double>(begin, target)));
    }
}

Panorama scaledDown(RowReader& reader) {
    const glm::ivec2 size = reader.size();
    if (size.x > maxPanoramaFileWidth || size.y < 1 || std::abs(size.x - 2 * std::int64_t{size.y}) > size.x / 50) {
        reject("it is {} x {}; a sky must be an equirectangular panorama, twice as wide as tall and {} wide at most",
               size.x, size.y, maxPanoramaFileWidth);
    }
    const int width = std::clamp(static_cast<int>(std::bit_floor(static_cast<unsigned>(size.x))), 256, 2048);
    Panorama made = Panorama::black({width, width / 2});
    std::array<std::vector<float>, 3> row;
    row.fill(std::vector<float>(size.x));
    for (int y = 0; y < size.y; ++y) {
        orReject(reader.read(y, std::array{row[0].data(), row[1].data(), row[2].data()}));
        forEachOverlap(y, size.y, made.size.y, [&](int targetY, float down) {
            for (int x = 0; x < size.x; ++x) {
                // A sun that overflowed a half float is infinite, and sharpened files have negative rings.
                constexpr float brightest = 1e7f;
                const glm::vec3 stored(row[0][x], row[1][x], row[2][x]);
                const glm::vec3 light =
                    glm::any(glm::isnan(stored)) ? glm::vec3(0) : glm::clamp(stored, 0.0f, brightest);
                forEachOverlap(x, size.x, width,
                               [&](int targetX, float across) { made.at(targetX, targetY) += light * down * across; });
            }
        });
    }
    return made;
}

} // namespace

glm::vec3 Panorama::directionOf(int x, int y) const {
    const glm::vec2 place = (glm::vec2(x, y) + 0.5f) / glm::vec2(size);
    const float azimuth = 2 * pi * (0.5f - place.x); // Seen from inside, +X is to the left of +Z.
    const float level = std::sin(pi * place.y);
    return {level * std::sin(azimuth), std::cos(pi * place.y), level * std::cos(azimuth)};
}

float Panorama::solidAngle(int y) const {
    const double step = std::numbers::pi / size.y;
    return static_cast<float>(2 * std::numbers::pi / size.x * (std::cos(step * y) - std::cos(step * (y + 1))));
}

Panorama Panorama::halved() const {
    Panorama half = black(glm::max(size / 2, 1));
    for (int y = 0; y < size.y; ++y) {
        const float weight = solidAngle(y) / half.solidAngle(y / 2);
        for (int x = 0; x < size.x; ++x) {
            half.at(x / 2, y / 2) += weight * at(x, y);
        }
    }
    return half;
}

Result<Panorama> readPanorama(const Path& file) {
    const std::string extension = extensionOf(file);
    if (extension != ".hdr" && extension != ".exr") {
        return fail("{}: a sky must be a Radiance .hdr or an .exr", toText(file));
    }
    RK_CHECK(checkReadable(file));
    RK_TRY(reader, extension == ".hdr" ? openRadiance(file) : openExr(file));
    return guarded(file, [&] { return scaledDown(*reader); });
}

} // namespace rigkiln
