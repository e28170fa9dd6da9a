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
    /// Ties a field to the chosen material's profile, and so to every material that shares it. The field shows
    /// `scale` times the number that `place` gives a reference to.
    [[nodiscard]] Tie<double> tieProfile(float& (*place)(Skin&), double scale = 1) const;
    void setProfile(Scene& scene, int profile) const;

    QComboBox* material_;
};

} // namespace rigkiln
