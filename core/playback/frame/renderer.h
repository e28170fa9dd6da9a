#pragma once

#include "core/assets/deform/deform.h"
#include "core/playback/frame/capture.h"
#include "core/playback/frame/tiers.h"

namespace rigkiln {

/// How the last frame went.
struct RenderStatus {
    int resourcesCreated = 0; ///< The buffers, textures, binding sets, pipelines and targets made; 0 in a steady frame.
    std::size_t bytesUploaded = 0; ///< The bytes sent to vertex, index and storage buffers.
    float loaded = 1;              ///< The fraction of mesh data on the device; under 1 only if progressive.
    bool lost = false;             ///< The device is gone, and no later frame will work.
    bool preIntegrated = false;    ///< Skin was pre-integrated, though the frame asked for screen space.
    std::string notice;            ///< What the device cannot do, and what is done instead.
    double deviceSeconds = 0;      ///< The time spent waiting for the device, reading back included.
    std::optional<CrowdStatistics> crowd;
};

/// Turns frames into pictures, on the CPU or on a device. Use one from a single thread.
class Renderer : public CaptureSource {
public:
    [[nodiscard]] virtual RenderStatus status() const { return {}; }

    /// The picture in sRGB, as RGBX8888.
    [[nodiscard]] virtual Result<QImage> render(const Frame& frame) = 0;

    /// The meshes of each instance in turn, as this renderer poses them.
    [[nodiscard]] virtual Result<std::vector<PosedMesh>> poseInstances(const Frame& frame,
                                                                       std::span<const int> instances) = 0;
    /// The frame's meshes as this renderer poses them; for a crowd, those of its first instance.
    [[nodiscard]] Result<std::vector<PosedMesh>> pose(const Frame& frame) {
        return poseInstances(frame, std::array{0});
    }

    /// What Capture::vertices holds.
    [[nodiscard]] Result<std::vector<glm::vec3>> sampledVertices(const Frame& frame);
};

} // namespace rigkiln
