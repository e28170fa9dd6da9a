#pragma once

#include "core/assets/formats/gltf/document.h"
#include "core/assets/rig/rig.h"

namespace rigkiln::gltf {

/// Which UV set a material's textures use, and its KHR_texture_transform. Meshes get it applied to their UVs.
struct UvMapping {
    int set = 0;
    glm::mat3 transform{1};

    bool operator==(const UvMapping&) const = default;
};

/// Fills the rig's materials and textures. Returns a mapping for each material.
[[nodiscard]] std::vector<UvMapping> readMaterials(Document& document, Rig& rig);

} // namespace rigkiln::gltf
