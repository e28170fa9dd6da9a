#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// The box around each block of instances at any time, by which shaders/crowd_choose.comp culls a whole block before it
/// evaluates any of them.
class Cells {
public:
    explicit Cells(Device& device) : boxes_(device.buffer(QRhiBuffer::StorageBuffer, 0)) {}

    /// Uploads the boxes, if the instances have been placed anew.
    void update(Device& device, const CrowdFrame& frame);
    /// Each cell's centre, and then half its size, as vectors of four.
    [[nodiscard]] const Buffer& boxes() const { return boxes_; }

private:
    /// All that the boxes depend on.
    struct Placing {
        int count = 0;
        int columns = 0;
        Placement placement = Placement::Grid;
        float spacing = 0;
        float slack = 0;
        float reach = 0; ///< The furthest that an instance's sphere reaches from its position.
        std::shared_ptr<const CrowdLayout> layout;

        bool operator==(const Placing&) const = default;
    };

    Buffer boxes_;
    Placing placing_;
};

} // namespace rigkiln::gpu
