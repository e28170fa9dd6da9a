#include "app/commands/cloth_report.h"

#include "core/assets/cloth/cloth_clip.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/playback/vat/descriptor.h"

namespace rigkiln {

void reportCloth(const Cloth& cloth, Report& report) {
    const std::vector<std::string> labels = clipLabels(cloth.rig->clips);
    ClothStrain worst;
    QJsonArray clips;
    for (const std::shared_ptr<const ClothClip>& clip : cloth.simulated->all()) {
        const ClothStrain own = clip->worst();
        worst.add(own);
        clips.append(QJsonObject{{"clip", toJson(clip->clip == restPose ? restLabel : labels[clip->clip])},
                                 {"loops", clip->loops},
                                 {"travel", toJson(clip->environment.travel)},
                                 {"has_floor", clip->environment.hasFloor},
                                 {"under_floor_mm", toJson(1000 * own.underFloor)},
                                 {"in_collider_mm", toJson(1000 * own.inCollider)},
                                 {"held_by_pins_mm", toJson(1000 * own.held)},
                                 {"stretch_percent", toJson(100 * own.stretch)},
                                 {"seam_mm", toJson(1000 * clip->seam)}});
    }
    if (!clips.empty()) {
        report.json["cloth"] = clips;
        report.text +=
            formatted("  Cloth: {}; at worst {} under the floor, {} inside a collider, and {:.1f}% stretched.\n",
                      counted(static_cast<std::int64_t>(cloth.particleCount()), "particle"),
                      millimetres(worst.underFloor), millimetres(worst.inCollider), 100 * worst.stretch);
    }
}

} // namespace rigkiln
