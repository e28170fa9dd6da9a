#include "core/assets/cloth/presets.h"
#include "ui/panels/garment_pages.h"

#include <QComboBox>
#include <QDoubleSpinBox>

namespace rigkiln {
namespace {

/// The pull, in 1/s², and the drag, in 1/s, at the right ends of their sliders.
constexpr float strongestPull = 1500;
constexpr float strongestDrag = 8;

class PhysicalValues final : public GarmentForm {
public:
    PhysicalValues(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
        addPull();
        const Range rate{.step = 0.1, .decimals = 2, .unit = "/s"};
        addMember(tr("Damping"), tr("How quickly motion dies away"), &S::damping, rate, -1);
        addMember(tr("Drag"), tr("How quickly the cloth takes the wind's speed"), &S::drag, rate, -1);
        addMember(tr("Friction"), tr("Cloth stays on a slope whose tangent is less than this"), &S::friction,
                  {.step = 0.05, .decimals = 2});
        addMember(tr("Max stretch"), tr("How much longer an edge may get; 0 is no limit"), &S::maxStretch,
                  {.step = 1, .decimals = 1, .unit = "%"}, 100);
        addMember(tr("Edge compliance"), tr("0 is rigid"), &S::stretchCompliance, {.step = 0.0001, .decimals = 6});
        addMember(tr("Bend compliance"), tr("It is added to what the softness gives"), &S::bendCompliance,
                  {.step = 0.01, .decimals = 4});
        addAxes(tr("Gravity"), tr("In the rig's units"), {-1e5, 1e5, 0.5, 2, tr("m/s²")}, tieVector(&S::gravity));
    }

private:
    void addPull() {
        const auto setPull = [](S& garment, double pull) { garment.pull = static_cast<float>(std::min(pull, 1e9)); };
        addMember(tr("Pull"), tr("The stiffness with which the cloth returns to its skinned shape"), &S::pull,
                  {.step = 5, .decimals = 2, .unit = "/s²"});
        addNumber(
            tr("Sag"), tr("The same pull, as how far a free particle would hang below the skinned shape"),
            millimetreRange(),
            tieGarment<double>(
                [](const S& garment) { return garment.pull > 0 ? 1000 * sagOf(garment.pull, garment.gravity) : 0; },
                [=](S& garment, double sag) {
                    setPull(garment, sag > 0 ? pullForSag(sag / 1000, garment.gravity) : 0);
                }))
            ->setSpecialValueText(tr("No pull"));
        addNumber(tr("Kept a step"),
                  tr("The same pull, as the share of its distance from the skinned shape that a step leaves"),
                  {0.001, 100, 0.5, 3, "%"},
                  tieGarment<double>(
                      [this](const S& garment) { return 100 * keptOf(garment.pull, document().scene().cloth.step); },
                      [=, this](S& garment, double kept) {
                          setPull(garment, pullForKept(kept / 100, document().scene().cloth.step));
                      }));
    }
};

} // namespace

FabricPage::FabricPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    using Chosen = std::optional<Fabric>;
    QComboBox* list =
        addChoice<Chosen>(tr("Fabric"), tr("Sets all below, but for how closely the cloth follows the body"),
                          {{Fabric::Silk, tr("Silk")},
                           {Fabric::Cotton, tr("Cotton")},
                           {Fabric::Leather, tr("Leather")},
                           {Fabric::Mail, tr("Mail")},
                           {Fabric::Hair, tr("Hair")}},
                          tieGarment<Chosen>(fabricOf, [](S& garment, Chosen fabric) {
                              applyFabric(fabric.value_or(Fabric::Cotton), garment);
                          }));
    list->setPlaceholderText(tr("Your own"));
    // A slider's place, raised to `power`, is the share of `full` that the member has.
    const auto addFelt = [this](const QString& label, const QString& tip, float S::* member, float full, double power) {
        addSlider(
            label, tip,
            tieGarment<double>([=](const S& garment) { return std::pow(std::abs(garment.*member / full), 1 / power); },
                               [=](S& garment, double place) {
                                   garment.*member = full * static_cast<float>(std::pow(place, power));
                               }));
    };
    addFelt(tr("Follows the body"), tr("From hanging free to keeping the shape that it was modelled in"), &S::pull,
            strongestPull, 3);
    addFelt(tr("Softness"), tr("From card to the finest drape"), &S::softness, 1, 1);
    addFelt(tr("Catches the air"), tr("From heavy, which the wind hardly moves, to light"), &S::drag, -strongestDrag,
            2);
    addFelt(tr("Grip"), tr("From slippery to clinging, on the body, the floor and itself"), &S::friction, 1, 1);
    addSwitch(tr("Subdivide the baked mesh"), tr("Draw and bake a coarse mesh as finely as it is simulated"),
              &S::subdividesMesh);
    auto* values = new PhysicalValues(document, tools);
    addSection(tr("Physical values"), values);
    whenRefreshed([values] { values->refresh(); });
}

} // namespace rigkiln
