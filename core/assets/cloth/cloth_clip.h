#pragma once

#include "core/assets/cloth/strain.h"
#include "core/base/progress.h"

#include <map>
#include <mutex>

namespace rigkiln {

/// The part of a clip that cloth is simulated over.
struct ClothMotion {
    int clip = restPose;
    float start = 0; ///< Its start in the clip, in seconds.
    float duration = 0;
    bool loops = false;
    glm::vec3 rootTravel{0}; ///< How far root motion takes the character by its end.
    /// Gives every node's matrix to the world, at seconds from its start.
    std::function<std::vector<glm::mat4>(float)> nodesAt;
};

/// A clip's cloth as a bake holds it.
struct ClothClip {
    /// It is kept at this many samples a second or a little more, whatever the bake's rate: the usual rates divide it.
    static constexpr float sampleRate = 120;

    int clip = restPose;
    float start = 0;
    float duration = 0;
    bool loops = false;
    ClothEnvironment environment;
    /// The particles at evenly spaced times, both ends included, relative to the cloth's origin.
    std::vector<std::vector<glm::vec3>> samples;
    std::vector<ClothStrain> strains; ///< The worst of each sample.
    float seam = 0;                   ///< For a loop, the furthest that a particle ends from where it began.
    ClothState end;                   ///< The solver's state at the last sample.

    /// The particles at seconds from its start.
    [[nodiscard]] std::vector<glm::vec3> particlesAt(float time) const;
    [[nodiscard]] ClothStrain worst() const;
};

/// Simulates cloth over a motion. It is first brought from the rest pose to the motion's first, or from the last sample
/// of `earlier` if that is given. A loop is played until the pre-roll is over, and its last part is blended into the
/// lap before. Every sample is then collided again. It fails only if it is cancelled.
[[nodiscard]] Result<ClothClip> simulateClip(const Cloth& cloth, const ClothMotion& motion,
                                             const ClothClip* earlier = nullptr, const Progress& progress = {});

/// Keeps simulated clips, so that the preview, the estimates and a bake simulate each once. Any thread may use it.
class ClothClips {
public:
    /// A clip, the ends of its part, and the bake's choices for that: its root, whether it loops and whether it is
    /// closed.
    using Key = std::tuple<int, float, float, int, bool, bool>;

    /// Returns the clip of this key, which `simulate` makes unless an earlier call did.
    [[nodiscard]] Result<std::shared_ptr<const ClothClip>> findOr(const Key& key,
                                                                  const std::function<Result<ClothClip>()>& simulate);

    /// The clips that have been simulated, in the order of the rig's.
    [[nodiscard]] std::vector<std::shared_ptr<const ClothClip>> all();

private:
    struct Entry {
        std::mutex mutex;
        std::shared_ptr<const ClothClip> clip;
    };

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

} // namespace rigkiln
