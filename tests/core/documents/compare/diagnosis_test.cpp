#include "core/documents/compare/comparer.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/altered_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

Cause causeWith(const LoadedScene& loaded, std::function<void(Capture&)> change) {
    ReferenceRenderer cpu;
    AlteredRenderer altered(std::move(change));
    return Comparer(loaded, cpu, altered)
        .run(std::array{requestFor(loaded, {48, 48})})
        .value()
        .cause.value_or(Cause{"none"});
}

/// Gives a capture the vertices of another rig or pose.
std::function<void(Capture&)> posedAs(const Rig& rig, const Pose& pose) {
    std::vector<glm::vec3> vertices;
    for (const PosedMesh& mesh : deformRig(rig, pose)) {
        vertices.append_range(mesh.positions);
    }
    return [vertices](Capture& capture) { capture.vertices = vertices; };
}

} // namespace

/// The injected faults are named in render/renderer/parity, on real backends. These faults are made by other code.
class DiagnosisTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void faultsOfPosingAreToldApartOnRandomRigs() {
        for (unsigned seed = 0; seed < 4; ++seed) {
            const Rig rig = randomRig(seed);
            const LoadedScene loaded = loadRig(rig, {.time = 0.4});
            QCOMPARE(causeWith(loaded, posedAs(rig, evaluatePose(rig, 0, 0.4f))).key, "none");
            QVERIFY(causeWith(loaded, posedAs(rig, evaluatePose(rig))).words.contains("rest pose"));

            Pose unmorphed = evaluatePose(rig, 0, 0.4f);
            for (MeshPose& mesh : unmorphed) {
                std::ranges::fill(mesh.morphWeights, 0.0f);
            }
            const Cause cause = causeWith(loaded, posedAs(rig, unmorphed));
            QCOMPARE(cause.key, "no-morphs");
            QVERIFY2(cause.evidence.contains(" vertices that differ"), cause.evidence.c_str());

            // These are like known faults, but are none of them.
            QVERIFY(!causeWith(loaded, posedAs(rig, evaluatePose(rig, 1, 0.4f))).isKnown());
            QVERIFY(!causeWith(loaded, posedAs(rig, evaluatePose(rig, 0, 0.45f))).isKnown());
            QVERIFY(
                causeWith(loaded, [](Capture& capture) { capture.vertices[3].y += 0.1f; }).words.contains("unknown"));
        }
    }

    void faultsOfThePictureAreNamed() {
        const LoadedScene& loaded = loadedSample("character");
        QCOMPARE(causeWith(loaded, [](Capture& capture) { capture.colour = capture.colour.flipped(); }).key,
                 "upside-down");
        QCOMPARE(causeWith(loaded, [](Capture& capture) { capture.colour = capture.colour.rgbSwapped(); }).key,
                 "red-blue-swap");
        QCOMPARE(causeWith(loaded, [](Capture& capture) { capture.shadow.assign(capture.shadow.size(), 1); }).key,
                 "no-shadows");
        QCOMPARE(causeWith(loaded, [](Capture& capture) { capture.vertices[5].x = NAN; }).key, "not-a-number");
        QVERIFY(!causeWith(loaded, [](Capture& capture) { capture.colour.invertPixels(); }).isKnown());
    }

    void aReferenceThatIsItselfWrongIsBlamed() {
        const LoadedScene loaded = loadRig(squareRig());
        ReferenceRenderer cpu;
        AlteredRenderer wrong([](Capture& capture) { capture.vertices[0].x += 1; });
        REQUIRE(run, Comparer(loaded, wrong, cpu).run(std::array{requestFor(loaded, {20, 20})}));
        QCOMPARE(run.cause.value().key, "reference-differs");
        AlteredRenderer alsoWrong([](Capture& capture) {
            capture.colour.rgbSwap();
            capture.colour.invertPixels();
        });
        REQUIRE(both, Comparer(loaded, wrong, alsoWrong).run(std::array{requestFor(loaded, {20, 20})}));
        QVERIFY(both.cause.value().key == "reference-differs" &&
                both.cause->evidence.contains("second fault in colour"));
    }

    void lengthsAreInMillimetres() {
        const LoadedScene loaded = loadRig(squareRig());
        ReferenceRenderer cpu;
        AlteredRenderer wrong([](Capture& capture) { capture.vertices[0].z += 0.025f; });
        REQUIRE(run, Comparer(loaded, cpu, wrong).run(std::array{requestFor(loaded, {20, 20})}));
        // The limit is a hundred-thousandth of the square's diagonal of 2.83 m.
        QCOMPARE(run.frames[0][FrameStage::Vertices].summary,
                 "1 of 4 are off by more than 0.0283 mm; the worst is 25.0 mm");
    }
};

RK_SUITE(DiagnosisTest);
#include "diagnosis_test.moc"
