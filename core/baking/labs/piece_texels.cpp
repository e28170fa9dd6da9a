#include "core/assets/deform/deform.h"
#include "core/baking/decompose/found_bones.h"
#include "core/baking/labs/texels.h"
#include "core/base/maths.h"
#include "core/base/views.h"

namespace rigkiln::labs {
namespace {

/// The vertices of one mesh that follow one joint.
struct LabsPiece {
    int mesh = 0;
    std::uint32_t joint = 0;
    glm::mat4 rest{0};  ///< The joint's matrix in the frame that the exported mesh shows.
    glm::vec3 pivot{0}; ///< The middle of its vertices there.
    Box around;         ///< The box around those, from the pivot.
};

class PieceEncoder {
public:
    PieceEncoder(const ExportedFrames& frames, const Rig& rig, std::span<const int> meshes)
        : frames_(frames), rig_(rig), meshes_(meshes), texels_{Mode::Rigid, frames.source->restMesh({1, 1})} {}

    /// Returns false unless each triangle follows one joint alone.
    bool findPieces() {
        for (const int index : meshes_) {
            const Mesh& mesh = rig_.meshes[index];
            const auto jointOf = [&](std::uint32_t vertex) { return mesh.influences.of(vertex)[0].joint; };
            const auto isTorn = [&](const auto& corners) {
                return jointOf(corners[0]) != jointOf(corners[1]) || jointOf(corners[0]) != jointOf(corners[2]);
            };
            if (maxInfluences(mesh) > 1 || !mesh.morphTargets.empty() || mesh.isPointSkinned() ||
                std::ranges::any_of(chunks(mesh.indices, 3), isTorn)) {
                return false;
            }
            std::map<std::uint32_t, std::uint32_t> numbers;
            for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
                const auto [entry, isNew] = numbers.try_emplace(jointOf(vertex), pieces_.size());
                pieces_.resize(pieces_.size() + (isNew ? 1 : 0), {index, jointOf(vertex)});
                texels_.elements.push_back(entry->second);
            }
        }
        texels_.elementCount = static_cast<int>(pieces_.size());
        return true;
    }

    Result<std::optional<Texels>> encode(const Progress& progress) {
        RK_CHECK(frames_.checkFits(std::ssize(pieces_) * frames_.count));
        placeAtRest();
        Tally tally(progress, frames_.count);
        for (int frame = 0; frame < frames_.count; ++frame) {
            if (!addFrame(frame)) {
                return std::nullopt;
            }
            RK_CHECK(tally.add());
        }
        texels_.colours.assign(texels_.positions.size(), glm::vec4(1));
        return std::move(texels_);
    }

private:
    [[nodiscard]] Pose poseAt(float frame) const {
        return evaluatePose(rig_, frames_.section.clip, frames_.section.start() + frames_.at(frame).time);
    }

    /// Each piece rests as it is in the first frame, or where it is largest if it grows.
    void placeAtRest() {
        for (int frame = 0; frame < frames_.count; ++frame) {
            const Pose pose = poseAt(static_cast<float>(frame));
            for (LabsPiece& piece : pieces_) {
                const glm::mat4& own = pose[piece.mesh].joints[piece.joint];
                if (glm::length(own[0]) > 1.0001f * glm::length(piece.rest[0])) {
                    piece.rest = own;
                    texels_.startsAsMesh &= frame == 0;
                }
            }
        }
        for (std::size_t i = 0; auto [shown, index] : std::views::zip(texels_.mesh.meshes, meshes_)) {
            const Mesh& mesh = rig_.meshes[index];
            shown = {.name = shown.name,
                     .material = shown.material,
                     .rigid = true,
                     .indices = shown.indices,
                     .uvs = shown.uvs,
                     .colours = shown.colours};
            for (const auto& [position, normal] : std::views::zip(mesh.positions, mesh.normals)) {
                LabsPiece& piece = pieces_[texels_.elements[i++]];
                piece.around.add(shown.positions.emplace_back(transformPoint(piece.rest, position)));
                shown.normals.push_back(unitOr(normalMatrix(piece.rest) * normal, normal));
            }
        }
        for (LabsPiece& piece : pieces_) {
            texels_.bounds.add(piece.around);
            piece.pivot = piece.around.centre();
            piece.around = {piece.around.min - piece.pivot, piece.around.max - piece.pivot};
        }
        for (std::size_t i = 0; Mesh& shown : texels_.mesh.meshes) {
            shown.furtherUvs.resize(2);
            for (int vertex = 0; vertex < shown.vertexCount(); ++vertex) {
                const glm::vec3 pivot = pieces_[texels_.elements[i++]].pivot;
                shown.furtherUvs[0].emplace_back(pivot.x, 0);
                shown.furtherUvs[1].emplace_back(pivot.y, pivot.z);
            }
        }
    }

