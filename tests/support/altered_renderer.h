#pragma once

#include "core/playback/reference/reference_renderer.h"

namespace rigkiln::test {

/// The CPU reference, with a change made to each capture.
class AlteredRenderer final : public CaptureSource {
public:
    explicit AlteredRenderer(std::function<void(Capture&)> change) : change_(std::move(change)) {}

    [[nodiscard]] std::string deviceName() const override { return "<altered>"; }
    [[nodiscard]] Result<std::vector<glm::vec3>> particles(const Frame& frame) override {
        return cpu_.particles(frame);
    }
    [[nodiscard]] Result<Capture> capture(const Frame& frame) override {
        Capture made = cpu_.capture(frame).value();
        change_(made);
        return made;
    }

private:
    std::function<void(Capture&)> change_;
    ReferenceRenderer cpu_;
};

} // namespace rigkiln::test
