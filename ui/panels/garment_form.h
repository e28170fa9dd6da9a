#pragma once

#include "ui/viewport/cloth_overlay.h"
#include "ui/widgets/form.h"

namespace rigkiln {

/// What the pages of the Cloth panel share: fields that are tied to the garment being edited.
class GarmentForm : public Form {
    Q_OBJECT
public:
    /// Holds on to `tools`, whose mesh names the garment.
    GarmentForm(Document& document, ClothTools& tools);

    using Form::refresh;

Q_SIGNALS:
    void toolsChanged();

protected:
    using S = ClothSettings;

    [[nodiscard]] ClothTools& tools() const { return tools_; }

    /// Returns the settings of the garment being edited, or defaults where the mesh is not cloth.
    [[nodiscard]] const S& garmentIn(const Scene& scene) const;
    /// Calls `change` if the mesh is cloth.
    void changeGarment(Scene& scene, const std::function<void(S&)>& change) const;
    void editGarment(const QString& label, const std::function<void(S&)>& change);

    template <class T>
    [[nodiscard]] Tie<T> tieGarment(std::function<T(const S&)> get, std::function<void(S&, T)> set) const {
        return {[this, get = std::move(get)](const Scene& scene) { return get(garmentIn(scene)); },
                [this, set = std::move(set)](Scene& scene, T value) {
                    changeGarment(scene, [&](S& garment) { set(garment, value); });
                }};
    }

    [[nodiscard]] static Range millimetreRange(double minimum = 0) { return {minimum, 1e9, 5, 1, tr("mm")}; }

    /// Adds a field that shows `scale` times the member, within the member's own range.
    QDoubleSpinBox* addMember(const QString& label, const QString& tip, float S::* member, Range range,
                              double scale = 1);
    void addCount(const QString& label, const QString& tip, int S::* member);
    void addSwitch(const QString& label, const QString& tip, bool S::* member);
    /// Adds a field for each axis of a vector, and returns them.
    std::vector<QWidget*> addAxes(const QString& label, const QString& tip, const Range& range,
                                  const Tie<glm::vec3>& vector);
    [[nodiscard]] Tie<glm::vec3> tieVector(glm::vec3 S::* member) const;
    void addButton(const QString& label, const QString& tip, std::function<void(S&)> change);
    /// Shows these fields only while `isShown` says so.
    void showWhen(std::vector<QWidget*> fields, std::function<bool()> isShown);

private:
    ClothTools& tools_;
};

} // namespace rigkiln
