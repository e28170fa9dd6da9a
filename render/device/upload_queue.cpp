#include "render/device/upload_queue.h"

namespace rigkiln::gpu {

void UploadQueue::send(Device& device, std::size_t budget) {
    for (std::size_t spent = 0; !jobs_.empty(); jobs_.pop_front()) {
        Job& job = jobs_.front();
        // The steps that fit go as one copy: QRhi stages, and fences, each upload on its own.
        const std::size_t room =
            std::max((budget - std::min(spent, budget)) / job.step, std::size_t{spent == 0 ? 1U : 0U});
        const std::size_t count = std::min(job.bytes.size(), room * job.step);
        device.upload(*job.buffer, job.bytes.first(count), job.offset);
        job.bytes = job.bytes.subspan(count);
        job.offset += count;
        spent += count;
        sent_ += count;
        if (!job.bytes.empty()) {
            return;
        }
    }
}

} // namespace rigkiln::gpu
