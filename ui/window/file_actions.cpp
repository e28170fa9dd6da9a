#include "ui/window/file_actions.h"

#include "core/assets/formats/formats.h"
#include "core/assets/formats/import.h"
#include "core/baking/pipeline/write_skin.h"
#include "core/documents/project/links.h"
#include "core/documents/project/project.h"
#include "ui/panels/bone_map_dialog.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QProgressDialog>
#include <QSettings>

#include <ranges>

namespace rigkiln {

namespace {

constexpr const char* recentKey = "recentFiles";
constexpr qsizetype maxRecent = 10;

bool isNamedAsFile(const Path& path) {
    return extensionOf(path) == ".json" || !formatByName(path).extension.empty();
}

bool addsClips(const Path& path) {
    return isClipFile(path) || QFileInfo(path).isDir();
}

} // namespace

FileActions::FileActions(QWidget& window, Document& document, const Playback& playback, const Views& views)
    : window_(window), document_(document), playback_(playback), views_(views),
      recovery_(document, [this] { return snapshot(); }) {
    connect(&recovery_, &Recovery::failed, this, &FileActions::failed);
    connect(&document, &Document::reloadWouldDrop, this, [this](const QString& names) {
        Q_EMIT offered(tr("The files have changed, and no longer have %1, which this project has settings for. The "
                          "earlier version is still shown.")
                           .arg(names),
                       {{tr("Reload, and drop those settings"), [this] { document_.reloadDropping(true); }}});
    });
    connect(&document, &Document::refused, this, &FileActions::offerWayOut);
    connect(&document, &Document::loadedChanged, this, &FileActions::offerForClips, Qt::QueuedConnection);
    connect(&document, &Document::opened, this, &FileActions::addToRecent);
    connect(&document, &Document::saved, this, &FileActions::addToRecent);
}

Remedy FileActions::boneMapRemedy(const Path& file) {
    return {tr("Open the bone map…"), [this, file] { BoneMapDialog::openFor(document_, file, window_); }};
}

void FileActions::offerWayOut(const Error& error) {
    const std::vector<Path> files = std::exchange(lastFiles_, {});
    if (document_.loaded() == nullptr || document_.loaded()->asset().vat || files.empty() || isProject(files[0])) {
        return;
    }
    if (error.kind == Error::Kind::OnlyClips) {
        addClipFiles(files);
    } else if (error.kind == Error::Kind::NeedsBoneMap && files.size() == 1) {
        Q_EMIT offered(QString::fromStdString(error.message), {boneMapRemedy(files[0])});
    }
}

void FileActions::offerForClips() {
    const std::shared_ptr<const Rig>& rig = document_.loaded()->asset().rig;
    if (std::exchange(offeredFor_, rig).lock() == rig) {
        return;
    }
    const std::vector<Path> added = std::exchange(lastFiles_, {});
    const auto doubt = std::ranges::find(rig->findings | std::views::reverse, "doubtful-match", &Finding::code);
    if (doubt != rig->findings.rend() && !added.empty() && !document_.scene().animations.empty()) {
        Q_EMIT offered(QString::fromStdString(doubt->message), {boneMapRemedy(document_.scene().animations.back())});
    } else if (std::ranges::contains(rig->findings, "split-clips", &Finding::code) && !added.empty() &&
               !isProject(added[0])) {
        const auto merge = [this] {
            document_.editImport(tr("Merge clips"), [](Scene& scene) { scene.mergesClips = true; });
        };
        Q_EMIT offered(tr("Each of the %1 clips moves different objects, so they may be parts of one animation.")
                           .arg(rig->clips.size()),
                       {{tr("Merge them"), merge}});
    }
}

void FileActions::addClipFiles(const std::vector<Path>& files) {
    lastFiles_ = files;
    document_.addAnimations(files);
}
QStringList FileActions::recentFiles() {
    QStringList files = QSettings().value(recentKey).toStringList();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files;
}

void FileActions::addToRecent() {
    if (const Path file = document_.shownFile(); !file.empty()) {
        QStringList files = QStringList{toQString(file)} + QSettings().value(recentKey).toStringList();
        files.removeDuplicates();
        QSettings().setValue(recentKey, files.mid(0, maxRecent));
    }
}

QString FileActions::startFolder() const {
    return QFileInfo(document_.shownFile().empty() ? recentFiles().value(0, QDir::homePath() + '/')
                                                   : toQString(document_.shownFile()))
        .path();
}

Scene FileActions::snapshot() const {
    Scene scene = document_.scene();
    scene.time = playback_.time();
    scene.camera = views_.camera();
    return scene;
}

void FileActions::chooseAndOpen() {
    const QString filter =
        tr("Rigs, caches, projects and bakes (%1 *.rigkiln *_vat.json *-remap_info.json *_data.json);;All files (*)")
            .arg(rigPatterns());
    const QString file = QFileDialog::getOpenFileName(&window_, tr("Open"), startFolder(), filter);
    if (!file.isEmpty()) {
        open({file});
    }
}

void FileActions::chooseAnimations() {
    const QString filter = tr("Animations (%1);;All files (*)").arg(rigPatterns());
    addClips(QFileDialog::getOpenFileNames(&window_, tr("Add clips"), startFolder(), filter));
}

void FileActions::addClips(const QStringList& names) {
    std::vector<Path> files;
    for (const QString& file : names) {
        files.push_back(toPath(file));
    }
    if (!files.empty()) {
        addClipFiles(files);
    }
}

void FileActions::chooseAnimationFolder() {
    if (const QString folder = QFileDialog::getExistingDirectory(&window_, tr("Add a folder of clips"), startFolder());
        !folder.isEmpty()) {
        addClipFiles({toPath(folder)});
    }
}

void FileActions::open(const QStringList& names) {
    std::vector<Path> files;
    std::ranges::transform(names, std::back_inserter(files), [](const QString& name) { return toPath(name); });
    std::ranges::stable_partition(files, std::not_fn(addsClips));
    if (files.empty()) {
        return;
    }
    if (addsClips(files[0]) && document_.loaded() != nullptr) {
        addClipFiles(files);
    } else if (mayDiscard()) {
        lastFiles_ = files;
        isProject(files[0]) ? openProject(files[0])
                            : document_.open(toText(files[0]), std::vector(files.begin() + 1, files.end()));
    }
}

void FileActions::openProject(const Path& file, const Document::Loader& load) {
    const Result<Scene> scene = readProject(file);
    if (!scene) {
        document_.open(toText(file), load); // Opening it reports why it cannot be read.
        return;
    }
    Opening opening{.scene = *scene, .file = absolutePath(file), .load = load};
    opening.findings = relinkUnder(opening.scene, std::array{opening.file.parent_path()}, SearchDepth::Near).findings();
    opening.unsaved = !opening.findings.empty();
    openLinked(std::move(opening));
}

void FileActions::openLinked(Opening opening) {
    const std::vector<Path> allMissing = missingFiles(opening.scene);
    if (allMissing.empty()) {
        document_.open(opening);
        return;
    }
    const Path& missing = allMissing[0];
    unlinked_ = std::move(opening);
    const auto ask = [this, missing] {
        const QString title = tr("Where is %1?").arg(toQString(missing.filename()));
        const QString start = toQString(unlinked_->file.parent_path());
        const QString found = isNamedAsFile(missing) ? QFileDialog::getOpenFileName(&window_, title, start)
                                                     : QFileDialog::getExistingDirectory(&window_, title, start);
        if (found.isEmpty()) {
            openLinked(*unlinked_);
        } else {
            locate(toPath(found));
        }
    };
    const auto search = [this] {
        const QString folder = QFileDialog::getExistingDirectory(&window_, tr("Search for the missing files in"),
                                                                 toQString(unlinked_->file.parent_path()));
        folder.isEmpty() ? openLinked(*unlinked_) : searchForMissing(toPath(folder));
    };
    std::vector<Remedy> remedies{{tr("Locate…"), ask}, {tr("Search a folder…"), search}};
    if (toText(missing) != unlinked_->scene.source) {
        remedies.push_back({tr("Open without it"), [this, missing] {
                                dropLink(unlinked_->scene, missing);
                                unlinked_->unsaved = true;
                                openLinked(*unlinked_);
                            }});
    }
    Q_EMIT offered(tr("The project uses %1, which is missing.").arg(toQString(missing)), remedies);
}

void FileActions::locate(const Path& found) {
    if (const std::vector<Path> missing = missingFiles(unlinked_->scene); !missing.empty()) {
        relink(unlinked_->scene, missing[0], absolutePath(found));
        unlinked_->unsaved = true;
    }
    if (mayDiscard()) { // There may have been edits while the question stood.
        openLinked(*unlinked_);
    }
}

void FileActions::searchForMissing(const Path& folder) {
    auto* shown = new QProgressDialog(tr("Searching %1…").arg(toQString(folder)), tr("Cancel"), 0, 0, &window_);
    shown->setWindowModality(Qt::WindowModal);
    shown->show();
    connect(shown, &QProgressDialog::canceled, this, [this] { searching_.cancel(); });
    searching_.run(
        [before = *unlinked_, folder](const Progress& progress) -> Result<Opening> {
            Opening opening = before;
            const RelinkOutcome outcome = relinkUnder(opening.scene, {&folder, 1}, SearchDepth::Everything, progress);
            RK_CHECK(carryOn(progress));
            opening.findings.append_range(outcome.findings());
            opening.unsaved |= !outcome.relinked.empty();
            return opening;
        },
        [this, shown](const Result<Opening>& opening) {
            shown->reset();
            shown->deleteLater();
            if (!opening || mayDiscard()) { // There may have been edits while the question stood.
                openLinked(opening.value_or(*unlinked_));
            }
        });
}

void FileActions::offerLostWork() {
    const std::vector<LostWork> lost = Recovery::findLostWork();
    if (lost.empty()) {
        return;
    }
    const LostWork& work = lost[0];
    const auto discard = [this, work] {
        work.discard();
        offerLostWork();
    };
    Q_EMIT offered(tr("Rigkiln ended unexpectedly, with unsaved work on %1 from %2.")
                       .arg(work.name, work.time.toString("d MMMM yyyy, HH:mm")),
                   {{tr("Recover"), [this, work] { recover(work); }}, {tr("Discard"), discard}});
}

void FileActions::recover(const LostWork& work) {
    if (const Result<Scene> scene = readProject(work.copy); scene && mayDiscard()) {
        // The copy goes only once this editor has its own.
        const auto adopt = [this, work] {
            recovery_.keepCopy();
            work.discard();
        };
        openLinked({.scene = *scene, .file = work.project, .unsaved = true, .whenOpen = adopt});
    }
}

bool FileActions::save() {
    return document_.file().empty() ? saveAs() : saveTo(document_.file());
}

bool FileActions::saveAs() {
    QFileDialog dialog(&window_, tr("Save project"), startFolder(), tr("Rigkiln projects (*.rigkiln)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QString::fromUtf8(projectExtension));
    dialog.selectFile(QString::fromStdString(document_.loaded()->asset().rig->name + std::string(projectExtension)));
    if (dialog.exec() != QDialog::Accepted) {
        return false;
    }
    Path file = toPath(dialog.selectedFiles().value(0));
    // The dialog adds no extension to a name with a dot, and so has not asked about this file.
    if (!isProject(file) && isFile(file.concat(projectExtension)) &&
        QMessageBox::question(&window_, tr("Save project"),
                              tr("%1 exists. Replace it?").arg(toQString(file.filename()))) != QMessageBox::Yes) {
        return false;
    }
    return saveTo(file);
}

bool FileActions::saveTo(const Path& file) {
    const Result<> saved = document_.save(file, playback_.time(), views_.camera());
    if (!saved) {
        Q_EMIT failed(QString::fromStdString(saved.error().message));
    }
    return saved.has_value();
}

void FileActions::chooseAndExportSkin() {
    QFileDialog dialog(&window_, tr("Export as a skinned GLB"), startFolder(), tr("glTF binary (*.glb)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("glb");
    dialog.selectFile(QString::fromStdString(document_.loaded()->asset().rig->name + "_skinned.glb"));
    if (dialog.exec() == QDialog::Accepted) {
        exportSkin(toPath(dialog.selectedFiles().value(0)));
    }
}

void FileActions::exportSkin(const Path& file) {
    auto* shown = new QProgressDialog(tr("Finding bones…"), tr("Cancel"), 0, 101, &window_);
    shown->setWindowModality(Qt::WindowModal);
    shown->show();
    connect(shown, &QProgressDialog::canceled, this, [this] { exporting_.cancel(); });
    exporting_.run(
        [asset = document_.loaded()->asset(), maxError = document_.scene().bake.budget.maxError,
         file](const Progress& progress) -> Result<std::string> {
            RK_CHECK(asset.inputs.checkNotAmong(file));
            RK_TRY(made, skinCaches(*asset.rig, {.maxError = maxError}, progress));
            RK_CHECK(writeFile(file, made.bytes));
            return made.describe() + (made.findings.empty() ? "" : "; " + made.findings[0].message);
        },
        [this, shown, file](const Result<std::string>& outcome) {
            shown->deleteLater();
            if (outcome) {
                Q_EMIT told(tr("Wrote %1: %2.").arg(toQString(file.filename()), QString::fromStdString(*outcome)));
            } else if (outcome.error().kind != Error::Kind::Cancelled) {
                Q_EMIT failed(QString::fromStdString(outcome.error().message));
            }
        },
        [shown](float done) { shown->setValue(static_cast<int>(100 * done)); });
}
bool FileActions::mayDiscard() {
    if (!document_.hasUnsavedWork()) {
        return true;
    }
    const auto answer =
        QMessageBox::question(&window_, tr("Unsaved changes"), tr("Save the changes to this scene as a project?"),
                              QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool FileActions::mayClose() {
    const bool may = mayDiscard();
    if (may) {
        recovery_.forget();
    }
    return may;
}

} // namespace rigkiln
