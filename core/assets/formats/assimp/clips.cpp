#include "core/assets/formats/assimp/parts.h"
#include "core/assets/formats/finish.h"

#include <assimp/scene.h>

#include <algorithm>
#include <map>

namespace rigkiln {
namespace {

/// The rate that Assimp documents for files that state none.
constexpr double defaultTicksPerSecond = 25;

void append(std::vector<float>& values, const aiVector3D& v) {
    values.insert(values.end(), {v.x, v.y, v.z});
}

void append(std::vector<float>& values, const aiQuaternion& q) {
    values.insert(values.end(), {q.x, q.y, q.z, q.w});
}

template <class Key>
Channel nodeChannel(int node, Property property, std::span<Key> keys, double ticksPerSecond) {
    Channel channel{.target = node, .property = property, .width = property == Property::Rotation ? 4 : 3};
    for (const Key& key : keys) {
        channel.times.push_back(static_cast<float>(key.mTime / ticksPerSecond));
        append(channel.values, key.mValue);
    }
    return channel;
}

Channel morphChannel(int mesh, int targets, const aiMeshMorphAnim& source, double ticksPerSecond) {
    Channel channel{.target = mesh, .property = Property::MorphWeights, .width = targets};
    for (const aiMeshMorphKey& key : std::span(source.mKeys, source.mNumKeys)) {
        channel.times.push_back(static_cast<float>(key.mTime / ticksPerSecond));
        const std::size_t first = channel.values.size();
        channel.values.resize(first + targets);
        for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
            if (std::cmp_less(key.mValues[i], targets)) {
                channel.values[first + key.mValues[i]] = static_cast<float>(key.mWeights[i]);
            }
        }
    }
    return channel;
}

/// Assimp gives an unanimated track one key at or before zero, which says nothing of when the clip starts.
void alignLoneKeys(Clip& clip) {
    std::optional<float> start;
    for (const Channel& channel : clip.channels) {
        if (channel.times.size() > 1) {
            start = std::min(channel.times.front(), start.value_or(channel.times.front()));
        }
    }
    for (Channel& channel : clip.channels) {
        if (channel.times.size() == 1) {
            channel.times[0] = start.value_or(0);
        }
    }
}

Clip readClip(const aiAnimation& source, const std::map<std::string, int>& nodes, const Rig& rig) {
    Clip clip{.name = source.mName.C_Str()};
    const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : defaultTicksPerSecond;
    for (const aiNodeAnim* track : std::span(source.mChannels, source.mNumChannels)) {
        if (const auto found = nodes.find(track->mNodeName.C_Str()); found != nodes.end()) {
            const int node = found->second;
            clip.channels.insert(
                clip.channels.end(),
                {nodeChannel(node, Property::Translation, std::span(track->mPositionKeys, track->mNumPositionKeys),
                             rate),
                 nodeChannel(node, Property::Rotation, std::span(track->mRotationKeys, track->mNumRotationKeys), rate),
                 nodeChannel(node, Property::Scale, std::span(track->mScalingKeys, track->mNumScalingKeys), rate)});
        }
    }
    for (const aiMeshMorphAnim* track : std::span(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
        const std::string_view name = track->mName.C_Str(); // FBX gives "node*0".
        for (int i = 0; i < std::ssize(rig.meshes); ++i) {
            const Mesh& mesh = rig.meshes[i];
            if (!mesh.morphTargets.empty() && rig.nodes[mesh.node].name == name.substr(0, name.rfind('*'))) {
                clip.channels.push_back(morphChannel(i, static_cast<int>(mesh.morphTargets.size()), *track, rate));
            }
        }
    }
    std::erase_if(clip.channels, [](const Channel& channel) { return channel.times.empty(); });
    for (const Channel& channel : clip.channels) {
        checkKeys(channel, formatted("clip \"{}\"", clip.name));
    }
    alignLoneKeys(clip);
    startAtZero(clip);
    return clip;
}

} // namespace

void readAssimpClips(const aiScene& scene, Rig& rig) {
    std::map<std::string, int> nodes;
    for (int i = 0; i < std::ssize(rig.nodes); ++i) {
        nodes.emplace(rig.nodes[i].name, i);
    }
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        rig.clips.push_back(readClip(*animation, nodes, rig));
    }
}

} // namespace rigkiln
