#pragma once

#include "render/passes/scene_passes.h"

namespace rigkiln::gpu {

/// Keeps on a device what the last frame needed, and draws the next. Failures are rejections.
class FrameDrawer {
public:
    /// Holds on to the device.
    explicit FrameDrawer(Device& device) : device_(device) {}

    /// Brings the model and any crowd up to `frame`. Call it before any of the others, which take the same frame.
    void prepare(const Frame& frame);

    /// The picture as RGBX8888, or for a transparent frame as RGBA8888.
    [[nodiscard]] QImage draw(const Frame& frame);
    /// Draws, and leaves the picture on the device. Returns it.
    QRhiTexture* drawOnDevice(const Frame& frame);
    /// The last picture, with its top in row 0. It is null if `prepare` has since been given another model or crowd.
    [[nodiscard]] QRhiTexture* picture() const { return passes_ ? passes_->result() : nullptr; }
    /// Reads the last picture back, which there must be.
    [[nodiscard]] QImage readPicture();
    /// Draws, and reads only the first pixel back: some drivers return before the work is done, unless it is asked for.
    QRgb drawAndWait(const Frame& frame);
    /// Fills the stages from coverage to skin, for a frame of one sample a pixel.
    void capture(const Frame& frame, Capture& into);
    [[nodiscard]] std::vector<PosedMesh> readPose(const Frame& frame, std::span<const int> instances);
    [[nodiscard]] std::vector<glm::vec3> readParticles(const Frame& frame);

    [[nodiscard]] float loaded() const { return model_ ? model_->loaded() : 1; }
    [[nodiscard]] std::optional<CrowdStatistics> statistics() const;

private:
    void choosePasses(const Frame& frame);
    /// Readies the passes, and returns what records them.
    [[nodiscard]] Recording begin(const Frame& frame);
    /// Reads the picture back, once `record` has run.
    [[nodiscard]] QImage read(const Recording& record);

    Device& device_;
    std::optional<Model> model_;
    std::optional<DeviceCrowd> crowd_;
    std::optional<ScenePasses> passes_;
    bool isTransparent_ = false; ///< Whether the last picture is.
};

} // namespace rigkiln::gpu
