#include "ui/window/exporter.h"

#include "core/base/text.h"

#include <QMessageBox>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolButton>

namespace rigkiln {

Exporter::Exporter(QWidget& window, Document& document, const Playback& playback, const Views& views,
                   DeviceOptions options)
    : window_(window), document_(document), playback_(playback), views_(views), options_(options) {
    connect(&document, &Document::opened, this, [this] { last_ = {}; });
}

void Exporter::addTo(QStatusBar& bar) {
    auto* progress = new QProgressBar;
    progress->setFormat(tr("Exporting %p%"));
    progress->setFixedWidth(160);
    progress->setAccessibleName(tr("Exporting"));
    auto* cancel = new QToolButton;
    cancel->setText(tr("Cancel"));
    cancel->setObjectName("Cancel export");
    cancel->setToolTip(tr("Stop exporting, and leave the files as they were"));
    connect(cancel, &QToolButton::clicked, this, [this] { job_.cancel(); });
    connect(this, &Exporter::progressed, progress, &QProgressBar::setValue);
    for (QWidget* widget : std::array<QWidget*, 2>{cancel, progress}) {
        bar.insertPermanentWidget(0, widget);
        widget->hide();
        connect(this, &Exporter::runningChanged, widget, &QWidget::setVisible);
    }
}

void Exporter::choose(const Path& folder) {
    const Scene& scene = document_.scene();
    ExportRequest initial{last_, scene.picture.size, scene.look.background == Background::Transparent,
                          views_.isFraming()};
    if (last_.file.empty()) {
        initial.settings.file = folder / toPath(fileNamePart(document_.loaded()->asset().rig->name));
    }
    auto* dialog = new ExportDialog(initial, playback_.duration() > 0 ? playback_.range() : std::pair(0, 0),
                                    playback_.duration() > 0 ? playback_.lastFrame() : 0, window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { start(dialog->request()); });
    dialog->open();
}

void Exporter::start(ExportRequest request) {
    last_ = request.settings;
    if (request.size != document_.scene().picture.size) {
        document_.edit(tr("Change picture size"), [&](Scene& scene) { scene.picture.size = request.size; });
    }
    Subject subject{document_.scene(), *document_.loaded()};
    Scene& scene = subject.scene;
    scene.time = playback_.time();
    scene.camera = views_.camera();
    if (request.transparent != (scene.look.background == Background::Transparent)) {
        scene.look.background = request.transparent ? Background::Transparent : Background::Colour;
    }
    if (request.fitsSubject) {
        scene.camera.reset();
        request.settings.choice.camera = {.yaw = glm::degrees(views_.camera().yaw),
                                          .pitch = std::clamp(glm::degrees(views_.camera().pitch), -90.0f, 90.0f),
                                          .fieldOfView = glm::degrees(views_.camera().fieldOfView)};
    }
    request.settings.policy.inputs = subject.loaded.inputs();
    run(subject, request.settings);
}

void Exporter::run(const Subject& subject, const ExportSettings& settings) {
    if (isRunning()) {
        Q_EMIT failed(tr("Another export is still running."));
        return;
    }
    factory_ = prepareBackend(views_.device().backend(), options_);
    job_.run(
        [subject, settings, factory = &factory_](const Progress& progress) -> Result<std::string> {
            RK_TRY(loaded, LoadedScene::build(subject.scene, &subject.loaded, nullptr, partOf(progress, 0, 0)));
            RK_TRY(plan, planExport(loaded, settings));
            RK_TRY(renderer, (*factory)());
            RK_CHECK(runExport(loaded, plan, *renderer, progress));
            return plan.describe();
        },
        [this, subject, settings](const Result<std::string>& written) {
            factory_ = {};
            Q_EMIT runningChanged(false);
            if (written) {
                Q_EMIT told(tr("Wrote %1").arg(QString::fromStdString(*written)));
            } else {
                report(written.error(), subject, settings);
            }
        },
        [this](float done) { Q_EMIT progressed(static_cast<int>(100 * done)); });
    Q_EMIT progressed(0);
    Q_EMIT runningChanged(true);
}

void Exporter::report(const Error& error, const Subject& subject, ExportSettings settings) {
    const QString message = tr("Not exported: %1.").arg(QString::fromStdString(error.message));
    if (error.kind == Error::Kind::Cancelled) {
        Q_EMIT told(tr("The export was cancelled, and wrote nothing"));
    } else if (error.kind == Error::Kind::InTheWay) {
        settings.policy.replace = true;
        Q_EMIT offered(message,
                       {{tr("Another name…"), [this, folder = settings.file.parent_path()] { choose(folder); }},
                        {tr("Replace"), [this, subject, settings] { run(subject, settings); }}});
    } else {
        Q_EMIT failed(message);
    }
}

bool Exporter::mayStop() {
    return !isRunning() ||
           QMessageBox::question(&window_, tr("Export"),
                                 tr("An export is still running. Stop it, and write nothing?")) == QMessageBox::Yes;
}

} // namespace rigkiln
