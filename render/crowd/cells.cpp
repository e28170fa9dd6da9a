#include "render/crowd/cells.h"

#include "core/base/maths.h"
#include "render/crowd/tables.h"

namespace rigkiln::gpu {

void Cells::update(Device& device, const CrowdFrame& frame) {
    const Crowd& crowd = frame.crowd;
    Placing placing{crowd.count, crowd.columns, crowd.placement, crowd.spacing, crowd.slack(), 0, crowd.layout};
    for (int i = 0; i < std::ssize(frame.crowdAssets->characters); ++i) {
        if (const CrowdCharacter& character = *frame.crowdAssets->characters[i]; !character.isScenery) {
            const float reach = glm::length(glm::vec3(character.sphere())) + character.sphere().w +
                                glm::length(crowd.characterParams[i].travel);
            placing.reach = std::max(placing.reach, 1.01f * reach * crowd.largestScale(i));
        }
    }
    if (std::exchange(placing_, placing) == placing) {
        return;
    }
    std::vector<glm::vec4> boxes;
    for (int first = 0; first < crowd.count; first += blockSize) {
        const Box box = crowd.positionsOf(first, std::min(blockSize, crowd.count - first));
        const bool hasScenery = crowd.scenery >= first && crowd.scenery < first + blockSize;
        boxes.insert(boxes.end(), {{box.centre(), 0}, {box.size() / 2.0f + (hasScenery ? 1e30f : placing.reach), 0}});
    }
    device.makeRoom(*boxes_, std::span(boxes).size_bytes());
    device.upload<glm::vec4>(*boxes_, boxes);
}

} // namespace rigkiln::gpu
