#include "core/documents/compare/packed_capture.h"

#include "core/base/digest.h"
#include "core/base/parallel.h"
#include "core/base/reject.h"
#include "core/documents/compare/plane_coder.h"

#include <bit>
#include <cstring>
#include <numbers>

namespace rigkiln {
namespace {

/// A block starts with the CRC-32 of the rest, and then this.
struct BlockHeader {
    glm::ivec2 size{0};
    std::uint32_t planeCount = 0; ///< It is 0 for a stage that was not captured.
    float step = 0;               ///< What a plane's whole numbers count. If it is 0, they are the bits of floats.
    float rounding = 0;           ///< The stage's entry in Capture::rounding.
    float nearest = 0;            ///< For rounded depths, the depth that their logarithms are relative to.
};

/// One stage as whole numbers.
struct Block {
    BlockHeader header;
    std::vector<Plane> planes;
};

enum BlockName : std::uint8_t { Ids, Colours, Depths, UnitNormals, Motions, Shadows, Skins, Ties };
constexpr std::array blockNames{"ids", "colour", "depths", "normals", "motion", "shadow", "skin", "ties"};
using Blocks = std::array<Block, blockNames.size()>;

/// Some stages are compared only where a mesh covers the pixel, and so are stored only there.
PlaneLayout layoutOf(std::size_t name, const BlockHeader& header, std::span<const std::uint8_t> covered) {
    const bool isOfMeshes = name == Depths || name == UnitNormals || name == Motions || name == Skins;
    return {static_cast<std::size_t>(header.size.x), static_cast<std::size_t>(header.size.y), header.planeCount,
            isOfMeshes ? covered : std::span<const std::uint8_t>()};
}

std::vector<std::uint8_t> coveredPixels(std::span<const PixelId> ids) {
    return {std::from_range, ids | std::views::transform(&PixelId::covered)};
}

/// Makes planes of the components of `valueAt(pixel)`, which is a vector of whole numbers.
Block wholeNumbers(std::size_t pixels, auto valueAt) {
    Block block{.planes = std::vector(pixels > 0 ? decltype(valueAt(0))::length() : 0, Plane(pixels))};
    for (std::size_t i = 0; i < pixels; ++i) {
        const auto value = valueAt(i);
        for (int component = 0; component < value.length(); ++component) {
            block.planes[component][i] = value[component];
        }
    }
    return block;
}

/// The number of floats in a float or a vector of them.
template <class Value>
constexpr int componentCount = Value::length();
template <>
constexpr int componentCount<float> = 1;

/// Rounds values to multiples of `step`, which moves each by at most `rounding`. If any value is too large for that, or
/// is not a number, all are kept exactly.
template <class Value>
Block rounded(const std::vector<Value>& values, float step, float rounding) {
    using Floats = glm::vec<componentCount<Value>, float>;
    using Integers = glm::vec<Floats::length(), std::int32_t>;
    // A float is precise to a fiftieth of a step at this many steps, and the step is made that much smaller.
    constexpr float maxSteps = 1 << 18;
    step = 1 / std::ceil(1 / (0.96f * step)); // Whole numbers, such as full sunlight, then stay as they are.
    const auto fits = [step](const Value& value) {
        return glm::all(glm::lessThan(glm::abs(Floats(value)), Floats(maxSteps * step)));
    };
    if (!std::isnormal(step) || !std::ranges::all_of(values, fits)) {
        return wholeNumbers(values.size(), [&](std::size_t i) { return std::bit_cast<Integers>(values[i]); });
    }
    Block block =
        wholeNumbers(values.size(), [&](std::size_t i) { return Integers(glm::round(Floats(values[i]) / step)); });
    block.header = {.step = step, .rounding = rounding};
    return block;
}

template <class Value>
std::vector<Value> valuesOf(const Block& block) {
    std::vector<Value> values(block.planes.empty() ? 0 : block.planes[0].size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        std::array<float, componentCount<Value>> components{};
        for (std::size_t c = 0; c < components.size(); ++c) {
            const std::int32_t whole = block.planes[c][i];
            components[c] =
                block.header.step > 0 ? static_cast<float>(whole) * block.header.step : std::bit_cast<float>(whole);
        }
        values[i] = std::bit_cast<Value>(components);
    }
    return values;
}

/// Folds the lower half of an octahedron over the upper, or back. See Cigolle et al., "A Survey of Efficient
/// Representations for Independent Unit Vectors", 2014.
glm::vec2 folded(glm::vec2 point) {
    return {std::copysign(1 - std::abs(point.y), point.x), std::copysign(1 - std::abs(point.x), point.y)};
}

/// Unit normals are stored as two octahedral coordinates, and any others as three exact ones.
Block packedNormals(const Capture& capture, float degrees) {
    std::vector<glm::vec2> flat(capture.normals.size());
    bool areUnit = true;
    for (std::size_t i = 0; i < flat.size(); ++i) {
        if (const glm::vec3 normal = capture.normals[i]; capture.ids[i].covered()) {
            areUnit = areUnit && std::abs(glm::length(normal) - 1) < glm::radians(degrees) / 100;
            flat[i] = glm::vec2(normal) / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
            flat[i] = normal.z < 0 ? folded(flat[i]) : flat[i];
        }
    }
    // Half a step in both coordinates turns a normal by at most 3 / sqrt(2) steps, in radians.
    Block block = areUnit ? rounded(flat, glm::radians(degrees) * std::numbers::sqrt2_v<float> / 3, degrees) : Block();
    return block.header.step > 0 ? block : rounded(capture.normals, 0, 0);
}

std::vector<glm::vec3> normalsOf(const Block& block) {
    if (block.header.step == 0) {
        return valuesOf<glm::vec3>(block);
    }
    std::vector<glm::vec3> normals;
    for (const glm::vec2 flat : valuesOf<glm::vec2>(block)) {
        const float z = 1 - std::abs(flat.x) - std::abs(flat.y);
        normals.push_back(glm::normalize(glm::vec3(z < 0 ? folded(flat) : flat, z)));
    }
    return normals;
}

/// An error in depth counts in widths of a pixel, which grow with the depth, so the logarithm of the depth is rounded.
Block packedDepths(const Capture& capture, float pixelWidths, float focalLength) {
    std::vector<float> logarithms(capture.depths.size());
    float nearest = std::numeric_limits<float>::max();
    for (std::size_t i = 0; i < logarithms.size(); ++i) {
        nearest = capture.ids[i].covered() ? std::min(nearest, capture.depths[i]) : nearest;
    }
    for (std::size_t i = 0; i < logarithms.size(); ++i) {
        logarithms[i] = capture.ids[i].covered() ? std::log(capture.depths[i] / nearest) : 0;
    }
    Block block = rounded(logarithms, 1.9f * pixelWidths / focalLength, pixelWidths);
    block.header.nearest = nearest;
    return block.header.step > 0 ? block : rounded(capture.depths, 0, 0);
}

std::vector<float> depthsOf(const Block& block) {
    std::vector<float> depths = valuesOf<float>(block);
    if (block.header.step > 0) {
        std::ranges::transform(depths, depths.begin(),
                               [&](float logarithm) { return block.header.nearest * std::exp(logarithm); });
    }
    return depths;
}

Block blockOf(BlockName name, const Capture& capture, const Frame& frame, const std::optional<Tolerances>& roundedFor) {
    const auto part = [&](float Tolerances::* tolerance) {
        return roundedFor ? roundingOfTolerance * (*roundedFor).*tolerance : 0;
    };
    switch (name) {
    case Ids:
        return wholeNumbers(capture.ids.size(),
                            [&](std::size_t i) { return glm::ivec2(capture.ids[i].mesh, capture.ids[i].instance); });
    case Colours: // Red and blue mostly follow green, so their differences from it are smoother than they are.
        return wholeNumbers(capture.colour.sizeInBytes() / 4, [&](std::size_t i) {
            const uchar* const rgba = capture.colour.constBits() + 4 * i;
            return glm::ivec4(rgba[1], rgba[0] - rgba[1], rgba[2] - rgba[1], rgba[3]);
        });
    case Depths:
        return packedDepths(capture, part(&Tolerances::depth), frame.focalLength());
    case UnitNormals:
        return packedNormals(capture, part(&Tolerances::normals));
    case Motions:
        return rounded(capture.motion, std::numbers::sqrt2_v<float> * part(&Tolerances::motion),
                       part(&Tolerances::motion));
    case Shadows:
        return rounded(capture.shadow, 2 * part(&Tolerances::shadow), part(&Tolerances::shadow));
    case Skins:
        return frame.hasSkin() ? rounded(capture.skin, 2 * part(&Tolerances::skin), part(&Tolerances::skin)) : Block();
    default:
        return wholeNumbers(capture.ties.size(),
                            [&](std::size_t i) { return glm::vec<1, std::int32_t>(capture.ties[i]); });
    }
}

/// Checks a block, and returns its header. It leaves only the coded planes in `bytes`.
BlockHeader takeHeader(QByteArray& bytes, std::size_t name, glm::ivec2 size) {
    std::uint32_t crc = 0;
    BlockHeader header;
    constexpr qsizetype length = qsizetype{sizeof(crc)} + qsizetype{sizeof(header)};
    std::array<char, length> start{};
    std::copy_n(bytes.cbegin(), std::min(bytes.size(), length), start.begin());
    std::memcpy(&crc, start.data(), sizeof(crc));
    std::memcpy(static_cast<void*>(&header), start.data() + sizeof(crc), sizeof(header));
    const std::array<std::uint32_t, blockNames.size()> planeCounts{2, 4, 1, header.step > 0 ? 2U : 3U, 2, 1, 3, 1};
    if (bytes.size() < length || header.size != size || crc != crc32Of(QByteArrayView(bytes).sliced(sizeof(crc))) ||
        !(header.step >= 0 && header.rounding >= 0) ||
        (header.planeCount != 0 && header.planeCount != planeCounts[name])) {
        reject("its block \"{}\" is damaged", blockNames[name]);
    }
    bytes.remove(0, length);
    return header;
}

QImage colourOf(const Block& block) {
    if (block.planes.empty()) {
        return {};
    }
    QImage image(block.header.size.x, block.header.size.y, QImage::Format_RGBX8888);
    auto* const pixels = reinterpret_cast<glm::u8vec4*>(image.bits());
    for (std::size_t i = 0; i < block.planes[0].size(); ++i) {
        const glm::uvec4 stored(block.planes[0][i], block.planes[1][i], block.planes[2][i], block.planes[3][i]);
        pixels[i] = glm::uvec4(stored[0] + stored[1], stored[0], stored[0] + stored[2], stored[3]);
    }
    return image;
}

} // namespace

std::map<std::string, QByteArray> packPixels(const Capture& capture, const Frame& frame,
                                             const std::optional<Tolerances>& roundedFor) {
    const std::vector<std::uint8_t> covered = coveredPixels(capture.ids);
    std::array<QByteArray, blockNames.size()> packed;
    parallelEach(packed.size(), [&](std::size_t name) {
        auto [header, planes] = blockOf(static_cast<BlockName>(name), capture, frame, roundedFor);
        header.size = frame.size;
        header.planeCount = static_cast<std::uint32_t>(planes.size());
        QByteArray& bytes = packed[name];
        bytes.append(reinterpret_cast<const char*>(&header), sizeof(header));
        bytes.append(QByteArrayView(encodePlanes(std::move(planes), layoutOf(name, header, covered))));
        const std::uint32_t crc = crc32Of(bytes);
        bytes.prepend(reinterpret_cast<const char*>(&crc), sizeof(crc));
    });
    std::map<std::string, QByteArray> named;
    for (std::size_t name = 0; name < packed.size(); ++name) {
        named[blockNames[name]] = packed[name];
    }
    return named;
}

void unpackPixels(const std::function<QByteArray(const std::string& name)>& readBlock, glm::ivec2 size,
                  Capture& capture) {
    Blocks blocks;
    std::array<QByteArray, blockNames.size()> coded;
    for (std::size_t name = 0; name < blocks.size(); ++name) {
        coded[name] = readBlock(blockNames[name]);
        blocks[name].header = takeHeader(coded[name], name, size);
        if (name != Colours && blocks[name].header.planeCount > 0 && blocks[Ids].header.planeCount == 0) {
            reject("its block \"{}\" is damaged", blockNames[Ids]);
        }
    }
    const auto decode = [&](std::size_t name, std::span<const std::uint8_t> covered) {
        const std::span bytes(reinterpret_cast<const std::uint8_t*>(coded[name].constData()), coded[name].size());
        blocks[name].planes = decodePlanes(bytes, layoutOf(name, blocks[name].header, covered));
    };
    decode(Ids, {});
    for (std::size_t i = 0; !blocks[Ids].planes.empty() && i < blocks[Ids].planes[0].size(); ++i) {
        capture.ids.push_back({blocks[Ids].planes[0][i], blocks[Ids].planes[1][i], -1});
    }
    const std::vector<std::uint8_t> covered = coveredPixels(capture.ids);
    parallelEach(blocks.size() - 1, [&](std::size_t i) { decode(i + 1, covered); });
    capture.colour = colourOf(blocks[Colours]);
    capture.depths = depthsOf(blocks[Depths]);
    capture.normals = normalsOf(blocks[UnitNormals]);
    capture.motion = valuesOf<glm::vec2>(blocks[Motions]);
    capture.shadow = valuesOf<float>(blocks[Shadows]);
    capture.skin = valuesOf<glm::vec3>(blocks[Skins]);
    if (!blocks[Ties].planes.empty()) {
        capture.ties.assign_range(blocks[Ties].planes[0] |
                                  std::views::transform([](int bits) { return static_cast<std::uint8_t>(bits); }));
    }
    for (const auto& [name, stage] : {std::pair{Depths, FrameStage::Depth},
                                      {UnitNormals, FrameStage::Normals},
                                      {Motions, FrameStage::Motion},
                                      {Shadows, FrameStage::Shadow},
                                      {Skins, FrameStage::Skin}}) {
        capture.rounding[static_cast<int>(stage)] = blocks[name].header.rounding;
    }
}

} // namespace rigkiln
