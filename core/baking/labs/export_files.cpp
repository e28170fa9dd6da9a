#include "core/baking/labs/export_files.h"

#include "core/assets/formats/fbx/writer.h"
#include "core/assets/formats/gltf/writer.h"
#include "core/assets/image/float_image.h"
#include "core/assets/rig/merge.h"
#include "core/baking/files/mesh_file.h"
#include "core/baking/targets/registry.h"
#include "core/base/json.h"
#include "core/base/maths.h"
#include "core/base/text.h"
#include "core/base/views.h"

#include <glm/gtc/packing.hpp>

namespace rigkiln::labs {
namespace {

/// Texels in runs that each start a row, as the frames of a texture do.
struct TexelGrid {
    int run = 0;
    int width = 0;
    int rowsPerRun = 0;
    int height = 0;

    /// It is 1024 wide, as Labs' are, unless it would then be too high.
    static Result<TexelGrid> of(int run, int runs, int maxSize) {
        constexpr int maxRows = 1980;
        for (int wanted = std::min(1024, maxSize);; wanted = std::min(2 * wanted, maxSize)) {
            const int rows = divideUp(std::max(run, 1), wanted);
            const bool fits = std::int64_t{rows} * runs <= maxSize && (runs == 1 || rows <= maxRows);
            if (fits && (runs == 1 || rows < 100 || wanted == maxSize)) {
                return TexelGrid{std::max(run, 1), std::clamp(run, 1, wanted), rows, rows * runs};
            }
            if (wanted == maxSize) {
                return fail("Labs keeps a clip in one texture, which would be {} high where the maximum size is {}; "
                            "raise that (--max-size), cut the clip, or give a lower rate",
                            grouped(std::int64_t{rows} * runs), maxSize);
            }
        }
    }

    [[nodiscard]] glm::ivec2 placeOf(std::size_t index) const {
        return {index % run % width, index / run * rowsPerRun + index % run / width};
    }
    [[nodiscard]] glm::vec2 uvOf(std::size_t index) const {
        return (glm::vec2(placeOf(index)) + 0.5f) / glm::vec2(width, height);
    }
};

class ExportWriter {
public:
    ExportWriter(const BakeSettings& settings, Path folder, std::string name)
        : settings_(settings), folder_(std::move(folder)), name_(std::move(name)), target_(targets()[settings.preset]),
          axes_(*std::ranges::find(axisSystems, target_.convention().axes, &AxisSystem::fromHoudini)) {}

    Result<std::int64_t> write(Texels texels, const ExportedFrames& frames) {
        const bool isFluid = texels.mode == Mode::Fluid;
        RK_TRY(addressed, TexelGrid::of(texels.elementCount, frames.count, settings_.maxSize));
        RK_TRY(grid,
               isFluid ? TexelGrid::of(static_cast<int>(texels.positions.size()), 1, settings_.maxSize) : addressed);
        HiddenData hidden{.isHdr = true,
                          .hasHdrLookup = isFluid,
                          .largestScale = texels.largestScale,
                          .mostTurns = texels.mostTurns,
                          .rowsPerFrame = addressed.rowsPerRun};
        RK_TRY(hasTwoPositions, writePositions(texels.positions, grid, frames.maxError));
        hidden.hasTwoPositions = hasTwoPositions;
        std::ranges::for_each(texels.rotations, [this](glm::vec4& own) { own = {axes_.forRotations() * own, own.w}; });
        RK_CHECK(texels.rotations.empty() ? Result<>() : writeTexture("rot", texels.rotations, grid));
        RK_CHECK(writeTexture("col", texels.colours, grid));
        if (isFluid) {
            const auto entryOf = [&](std::uint32_t point) {
                const glm::vec2 steps = point == 0 ? glm::vec2(0) : grid.uvOf(point) * hdrLookupSteps;
                return glm::vec4(std::floor(steps.x) / hdrLookupSteps, glm::fract(steps.x),
                                 std::floor(steps.y) / hdrLookupSteps, glm::fract(steps.y));
            };
            RK_CHECK(writeTexture("lookup", std::vector(std::from_range, std::views::transform(texels.points, entryOf)),
                                  addressed));
        }
        const Box bounds = withHiddenData(texels.bounds.empty() ? Box{glm::vec3(0), glm::vec3(0)} : texels.bounds,
                                          hidden, texels.mode);
        RK_CHECK(writeDescription(texels.mode, bounds, hidden, frames));
        RK_CHECK(writeMesh(std::move(texels), addressed, bounds));
        return deviceBytes_;
    }

private:
    [[nodiscard]] Path fileFor(const std::string& ending) const { return folder_ / toPath(name_ + '_' + ending); }

    Result<> writeTexture(const std::string& part, std::span<const glm::vec4> values, const TexelGrid& grid) {
        FloatImage image({grid.width, grid.height}, 4);
        for (const auto [index, value] : enumerate(values)) {
            image.set(grid.placeOf(index).x, grid.placeOf(index).y, value);
        }
        deviceBytes_ += std::int64_t{settings_.format == PixelFormat::Exr32 ? 16 : 8} * grid.width * grid.height;
        return writeImage(fileFor(part + ".exr"), image, settings_.format);
    }

