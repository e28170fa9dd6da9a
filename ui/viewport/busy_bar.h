#pragma once

#include <QVariantAnimation>
#include <QWidget>

namespace rigkiln {

/// A thin strip along a view, in which a mark runs while the view's picture is stale. It lies outside the view, since
/// no widget can be painted over a native window.
class BusyBar : public QWidget {
public:
    BusyBar();

    void setBusy(bool busy);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QVariantAnimation run_;
};

} // namespace rigkiln
