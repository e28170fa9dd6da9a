#pragma once

#include "core/baking/files/manifest.h"
#include "ui/model/document.h"

#include <QWidget>

class QListWidget;
class QTreeWidget;

namespace rigkiln {

/// A bake on disk: its textures, and each clip's measured error. A click on a clip shows where it is worst.
class BakeResults : public QWidget {
    Q_OBJECT

public:
    explicit BakeResults(Document& document);

    void showBake(const Path& folder, const Manifest& manifest);
    void clear();

private:
    void showOpenedBake();
    void showWorst(const QString& clip, double time);

    Document& document_;
    QTreeWidget* clips_;
    QListWidget* textures_;
    Job loading_;
};

} // namespace rigkiln
