#include "core/assets/rig/serial.h"

#include "core/base/bytes.h"
#include "core/base/digest.h"

namespace rigkiln {

namespace {

// Each of these binds every member by name, so that a new one fails to compile until it is counted.

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

auto membersOf(Is<Node> auto& node) {
    auto& [name, parent, rest, matrix] = node;
    return std::tie(name, parent, rest, matrix);
}

auto membersOf(Is<MorphTarget> auto& target) {
    auto& [name, restWeight] = target;
    return std::tie(name, restWeight);
}

auto membersOf(Is<Mesh> auto& mesh) {
    // No imported mesh has tangents for normals, or lookups. Its particles show in its vertices.
    auto& [name, node, material, rigid, isHidden, areTangents, indices, positions, normals, tangents, uvs, furtherUvs,
           lookups, colours, alphas, joints, influences, points, dualWeight, dualMask, targets, deltas, pointNumbers,
           topology, particles] = mesh;
    return std::tie(name, node, material, rigid, isHidden, indices, positions, normals, tangents, uvs, furtherUvs,
                    colours, alphas, joints, influences.first, influences.items, points, dualWeight, dualMask, targets,
                    deltas.first, deltas.items, pointNumbers, topology);
}

auto membersOf(Is<Material> auto& material) {
    auto& [name, colour, emissive, metallic, roughness, normalScale, cutoff, isBlended, occlusion, doubleSided, isUnlit,
           colourMap, surfaceMap, normalMap, emissiveMap, occlusionMap, emissiveUvs, occlusionUvs, skin] = material;
    return std::tie(name, colour, emissive, metallic, roughness, normalScale, cutoff, isBlended, occlusion, doubleSided,
                    isUnlit, colourMap, surfaceMap, normalMap, emissiveMap, occlusionMap, emissiveUvs, occlusionUvs,
                    skin);
}

auto membersOf(Is<Texture> auto& texture) {
    auto& [name, encoded, srgb, nearest, wrapU, wrapV] = texture;
    return std::tie(name, encoded, srgb, nearest, wrapU, wrapV);
}

auto membersOf(Is<Channel> auto& channel) {
    auto& [target, property, interpolation, width, times, values] = channel;
    return std::tie(target, property, interpolation, width, times, values);
}

/// Its caches are in files, and never pass between processes.
auto membersOf(Is<Clip> auto& clip) {
    auto& [name, duration, channels, start, caches, sampleTimes, lacksRate] = clip;
    return std::tie(name, duration, channels, start, sampleTimes, lacksRate);
}

auto membersOf(Is<Finding> auto& finding) {
    auto& [code, message, location] = finding;
    return std::tie(code, message, location);
}

auto membersOf(Is<SpringBone> auto& bone) {
    auto& [node, tail, gravity, stiffness, drag, radius, centre, colliders] = bone;
    return std::tie(node, tail, gravity, stiffness, drag, radius, centre, colliders);
}
/// The rig's files are left out, since they are no part of its content.
auto membersOf(Is<Rig> auto& rig) {
    auto& [name, nodes, meshes, materials, textures, clips, constraints, springBones, findings, fileUnit, fileUp,
           files] = rig;
    return std::tie(name, nodes, meshes, materials, textures, clips, constraints, springBones, findings, fileUnit,
                    fileUp);
}

/// A type whose bytes are all that there is to it, with no padding.
template <class T>
concept Flat =
    std::is_trivially_copyable_v<T> && !std::same_as<T, FindingCode> && !requires(T value) { value.has_value(); };

template <class T>
void write(const T& value, const std::function<void(std::string_view)>& take) {
    if constexpr (Flat<T>) {
        take({reinterpret_cast<const char*>(&value), sizeof(value)});
    } else if constexpr (requires { value.has_value(); }) {
        write(value.has_value(), take);
        write(value.value_or(typename T::value_type()), take);
    } else if constexpr (std::ranges::range<T>) {
        write(static_cast<std::uint64_t>(value.size()), take);
        if constexpr (Flat<typename T::value_type>) {
            take({reinterpret_cast<const char*>(value.data()), value.size() * sizeof(typename T::value_type)});
        } else {
            std::ranges::for_each(value, [&](const auto& item) { write(item, take); });
        }
    } else {
        std::apply([&](const auto&... members) { (write(members, take), ...); }, membersOf(value));
    }
}

template <class T>
void read(T& value, ByteReader& in) {
    if constexpr (Flat<T>) {
        value = in.read<T>();
    } else if constexpr (std::same_as<T, FindingCode>) {
        value = FindingCode::find(in.take(in.read<std::uint64_t>(), 1)).value_or(FindingCode());
    } else if constexpr (requires { value.has_value(); }) {
        const bool isSet = in.read<std::uint8_t>() != 0;
        const auto held = in.read<typename T::value_type>();
        value = isSet ? T(held) : T();
    } else if constexpr (std::ranges::range<T>) {
        const auto count = in.read<std::uint64_t>();
        if constexpr (Flat<typename T::value_type>) {
            const std::string_view bytes = in.take(count, sizeof(typename T::value_type));
            value.resize(count);
            std::ranges::copy(bytes, reinterpret_cast<char*>(value.data()));
        } else {
            for (std::uint64_t i = 0; i < count; ++i) {
                read(value.emplace_back(), in);
            }
        }
    } else {
        std::apply([&](auto&... members) { (read(members, in), ...); }, membersOf(value));
    }
}

} // namespace

void serialise(const Rig& rig, const std::function<void(std::string_view)>& take) {
    write(rig, take);
    write(rig.files, take);
}

Rig deserialise(std::string_view bytes) {
    Rig rig;
    ByteReader in(bytes);
    read(rig, in);
    read(rig.files, in);
    return rig;
}

std::string digestOf(const Rig& rig) {
    Digest digest;
    write(rig, [&](std::string_view bytes) { digest.add(bytes); });
    for (const Clip& clip : rig.clips) {
        for (const CacheChannel& channel : clip.caches) {
            digest.add(formatted("{} {} {} {}", channel.cache->digest(), channel.mesh, channel.start, channel.speed));
        }
    }
    return digest.text();
}

} // namespace rigkiln
