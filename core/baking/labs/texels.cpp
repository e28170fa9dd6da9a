#include "core/baking/labs/texels.h"

#include "core/assets/rig/dynamic_mesh.h"
#include "core/baking/measure/shown_points.h"
#include "core/baking/sources/world_points.h"
#include "core/base/maths.h"
#include "core/base/text.h"
#include "core/base/views.h"

#include <numeric>

namespace rigkiln::labs {
namespace {

/// The source's meshes with only their first UV set, as Labs needs the others.
Rig bareMeshOf(const AnimationSource& source) {
    Rig rig = source.restMesh({1, 1});
    for (Mesh& mesh : rig.meshes) {
        mesh = {.name = mesh.name,
                .material = mesh.material,
                .rigid = true,
                .indices = mesh.indices,
                .positions = mesh.positions,
                .normals = mesh.normals,
                .uvs = mesh.uvs};
    }
    return rig;
}

/// Each vertex's position, rotation and colour at an instant, as a soft body or a fluid has them.
std::vector<std::array<glm::vec4, 3>> vertexTexelsAt(const AnimationSource& source, const Skeleton& skeleton,
                                                     const Instant& instant) {
    const PosedMesh posed = posedVerticesOf(source, instant);
    FrameBlock block;
    if (source.hasTangents()) {
        source.sample({&instant, 1}, block, 0);
    }
    const Pose pose = evaluatePose(*skeleton.rig, instant.section->clip, instant.section->start() + instant.time);
    std::vector<std::array<glm::vec4, 3>> texels;
    for (const int index : skeleton.meshes) {
        const Mesh& mesh = skeleton.rig->meshes[index];
        const auto& cached = pose[index].cached;
        const std::vector<glm::vec3>& colours = cached && !cached->colours.empty() ? cached->colours : mesh.colours;
        for (int own = 0; own < mesh.vertexCount(); ++own) {
            const std::size_t i = texels.size();
            const glm::vec3 normal = unitOr(posed.normals[i], {0, 1, 0});
            const glm::vec3 any = turnBetween({0, 1, 0}, normal) * glm::vec3(1, 0, 0);
            const glm::vec3 given = source.hasTangents() ? source.rest(2).at(i) + glm::vec3(block.texel(2, 0, i)) : any;
            const glm::vec3 tangent = unitOr(given - normal * glm::dot(normal, given), any);
            const glm::quat turn =
                glm::normalize(glm::quat_cast(glm::mat3(tangent, normal, glm::cross(tangent, normal))));
            // The position's alpha says here whether the vertex shows.
            texels.push_back({glm::vec4(posed.positions[i], posed.normals[i] == glm::vec3(0) ? 0 : 1),
                              glm::vec4(turn.x, turn.y, turn.z, turn.w),
                              glm::vec4(colours.empty() ? glm::vec3(1) : colours[own], 1)});
        }
    }
    return texels;
}

void append(Texels& texels, const std::array<glm::vec4, 3>& own) {
    texels.positions.emplace_back(glm::vec3(own[0]), 1);
    texels.rotations.push_back(own[1]);
    texels.colours.push_back(own[2]);
}

void numberVertices(Texels& texels) {
    texels.elementCount = static_cast<int>(texels.mesh.vertexCount());
    texels.elements.resize(texels.elementCount);
    std::ranges::iota(texels.elements, 0U);
}

Result<Texels> encodeSoft(const ExportedFrames& frames, const Skeleton& skeleton, const Progress& progress) {
    Texels texels{Mode::Soft, bareMeshOf(*frames.source)};
    numberVertices(texels);
    RK_CHECK(frames.checkFits(std::int64_t{texels.elementCount} * frames.count));
    Tally tally(progress, frames.count);
    for (int frame = 0; frame < frames.count; ++frame) {
        for (std::size_t i = 0; std::array<glm::vec4, 3>& own :
                                vertexTexelsAt(*frames.source, skeleton, frames.at(static_cast<float>(frame)))) {
            texels.bounds.add(own[0]);
            texels.bounds.add(frames.source->rest(0).at(i));
            own[0] -= glm::vec4(frames.source->rest(0).at(i++), 0);
            append(texels, own);
        }
        RK_CHECK(tally.add());
    }
    return texels;
}

/// Gives a mesh small loose triangles near `centre`. An importer would drop them if they had no area.
void makeLoose(Mesh& mesh, glm::vec3 centre) {
    const std::size_t count = mesh.indices.size();
    mesh = {
        .name = mesh.name, .material = mesh.material, .rigid = true, .normals = std::vector(count, glm::vec3(0, 0, 1))};
    for (std::uint32_t i = 0; i < count; ++i) {
        mesh.indices.push_back(i);
        mesh.positions.push_back(centre + 0.01f * glm::vec3(i % 3 == 1, i % 3 == 2, 0));
    }
}

Result<Texels> encodeFluid(const ExportedFrames& frames, const Skeleton& skeleton, const Progress& progress) {
    Texels texels{Mode::Fluid, bareMeshOf(*frames.source)};
    RK_CHECK(frames.checkFits(3 * texels.mesh.triangleCount() * frames.count));
    Tally tally(progress, frames.count);
    for (int frame = 0; frame < frames.count; ++frame) {
        const auto vertices = vertexTexelsAt(*frames.source, skeleton, frames.at(static_cast<float>(frame)));
        std::map<std::array<float, 12>, std::uint32_t> points;
        for (std::size_t first = 0; const Mesh& mesh : texels.mesh.meshes) {
            for (const auto [corner, vertex] : enumerate(mesh.indices)) {
                const std::array<glm::vec4, 3>& own = vertices[first + vertex];
                if (vertices[first + mesh.indices[corner - corner % 3]][0].w == 0) {
                    texels.points.push_back(0);
                    continue;
                }
                const auto [entry, isNew] =
                    points.try_emplace(std::bit_cast<std::array<float, 12>>(own), texels.positions.size());
                if (isNew) {
                    append(texels, own);
                    texels.bounds.add(own[0]);
                }
                texels.points.push_back(entry->second);
            }
            first += mesh.positions.size();
        }
        RK_CHECK(tally.add());
    }
    std::ranges::for_each(texels.mesh.meshes, [&](Mesh& mesh) { makeLoose(mesh, texels.bounds.centre()); });
    numberVertices(texels);
    return texels;
}

/// Gives the empty slots next to a life that particle's place and colour, so that it grows and shrinks on the spot.
void fillEmptySlots(Texels& texels) {
    const std::size_t frame = texels.elementCount;
    for (std::size_t i = 0; i < texels.positions.size(); ++i) {
        for (const std::size_t other : {i - frame, i + frame}) {
            if (texels.positions[i].w == 0 && other < texels.positions.size() && texels.positions[other].w > 0) {
                std::tie(texels.positions[i], texels.colours[i]) =
                    std::pair(glm::vec4(glm::vec3(texels.positions[other]), 0), texels.colours[other]);
            }
        }
    }
}

Result<Texels> encodeSprites(const ExportedFrames& frames, const Skeleton& skeleton, const Progress& progress) {
    Texels texels{Mode::Sprite, bareMeshOf(*frames.source)};
    for (const int index : skeleton.meshes) {
        texels.elementCount += static_cast<int>(skeleton.rig->meshes[index].particles->rest.radii.size());
    }
    RK_CHECK(frames.checkFits(std::int64_t{texels.elementCount} * frames.count));
    Tally tally(progress, frames.count);
    for (int frame = 0; frame < frames.count; ++frame) {
        for (const int index : skeleton.meshes) {
            RK_TRY(slots, worldPointsOf(*skeleton.rig, index, frames.at(static_cast<float>(frame))));
            for (const auto [slot, radius] : enumerate(slots.radii)) {
                texels.positions.emplace_back(slots.positions[slot], 2 * radius);
                texels.colours.emplace_back(slots.colours.empty() ? glm::vec3(1) : slots.colours[slot], 1);
                texels.largestScale = std::max(texels.largestScale, std::ceil(2 * radius));
                texels.bounds.add(radius > 0 ? Box{slots.positions[slot] - radius, slots.positions[slot] + radius}
                                             : Box());
            }
        }
        RK_CHECK(tally.add());
    }
    fillEmptySlots(texels);
    std::ranges::for_each(texels.positions, [&](glm::vec4& own) { own.w /= texels.largestScale; });
    for (std::uint32_t element = 0; auto [cards, index] : std::views::zip(texels.mesh.meshes, skeleton.meshes)) {
        const std::size_t slots = skeleton.rig->meshes[index].particles->rest.radii.size();
        setParticles(cards,
                     {spriteShape(),
                      true,
                      {.positions = std::vector(slots, texels.bounds.centre()), .radii = std::vector(slots, 0.005f)}});
        for (std::size_t slot = 0; slot < slots; ++slot) {
            texels.elements.insert(texels.elements.end(), 4, element++);
        }
    }
    return texels;
}

} // namespace

Result<> ExportedFrames::checkFits(std::int64_t texels) const {
    if (texels > maxTexels) {
        return fail("Labs keeps a clip in one texture, and {} do not fit it; raise the maximum size (--max-size), cut "
                    "the clip, or give a lower rate",
                    counted(texels, "texel"));
    }
    return {};
}

Result<Texels> encodeTexels(const ExportedFrames& frames, const Progress& progress) {
    RK_TRY(skeleton, frames.source->skeleton());
    const auto meshes = std::views::transform(skeleton.meshes, [&](int index) { return &skeleton.rig->meshes[index]; });
    // Balls become sprites too. Particles with a mesh of the user's keep their triangles, as a fluid.
    const auto isPlain = [](const Mesh* mesh) {
        return mesh->particles && (mesh->particles->isSprite || mesh->particles->unit.indices == ballShape().indices);
    };
    if (std::ranges::all_of(meshes, isPlain)) {
        return encodeSprites(frames, skeleton, progress);
    }
    if (std::ranges::any_of(meshes, [](const Mesh* mesh) { return mesh->particles && mesh->particles->isSprite; })) {
        return fail("a Labs export has either sprites or triangles; export them one by one (--mesh), or make the "
                    "particles balls");
    }
    if (std::ranges::any_of(meshes, &Mesh::isDynamic)) {
        return encodeFluid(frames, skeleton, progress);
    }
    RK_TRY(pieces, encodePieces(frames, partOf(progress, 0, 0.3f)));
    return pieces ? std::move(*pieces) : encodeSoft(frames, skeleton, partOf(progress, 0.3f, 1));
}

} // namespace rigkiln::labs
