#include "app/cli/cloth_flags.h"

#include "app/cli/values.h"
#include "core/base/text.h"
#include "core/documents/workspace/edits.h"

namespace rigkiln {
namespace {

using ClothEdit = std::function<Result<>(const Rig&, ClothScene&)>;

/// Splits "NAME=VALUE" at its last sign. `form` is shown if it has none.
Result<std::pair<std::string, std::string>> splitNamed(std::string_view flag, const std::string& text,
                                                       std::string_view form) {
    const std::size_t split = text.rfind('=');
    if (split == std::string::npos || split == 0) {
        return fail("{} cannot be \"{}\"; give {}", flag, text, form);
    }
    return std::pair(text.substr(0, split), text.substr(split + 1));
}

ClothEdit forEachGarment(std::function<void(ClothSettings&)> change) {
    return [change = std::move(change)](const Rig&, ClothScene& cloth) {
        std::ranges::for_each(cloth.garments, change);
        return Result<>();
    };
}

ClothEdit forClip(std::string clip, std::function<void(ClipConditions&)> change) {
    return [clip = std::move(clip), change = std::move(change)](const Rig&, ClothScene& cloth) {
        change(cloth.clips[clip]);
        return Result<>();
    };
}

Result<ClothEdit> parseGarment(const std::string& text) {
    RK_TRY(named, splitNamed("--garment", text, "MESH=KIND or MESH=KIND:FABRIC, such as Knight_Cape=cape"));
    const std::size_t colon = named.second.find(':');
    RK_TRY(kind, garmentKinds.parse(named.second.substr(0, colon), "the kind of a --garment"));
    std::optional<Fabric> fabric;
    if (colon != std::string::npos) {
        RK_TRY(own, fabrics.parse(named.second.substr(colon + 1), "the fabric of a --garment"));
        fabric = own;
    }
    return [mesh = named.first, kind, fabric](const Rig& rig, ClothScene& cloth) -> Result<> {
        RK_CHECK(makeGarment(cloth, rig, mesh, kind));
        if (fabric) {
            applyFabric(*fabric, cloth.garments.back());
        }
        return {};
    };
}

Result<ClothEdit> parseFreeCloth(const std::string& name) {
    return [name](const Rig& rig, ClothScene& cloth) {
        cloth.isLive |= cloth.garments.empty();
        for (const std::string& mesh : name == "all" ? namesOf(rig.meshes) : std::vector{name}) {
            if (!cloth.moves(mesh)) {
                cloth.garments.push_back(presetSettings(ClothPreset::Free, mesh, 1));
            }
        }
        return Result<>();
    };
}

Result<ClothEdit> parseWind(const std::string& text) {
    const std::size_t split = text.rfind('=');
    RK_TRY(wind, parseVector("--wind", text.substr(split + 1)));
    return [wind, clip = split == std::string::npos ? "" : text.substr(0, split)](const Rig&, ClothScene& cloth) {
        ClothSettings cotton;
        applyFabric(Fabric::Cotton, cotton);
        for (ClothSettings& garment : cloth.garments) {
            garment.wind = clip.empty() ? wind : garment.wind;
            garment.drag = garment.drag == 0 ? cotton.drag : garment.drag; // Wind acts only through drag.
        }
        if (!clip.empty()) {
            cloth.clips[clip].wind = wind;
        }
        return Result<>();
    };
}

Result<ClothEdit> parseTravel(const std::string& text) {
    RK_TRY(named, splitNamed("--travel", text, "CLIP=X,Y,Z in metres a second"));
    RK_TRY(travel, parseVector("--travel", named.second));
    return forClip(named.first, [travel](ClipConditions& own) { own.travel = travel; });
}

Result<ClothEdit> parseSettle(const std::string& text) {
    RK_TRY(named, splitNamed("--settle", text, "CLIP=SECONDS"));
    RK_TRY(seconds, parseNumber<float>("--settle", named.second));
    return forClip(named.first, [seconds](ClipConditions& own) { own.settle = seconds; });
}

Result<ClothEdit> parseStartAfter(const std::string& text) {
    RK_TRY(named, splitNamed("--start-after", text, "CLIP=EARLIER_CLIP"));
    return [named](const Rig&, ClothScene& cloth) {
        cloth.clips[named.first].after = named.second;
        cloth.isLive = false; // A live preview always starts from the skin.
        return Result<>();
    };
}

Result<ClothEdit> parsePull(const std::string& text) {
    RK_TRY(pull, parseNumber<float>("--pull", text));
    return forEachGarment([pull](ClothSettings& garment) { garment.pull = pull; });
}

Result<ClothEdit> parseClothStep(const std::string& text) {
    RK_TRY(seconds, parseNumber<float>("--cloth-step", text));
    return [seconds](const Rig&, ClothScene& cloth) {
        cloth.step = seconds;
        return Result<>();
    };
}

} // namespace

void ClothFlags::addTo(Flags& flags) {
    const auto add = [&](const std::string& name, const std::string& form, const std::string& help,
                         std::vector<Edit>& list,
                         auto parse) { flags.parsedEach(name, form, help, list, parse).inGroup("Cloth"); };
    add("--garment", "MESH=KIND[:FABRIC]",
        formatted("Make a mesh cloth, as the editor does; may be repeated. Kinds: {}. Fabrics: {}", garmentKinds.list(),
                  fabrics.list()),
        garments_, parseGarment);
    add("--wind", "[CLIP=]X,Y,Z", "The wind in metres a second, in one clip or in all", edits_, parseWind);
    add("--travel", "CLIP=X,Y,Z",
        "The speed in metres a second that an in-place clip stands for, which gives it a headwind; found from the feet "
        "by default",
        edits_, parseTravel);
    add("--settle", "CLIP=SECONDS", "Hold a clip's last pose this long, for the cloth to come to rest", edits_,
        parseSettle);
    add("--start-after", "CLIP=EARLIER", "Start a clip's cloth as another clip leaves it", edits_, parseStartAfter);
    flags
        .toggle(
            "--subdivide", "Draw and bake coarse garments as finely as they are simulated",
            [this] { edits_.push_back(forEachGarment([](ClothSettings& garment) { garment.subdividesMesh = true; })); })
        .inGroup("Cloth");
    add("--cloth", "MESH|all", "Simulate this mesh from time 0, with no pins", garments_, parseFreeCloth);
    add("--pull", "K",
        "How strongly cloth is pulled to its animated shape, in 1/s^2; loose cloth sags by 9.81/K metres", edits_,
        parsePull);
    add("--cloth-step", "SECONDS", "The length of a simulation step; 1/60 by default", edits_, parseClothStep);
}

Result<> ClothFlags::apply(const Rig& rig, ClothScene& cloth) const {
    for (const Edit& edit : garments_) {
        RK_CHECK(edit(rig, cloth));
    }
    if (!edits_.empty() && cloth.garments.empty()) {
        return fail("the flags for wind, travel, settling, subdivision, pull and the cloth's step need cloth; name a "
                    "mesh with --garment");
    }
    for (const Edit& edit : edits_) {
        RK_CHECK(edit(rig, cloth));
    }
    return {};
}

} // namespace rigkiln
