#include "core/documents/project/project.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/looks.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// Whether the left and the right of a white square turn green, seen from so far that it is drawn in `tier`.
std::pair<bool, bool> greenHalves(Scene scene, float distance, int tier) {
    Rig rig = squareRig();
    rig.meshes[0].name = "shirt";
    rig.materials[0] = {.name = "cloth", .baseColour = glm::vec4(1)};
    scene.crowd.shown = true;
    scene.crowd.count = 1;
    scene.crowd.skinned = 0;
    scene.crowd.lodError = tier == impostorTier ? 100 : 0;
    scene.crowd.role.colours = {{0, 255, 0}};
    ReferenceRenderer cpu;
    const QImage picture =
        cpu.render(makeFrame(loadRig(rig, scene), {0, {.distance = distance, .yaw = 0, .pitch = 0}, {64, 64}})).value();
    const auto isGreen = [&](int x) { return qGreen(picture.pixel(x, 32)) > 2 * qRed(picture.pixel(x, 32)); };
    return cpu.status().crowd->tiers[tier] == 1 ? std::pair(isGreen(27), isGreen(37))
                                                : throw std::logic_error("another tier");
}

} // namespace

class TintingTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aTintTakesNamedPartsOrAMaskAndSparesSkinInEveryTier() {
        const Scratch scratch;
        QImage mask(16, 1, QImage::Format_ARGB32);
        for (int x = 0; x < 16; ++x) {
            mask.setPixel(x, 0, x < 8 ? 0xffffffff : 0x00ffffff);
        }
        const std::string file = toText(scratch.write("mask.png", encodePng(mask)));
        for (const int tier : {1, impostorTier}) {
            QCOMPARE(greenHalves({}, 10, tier), std::pair(true, true));
            QCOMPARE(greenHalves({.skinMaterials = {{"cloth", {}}}}, 10, tier), std::pair(false, false));
            for (const char* name : {"cloth", "shirt"}) {
                QCOMPARE(
                    greenHalves({.crowd = {.role = {.tinted = {name}}}, .skinMaterials = {{"cloth", {}}}}, 10, tier),
                    std::pair(true, true));
            }
            QCOMPARE(greenHalves({.crowd = {.role = {.tintMask = file}}}, 10, tier), std::pair(true, false));
        }
    }

    void wrongNamesAndFilesAreRefusedAndAProjectKeepsRightOnes() {
        const Scratch scratch;
        Scene scene = loadedSample("crowd").scene();
        scene.crowd.role.tinted = {"nothing"};
        VERIFY_ERROR(LoadedScene::build(scene, &loadedSample("crowd")), "nothing");
        scene.crowd.role = {.tinted = {"skin"}, .tintMask = toText(scratch.write("mask.png", "no picture"))};
        VERIFY_ERROR(LoadedScene::build(scene, &loadedSample("crowd")), "mask.png");
        VERIFY_OK(writeProject(scene, scratch / "a.rigkiln"));
        QCOMPARE(readProject(scratch / "a.rigkiln").value().crowd.role, scene.crowd.role);
    }
};

RK_SUITE(TintingTest);
#include "tinting_test.moc"
