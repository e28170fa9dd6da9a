#pragma once

#include "ui/panels/form.h"

class QTreeWidget;

namespace rigkiln {

/// What a bake costs: each mode's size and error side by side, and what an engine's default import would do to it.
class CheckPanel : public Form {
    Q_OBJECT

public:
    explicit CheckPanel(Document& document);

    /// It measures only while it is in front.
    void setInFront(bool inFront);

private:
    void addDamages();
    void measure();
    void measureModes(const Stage& stage);
    void measureDamage(const Stage& stage);

    QTreeWidget* modes_;
    QLabel* modesNote_ = nullptr;
    std::vector<QLabel*> costs_; ///< For each kind of damage.
    bool inFront_ = false;
    std::optional<Stage> measured_;
    LatestJob modesJob_;
    LatestJob damageJob_;
};

/// In the order of VatMode.
[[nodiscard]] QStringList modeTitles();

} // namespace rigkiln
