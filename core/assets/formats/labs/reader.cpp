#include "core/assets/formats/labs/reader.h"

#include "core/assets/formats/cache/particle_cache.h"
#include "core/assets/formats/cache/polygon_cache.h"
#include "core/assets/formats/cache/streamed_file.h"
#include "core/assets/formats/finish.h"
#include "core/assets/formats/labs/checks.h"
#include "core/assets/rig/sampled_motion.h"
#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/views.h"

#include <map>

namespace rigkiln::labs {
namespace {

/// A piece in one frame.
struct PieceState {
    Transform transform; ///< It takes the piece from around the origin to its place.
    float turns = 0;     ///< The revolutions to the next frame.
};

PieceState pieceAt(const StoredExport& stored, glm::ivec2 texel) {
    constexpr float hiddenScale = 0.003f; // Labs stores a scale of 0 as 0.002.
    const float alpha = glm::clamp(4 * stored.positions.at(texel.x, texel.y).a, 0.0f, 3.999f);
    const glm::vec4 rotation = stored.rotation(texel);
    if (std::isnan(alpha)) {
        reject("the texel at {}, {} is not a finite number", texel.x, texel.y);
    }
    const float scale = 1 - glm::fract(alpha);
    return {{stored.position(texel), PackedRotation{rotation, static_cast<int>(alpha)}.unpacked(),
             glm::vec3(scale < hiddenScale ? 0 : scale * stored.hidden.largestScale)},
            std::abs(rotation.w) * (stored.hidden.isHdr ? 1 : stored.hidden.mostTurns)};
}

/// The spin, in radians a frame, that takes a piece to `next` in about as many revolutions as it says.
glm::vec3 spinTo(const PieceState& piece, glm::quat next) {
    glm::quat step = next * glm::conjugate(piece.transform.rotation);
    step = step.w * std::cos(pi * glm::fract(piece.turns)) < 0 ? -step : step;
    return glm::axis(step) *
           (2 * std::acos(glm::clamp(step.w, -1.0f, 1.0f)) + 2 * pi * std::floor(std::min(piece.turns, 16.0f)));
}

std::int64_t keyOfTexel(glm::ivec2 texel) {
    return std::int64_t{texel.y} << 32 | texel.x;
}

class ExportReader {
public:
    explicit ExportReader(const Path& dataFile)
        : stored_(std::make_shared<const StoredExport>(dataFile)), file_(toText(dataFile)),
          hasColours_(stored_->hasColours()),
          digest_(onceOnly([files = stored_->files] { return digestOfFiles(files); })) {}

    Rig read() {
        const StoredExport& stored = *stored_;
        rig_ = {.name = stored.name,
                .nodes = {{.name = stored.name}},
                .materials = stored.mesh.materials,
                .textures = stored.mesh.textures,
                .findings = findFaults(stored),
                .files = stored.mesh.files};
        rig_.findings.append_range(findLosses(stored));
        rig_.files.append_range(std::views::transform(stored.files, [](const Path& file) { return toText(file); }));
        clip_.name = stored.name;
        // Labs leaves out the frame that closes a loop.
        for (const int frame : std::views::iota(0, stored.frameCount + (stored.loops() ? 1 : 0))) {
            clip_.sampleTimes.push_back(static_cast<float>(frame) / stored.fps);
        }
        clip_.duration = clip_.sampleTimes.back();
        for (const Mesh& part : stored.mesh.meshes) {
            if (stored.mode == Mode::Rigid) {
                addPieces(part);
            } else if (stored.mode == Mode::Sprite) {
                addSprites(part);
            } else {
                addSurface(part);
            }
        }
        if (rig_.meshes.empty()) {
            reject("none of its frames shows anything");
        }
        rig_.clips = {std::move(clip_)};
        finishRig(rig_);
        return std::move(rig_);
    }

private:
    /// The material of a part. Houdini's meshes mostly have none.
    int materialFor(const Mesh& part) {
        return rig_.materials[part.material].name == "default"
                   ? cacheMaterial(rig_, "Labs", hasColours_ || !part.colours.empty())
                   : part.material;
    }

    /// A frame of a soft body, or of a fluid, whose corners share the points that they look up.
    static Polygons surfaceIn(const StoredExport& stored, const Mesh& part, int frame, bool hasColours) {
        using enum PolygonAttribute::Scope;
        const bool isFluid = stored.mode == Mode::Fluid;
        Polygons polygons{.normals = {.scope = Point}, .colours = {.scope = Point}};
        std::unordered_map<std::int64_t, std::uint32_t> points;
        const auto pointOf = [&](std::uint32_t vertex) {
            const glm::ivec2 texel = stored.texelOf(part, vertex, frame);
            const auto [entry, isNew] = points.try_emplace(isFluid ? keyOfTexel(texel) : vertex, points.size());
            if (isNew) {
                polygons.points.push_back(stored.position(texel) + (isFluid ? glm::vec3(0) : part.positions[vertex]));
            }
            if (isNew && stored.hasRotations()) {
                const glm::vec4 turn = stored.rotation(texel);
                polygons.normals.values.push_back(glm::normalize(glm::quat(turn.w, turn)) * glm::vec3(0, 1, 0));
            }
            if (isNew && hasColours) {
                polygons.colours.values.push_back(stored.colour(texel));
            }
            return entry->second;
        };
        for (const auto corners : chunks(part.indices, 3)) {
            const auto texelAt = [&](int corner) { return stored.texelOf(part, corners[corner], frame); };
            if (!isFluid || texelAt(0) != texelAt(1) || texelAt(0) != texelAt(2)) {
                polygons.faceSizes.push_back(3);
                std::ranges::transform(corners, std::back_inserter(polygons.facePoints), pointOf);
            }
        }
        if (!isFluid && !part.uvs.empty()) {
            polygons.uvSets.emplace_back().values.assign_range(std::views::transform(
                part.indices, [&](std::uint32_t vertex) { return glm::vec3(part.uvs[vertex], 0); }));
        }
        return polygons;
    }

