#pragma once

#include <QElapsedTimer>
#include <QTimer>

namespace rigkiln {

/// The clock that every view shares. It loops over the clip in real time, however slowly the views draw.
class Playback : public QObject {
    Q_OBJECT
public:
    Playback();

    [[nodiscard]] double time() const { return time_; } ///< The current time, in seconds.
    [[nodiscard]] double duration() const { return duration_; }
    [[nodiscard]] bool isPlaying() const { return playing_; }
    /// The last frame of the bake that the clip would give. Its frames lie evenly from the start to the end.
    [[nodiscard]] int lastFrame() const { return lastFrame_; }
    [[nodiscard]] int frame() const;
    /// The time of the current frame, in seconds.
    [[nodiscard]] double frameTime() const { return duration_ * frame() / lastFrame_; }

    void setClip(float duration, int frameCount);
    void setPlaying(bool playing);
    /// Sets how many seconds of the clip play in one real second.
    void setSpeed(double speed) { speed_ = speed; }
    /// The first and last frame that play loops over.
    [[nodiscard]] std::pair<int, int> range() const { return range_.value_or(std::pair(0, lastFrame_)); }
    /// Moves one end of the range to the current frame, and the other out of its way.
    void setRangeEnd(bool isLast);
    void clearRange();
    void seek(double time);
    /// Pauses, and moves by whole frames, round the loop.
    void step(int frames);

Q_SIGNALS:
    void changed();

private:
    void tick();

    double time_ = 0;
    double duration_ = 0;
    int lastFrame_ = 1;
    double speed_ = 1;
    std::optional<std::pair<int, int>> range_;
    bool playing_ = false;
    QTimer timer_;
    QElapsedTimer sinceTick_;
};

} // namespace rigkiln
