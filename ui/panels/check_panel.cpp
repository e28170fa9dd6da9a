#include "ui/panels/check_panel.h"

#include "core/base/text.h"
#include "core/vat/bake.h"
#include "core/vat/forecast.h"
#include "ui/panels/table.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QTreeWidget>

namespace rigkiln {

QStringList modeTitles() {
    return {QObject::tr("Vertices"), QObject::tr("Rigid bones"), QObject::tr("Weighted bones")};
}

CheckPanel::CheckPanel(Document& document)
    : Form(document), modes_(makeTable({tr("Mode"), tr("Memory"), tr("Worst"), tr("RMS")})) {
    addHeading(tr("Each mode, with the ticked clips"));
    modes_->setAccessibleName(tr("Modes"));
    modes_->setToolTip(tr("Texture memory, and the distance from the rig. Click a mode to choose it."));
    for (const QString& title : modeTitles()) {
        addRow(*modes_, {title.toStdString(), "", "", ""});
    }
    fitRows(*modes_, 3);
    rows().addRow(modes_);
    modesNote_ = addNote();
    whenChosen(*modes_, [this, &document](QTreeWidgetItem& item) {
        document.edit(tr("Change mode"), [&](Scene& scene) {
            scene.bake = inMode(scene.bake, static_cast<VatMode>(modes_->indexOfTopLevelItem(&item)));
        });
    });
    addDamages();
    whenRefreshed([this, &document] {
        modes_->setCurrentItem(modes_->topLevelItem(static_cast<int>(document.scene().bake.mode)));
    });
    connect(&document, &Document::stageChanged, this, &CheckPanel::measure);
}

void CheckPanel::addDamages() {
    addHeading(tr("What a wrong import would do"));
    const std::array<std::pair<QString, QString>, damageNames.words.size()> kinds{
        {{tr("Read as sRGB"), tr("The engine takes the texture for colour, and bends its values")},
         {tr("Block compression"), tr("BC1 for PNG and BC6H for EXR, at their very best")},
         {tr("Filtering"), tr("Each texel mixes with its neighbours, as in the first mipmap or after resizing")},
         {tr("Half-precision UVs"), tr("Vertices look up their neighbours' texels in a wide texture")}}};
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        const auto kind = static_cast<Damage>(i);
        const auto set = [kind](Scene& scene, bool on) { setMember(scene.damages, kind, on); };
        addCheck(kinds[i].first, kinds[i].second,
                 {[kind](const Scene& scene) { return scene.damages.contains(kind); }, set});
        costs_.push_back(addNote());
        costs_.back()->setIndent(24);
    }
    addNote()->setText(tr("Figures are for the shown clip. A tick changes the preview, and never the files."));
}

void CheckPanel::setInFront(bool inFront) {
    inFront_ = inFront;
    measure();
}

void CheckPanel::measure() {
    if (!inFront_ || document().stage() == nullptr) {
        return;
    }
    const Stage& stage = *document().stage();
    const bool sameBake = measured_ && measured_->rig() == stage.rig() && measured_->cloth() == stage.cloth();
    if (!sameBake ||
        inMode(measured_->scene().bake, VatMode::Vertices) != inMode(stage.scene().bake, VatMode::Vertices)) {
        measureModes(stage);
    }
    if (!sameBake || measured_->scene().bake != stage.scene().bake || measured_->clip() != stage.clip()) {
        measureDamage(stage);
    }
    measured_ = stage;
}

void CheckPanel::measureModes(const Stage& stage) {
    const auto show = [this](int mode, const std::array<std::string, 3>& cells) {
        for (int column = 0; column < 3; ++column) {
            modes_->topLevelItem(mode)->setText(column + 1, QString::fromStdString(cells[column]));
        }
    };
    for (int mode = 0; mode < 3; ++mode) {
        show(mode, {"–", "–", "–"});
    }
    modes_->setEnabled(!stage.asset().vat);
    modesNote_->setText(stage.asset().vat ? tr("This is a bake. Open its rig to compare modes.") : tr("Measuring…"));
    if (stage.asset().vat) {
        modesJob_.cancel();
        return;
    }
    using Forecasts = std::vector<Result<Forecast>>;
    modesJob_.run(
        [stage](const Progress& progress) -> Result<Forecasts> {
            Forecasts all;
            for (int mode = 0; mode < 3 && progress(0); ++mode) {
                all.push_back(forecastBake(*stage.rig(), inMode(stage.scene().bake, static_cast<VatMode>(mode)),
                                           stage.cloth(), progress));
            }
            return all;
        },
        [this, show](const Result<Forecasts>& all) {
            QStringList reasons;
            for (int mode = 0; all && mode < std::ssize(*all); ++mode) {
                if (const Result<Forecast>& own = (*all)[mode]; own) {
                    show(mode, {byteSize(own->shape.deviceBytes()), millimetres(overall(own->errors).worst),
                                millimetres(overall(own->errors).rms())});
                } else {
                    reasons << QString("%1: %2").arg(modeTitles()[mode], own.error().message);
                }
            }
            modesNote_->setText(all ? reasons.join('\n') : QString::fromStdString(all.error().message));
        });
}

void CheckPanel::measureDamage(const Stage& stage) {
    for (QLabel* cost : costs_) {
        cost->setText("…");
    }
    damageJob_.run(
        [stage](const Progress&) {
            if (const auto& opened = stage.asset().vat) {
                return damageCosts(*opened, opened->shape.clips[std::max(stage.clip(), 0)].frames);
            }
            return bakeInMemory(*stage.rig(), stage.scene().bake, std::array{stage.clip()}, stage.cloth())
                .and_then([](const Vat& vat) { return damageCosts(vat, vat.shape.clips[0].frames); });
        },
        [this](const auto& costs) {
            for (std::size_t i = 0; i < costs_.size(); ++i) {
                costs_[i]->setText(
                    costs ? tr("Worst %1, RMS %2").arg(millimetres((*costs)[i].worst), millimetres((*costs)[i].rms))
                          : "–");
            }
        });
}

} // namespace rigkiln
