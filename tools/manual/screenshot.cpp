// Opens the real editor, works it by the steps on the command line, and saves what the screen then shows.
// Usage: rigkiln_screenshot OUTPUT.png WIDTH HEIGHT [STEP[=VALUE]...]. pictures.py has the steps of each picture.

#include "core/base/text.h"
#include "tests/support/program/editor.h"
#include "ui/panels/bake_panel.h"
#include "ui/panels/bone_map_dialog.h"
#include "ui/widgets/theme.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDockWidget>
#include <QScreen>
#include <QSettings>

#include <iostream>

namespace rigkiln::test {
namespace {

class Screenshot : EditorDriver {
public:
    Screenshot(QSize size, DeviceOptions options) {
        forgetSettings();
        QSettings().clear(); // The editor looks as it does on its first start.
        window_ = std::make_unique<MainWindow>(std::nullopt, options);
        window_->setGeometry({QPoint(), size});
        window_->show();
        window_->activateWindow();
        window_->showStartPage();
    }

    /// Carries out one step, and waits until the window has caught up with it.
    [[nodiscard]] Result<> perform(const QString& step, const QString& value) {
        if (step == "open") {
            window_->files().open({value});
            if (!QTest::qWaitFor([&] { return !document().isBusy(); }, 300'000) || document().loaded() == nullptr) {
                return fail("it did not open");
            }
            window_->playback().setPlaying(false);
        } else if (step == "panel") {
            RK_TRY(dock, find<QDockWidget>(value));
            dock->raise();
        } else if (step == "press") {
            RK_TRY(button, find<QAbstractButton>(value));
            button->click();
        } else if (step == "key") {
            key(QKeySequence(value)[0]);
        } else if (step == "joint") {
            RK_TRY(node, findName(document().loaded()->asset().rig->nodeLabels(), value.toStdString(), "joint"));
            document().selection().select({.node = node});
        } else if (step == "bake") {
            window_->findChild<BakePanel*>()->bake();
        } else if (step == "bone-map") {
            BoneMapDialog::openFor(document(), toPath(value), *window_);
        } else if (step == "wait") {
            QTest::qWait(1000 * value.toInt());
        } else {
            return fail("there is no such step");
        }
        return settle() ? Result<>() : fail("the window stayed busy");
    }

    /// Saves the open dialog, or else the window. It is read from the screen, since the view is a window of its own.
    [[nodiscard]] bool save(const QString& file) const {
        QTest::qWait(500);
        QWidget* shown = window_->findChild<QDialog*>();
        shown = shown != nullptr ? shown : window_.get();
        const QRect area = shown->geometry();
        return shown->screen()->grabWindow(0, area.x(), area.y(), area.width(), area.height()).save(file);
    }

private:
    template <class Widget>
    [[nodiscard]] Result<Widget*> find(const QString& objectName) const {
        auto* found = window_->findChild<Widget*>(objectName);
        return found != nullptr ? Result<Widget*>(found) : fail("the window has nothing of that name");
    }
};

} // namespace
} // namespace rigkiln::test

int main(int argc, char** argv) {
    using namespace rigkiln;
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() < 4) {
        std::cerr << "usage: rigkiln_screenshot OUTPUT.png WIDTH HEIGHT [STEP[=VALUE]...]\n";
        return 2;
    }
    applyTheme();
    // A fault is part of the device, so this step takes effect before the window opens.
    QStringList steps = arguments.mid(4);
    DeviceOptions options;
    if (steps.removeOne("drop-influence")) {
        options.fault = Fault::DropInfluence;
    }
    test::Screenshot screenshot({arguments[2].toInt(), arguments[3].toInt()}, options);
    for (const QString& step : std::as_const(steps)) {
        if (const Result<> done = screenshot.perform(step.section('=', 0, 0), step.section('=', 1)); !done) {
            std::cerr << step.toStdString() << ": " << done.error().message << '\n';
            return 1;
        }
    }
    return screenshot.save(arguments[1]) ? 0 : 1;
}
