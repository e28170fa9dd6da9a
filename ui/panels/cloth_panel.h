#pragma once

#include "ui/panels/garment_form.h"

class QMenu;

namespace rigkiln {

/// Turns a mesh into cloth, and holds the pages that set it up.
class ClothPanel : public Form {
    Q_OBJECT
public:
    explicit ClothPanel(Document& document);

    /// The brush works only while the panel can be seen.
    void setInFront(bool inFront);

Q_SIGNALS:
    void toolsChanged(const rigkiln::ClothTools& tools);

private:
    void addOverlaySwitches();
    void addPages();
    void fillMenu(QMenu& menu);
    /// Takes the chosen mesh out of the cloth, and then lets `put` put it back in some way.
    void change(const QString& label, const std::function<void(ClothScene&)>& put);
    [[nodiscard]] QString describe() const;
    void announceTools();

    ClothTools tools_;
    bool inFront_ = false;
    QComboBox* mesh_;
    QComboBox* page_ = nullptr;
};

} // namespace rigkiln
