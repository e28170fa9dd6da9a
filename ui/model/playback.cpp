#include "ui/model/playback.h"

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
    if (duration != duration_ || frameCount - 1 != lastFrame_) {
        range_.reset();
    }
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

void Playback::setRangeEnd(bool isLast) {
    auto [first, last] = range();
    (isLast ? last : first) = isLast ? std::max(frame(), 1) : std::min(frame(), lastFrame_ - 1);
    range_ = {isLast && first >= last ? 0 : first, !isLast && first >= last ? lastFrame_ : last};
    Q_EMIT changed();
}

void Playback::clearRange() {
    range_.reset();
    Q_EMIT changed();
}

void Playback::tick() {
    const double from = duration_ * range().first / lastFrame_;
    const double to = duration_ * range().second / lastFrame_;
    seek(from +
         std::fmod(std::clamp(time_, from, to) - from + speed_ * static_cast<double>(sinceTick_.restart()) / 1000,
                   to - from));
}

} // namespace rigkiln
