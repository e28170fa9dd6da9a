#include "core/assets/cloth/track.h"

#include "core/assets/cloth/constraints.h"
#include "core/assets/rig/frame_times.h"

namespace rigkiln {
namespace {

/// Whether the cloth's skinned shape ends the clip where it starts, to a hundredth of its size.
bool closes(const Cloth& cloth, int clip, float duration) {
    const std::vector<ClothPose> first = cloth.poses(clip, 0, 0);
    const std::vector<ClothPose> last = cloth.poses(clip, duration, 0);
    for (std::size_t i = 0; i < first.size(); ++i) {
        const float tolerance = boundsOf(cloth.attachments[i].rest).diagonal() / 100;
        for (const Particle& particle : cloth.garments[i].particles) {
            if (glm::distance(targetOf(particle, first[i].joints), targetOf(particle, last[i].joints)) > tolerance) {
                return false;
            }
        }
    }
    return duration > 0;
}

/// The mean of two shapes has shorter edges than either. This moves `fraction` of the way to their rest lengths.
void restoreLengths(const Cloth& cloth, std::span<glm::vec3> particles, float fraction) {
    constexpr int iterations = 12;
    for (const Garment& garment : cloth.garments) {
        std::vector<glm::vec4> x;
        x.reserve(garment.particles.size());
        for (const Particle& particle : garment.particles) {
            x.emplace_back(particles[x.size()], particle.inverseMass);
        }
        std::vector<float> lambdas(garment.constraints.size());
        for (std::size_t i = 0; i < iterations * garment.batches.size(); ++i) {
            if (const Batch& batch = garment.batches[i % garment.batches.size()];
                batch.kind == ConstraintKind::Distance) {
                solveBatch({batch.kind, std::span(garment.constraints).subspan(batch.first, batch.count),
                            &lambdas[batch.first], x.data(), 1 / (cloth.settings.step * cloth.settings.step)});
            }
        }
        for (std::size_t i = 0; i < x.size(); ++i) {
            particles[i] = glm::mix(particles[i], glm::vec3(x[i]), std::sqrt(fraction));
        }
        particles = particles.subspan(x.size());
    }
}

} // namespace

Result<std::vector<std::vector<glm::vec3>>> bakeParticles(const std::shared_ptr<const Cloth>& cloth, int clip,
                                                          int frameCount, float duration, const Progress& progress) {
    const bool loop = closes(*cloth, clip, duration);
    const double preRoll = cloth->settings.preRoll;
    const double start = loop ? std::ceil(preRoll / duration) * duration : preRoll;
    ClothTrack track({cloth, clip, loop, loop ? 0 : preRoll, loop ? duration : 0});
    constexpr double stretch = 0.05; // The pre-roll can be cancelled after each stretch of this many seconds.
    for (int i = 1; i * stretch < start; ++i) {
        RK_CHECK(carryOn(progress));
        std::ignore = track.particlesAt(i * stretch);
    }
    std::vector<std::vector<glm::vec3>> frames(frameCount);
    for (int frame = 0; frame < frameCount; ++frame) {
        RK_CHECK(carryOn(progress));
        frames[frame] = track.particlesAt(start + frameTime(frame, frameCount, duration));
    }
    for (int frame = 0; frame < frameCount && loop; ++frame) {
        RK_CHECK(carryOn(progress));
        const float time = frameTime(frame, frameCount, duration);
        const std::vector<glm::vec3> later = track.particlesAt(start + duration + time);
        const float fraction = glm::smoothstep(0.75f * duration, duration, time);
        for (std::size_t i = 0; i < later.size(); ++i) {
            frames[frame][i] = glm::mix(later[i], frames[frame][i], fraction);
        }
        if (fraction > 0 && frame + 1 < frameCount) {
            restoreLengths(*cloth, frames[frame], 4 * fraction * (1 - fraction));
        }
    }
    return frames;
}

} // namespace rigkiln
