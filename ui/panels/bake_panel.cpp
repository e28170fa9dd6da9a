#include "ui/panels/bake_panel.h"

#include "core/baking/bake/options.h"
#include "core/baking/pipeline/open_bake.h"
#include "core/baking/pipeline/write_labs.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/documents/workspace/bake_job.h"
#include "ui/panels/bake_form.h"
#include "ui/panels/bake_results.h"
#include "ui/panels/budget_form.h"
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

BakePanel::BakePanel(Document& document) : Form(document), estimate_(document), results_(new BakeResults(document)) {
    rows().addRow(new BudgetForm(document, estimate_));
    addPartsRow();
    addViewRow();
    rows().addRow(new BakeForm(document, BakeForm::Part::Basic));
    addFolderRow();
    addSection(tr("More options"), new BakeForm(document, BakeForm::Part::Further));
    addStartRow();
    stale_ = addNote();
    stale_->setObjectName("caution");
    stale_->setText(tr("Out of date: the rig or a setting has changed since the bake below. Bake again."));
    rows().setRowVisible(stale_, false);
    outcome_ = addNote();
    rows().addRow(results_);
    whenRefreshed([this] { showProgress(); });
    whenRefreshed([this] { showStaleness(); });
    connect(&document, &Document::opened, this, [this] {
        outcome_->clear();
        showsBake_ = false;
    });
}

void BakePanel::setInFront(bool inFront) {
    inFront_ = inFront;
    estimate_.setActive(inFront_ && !isBaking());
}

void BakePanel::addPartsRow() {
    auto* links = new QLabel;
    links->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    addField(tr("Ticked"), tr("What is baked. Click to tick the clips or the meshes."), links);
    connect(links, &QLabel::linkActivated, this,
            [this](const QString& link) { Q_EMIT link == "clips" ? clipsWanted() : meshesWanted(); });
    whenRefreshed([this, links] {
        const auto link = [](const char* target, const QString& text, std::span<const std::string> all,
                             const NameChoice& choice) {
            const auto count =
                std::ranges::count_if(all, [&](const std::string& name) { return isChosen(choice, name); });
            return QString("<a href='%1' style='color: %2'>%3</a>")
                .arg(target, colours::text.name(), text.arg(count).arg(all.size()));
        };
        const Asset& asset = document().loaded()->asset();
        const BakeSettings& bake = document().scene().bake;
        links->setText(link("clips", tr("%1 of %2 clips"), asset.clipLabels, bake.clips) + ", " +
                       link("meshes", tr("%1 of %2 meshes"), namesOf(asset.rig->meshes), bake.meshes));
    });
}

void BakePanel::addViewRow() {
    const auto get = [](const Scene& scene) { return scene.crowd.shown ? ViewMode::Tiers : scene.display; };
    const auto set = [this](Scene& scene, ViewMode view) {
        scene.display = document().loaded()->asset().vat ? ViewMode::Shaded : view;
        scene.crowd.shown = false;
    };
    addButtonRow<ViewMode>(
        tr("Show"), tr("The rig alone, the bake over a ghost of it, the bake beside it, or the distance between them"),
        {{ViewMode::Shaded, tr("Rig")},
         {ViewMode::BakeGhost, tr("Ghost")},
         {ViewMode::BakeBeside, tr("Beside")},
         {ViewMode::BakeError, tr("Error")}},
        {get, set});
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
    if (error.kind == Error::Kind::Cancelled) {
        outcome_->setText(tr("Cancelled. The folder is as it was."));
        return;
    }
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

void BakePanel::addStartRow() {
    start_ = new QPushButton(tr("Bake"));
    start_->setObjectName("primary");
    start_->setToolTip(tr("Write the ticked clips and meshes, then play the files (Ctrl+B)"));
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

void BakePanel::showProgress() {
    rows().setRowVisible(start_, !isBaking());
    rows().setRowVisible(running_, isBaking());
    start_->setEnabled(document().loaded()->asset().canBeBaked());
    setInFront(inFront_); // A bake has the processor to itself.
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
    const auto makeJob = [shown = *document().loaded(), scene = document().scene(), project = document().file(),
                          replace]() -> Result<BakeJob> {
        // The loaded scene may be an edit behind, and must not be baked in place of what the fields say.
        RK_TRY(job,
               BakeJob::of(scene, shown.asset(), shown.scene().skinning == scene.skinning ? shown.rig() : nullptr));
        job.policy.replace = replace;
        job.project = project;
        return std::move(job);
    };
    const auto showDone = [this](float done) { progress_->setValue(static_cast<int>(100 * done)); };
    if (isForLabs(started_.bake)) {
        baking_.run(
            [makeJob, folder = started_.bakeFolder](const Progress& progress) -> Result<LabsExports> {
                RK_TRY(job, makeJob());
                return writeLabs({*job.rig, job.cloth}, job.settings, folder, job.source, job.policy, progress);
            },
            [this](const Result<LabsExports>& made) { finishLabs(made); }, showDone);
    } else {
        baking_.run(
            [makeJob, scene = started_](const Progress& progress) -> Result<Baked> {
                const Stopwatch clock;
                RK_TRY(job, makeJob());
                RK_TRY(written, job.run(scene.bakeFolder, progress));
                return Baked{job.rig, scene.cloth, written, clock.seconds(),
                             openVat(written.manifestFile).transform([&](Vat vat) {
                                 vat.recipe = recipeOf(scene.bake);
                                 return std::make_shared<const Vat>(std::move(vat));
                             })};
            },
            [this](const Result<Baked>& baked) { finish(baked); }, showDone);
    }
    showProgress();
    Q_EMIT started();
}

void BakePanel::showFindings(QStringList lines, std::span<const Finding> findings) {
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
}

void BakePanel::finishLabs(const Result<LabsExports>& made) {
    showProgress();
    if (!made) {
        showFailure(made.error());
        return;
    }
    showsBake_ = true;
    showStaleness();
    QStringList lines{
        tr("Wrote %1. Open a NAME_data.json to play them.").arg(counted(std::ssize(made->files) + 1, "file"))};
    for (const LabsExports::Export& own : made->exports) {
        lines << QString::fromStdString(own.name + ": " + own.describe());
    }
    showFindings(lines, made->findings);
}
void BakePanel::finish(const Result<Baked>& baked) {
    showProgress();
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
    std::vector<Finding> shown = baked->written.findings;
    std::erase_if(shown,
                  [](const Finding& finding) { return finding.code == "over-budget"; }); // That is above, in red.
    showFindings(lines, shown);
    results_->showBake(baked->written.manifestFile.parent_path(), manifest);
    if (baked->vat) {
        document().playBake(*baked->vat, baked->rig, baked->cloth);
    } else {
        Q_EMIT failed(QString::fromStdString(baked->vat.error().message));
    }
}

} // namespace rigkiln
