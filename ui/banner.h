#pragma once

#include <QFrame>

class QLabel;

namespace rigkiln {

/// An error across the top of the view, in place of a dialog. It is hidden until there is one.
class Banner : public QFrame {
    Q_OBJECT
public:
    Banner();

    void showError(const QString& message);

private:
    QLabel* label_;
};

} // namespace rigkiln
