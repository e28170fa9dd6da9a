#include "core/assets/formats/labs/checks.h"

#include "core/base/format.h"
#include "core/base/spread.h"
#include "core/base/text.h"

namespace rigkiln::labs {
namespace {

/// The part of the vertices, in a few frames, of whose texel `isOdd` says so.
float partOfTexels(const StoredExport& stored, const auto& isOdd) {
    std::int64_t odd = 0;
    std::int64_t all = 0;
    for (const std::uint32_t frame : spreadOver(stored.frameCount, 8)) {
        for (const Mesh& part : stored.mesh.meshes) {
            for (const std::uint32_t vertex : spreadOver(part.vertexCount(), 2000)) {
                const glm::ivec2 texel = stored.texelOf(part, vertex, static_cast<int>(frame));
                odd += isOdd(texel) ? 1 : 0;
                ++all;
            }
        }
    }
    return static_cast<float>(odd) / static_cast<float>(all);
}

bool lookupsMissCentres(const StoredExport& stored) {
    return std::ranges::any_of(stored.mesh.meshes, [&](const Mesh& part) {
        return std::ranges::any_of(std::views::iota(0, part.vertexCount()), [&](int vertex) {
            return glm::any(
                glm::greaterThan(glm::abs(glm::fract(stored.lookupOf(part, vertex)) - 0.5f), glm::vec2(0.4f)));
        });
    });
}

} // namespace

std::vector<Finding> findFaults(const StoredExport& stored) {
    std::vector<Finding> faults;
    const auto wrongBounds = [&](const std::string& what) {
        faults.push_back(
            {"wrong-bounds", "the fractions of the bounds say " + what +
                                 "; the shaders read them, so use the bounds with every digit that was exported"});
    };
    if (stored.hidden.isHdr && stored.hasEightBits) {
        wrongBounds("that the textures are HDR, and they are PNG");
    }
    const auto isOutOfRange = [&](glm::ivec2 texel) {
        const glm::vec3 value = stored.positions.at(texel.x, texel.y);
        return value != glm::clamp(value, 0.0f, 1.0f);
    };
    if (!stored.hidden.isHdr && partOfTexels(stored, isOutOfRange) > 0) {
        wrongBounds("that the positions run from 0 to 1, and they are HDR");
    }
    if (stored.hidden.hasTwoPositions != (stored.finePositions.channels() > 0)) {
        wrongBounds(stored.hidden.hasTwoPositions ? "that there is a texture _pos2, and there is none"
                                                  : "nothing of the texture _pos2");
    }
    if (lookupsMissCentres(stored)) {
        faults.push_back(
            {"resized",
             "the mesh's lookups miss the centres of the texels: a texture was resized, or the UVs lost precision"});
    }
    if (stored.statedFrames > 0 && stored.statedFrames != stored.frameCount) {
        faults.push_back({"frame-count", formatted("the description says {} frames, and the textures hold {}",
                                                   stored.statedFrames, stored.frameCount)});
    }
    if (stored.hidden.rowsPerFrame != stored.rowsPerFrame % 100) {
        wrongBounds(formatted("that a frame has {}, and the mesh has {}", counted(stored.hidden.rowsPerFrame, "row"),
                              stored.rowsPerFrame));
    }
    const auto isNoRotation = [&](glm::ivec2 texel) {
        const glm::vec4 own = stored.rotation(texel);
        return stored.mode == Mode::Rigid ? glm::length(glm::vec3(own)) > 0.9f : std::abs(glm::length(own) - 1) > 0.05f;
    };
    if (faults.empty() && stored.hasRotations() && partOfTexels(stored, isNoRotation) > 0.1f) {
        faults.push_back({"srgb", "the texture _rot holds no rotations: it was converted from or to sRGB, or "
                                  "compressed, or lost its alpha"});
    }
    return faults;
}

std::vector<Finding> findLosses(const StoredExport& stored) {
    for (int axis = 0; axis < 3 && stored.mode == Mode::Soft && !stored.hidden.isHdr; ++axis) {
        const float clamped = partOfTexels(stored, [&](glm::ivec2 texel) {
            const float value = stored.positions.at(texel.x, texel.y)[axis];
            return value == 0 || value == 1;
        });
        if (clamped > 0.25f) {
            return {{"precision-lost", formatted("{:.0f}% of the offsets in {} were clamped to the bounds when they "
                                                 "were exported, so that motion is lost; export with HDR textures",
                                                 100 * clamped, "xyz"[axis])}};
        }
    }
    return {};
}

} // namespace rigkiln::labs
