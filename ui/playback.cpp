#include "ui/playback.h"

#include <algorithm>
#include <cmath>

namespace rigkiln {

Playback::Playback() {
    timer_.setInterval(16);
    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, &Playback::tick);
}

int Playback::frame() const {
    return duration_ > 0 ? static_cast<int>(std::lround(time_ / duration_ * lastFrame_)) : 0;
}

void Playback::setClip(float duration, int frameCount) {
    duration_ = duration;
    time_ = time_ > duration_ ? 0 : time_;
    lastFrame_ = frameCount - 1;
    setPlaying(playing_);
}

void Playback::setPlaying(bool playing) {
    playing_ = playing;
    if (!playing_ || duration_ <= 0) {
        timer_.stop();
    } else if (!timer_.isActive()) {
        timer_.start();
        sinceTick_.start();
    }
    Q_EMIT changed();
}

void Playback::seek(double time) {
    time_ = std::clamp(time, 0.0, duration_);
    Q_EMIT changed();
}

void Playback::step(int frames) {
    setPlaying(false);
    const int count = lastFrame_ + 1;
    seek(duration_ * (((frame() + frames) % count + count) % count) / lastFrame_);
}

void Playback::tick() {
    seek(std::fmod(time_ + static_cast<double>(sinceTick_.restart()) / 1000, duration_));
}

} // namespace rigkiln
