#pragma once

#include "tests/support/program/devices.h"
#include "ui/compare/compare_view.h"
#include "ui/window/main_window.h"

namespace rigkiln::test {

/// A real window, with settings of its own, and the ways to drive it.
class EditorDriver {
protected:
    /// Opens a new window with nothing in it. It keeps the settings of the last, until `forgetSettings`.
    void openWindow(DeviceOptions options = {});
    /// Opens `source` in the window, paused.
    void openPaused(const QString& source);
    void forgetSettings();

    [[nodiscard]] Document& document() const { return window_->document(); }
    [[nodiscard]] CompareView& comparison() const { return *window_->findChild<CompareView*>(); }
    /// Waits until the document and both views have caught up.
    [[nodiscard]] bool settle() const;
    [[nodiscard]] bool viewsAgree() const;
    /// Where the device's view shows a point of the world.
    [[nodiscard]] QPoint placeOf(glm::vec3 point) const;

    // These find a widget by its object name.
    void type(const QString& field, const QString& text) const;
    void choose(const QString& field, int index) const;
    void press(const QString& button) const;
    void key(QKeyCombination keys) const;

    std::unique_ptr<Scratch> settings_;
    std::unique_ptr<MainWindow> window_;
};

} // namespace rigkiln::test
