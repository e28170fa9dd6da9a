#include "core/base/maths.h"
#include "ui/panels/garment_pages.h"

#include <QCheckBox>
#include <QDoubleSpinBox>

namespace rigkiln {

LimitsPage::LimitsPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    addMember(tr("Max distance"),
              tr("How far the cloth may move from its animated shape, which is where the joints alone would put it. 0 "
                 "means no limit."),
              &S::maxDistance, millimetreRange(), 1000)
        ->setSpecialValueText(tr("No limit"));
    addMember(tr("Backstop"),
              tr("How far the cloth may sink behind its animated shape, towards the body. It needs a backstop radius."),
              &S::backstopDistance, millimetreRange(), 1000);
    addMember(tr("Backstop radius"),
              tr("The radius of the sphere that stops each particle there. 0 turns this stop off."), &S::backstopRadius,
              millimetreRange(), 1000)
        ->setSpecialValueText(tr("Off"));
    addMember(tr("Frontstop"),
              tr("How far the cloth may lift in front of its animated shape. It needs a frontstop radius."),
              &S::frontstopDistance, millimetreRange(), 1000);
    addMember(tr("Frontstop radius"),
              tr("The radius of the sphere that stops each particle there. 0 turns this stop off."),
              &S::frontstopRadius, millimetreRange(), 1000)
        ->setSpecialValueText(tr("Off"));
    const auto addInertia = [this](const QString& label, const QString& tip, float S::* member) {
        addPercentage(label, tip,
                      tieGarment<double>([=](const S& garment) { return garment.*member; },
                                         [=](S& garment, double own) { garment.*member = static_cast<float>(own); }));
    };
    addInertia(tr("Linear inertia"),
               tr("How much the cloth trails when the character moves. At 0% it is carried along."), &S::linearInertia);
    addInertia(tr("Angular inertia"),
               tr("How much the cloth swings out when the character turns. At 0% it turns along."), &S::angularInertia);
    addMember(tr("Teleport distance"),
              tr("If the character moves further than this in one frame, the cloth is reset so that it does not whip. "
                 "0 means never."),
              &S::teleportDistance, millimetreRange(), 1000)
        ->setSpecialValueText(tr("Never"));
    addMember(tr("Teleport angle"),
              tr("If the character turns further than this in one frame, the cloth is reset so that it does not whip. "
                 "0 means never."),
              &S::teleportAngle, {.step = 5, .unit = "°"}, 180 / pi)
        ->setSpecialValueText(tr("Never"));
}

SolverPage::SolverPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    addCount(tr("Particles"),
             tr("About how many points are simulated. More give finer folds and take longer. A denser mesh is reduced "
                "to this number, and a coarser one is subdivided up to it."),
             &S::particles);
    addSwitch(tr("Subdivide for the simulation"), tr("Split a coarse mesh's triangles, so that it can drape"),
              &S::subdivides);
    addCount(tr("Substeps"),
             tr("Each simulation step is split into this many. More make the cloth less stretchy and its collisions "
                "more reliable, and take longer."),
             &S::substeps);
    addCount(tr("Iterations"), tr("How many times in each substep the cloth's stretching and bending are corrected"),
             &S::iterations);
    addCount(tr("Collision rounds"), tr("How many times in each substep the cloth is pushed out of its colliders"),
             &S::collisionRounds);
    addCount(tr("Settle steps"),
             tr("The number of steps that are simulated unseen after a reset, so that the cloth starts at rest"),
             &S::settleSteps);
    addSwitch(tr("Keep folds"), tr("A crease returns to the side that it was modelled on"), &S::keepFolds);
    addSwitch(tr("Tethers"),
              tr("Keep each particle within reach of its nearest pin, so that long cloth does not stretch under its "
                 "own weight"),
              &S::tethers);
    addHeading(tr("All garments"));
    addNumber(tr("Step rate"), tr("The number of simulation steps in each second of animation"), {4, 2000, 30, 0, "/s"},
              {[](const Scene& scene) { return 1 / scene.cloth.step; },
               [](Scene& scene, double rate) { scene.cloth.step = static_cast<float>(1 / rate); }});
    addNumber(tr("Pre-roll"),
              tr("How long the cloth is simulated before a clip's first frame, so that it is already moving there"),
              {0, 60, 1, 1, tr("s")}, tie<double>([](auto& scene) -> auto& { return scene.cloth.preRoll; }));
    addCheck(tr("Live preview"),
             tr("Simulate on the graphics card as the clip plays. Otherwise the view shows the cloth exactly as it "
                "will be baked."),
             tie<bool>([](auto& scene) -> auto& { return scene.cloth.isLive; }));
    showWhen(
        {addCheck(tr("Repeat the clip"), tr("Loop the clip during the live preview. Otherwise its last pose is held."),
                  tie<bool>([](auto& scene) -> auto& { return scene.cloth.loop; }))},
        [this] { return this->document().scene().cloth.isLive; });
}

} // namespace rigkiln
