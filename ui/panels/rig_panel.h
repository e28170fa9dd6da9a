#pragma once

#include "ui/widgets/form.h"

namespace rigkiln {

/// What the rig holds, how its file is read, and the files that its clips come from.
class RigPanel : public Form {
    Q_OBJECT

public:
    explicit RigPanel(Document& document);

Q_SIGNALS:
    void clipsWanted();

private:
    void addFacts();
    void addOrientation();
    void addClipFiles();
    QCheckBox* addImportSwitch(const QString& label, const QString& tip, bool Scene::* setting);
};

} // namespace rigkiln
