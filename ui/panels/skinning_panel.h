#pragma once

#include "ui/widgets/form.h"

namespace rigkiln {

/// How each mesh is skinned.
class SkinningPanel : public Form {
    Q_OBJECT
public:
    explicit SkinningPanel(Document& document);

private:
    /// The meshes that the fields are about: the chosen one, or all.
    [[nodiscard]] std::span<const Mesh> meshes() const;
    /// Ties a field to one part of those meshes' choices.
    template <class T, class Part>
    [[nodiscard]] Tie<T> tiePart(Part SkinningChoice::* part) const;
    [[nodiscard]] SkinningChoice choiceIn(const Scene& scene) const;

    QComboBox* mesh_;
};

} // namespace rigkiln
