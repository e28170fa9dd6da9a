#pragma once

#include "core/playback/frame/frame.h"

namespace rigkiln {

/// The steps from a pose to a picture, in the order that they are compared.
enum class FrameStage { Cloth, Vertices, Coverage, Depth, Normals, Motion, Shadow, Skin, Colour };
inline constexpr Names<FrameStage, 9> frameStages{
    {"cloth", "vertices", "coverage", "depth", "normals", "motion", "shadow", "skin", "colour"}};

/// What a pixel's centre shows.
struct PixelId {
    std::int32_t mesh = -1; ///< The mesh's index, or -1 for the ground or the backdrop.
    std::int32_t instance = 0;
    std::int32_t vertex = 0; ///< Any corner of the triangle; renderers need not agree on which. A baseline has -1.

    [[nodiscard]] bool covered() const { return mesh >= 0; }
    [[nodiscard]] bool sameObject(const PixelId& other) const {
        return mesh == other.mesh && instance == other.instance;
    }
};

/// Why two right rasterisers may differ at a pixel's centre. They are bits of Capture::ties.
namespace tie {
inline constexpr std::uint8_t onEdge = 1;        ///< The centre lies within 1/256 pixel of an edge.
inline constexpr std::uint8_t withinMesh = 2;    ///< Another triangle of the same mesh is at the same depth.
inline constexpr std::uint8_t betweenMeshes = 4; ///< A triangle of another mesh or instance is at the same depth.
inline constexpr std::uint8_t steep = 8; ///< The triangle is so thin that 1/256 pixel turns its normal by a degree.
/// Any of those holds at one of its four samples, which only its colour is made of.
inline constexpr std::uint8_t atSample = 16;
} // namespace tie

/// Every stage of one frame, as one renderer made it. A stage that it cannot give is empty.
struct Capture {
    std::vector<glm::vec3> particles; ///< The cloth's particles in world space, as this renderer simulates them.
    std::vector<glm::vec3> vertices;  ///< The world positions of every mesh of the frame's vertexSamples.

    // One value a pixel, taken at its centre, with rows from the top.
    std::vector<PixelId> ids;
    std::vector<float> depths; ///< The depth along the view direction, in world units.
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> motion;  ///< Pixels right and down to where the point was; only with a previous frame.
    std::vector<float> shadow;      ///< The fraction of sunlight that arrives, 0 to 1, on the ground too.
    std::vector<glm::vec3> skin;    ///< The sunlight on skin before it is blurred; zero on other materials.
    std::vector<std::uint8_t> ties; ///< The tie bits of each pixel, which only the CPU renderer finds.

    QImage colour; ///< The picture, as Renderer::render gives it.

    /// For each stage, how far saving may have moved a value, in the unit of the stage's tolerance.
    std::array<float, frameStages.words.size()> rounding{};
};

/// One side of a comparison: a renderer, or what was saved from one.
class CaptureSource {
public:
    CaptureSource() = default;
    CaptureSource(const CaptureSource&) = delete;
    CaptureSource& operator=(const CaptureSource&) = delete;
    virtual ~CaptureSource() = default;

    /// The processor or the graphics card, for people to read.
    [[nodiscard]] virtual std::string deviceName() const = 0;
    /// The driver's version is empty for the CPU, and where the device's name holds it, as OpenGL's does.
    [[nodiscard]] virtual std::string driverVersion() const { return {}; }
    /// Whether this side can scatter skin in screen space. A device that cannot pre-integrates it instead.
    [[nodiscard]] virtual bool scattersOnScreen() const { return true; }

    /// The last stage that this side makes as this version of Rigkiln does.
    [[nodiscard]] virtual FrameStage lastComparableStage() const { return FrameStage::Colour; }
    /// Whether this side simulates cloth when it is asked, and so can start from any state. A recording cannot.
    [[nodiscard]] virtual bool isLive() const { return true; }
    /// For a recording whose cloth was simulated one frame at a time, the track that each frame started from.
    [[nodiscard]] virtual std::shared_ptr<ClothTrack> clothGuide() const { return nullptr; }
    /// The cloth's particles as this side simulates them, relative to the cloth's origin.
    [[nodiscard]] virtual Result<std::vector<glm::vec3>> particles(const Frame& frame) = 0;
    /// Captures every stage of a frame from the vertices on.
    [[nodiscard]] virtual Result<Capture> capture(const Frame& frame) = 0;
};

/// An instance whose vertices are captured.
struct VertexSample {
    int instance = 0;
    bool skinned = false;
    int firstMesh = 0; ///< The index of the character's first mesh in the frame's rig.
    std::size_t vertexCount = 0;
};

/// The instances whose vertices are captured: the first, the last and up to 14 between, all played from their
/// bakes, and then the two nearest skinned ones.
[[nodiscard]] std::vector<VertexSample> vertexSamples(const Frame& frame);
[[nodiscard]] std::size_t sampledVertexCount(const Frame& frame);

/// The cloth's particles in world space, as `source` simulates them.
[[nodiscard]] Result<std::vector<glm::vec3>> particlesInWorld(CaptureSource& source, const Frame& frame);

/// `frame`, with its cloth fixed to the particles that `source` simulates, a frame earlier too.
[[nodiscard]] Result<Frame> withParticlesOf(CaptureSource& source, Frame frame);

/// Whether every id is of a mesh and a vertex that the frame has.
[[nodiscard]] bool idsFit(const Capture& capture, const Frame& frame);

} // namespace rigkiln
