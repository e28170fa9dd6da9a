#include "core/assets/formats/gltf/accessor.h"

#include "core/assets/formats/gltf/constants.h"
#include "core/assets/rig/rig.h"
#include "core/base/reject.h"

#include <QtEndian>

namespace rigkiln::gltf {
namespace {

int widthOf(const Json& type) {
    const std::string name = type.text();
    for (const auto& [known, width] : {std::pair{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}) {
        if (name == known) {
            return width;
        }
    }
    reject("{} is {}, which nothing in a rig can be", type.place(), name);
}

/// Elements in a buffer view.
struct Run {
    const Json& source; ///< Has "bufferView" and perhaps "byteOffset".
    std::int64_t count;
    int width;
};

template <class Stored, class T>
std::vector<T> copyAs(Document& document, const Run& run) {
    const Json viewIndex = run.source["bufferView"];
    const QByteArrayView bytes = document.view(viewIndex);
    const std::int64_t size = run.width * std::int64_t{sizeof(Stored)};
    const std::int64_t givenStride = document.follow("bufferViews", viewIndex)["byteStride"].integerOr(0, 0, 65536);
    const std::int64_t stride = givenStride == 0 ? size : givenStride;
    const std::int64_t offset = run.source["byteOffset"].integerOr(0, 0, std::numeric_limits<std::uint32_t>::max());
    if (stride < size) {
        reject("{} has elements of {} bytes, which overlap at a stride of {}", run.source.place(), size, stride);
    }
    if (run.count > 0 && offset + (run.count - 1) * stride + size > bytes.size()) {
        reject("{} claims {} elements, more than its buffer view of {} bytes holds", run.source.place(), run.count,
               bytes.size());
    }
    std::vector<T> values(run.count * run.width);
    for (std::int64_t i = 0; i < run.count; ++i) {
        for (int k = 0; k < run.width; ++k) {
            const char* at = bytes.data() + offset + i * stride + k * sizeof(Stored);
            values[i * run.width + k] = static_cast<T>(qFromLittleEndian<Stored>(at));
        }
    }
    return values;
}

template <class T>
std::vector<T> copy(Document& document, const Run& run, std::int64_t componentType) {
    switch (componentType) {
    case UnsignedByte:
        return copyAs<std::uint8_t, T>(document, run);
    case UnsignedShort:
        return copyAs<std::uint16_t, T>(document, run);
    case UnsignedInt:
        return copyAs<std::uint32_t, T>(document, run);
    default:
        break;
    }
    if constexpr (std::is_floating_point_v<T>) {
        switch (componentType) {
        case Byte:
            return copyAs<std::int8_t, T>(document, run);
        case Short:
            return copyAs<std::int16_t, T>(document, run);
        case Float:
            return copyAs<float, T>(document, run);
        default:
            break;
        }
    }
    reject("{} cannot have component type {}", run.source.place(), componentType);
}

} // namespace

Accessor::Accessor(Document& document, const Json& reference)
    : document_(document), description_(document.follow("accessors", reference)),
      componentType_(static_cast<int>(description_["componentType"].integer())), width_(widthOf(description_["type"])) {
}

void Accessor::require(int width) const {
    if (width_ != width) {
        reject("{} has {} numbers an element where {} are needed", description_.place(), width_, width);
    }
}

std::int64_t Accessor::storedCount() const {
    return description_["bufferView"].present() ? count() : description_["sparse"]["count"].integerOr(0, 0, count());
}

template <class T>
std::pair<std::vector<std::uint32_t>, std::vector<T>> Accessor::readSparse() const {
    const Json sparse = description_["sparse"];
    if (!sparse.present()) {
        return {};
    }
    const std::int64_t elements = count();
    const std::int64_t changes = sparse["count"].integer(0, elements);
    const Json places = sparse["indices"];
    auto indices = copy<std::uint32_t>(document_, {places, changes, 1}, places["componentType"].integer());
    for (const std::uint32_t index : indices) {
        if (index >= elements) {
            reject("{} changes element {} of {}", sparse.place(), index, elements);
        }
    }
    return {std::move(indices), copy<T>(document_, {sparse["values"], changes, width_}, componentType_)};
}

template <class T>
std::vector<T> Accessor::read() const {
    // With no view, only the vertex limit bounds what the count makes us allocate.
    const bool stored = description_["bufferView"].present();
    const std::int64_t count = stored ? description_["count"].integer() : description_["count"].integer(0, maxVertices);
    std::vector<T> values =
        stored ? copy<T>(document_, {description_, count, width_}, componentType_) : std::vector<T>(count * width_);

    const auto [indices, changed] = readSparse<T>();
    for (std::size_t i = 0; i < indices.size(); ++i) {
        std::copy_n(&changed[i * width_], width_, &values[std::size_t{indices[i]} * width_]);
    }
    return values;
}

std::vector<std::pair<std::uint32_t, glm::vec3>> Accessor::nonZeroVectors() const {
    require(3);
    const bool isDense = description_["bufferView"].present();
    auto [indices, values] = isDense ? std::pair(std::vector<std::uint32_t>(), read<float>()) : readSparse<float>();
    normalise(values);
    std::vector<std::pair<std::uint32_t, glm::vec3>> vectors;
    for (std::uint32_t i = 0; i < values.size() / 3; ++i) {
        const float* const numbers = &values[std::size_t{3} * i];
        if (const glm::vec3 value(numbers[0], numbers[1], numbers[2]); value != glm::vec3(0)) {
            vectors.emplace_back(isDense ? i : indices[i], value);
        }
    }
    return vectors;
}

std::vector<float> Accessor::floats() const {
    std::vector<float> values = read<float>();
    normalise(values);
    return values;
}

std::vector<std::uint32_t> Accessor::indices() const {
    require(1);
    return read<std::uint32_t>();
}

void Accessor::normalise(std::vector<float>& values) const {
    if (componentType_ == Float || !description_["normalized"].flagOr(false)) {
        return;
    }
    static const std::map<int, float> largest{
        {Byte, 127.0f}, {UnsignedByte, 255.0f}, {Short, 32767.0f}, {UnsignedShort, 65535.0f}};
    const auto scale = largest.find(componentType_);
    if (scale == largest.end()) {
        reject("{} cannot be normalised: its component type is {}", description_.place(), componentType_);
    }
    for (float& value : values) {
        value = std::max(value / scale->second, -1.0f);
    }
}

} // namespace rigkiln::gltf
