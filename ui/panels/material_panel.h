#pragma once

#include "ui/widgets/form.h"

namespace rigkiln {

/// Marks materials as skin, and edits how light spreads under them.
class MaterialPanel : public Form {
    Q_OBJECT
public:
    explicit MaterialPanel(Document& document);

private:
    [[nodiscard]] std::string material() const;
    [[nodiscard]] Skin skinIn(const Scene& scene) const;
    /// Ties a field to the chosen material's skin. The field shows `scale` times the number that `place` gives a
    /// reference to.
    [[nodiscard]] Tie<double> tieSkin(float& (*place)(Skin&), double scale = 1) const;

    QComboBox* material_;
};

} // namespace rigkiln
