#pragma once

#include "ui/widgets/form.h"

class QTreeWidget;

namespace rigkiln {

/// What is selected, and the test pose: the selected joint's turn, and the morphs' weights.
class SelectionPanel : public Form {
    Q_OBJECT

public:
    explicit SelectionPanel(Document& document);

private:
    void addTurns();
    void showSelection();
    void showWeights(const Mesh& mesh, int vertex);
    void showMorphs();
    void addMorph(const std::string& name);

    QLabel* facts_ = nullptr;
    QTreeWidget* weights_;
    std::pair<const Mesh*, int> listed_; ///< The mesh and vertex whose weights are listed.
    QFormLayout* morphs_;
    std::vector<std::string> morphNames_; ///< The names of the morphs that have sliders.
};

} // namespace rigkiln