    void addSurface(const Mesh& part) {
        const auto read = [stored = stored_, &part, material = materialFor(part),
                           hasColours = hasColours_](int frame, PolygonSeries::Wanted /*wanted*/) {
            Polygons polygons = surfaceIn(*stored, part, frame, hasColours);
            polygons.faceMaterials.assign(polygons.faceSizes.size(), material);
            return polygons;
        };
        addPolygonCache(rig_, clip_, 0, {partName(part), file_, clip_.sampleTimes, read, digest_});
    }

    void addSprites(const Mesh& part) {
        std::map<std::int64_t, int> cards; // A vertex of each.
        for (int vertex = 0; vertex < part.vertexCount(); ++vertex) {
            cards.try_emplace(keyOfTexel(stored_->texelOf(part, vertex, 0)), vertex);
        }
        const auto read = [stored = stored_, &part, cards, hasColours = hasColours_](int frame) {
            Particles particles;
            for (const int vertex : std::views::values(cards)) {
                const glm::ivec2 texel = stored->texelOf(part, vertex, frame);
                if (const float scale = stored->positions.at(texel.x, texel.y).a * stored->hidden.largestScale;
                    scale > 0 && std::isfinite(scale)) {
                    particles.positions.push_back(stored->position(texel));
                    particles.ids.push_back(vertex + 1);
                    particles.radii.push_back(scale / 2);
                    particles.colours.insert(particles.colours.end(), hasColours ? 1 : 0,
                                             hasColours ? stored->colour(texel) : glm::vec3(1));
                }
            }
            return particles;
        };
        addParticleCache(rig_, clip_, {partName(part), file_, clip_.sampleTimes, read, digest_, true});
    }

    void addPieces(const Mesh& part) {
        std::map<std::int64_t, std::vector<std::uint32_t>> pieces; // The corners of each one's triangles.
        for (const auto corners : chunks(part.indices, 3)) {
            pieces[keyOfTexel(stored_->texelOf(part, corners[0], 0))].append_range(corners);
        }
        for (const std::vector<std::uint32_t>& corners : std::views::values(pieces)) {
            stopIfCancelled();
            addPiece(part, corners);
        }
    }

    void addPiece(const Mesh& part, std::span<const std::uint32_t> corners) {
        const auto texelIn = [&](int frame) { return stored_->texelOf(part, corners[0], frame); };
        const glm::vec3 pivot(part.furtherUvs[1][corners[0]].x, part.furtherUvs[2][corners[0]]);
        Mesh mesh{.name = formatted("piece {}", rig_.meshes.size() + 1), .material = materialFor(part)};
        std::unordered_map<std::uint32_t, std::uint32_t> numbers;
        for (const std::uint32_t vertex : corners) {
            const auto [entry, isNew] = numbers.try_emplace(vertex, numbers.size());
            mesh.indices.push_back(entry->second);
            if (isNew) {
                mesh.positions.push_back(part.positions[vertex] - pivot);
                mesh.normals.push_back(part.normals[vertex]);
                mesh.uvs.emplace_back(part.uvPairAt(vertex));
            }
            if (isNew && (hasColours_ || !part.colours.empty())) {
                mesh.colours.push_back(part.colours.empty() ? stored_->colour(texelIn(0)) : part.colours[vertex]);
            }
        }
        SampledMotion motion{clip_.sampleTimes};
        bool isFast = false;
        for (int frame = 0; frame < std::ssize(motion.times); ++frame) {
            const PieceState piece = pieceAt(*stored_, texelIn(frame));
            motion.matrices.push_back(piece.transform.matrix());
            const bool isLast = frame > 0 && frame + 1 == std::ssize(motion.times);
            motion.spins.push_back(
                isLast ? motion.spins.back()
                       : stored_->fps * spinTo(piece, pieceAt(*stored_, texelIn(frame + 1)).transform.rotation));
            isFast |= piece.turns > 0.4f && !isLast;
            if (hasColours_ && stored_->colour(texelIn(frame)) != stored_->colour(texelIn(0))) {
                rig_.note("colours-lost",
                          "the pieces' texture _col changes, as it does where it holds speeds; that is not played");
            }
        }
        motion.spins.resize(isFast ? motion.spins.size() : 0);
        mesh.node = addSampledNodes(rig_, clip_, {mesh.name, 0}, motion, glm::vec3(0));
        rig_.meshes.push_back(std::move(mesh));
    }

    [[nodiscard]] std::string partName(const Mesh& part) const {
        return stored_->mesh.meshes.size() == 1
                   ? stored_->name
                   : formatted("{} {}", stored_->name, &part - stored_->mesh.meshes.data() + 1);
    }

    std::shared_ptr<const StoredExport> stored_;
    std::string file_;
    bool hasColours_;
    std::function<std::string()> digest_;
    Rig rig_;
    Clip clip_;
};

} // namespace

Result<Rig> importExport(const Path& dataFile) {
    RK_CHECK(checkReadable(dataFile));
    return guarded(dataFile, [&] { return ExportReader(dataFile).read(); });
}

} // namespace rigkiln::labs