    /// Returns whether half floats were so coarse that a second texture holds what they leave.
    Result<bool> writePositions(std::span<glm::vec4> positions, const TexelGrid& grid, float maxError) {
        std::vector<glm::vec4> fine;
        float worst = 0;
        for (glm::vec4& own : positions) {
            const glm::vec3 exact = axes_.fromHoudini * glm::vec3(own) * axes_.unit;
            own = {settings_.format == PixelFormat::Exr32 ? exact : glm::unpackHalf(glm::packHalf(exact)), own.w};
            if (!isFinite(own)) {
                return fail("a position is too large for half floats, or is not a number; choose the format exr32");
            }
            fine.emplace_back(100.0f * (exact - glm::vec3(own)), 1);
            worst = std::max(worst, glm::distance(exact, glm::vec3(own)) / axes_.unit);
        }
        RK_CHECK(writeTexture("pos", positions, grid));
        return worst <= maxError / 2 ? Result<bool>(false)
                                     : writeTexture("pos2", fine, grid).transform([] { return true; });
    }

    [[nodiscard]] Result<> writeDescription(Mode mode, const Box& bounds, const HiddenData& hidden,
                                            const ExportedFrames& frames) const {
        QJsonObject data{{"Name", toJson(name_)},
                         {"Axis System", toJson(axes_.name)},
                         {"VAT Type", toJson(modeKeys[mode])},
                         {"Frame Count", frames.count},
                         {"Houdini FPS", toJson(frames.fps)},
                         {"Use HDR Textures", 1},
                         {"Spare Color Texture", 0},
                         {"Two Position Textures", hidden.hasTwoPositions ? 1 : 0}};
        data["Rigkiln Origin"] = QJsonObject{{"clip", toJson(frames.clip)},
                                             {"from", toJson(frames.section.range.from)},
                                             {"to", toJson(frames.section.range.to)},
                                             {"closed", frames.section.closed},
                                             {"loop", frames.section.loops}};
        const Box stated = bounds.transformed(glm::mat4(axes_.fromHoudini * axes_.unit));
        for (int axis = 0; axis < 3; ++axis) {
            data[QString("Bound Min ") + "XYZ"[axis]] = toJson(stated.min[axis]);
            data[QString("Bound Max ") + "XYZ"[axis]] = toJson(stated.max[axis]);
        }
        return writeFile(fileFor("data.json"), QJsonDocument(QJsonArray{data}).toJson());
    }

    /// Adds a triangle of a centimetre in each of two corners of the bounds, from which Unreal's shaders read those.
    static void addMarkers(Mesh& mesh, const Box& bounds) {
        const auto first = static_cast<std::uint32_t>(mesh.vertexCount());
        std::vector<std::uint32_t> vertices(std::from_range, std::views::iota(0U, first));
        vertices.resize(first + 6);
        keepVertices(mesh, vertices);
        for (std::uint32_t i = 0; i < 6; ++i) {
            const glm::vec3 inwards = 0.01f * glm::vec3(i % 3 == 1, i % 3 == 2, 0);
            mesh.indices.push_back(first + i);
            mesh.positions[first + i] = i < 3 ? bounds.min + inwards : bounds.max - inwards;
            mesh.uvs[first + i] = {0, 1};
            std::ranges::for_each(mesh.furtherUvs, [&](std::vector<glm::vec2>& set) { set[first + i] = {0, 1}; });
        }
    }

    [[nodiscard]] Result<> writeMesh(Texels texels, const TexelGrid& grid, const Box& bounds) const {
        Rig rig = withUsedMaterials(std::move(texels.mesh));
        rig.name = name_;
        for (std::size_t first = 0; Mesh& mesh : rig.meshes) {
            const std::vector lookups(
                std::from_range, std::span(texels.elements).subspan(first, mesh.positions.size()) |
                                     std::views::transform([&](std::uint32_t element) { return grid.uvOf(element); }));
            first += lookups.size();
            mesh.uvs.resize(lookups.size());
            (texels.mode == Mode::Fluid ? mesh.uvs : *mesh.furtherUvs.emplace(mesh.furtherUvs.begin())) = lookups;
            bindRigidly(mesh);
        }
        std::ranges::for_each(rig.materials, dropMapsOfSecondUvs);
        mergeByMaterial(rig.meshes);
        addMarkers(rig.meshes[0], bounds);
        if (settings_.meshFormat == MeshFormat::Glb ||
            (settings_.meshFormat == MeshFormat::Auto && !target_.abilities().prefersFbx)) {
            return writeFile(fileFor("mesh.glb"), encodeGlb(rig, true));
        }
        for (const auto [index, texture] : enumerate(rig.textures)) {
            const Path file = fileFor(formatted("map{}.{}", index, texture.isJpeg() ? "jpg" : "png"));
            texture.name = toText(file.filename());
            RK_CHECK(writeFile(file, texture.encoded));
        }
        return writeFile(fileFor("mesh.fbx"), encodeFbx(rig, true));
    }

    const BakeSettings& settings_;
    Path folder_;
    std::string name_;
    const Target& target_;
    const AxisSystem& axes_;
    std::int64_t deviceBytes_ = 0;
};

} // namespace

Result<std::int64_t> writeExportFiles(Texels texels, const ExportedFrames& frames, const BakeSettings& settings,
                                      const Path& folder, const std::string& name) {
    return ExportWriter(settings, folder, name).write(std::move(texels), frames);
}

} // namespace rigkiln::labs
