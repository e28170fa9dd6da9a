#include "core/baking/files/mesh_file.h"

#include "core/assets/formats/fbx/writer.h"
#include "core/assets/formats/gltf/writer.h"
#include "core/assets/formats/import.h"
#include "core/assets/rig/merge.h"
#include "core/assets/rig/mip_chain.h"
#include "core/baking/targets/registry.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

/// Makes a texture PNG or JPEG, which are all that every engine reads. It returns false if it cannot be decoded.
bool makePortable(Texture& texture) {
    if (texture.isPng() || texture.isJpeg()) {
        return true;
    }
    return decodeImage(texture).transform([&](const QImage& image) { texture.encoded = encodePng(image); }).has_value();
}

/// Gives a mesh the joints and weights of its lookups' texels, for an engine that skins it.
void addSkin(Mesh& mesh, std::span<const BoneWeights> weights, const VatDescriptor& descriptor) {
    mesh.rigid = false;
    mesh.joints.resize(descriptor.boneCount);
    mesh.influences = {};
    for (const glm::vec2& uv : mesh.lookups) {
        const BoneWeights& own = weights[descriptor.lookups.indexAt(uv)];
        for (int k = 0; k < 4 && own.weights[k] > 0; ++k) {
            mesh.influences.items.push_back({static_cast<std::uint32_t>(own.bones[k]), own.weights[k]});
        }
        mesh.influences.endVertex();
    }
}

void putLookupsAmongUvs(Mesh& mesh, int set) {
    const std::vector<glm::vec2> blank(mesh.positions.size());
    mesh.uvs.resize(blank.size());
    mesh.furtherUvs.resize(std::clamp<std::size_t>(mesh.furtherUvs.size(), set - 1, maxUvSets - 1), blank);
    mesh.furtherUvs.insert(mesh.furtherUvs.begin() + set - 1, std::exchange(mesh.lookups, {}));
}

/// Puts each mesh's vertices in the world. Another tool's mesh may hang under a node that turns or scales it.
void placeInWorld(Rig& rig) {
    const Pose rest = evaluatePose(rig);
    for (auto [mesh, pose] : std::views::zip(rig.meshes, rest)) {
        if (std::ranges::any_of(pose.joints, [](const glm::mat4& joint) { return joint != glm::mat4(1); }) ||
            !mesh.morphTargets.empty()) {
            PosedMesh placed = deformMesh(mesh, pose);
            mesh = {.name = mesh.name,
                    .material = mesh.material,
                    .indices = mesh.indices,
                    .positions = std::move(placed.positions),
                    .normals = std::move(placed.normals),
                    .uvs = mesh.uvs,
                    .furtherUvs = mesh.furtherUvs,
                    .colours = mesh.colours};
        }
        mesh.influences = {};
    }
}

/// Cuts merged meshes into the manifest's parts. It returns nothing if another program has changed them since.
std::optional<std::vector<Mesh>> cutIntoParts(std::span<const Mesh> primitives, std::span<const MeshPart> parts) {
    std::vector<const MeshPart*> stored(std::from_range,
                                        std::views::transform(parts, [](const MeshPart& part) { return &part; }));
    std::ranges::stable_sort(stored, {}, &MeshPart::primitive);
    // The primitives are joined first, since an FBX does not say which has a vertex that no triangle uses.
    Mesh whole;
    std::vector<int> materials;
    for (const Mesh& primitive : primitives) {
        if (!haveSameAttributes(primitive, primitives[0])) {
            return std::nullopt;
        }
        appendMesh(whole, primitive);
        materials.resize(whole.triangleCount(), primitive.material);
    }
    std::vector<Mesh> meshes(parts.size());
    MeshRange range;
    for (const MeshPart* part : stored) {
        range = {range.firstVertex + range.vertices, static_cast<std::size_t>(part->vertices),
                 range.firstTriangle + range.triangles, static_cast<std::size_t>(part->triangles)};
        std::optional<Mesh> mesh = partOfMesh(whole, range);
        if (!mesh || range.triangles == 0) {
            return std::nullopt;
        }
        mesh->name = part->name;
        mesh->material = materials[range.firstTriangle];
        meshes[part - parts.data()] = std::move(*mesh);
    }
    return range.firstTriangle + range.triangles == materials.size() ? std::optional(meshes) : std::nullopt;
}

/// An FBX holds only a part of a material, so its materials are replaced with the manifest's.
void restoreMaterials(Rig& rig, const Manifest& manifest, const Path& folder) {
    if (namesOf(rig.materials) != namesOf(manifest.materials)) {
        return;
    }
    rig.materials = manifest.materials;
    rig.textures.clear();
    for (const MapFile& map : manifest.maps) {
        Texture& texture = rig.textures.emplace_back(map.sampling);
        texture.name = map.file.name;
        texture.encoded = readFile(folder / toPath(map.file.name)).value_or(QByteArray());
    }
}

} // namespace

