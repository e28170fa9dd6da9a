#include "ui/file_actions.h"

#include "core/import/import.h"
#include "core/scene/project.h"

#include <QFileDialog>
#include <QMessageBox>

namespace rigkiln {
QString rigPatterns() {
    QStringList patterns;
    for (const std::string_view extension : rigExtensions()) {
        patterns << '*' + QString::fromUtf8(extension);
    }
    return patterns.join(' ');
}

FileActions::FileActions(QWidget& window, Document& document, const Playback& playback, const Views& views)
    : window_(window), document_(document), playback_(playback), views_(views) {}

QString FileActions::startFolder() const {
    const Scene& scene = document_.scene();
    const Path near = !document_.file().empty() || scene.isSample() ? document_.file() : toPath(scene.source);
    return toQString(near.parent_path());
}

void FileActions::chooseAndOpen() {
    const QString filter =
        tr("Rigs, projects and bakes (%1 *.rigkiln *_vat.json *-remap_info.json);;All files (*)").arg(rigPatterns());
    const QString file = QFileDialog::getOpenFileName(&window_, tr("Open"), startFolder(), filter);
    if (!file.isEmpty()) {
        open({file});
    }
}

void FileActions::chooseAnimations() {
    const QString filter = tr("Animations (%1);;All files (*)").arg(rigPatterns());
    std::vector<Path> files;
    for (const QString& file : QFileDialog::getOpenFileNames(&window_, tr("Add clips"), startFolder(), filter)) {
        files.push_back(toPath(file));
    }
    if (!files.empty() && document_.stage() != nullptr) {
        document_.addAnimations(files);
    }
}

void FileActions::open(const QStringList& names) {
    std::vector<Path> files;
    std::ranges::transform(names, std::back_inserter(files), [](const QString& name) { return toPath(name); });
    std::ranges::stable_partition(files, std::not_fn(isClipFile));
    if (!files.empty() && isClipFile(files[0]) && document_.stage() != nullptr) {
        document_.addAnimations(files);
    } else if (!files.empty() && mayDiscard()) {
        document_.open(toText(files[0]), std::vector(files.begin() + 1, files.end()));
    }
}

bool FileActions::save() {
    return document_.file().empty() ? saveAs() : saveTo(document_.file());
}

bool FileActions::saveAs() {
    if (document_.stage() == nullptr) {
        return false;
    }
    QFileDialog dialog(&window_, tr("Save project"), startFolder(), tr("Rigkiln projects (*.rigkiln)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QString::fromUtf8(projectExtension));
    dialog.selectFile(QString::fromStdString(document_.stage()->asset().rig->name + std::string(projectExtension)));
    if (dialog.exec() != QDialog::Accepted) {
        return false;
    }
    Path file = toPath(dialog.selectedFiles().value(0));
    return saveTo(isProject(file) ? file : file.concat(projectExtension));
}

bool FileActions::saveTo(const Path& file) {
    const Result<> saved = document_.save(file, playback_.time(), views_.camera());
    if (!saved) {
        Q_EMIT failed(QString::fromStdString(saved.error().message));
    }
    return saved.has_value();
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

} // namespace rigkiln
