#pragma once

#include "core/compare/comparer.h"

namespace rigkiln {

inline constexpr std::string_view baselineExtension = ".rkcapture";

/// Captures `shots` from `source` and saves them, replacing `file` in one step. docs/qa.md has the format.
[[nodiscard]] Result<> saveBaseline(const Path& file, const Stage& stage, std::span<const Shot> shots,
                                    CaptureSource& source, const std::string& backend, const Progress& progress = {});

/// Of `shots`, which must not be empty, the one whose time is nearest.
[[nodiscard]] Shot nearestShot(std::span<const Shot> shots, double time);

/// Saved captures, which stand in for the renderer that made them. They are read from the file one at a time.
class Baseline final : public CaptureSource {
public:
    /// Fails unless the file is whole, and is of the same clip and meshes as `stage`.
    [[nodiscard]] static Result<std::unique_ptr<Baseline>> open(const Path& file, const Stage& stage);

    /// What was captured. The cameras are saved too, so that no other machine frames them differently.
    [[nodiscard]] const std::vector<Shot>& shots() const { return shots_; }
    [[nodiscard]] Party party() const { return {backend_ + " baseline", device_}; }

    [[nodiscard]] std::string deviceName() const override { return device_; }
    [[nodiscard]] bool scattersOnScreen() const override { return scatters_; }
    [[nodiscard]] Result<std::vector<glm::vec3>> particles(const Frame& frame) override;
    [[nodiscard]] Result<Capture> capture(const Frame& frame) override;

private:
    void readIndex(const Stage& stage);
    /// The block `name`, which must hold `count` values or none.
    template <class T>
    [[nodiscard]] std::vector<T> read(const std::string& name, std::size_t count) const;

    Path file_;
    std::string backend_;
    std::string device_;
    bool scatters_ = true;
    Scattering scattering_ = Scattering::ScreenSpace; ///< The scene's, which a device may have simplified.
    std::vector<Shot> shots_;
    std::vector<double> clothTimes_;
    std::map<std::string, std::pair<std::int64_t, std::int64_t>> blocks_; ///< Offsets and sizes, in bytes.
};

} // namespace rigkiln
