#pragma once

#include "core/playback/lod/posed_surface.h"

namespace rigkiln {

/// Small pictures of a character's surface, from each side and in several poses. An instance that is a few pixels tall
/// is drawn as one of them, on a card that faces the viewer. They hold depth, normal and material and no light, so an
/// impostor is lit, shadowed and hidden as its meshes would be. render/shaders/impostor.glsl reads them on a device.
struct Impostor {
    static constexpr int tileSide = 16; ///< A picture's width and height, in texels.
    static constexpr int tilesAcross = 32;
    static constexpr int azimuths = 16;
    static constexpr int elevations = 8; ///< They are a twentieth of a turn apart, and the last is straight down.

    /// The pictures, each with all tiles. The shape has the normal in the card's axes, and in alpha the height above
    /// the card: 1 to 255 for minus to plus `depth`, and 0 where there is no surface.
    enum Map : std::uint8_t { Colour, Finish, Shape, Glow, Tint };
    std::array<QImage, 5> maps;
    float brightestGlow = 0; ///< The light that 255 stands for in the glow's map.

    int posesPerClip = 1;
    glm::vec3 centre{0};
    glm::vec2 extent{0}; ///< The radius and half the height of an upright cylinder around the centre and all poses.
    float error = 0;     ///< The furthest that a vertex can be from where its tile shows it.

    [[nodiscard]] float depth() const { return glm::length(extent); }
    [[nodiscard]] int poseOf(int clip, float phase) const {
        return clip * posesPerClip +
               std::min(static_cast<int>(phase * static_cast<float>(posesPerClip)), posesPerClip - 1);
    }
    /// Where a tile starts in the maps.
    [[nodiscard]] static glm::ivec2 originOf(int tile) {
        return tileSide * glm::ivec2(tile % tilesAcross, tile / tilesAcross);
    }

    /// What shows from one side.
    struct Card {
        int tile = 0;
        glm::vec2 halfSize{0};
    };
    /// Chooses a tile for a viewer in a direction, in the character's own space. `noise`, from 0 to 1, chooses among
    /// the four that are nearest, so that a crowd fades from one to the next.
    [[nodiscard]] Card cardFor(int pose, glm::vec3 towards, glm::vec2 noise) const;
};

/// The axes of an upright card that faces along `towards`: right, up and that.
[[nodiscard]] glm::mat3 cardAxes(glm::vec3 towards);

/// Three numbers from 0 to 1 that differ from instance to instance: two for Impostor::cardFor, and one by which
/// instances change their tier at different sizes.
[[nodiscard]] glm::vec3 instanceNoise(int index);

/// The indices of each of the bake's meshes, without detail that is far too small for an impostor.
[[nodiscard]] std::vector<std::vector<std::uint32_t>> coarseTriangles(const Vat& vat);

[[nodiscard]] Impostor makeImpostor(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                                    std::span<const int> clips);

/// An impostor's card as one triangle, whose vertices are all at its centre. The first UVs reach 1 at the card's right
/// and bottom, and the second hold the extent.
[[nodiscard]] Mesh cardMesh(const Impostor& impostor, std::string name);

} // namespace rigkiln
