#pragma once

#include <QFrame>

class QHBoxLayout;
class QLabel;

namespace rigkiln {

/// A way to act on a message.
struct Remedy {
    QString title;
    std::function<void()> act;
};

/// A message above the views, in place of a dialog. Nothing waits for it.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner();

    void showError(const QString& message) { showOffer(message, {}); }
    /// Shows a message that stays until one of its remedies is taken, or it is dismissed.
    void showOffer(const QString& message, const std::vector<rigkiln::Remedy>& remedies);
    /// Shows that something went well, in a calm colour.
    void showNews(const QString& message, const std::vector<rigkiln::Remedy>& remedies);
    void hideError();

private:
    void setIsNews(bool isNews);

    QLabel* label_;
    QHBoxLayout* buttons_;
};

} // namespace rigkiln
