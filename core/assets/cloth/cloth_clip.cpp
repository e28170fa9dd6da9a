#include "core/assets/cloth/cloth_clip.h"

#include "core/assets/cloth/player.h"
#include "core/assets/cloth/solver/cpu_solver.h"
#include "core/assets/rig/frame_times.h"

namespace rigkiln {
namespace {

/// The seconds in which a lead-in moves the rig from one pose to another.
constexpr double leadInSeconds = 1;

/// A lead-in ends early once the cloth has been still for this many frames.
constexpr int stillFrames = 10;
/// The fraction of a loop that is blended into the lap before.
constexpr float blendedPart = 0.4f;

using Particles = std::vector<glm::vec3>;

Particles blendParticles(Particles from, const Particles& to, float fraction) {
    std::ranges::transform(from, to, from.begin(),
                           [fraction](glm::vec3 a, glm::vec3 b) { return glm::mix(a, b, fraction); });
    return from;
}

Particles shifted(Particles particles, glm::vec3 by) {
    std::ranges::for_each(particles, [by](glm::vec3& particle) { particle += by; });
    return particles;
}

/// The nodes' matrices to the world, part of the way between two sets of their matrices to their parents.
std::vector<glm::mat4> blendNodes(const Rig& rig, std::vector<glm::mat4> from, std::span<const glm::mat4> to,
                                  float fraction) {
    for (auto [own, last] : std::views::zip(from, to)) {
        const Transform a = decompose(own);
        const Transform b = decompose(last);
        own = own == last
                  ? own
                  : Transform{glm::mix(a.translation, b.translation, fraction),
                              glm::slerp(a.rotation, b.rotation, fraction), glm::mix(a.scale, b.scale, fraction)}
                        .matrix();
    }
    return toWorld(rig, std::move(from));
}

class ClipSimulation {
public:
    ClipSimulation(const Cloth& cloth, const ClothMotion& motion, const Progress& progress)
        : cloth_(cloth), motion_(motion), progress_(progress), solver_(cloth.garments),
          clip_{motion.clip, motion.start, motion.duration, motion.loops && motion.duration > 0},
          frameSeconds_(frameSecondsFor(cloth.settings.step)) {
        clip_.environment = cloth.environmentOf(motion.clip, motion.start, motion.start + motion.duration, clip_.loops);
        clip_.environment.gustPeriod = clip_.loops ? motion.duration : 0;
        for (const Garment& garment : cloth.garments) {
            ClothParameters parameters = garment.parameters;
            parameters.settleSteps = cloth.settings.preRoll > 0 ? 0 : parameters.settleSteps;
            schedules_.emplace_back(parameters, cloth.settings.step);
        }
    }

    Result<ClothClip> run(const ClothClip* earlier) {
        RK_CHECK(earlier != nullptr ? startAfter(*earlier) : startFromRest());
        // The lap that a loop is blended into is the last of the pre-roll.
        const double before = std::max(cloth_.settings.preRoll - leadInSeconds - clip_.duration, 0.0);
        const int lap = clip_.loops ? static_cast<int>(std::ceil(before / clip_.duration)) : 0;
        RK_TRY(first, sampleLap(lap));
        clip_.end = solver_.state();
        RK_TRY(second, clip_.loops ? sampleLap(lap + 1) : std::vector<Particles>());
        for (int sample = 0; sample < sampleCount(); ++sample) {
            RK_CHECK(carryOn(progress_));
            // A loop starts where the earlier lap ended, and returns to that lap.
            const float back = glm::smoothstep(1 - blendedPart, 1.0f, frameTime(sample, sampleCount(), 1));
            const Particles& later = clip_.loops ? second[sample] : first[sample];
            addSample(blendParticles(later, first[sample], back), back < 0.5f ? later : first[sample]);
        }
        for (std::size_t i = 0; i < clip_.samples.back().size(); ++i) {
            const glm::vec3 last = clip_.samples.back()[i];
            clip_.end[i] = {last, clip_.end[i].w};
            clip_.seam =
                std::max(clip_.seam, clip_.loops ? glm::distance(last - motion_.rootTravel, clip_.samples[0][i]) : 0);
        }
        return std::move(clip_);
    }

private:
    [[nodiscard]] int sampleCount() const {
        return static_cast<int>(frameCountFor(clip_.duration, ClothClip::sampleRate));
    }

