#pragma once

#include "ui/model/job.h"

#include <QWidget>

class QListWidget;

namespace rigkiln {

class FileActions;

/// What the editor shows until something is open: the samples, and the files that were opened last.
class StartPage : public QWidget {
    Q_OBJECT

public:
    explicit StartPage(FileActions& files);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void drawSample(int index);

    QListWidget* samples_;
    QListWidget* recent_;
    Job drawing_;
};

} // namespace rigkiln
