#include "tests/support/program/devices.h"

#include "core/documents/compare/verdict.h"
#include "core/playback/frame/posing.h"
#include "core/playback/reference/reference_renderer.h"

namespace rigkiln::test {

std::string verdict(Renderer& device, const Frame& frame) {
    ReferenceRenderer cpu;
    const Frame fixed = withParticlesOf(cpu, frame).value();
    const Result<Capture> actual = device.capture(fixed);
    if (!actual) {
        return actual.error().message;
    }
    const FrameVerdict judged = judge({fixed, cpu.capture(fixed).value(), *actual, nullptr}, {});
    if (const StageVerdict* failure = judged.firstFailure()) {
        return formatted("{}: {}", frameStages[failure->stage], failure->summary);
    }
    return judged.covered > 1000 ? "agrees" : "too little is covered";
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
