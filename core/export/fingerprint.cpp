#include "core/export/fingerprint.h"

#include <libdeflate.h>

#include <format>

namespace rigkiln {

namespace {

/// Each `add` binds every member by name, so that a new one fails to compile until it is counted.
class Digest {
public:
    [[nodiscard]] std::string text() const { return std::format("{:08x}{:08x}", crc_, adler_); }

    void all(const auto&... values) { (add(values), ...); }

private:
    void addBytes(const void* bytes, std::size_t count) {
        if (count > 0) {
            crc_ = libdeflate_crc32(crc_, bytes, count);
            adler_ = libdeflate_adler32(adler_, bytes, count);
        }
    }

    /// For values with no padding.
    template <class T>
        requires std::is_trivially_copyable_v<T> && (!std::ranges::range<T>)
    void add(const T& value) {
        addBytes(&value, sizeof(value));
    }

    template <std::ranges::contiguous_range Range>
    void add(const Range& values) {
        using Value = std::ranges::range_value_t<Range>;
        add(std::uint64_t{std::ranges::size(values) * sizeof(Value)});
        if constexpr (std::is_trivially_copyable_v<Value>) {
            addBytes(std::ranges::data(values), std::ranges::size(values) * sizeof(Value));
        } else {
            for (const Value& value : values) {
                add(value);
            }
        }
    }

    void add(const Node& node) {
        const auto& [name, parent, rest, matrix] = node;
        all(name, parent, rest, matrix.value_or(glm::mat4(0)));
    }

    void add(const MorphTarget& target) {
        const auto& [name, restWeight] = target;
        all(name, restWeight);
    }

    void add(const Mesh& mesh) {
        const auto& [name, node, material, rigid, indices, positions, normals, tangents, uvs, secondUvs, colours,
                     joints, influences, points, dualShare, morphTargets, morphDeltas] = mesh;
        all(name, node, material, rigid, indices, positions, normals, tangents, uvs, secondUvs, colours, joints,
            influences.first, influences.items, points, dualShare, morphTargets, morphDeltas.first, morphDeltas.items);
    }

    void add(const Material& material) {
        // A bake does not hold `skin`.
        const auto& [name, colour, emissive, metallic, roughness, normalScale, cutoff, doubleSided, colourMap,
                     surfaceMap, normalMap, emissiveMap, skin] = material;
        all(name, colour, emissive, metallic, roughness, normalScale, cutoff, doubleSided, colourMap, surfaceMap,
            normalMap, emissiveMap);
    }

    void add(const Texture& texture) {
        const auto& [name, encoded, srgb, nearest, wrapU, wrapV] = texture;
        all(name, encoded, srgb, nearest, wrapU, wrapV);
    }

    void add(const Channel& channel) {
        const auto& [target, property, interpolation, width, times, values] = channel;
        all(target, property, interpolation, width, times, values);
    }

    void add(const Clip& clip) {
        const auto& [name, duration, channels] = clip;
        all(name, duration, channels);
    }

    std::uint32_t crc_ = 0;
    std::uint32_t adler_ = 1;
};

} // namespace

std::string fingerprintOf(const Rig& rig, QByteArrayView settings) {
    const auto& [name, nodes, meshes, materials, textures, clips, findings, fileUnit, fileUp] = rig;
    Digest digest;
    digest.all(name, nodes, meshes, materials, textures, clips, settings);
    return digest.text();
}

} // namespace rigkiln
