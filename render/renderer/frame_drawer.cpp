#include "render/renderer/frame_drawer.h"

#include "core/base/reject.h"
#include "render/device/read_back.h"

namespace rigkiln::gpu {

void FrameDrawer::prepare(const Frame& frame) {
    if (!model_ || !model_->matches(frame)) {
        passes_.reset();
        model_.emplace(device_, frame);
    }
    if (crowd_ && !crowd_->matches(frame)) {
        passes_.reset();
        crowd_.reset();
    }
    model_->update(device_, frame);
    if (frame.isCrowd()) {
        (crowd_ ? *crowd_ : crowd_.emplace(device_, frame)).update(device_, frame.enlarged());
    }
}

void FrameDrawer::choosePasses(const Frame& frame) {
    if (!passes_ || !passes_->suits(frame)) {
        passes_.emplace(device_, frame, *model_, crowd_ ? &*crowd_ : nullptr);
    }
}

Recording FrameDrawer::begin(const Frame& frame) {
    const Frame large = frame.enlarged();
    choosePasses(large);
    passes_->update(device_, large, frame.size);
    isTransparent_ = frame.isTransparent();
    return [this](QRhiCommandBuffer& commands) {
        model_->recordPosing(commands);
        passes_->record(commands);
    };
}

QImage FrameDrawer::read(const Recording& record) {
    QImage image(picture()->pixelSize(), isTransparent_ ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    const QByteArray pixels = readTexels(device_, picture(), image.sizeInBytes(), record);
    std::ranges::copy(pixels, image.bits());
    return image;
}

QImage FrameDrawer::draw(const Frame& frame) {
    return read(begin(frame));
}

QRhiTexture* FrameDrawer::drawOnDevice(const Frame& frame) {
    device_.run(begin(frame));
    device_.wait(); // Without this, the time that a frame takes would be unknown.
    return picture();
}

QImage FrameDrawer::readPicture() {
    return read({});
}

QRgb FrameDrawer::drawAndWait(const Frame& frame) {
    const Recording record = begin(frame);
    QRhiReadbackDescription corner(picture());
    corner.setRect({0, 0, 1, 1});
    const QByteArray pixel = readTexels(device_, corner, 4, record);
    return qRgb(pixel[0], pixel[1], pixel[2]);
}

void FrameDrawer::capture(const Frame& frame, Capture& into) {
    choosePasses(frame);
    device_.run([&](QRhiCommandBuffer& commands) { model_->recordPosing(commands); });
    passes_->capture(device_, frame, into);
}

std::vector<PosedMesh> FrameDrawer::readPose(const Frame& frame, std::span<const int> instances) {
    if (crowd_) {
        if (!device_.hasCompute()) {
            reject("reading a bake's vertices back needs compute shaders");
        }
        return crowd_->read(device_, frame, model_->meshes(), instances);
    }
    device_.run([&](QRhiCommandBuffer& commands) { model_->recordPosing(commands); });
    std::vector<PosedMesh> posed;
    for (const MeshStreams& mesh : model_->meshes()) {
        posed.push_back(
            readVertices(device_, mesh.stream(Stream::Positions), mesh.stream(Stream::Normals), mesh.vertexCount()));
    }
    return posed;
}

std::vector<glm::vec3> FrameDrawer::readParticles(const Frame& frame) {
    device_.run([&](QRhiCommandBuffer& commands) { model_->recordPosing(commands); });
    return model_->particles(frame);
}

std::optional<CrowdStatistics> FrameDrawer::statistics() const {
    if (!crowd_) {
        return std::nullopt;
    }
    CrowdStatistics counts = crowd_->statistics();
    counts.batches = passes_ ? passes_->batches() : 0;
    return counts;
}

} // namespace rigkiln::gpu
