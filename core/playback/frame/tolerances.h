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
};

inline constexpr std::array<ToleranceField, 10> toleranceFields{{
    {"vertices", &Tolerances::vertices, "How far any vertex may be off, as a share of the character's diagonal"},
    {"coverage", &Tolerances::coverage, "The share of covered pixels that may show another mesh or instance, or none"},
    {"depth", &Tolerances::depth, "A pixel's error in depth, in widths of a pixel at that depth"},
    {"normals", &Tolerances::normals, "A pixel's error in its normal, in degrees"},
    {"motion", &Tolerances::motion, "A pixel's error in its motion, in pixels"},
    {"shadow", &Tolerances::shadow, "A pixel's error in its share of the sun"},
    {"skin", &Tolerances::skin, "A pixel's error in the linear light on skin, before the blur"},
    {"colour", &Tolerances::colour, "A pixel's error in its worst channel, out of 255"},
    {"strays", &Tolerances::strays, "The share of covered pixels that may exceed a pixel's tolerance, ties aside"},
    {"flip", &Tolerances::flip, "The mean FLIP error of the covered pixels, and of the whole picture"},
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
