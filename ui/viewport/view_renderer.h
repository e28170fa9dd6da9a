#pragma once

#include "ui/viewport/overlays.h"

namespace rigkiln {

/// The work of a view's thread. It draws frames, and either presents them in a window or hands over their pictures.
class ViewRenderer {
public:
    /// With `pacing`, a device's pictures stay on it for a window. Without, they are read back.
    ViewRenderer(std::unique_ptr<Renderer> renderer, std::optional<Presenter::Pacing> pacing);

    [[nodiscard]] const DrawnFrame& drawn() const { return drawn_; }
    [[nodiscard]] bool presents() const { return pacing_.has_value(); }
    [[nodiscard]] bool isLost() const { return device_ != nullptr && device_->isLost(); }

    /// Whether `frame` is better drawn coarsely first: on the CPU, where the camera, the look or the time has changed.
    [[nodiscard]] bool wantsCoarse(const Frame& frame) const;
    /// Draws a frame, or notes why it cannot. `readsParticles` adds those of its cloth.
    void draw(const Frame& frame, bool coarse, bool readsParticles);

    /// Shows the last frame and its overlays in the window. If that fails, pictures are read back from then on.
    /// If there is a `copy`, what the window shows is read back into it.
    void present(const WindowTarget& target, const OverlaySettings& settings, QImage* copy = nullptr);
    /// Lets go of the window, until the next `present`.
    void releaseWindow();

    /// The last frame's picture, which is read back if it is on the device.
    [[nodiscard]] QImage picture() const;

private:
    [[nodiscard]] Result<QImage> render(const Frame& frame);
    [[nodiscard]] Result<> presentOnce(const OverlaySettings& settings, QImage* copy);
    [[nodiscard]] Frame coarsened(Frame frame) const;

    std::unique_ptr<Renderer> renderer_;
    DeviceRenderer* device_; ///< The renderer, or null if it is the CPU's.
    std::optional<Presenter::Pacing> pacing_;
    std::optional<Presenter> presenter_;
    OverlayPatcher patcher_;
    DrawnFrame drawn_;
    double fineSeconds_ = 0; ///< What the last frame that was not coarse took.
};

} // namespace rigkiln
