#pragma once

#include "ui/panels/garment_form.h"

namespace rigkiln {

// The pages of the Cloth panel.

/// A fabric and a few sliders, with the physical values that they set folded away.
class FabricPage final : public GarmentForm {
public:
    FabricPage(Document& document, ClothTools& tools);
};

/// The wind, and the conditions of the shown clip.
class ClipConditionsPage final : public GarmentForm {
public:
    ClipConditionsPage(Document& document, ClothTools& tools);

private:
    /// The shown clip's label, or nothing for the rest pose.
    [[nodiscard]] std::string clip() const;
    template <class T>
    [[nodiscard]] Tie<T> tieCondition(T ClipConditions::* member) const;
    /// Adds a box that gives the clip a vector of its own, which starts as `usual`, and the fields for that.
    void addOwnVector(const QString& box, const QString& label, const QString& tip,
                      std::optional<glm::vec3> ClipConditions::* member, const std::function<glm::vec3()>& usual);
    void addStart();
};

class PinsPage final : public GarmentForm {
public:
    PinsPage(Document& document, ClothTools& tools);

private:
    void addBrush();
};

class CollisionsPage final : public GarmentForm {
public:
    CollisionsPage(Document& document, ClothTools& tools);

private:
    /// Returns the garment's colliders as they were set, or else as they were fitted.
    [[nodiscard]] std::vector<Collider> collidersIn(const Scene& scene) const;
    [[nodiscard]] Collider chosenIn(const Scene& scene) const;
    /// Ties a field to a member of the chosen collider, which it shows `scale` times as large.
    template <class Shown, class T>
    [[nodiscard]] Tie<Shown> tieCollider(T Collider::* member, float scale) const;
    void addFloor();
    void addList();
    void addColliderFields();
    void addNewColliders();

    std::optional<int> added_; ///< The collider to choose when the list is next filled.
};

class LimitsPage final : public GarmentForm {
public:
    LimitsPage(Document& document, ClothTools& tools);
};

class SolverPage final : public GarmentForm {
public:
    SolverPage(Document& document, ClothTools& tools);
};

} // namespace rigkiln
