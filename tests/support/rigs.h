#pragma once

#include "core/documents/workspace/frames.h"

#include <random>

namespace rigkiln::test {

class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    [[nodiscard]] float between(float minimum, float maximum) {
        return std::uniform_real_distribution(minimum, maximum)(engine_);
    }
    [[nodiscard]] int below(int count) { return static_cast<int>(engine_() % count); }
    [[nodiscard]] glm::vec3 vector(float reach = 1) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    [[nodiscard]] glm::quat rotation() { return {vector(3)}; }

private:
    std::mt19937 engine_;
};

struct RigSize {
    int meshes = 2;
    int vertices = 70; ///< The number of vertices in each mesh.
    int joints = 6;
    int influences = 9; ///< The most influences that a vertex has.
    int morphs = 3;
    int method = 0; ///< Modulo 4: linear, point skin with offsets that disagree, dual quaternion, blended.
};

/// Scattered skinned meshes with morphs, sheared joints, and two clips that move everything.
[[nodiscard]] Rig randomRig(unsigned seed, RigSize size = {});

/// One rigid mesh in the plane z = 0, facing +Z: a square from -1 to 1 with UVs, and no clips.
[[nodiscard]] Rig squareRig();

/// Stores the one morph target of `mesh`, from an offset for each vertex.
void setMorph(Mesh& mesh, const std::vector<glm::vec3>& offsets);

/// Returns a loaded scene for a rig that is in no file.
[[nodiscard]] LoadedScene loadRig(Rig rig, const Scene& scene = {});

/// A built-in sample, loaded once.
[[nodiscard]] const LoadedScene& loadedSample(std::string_view name);

/// The folders of public rigs that have known poses; none where RIGKILN_RIGS does not lead to them.
[[nodiscard]] std::vector<Path> knownRigFolders();

} // namespace rigkiln::test
