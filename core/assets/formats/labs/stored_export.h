#pragma once

#include "core/assets/formats/labs/layout.h"
#include "core/assets/image/float_image.h"
#include "core/assets/rig/rig.h"

namespace rigkiln::labs {

/// Whether the file is named as the description of a Labs export is.
[[nodiscard]] bool isDataFile(const Path& file);

/// The description of the export that a mesh or a texture belongs to, if there is one.
[[nodiscard]] std::optional<Path> dataFileOf(const Path& member);

/// The files of a Labs export in memory. Its functions decode texels as Labs' shaders do, into our axes and unit.
struct StoredExport {
    /// Finds the other files beside `dataFile`, or in Houdini's folders geo and tex. It rejects (see reject.h) files
    /// that cannot be played.
    explicit StoredExport(const Path& dataFile);

    /// The texel that a vertex has in a frame, in all textures but a fluid's lookup. The frame after the last is the
    /// first.
    [[nodiscard]] glm::ivec2 texelOf(const Mesh& part, std::size_t vertex, int frame) const;
    /// Where a vertex's lookup lies in the first frame, in texels.
    [[nodiscard]] glm::vec2 lookupOf(const Mesh& part, std::size_t vertex) const;

    /// A position, or in soft mode an offset from the mesh.
    [[nodiscard]] glm::vec3 position(glm::ivec2 texel) const;
    /// The four numbers of the rotation's texel, the first three in our axes.
    [[nodiscard]] glm::vec4 rotation(glm::ivec2 texel) const;
    [[nodiscard]] glm::vec3 colour(glm::ivec2 texel) const;
    [[nodiscard]] bool hasRotations() const { return rotations.channels() > 0; }
    /// Whether any texel of the colours is other than white.
    [[nodiscard]] bool hasColours() const;

    /// Whether the last frame leads into the first as any other leads into the next.
    [[nodiscard]] bool loops() const;

    /// The part of a clip that an export was made of. Only our own exports record it.
    struct Origin {
        std::string clip;
        float from = 0; ///< In seconds, as is `to`.
        float to = 0;
        bool closed = false; ///< It was bent to end as it starts.
        bool loops = false;  ///< It was baked as a loop, which changes how its cloth moves.
    };

    std::optional<Origin> origin;
    std::string name;
    std::vector<Path> files;
    Mode mode = Mode::Soft;
    const AxisSystem* axes = nullptr;
    float unit = 1; ///< The textures' units in one of the mesh's.
    Box bounds;     ///< In our axes and unit, with its fractions.
    HiddenData hidden;
    float fps = 0;
    int rowsPerFrame = 1;
    int frameCount = 0;
    int statedFrames = 0;      ///< The number of frames that the description gives, or 0.
    bool hasEightBits = false; ///< The positions are a PNG.
    Rig mesh;                  ///< It is in the world, and lacks the triangles that mark the bounds.
    FloatImage positions;
    FloatImage finePositions;
    FloatImage rotations;
    FloatImage colours;
    FloatImage lookups;

private:
    void readTextures(const Path& dataFile);
    /// Returns the box around the markers.
    Box readMesh(const Path& dataFile);
    [[nodiscard]] Mode guessMode() const;
    void countFrames();
    [[nodiscard]] const FloatImage& addressed() const { return mode == Mode::Fluid ? lookups : positions; }
};

} // namespace rigkiln::labs
