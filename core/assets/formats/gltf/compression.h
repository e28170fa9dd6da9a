#pragma once

#include "core/base/json.h"

#include <memory>

namespace draco {
class Mesh;
}

namespace rigkiln::gltf {

/// The bytes of a buffer view from its meshopt extension object and the packed data.
[[nodiscard]] QByteArray decodeMeshopt(const Json& extension, QByteArrayView packed);

/// A primitive that was compressed with Draco.
class DracoMesh {
public:
    DracoMesh(const Json& extension, QByteArrayView packed);
    ~DracoMesh();

    [[nodiscard]] std::vector<std::uint32_t> indices() const;
    /// An attribute's values as stored, `width` numbers a vertex, with integers unscaled. `id` is from the
    /// extension's "attributes".
    [[nodiscard]] std::vector<float> attribute(const Json& id, int width) const;

private:
    std::unique_ptr<draco::Mesh> mesh_;
};

} // namespace rigkiln::gltf
