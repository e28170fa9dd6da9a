#pragma once

#include "ui/widgets/form.h"

class QTreeWidget;

namespace rigkiln {

/// What a bake costs: each mode's size and error side by side, and what an engine's default import would do to it.
class CheckPanel : public Form {
    Q_OBJECT

public:
    explicit CheckPanel(Document& document);

    /// Tells the panel whether it is in front. It measures only while it is.
    void setInFront(bool inFront);

private:
    void addDamages();
    void measure();
    void measureModes(const LoadedScene& loaded);
    void measureDamage(const LoadedScene& loaded);

    QTreeWidget* modes_;
    QLabel* modesNote_ = nullptr;
    std::vector<QLabel*> costs_; ///< A label for the cost of each kind of damage.
    bool inFront_ = false;
    std::optional<LoadedScene> measured_;
    Job modesJob_;
    Job damageJob_;
};

} // namespace rigkiln