    /// The matrix that takes a piece from around the origin to its place in a pose.
    [[nodiscard]] static glm::mat4 motionOf(const LabsPiece& piece, const Pose& pose) {
        const bool everShows = glm::determinant(piece.rest) != 0;
        return glm::translate(
            pose[piece.mesh].joints[piece.joint] * (everShows ? glm::inverse(piece.rest) : glm::mat4(1)), piece.pivot);
    }

    /// The alpha of a piece's rotation, given the poses from its frame to the next. It is the revolutions, and negative
    /// where the next frame's stored rotation must be negated.
    [[nodiscard]] static float turnsOf(const LabsPiece& piece, std::span<const Pose> poses) {
        std::vector<glm::quat> path;
        for (const Pose& pose : poses) {
            const Transform own = decompose(motionOf(piece, pose));
            if (own.scale.x == 0) {
                return 0;
            }
            path.push_back(PackedRotation::of(own.rotation).unpacked());
        }
        float turns = 1e-4f; // 0 would hold the frame.
        for (const auto [from, to] : std::views::pairwise(path)) {
            const glm::quat step = to * glm::conjugate(from);
            turns += std::atan2(glm::length(glm::vec3(step.x, step.y, step.z)), std::abs(step.w)) / pi;
        }
        return glm::dot(path.front(), path.back()) * std::cos(pi * glm::fract(turns)) < 0 ? -turns : turns;
    }

    /// Returns false if a piece scales unevenly or is mirrored, which Labs cannot hold.
    bool addFrame(int frame) {
        constexpr int steps = 8;
        const bool hasNext = frames_.loops || frame + 1 < frames_.count;
        std::vector<Pose> poses;
        for (int step = 0; step <= (hasNext ? steps : 0); ++step) {
            poses.push_back(poseAt(static_cast<float>(frame) + static_cast<float>(step) / steps));
        }
        for (const LabsPiece& piece : pieces_) {
            const glm::mat4 motion = motionOf(piece, poses[0]);
            const Transform own = decompose(motion);
            if (own.scale.x < 0 || scalesUnevenly(motion)) {
                return false;
            }
            const PackedRotation packed = PackedRotation::of(own.rotation);
            const float turns = hasNext ? turnsOf(piece, poses) : 0;
            texels_.positions.emplace_back(
                own.translation, (static_cast<float>(packed.dropped) + glm::clamp(1 - own.scale.x, 0.0f, 0.998f)) / 4);
            texels_.rotations.emplace_back(packed.rest, turns);
            texels_.mostTurns = std::max(texels_.mostTurns, std::ceil(std::abs(turns)));
            texels_.bounds.add(piece.around.transformed(motion));
        }
        return true;
    }

    const ExportedFrames& frames_;
    const Rig& rig_;
    std::span<const int> meshes_;
    std::vector<LabsPiece> pieces_;
    Texels texels_;
};

} // namespace

Result<std::optional<Texels>> encodePieces(const ExportedFrames& frames, const Progress& progress) {
    RK_TRY(skeleton, frames.source->skeleton());
    const ClipSection& section = frames.section;
    if (skeleton.isSimulated || !skeleton.colouredMeshes.empty() || section.closed || section.inPlace) {
        return std::nullopt;
    }
    RK_TRY(found, findBones(*skeleton.rig, skeleton.meshes,
                            std::array{ClipSpan{section.clip, section.range.from, section.range.to}},
                            {.maxError = frames.maxError, .maxBones = 0}, partOf(progress, 0, 0.6f)));
    PieceEncoder encoder(frames, found.rig, skeleton.meshes);
    if (std::ranges::contains(found.isInPiece | std::views::join, false) || !encoder.findPieces()) {
        return std::nullopt;
    }
    return encoder.encode(partOf(progress, 0.6f, 1));
}

} // namespace rigkiln::labs