    /// The poses at a time, with the rig moved by `shift`.
    [[nodiscard]] std::vector<ClothPose> posesAt(float time, glm::vec3 shift = glm::vec3(0)) const {
        RigInstant instant{motion_.clip, motion_.start + time, motion_.nodesAt(time)};
        for (glm::mat4& node : instant.nodes) {
            node[3] += glm::vec4(shift, 0);
        }
        return cloth_.poses(instant, clip_.environment, time);
    }

    Result<> advance(std::vector<ClothPose> poses) {
        ClothSteps steps(schedules_.size());
        appendFrame(schedules_, frameSeconds_, std::move(poses), steps);
        solver_.run(steps);
        return carryOn(progress_);
    }

    /// Whether no particle would move by a five-hundredth of the cloth's size in a second.
    [[nodiscard]] bool isStill() {
        const float slow = boundsOf(cloth_.attachments[0].rest).diagonal() / 500 * static_cast<float>(frameSeconds_);
        const ClothState state = solver_.state();
        return std::ranges::equal(positionsIn(state, 0), positionsIn(state),
                                  [slow](glm::vec3 a, glm::vec3 b) { return glm::distance(a, b) < slow; });
    }
    /// Takes the rig from `local`, its nodes' matrices to their parents, to the motion's first pose, and holds that
    /// until `seconds` have passed. A jump to the pose could leave the cloth inside the body or under the floor.
    Result<> leadIn(const std::vector<glm::mat4>& local, double seconds) {
        const std::vector<glm::mat4> first = localMatrices(*cloth_.rig, motion_.clip, samplerAt(motion_.start));
        const auto frames = static_cast<int>(std::lround(seconds / frameSeconds_));
        for (int frame = 0, still = 0; frame <= frames && still < stillFrames; ++frame) {
            const double time = frame * frameSeconds_;
            const double fraction = frames > 0 ? glm::smoothstep(0.0, std::min(leadInSeconds, 0.7 * seconds), time) : 1;
            std::vector<ClothPose> poses = cloth_.poses(
                {motion_.clip, motion_.start, blendNodes(*cloth_.rig, local, first, static_cast<float>(fraction))},
                clip_.environment, time - seconds);
            std::ranges::for_each(poses, [](ClothPose& pose) { pose.isLeadIn = true; });
            RK_CHECK(advance(std::move(poses)));
            still = fraction == 1 && isStill() ? still + 1 : 0;
        }
        return {};
    }

    Result<> startFromRest() {
        const double preRoll = cloth_.settings.preRoll;
        return leadIn(localMatrices(*cloth_.rig, restPose, samplerAt(0)),
                      clip_.loops ? std::min(preRoll, leadInSeconds) : preRoll);
    }

    /// Goes on from `state` moved by `shift`, where the garments have `poses`.
    void resume(ClothState state, glm::vec3 shift, std::vector<ClothPose> poses) {
        for (glm::vec4& position : std::span(state).first(cloth_.particleCount())) {
            position += glm::vec4(shift, 0);
        }
        std::copy_n(state.begin(), cloth_.particleCount(),
                    state.end() - static_cast<std::ptrdiff_t>(cloth_.particleCount()));
        solver_.restore(state);
        for (auto [schedule, pose] : std::views::zip(schedules_, poses)) {
            schedule.resume(std::move(pose));
        }
    }

    /// Simulates the next frame. Every lap of a loop is played in one place, among the same colliders, so the cloth is
    /// taken back by the root's travel as one ends.
    Result<> advanceInClip() {
        const auto timeOf = [this](std::int64_t frame) {
            return static_cast<float>(std::min<double>(
                static_cast<double>(frame) * frameSeconds_ - lap_ * double{clip_.duration}, clip_.duration));
        };
        const float before = timeOf(frame_++);
        const int lap =
            clip_.loops ? static_cast<int>(static_cast<double>(frame_) * frameSeconds_ / clip_.duration) : 0;
        if (const glm::vec3 back = motion_.rootTravel * static_cast<float>(std::exchange(lap_, lap) - lap);
            back != glm::vec3(0)) {
            resume(solver_.state(), back, posesAt(before, back));
        }
        return advance(posesAt(timeOf(frame_)));
    }
    Result<> startAfter(const ClothClip& earlier) {
        const Rig& rig = *cloth_.rig;
        const float end = earlier.start + earlier.duration;
        std::vector<ClothPose> last =
            cloth_.poses({earlier.clip, end, worldMatrices(rig, earlier.clip, end)}, clip_.environment, 0);
        std::vector<ClothPose> first = posesAt(0);
        // Where the two clips meet in one pose, travel aside, the cloth goes straight on.
        const glm::vec3 travelled = glm::vec3(first[0].model[3] - last[0].model[3]) * glm::vec3(1, 0, 1);
        bool isSamePose = true;
        for (const auto& [garment, attachment, a, b] :
             std::views::zip(cloth_.garments, cloth_.attachments, last, first)) {
            const float tolerance = boundsOf(attachment.rest).diagonal() / 50;
            for (std::size_t i = 0; i < garment.ownParticles().size(); ++i) {
                isSamePose &= glm::distance(targetOf(garment, i, a) + travelled, targetOf(garment, i, b)) < tolerance;
            }
        }
        resume(earlier.end, isSamePose ? travelled : glm::vec3(0), isSamePose ? first : last);
        return isSamePose ? Result<>() : leadIn(localMatrices(rig, earlier.clip, samplerAt(end)), leadInSeconds / 2);
    }

