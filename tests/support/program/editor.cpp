#include "tests/support/program/editor.h"

#include "ui/panels/bake_panel.h"
#include "ui/viewport/projector.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QSettings>

namespace rigkiln::test {

void EditorDriver::forgetSettings() {
    window_.reset();
    settings_ = std::make_unique<Scratch>();
    QCoreApplication::setOrganizationName("Rigkiln tests");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, toQString(settings_->path()));
    QSettings().setValue("view/reference", true); // Most tests hold the device's view against the CPU's.
}

void EditorDriver::openWindow(DeviceOptions options) {
    window_.reset();
    window_ = std::make_unique<MainWindow>(std::nullopt, options);
    window_->resize(1366, 700);
    window_->show();
    window_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window_.get()));
}

void EditorDriver::openPaused(const QString& source) {
    window_->files().open({source});
    QTRY_VERIFY_WITH_TIMEOUT(!document().isBusy(), 60'000);
    window_->playback().setPlaying(false);
    QVERIFY(document().loaded() != nullptr && settle());
}

bool EditorDriver::settle() const {
    int calm = 0;
    return QTest::qWaitFor(
        [&] {
            const bool idle = !document().isBusy() && !window_->exporter().isRunning() && comparison().isIdle() &&
                              window_->views().device().isIdle() && window_->views().reference().isIdle();
            const auto* bake = window_->findChild<BakePanel*>();
            calm = idle && !bake->isBaking() && !bake->isFindingLastBake() ? calm + 1 : 0;
            return calm > 3;
        },
        120'000);
}

bool EditorDriver::viewsAgree() const {
    const QImage& device = window_->views().device().picture();
    return differingPixels(device, window_->views().reference().picture()) < device.width() * device.height() / 1000;
}

QPoint EditorDriver::placeOf(glm::vec3 point) const {
    const Viewport& view = window_->views().device();
    return Projector(view.frame(), view.size()).see(point).place.toPoint();
}

void EditorDriver::type(const QString& field, const QString& text) const {
    auto* widget = window_->findChild<QWidget*>(field);
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(widget, text);
    QTest::keyClick(widget, Qt::Key_Return);
}

void EditorDriver::choose(const QString& field, int index) const {
    auto* box = window_->findChild<QComboBox*>(field);
    box->setCurrentIndex(index);
    Q_EMIT box->activated(index);
}

void EditorDriver::press(const QString& button) const {
    auto* found = window_->findChild<QAbstractButton*>(button);
    QVERIFY2(found != nullptr, qPrintable(button));
    QTest::mouseClick(found, Qt::LeftButton);
    QVERIFY(settle());
}

void EditorDriver::key(QKeyCombination keys) const {
    window_->views().device().setFocus();
    QTest::keyClick(&window_->views().device(), keys.key(), keys.keyboardModifiers());
}

} // namespace rigkiln::test
