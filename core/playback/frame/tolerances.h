#pragma once

#include "core/base/result.h"

#include <array>
#include <string_view>

namespace rigkiln {

/// How far two renderers may differ. docs/qa.md gives the reason for each default.
struct Tolerances {
    float vertices = 1e-5f;
    float coverage = 1e-3f;
    float depth = 0.25f;
    float normals = 2;
    float motion = 0.05f;
    float shadow = 0.3f;
    float skin = 0.02f;
    float colour = 8;
    float strays = 5e-3f;
    float flip = 0.01f;

    bool operator==(const Tolerances&) const = default;
};

/// One tolerance, as projects, flags, reports and the editor name it.
struct ToleranceField {
    std::string_view key;
    float Tolerances::* value;
    std::string_view meaning;
    std::string_view label; ///< Its name in the editor.
    std::string_view unit;
};

inline constexpr std::array<ToleranceField, 10> toleranceFields{{
    {"vertices", &Tolerances::vertices,
     "How far any vertex may be off, as a fraction of the diagonal of the character's bounding box", "Vertex position",
     "× size"},
    {"coverage", &Tolerances::coverage,
     "The fraction of the model's pixels that may show another mesh or instance, or none", "Coverage", "× pixels"},
    {"depth", &Tolerances::depth, "How far a pixel's depth may be off, in widths of a pixel at that depth", "Depth",
     "px"},
    {"normals", &Tolerances::normals, "How far a pixel's normal may be off, in degrees", "Normals", "°"},
    {"motion", &Tolerances::motion, "How far a pixel's motion vector may be off, in pixels", "Motion vectors", "px"},
    {"shadow", &Tolerances::shadow, "How far a pixel's sunlight may be off, where full sun is 1 and full shadow 0",
     "Shadow", "× sun"},
    {"skin", &Tolerances::skin, "How far the linear light on skin may be off, before it is blurred", "Skin light",
     "× white"},
    {"colour", &Tolerances::colour, "How far a pixel's red, green or blue may be off, out of 255", "Colour", "/ 255"},
    {"strays", &Tolerances::strays,
     "The fraction of the model's pixels that may exceed one of the tolerances from depth to colour", "Outliers",
     "× pixels"},
    {"flip", &Tolerances::flip, "The mean FLIP error, from 0 to 1: how plainly the two pictures differ to the eye",
     "Visible difference", "FLIP"},
}};

[[nodiscard]] inline Result<> validate(const Tolerances& tolerances) {
    for (const ToleranceField& field : toleranceFields) {
        if (const float value = tolerances.*field.value; !(value >= 0 && value <= 1e6f)) {
            return fail("the tolerance \"{}\" is {}; it must be from 0 to 1,000,000", field.key, value);
        }
    }
    return {};
}

} // namespace rigkiln
