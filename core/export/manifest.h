#pragma once

#include "core/base/files.h"
#include "core/vat/accuracy.h"
#include <QJsonObject>

namespace rigkiln {

/// A file of a bake, beside its manifest.
struct BakedFile {
    std::string name; ///< Empty where the bake has no such file.
    std::int64_t bytes = 0;
    std::uint32_t crc32 = 0;

    /// As the file now is in `folder`; with no bytes if it is not there.
    [[nodiscard]] BakedFile measured(const Path& folder) const;

    bool operator==(const BakedFile&) const = default;
};

struct PageFiles {
    std::vector<BakedFile> textures; ///< By stream. Packed normals name the positions' file.
    std::vector<glm::vec3> probes;   ///< See probes.h.
};

struct LodFile {
    BakedFile file;
    int triangles = 0;
    float error = 0; ///< From the full mesh, at worst over the animation.
};

/// What a bake was made from.
struct Origin {
    std::string source;      ///< The file's name, without its folder.
    std::string fingerprint; ///< Of the rig, the settings and the program.
};

/// What a bake's JSON file says; docs/bake-format.md describes it.
struct Manifest {
    static constexpr int version = 1;

    std::string name;
    Origin origin;
    VatShape shape;
    BakedFile mesh;

    std::vector<glm::vec3> meshProbes; ///< See probes.h.
    std::vector<PageFiles> pages;
    BakedFile weights;   ///< For weighted bones.
    BakedFile tracks;    ///< Root motion and sockets.
    BakedFile remapInfo; ///< OpenVAT's own description.
    std::vector<LodFile> lods;
    bool edited = false;           ///< Its own file is not as the bake wrote it.
    std::vector<ClipError> errors; ///< For each clip, if the bake was verified. Curves are not kept.

    /// Every file once, the mesh first.
    [[nodiscard]] std::vector<BakedFile> files() const;
    /// Their size on disk.
    [[nodiscard]] std::int64_t bytes() const;
    /// Sets the size and the checksum of each from `folder`.
    void measureFiles(const Path& folder);
    /// The names of those that are no longer so.
    [[nodiscard]] std::vector<std::string> changedFiles(const Path& folder) const;
};

/// Where the manifest of a rig's bake goes.
[[nodiscard]] Path manifestPath(const Path& folder, const std::string& rigName);

/// A manifest with the names that the shape's preset gives its files.
[[nodiscard]] Manifest nameFiles(const std::string& name, VatShape shape, int lods, bool tracks);

[[nodiscard]] QJsonObject toJson(const Manifest& manifest);
[[nodiscard]] Result<Manifest> readManifest(const Path& file);

} // namespace rigkiln
