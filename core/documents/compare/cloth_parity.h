#pragma once

#include "core/playback/frame/capture.h"

namespace rigkiln {

class ClothControl;

/// How far a subject's cloth is from a reference's, beside a control: a second CPU run that rounds differently. Cloth
/// amplifies rounding, so no fixed tolerance can tell a fault from that. Where the run is guided, each sample is of a
/// single frame's work; otherwise both sides run free from time 0.
struct ClothParity {
    static constexpr int frames = 150;
    static constexpr int interval = 10;
    /// Under this distance, in the rig's units, a scene is calm and agrees whatever the control does. It is 0.05
    /// mm for a rig in metres.
    static constexpr float calm = 5e-5f;
    static constexpr float allowedOverControl = 3;
    /// Once cloth has turned chaotic, that limit would pass anything. So each sample is also held, more loosely, to the
    /// control up to two samples later.
    static constexpr float allowedOverEarlyControl = 30;

    /// Even in one frame, rounding can decide whether a contact happens. So this many guided samples may be over their
    /// limit, and the compared frame is held only to this fraction of the cloth's size.
    static constexpr int allowedOutliers = 3;
    static constexpr float allowedInOneFrame = 0.02f;
    struct Distance {
        float worst = 0;
        float rms = 0;
        std::size_t particle = 0; ///< The index of the particle that is furthest off.
    };
    struct Sample {
        int frame = 0;
        Distance device;
        Distance control;
    };
    std::vector<Sample> samples;
    std::shared_ptr<ClothControl> control;

    [[nodiscard]] float worst(Distance Sample::* which) const;
    /// How far the subject may be from the reference at one of the samples, in the rig's units.
    [[nodiscard]] float limitOf(const Sample& sample) const;
    /// The sample that is nearest its limit, or furthest over it, but for any that may be.
    [[nodiscard]] const Sample& tightest() const;
    /// How far the subject may be from the reference at `time`, in seconds. If that is after the samples, the
    /// control is run up to it.
    [[nodiscard]] float limitAt(double time) const;
    [[nodiscard]] bool agrees() const { return tightest().device.worst <= limitOf(tightest()); }
};

/// A track that simulates each frame of `guide` anew, from the frame before.
[[nodiscard]] std::shared_ptr<ClothTrack> guidedBy(const std::shared_ptr<ClothTrack>& guide);
/// Whether rounding alone soon takes two free runs of this cloth too far apart for them to be compared.
[[nodiscard]] bool isChaotic(const std::shared_ptr<ClothTrack>& track);
/// Runs the cloth of `frame` from time 0 on both sides and as the control.
[[nodiscard]] Result<ClothParity> measureClothParity(Frame frame, CaptureSource& reference, CaptureSource& subject);

/// Plots the divergence over time, on a logarithmic scale.
[[nodiscard]] QByteArray plotAsSvg(const ClothParity& parity);
[[nodiscard]] std::string plotAsText(const ClothParity& parity);

} // namespace rigkiln
