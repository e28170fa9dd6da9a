#pragma once

#include "core/baking/measure/error_meter.h"
#include "core/base/ownership.h"

#include <QJsonObject>

namespace rigkiln {

struct PageFiles {
    std::vector<FileRecord> textures; ///< The file of each stream. Packed normals name the positions' file.
    std::vector<glm::vec3> probes;    ///< The values of the page's probes; see probes.h.
};

struct LodFile {
    FileRecord file;
    int triangles = 0;
    float error = 0; ///< The largest distance from the full mesh in any frame, in world units.
};

/// One of the rig's meshes, within a mesh file that has them merged.
struct MeshPart {
    std::string name;
    int primitive = 0; ///< Each primitive has its parts one after another, in the rig's order.
    int vertices = 0;
    int triangles = 0;
};

/// An image of the materials, as a file of its own.
struct MapFile {
    FileRecord file;
    Texture sampling; ///< How it is sampled. This has no name or image.
};

/// What a bake was made from.
struct Origin {
    SourceId source;
    std::string fingerprint; ///< A digest of the rig, the settings and the program's version.
};

/// How much of its rig a bake was meant to hold, so that a rig that has grown since can be told from a part left out.
struct Coverage {
    bool allClips = false;
    bool allMeshes = false;
    std::vector<std::string> cutClips; ///< The clips of which only a range was baked.
};

/// What a bake's JSON file says; docs/bake-format.md describes it.
struct Manifest {
    /// A bake is written as the lowest version whose readers can play it.
    static constexpr int version = 3;

    std::string name;
    Origin origin;
    VatDescriptor descriptor;
    FileRecord mesh;

    int lookupSet = 1;           ///< The mesh's UV set that holds the lookups, counted from 0.
    std::vector<MeshPart> parts; ///< It is empty unless the meshes are merged.
    // These two are empty unless the mesh's format or the target needs the materials apart from the mesh.
    std::vector<Material> materials;
    std::vector<MapFile> maps;
    bool hasDemo = false;
    std::vector<glm::vec3> meshProbes; ///< The positions from takeMeshProbes; see probes.h.
    std::vector<PageFiles> pages;
    FileRecord weights; ///< The table of bone weights; only with weighted bones.
    FileRecord tracks;  ///< The file of root motion and sockets.
    FileRecord sidecar; ///< A description in the target's own format, if it has one.
    std::vector<LodFile> lods;
    std::vector<FileRecord>
        decoder; ///< The target's files, which the bakes in a folder share. `files` leaves them out.
    std::optional<Coverage> coverage;   ///< Rigkiln 0.1.0 did not record it.
    bool edited = false;                ///< The manifest's own file is not as the bake wrote it.
    std::vector<std::string> wrongKeys; ///< The keys for engines that are missing, or that the other keys contradict.
    std::vector<ClipError> errors;      ///< Each clip's error, without curves, if the bake was verified.

    [[nodiscard]] MeshFormat meshFormat() const {
        return mesh.name.ends_with(".fbx") ? MeshFormat::Fbx : MeshFormat::Glb;
    }
    /// Lists every file once, the mesh first.
    [[nodiscard]] std::vector<FileRecord> files() const;
    /// The total size of the files on disk, in bytes.
    [[nodiscard]] std::int64_t bytes() const;
    /// Sets the size and the checksum of each file from its copy in `folder`.
    void measureFiles(const Path& folder);
    /// The names of the files in `folder` that no longer match their records.
    [[nodiscard]] std::vector<std::string> changedFiles(const Path& folder) const;
};

/// Where the manifest of a rig's bake goes.
[[nodiscard]] Path manifestPath(const Path& folder, const std::string& rigName);

/// A manifest with the names that the descriptor's preset gives its files.
[[nodiscard]] Manifest nameFiles(const std::string& name, VatDescriptor descriptor, MeshFormat format, int lods,
                                 bool tracks);
/// The name of the file that holds one of a bake's images for materials.
[[nodiscard]] std::string mapName(const std::string& bake, std::size_t index, bool isJpeg);

[[nodiscard]] QJsonObject toJson(const Manifest& manifest);
[[nodiscard]] Result<Manifest> readManifest(const Path& file);

/// Whether the file is named as a manifest is.
[[nodiscard]] bool isManifestName(const Path& file);

} // namespace rigkiln
