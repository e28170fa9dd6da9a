#include "ui/panels/bake_panel.h"

#include "core/baking/bake/options.h"
#include "core/baking/pipeline/open_bake.h"
#include "core/baking/pipeline/write_labs.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/documents/workspace/bake_job.h"
#include "core/documents/workspace/last_bake.h"
#include "ui/panels/bake_form.h"
#include "ui/panels/bake_results.h"
#include "ui/panels/budget_form.h"
#include "ui/widgets/sentence.h"
#include "ui/widgets/theme.h"

#include <QDateTime>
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

struct BakePanel::Found {
    std::shared_ptr<const Rig> rig;
    LastBake last;
    std::shared_ptr<const Vat> vat; ///< The bake, as read from its files, if it is up to date.
};

namespace {

/// Reads a bake's files, for the views to play while the scene has these settings.
Result<std::shared_ptr<const Vat>> openForPreview(const Path& manifestFile, const BakeSettings& settings) {
    RK_TRY(vat, openVat(manifestFile));
    vat.recipe = recipeOf(settings);
    return std::make_shared<const Vat>(std::move(vat));
}

} // namespace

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
    rows().setRowVisible(stale_, false);
    outcome_ = addNote();
    rows().addRow(results_);
    whenRefreshed([this] { showProgress(); });
    whenRefreshed([this] { showStaleness(); });
    connect(&document, &Document::opened, this, &BakePanel::findLastBakeOfProject);
}

void BakePanel::findLastBakeOfProject() {
    finding_.discard();
    showFindings({}, {});
    showsBake_ = false;
    const LoadedScene& loaded = *document().loaded();
    if (loaded.scene().bakeFolder.empty() || !loaded.asset().canBeBaked() || isBaking()) {
        return;
    }
    started_ = loaded.scene();
    startedRig_ = loaded.asset().rig;
    finding_.run(
        [loaded, project = document().file()](const Progress& progress) -> Result<Found> {
            RK_TRY(job, BakeJob::of(loaded.scene(), loaded.asset(), loaded.rig()));
            job.project = project;
            RK_TRY(last, findLastBake(job, loaded.scene().bakeFolder));
            RK_CHECK(carryOn(progress));
            // The results are of use even if the bake is too large to play.
            const auto vat = last.state == LastBake::State::UpToDate
                                 ? openForPreview(last.manifestFile, job.settings).value_or(nullptr)
                                 : nullptr;
            return Found{job.rig, std::move(last), vat};
        },
        [this](const Result<Found>& found) {
            found ? showLastBake(*found)
                  : outcome_->setText(asSentence(tr("The last bake cannot be read: %1").arg(found.error().message)));
        });
}

void BakePanel::showLastBake(const Found& found) {
    using enum LastBake::State;
    const LastBake& last = found.last;
    const QString name = toQString(last.manifestFile.filename());
    switch (last.state) {
    case Missing:
        outcome_->setText(
            tr("The folder has no bake of this project: %1 is not there. Click Bake to make one.").arg(name));
        return;
    case OfAnotherRig:
        outcome_->setText(tr("The folder has no bake of this project: %1 is from another rig or project.").arg(name));
        return;
    case FilesChanged:
        outcome_->setText(
            tr("The last bake is incomplete. These files are missing or have been changed: %1. Bake again.")
                .arg(listed(last.changedFiles, 4)));
        return;
    case Labs:
        outcome_->setText(tr("The folder has Labs files from an earlier bake. They do not record their settings, so "
                             "bake again if anything has changed."));
        return;
    case OutOfDate:
        startedRig_.reset();
        break;
    case UpToDate:
        break;
    }
    showsBake_ = true;
    showStaleness();
    const QDateTime time = QFileInfo(last.manifestFile).lastModified();
    showWritten(tr("Last baked on %1.").arg(QLocale().toString(time, "d MMM yyyy, HH:mm")),
                {last.manifestFile, last.manifest});
    if (found.vat) {
        document().useBake(found.vat, found.rig, started_.cloth);
    }
}

void BakePanel::setInFront(bool inFront) {
    inFront_ = inFront;
    estimate_.setActive(inFront_ && !isBaking());
}

void BakePanel::addPartsRow() {
    auto* links = new QLabel;
    links->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    addField(tr("To bake"), tr("The ticked clips and meshes are baked. Click here to choose them."), links);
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
    addButtonRow<ViewMode>(tr("Preview"),
                           tr("Rig shows the original. Ghost draws the bake over a blue copy of the rig, and Beside "
                              "draws the two side by side. Error colours each vertex by its distance from the rig."),
                           {{ViewMode::Shaded, tr("Rig")},
                            {ViewMode::BakeGhost, tr("Ghost")},
                            {ViewMode::BakeBeside, tr("Beside")},
                            {ViewMode::BakeError, tr("Error")}},
                           {get, set});
}

