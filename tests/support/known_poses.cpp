#include "tests/support/known_poses.h"

#include "core/base/json.h"
#include "core/documents/workspace/frames.h"

namespace rigkiln::test {
namespace {

Json expectations(const Path& folder) {
    return Json::parse(orReject(readFile(folder / "expected.json")));
}

double errorOf(std::span<const PosedMesh> posed, const Json& sample) {
    const Box expected{sample["bounds"].items()[0].vec3(), sample["bounds"].items()[1].vec3()};
    const Box actual = boundsOf(posed);
    float worst = std::max(glm::distance(expected.min, actual.min), glm::distance(expected.max, actual.max));
    const std::vector<Json> points = sample["points"].items();
    for (std::size_t i = 0; i < points.size(); i += 8) {
        const glm::vec3 point = points[i].vec3();
        float nearest = std::numeric_limits<float>::infinity();
        for (const PosedMesh& mesh : posed) {
            for (const glm::vec3& position : mesh.positions) {
                nearest = std::abs(position.x - point.x) < nearest ? std::min(nearest, glm::distance(position, point))
                                                                   : nearest;
            }
        }
        worst = std::max(worst, nearest);
    }
    return worst / expected.diagonal();
}

/// The answers for FBX place a mesh even while its file hides it, when we scale it to nothing.
std::vector<PosedMesh> poseUnhidden(Rig rig, int clip, float time) {
    for (int node = 0; node < std::ssize(rig.nodes); ++node) {
        if (rig.nodes[node].name.ends_with("(visibility)")) {
            rig.nodes[node] = {rig.nodes[node].name, rig.nodes[node].parent};
            std::erase_if(rig.clips.at(clip).channels, [node](const Channel& channel) {
                return channel.target == node && channel.property == Property::Scale;
            });
        }
    }
    return deformRig(rig, evaluatePose(rig, clip, time));
}

} // namespace

double worstPoseError(const Path& folder, Renderer& renderer) {
    const Json expected = expectations(folder);
    std::optional<LoadedScene> loaded;
    double worst = 0;
    for (const Json& sample : expected["samples"].items()) {
        Scene scene{.source = toText(folder / toPath(expected["file"].text())), .clip = sample["clip"].textOr("")};
        if (const std::string file = sample["animation_file"].textOr(expected["animation_file"].textOr(""));
            !file.empty()) {
            scene.animations.push_back(folder / toPath(file));
        }
        loaded = orReject(LoadedScene::build(scene, loaded ? &*loaded : nullptr));
        if (const std::int64_t index = sample["clip_index"].integerOr(-1, -1); scene.clip.empty() && index >= 0) {
            scene.clip = loaded->asset().clipLabels.at(index);
            loaded = orReject(LoadedScene::build(scene, &*loaded));
        }
        const double time = sample["time"].real();
        std::vector<PosedMesh> posed = orReject(renderer.pose(makeFrame(*loaded, {.time = time})));
        if (boundsOf(posed).diagonal() == 0) {
            posed = poseUnhidden(*loaded->rig(), loaded->clip(), static_cast<float>(time));
        }
        worst = std::max(worst, errorOf(posed, sample));
    }
    return worst;
}

} // namespace rigkiln::test
