#include "core/documents/compare/comparer.h"
#include "core/documents/compare/self_check.h"
#include "core/documents/samples/samples.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/program/devices.h"
#include "tests/support/rigs.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// Returns the first stage that fails, with its cause and measures, or "none" if all pass.
std::string firstFailure(const LoadedScene& full, Renderer& device) {
    Scene scene = full.scene();
    scene.time = 0.5;
    scene.crowd.count = 100;
    const LoadedScene loaded = LoadedScene::build(scene, &full).value();
    ReferenceRenderer cpu;
    const Result<CompareRun> run = Comparer(loaded, cpu, device).run(std::array{requestFor(loaded, {480, 270})});
    if (!run) {
        return run.error().message;
    }
    const StageVerdict* failure = run->frames[0].firstFailure();
    return failure == nullptr ? "none"
                              : formatted("{}, {}: {}", frameStages[failure->stage], run->cause->key, failure->summary);
}

} // namespace

class ParityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addBackendRows(); }
    void init() { failOnWarnings(); }

    void everySamplePasses() {
        OPEN_DEVICE(device);
        for (const Sample& sample : samples()) {
            QCOMPARE(firstFailure(loadedSample(sample.source.substr(samplePrefix.size())), device), "none");
        }
    }

    void crowdsOfEachKindOfCachePass() {
        OPEN_DEVICE(device);
        for (const auto& [sample, particles] :
             {std::pair("flag", ""), {"shatter", ""}, {"fluid", ""}, {"particles", "ball"}, {"particles", "sprite"}}) {
            Scene scene{.source = std::string(samplePrefix) + sample, .cache = {.particles = particles}, .time = 0.73};
            scene.bake.budget.maxError = 0.02f;
            scene.crowd = {.shown = true, .count = 6};
            REQUIRE(loaded, LoadedScene::build(scene));
            QCOMPARE(verdict(device, makeFrame(loaded, requestFor(loaded, {320, 180}))), "agrees");
        }
    }
    void eachFaultIsFoundAtItsStageAndNamed() {
        for (const auto& [fault, sample, stage] : {std::tuple{Fault::StalePose, "character", "vertices"},
                                                   {Fault::DropInfluence, "character", "vertices"},
                                                   {Fault::FlipNormals, "character", "normals"},
                                                   {Fault::VatRowShift, "crowd", "vertices"},
                                                   {Fault::VatSrgb, "crowd", "vertices"},
                                                   {Fault::StaleCloth, "cape", "cloth"},
                                                   {Fault::NoPull, "hair", "cloth"},
                                                   {Fault::NoScatter, "skin", "colour"}}) {
            OPEN_DEVICE(device, .fault = fault);
            const std::string found = firstFailure(loadedSample(sample), device);
            QVERIFY2(found.starts_with(formatted("{}, {}:", stage, faultNames[fault])),
                     formatted("{} gave {}", faultNames[fault], found).c_str());
        }
    }

    void theShortCheckTellsASoundDeviceFromAFaultyOne() {
        OPEN_DEVICE(sound);
        VERIFY_OK(checkAgainstCpu(sound));
        for (const Fault fault : {Fault::DropInfluence, Fault::VatRowShift}) {
            OPEN_DEVICE(faulty, .fault = fault);
            VERIFY_ERROR(checkAgainstCpu(faulty), fault == Fault::VatRowShift ? "sample:crowd, " : "sample:cape, ");
        }
    }

    void aCrowdOfSliversPasses() {
        OPEN_DEVICE(device);
        Scene scene = loadedSample("crowd").scene();
        scene.crowd.lodError = 0;
        scene.crowd.crossover = 0;
        const LoadedScene loaded = LoadedScene::build(scene, &loadedSample("crowd")).value();
        QCOMPARE(verdict(device, makeFrame(loaded, requestFor(loaded, {240, 135}))), "agrees");
    }

    void aLesserDeviceIsHeldToWhatItCanDo() {
        OPEN_DEVICE(device, .compute = false, .floatTargets = false);
        for (const char* sample : {"crowd", "cape", "skin"}) {
            QCOMPARE(firstFailure(loadedSample(sample), device), "none");
        }
    }
};

RK_SUITE(ParityTest);
#include "parity_test.moc"