void BakePanel::addFolderRow() {
    auto* folder = new QLineEdit;
    folder->setPlaceholderText(tr("Choose now, or when you bake"));
    connect(folder->addAction(icon("open"), QLineEdit::TrailingPosition), &QAction::triggered, this,
            &BakePanel::chooseFolder);
    addField(tr("Folder"),
             tr("The folder that gets the baked textures, the mesh, and the files that play them in your engine"),
             folder);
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
    stale_->setText(startedRig_
                        ? tr("The bake below is out of date, because the rig or a setting has changed. Bake again.")
                        : tr("The bake below is out of date: it was made from another version of the rig, with other "
                             "settings, or by another version of Rigkiln. Bake again."));
    rows().setRowVisible(stale_, stale);
    outcome_->setEnabled(!stale);
    results_->setEnabled(!stale);
}

void BakePanel::showFailure(const Error& error) {
    if (error.kind == Error::Kind::Cancelled) {
        outcome_->setText(tr("The bake was cancelled. Nothing in the folder was changed."));
        return;
    }
    const QString message = QString::fromStdString(error.message);
    if (error.kind != Error::Kind::InTheWay && error.kind != Error::Kind::InputInTheWay) {
        outcome_->setText(tr("The bake failed. Nothing in the folder was changed."));
        Q_EMIT failed(message);
        return;
    }
    outcome_->setText(tr("Nothing was baked, because that would replace a file in the folder."));
    const auto elsewhere = [this] {
        if (chooseFolder()) {
            bake();
        }
    };
    std::vector<Remedy> remedies{{tr("Choose another folder…"), elsewhere},
                                 {tr("Change the name"), [this] { findChild<QLineEdit*>(tr("Name"))->setFocus(); }}};
    if (error.kind == Error::Kind::InTheWay) {
        // The answer holds only for the bake that was asked about.
        remedies.push_back({tr("Replace"), [this] { start(isAsStarted()); }});
    }
    Q_EMIT offered(message + '.', remedies);
}

void BakePanel::addStartRow() {
    start_ = new QPushButton(tr("Bake"));
    start_->setObjectName("primary");
    start_->setToolTip(tr("Bake the ticked clips and meshes into the folder, and then play the result (Ctrl+B)"));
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
    const QString chosen =
        QFileDialog::getExistingDirectory(this, tr("Choose the folder to bake into"), toQString(start));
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
    finding_.discard();
    progress_->setValue(0);
    showFindings({}, {});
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
                             openForPreview(written.manifestFile, scene.bake)};
            },
            [this](const Result<Baked>& baked) { finish(baked); }, showDone);
    }
    showProgress();
    Q_EMIT started();
}

void BakePanel::showFindings(QStringList lines, std::span<const Finding> findings) {
    constexpr std::size_t maxShown = 3;
    for (const Finding& finding : findings.first(std::min(findings.size(), maxShown))) {
        lines << "⚠ " + asSentence(QString::fromStdString(finding.message));
    }
    if (findings.size() > maxShown) {
        lines << tr("Point at this text to read all %1 warnings.").arg(findings.size());
    }
    QStringList all;
    for (const Finding& finding : findings) {
        all << asSentence(QString::fromStdString(finding.message)).toHtmlEscaped();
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
    QStringList lines{tr("The bake has %1. To play a clip, open its file whose name ends in _data.json.")
                          .arg(counted(std::ssize(made->files) + 1, "file"))};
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
    showWritten(tr("Baked in %1 s.").arg(baked->seconds, 0, 'f', 1), baked->written);
    if (baked->vat) {
        document().playBake(*baked->vat, baked->rig, baked->cloth);
    } else {
        Q_EMIT failed(QString::fromStdString(baked->vat.error().message));
    }
}

void BakePanel::showWritten(const QString& headline, const WrittenBake& written) {
    const Manifest& manifest = written.manifest;
    QStringList lines{tr("%1 The bake has %2. Its mesh and textures take %3 on disk.")
                          .arg(headline, counted(std::ssize(filesOfBake(written.manifestFile, manifest)), "file"),
                               byteSize(manifest.bytes()))};
    for (const LodFile& lod : manifest.lods) {
        lines << tr("LOD mesh: %1, at most %2 from the full mesh.")
                     .arg(counted(lod.triangles, "triangle"), millimetres(lod.error));
    }
    std::vector<Finding> shown = written.findings;
    std::erase_if(shown,
                  [](const Finding& finding) { return finding.code == "over-budget"; }); // That is above, in red.
    showFindings(lines, shown);
    results_->showBake(written.manifestFile.parent_path(), manifest);
}

} // namespace rigkiln
