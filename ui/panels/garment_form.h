#pragma once

#include "ui/viewport/cloth_overlay.h"
#include "ui/widgets/form.h"

namespace rigkiln {

/// A page of the Cloth panel: fields that are tied to the garment being edited.
class GarmentForm : public Form {
    Q_OBJECT
public:
    /// Holds on to `tools`, whose mesh names the garment.
    GarmentForm(Document& document, ClothTools& tools);

    using Form::refresh;

    // These functions add the fields of each page.
    void addMotion();
    void addPins();
    void addColliders();
    void addLimits();
    void addSolver();

Q_SIGNALS:
    void toolsChanged();

private:
    /// Returns the settings of the garment being edited, or defaults where the mesh is not cloth.
    [[nodiscard]] const ClothSettings& garmentIn(const Scene& scene) const;
    void editGarment(const QString& label, const std::function<void(ClothSettings&)>& change);
    /// Returns the garment's colliders as they were set, or else as they were fitted.
    [[nodiscard]] std::vector<Collider> collidersIn(const Scene& scene) const;

    template <class T>
    [[nodiscard]] Tie<T> tieGarment(std::function<T(const ClothSettings&)> get,
                                    std::function<void(ClothSettings&, T)> set) const;
    /// Adds a field that shows `scale` times the member, within the member's own range.
    void addMember(const QString& label, const QString& tip, float ClothSettings::* member, Range range,
                   double scale = 1);
    void addCount(const QString& label, const QString& tip, int ClothSettings::* member);
    void addAxes(const QString& label, const QString& tip, const QString& unit, glm::vec3 ClothSettings::* member);
    void addPull();
    void addBrush();
    void addColliderFields();
    void addButton(const QString& label, const QString& tip, std::function<void(ClothSettings&)> change);

    ClothTools& tools_;
    std::optional<int> addedCollider_; ///< The collider to choose when the list is next filled.
};

} // namespace rigkiln
