#include "core/documents/workspace/edits.h"

#include "core/assets/cloth/proxy.h"
#include "core/assets/rig/skinning.h"
#include "core/base/text.h"

#include <algorithm>
#include <ranges>

namespace rigkiln {

std::map<std::string, int> subdivisionsOf(const Scene& scene) {
    std::map<std::string, int> meshes;
    for (const ClothSettings& garment : std::views::filter(scene.cloth.garments, &ClothSettings::subdividesMesh)) {
        meshes[garment.mesh] = garment.particles;
    }
    return meshes;
}
Result<std::shared_ptr<const Rig>> applySkinning(const std::shared_ptr<const Rig>& rig, const Scene& scene) {
    if (scene.skinning.empty() && subdivisionsOf(scene).empty()) {
        return rig;
    }
    auto edited = std::make_shared<Rig>(*rig);
    const std::vector<std::string> names = namesOf(rig->meshes);
    for (const auto& [name, particles] : subdivisionsOf(scene)) {
        RK_TRY(index, findName(names, name, "mesh"));
        edited->meshes[index] = subdividedUpTo(std::move(edited->meshes[index]), particles);
    }
    for (const auto& [name, choice] : scene.skinning) {
        RK_TRY(index, findName(names, name, "mesh"));
        Mesh& mesh = edited->meshes[index];
        mesh.dualWeight = choice.dualWeight();
        mesh.dualMask.clear();
        if (mesh.isPointSkinned() && mesh.dualWeight > 0) {
            return fail("mesh \"{}\" is stored as a point skin, which dual quaternions cannot move", name);
        }
        if (choice.points) {
            RK_TRY(converted, toPointSkin(std::move(mesh)));
            mesh = std::move(converted);
        }
    }
    return edited;
}

Result<std::vector<Material>> applyMaterials(const Rig& rig, const Scene& scene) {
    std::vector<Material> materials = rig.materials;
    const std::vector<std::string> names = namesOf(materials);
    for (const auto& [name, skin] : scene.skinMaterials) {
        RK_TRY(index, findName(names, name, "material"));
        materials[index].skin = skin;
    }
    return materials;
}

void markAsSkin(Scene& scene, const std::string& material, float size) {
    Skin skin;
    skin.radius *= size > largestPlausibleSize ? std::min(size / 2, 1e4f) : 1;
    scene.skinMaterials.try_emplace(material, skin);
}

void removeFromCloth(ClothScene& cloth, const std::string& mesh) {
    std::erase_if(cloth.garments, [&](const ClothSettings& garment) { return garment.mesh == mesh; });
    for (ClothSettings& garment : cloth.garments) {
        std::erase(garment.followers, mesh);
    }
}

Result<> makeGarment(ClothScene& cloth, const Rig& rig, const std::string& mesh, ClothPreset kind) {
    RK_TRY(index, findName(namesOf(rig.meshes), mesh, "mesh"));
    removeFromCloth(cloth, mesh);
    cloth.garments.push_back(presetFor(kind, rig, index));
    cloth.loop = true;
    return {};
}
std::vector<std::string> dropStaleNames(Scene& scene, const Asset& asset) {
    std::vector<std::string> dropped;
    const auto isStale = [&](const std::string& name, const std::vector<std::string>& names) {
        const bool stale = !name.empty() && !std::ranges::contains(names, name);
        if (stale) {
            dropped.push_back(name);
        }
        return stale;
    };
    scene.clip = isStale(scene.clip, asset.clipLabels) ? "" : scene.clip;
    scene.joint = isStale(scene.joint, asset.rig->jointLabels()) ? "" : scene.joint;
    for (std::vector<std::string>* clips : {&scene.bake.clips, &scene.crowd.clips}) {
        std::erase_if(*clips,
                      [&](const std::string& clip) { return !clip.empty() && isStale(clip, asset.clipLabels); });
    }
    const auto isOfStaleClip = [&](const auto& entry) {
        return entry.first != restLabel && isStale(entry.first, asset.clipLabels);
    };
    std::erase_if(scene.bake.ranges, isOfStaleClip);
    std::erase_if(scene.bake.clipLoops, isOfStaleClip);
    std::erase_if(scene.bake.events, isOfStaleClip);
    std::erase_if(scene.cloth.clips, isOfStaleClip);
    for (ClipConditions& conditions : std::views::values(scene.cloth.clips)) {
        conditions.after = isStale(conditions.after, asset.clipLabels) ? "" : conditions.after;
    }
    std::erase_if(scene.bake.meshes,
                  [&](const std::string& mesh) { return !mesh.empty() && isStale(mesh, namesOf(asset.rig->meshes)); });
    std::erase_if(scene.bake.sockets, [&](const std::string& node) { return isStale(node, asset.rig->nodeLabels()); });
    scene.bake.rootJoint = isStale(scene.bake.rootJoint, asset.rig->nodeLabels()) ? "" : scene.bake.rootJoint;
    std::erase_if(scene.hidden, [&](const std::string& mesh) { return isStale(mesh, namesOf(asset.rig->meshes)); });
    std::erase_if(scene.testPose.turns,
                  [&](const auto& entry) { return isStale(entry.first, asset.rig->nodeLabels()); });
    std::erase_if(scene.testPose.morphs,
                  [&](const auto& entry) { return isStale(entry.first, namesOf(morphsOf(*asset.rig))); });
    std::erase_if(scene.skinning, [&](const auto& entry) { return isStale(entry.first, namesOf(asset.rig->meshes)); });
    std::erase_if(scene.skinMaterials,
                  [&](const auto& entry) { return isStale(entry.first, namesOf(asset.rig->materials)); });
    std::erase_if(scene.cloth.garments,
                  [&](const ClothSettings& garment) { return isStale(garment.mesh, namesOf(asset.rig->meshes)); });
    for (ClothSettings& garment : scene.cloth.garments) {
        std::erase_if(garment.followers,
                      [&](const std::string& mesh) { return isStale(mesh, namesOf(asset.rig->meshes)); });
        garment.pins = garment.pins == PinRule::Joint && isStale(garment.pinJoint, asset.rig->nodeLabels())
                           ? PinRule::Top
                           : garment.pins;
        if (garment.colliders) {
            std::erase_if(*garment.colliders,
                          [&](const Collider& collider) { return isStale(collider.joint, asset.rig->nodeLabels()); });
        }
    }
    return dropped;
}

} // namespace rigkiln
