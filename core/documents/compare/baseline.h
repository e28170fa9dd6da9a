#pragma once

#include "core/base/json.h"
#include "core/documents/compare/comparer.h"

namespace rigkiln {

inline constexpr std::string_view baselineExtension = ".rkcapture";

/// How a baseline stores depths, normals, motion and light. Everything else is always exact.
enum class Precision : bool {
    ForTolerances, ///< They are rounded by a small part of the scene's tolerances, which makes the file small.
    Exact,
};

/// Captures `requests` from `source` and saves them, replacing `file` in one step. docs/qa.md has the format.
[[nodiscard]] Result<> saveBaseline(const Path& file, const LoadedScene& loaded, std::span<const FrameRequest> requests,
                                    CaptureSource& source, const std::string& backend, const Progress& progress = {},
                                    Precision precision = Precision::ForTolerances);

/// Returns the request whose time is nearest to `time`. `requests` must not be empty.
[[nodiscard]] FrameRequest nearestRequest(std::span<const FrameRequest> requests, double time);

/// How a baseline's frames were chosen, so that another clip's can be chosen alike.
struct Sampling {
    glm::ivec2 size{1};
    int samples = 1;
    std::size_t frameCount = 1;
    double spacing = 0; ///< The time from its first frame to its second, in seconds; 0 if it has only one.
};

/// Saved captures, which stand in for the renderer that made them. They are read from the file one at a time.
class Baseline final : public CaptureSource {
public:
    /// Opens a baseline. Fails unless the file is whole, and is of the same clip and meshes as `loaded`.
    [[nodiscard]] static Result<std::unique_ptr<Baseline>> open(const Path& file, const LoadedScene& loaded);

    /// Reads how a baseline is sampled, whatever scene it is of.
    [[nodiscard]] static Result<Sampling> samplingOf(const Path& file);

    /// The frames that were captured. The cameras are saved too, so that no other machine frames them
    /// differently.
    [[nodiscard]] const std::vector<FrameRequest>& requests() const { return requests_; }
    [[nodiscard]] RendererInfo renderer() const { return {backend_ + " baseline", device_, driver_}; }

    [[nodiscard]] bool isLive() const override { return false; }
    [[nodiscard]] std::shared_ptr<ClothTrack> clothGuide() const override { return clothGuide_; }
    [[nodiscard]] FrameStage lastComparableStage() const override { return lastComparable_; }
    [[nodiscard]] std::string deviceName() const override { return device_; }
    [[nodiscard]] std::string driverVersion() const override { return driver_; }
    [[nodiscard]] bool scattersOnScreen() const override { return scatters_; }
    [[nodiscard]] Result<std::vector<glm::vec3>> particles(const Frame& frame) override;
    [[nodiscard]] Result<Capture> capture(const Frame& frame) override;

private:
    /// Reads what does not depend on the scene, and returns the index's text.
    QByteArray readIndex();
    /// Rejects a baseline of another scene, and reads what needs the scene.
    void fitTo(const LoadedScene& loaded, const QByteArray& indexText);
    void readClothGuide(const Json& frames, const ClothTrack& track);
    [[nodiscard]] QByteArray readBlock(const std::string& name) const;
    /// Reads the pixels of a capture of version 1, whose blocks are zlib streams of the values as they lie in memory.
    void readFirstVersion(const std::string& prefix, glm::ivec2 size, Capture& capture) const;
    /// Reads the zlib block `name`, which must hold `count` values or none.
    template <class T>
    [[nodiscard]] std::vector<T> read(const std::string& name, std::size_t count) const;

    Path file_;
    std::string backend_;
    std::string device_;
    std::string driver_;
    int version_ = 0;
    bool scatters_ = true;
    FrameStage lastComparable_ = FrameStage::Colour;
    Scattering scattering_ = Scattering::ScreenSpace; ///< The scene's method; a device may simplify it.
    std::vector<FrameRequest> requests_;
    std::vector<double> clothTimes_;
    std::shared_ptr<ClothTrack> clothGuide_;
    std::map<std::string, std::pair<std::int64_t, std::int64_t>> blocks_; ///< Each block's offset and size, in bytes.
};

} // namespace rigkiln
