#include "core/assets/cloth/presets.h"

#include "core/assets/deform/deform.h"

namespace rigkiln {

void applyFabric(Fabric fabric, ClothSettings& garment) {
    // Every particle has the same mass, so a heavy fabric is one that the air moves little.
    using Values = std::tuple<float, float, float, float, float>;
    static constexpr std::array<Values, 5> table{{{0.75f, 0.04f, -0.6f, -3.5f, 0.15f},
                                                  {0.55f, 0.04f, -1.2f, -1.8f, 0.3f},
                                                  {0.25f, 0.02f, -2, -0.8f, 0.55f},
                                                  {0.9f, 0.01f, -1.5f, -0.15f, 0.25f},
                                                  {0.3f, 0.03f, -3, -1.5f, 0.1f}}};
    std::tie(garment.softness, garment.maxStretch, garment.damping, garment.drag, garment.friction) =
        table[static_cast<std::size_t>(fabric)];
    garment.stretchCompliance = 0;
    garment.bendCompliance = 0;
}

std::optional<Fabric> fabricOf(const ClothSettings& garment) {
    for (std::size_t i = 0; i < fabrics.words.size(); ++i) {
        ClothSettings changed = garment;
        if (applyFabric(static_cast<Fabric>(i), changed); changed == garment) {
            return static_cast<Fabric>(i);
        }
    }
    return std::nullopt;
}

ClothSettings presetSettings(ClothPreset preset, std::string mesh, float size) {
    ClothSettings settings;
    settings.mesh = std::move(mesh);
    if (preset == ClothPreset::Free) {
        settings.damping = std::log(0.01f);
        settings.colliders.emplace();
        settings.subdivides = settings.hitsGround = settings.hitsItself = settings.hitsGarments = false;
        return settings;
    }
    // A garment of over 20 units is in some smaller unit than the metre, or is meant to look as if it were small.
    const float unit = size > largestPlausibleSize ? size : 1;
    settings.gravity *= unit;
    settings.substeps = usualSubsteps;
    settings.iterations = 1;
    settings.thickness = 0.006f * size;
    settings.teleportDistance = 0.5f * size;
    settings.teleportAngle = 1.5f;
    settings.settleSteps = 30;
    settings.pins = PinRule::Top;
    applyFabric(Fabric::Cotton, settings);
    if (preset == ClothPreset::Cape) {
        settings.pull = 12;
        settings.layer = 2;
    } else if (preset == ClothPreset::Skirt) {
        settings.pinFraction = 0.15f;
        settings.pull = 60;
        settings.layer = 1;
    } else if (preset == ClothPreset::Hair) {
        applyFabric(Fabric::Hair, settings);
        settings.pinFraction = 0.3f;
        settings.pull = 150;
        settings.layer = 3;
        settings.hitsItself = false; // Locks are modelled through each other.
    } else {
        applyFabric(Fabric::Silk, settings);
        settings.pins = PinRule::Left;
        settings.pinFraction = 0.02f;
        settings.wind = glm::vec3(7, 0, 1) * unit;
        settings.gust = 0.4f;
        settings.colliders.emplace();
    }
    return settings;
}

ClothSettings presetFor(ClothPreset preset, const Rig& rig, int mesh) {
    std::vector<PosedMesh> rest = deformRig(rig, evaluatePose(rig));
    const Box own = boundsOf(rest[mesh].positions);
    ClothSettings settings = presetSettings(preset, rig.meshes[mesh].name, own.diagonal());
    if (preset != ClothPreset::Flag) {
        return settings;
    }
    rest.erase(rest.begin() + mesh);
    const int axis = own.size().x >= own.size().z ? 0 : 2;
    const auto roomBeside = [&](float side) {
        glm::vec3 point = own.centre();
        point[axis] = side;
        float nearest = rest.empty() ? std::abs(side) : unlimited;
        for (const PosedMesh& other : rest) {
            const Box box = boundsOf(other.positions);
            nearest = std::min(nearest, glm::distance(point, glm::clamp(point, box.min, box.max)));
        }
        return nearest;
    };
    const bool isAtHighSide = roomBeside(own.max[axis]) < roomBeside(own.min[axis]) - 0.01f * own.diagonal();
    settings.pins =
        std::array{PinRule::Left, PinRule::Right, PinRule::Back, PinRule::Front}[axis + (isAtHighSide ? 1 : 0)];
    std::swap(settings.wind.x, settings.wind[axis]);
    settings.wind *= isAtHighSide ? -1.0f : 1.0f;
    return settings;
}
} // namespace rigkiln
