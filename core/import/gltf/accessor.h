#pragma once

#include "core/import/gltf/document.h"

namespace rigkiln::gltf {

/// An accessor's elements, whatever their storage: strided, sparse, integer or normalised.
class Accessor {
public:
    Accessor(Document& document, const Json& reference);

    [[nodiscard]] int width() const { return width_; } ///< Numbers an element.
    /// Rejects the file unless elements have `width` numbers.
    void require(int width) const;

    [[nodiscard]] std::vector<float> floats() const;
    [[nodiscard]] std::vector<std::uint32_t> indices() const;

    /// Scales stored integers to -1..1 or 0..1, if the accessor says that they are normalised.
    void normalise(std::vector<float>& values) const;

private:
    template <class T>
    [[nodiscard]] std::vector<T> read() const;

    Document& document_;
    const Json& description_;
    int componentType_;
    int width_;
};

} // namespace rigkiln::gltf
