#include "tests/support/devices.h"

#include "core/compare/pixels.h"
#include "core/reference/reference_renderer.h"
#include "core/scene/posing.h"

namespace rigkiln::test {

std::string verdict(Renderer& device, const Frame& frame) {
    ReferenceRenderer cpu;
    const QImage expected = cpu.render(frame).value();
    const Result<QImage> actual = device.render(frame);
    if (!actual) {
        return actual.error().message;
    }
    const PixelDifference difference = comparePixels(expected, *actual, cpu.subjectPixels());
    return difference.agrees() && difference.subjectPixels > 1000
               ? "agrees"
               : std::format("{} of {} pixels differ, RMS {}", difference.differing, difference.subjectPixels,
                             difference.rms);
}

float poseError(Renderer& device, const Frame& frame) {
    const std::vector<PosedMesh> expected = poseOnCpu(frame);
    const std::vector<PosedMesh> actual = device.pose(frame).value();
    float worst = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        // Normals that nearly cancel are sensitive to rounding, so they get a hundred times the room.
        worst = std::max({worst,
                          worstDistance(expected[i].positions, actual.at(i).positions) / boundsOf(expected).diagonal(),
                          worstDistance(expected[i].normals, actual[i].normals) / 100});
    }
    return worst;
}

} // namespace rigkiln::test