Rig withUsedMaterials(Rig rig) {
    std::map<int, int> materialIndices;
    std::map<int, int> textureIndices{{-1, -1}};
    const std::vector<Material> materials = std::exchange(rig.materials, {});
    std::vector<Texture> textures = std::exchange(rig.textures, {});
    const auto keepTexture = [&](int texture) {
        const auto [entry, isNew] = textureIndices.try_emplace(texture, -1);
        if (isNew && makePortable(textures[texture])) {
            entry->second = static_cast<int>(rig.textures.size());
            rig.textures.push_back(textures[texture]);
        }
        return entry->second;
    };
    for (Mesh& mesh : rig.meshes) {
        const auto [entry, isNew] = materialIndices.try_emplace(mesh.material, rig.materials.size());
        if (isNew) {
            Material& material = rig.materials.emplace_back(materials[mesh.material]);
            for (const auto slot : std::views::keys(textureSlots)) {
                material.*slot = keepTexture(material.*slot);
            }
        }
        mesh.material = entry->second;
    }
    return rig;
}

void dropMapsOfSecondUvs(Material& material) {
    if (std::exchange(material.emissiveOnSecondUvs, false)) {
        material.emissiveTexture = -1;
        material.emissive = glm::vec3(0);
    }
    if (std::exchange(material.occlusionOnSecondUvs, false)) {
        material.occlusionTexture = -1;
    }
}

std::vector<Finding> findMapsOfSecondUvs(const Rig& mesh) {
    std::vector<Finding> findings;
    for (const Material& material : mesh.materials) {
        if (material.emissiveOnSecondUvs || material.occlusionOnSecondUvs) {
            findings.push_back({"texture-left-out", formatted("material \"{}\" has a map on the second UV set, where "
                                                              "this preset has its lookups, so that map is left out",
                                                              material.name)});
        }
    }
    return findings;
}
void planMeshFile(const Rig& mesh, bool keepMeshes, Manifest& manifest) {
    const Target::Abilities& abilities = targetOf(manifest.descriptor).abilities();
    for (const Mesh& part : mesh.meshes) {
        manifest.lookupSet =
            std::clamp(1 + static_cast<int>(part.furtherUvs.size()), manifest.lookupSet, abilities.lastLookupSet);
        if (!keepMeshes) {
            manifest.parts.push_back({part.name, part.material, part.vertexCount(), part.triangleCount()});
        }
    }
    if (abilities.makesMaterials || manifest.meshFormat() == MeshFormat::Fbx) {
        manifest.materials = mesh.materials;
        for (const Texture& texture : mesh.textures) {
            manifest.maps.push_back(
                {{mapName(manifest.name, manifest.maps.size(), texture.isJpeg())},
                 {.srgb = texture.srgb, .nearest = texture.nearest, .wrapU = texture.wrapU, .wrapV = texture.wrapV}});
        }
    }
}

Result<> writeMeshFile(Rig mesh, std::span<const BoneWeights> weights, const Manifest& manifest, const Path& file) {
    const VatDescriptor& descriptor = manifest.descriptor;
    const bool isMerged = !manifest.parts.empty();
    mesh.name = manifest.name;
    for (auto [texture, map] : std::views::zip(mesh.textures, manifest.maps)) {
        texture.name = map.file.name;
    }
    if (isMerged) {
        mergeByMaterial(mesh.meshes);
    }
    for (Mesh& part : mesh.meshes) {
        if (descriptor.convention->holdsMatrices) {
            addSkin(part, weights, descriptor);
        }
    }
    if (manifest.lookupSet == 1) {
        std::ranges::for_each(mesh.materials, dropMapsOfSecondUvs);
    }
    encodingOf(descriptor).storeLookups(mesh, descriptor, weights);
    for (Mesh& part : mesh.meshes) {
        putLookupsAmongUvs(part, manifest.lookupSet);
    }
    return writeFile(file,
                     manifest.meshFormat() == MeshFormat::Fbx ? encodeFbx(mesh, isMerged) : encodeGlb(mesh, isMerged));
}

Result<> writeMapFiles(const Rig& mesh, const Manifest& manifest, const Path& folder) {
    for (const auto& [map, texture] : std::views::zip(manifest.maps, mesh.textures)) {
        RK_CHECK(writeFile(folder / toPath(map.file.name), texture.encoded));
    }
    return {};
}

Result<Rig> readMeshFile(const Path& folder, const Manifest& manifest) {
    const Path file = folder / toPath(manifest.mesh.name);
    RK_TRY(rig, importRig(file));
    placeInWorld(rig);
    for (Mesh& mesh : rig.meshes) {
        if (std::ssize(mesh.furtherUvs) < manifest.lookupSet) {
            return fail("{}: mesh \"{}\" has no lookup UVs (TEXCOORD_{}); export it with all its UV sets", toText(file),
                        mesh.name, manifest.lookupSet);
        }
        const auto lookups = mesh.furtherUvs.begin() + manifest.lookupSet - 1;
        mesh.lookups = std::move(*lookups);
        mesh.furtherUvs.erase(lookups);
    }
    if (!manifest.parts.empty()) {
        rig.meshes = cutIntoParts(rig.meshes, manifest.parts).value_or(rig.meshes);
    }
    if (manifest.meshFormat() == MeshFormat::Fbx) {
        restoreMaterials(rig, manifest, folder);
    }
    for (int node = 0; Mesh& mesh : rig.meshes) {
        mesh.node = node++;
        bindRigidly(mesh);
    }
    rig.nodes.assign(rig.meshes.size(), {});
    rig.clips.clear();
    rig.name = manifest.name;
    return std::move(rig);
}

} // namespace rigkiln
