#pragma once

#include "app/cli/flags.h"
#include "core/assets/cloth/settings.h"
#include "core/assets/rig/rig.h"

namespace rigkiln {

/// The flags that add cloth to a scene, or change the cloth that it has.
class ClothFlags {
public:
    void addTo(Flags& flags);

    /// Lays the flags over a scene's cloth.
    [[nodiscard]] Result<> apply(const Rig& rig, ClothScene& cloth) const;

private:
    using Edit = std::function<Result<>(const Rig&, ClothScene&)>;

    std::vector<Edit> garments_; ///< These make garments.
    std::vector<Edit> edits_;    ///< These need a garment, wherever they stand among the flags.
};

} // namespace rigkiln
