#pragma once

#include "render/renderer/backend.h"

#include <QThread>

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace rigkiln {

struct DrawnFrame {
    QImage picture;
    double seconds = 0; ///< The seconds taken to draw the frame and read it back.
    RenderStatus status;
    Frame frame;
    std::vector<glm::vec3> particles; ///< The particles of the frame's cloth, if they were asked for.
};

/// Owns one backend's renderer and draws on its own thread. Of the frames asked for, only the newest waits.
class RenderThread : public QThread {
    Q_OBJECT
public:
    RenderThread(Backend backend, DeviceOptions options, QObject* parent);
    /// Waits for the frame in hand.
    ~RenderThread() override;

    void request(Frame frame);
    void readParticles(bool wanted) { readParticles_ = wanted; }
    /// Ends after the frame in hand, without waiting for it.
    void stop();
    /// Whether every frame asked for has been handed over.
    [[nodiscard]] bool isIdle() const;

Q_SIGNALS:
    void ready(const QString& device);
    void drawn(const rigkiln::DrawnFrame& frame);
    /// The backend could not be opened or was lost, and the thread has ended.
    void unavailable(const QString& reason);
    void frameFailed(const QString& reason);

protected:
    void run() override;

private:
    /// Waits for a frame to be asked for, unless there is an `unfinished` one to draw again.
    [[nodiscard]] std::optional<Frame> nextFrame(std::optional<Frame> unfinished);

    RendererFactory factory_;
    mutable std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<Frame> waiting_;
    std::atomic<bool> readParticles_ = false;
    bool drawing_ = false;
    bool stopping_ = false;
};

} // namespace rigkiln
