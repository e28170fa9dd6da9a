#include "app/commands/commands.h"
#include "app/loading.h"
#include "core/base/staging.h"
#include "core/scene/project.h"
#include "render/platform/headless.h"
#include "ui/main_window.h"
#include "ui/theme.h"

#include <QApplication>
#include <QFileOpenEvent>

namespace rigkiln {
namespace {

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

} // namespace

Result<Report> edit(const Options& options, char* program) {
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
    QGuiApplication::setDesktopFileName("org.rigkiln.Rigkiln"); // By which Wayland finds the icon.
    introduceApplication();
    applyTheme();
    MainWindow window(options.backends.empty() ? std::nullopt : std::optional(options.backends[0]), options.device);
    application.open = [&](const QString& file) { window.files().open({file}); };
    window.show();
    const Document::Loader load = [options](Scene& scene) { return loadScene(scene, options); };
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

} // namespace rigkiln