    /// Simulates on to the end of a lap, and returns its samples as if it were the first.
    Result<std::vector<Particles>> sampleLap(int lap) {
        std::vector<Particles> samples;
        for (int sample = 0; sample < sampleCount(); ++sample) {
            const double frames =
                (lap * double{clip_.duration} + frameTime(sample, sampleCount(), clip_.duration)) / frameSeconds_;
            while (static_cast<double>(frame_) < frames - 1e-3) {
                RK_CHECK(advanceInClip());
            }
            const auto fraction = static_cast<float>(std::min(1 + frames - static_cast<double>(frame_), 1.0));
            samples.push_back(
                shifted(positionsIn(solver_.state(), fraction), motion_.rootTravel * static_cast<float>(lap_ - lap)));
        }
        return samples;
    }

    void addSample(Particles particles, const Particles& near) {
        const std::vector<ClothPose> poses =
            posesAt(frameTime(static_cast<int>(clip_.samples.size()), sampleCount(), clip_.duration));
        solver_.collide(poses, particles, near);
        ClothStrain& worst = clip_.strains.emplace_back();
        std::ranges::for_each(measureStrain(cloth_, poses, particles), [&](const ClothStrain& own) { worst.add(own); });
        clip_.samples.push_back(std::move(particles));
    }

    const Cloth& cloth_;
    const ClothMotion& motion_;
    const Progress& progress_;
    CpuClothSolver solver_;
    ClothClip clip_;
    std::vector<ClothSchedule> schedules_;
    double frameSeconds_;
    int lap_ = 0;            ///< The lap of a loop that the solver is in.
    std::int64_t frame_ = 0; ///< The last frame that was simulated, from the end of the lead-in.
};

} // namespace

std::vector<glm::vec3> ClothClip::particlesAt(float time) const {
    const float place =
        (duration > 0 ? glm::clamp(time / duration, 0.0f, 1.0f) : 0) * static_cast<float>(samples.size() - 1);
    const std::size_t first = std::min(static_cast<std::size_t>(place), samples.size() - 2);
    return blendParticles(samples[first], samples[first + 1], place - static_cast<float>(first));
}

ClothStrain ClothClip::worst() const {
    ClothStrain all;
    std::ranges::for_each(strains, [&](const ClothStrain& own) { all.add(own); });
    return all;
}

Result<ClothClip> simulateClip(const Cloth& cloth, const ClothMotion& motion, const ClothClip* earlier,
                               const Progress& progress) {
    return ClipSimulation(cloth, motion, progress).run(earlier);
}

Result<std::shared_ptr<const ClothClip>> ClothClips::findOr(const Key& key,
                                                            const std::function<Result<ClothClip>()>& simulate) {
    std::unique_lock finding(mutex_);
    Entry& entry = entries_[key];
    finding.unlock();
    const std::scoped_lock making(entry.mutex);
    if (!entry.clip) {
        RK_TRY(made, simulate());
        entry.clip = std::make_shared<ClothClip>(std::move(made));
    }
    return entry.clip;
}

std::vector<std::shared_ptr<const ClothClip>> ClothClips::all() {
    std::vector<Entry*> listed;
    {
        const std::scoped_lock lock(mutex_);
        listed.assign_range(entries_ | std::views::values | std::views::transform([](Entry& entry) { return &entry; }));
    }
    std::vector<std::shared_ptr<const ClothClip>> clips;
    for (Entry* entry : listed) {
        if (const std::scoped_lock lock(entry->mutex); entry->clip) {
            clips.push_back(entry->clip);
        }
    }
    return clips;
}

} // namespace rigkiln
