#pragma once

#include "ui/widgets/form.h"

namespace rigkiln {

/// Where a crowd stands: its placement, with that one's own settings, and its ground.
class PlacementForm : public Form {
    Q_OBJECT

public:
    explicit PlacementForm(Document& document);

    /// Stands the crowd on a sample, or on the mesh at a path. An empty source takes the ground away.
    void setGround(const std::string& source);
    /// Places the crowd by a CSV file.
    void setPositions(const Path& file);
    void loadPath(const Path& file);

private:
    void choose(Placement placement);
    void addPlacement();
    void addGround();
    void addPath();
    void addFormation();
    void addPositions();
    void addFocus();
    void showFor(QWidget* field, Placement placement);
    /// Asks for a CSV file, and hands it to `take` unless the user cancels.
    void askForList(const QString& title, void (PlacementForm::*take)(const Path&));
};

} // namespace rigkiln
