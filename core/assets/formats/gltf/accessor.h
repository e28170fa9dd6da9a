#pragma once

#include "core/assets/formats/gltf/document.h"

namespace rigkiln::gltf {

/// An accessor's elements, whatever their storage: strided, sparse, integer or normalised.
class Accessor {
public:
    Accessor(Document& document, const Json& reference);

    [[nodiscard]] int width() const { return width_; } ///< The count of numbers in one element.
    [[nodiscard]] std::int64_t count() const { return description_["count"].integer(); } ///< The number of elements.
    /// The elements that the file stores. Any others are zero.
    [[nodiscard]] std::int64_t storedCount() const;
    /// Rejects the file unless elements have `width` numbers.
    void require(int width) const;

    [[nodiscard]] std::vector<float> floats() const;
    [[nodiscard]] std::vector<std::uint32_t> indices() const;
    /// The elements that are not zero, with their indices. It takes no time or memory for elements that are not stored.
    [[nodiscard]] std::vector<std::pair<std::uint32_t, glm::vec3>> nonZeroVectors() const;

    /// Scales stored integers to -1..1 or 0..1, if the accessor says that they are normalised.
    void normalise(std::vector<float>& values) const;

private:
    template <class T>
    [[nodiscard]] std::vector<T> read() const;
    /// The indices of the elements that a sparse accessor overrides, and their values.
    template <class T>
    [[nodiscard]] std::pair<std::vector<std::uint32_t>, std::vector<T>> readSparse() const;

    Document& document_;
    const Json& description_;
    int componentType_;
    int width_;
};

} // namespace rigkiln::gltf
