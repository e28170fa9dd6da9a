#pragma once

#include "core/base/format.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace rigkiln {

struct FindingKind {
    std::string_view code;
    std::string_view meaning;
};

/// Every kind of finding, in the order of their codes. The table in docs/findings.md is made from this one.
inline constexpr auto findingKinds = std::to_array<FindingKind>({
    {"approximate-import", "Assimp read the file, and simplified its keys or missed some clips"},
    {"axes-swapped", "The texture stores positions in other axes than the mesh has"},
    {"blank-row", "A row of another tool's texture is black or white"},
    {"bones-lose", "A mesh has morphs or dual quaternions, which a bake of bones cannot carry"},
    {"broken-link", "An FBX names objects that it lacks"},
    {"broken-texture", "An image could not be decoded"},
    {"cache-axes", "A point cache was in other axes than its mesh, and was turned to fit"},
    {"changed-decoder", "The decoder beside a bake is missing, or is not the one that Rigkiln writes"},
    {"changed-file", "A bake's file is missing, or is not as the bake wrote it"},
    {"changed-range", "OpenVAT's Min and Max are not those that were baked"},
    {"changing-uvs", "A cache's UVs change from frame to frame, and that is not played"},
    {"clip-left-out", "A file of clips could not be read, or is for another skeleton"},
    {"clip-unit", "An added file was in another unit"},
    {"cloth-penetrates", "Cloth goes under the floor or into a collider"},
    {"cloth-stretches", "An edge of cloth is stretched by over a tenth"},
    {"colours-lost", "A cache's colours change, which only the compact mode and the Labs presets carry"},
    {"degenerate-triangles", "Some triangles have no area"},
    {"differs", "The texture's values are wrong, in a way that matches no known fault"},
    {"differs-from-rig", "The bake does not play as the rig of `--against` does"},
    {"doubtful-match", "Some joints of an added file were matched by a guess; check its bone map"},
    {"fewer-lods", "The mesh cannot be simplified as many times as `--lods` asks"},
    {"fractional-rate", "A clip's rate is not whole, and OpenVAT's Godot plugin would round it down"},
    {"frame-count", "The files disagree on the number of frames"},
    {"half-precision-uvs", "The lookup UVs were stored as half floats, and miss their texels"},
    {"hidden-mesh", "The file hides a mesh, so it is left out"},
    {"implausible-scale", "The rig is over 20 m across, or under 2 cm"},
    {"inward-normals", "A mesh's normals point against the fronts of its triangles"},
    {"keys-outside-take", "An FBX clip runs from its first key to its last, past its take's range"},
    {"loop-seam", "A loop does not quite end as it starts"},
    {"mirrored-transform", "A node is mirrored at rest"},
    {"missing-cache", "An FBX's point cache was not found"},
    {"missing-frames", "Some numbers are missing from a sequence of files"},
    {"missing-materials", "An OBJ's material library was not found"},
    {"missing-texture", "An image was not found"},
    {"no-motion", "Every frame is the same. It is only a warning if the rig of `--against` stands still too"},
    {"no-root-motion", "No clip travels, so there was no root motion to extract"},
    {"not-triangles", "Points, lines or curves were left out"},
    {"outside-scene", "A mesh that is in no scene of the file was left out"},
    {"over-budget", "A clip's error is larger than the maximum error that was asked for"},
    {"over-four-influences", "Vertices move if an engine keeps only their four heaviest joints"},
    {"partial-bake", "A bake of Rigkiln 0.1.0 holds a part of the rig, and does not say if that was meant"},
    {"precision-lost", "The texture's values are slightly wrong, as they are after lossy compression"},
    {"reduced-textures", "The textures are too large to draw together, so the largest are shown smaller"},
    {"relinked", "The editor took another file for one that had moved"},
    {"rescaled", "The mesh and the texture are in different units, a factor of 100 apart"},
    {"resized", "A texture is not the size that was baked"},
    {"retargeted", "An added file's clips were made for another skeleton, and were carried over"},
    {"root-drift", "A looping clip ends away from where it starts, and so jumps back"},
    {"rows-flipped", "A texture is upside down"},
    {"sequence", "A numbered OBJ was read with its neighbours, as one animation"},
    {"sheared-transform", "A node is sheared at rest"},
    {"split-clips", "Each clip moves other nodes, so they may be meant to play as one"},
    {"srgb", "A texture was converted to or from sRGB, though it holds data and not colour"},
    {"stale", "The rig has gained a clip or mesh, or a clip's length, triangles, UVs or a socket have changed"},
    {"stale-name", "The editor dropped a project's settings for something that its rig no longer has"},
    {"texture-left-out", "A texture is rotated, or needs other UVs than its material can give it"},
    {"unchecked", "The editor could not run its checks of the rig"},
    {"unmatched-channel", "An added clip moves a node or morph that the rig lacks"},
    {"unnormalised-weights", "Weights were more than 2% from summing to 1"},
    {"unsupported-channel", "A clip animates something other than nodes and morphs"},
    {"unsupported-constraint", "An FBX constraint was left out, so the pose may differ"},
    {"unsupported-deformer", "An FBX deformer was left out, so the pose may differ"},
    {"unused-joints", "A skin lists joints that move no vertex, themselves or through their children"},
    {"unweighted-vertices", "Vertices had no weight; they follow their first listed joint, or their mesh's node"},
    {"vertices-reordered", "The mesh's vertices were reordered, so they read other vertices' animation"},
    {"wide-seam", "A clip had to be bent far to make it loop, so it may not be meant as a loop"},
    {"wrong-bounds", "The bounding box that engines cull by does not contain every frame"},
    {"wrong-manifest", "A value in the manifest that engines need does not fit the baked frames"},
});

/// A fixed word for programs, such as "missing-texture". One that is not in `findingKinds` does not compile.
class FindingCode : public std::string_view {
public:
    constexpr FindingCode() = default;
    consteval FindingCode(const char* code) : FindingCode(find(code).value()) {}

    [[nodiscard]] static constexpr std::optional<FindingCode> find(std::string_view code) {
        const auto found = std::ranges::find(findingKinds, code, &FindingKind::code); // NOLINT(*-qualified-auto)
        return found == findingKinds.end() ? std::optional<FindingCode>() : FindingCode(*found);
    }

private:
    constexpr explicit FindingCode(const FindingKind& kind) : std::string_view(kind.code) {}
};

} // namespace rigkiln

template <>
struct std::formatter<rigkiln::FindingCode> : std::formatter<std::string_view> {};
