#include "core/playback/crowd/crowd_assets.h"

namespace rigkiln {

namespace {

void appendMaterials(const CrowdCharacter& character, Rig& rig, std::vector<MipChain>& textures) {
    const Rig& own = *character.vat->mesh;
    for (Material material : own.materials) {
        for (const auto slot : std::views::keys(textureSlots)) {
            material.*slot += material.*slot < 0 ? 0 : static_cast<int>(rig.textures.size());
        }
        rig.materials.push_back(std::move(material));
    }
    rig.textures.insert(rig.textures.end(), own.textures.begin(), own.textures.end());
    textures.insert(textures.end(), character.textures->begin(), character.textures->end());
}

/// Adds a texture that has no file, and returns its index, or -1 if it is empty.
int addTexture(Rig& rig, std::vector<MipChain>& textures, const MipChain& levels, const Texture& how) {
    if (levels.front().isNull()) {
        return -1;
    }
    rig.textures.push_back(how);
    textures.push_back(levels);
    return static_cast<int>(textures.size()) - 1;
}

/// A mask that gives a mesh's u back.
const MipChain& tintRamp() {
    static const MipChain levels = [] {
        QImage ramp(256, 1, QImage::Format_RGB32);
        for (int x = 0; x < ramp.width(); ++x) {
            ramp.setPixel(x, 0, qRgb(x, x, x));
        }
        return makeMipChain({.encoded = encodePng(ramp), .srgb = false}).value();
    }();
    return levels;
}

void appendMeshes(const CrowdCharacter& character, int firstMaterial, Rig& rig, std::vector<MipChain>& textures,
                  std::vector<MeshTint>& tints) {
    const Rig& own = *character.vat->mesh;
    const Tinting& tinting = character.tinting;
    const int mask = tinting.mask ? addTexture(rig, textures, *tinting.mask, {.srgb = false}) : -1;
    for (std::size_t i = 0; i < own.meshes.size(); ++i) {
        Mesh& added = rig.meshes.emplace_back(own.meshes[i]);
        added.material += firstMaterial;
        added.name.insert(0, own.name == rig.name ? "" : own.name + '/');
        tints.push_back({tinting.weightOf(i), mask});
    }
    if (character.proxy) {
        rig.meshes.emplace_back(character.proxy->mesh).material = static_cast<int>(rig.materials.size());
        rig.materials.push_back(character.proxy->material);
        const Texture ramp{.srgb = false, .wrapU = Wrap::Clamp};
        tints.push_back({1, tinting == Tinting() ? -1 : addTexture(rig, textures, tintRamp(), ramp)});
    }
    if (!character.impostor) {
        return;
    }

    const Impostor& impostor = *character.impostor;
    const auto add = [&](Impostor::Map map) {
        return addTexture(rig, textures, {impostor.maps[map]},
                          {.srgb = map == Impostor::Colour || map == Impostor::Glow});
    };
    rig.meshes.emplace_back(cardMesh(impostor, own.name + " (impostor)")).material =
        static_cast<int>(rig.materials.size());
    const int finish = add(Impostor::Finish);
    rig.materials.push_back({.name = "impostor",
                             .baseColour = glm::vec4(1),
                             .emissive = glm::vec3(impostor.brightestGlow),
                             .metallic = 1,
                             .roughness = 1,
                             .alphaCutoff = 0.5f,
                             .doubleSided = true,
                             .baseColourTexture = add(Impostor::Colour),
                             .metallicRoughnessTexture = finish,
                             .normalTexture = add(Impostor::Shape),
                             .emissiveTexture = add(Impostor::Glow),
                             .occlusionTexture = finish});
    tints.push_back({1, add(Impostor::Tint)});
}

} // namespace

float CrowdCharacter::size() const {
    return std::max(restBounds.longestSide(), bounds.longestSide() / 1.5f);
}

Pose CrowdCharacter::pose(const Instance& instance) const {
    const auto poseAt = [&](const Playhead& at) {
        return evaluatePose(*rig, rigClips[at.clip], at.phase * clip(at.clip).duration);
    };
    Pose mixed = poseAt(instance.clips[0]);
    const Pose other = instance.blend > 0 ? poseAt(instance.clips[1]) : Pose();
    const auto mix = [&](auto& values, const auto& others) {
        std::ranges::transform(values, others, values.begin(),
                               [&](const auto& a, const auto& b) { return a + (b - a) * instance.blend; });
    };
    for (std::size_t i = 0; i < other.size(); ++i) {
        mix(mixed[i].joints, other[i].joints);
        mix(mixed[i].morphWeights, other[i].morphWeights);
        mixed[i].isUneven |= other[i].isUneven;
        if (!mixed[i].duals.empty()) {
            mixed[i].duals = toDuals(mixed[i].joints, rig->meshes[i].joints);
        }
    }
    return mixed;
}

std::shared_ptr<const CrowdCharacter> makeCrowdCharacter(CrowdCharacter given, bool simplify) {
    if (!given.leftOut.empty()) {
        // Every vertex stays, so the bake's texels and the rig's poses still fit.
        Rig mesh = *given.vat->mesh;
        for (Mesh& part : mesh.meshes) {
            part.indices.resize(given.leftOut.contains(part.name) ? 0 : part.indices.size());
        }
        const auto dressed = std::make_shared<Vat>(*given.vat);
        dressed->mesh = std::make_shared<Rig>(std::move(mesh));
        given.vat = dressed;
    }
    const Vat& vat = *given.vat;
    for (const int clip : given.clips) {
        given.bounds.add(vat.descriptor.clips[clip].bounds);
    }
    given.restBounds = vat.restBounds();
    if (!(given.restBounds.diagonal() > 0)) { // It grows from nothing.
        given.restBounds = given.bounds;
    }

    PlayedPositions played(vat, given.clips);
    if (simplify) {
        const Appearance appearance{vat, *given.textures, given.tinting};
        const std::vector<std::vector<std::uint32_t>> triangles = coarseTriangles(vat);
        if (suitsProxy(*vat.mesh)) {
            given.proxy = makeProxy(appearance, triangles, given.clip(0), simplifyShape(vat, played));
        }
        const Impostor& impostor = given.impostor.emplace(makeImpostor(appearance, triangles, given.clips));
        const float edge = 4 * std::hypot(impostor.extent.x, impostor.depth()); // The longest of the card's triangle.
        const std::vector<std::uint32_t> corners{0, 1, 2};
        given.impostorLod = {
            {{static_cast<int>(vat.mesh->meshes.size()) + (given.proxy ? 1 : 0), corners, corners, corners}},
            1,
            impostor.error,
            edge,
            edge};
    }
    given.locomotion = findLocomotion(vat, given.clips);
    given.lods = makeLods(vat, std::move(played), simplify, given.proxy ? &*given.proxy : nullptr);
    return std::make_shared<CrowdCharacter>(std::move(given));
}

int CrowdAssets::firstWithFramesOf(int character) const {
    const CrowdCharacter& own = *characters[character];
    const auto found = std::ranges::find_if(characters, [&](const auto& other) {
        return other->vat->positions.constData() == own.vat->positions.constData() &&
               other->vat->normals.constData() == own.vat->normals.constData() && other->clips == own.clips &&
               other->vat->descriptor == own.vat->descriptor && other->sound == own.sound &&
               other->damages == own.damages;
    });
    return own.vat->descriptor.traits().isPacked ? character
                                                 : std::min(static_cast<int>(found - characters.begin()), character);
}

const Impostor* CrowdAssets::impostorOf(int mesh) const {
    const int index = characterOf(mesh);
    const CrowdCharacter& character = *characters[index];
    return character.impostor && mesh == firstMeshes[index] + character.impostorLod.parts[0].mesh ? &*character.impostor
                                                                                                  : nullptr;
}

std::vector<Box> CrowdAssets::boxes(Box CrowdCharacter::* which) const {
    std::vector<Box> all(characters.size());
    std::ranges::transform(characters, all.begin(), which);
    return all;
}

std::shared_ptr<const CrowdAssets> makeCrowdAssets(std::vector<std::shared_ptr<const CrowdCharacter>> characters) {
    Rig rig{.name = characters[0]->vat->mesh->name};
    std::vector<MipChain> textures;
    std::vector<int> firstMeshes;
    std::vector<MeshTint> tints;
    std::vector<int> firstMaterials;
    for (const auto& character : characters) {
        const auto alike =
            std::ranges::find_if(characters,
                                 [&](const auto& other) {
                                     return other->textures == character->textures &&
                                            other->vat->mesh->materials == character->vat->mesh->materials;
                                 }) -
            characters.begin();
        if (alike < std::ssize(firstMaterials)) {
            firstMaterials.push_back(firstMaterials[alike]);
        } else {
            firstMaterials.push_back(static_cast<int>(rig.materials.size()));
            appendMaterials(*character, rig, textures);
        }
        firstMeshes.push_back(static_cast<int>(rig.meshes.size()));
        appendMeshes(*character, firstMaterials.back(), rig, textures, tints);
    }
    return std::make_shared<CrowdAssets>(std::move(characters), std::move(firstMeshes),
                                         std::make_shared<Rig>(std::move(rig)),
                                         std::make_shared<std::vector<MipChain>>(std::move(textures)),
                                         std::make_shared<std::vector<MeshTint>>(std::move(tints)));
}

CharacterSpec specOf(const CrowdCharacter& character) {
    // Something flat still needs a height to be measured by.
    CharacterSpec spec{.height = std::max({character.restBounds.size().y, character.size() / 100, 1e-15f}),
                       .locomotion = character.locomotion};
    for (int clip = 0; clip < std::ssize(character.clips); ++clip) {
        spec.durations.push_back(character.clip(clip).duration);
        spec.clipNames.push_back(character.clip(clip).name);
    }
    return spec;
}

void assignRole(CharacterSpec& spec, const CrowdSettings& settings, int member, float mainHeight) {
    spec.role = settings.roleOf(member);
    if (member > 0) {
        spec.fraction = settings.extras[member - 1].fraction;
        spec.scale = settings.extras[member - 1].height * mainHeight / spec.height;
    }
}

Crowd placeCharacters(const CrowdAssets& crowdAssets, const CrowdSettings& settings, float size) {
    std::vector<CharacterSpec> specs;
    for (const auto& character : crowdAssets.characters) {
        specs.push_back(specOf(*character));
        assignRole(specs.back(), settings, static_cast<int>(specs.size()) - 1, specs[0].height);
    }
    return placeCrowd(settings, specs, size);
}

} // namespace rigkiln
