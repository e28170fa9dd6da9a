#pragma once

#include "core/deform/deform.h"
#include "core/scene/frame.h"

namespace rigkiln {

/// The widest and tallest picture, in pixels.
inline constexpr int maxPictureSize = 8192;

/// Turns frames into pictures, on the CPU or on a device. Use one from a single thread.
class Renderer {
public:
    Renderer() = default;
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    virtual ~Renderer() = default;

    /// The processor or the graphics card, for people to read.
    [[nodiscard]] virtual std::string deviceName() const = 0;

    /// The picture in sRGB, as RGBX8888.
    [[nodiscard]] virtual Result<QImage> render(const Frame& frame) = 0;

    /// The frame's meshes as this renderer poses them. Of a crowd, its first instance.
    [[nodiscard]] virtual Result<std::vector<PosedMesh>> pose(const Frame& frame) = 0;
};

} // namespace rigkiln
