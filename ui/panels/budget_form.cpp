#include "ui/panels/budget_form.h"

#include "core/baking/bake/summary.h"
#include "core/baking/pipeline/write_labs.h"
#include "core/base/text.h"
#include "ui/widgets/sentence.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>

namespace rigkiln {
namespace {

enum class Aim { Accuracy, Memory, FixedRate };
constexpr double mebibyte = 1 << 20;

Aim aimOf(const Scene& scene) {
    if (scene.bake.hasFixedRate()) {
        return Aim::FixedRate;
    }
    return scene.bake.budget.maxMemory > 0 && scene.bake.budget.maxError == 0 ? Aim::Memory : Aim::Accuracy;
}

/// Sets one limit, or with neither the default, in place of the other and of a fixed rate.
void setLimits(BakeSettings& bake, double maxError, double maxMemory) {
    // A bake at a fixed rate has stored the mode of vertices, whether or not the user chose it.
    if (bake.hasFixedRate() && bake.mode == "vertex") {
        bake.mode = BakeSettings::autoMode;
    }
    bake.fps = 0;
    bake.budget.maxError = static_cast<float>(maxError);
    bake.budget.maxMemory = std::llround(maxMemory);
}

QString describeMemory(const VatDescriptor& descriptor) {
    QStringList parts;
    for (const auto& [name, bytes] : memoryParts(descriptor)) {
        const double percent = 100.0 * static_cast<double>(bytes) / static_cast<double>(descriptor.deviceBytes());
        parts << QString("%1 %2%").arg(name, percent < 1 ? "<1" : QString::number(std::lround(percent)));
    }
    return QObject::tr("It takes %1 of texture memory for %2 (%3).")
        .arg(byteSize(descriptor.deviceBytes()), counted(descriptor.frameCount(), "frame"), parts.join(", "));
}

} // namespace

BudgetForm::BudgetForm(Document& document, const BakeEstimate& estimate)
    : Form(document), estimate_(estimate), chart_(new TradeOffChart) {
    rows().setContentsMargins({});
    addLimits();
    rows().addRow(chart_);
    connect(chart_, &TradeOffChart::picked, this, [&document](const TradeOffChart::Point& point) {
        document.edit(tr("Change the bake's accuracy"), [&](Scene& scene) {
            const bool isMemory = aimOf(scene) == Aim::Memory;
            setLimits(scene.bake, isMemory ? 0 : point.error, isMemory ? point.bytes : 0);
        });
    });
    choice_ = addNote();
    memory_ = addNote();
    overBudget_ = addNote();
    overBudget_->setObjectName("overBudget");
    connect(&estimate, &BakeEstimate::changed, this, &BudgetForm::showEstimate);
    whenRefreshed([this, &document] { setEnabled(document.loaded()->asset().canBeBaked()); });
}

void BudgetForm::addLimits() {
    const auto setAim = [this](Scene& scene, Aim aim) {
        if (aim != aimOf(scene)) {
            setLimits(scene.bake, 0, aim == Aim::Memory ? static_cast<double>(lastBytes_) : 0);
        }
    };
    addButtonRow<Aim>(tr("Aim for"),
                      tr("Accuracy makes the smallest bake that keeps within the allowed error. Memory makes the most "
                         "accurate bake that fits the memory limit."),
                      {{Aim::Accuracy, tr("Accuracy")}, {Aim::Memory, tr("Memory")}}, {aimOf, setAim});
    error_ = addNumber(tr("Allowed error"),
                       tr("How far any baked vertex may be from its place on the rig, at any moment. Enter 0 for the "
                          "default, which is 0.1% of the rig's longest side."),
                       {0, 1e6, 0.5, 3, tr("mm")},
                       {[](const Scene& scene) { return 1000.0 * scene.bake.budget.maxError; },
                        [](Scene& scene, double length) { setLimits(scene.bake, length / 1000, 0); }});
    error_->setSpecialValueText(tr("Default"));
    QDoubleSpinBox* memory =
        addNumber(tr("Memory limit"), tr("The most texture memory that the bake may take on the graphics card"),
                  {0.001, 65536, 0.25, 3, tr("MiB")},
                  {[](const Scene& scene) { return static_cast<double>(scene.bake.budget.maxMemory) / mebibyte; },
                   [](Scene& scene, double size) { setLimits(scene.bake, 0, size * mebibyte); }});
    whenRefreshed([this, memory] {
        rows().setRowVisible(error_, aimOf(document().scene()) == Aim::Accuracy);
        rows().setRowVisible(memory, document().scene().bake.budget.maxMemory > 0);
    });
}

void BudgetForm::showEstimate() {
    const std::optional<Result<DryRun>>& result = estimate_.result();
    chart_->setCurve(estimate_.curve(), estimate_.isCurveComplete());
    for (QLabel* note : {choice_, memory_, overBudget_}) {
        note->setEnabled(result.has_value());
    }
    if (!result) { // The last words stay, faint, so that the panel does not jump.
        choice_->setText(choice_->text().isEmpty() ? tr("Estimating the bake's size…") : choice_->text());
        return;
    }
    const bool isSkipped = !document().loaded()->asset().canBeBaked() || isForLabs(document().scene().bake);
    QString problem = *result || isSkipped ? QString() : QString::fromStdString(result->error().message);
    choice_->setText(isSkipped ? QString::fromStdString(result->error().message) : QString());
    memory_->clear();
    chart_->setCurrent(std::nullopt, false);
    if (*result) {
        const auto& [descriptor, errors, findings] = **result;
        const BakeSettings& settings = document().scene().bake;
        const float worst = overall(errors).worst;
        lastBytes_ = descriptor.deviceBytes();
        chart_->setCurrent(TradeOffChart::Point{descriptor.budget.isMet ? descriptor.budget.maxError : worst,
                                                static_cast<double>(lastBytes_)},
                           worst > descriptor.budget.maxError);
        choice_->setText(QString::fromStdString(describeChoice(descriptor, settings)));
        memory_->setText(describeMemory(descriptor));
        if (const auto over = std::ranges::find(findings, "over-budget", &Finding::code); over != findings.end()) {
            problem = settings.hasFixedRate()
                          ? tr("At this frame rate the bake is up to %1 from the rig, and the default allows %2. Click "
                               "Accuracy or Memory above to have its frames chosen for you.")
                                .arg(millimetres(worst), millimetres(descriptor.budget.maxError))
                          : QString::fromStdString(over->message);
        }
        error_->setSpecialValueText(
            settings.budget.isGiven() ? tr("Default") : tr("Default: %1").arg(millimetres(descriptor.budget.maxError)));
    }
    overBudget_->setText(asSentence(problem));
    for (QLabel* note : {choice_, memory_, overBudget_}) {
        rows().setRowVisible(note, !note->text().isEmpty());
    }
}

} // namespace rigkiln
