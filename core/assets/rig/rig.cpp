#include "core/assets/rig/rig.h"

#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace rigkiln {

std::int64_t Rig::vertexCount() const {
    std::int64_t count = 0;
    for (const Mesh& mesh : meshes) {
        count += mesh.vertexCount();
    }
    return count;
}

std::int64_t Rig::triangleCount() const {
    std::int64_t count = 0;
    for (const Mesh& mesh : meshes) {
        count += mesh.triangleCount();
    }
    return count;
}

bool Rig::hasCaches() const {
    return std::ranges::any_of(clips, &Clip::isCache);
}
std::vector<int> Rig::jointNodes() const {
    std::set<int> used;
    for (const Mesh& mesh : meshes) {
        if (mesh.rigid) {
            continue;
        }
        for (const Joint& joint : mesh.joints) {
            used.insert(joint.node);
        }
    }
    return {used.begin(), used.end()};
}

std::vector<std::string> Rig::nodeLabels() const {
    return uniqueLabels(namesOf(nodes), "node");
}

std::vector<std::string> Rig::jointLabels() const {
    std::vector<std::string> names;
    std::ranges::transform(jointNodes(), std::back_inserter(names),
                           [labels = nodeLabels()](int node) { return labels[node]; });
    return names;
}

void Rig::removeMeshes(const std::function<bool(const Mesh&)>& isUnwanted) {
    std::vector<int> places;
    places.reserve(meshes.size());
    for (int kept = 0; const Mesh& mesh : meshes) {
        places.push_back(isUnwanted(mesh) ? -1 : kept++);
    }
    std::erase_if(meshes, isUnwanted);
    const auto renumber = [&](auto& things, const auto& meshOf) {
        std::erase_if(things, [&](auto& thing) { return meshOf(thing) != nullptr && places[*meshOf(thing)] < 0; });
        for (auto& thing : things) {
            if (int* mesh = meshOf(thing)) {
                *mesh = places[*mesh];
            }
        }
    };
    for (Clip& clip : clips) {
        renumber(clip.channels, [](Channel& channel) {
            return channel.property == Property::MorphWeights ? &channel.target : nullptr;
        });
        renumber(clip.caches, [](CacheChannel& channel) { return &channel.mesh; });
    }
    renumber(findings, [](Finding& finding) { return finding.location.mesh >= 0 ? &finding.location.mesh : nullptr; });
}
void Rig::note(FindingCode code, std::string message, RigLocation location) {
    Finding finding{code, std::move(message), location};
    if (!std::ranges::contains(findings, finding)) {
        findings.push_back(std::move(finding));
    }
}

} // namespace rigkiln
