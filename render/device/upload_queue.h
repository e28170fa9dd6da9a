#pragma once

#include "render/device/device.h"

#include <deque>

namespace rigkiln::gpu {

/// Data on its way into buffers, in order and in steps, so that a large mesh need not hold up a frame.
class UploadQueue {
public:
    /// The most bytes in one step. A step holds whole elements.
    static constexpr std::size_t stepBytes = 256 << 10;

    /// Queues `values`, which must live until they are sent. `first` is their offset in the buffer, in elements
    /// of T.
    template <class T>
    void add(QRhiBuffer& buffer, const std::vector<T>& values, std::size_t first = 0) {
        jobs_.push_back(
            {&buffer, first * sizeof(T), std::as_bytes(std::span(values)), stepBytes / sizeof(T) * sizeof(T)});
        queued_ += values.size() * sizeof(T);
    }

    /// Queues values that the queue keeps until they are sent.
    template <class T>
    void adopt(QRhiBuffer& buffer, std::vector<T> values) {
        const auto kept = std::make_shared<std::vector<T>>(std::move(values));
        add(buffer, *kept);
        jobs_.back().owner = kept;
    }

    /// Hands up to `budget` bytes to the device's updates, or one step if that is more.
    void send(Device& device, std::size_t budget);

    /// Hands all that is left to the device's updates.
    void finish(Device& device) { send(device, queued_ + stepBytes); }

    // These count the bytes queued and sent so far. What was queued at some moment has arrived once as much is
    // sent.
    [[nodiscard]] std::size_t queued() const { return queued_; }
    [[nodiscard]] std::size_t sent() const { return sent_; }

private:
    struct Job {
        QRhiBuffer* buffer;
        std::size_t offset;
        std::span<const std::byte> bytes;
        std::size_t step;
        std::shared_ptr<const void> owner;
    };
    std::deque<Job> jobs_;
    std::size_t queued_ = 0;
    std::size_t sent_ = 0;
};

} // namespace rigkiln::gpu
