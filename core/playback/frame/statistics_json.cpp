#include "core/playback/frame/statistics_json.h"

#include "core/base/json.h"

namespace rigkiln {

QJsonObject toJson(const CrowdStatistics& statistics, const CrowdAssets& crowdAssets) {
    QJsonObject tiers;
    for (int tier = 0; tier < tierCount; ++tier) {
        if (std::ranges::any_of(crowdAssets.characters,
                                [&](const auto& character) { return character->hasTier(tier); })) {
            tiers[QString::fromStdString(tier == impostorTier ? "dots" : tierName(tier))] =
                qint64{statistics.tiers[tier]};
        }
    }
    const auto describeLod = [](const Lod& lod) {
        return QJsonObject{{"triangles", lod.triangles}, {"error", toJson(lod.error)}};
    };
    return {{"visible", qint64{statistics.visible()}},
            {"tiers", tiers},
            {"triangles", qint64{statistics.triangles}},
            {"texture_bytes", qint64{statistics.textureBytes}},
            {"instance_bytes", qint64{statistics.instanceBytes}},
            {"in_compute", qint64{statistics.inCompute}},
            {"crossover", toJson(statistics.crossover)},
            {"batches", statistics.batches},
            {"characters", toJsonArray(crowdAssets.characters, [&](const auto& character) {
                 return QJsonObject{{"name", toJson(character->vat->mesh->name)},
                                    {"lods", toJsonArray(character->lods, describeLod)}};
             })}};
}

} // namespace rigkiln
