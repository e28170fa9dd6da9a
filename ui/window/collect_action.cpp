#include "ui/window/collect_action.h"

#include "core/documents/workspace/collect.h"
#include "ui/widgets/sentence.h"
#include "ui/window/file_actions.h"

#include <QFileDialog>
#include <QProgressDialog>

namespace rigkiln {

CollectAction::CollectAction(QWidget& window, const Document& document, FileActions& files)
    : window_(window), document_(document), files_(files) {}

void CollectAction::choose() {
    const QString folder = QFileDialog::getExistingDirectory(
        &window_, tr("Choose the folder to copy the project and its files into"), files_.startFolder());
    if (!folder.isEmpty()) {
        collectInto(toPath(folder));
    }
}

void CollectAction::collectInto(const Path& folder) {
    auto* shown = new QProgressDialog(tr("Copying the project's files…"), tr("Cancel"), 0, 101, &window_);
    shown->setWindowModality(Qt::WindowModal);
    shown->show();
    connect(shown, &QProgressDialog::canceled, this, [this] { job_.cancel(); });
    const std::string name =
        document_.file().empty() ? document_.loaded()->asset().rig->name : toText(document_.file().stem());
    job_.run(
        std::bind_front(collectProject, files_.snapshot(), name, folder),
        [this, shown](const Result<CollectedProject>& made) {
            shown->deleteLater();
            if (!made) {
                if (made.error().kind != Error::Kind::Cancelled) {
                    Q_EMIT failed(tr("Nothing was collected: %1").arg(made.error().message));
                }
                return;
            }
            QString news = asSentence(QString::fromStdString(made->describe()));
            if (!made->findings.empty()) {
                news +=
                    ' ' + tr("Some files were missing already, and are missing from the copy too. The first is in %1")
                              .arg(made->findings[0].message);
            }
            Q_EMIT offered(news,
                           {{tr("Open the copy"), [this, file = made->project] { files_.open({toQString(file)}); }}});
        },
        [shown](float done) { shown->setValue(static_cast<int>(100 * done)); });
}

} // namespace rigkiln
