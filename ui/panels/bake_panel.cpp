#include "ui/panels/bake_panel.h"

#include "core/baking/bake/baker.h"
#include "core/baking/bake/options.h"
#include "core/baking/pipeline/open_bake.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/documents/workspace/bake_job.h"
#include "ui/panels/bake_form.h"
#include "ui/panels/bake_results.h"
#include "ui/widgets/theme.h"

#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

namespace rigkiln {

struct BakePanel::Baked {
    std::shared_ptr<const Rig> rig;
    ClothScene cloth;
    WrittenBake written;
    double seconds = 0;
    Result<std::shared_ptr<const Vat>> vat; ///< The bake, as read back from its files.
};

BakePanel::BakePanel(Document& document) : Form(document), results_(new BakeResults(document)) {
    rows().addRow(new BakeForm(document));
    addFolderRow();
    plan_ = addNote();
    addButtons();
    stale_ = addNote();
    stale_->setObjectName("caution");
    stale_->setText(tr("Out of date: the rig or a setting has changed since the bake below. Bake again."));
    rows().setRowVisible(stale_, false);
    outcome_ = addNote();
    rows().addRow(results_);
    whenRefreshed([this] { showPlan(); });
    whenRefreshed([this] { showStaleness(); });
    connect(&document, &Document::opened, this, [this] {
        outcome_->clear();
        showsBake_ = false;
    });
}

void BakePanel::addFolderRow() {
    auto* folder = new QLineEdit;
    folder->setPlaceholderText(tr("Asked when you bake"));
    connect(folder->addAction(icon("open"), QLineEdit::TrailingPosition), &QAction::triggered, this,
            &BakePanel::chooseFolder);
    addField(tr("Folder"), tr("Where the textures, the mesh and the manifest go"), folder);
    connect(folder, &QLineEdit::editingFinished, this, [this, folder] {
        QString text = folder->text().trimmed();
        text = text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text;
        document().edit(tr("Change folder"),
                        [&](Scene& scene) { scene.bakeFolder = text.isEmpty() ? Path() : absolutePath(toPath(text)); });
    });
    connect(&document(), &Document::sceneChanged, this,
            [this, folder] { folder->setText(QDir::toNativeSeparators(toQString(document().scene().bakeFolder))); });
}

bool BakePanel::isAsStarted() const {
    const Scene& now = document().scene();
    return std::tie(now.bake, now.bakeFolder, now.cloth, now.skinning, document().loaded()->asset().rig) ==
           std::tie(started_.bake, started_.bakeFolder, started_.cloth, started_.skinning, startedRig_);
}

void BakePanel::showStaleness() {
    const bool stale = showsBake_ && !isAsStarted();
    rows().setRowVisible(stale_, stale);
    outcome_->setEnabled(!stale);
    results_->setEnabled(!stale);
}

void BakePanel::showFailure(const Error& error) {
    const QString message = QString::fromStdString(error.message);
    if (error.kind != Error::Kind::InTheWay && error.kind != Error::Kind::InputInTheWay) {
        outcome_->setText(tr("Failed. The folder is as it was."));
        Q_EMIT failed(message);
        return;
    }
    outcome_->setText(tr("Not baked: a file is in the way. The folder is as it was."));
    const auto elsewhere = [this] {
        if (chooseFolder()) {
            bake();
        }
    };
    std::vector<Remedy> remedies{{tr("Another folder…"), elsewhere},
                                 {tr("Another name"), [this] { findChild<QLineEdit*>(tr("Name"))->setFocus(); }}};
    if (error.kind == Error::Kind::InTheWay) {
        // The answer holds only for the bake that was asked about.
        remedies.push_back({tr("Replace"), [this] { start(isAsStarted()); }});
    }
    Q_EMIT offered(message + '.', remedies);
}

void BakePanel::addButtons() {
    start_ = new QPushButton(tr("Bake"));
    start_->setObjectName("primary");
    start_->setToolTip(tr("Write the ticked clips, then play them as a crowd (Ctrl+B)"));
    connect(start_, &QPushButton::clicked, this, &BakePanel::bake);
    auto* stop = new QPushButton(tr("Cancel"));
    connect(stop, &QPushButton::clicked, this, &BakePanel::cancel);
    progress_ = new QProgressBar;
    running_ = new QWidget;
    auto* layout = new QHBoxLayout(running_);
    layout->setContentsMargins({});
    layout->addWidget(progress_, 1);
    layout->addWidget(stop);
    rows().addRow(start_);
    rows().addRow(running_);
    rows().setRowVisible(running_, false);
}

bool BakePanel::chooseFolder() {
    const Scene& scene = document().scene();
    const Path start =
        scene.bakeFolder.empty() && !scene.isSample() ? toPath(scene.source).parent_path() : scene.bakeFolder;
    const QString chosen = QFileDialog::getExistingDirectory(this, tr("Bake into"), toQString(start));
    if (!chosen.isEmpty()) {
        document().edit(tr("Change folder"), [&](Scene& edited) { edited.bakeFolder = toPath(chosen); });
    }
    return !chosen.isEmpty();
}

void BakePanel::showPlan() {
    const LoadedScene& loaded = *document().loaded();
    const BakeSettings& settings = document().scene().bake;
    rows().setRowVisible(start_, !isBaking());
    rows().setRowVisible(running_, isBaking());
    if (planned_ && plannedSettings_ == settings && planned_->rig() == loaded.rig() &&
        planned_->cloth() == loaded.cloth()) {
        return;
    }
    planned_ = loaded;
    plannedSettings_ = settings;
    planning_.discard();
    start_->setEnabled(!loaded.asset().vat);
    if (loaded.asset().vat) {
        showDescriptor(fail("This is a bake. Open its rig to bake again."));
        return;
    }
    if (settings.budget.maxError > 0) {
        plan_->setText(tr("Finding the rates and the format…"));
    }
    planning_.run(
        [loaded, settings](const Progress& progress) -> Result<VatDescriptor> {
            RK_TRY(plan, planBake({*loaded.rig(), loaded.cloth()}, settings));
            if (settings.budget.maxError == 0) {
                return plan.descriptor;
            }
            RK_TRY(baker, Baker::prepare(std::move(plan), progress));
            return baker->descriptor();
        },
        [this](const Result<VatDescriptor>& descriptor) { showDescriptor(descriptor); });
}

void BakePanel::showDescriptor(const Result<VatDescriptor>& descriptor) {
    start_->setEnabled(descriptor.has_value());
    if (!descriptor) {
        plan_->setText(QString::fromStdString(descriptor.error().message));
        return;
    }
    const QString found = tr(", at up to %1 fps as %2").arg(descriptor->fps).arg(pixelFormats[descriptor->format]);
    plan_->setText(tr("%1, %2%3\n%4 of %5%6 × %7 texels\n%8 of texture memory")
                       .arg(counted(std::ssize(descriptor->clips), "clip"), counted(descriptor->frameCount(), "frame"),
                            plannedSettings_.budget.maxError > 0 ? found : QString(),
                            counted(std::ssize(descriptor->pages), "page"),
                            descriptor->pages.size() > 1 ? tr("up to ") : QString(),
                            std::to_string(descriptor->layout.width),
                            std::to_string(std::ranges::max(descriptor->pages, {}, &VatPage::height).height),
                            byteSize(descriptor->deviceBytes())));
}

void BakePanel::start(bool replace) {
    setFocus(); // Ends any typing, so that it counts.
    if (isBaking() || document().loaded() == nullptr || !start_->isEnabled() ||
        (document().scene().bakeFolder.empty() && !chooseFolder())) {
        return;
    }
    progress_->setValue(0);
    outcome_->clear();
    results_->clear();
    started_ = document().scene();
    startedRig_ = document().loaded()->asset().rig;
    showsBake_ = false;
    showStaleness();
    baking_.run(
        [shown = *document().loaded(), scene = document().scene(), project = document().file(),
         replace](const Progress& progress) -> Result<Baked> {
            const Stopwatch clock;
            // The loaded scene may be an edit behind, and must not be baked in place of what the fields say.
            RK_TRY(job,
                   BakeJob::of(scene, shown.asset(), shown.scene().skinning == scene.skinning ? shown.rig() : nullptr));
            job.policy.replace = replace;
            job.project = project;
            RK_TRY(written, job.run(scene.bakeFolder, progress));
            return Baked{job.rig, scene.cloth, written, clock.seconds(),
                         openVat(written.manifestFile).transform([&](Vat vat) {
                             vat.recipe = recipeOf(scene.bake);
                             return std::make_shared<const Vat>(std::move(vat));
                         })};
        },
        [this](const Result<Baked>& baked) { finish(baked); },
        [this](float done) { progress_->setValue(static_cast<int>(100 * done)); });
    showPlan();
    Q_EMIT started();
}

void BakePanel::finish(const Result<Baked>& baked) {
    showPlan();
    if (!baked && baked.error().kind == Error::Kind::Cancelled) {
        outcome_->setText(tr("Cancelled. The folder is as it was."));
        return;
    }
    if (!baked) {
        showFailure(baked.error());
        return;
    }
    showsBake_ = true;
    showStaleness();
    const Manifest& manifest = baked->written.manifest;
    QStringList lines{tr("Wrote %1, %2, in %3 s.")
                          .arg(counted(std::ssize(manifest.files()) + 1, "file"), byteSize(manifest.bytes()),
                               formatted("{:.2f}", baked->seconds))};
    for (const LodFile& lod : manifest.lods) {
        lines << tr("LOD: %1, within %2").arg(counted(lod.triangles, "triangle"), millimetres(lod.error));
    }
    const std::span findings(baked->written.findings);
    constexpr std::size_t maxShown = 3;
    for (const Finding& finding : findings.first(std::min(findings.size(), maxShown))) {
        lines << "⚠ " + QString::fromStdString(finding.message);
    }
    if (findings.size() > maxShown) {
        lines << tr("…and %1 more in this note's tooltip.").arg(findings.size() - maxShown);
    }
    QStringList all;
    for (const Finding& finding : findings) {
        all << QString::fromStdString(finding.message).toHtmlEscaped();
    }
    outcome_->setText(lines.join('\n'));
    outcome_->setToolTip(all.isEmpty() ? QString() : "<p>" + all.join("<p>"));
    results_->showBake(baked->written.manifestFile.parent_path(), manifest);
    if (baked->vat) {
        document().playBake(*baked->vat, baked->rig, baked->cloth);
    } else {
        Q_EMIT failed(QString::fromStdString(baked->vat.error().message));
    }
}

} // namespace rigkiln
