#pragma once

#include "core/deform/deform.h"
#include "core/scene/frame.h"

namespace rigkiln {

/// The widest and tallest picture, in pixels.
inline constexpr int maxPictureSize = 8192;

/// How the last frame went.
struct RenderStatus {
    int resourcesCreated = 0;      ///< Buffers, textures, binding sets, pipelines and targets: none in a steady frame.
    std::size_t bytesUploaded = 0; ///< Into vertex, index and storage buffers.
    float loaded = 1;           ///< The share of the meshes' data on the device; under 1 only in a progressive frame.
    bool preIntegrated = false; ///< Skin was, though the frame asked for screen-space scattering.
    std::string notice;         ///< What the device cannot do, and what is done instead.
};

/// Turns frames into pictures, on the CPU or on a device. Use one from a single thread.
class Renderer {
public:
    Renderer() = default;
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    virtual ~Renderer() = default;

    /// The processor or the graphics card, for people to read.
    [[nodiscard]] virtual std::string deviceName() const = 0;

    [[nodiscard]] virtual RenderStatus status() const { return {}; }

    /// The picture in sRGB, as RGBX8888.
    [[nodiscard]] virtual Result<QImage> render(const Frame& frame) = 0;

    /// The frame's meshes as this renderer poses them. Of a crowd, its first instance.
    [[nodiscard]] virtual Result<std::vector<PosedMesh>> pose(const Frame& frame) = 0;

    /// The frame's cloth particles as this renderer simulates them, relative to the cloth's origin.
    [[nodiscard]] virtual Result<std::vector<glm::vec3>> particles(const Frame& frame) = 0;
};

} // namespace rigkiln
