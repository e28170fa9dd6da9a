#pragma once

#include "core/scene/capture.h"

namespace rigkiln {

class ClothControl;

/// How far a subject's cloth drifts from a reference's, beside a control: a second CPU run whose free particles are
/// nudged by 1e-7 each frame. Cloth amplifies rounding, so no fixed tolerance can tell a fault from that.
struct ClothParity {
    static constexpr int frames = 150;
    static constexpr int interval = 10;
    /// Under this, in the rig's units, a scene is calm and agrees whatever the control does: 0.05 mm in metres.
    static constexpr float calm = 5e-5f;
    static constexpr float allowedOverControl = 3;

    struct Distance {
        float worst = 0;
        float rms = 0;
    };
    struct Sample {
        int frame = 0;
        Distance device;
        Distance control;
    };
    std::vector<Sample> samples;
    std::shared_ptr<ClothControl> control;

    [[nodiscard]] float worst(Distance Sample::* which) const;
    /// How far the subject may be in the sampled frames.
    [[nodiscard]] float limit() const { return limitAt(0); }
    /// The same at `time`, up to which the control is run if that is later.
    [[nodiscard]] float limitAt(double time) const;
    [[nodiscard]] bool agrees() const { return worst(&Sample::device) <= limit(); }
};

/// Runs the cloth of `frame` from time 0 on both sides and as the control.
[[nodiscard]] Result<ClothParity> measureClothParity(Frame frame, CaptureSource& reference, CaptureSource& subject);

/// The divergence over time, on a logarithmic scale.
[[nodiscard]] QByteArray plotAsSvg(const ClothParity& parity);
[[nodiscard]] std::string plotAsText(const ClothParity& parity);

} // namespace rigkiln
