#include "core/documents/samples/skeleton.h"

#include <format>

namespace rigkiln::figure {

glm::vec3 placeOf(Bone bone) {
    const glm::vec3 shoulder(0.175f, 1.385f, -0.01f);
    const glm::vec3 arm(std::sin(armSpread), -std::cos(armSpread), 0);
    const std::array<glm::vec3, LimbsEnd> places{{{0, 0.95f, 0},
                                                  {0, 1.06f, 0},
                                                  {0, 1.22f, 0},
                                                  {0, 1.44f, -0.015f},
                                                  {0, 1.53f, -0.005f},
                                                  shoulder,
                                                  shoulder + 0.27f * arm,
                                                  shoulder + 0.51f * arm,
                                                  {0.092f, 0.9f, 0},
                                                  {0.092f, 0.5f, 0},
                                                  {0.092f, 0.1f, 0},
                                                  {0.092f, 0.03f, 0.115f}}};
    return places[bone];
}

std::vector<Node> makeSkeleton() {
    constexpr std::array<std::string_view, LimbsEnd> names{"hips",    "spine", "chest", "neck", "head", "upper_arm",
                                                           "forearm", "hand",  "thigh", "shin", "foot", "toes"};
    constexpr std::array<Bone, LimbsEnd> parents{Hips,     Hips,    Spine, Chest, Neck, Chest,
                                                 UpperArm, Forearm, Hips,  Thigh, Shin, Foot};
    std::vector<Node> nodes(boneCount);
    nodes[Hips] = {.name = "hips", .rest = {.translation = placeOf(Hips)}};
    for (const float side : {1.0f, -1.0f}) {
        for (int bone = Spine; bone < LimbsEnd; ++bone) {
            const std::string_view limb = side > 0 ? ".L" : ".R";
            const glm::vec3 offset = placeOf(static_cast<Bone>(bone)) - placeOf(parents[bone]);
            nodes[boneOn(side, bone)] = {.name = formatted("{}{}", names[bone], bone >= UpperArm ? limb : ""),
                                         .parent = boneOn(side, parents[bone]),
                                         .rest = {.translation = offset * glm::vec3(side, 1, 1)}};
        }
    }
    return nodes;
}

} // namespace rigkiln::figure
