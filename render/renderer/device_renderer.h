#pragma once

#include "render/renderer/backend.h"

class QRhi;
class QRhiTexture;

namespace rigkiln {
namespace gpu {
class Device;
}

/// Draws off screen on a graphics device. A steady frame creates no resource.
class DeviceRenderer final : public Renderer {
public:
    [[nodiscard]] static Result<std::unique_ptr<Renderer>> create(std::shared_ptr<QRhi> rhi, DeviceOptions options);

    /// Call `create` instead of this constructor.
    DeviceRenderer(std::shared_ptr<QRhi> rhi, DeviceOptions options);
    ~DeviceRenderer() override;

    [[nodiscard]] std::string deviceName() const override;
    [[nodiscard]] std::string driverVersion() const override;
    [[nodiscard]] bool scattersOnScreen() const override;
    [[nodiscard]] RenderStatus status() const override;
    [[nodiscard]] Result<QImage> render(const Frame& frame) override;
    [[nodiscard]] Result<std::vector<PosedMesh>> poseInstances(const Frame& frame,
                                                               std::span<const int> instances) override;
    [[nodiscard]] Result<Capture> capture(const Frame& frame) override;
    [[nodiscard]] Result<std::vector<glm::vec3>> particles(const Frame& frame) override;

    /// Draws, and leaves the picture on the device for a Presenter.
    [[nodiscard]] Result<> draw(const Frame& frame);
    /// The last picture on the device, or null if there is none.
    [[nodiscard]] QRhiTexture* picture() const;
    /// Reads the last picture back. It is null if there is none.
    [[nodiscard]] Result<QImage> readPicture();
    [[nodiscard]] bool isLost() const;
    /// Does what `render` does, without reading the picture back. It is for benchmarks.
    [[nodiscard]] Result<> drawAndWait(const Frame& frame);
    /// The device, for benchmarks and tests of single passes.
    [[nodiscard]] gpu::Device& device() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace rigkiln
