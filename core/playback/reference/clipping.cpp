#include "core/playback/reference/clipping.h"

#include "core/base/maths.h"

namespace rigkiln::reference {
namespace {

Polygon keepInside(const Polygon& polygon, const glm::vec4& plane) {
    Polygon kept;
    for (int i = 0; i < polygon.count && kept.count + 2 <= std::ssize(kept.corners); ++i) {
        glm::vec4 a = polygon.corners[i];
        glm::vec4 b = polygon.corners[(i + 1) % polygon.count];
        float da = glm::dot(a, plane);
        float db = glm::dot(b, plane);
        if (da >= 0) {
            kept.corners[kept.count++] = a;
        }
        if ((da >= 0) != (db >= 0)) {
            // An edge is always cut from the inside outwards, so that neighbours cut their shared edge at the same
            // point.
            if (da < 0) {
                std::swap(a, b);
                std::swap(da, db);
            }
            kept.corners[kept.count++] = a + (b - a) * (da / (da - db));
        }
    }
    return kept;
}

} // namespace

Polygon clipTriangle(const std::array<glm::vec4, 3>& triangle) {
    if (!isFinite(triangle[0]) || !isFinite(triangle[1]) || !isFinite(triangle[2])) {
        return {};
    }
    Polygon polygon{{triangle[0], triangle[1], triangle[2]}, 3};
    for (const glm::vec4& plane :
         {glm::vec4(0, 0, 1, 0), glm::vec4(0, 0, -1, 1), glm::vec4(1, 0, 0, guardBand), glm::vec4(-1, 0, 0, guardBand),
          glm::vec4(0, 1, 0, guardBand), glm::vec4(0, -1, 0, guardBand)}) {
        polygon = keepInside(polygon, plane);
    }
    return polygon;
}

} // namespace rigkiln::reference
