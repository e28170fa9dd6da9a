#include "core/documents/samples/samples.h"

#include "core/base/text.h"
#include "core/documents/samples/character.h"
#include "core/documents/samples/pots.h"
#include "core/documents/samples/scenery.h"
#include "core/documents/samples/simulations.h"
#include "core/documents/samples/wardrobe.h"

namespace rigkiln {
namespace {

Result<const Sample*> findSample(const std::string& source) {
    std::vector<std::string> sources;
    std::vector<const Sample*> all;
    for (const std::span<const Sample> some : {samples(), scenerySamples()}) {
        for (const Sample& sample : some) {
            sources.emplace_back(sample.source);
            all.push_back(&sample);
        }
    }
    RK_TRY(index, findName(sources, source, "sample"));
    return all[index];
}

void tintClothes(Scene& scene) {
    scene.crowd.role.tinted = {"jumper", "scarf", "trousers"};
}

} // namespace

std::span<const Sample> samples() {
    static constexpr std::array all{
        Sample{"sample:character", "Character", makeCharacter,
               [](Scene& scene) {
                   scene.clip = "walk";
                   tintClothes(scene);
               }},
        Sample{"sample:crowd", "Crowd", makeCrowdCharacter,
               [](Scene& scene) {
                   scene.clip = "run";
                   scene.crowd = {.shown = true,
                                  .placement = Placement::Scatter,
                                  .rateSpread = 0.3f,
                                  .scaleSpread = 0.2f,
                                  .tintSpread = 0.5f,
                                  .turnSpread = 0.06f};
                   tintClothes(scene);
               }},
        Sample{"sample:pointskin", "Point skin", makePots, [](Scene&) {}},
        Sample{"sample:cape", "Cape", makeCapedCharacter, setUpCape, 1.9f},
        Sample{"sample:hair", "Hair", makeLongHairedCharacter, setUpHair, 1.9f},
        Sample{"sample:skin", "Skin scattering", makeBusts,
               [](Scene& scene) { scene.skinMaterials["scattering skin"] = {}; }},
        Sample{"sample:flag", "Flag", makeFlag, [](Scene&) {}},
        Sample{"sample:shatter", "Shatter", makeShatter, [](Scene&) {}},
        Sample{"sample:fluid", "Fluid", makeDrops, [](Scene&) {}},
        Sample{"sample:particles", "Particles", makeSparks, [](Scene&) {}},
    };
    return all;
}

std::span<const Sample> scenerySamples() {
    static constexpr std::array all{Sample{"sample:stands", "Stands", makeStands, [](Scene&) {}},
                                    Sample{"sample:hills", "Hills", makeHills, [](Scene&) {}}};
    return all;
}
Result<Scene> sampleScene(const std::string& source) {
    RK_TRY(sample, findSample(source));
    Scene scene{.source = source};
    sample->setUp(scene);
    return scene;
}

Result<Rig> sampleRig(const std::string& source) {
    RK_TRY(sample, findSample(source));
    Rig rig = sample->makeRig();
    rig.name = source.substr(samplePrefix.size());
    return rig;
}

} // namespace rigkiln
