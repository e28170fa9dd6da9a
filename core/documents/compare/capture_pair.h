#pragma once

#include "core/playback/frame/capture.h"

namespace rigkiln {

enum class Side { Reference, Subject };

/// Whether a stage's items are particles or vertices, rather than pixels.
[[nodiscard]] constexpr bool hasPoints(FrameStage stage) {
    return stage <= FrameStage::Vertices;
}

/// The unit of a stage's errors and tolerance.
inline constexpr Names<FrameStage, 9> errorUnits{
    {"mm", "of the diagonal", "", "pixel widths", "degrees", "pixels", "of the sun", "of white", "of 255"}};

/// Where in the scene an item of a stage is. What does not apply is -1 or empty.
struct CaptureLocation {
    glm::ivec2 pixel{-1};
    std::string mesh;
    int instance = -1;
    int vertex = -1; ///< The vertex's index within its mesh.
    int particle = -1;
    std::vector<std::pair<std::string, float>> joints; ///< The vertex's joints, with their weights.
};

/// Returns text such as: pixel (3, 4), mesh "arm", vertex 5, joints elbow 0.70, wrist 0.30.
[[nodiscard]] std::string describe(const CaptureLocation& place);

/// Two captures of one frame, read item by item.
class CapturePair {
public:
    /// `jointed` has the first meshes of the frame's rig, which as a bake has no joints to name. It may be null.
    CapturePair(Frame frame, Capture reference, Capture subject, std::shared_ptr<const Rig> jointed);

    [[nodiscard]] const Frame& frame() const { return frame_; }
    [[nodiscard]] const Capture& capture(Side side) const { return captures_[static_cast<int>(side)]; }

    /// Whether the frame has this stage at all: cloth and skin are not in every scene.
    [[nodiscard]] bool applies(FrameStage stage) const;
    /// The number of the stage's particles, vertices or pixels; 0 unless both sides captured it.
    [[nodiscard]] std::size_t itemCount(FrameStage stage) const;
    [[nodiscard]] std::span<const glm::vec3> points(Side side, FrameStage stage) const;

    /// Returns an item's error in the stage's errorUnits, or infinity for a value that is no number. There is no
    /// error where the stage has no value, nor, from depth to skin, where the two sides show different objects.
    [[nodiscard]] std::optional<float> error(FrameStage stage, std::size_t item) const;
    /// Whether two correct rasterisers may differ at the pixel, as on an edge. Users read of these as edge cases.
    [[nodiscard]] bool isTie(FrameStage stage, std::size_t pixel) const;
    /// Whether either side covers the pixel.
    [[nodiscard]] bool isCovered(std::size_t pixel) const;

    /// The length in metres that an error of 1 stands for at an item, or nothing if the stage's errors are not lengths.
    [[nodiscard]] std::optional<float> lengthOfError(FrameStage stage, std::size_t item) const;
    /// Returns an error at an item with its unit, which for a length is millimetres.
    [[nodiscard]] std::string errorText(FrameStage stage, std::size_t item, double error) const;
    [[nodiscard]] std::string valueText(Side side, FrameStage stage, std::size_t item) const;
    [[nodiscard]] CaptureLocation place(FrameStage stage, std::size_t item) const;
    /// Where a point is in the picture; -1 if it is outside.
    [[nodiscard]] glm::ivec2 pixelOf(glm::vec3 point) const;

private:
    [[nodiscard]] std::size_t sampleOf(std::size_t vertex) const;
    void nameVertex(CaptureLocation& place, int mesh, int vertex) const;

    Frame frame_;
    std::array<Capture, 2> captures_;
    std::shared_ptr<const Rig> jointed_;
    struct Sampled {
        VertexSample sample;
        std::size_t first = 0; ///< The sample's first index among the captured vertices.
        float diagonal = 1;    ///< The length that its errors are fractions of.
    };
    std::vector<Sampled> samples_;
};

} // namespace rigkiln
