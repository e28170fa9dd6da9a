#include "app/bench/benchmarks.h"

#include "core/base/stopwatch.h"

#include <random>

namespace rigkiln {
namespace {

glm::vec3 anyVector(std::mt19937& random) {
    std::uniform_real_distribution<float> any(-1, 1);
    return {any(random), any(random), any(random)};
}

} // namespace

std::vector<double> medianSeconds(int rounds, std::span<const std::function<void()>> jobs) {
    std::vector<std::vector<double>> times(jobs.size());
    for (int round = -1; round < rounds; ++round) {
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            const Stopwatch clock;
            jobs[i]();
            if (round >= 0) {
                times[i].push_back(clock.seconds());
            }
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& own : times) {
        std::ranges::sort(own);
        medians.push_back(own[own.size() / 2]);
    }
    return medians;
}

Mesh scatteredSkin(int vertices, int joints) {
    std::mt19937 random(1);
    Mesh mesh{.name = "scattered"};
    mesh.joints.resize(joints);
    for (int i = 0; i < vertices; ++i) {
        mesh.positions.push_back(anyVector(random));
        mesh.normals.push_back(glm::normalize(anyVector(random)));
        const glm::vec4 weights(anyVector(random) + 1.1f, 1);
        auto joint = static_cast<std::uint32_t>(random() % joints);
        for (int k = 0; k < 4; ++k) {
            joint = (joint + 1 + random() % (joints / 4)) % joints;
            mesh.influences.items.push_back({joint, weights[k] / glm::dot(weights, glm::vec4(1))});
        }
        mesh.influences.endVertex();
    }
    return mesh;
}

MeshPose scatteredPose(int joints, unsigned seed) {
    std::mt19937 random(seed);
    MeshPose pose;
    for (int i = 0; i < joints; ++i) {
        pose.joints.push_back(Transform{anyVector(random), glm::quat(anyVector(random))}.matrix());
    }
    return pose;
}

} // namespace rigkiln
