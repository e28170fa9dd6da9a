#include "ui/panels/check_panel.h"

#include "core/baking/bake/dry_run.h"
#include "core/baking/bake/in_memory.h"
#include "core/baking/bake/options.h"
#include "core/base/text.h"
#include "ui/widgets/sentence.h"
#include "ui/widgets/table.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QTreeWidget>

namespace rigkiln {

namespace {

/// The table has a row for each encoding.
std::span<const BakeEncoding* const> modeRows() {
    return encodings().all;
}

} // namespace

CheckPanel::CheckPanel(Document& document)
    : Form(document), modes_(makeTable({tr("Mode"), tr("Memory"), tr("Max error"), tr("RMS error")})) {
    addHeading(tr("Bake modes, over all ticked clips"));
    modes_->setAccessibleName(tr("Modes"));
    modes_->setToolTip(wrappedTip(tr("The texture memory that each mode would take, and how far its vertices would be "
                                     "from the rig's over all the ticked clips. Click a mode to use it.")));
    for (const Encoding* mode : modeRows()) {
        addRow(*modes_, {std::string(mode->traits().title), "", "", ""});
    }
    fitRows(*modes_, modes_->topLevelItemCount());
    rows().addRow(modes_);
    modesNote_ = addNote();
    whenChosen(*modes_, [this, &document](QTreeWidgetItem& item) {
        document.edit(tr("Change mode"), [&](Scene& scene) {
            scene.bake = inMode(scene.bake, modeRows()[modes_->indexOfTopLevelItem(&item)]->name());
        });
    });
    addDamages();
    whenRefreshed([this, &document] {
        const auto chosen = std::ranges::find(modeRows(), document.scene().bake.mode, &Encoding::name);
        modes_->setCurrentItem(modes_->topLevelItem(static_cast<int>(chosen - modeRows().begin())));
    });
    connect(&document, &Document::loadedChanged, this, &CheckPanel::measure);
}

void CheckPanel::addDamages() {
    addHeading(tr("Preview wrong import settings"));
    const std::array<std::pair<QString, QString>, damageNames.words.size()> kinds{
        {{tr("Read as sRGB"),
          tr("The engine treats the texture as colour (sRGB is on), which distorts the positions stored in it")},
         {tr("Block compression"),
          tr("The engine compresses the texture. This shows the best case of BC1 for a PNG, or of BC6H for an EXR.")},
         {tr("Texture filtering"),
          tr("The engine blends neighbouring texels, as it does when it makes mipmaps or resizes the texture")},
         {tr("Half-precision UVs"), tr("The engine compresses the mesh's UVs, so that in a wide texture a vertex reads "
                                       "its neighbour's animation")}}};
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        const auto kind = static_cast<Damage>(i);
        const auto set = [kind](Scene& scene, bool on) { setMember(scene.damages, kind, on); };
        addCheck(kinds[i].first, kinds[i].second,
                 {[kind](const Scene& scene) { return scene.damages.contains(kind); }, set});
        costs_.push_back(addNote());
        costs_.back()->setIndent(24);
    }
    addNote()->setText(tr("Tick a mistake to see how it would look in an engine. This changes only the preview, never "
                          "your files. The distances are for the clip that is shown. In an engine, the first three "
                          "would stop a compact bake from playing at all."));
}

void CheckPanel::setInFront(bool inFront) {
    inFront_ = inFront;
    measure();
}

void CheckPanel::measure() {
    if (!inFront_ || document().loaded() == nullptr) {
        return;
    }
    const LoadedScene& loaded = *document().loaded();
    const bool sameBake = measured_ && measured_->rig() == loaded.rig() && measured_->cloth() == loaded.cloth();
    if (!sameBake ||
        inMode(measured_->scene().bake, modeRows()[0]->name()) != inMode(loaded.scene().bake, modeRows()[0]->name())) {
        measureModes(loaded);
    }
    if (!sameBake || measured_->scene().bake != loaded.scene().bake || measured_->clip() != loaded.clip()) {
        measureDamage(loaded);
    }
    measured_ = loaded;
}

void CheckPanel::measureModes(const LoadedScene& loaded) {
    const auto show = [this](int mode, const std::array<std::string, 3>& cells) {
        for (int column = 0; column < 3; ++column) {
            modes_->topLevelItem(mode)->setText(column + 1, QString::fromStdString(cells[column]));
        }
    };
    for (int mode = 0; mode < std::ssize(modeRows()); ++mode) {
        show(mode, {"–", "–", "–"});
    }
    modes_->setEnabled(!loaded.asset().vat);
    modesNote_->setText(loaded.asset().vat
                            ? tr("This file is a finished bake. To compare modes, open the rig that it was made from.")
                            : tr("Measuring…"));
    if (loaded.asset().vat) {
        modesJob_.discard();
        return;
    }
    using DryRuns = std::vector<Result<DryRun>>;
    modesJob_.run(
        [loaded](const Progress& progress) -> Result<DryRuns> {
            DryRuns all;
            for (const Encoding* mode : modeRows()) {
                RK_CHECK(carryOn(progress));
                all.push_back(
                    dryRunBake({*loaded.rig(), loaded.cloth()}, inMode(loaded.scene().bake, mode->name()), progress));
            }
            return all;
        },
        [this, show](const Result<DryRuns>& all) {
            QStringList reasons;
            for (int mode = 0; all && mode < std::ssize(*all); ++mode) {
                if (const Result<DryRun>& own = (*all)[mode]; own) {
                    show(mode, {byteSize(own->descriptor.deviceBytes()), millimetres(overall(own->errors).worst),
                                millimetres(overall(own->errors).rms())});
                } else {
                    reasons << asSentence(QString("%1: %2").arg(modeRows()[mode]->traits().title, own.error().message));
                }
            }
            modesNote_->setText(all ? reasons.join('\n') : QString::fromStdString(all.error().message));
        });
}

void CheckPanel::measureDamage(const LoadedScene& loaded) {
    for (QLabel* cost : costs_) {
        cost->setText("…");
    }
    damageJob_.run(
        [loaded](const Progress& progress) {
            if (const auto& opened = loaded.asset().vat) {
                return damageCosts(*opened, opened->descriptor.clips[std::max(loaded.clip(), 0)].frames);
            }
            return bakeInMemory({*loaded.rig(), loaded.cloth()}, loaded.scene().bake, std::array{loaded.clip()},
                                progress)
                .and_then([](const Vat& vat) { return damageCosts(vat, vat.descriptor.clips[0].frames); });
        },
        [this](const auto& costs) {
            for (std::size_t i = 0; i < costs_.size(); ++i) {
                const float worst = costs ? (*costs)[i].worst : 0;
                const QString effect = worst > 0 ? tr("Moves vertices by up to %1").arg(millimetres(worst))
                                                 : tr("Does no harm to this bake");
                costs_[i]->setText(costs ? effect : "–");
            }
        });
}

} // namespace rigkiln
