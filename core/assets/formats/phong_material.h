#pragma once

#include "core/assets/rig/rig.h"

namespace rigkiln {

/// A material as FBX, Collada, OBJ and other formats that are older than glTF have it.
struct PhongMaterial {
    /// A place for a texture, which then replaces the place's colour and does not tint it.
    struct Map {
        bool isNamed = false; ///< The file has a texture here, though its image may be missing.
        int texture = -1;     ///< An index into the rig's textures, or -1.
    };

    std::string name;
    glm::vec3 colour{0.8f};
    glm::vec3 emission{0};
    float emissionFactor = 1;
    float opacity = 1;
    Map colourMap;
    Map normalMap;
    Map emissionMap;
    Map opacityMap; ///< Its alpha is the opacity, or its brightness if it has no alpha.
};

/// Adds the nearest of our materials to `rig`, and returns its index. An opacity map becomes the alpha of the colour
/// map.
int addMaterial(Rig& rig, const PhongMaterial& source);

/// Drops the textures that no material uses, such as opacity maps once all materials have been added.
void dropUnusedTextures(Rig& rig);

} // namespace rigkiln
