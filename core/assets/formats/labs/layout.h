#pragma once

#include "core/base/box.h"
#include "core/base/names.h"

#include <glm/gtc/quaternion.hpp>

// The conventions of SideFX Labs VAT 3, which reading and writing share. docs/labs.md describes them. Houdini's axes
// are ours.
namespace rigkiln::labs {

enum class Mode { Soft, Rigid, Fluid, Sprite };
inline constexpr Names<Mode, 4> modes{{"soft", "rigid", "fluid", "sprite"}};
/// The same modes as the key "VAT Type" names them.
inline constexpr Names<Mode, 4> modeKeys{{"Softbody", "Rigidbody", "DynamicMesh", "Particles"}};

inline constexpr std::string_view dataSuffix = "_data.json";
/// A vertex whose lookup is this far down, or further, is a corner of a triangle that marks the bounds.
inline constexpr float markerLookup = 0.9f;
/// The steps of a fluid's lookup in each of its channels, where it is HDR.
inline constexpr float hdrLookupSteps = 2048;

/// The axes that textures and bounds are in. The mesh has its own file's.
struct AxisSystem {
    std::string_view name;
    glm::mat3 fromHoudini{1};
    float unit = 1; ///< The usual number of units in a metre.

    /// The matrix for a quaternion's x, y and z, which a mirror negates.
    [[nodiscard]] glm::mat3 forRotations() const { return fromHoudini * glm::determinant(fromHoudini); }
};

inline constexpr std::array axisSystems{AxisSystem{"Right-Handed Y-Up"},
                                        AxisSystem{"Right-Handed Z-Up", {1, 0, 0, 0, 0, 1, 0, -1, 0}},
                                        AxisSystem{"Left-Handed Y-Up", {-1, 0, 0, 0, 1, 0, 0, 0, 1}},
                                        AxisSystem{"Left-Handed Z-Up", {1, 0, 0, 0, 0, 1, 0, 1, 0}, 100}};

/// What Labs' shaders read from the fractions of the bounds in decimetres.
struct HiddenData {
    bool isHdr = false;
    bool hasTwoPositions = false;
    bool hasHdrLookup = false;
    float largestScale = 1;
    float mostTurns = 1;   ///< The most revolutions of a piece in one frame.
    int rowsPerFrame = 1;  ///< As it is read, it lacks its hundreds.
    glm::vec2 usedPart{1}; ///< The part of a texture's width and height that is not padding.
};

[[nodiscard]] HiddenData readHiddenData(const Box& bounds, Mode mode);

/// Rounds `bounds` outwards to decimetres, and adds the fractions.
[[nodiscard]] Box withHiddenData(const Box& bounds, const HiddenData& data, Mode mode);

/// A piece's rotation without its largest component, which is positive.
struct PackedRotation {
    glm::vec3 rest{0}; ///< Its x, y and z, with w in the place of one that was dropped.
    int dropped = 0;   ///< It is 0 for w, and 1 to 3 for x to z.

    [[nodiscard]] static PackedRotation of(glm::quat rotation);
    [[nodiscard]] glm::quat unpacked() const;
};

} // namespace rigkiln::labs
