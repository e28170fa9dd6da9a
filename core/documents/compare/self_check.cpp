#include "core/documents/compare/self_check.h"

#include "core/documents/compare/comparer.h"
#include "core/documents/samples/samples.h"
#include "core/playback/reference/reference_renderer.h"

namespace rigkiln {
namespace {

/// Makes a sample light enough to check in a moment.
Scene lightened(Scene scene) {
    scene.time = 0.2;
    scene.crowd.count = 24;
    scene.crowd.skinned = 1;
    scene.crowd.crossover = 2; // The near instances then go to the hardware, and the far ones to compute.
    scene.cloth.preRoll = 0.2f;
    for (ClothSettings& garment : scene.cloth.garments) {
        garment.particles = 100;
    }
    return scene;
}

Result<> checkSample(const std::string& source, Renderer& device) {
    RK_TRY(scene, sampleScene(source));
    RK_TRY(loaded, LoadedScene::build(lightened(scene)));
    ReferenceRenderer cpu;
    RK_TRY(run, Comparer(loaded, cpu, device).run(std::array{requestFor(loaded, {320, 180})}));
    if (const StageVerdict* failure = run.frames[0].firstFailure()) {
        return different(formatted("{}: {}", frameStages[failure->stage], failure->summary));
    }
    return {};
}

} // namespace

Result<> checkAgainstCpu(Renderer& device) {
    for (const char* source : {"sample:cape", "sample:skin", "sample:crowd"}) {
        if (const Result<> checked = checkSample(source, device); !checked) {
            return std::unexpected(Error{formatted("{}, {}", source, checked.error().message), checked.error().kind});
        }
    }
    return {};
}

} // namespace rigkiln
