#include "core/documents/compare/baseline.h"
#include "core/documents/compare/packed_capture.h"
#include "core/documents/compare/plane_coder.h"
#include "core/documents/samples/samples.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <hwy/targets.h>

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

Capture afterSaving(const Capture& capture, const Frame& frame, const std::optional<Tolerances>& roundedFor) {
    const auto blocks = packPixels(capture, frame, roundedFor);
    Capture read{.vertices = capture.vertices};
    unpackPixels([&](const std::string& name) { return blocks.at(name); }, frame.size, read);
    return read;
}

float worstErrorIn(const CapturePair& pair, FrameStage stage) {
    float worst = 0;
    for (std::size_t item = 0; item < pair.itemCount(stage); ++item) {
        worst = std::max(worst, pair.error(stage, item).value_or(0));
    }
    return worst;
}

Frame frameWithMotion(const LoadedScene& loaded, glm::ivec2 size) {
    FrameRequest request = requestFor(loaded, size);
    request.time = 0.4;
    request.withPrevious = true;
    return makeFrame(loaded, request);
}

} // namespace

class PackingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void aBaselineHoldsOnAnotherInstructionSet() {
        for (const char* sample : {"cape", "crowd"}) {
            Scene scene = sampleScene(std::string(samplePrefix) + sample).value();
            scene.time = 0.3;
            scene.crowd.count = 100;
            scene.cloth.preRoll = 0.5f;
            for (ClothSettings& garment : scene.cloth.garments) {
                garment.particles = 100;
            }
            const Scratch scratch;
            ReferenceRenderer cpu;
            hwy::SetSupportedTargetsForTest(0);
            REQUIRE(widest, LoadedScene::build(scene));
            VERIFY_OK(
                saveBaseline(scratch / "a.rkcapture", widest, std::array{requestFor(widest, {96, 54})}, cpu, "cpu"));
            hwy::SetSupportedTargetsForTest(hwy::SupportedAndGeneratedTargets().back());
            REQUIRE(narrowest, LoadedScene::build(scene));
            REQUIRE(baseline, Baseline::open(scratch / "a.rkcapture", narrowest));
            REQUIRE(run, Comparer(narrowest, *baseline, cpu).run(baseline->requests()));
            QVERIFY2(run.outcome() == Outcome::Passed, run.worst->verdict.decisive().summary.c_str());
            if (!scene.cloth.garments.empty()) { // This cape is chaotic, and a change to it must still show.
                QVERIFY(baseline->clothGuide() != nullptr);
                scene.cloth.garments[0].pull += 300;
                REQUIRE(edited, LoadedScene::build(scene));
                REQUIRE(old, Baseline::open(scratch / "a.rkcapture", edited));
                QCOMPARE(Comparer(edited, *old, cpu).run(old->requests()).value().frames[0][FrameStage::Cloth].outcome,
                         Outcome::Failed);
            }
        }
    }

    void anyPlanesComeBackAsTheyWere() {
        Random random(3);
        for (int round = 0; round < 200; ++round) {
            PlaneLayout layout{1 + static_cast<std::size_t>(random.below(20)),
                               1 + static_cast<std::size_t>(random.below(12)), 1 + static_cast<std::size_t>(round % 3)};
            std::vector<std::uint8_t> mask(layout.width * layout.height);
            std::ranges::generate(mask, [&] { return round % 2 == 0 || random.below(3) > 0; });
            layout.mask = round % 4 == 0 ? std::span<const std::uint8_t>() : mask;
            std::vector planes(layout.planeCount, Plane(mask.size()));
            for (Plane& plane : planes) {
                for (int i = 0; i < std::ssize(plane); ++i) {
                    const std::array kinds{7, 3 * i, random.below(5) - 2, random.below(1 << 30), INT32_MIN, INT32_MAX};
                    plane[i] = mask[i] != 0 ? kinds[random.below(1 + round % 6)] : 0;
                }
            }
            std::vector<std::uint8_t> bytes = encodePlanes(planes, layout);
            QCOMPARE(decodePlanes(bytes, layout), planes);
            std::ranges::generate(bytes, [&] { return round % 5 == 0 ? 0 : random.below(256); });
            QCOMPARE(
                decodePlanes(std::span(bytes).first(random.below(static_cast<int>(bytes.size()))), layout)[0].size(),
                mask.size());
        }
    }

    void roundingStaysWithinWhatItDeclares() {
        for (const char* sample : {"character", "skin"}) {
            const Frame frame = frameWithMotion(loadedSample(sample), {160, 120});
            Capture capture = ReferenceRenderer().capture(frame).value();
            Random random(4); // Normals in every direction reach the worst corners of their encoding.
            std::ranges::generate(capture.normals, [&] { return glm::normalize(random.vector()); });
            const CapturePair rounded(frame, afterSaving(capture, frame, Tolerances()), capture, nullptr);
            const CapturePair exact(frame, afterSaving(capture, frame, std::nullopt), capture, nullptr);
            for (int i = 1; i < std::ssize(frameStages.words); ++i) {
                const auto stage = static_cast<FrameStage>(i);
                const bool isRounded =
                    stage >= FrameStage::Depth && stage <= FrameStage::Skin && rounded.applies(stage);
                const float declared = rounded.capture(Side::Reference).rounding[i];
                QCOMPARE(declared, isRounded ? toleranceOf(stage, {}) / 16 : 0);
                QCOMPARE_LE(worstErrorIn(rounded, stage), declared);
                QCOMPARE(worstErrorIn(exact, stage), 0);
                QCOMPARE(exact.itemCount(stage) > 0, exact.applies(stage));
            }
            QCOMPARE(exact.capture(Side::Reference).ties, capture.ties);
        }
    }

    void whatExactValuesCatchIsStillCaught() {
        const Frame frame = frameWithMotion(loadedSample("character"), {160, 120});
        const Capture right = ReferenceRenderer().capture(frame).value();
        Capture wrong = right;
        Random random(6);
        const Tolerances limits;
        for (std::size_t i = 0; i < wrong.ids.size(); ++i) {
            wrong.depths[i] *= 1 + 1.01f * limits.depth / frame.focalLength();
            wrong.motion[i] += 1.01f * limits.motion * glm::normalize(glm::vec2(random.vector()));
            wrong.shadow[i] -= 1.01f * limits.shadow;
            const glm::vec3 axis = glm::normalize(glm::cross(right.normals[i], random.vector()));
            wrong.normals[i] = glm::angleAxis(glm::radians(1.01f * limits.normals), axis) * right.normals[i];
        }
        const FrameVerdict exact = judge({frame, right, wrong, nullptr}, limits);
        const FrameVerdict saved = judge({frame, afterSaving(right, frame, limits), wrong, nullptr}, limits);
        for (const FrameStage stage :
             {FrameStage::Depth, FrameStage::Normals, FrameStage::Motion, FrameStage::Shadow}) {
            QCOMPARE(exact[stage].differing, exact[stage].compared);
            QCOMPARE(saved[stage].differing, exact[stage].differing);
        }
    }

    void valuesThatCannotBeRoundedAreKeptExactly() {
        const Frame frame = frameWithMotion(loadRig(squareRig()), {20, 20});
        Capture capture = ReferenceRenderer().capture(frame).value();
        const auto at = std::ranges::find_if(capture.ids, &PixelId::covered) - capture.ids.begin();
        capture.normals[at] = glm::vec3(0);
        capture.depths[at] = -1;
        capture.motion[at].x = 1e20f;
        capture.shadow[at] = NAN;
        const Capture read = afterSaving(capture, frame, Tolerances());
        QVERIFY(read.normals[at] == glm::vec3(0) && read.depths[at] == -1 && read.motion[at].x == 1e20f &&
                std::isnan(read.shadow[at]));
        QCOMPARE(std::ranges::max(read.rounding), 0);
    }

    void aToleranceFinerThanTheBaselineIsRefused() {
        const Scratch scratch;
        const LoadedScene tight = loadRig(squareRig(), {.tolerances = {.normals = 0.1f}});
        const std::array requests{requestFor(tight, {20, 20})};
        ReferenceRenderer cpu;
        const auto compareWithSaved = [&](const LoadedScene& saved) {
            std::ignore = saveBaseline(scratch / "a.rkcapture", saved, requests, cpu, "cpu");
            return Comparer(tight, *Baseline::open(scratch / "a.rkcapture", tight).value(), cpu).run(requests);
        };
        VERIFY_ERROR(compareWithSaved(loadRig(squareRig())), "normals too coarsely for a tolerance under 0.5");
        QCOMPARE(compareWithSaved(tight).value().outcome(), Outcome::Passed);
    }
};

RK_SUITE(PackingTest);
#include "packing_test.moc"
