#pragma once

#include "core/base/files.h"
#include "core/vat/vat.h"

#include <QJsonObject>

namespace rigkiln {

/// A file of a bake, beside its manifest.
struct BakedFile {
    std::string name;
    std::int64_t bytes = 0;

    bool operator==(const BakedFile&) const = default;
};

/// What a bake's JSON file says; docs/bake-format.md describes it.
struct Manifest {
    static constexpr int version = 1;

    std::string name;
    VatShape shape;
    BakedFile mesh;
    std::vector<std::vector<BakedFile>> textures; ///< By page, then by stream.

    /// The mesh and all textures.
    [[nodiscard]] std::vector<BakedFile> files() const;
    /// Their size on disk.
    [[nodiscard]] std::int64_t bytes() const;

    bool operator==(const Manifest&) const = default;
};

[[nodiscard]] QJsonObject toJson(const Manifest& manifest);
[[nodiscard]] Result<Manifest> readManifest(const Path& file);

} // namespace rigkiln
