#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "core/base/staging.h"
#include "core/documents/project/project.h"
#include "render/platform/headless.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QFileOpenEvent>

namespace rigkiln {
namespace {

struct EditOptions : DrawingFlags {};

void addFlags(Flags& flags, EditOptions& options) {
    options.mayLackCrowd = true;
    options.addSource(flags);
    options.addPose(flags);
    options.addLook(flags);
    options.addBackend(flags);
    options.addFault(flags);
}

/// macOS hands over a double-clicked file as an event, not as an argument.
class Application final : public QApplication {
public:
    using QApplication::QApplication;

    std::function<void(const QString&)> open;

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::FileOpen && open) {
            open(static_cast<QFileOpenEvent*>(event)->file());
        }
        return QApplication::event(event);
    }
};

Result<Report> edit(const EditOptions& options, char* program) {
    const std::string source = options.sources.empty() ? "" : options.sources[0];
    restoreIfMissing(toPath(source));
    // A mistyped command lands here, and is better answered in the terminal than by a window.
    if (!source.empty() && !source.starts_with(samplePrefix) && !isFile(toPath(source))) {
        return fail("{}: no such file or command; see rigkiln --help", source);
    }
    if (!hasDisplay()) {
        return unavailable("there is no display to open the editor on; the commands in rigkiln --help need none");
    }
    int argc = 1;
    std::array<char*, 2> argv{program, nullptr};
    Application application(argc, argv.data());
    QGuiApplication::setDesktopFileName("org.rigkiln.Rigkiln"); // Wayland finds the icon by this name.
    introduceApplication();
    applyTheme();
    MainWindow window(options.backends.empty() ? std::nullopt : std::optional(options.backends[0]), options.device,
                      [](Backend backend, const Progress& progress) { return checkBackend(backend, {}, progress); });
    application.open = [&](const QString& file) { window.files().open({file}); };
    window.show();
    const Document::Loader load = [options](Scene& scene, const Progress& progress) {
        return loadScene(scene, options, progress);
    };
    if (source.empty()) {
        window.showStartPage();
    } else if (isProject(toPath(source))) {
        window.files().openProject(toPath(source), load);
    } else {
        window.document().open(source, load);
    }
    QApplication::exec();
    return Report{};
}

} // namespace

Command editCommand() {
    return makeCommand<EditOptions>("", "Open the editor", addFlags, edit);
}

} // namespace rigkiln
