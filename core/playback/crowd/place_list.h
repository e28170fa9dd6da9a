#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>

#include <optional>
#include <string>
#include <vector>

namespace rigkiln {

/// One row of a list of instances. What it leaves unset, the crowd's settings decide.
struct ListedPlace {
    glm::vec3 position{0};
    bool hasHeight = false;       ///< Without a height of its own, it stands on the ground.
    std::optional<float> heading; ///< The way that it faces, in degrees from +Z to +X.
    float scale = 1;
    std::optional<float> phase;
    std::optional<glm::u8vec3> colour; ///< An sRGB tint.
    int group = -1;                    ///< An index into PlaceList::groups, or -1.
    int clip = -1;                     ///< An index into PlaceList::clips, or -1.
};

struct PlaceList {
    std::vector<ListedPlace> places;
    std::vector<std::string> groups;
    std::vector<std::string> clips;
    std::vector<std::string> ignoredColumns; ///< The titles of the columns that mean nothing here.
};

} // namespace rigkiln
