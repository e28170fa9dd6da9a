#pragma once

#include "core/assets/cloth/cloth_clip.h"
#include "core/playback/vat/settings.h"

namespace rigkiln {

/// A clip's cloth as it will be baked.
class ClothPreview {
public:
    /// Simulates the clip, unless that has been done. It fails where the cloth cannot be baked.
    [[nodiscard]] static Result<ClothPreview> of(const std::shared_ptr<const Cloth>& cloth, const BakeSettings& bake,
                                                 int clip, const Progress& progress);

    /// The baked part of the clip.
    [[nodiscard]] const ClothClip& baked() const { return *baked_; }
    [[nodiscard]] bool loops() const { return whole_->loops; }

    /// The particles at a time of the clip, relative to the cloth's origin.
    [[nodiscard]] std::vector<glm::vec3> particlesAt(float time) const;

    /// The worst strain in each of `count` equal parts of the clip. What is not baked has none.
    [[nodiscard]] std::vector<ClothStrain> strainsOver(int count) const;

private:
    std::shared_ptr<const ClothClip> baked_;
    std::shared_ptr<const ClothClip> whole_; ///< It is shown outside the baked range, if the bake has one.
};

} // namespace rigkiln
