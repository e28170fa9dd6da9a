#include "core/base/maths.h"
#include "ui/panels/garment_pages.h"

#include <QCheckBox>

namespace rigkiln {

LimitsPage::LimitsPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    addMember(tr("Max distance"), tr("From the skinned shape; 0 is no limit"), &S::maxDistance, millimetreRange(),
              1000);
    addMember(tr("Backstop"), tr("How far the cloth may go behind its skinned shape"), &S::backstopDistance,
              millimetreRange(), 1000);
    addMember(tr("Backstop radius"), tr("Of the sphere that stops it; 0 is none"), &S::backstopRadius,
              millimetreRange(), 1000);
    addMember(tr("Frontstop"), tr("How far the cloth may go in front of its skinned shape"), &S::frontstopDistance,
              millimetreRange(), 1000);
    addMember(tr("Frontstop radius"), tr("Of the sphere that stops it; 0 is none"), &S::frontstopRadius,
              millimetreRange(), 1000);
    const Range fraction{.step = 10, .unit = "%"};
    addMember(tr("Linear inertia"), tr("0 carries the cloth along as its joint moves"), &S::linearInertia, fraction,
              100);
    addMember(tr("Angular inertia"), tr("0 turns the cloth as its joint turns"), &S::angularInertia, fraction, 100);
    addMember(tr("Teleport"), tr("A longer jump in one frame resets the cloth; 0 is never"), &S::teleportDistance,
              millimetreRange(), 1000);
    addMember(tr("Teleport turn"), tr("A larger turn in one frame resets the cloth; 0 is never"), &S::teleportAngle,
              {.step = 5, .unit = "°"}, 180 / pi);
}

SolverPage::SolverPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    addCount(tr("Particles"), tr("A denser mesh is reduced to about this many, and a coarser one split up to it"),
             &S::particles);
    addSwitch(tr("Subdivide for the simulation"), tr("Split a coarse mesh's triangles, so that it can drape"),
              &S::subdivides);
    addCount(tr("Substeps"), tr("More make the cloth less stretchy and its collisions surer, and take longer"),
             &S::substeps);
    addCount(tr("Iterations"), tr("In each substep"), &S::iterations);
    addCount(tr("Collision rounds"), tr("In each substep"), &S::collisionRounds);
    addCount(tr("Settle steps"), tr("Run at once after a reset"), &S::settleSteps);
    addSwitch(tr("Keep folds"), tr("A crease returns to the side that it was modelled on"), &S::keepFolds);
    addSwitch(tr("Tethers"), tr("Keep each particle within reach of its nearest pin"), &S::tethers);
    addHeading(tr("All garments"));
    addNumber(tr("Steps"), tr("In a second"), {4, 2000, 30, 0, "/s"},
              {[](const Scene& scene) { return 1 / scene.cloth.step; },
               [](Scene& scene, double rate) { scene.cloth.step = static_cast<float>(1 / rate); }});
    addNumber(tr("Pre-roll"), tr("Simulated before a clip's first frame"), {0, 60, 1, 1, tr("s")},
              tie<double>([](auto& scene) -> auto& { return scene.cloth.preRoll; }));
    addCheck(tr("Live preview"),
             tr("Simulate on the graphics card from time 0, rather than play what a bake would hold"),
             tie<bool>([](auto& scene) -> auto& { return scene.cloth.isLive; }));
    showWhen({addCheck(tr("Repeat the clip"), tr("Otherwise its last pose is held"),
                       tie<bool>([](auto& scene) -> auto& { return scene.cloth.loop; }))},
             [this] { return this->document().scene().cloth.isLive; });
}

} // namespace rigkiln
