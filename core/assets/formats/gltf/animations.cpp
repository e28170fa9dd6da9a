#include "core/assets/formats/gltf/animations.h"

#include "core/assets/formats/finish.h"
#include "core/assets/formats/gltf/accessor.h"
#include "core/base/names.h"
#include "core/base/reject.h"

namespace rigkiln::gltf {
namespace {

constexpr Names<Interpolation, 3> interpolations{{"STEP", "LINEAR", "CUBICSPLINE"}};
constexpr Names<Property, 4> properties{{"translation", "rotation", "scale", "weights"}};

Channel readKeys(Document& document, const Json& sampler, Property property) {
    Channel channel{.property = property,
                    .interpolation = sampler["interpolation"].choiceOr(interpolations, Interpolation::Linear)};
    const Accessor input(document, sampler["input"]);
    const Accessor output(document, sampler["output"]);
    input.require(1);
    channel.times = input.floats();
    channel.values = output.floats();
    if (channel.times.empty()) {
        reject("{} has no keys", sampler.place());
    }
    const std::size_t valueCount = channel.times.size() * (channel.interpolation == Interpolation::Cubic ? 3 : 1);
    if (property == Property::MorphWeights) {
        channel.width = static_cast<int>(channel.values.size() / valueCount);
    } else {
        channel.width = property == Property::Rotation ? 4 : 3;
        output.require(channel.width);
    }
    if (channel.values.size() != valueCount * channel.width) {
        reject("{} has {} numbers for {} keys", sampler.place(), channel.values.size(), channel.times.size());
    }
    checkKeys(channel, sampler.place());
    return channel;
}

/// A node's weights drive every primitive of its mesh.
void addMorphChannels(const Rig& rig, int node, Channel channel, const Json& sampler, Clip& clip) {
    for (int i = 0; i < std::ssize(rig.meshes); ++i) {
        const Mesh& mesh = rig.meshes[i];
        if (mesh.node != node || mesh.morphTargets.empty()) {
            continue;
        }
        if (std::ssize(mesh.morphTargets) != channel.width) {
            reject("{} has {} weights a key for {} morph targets", sampler.place(), channel.width,
                   mesh.morphTargets.size());
        }
        channel.target = i;
        clip.channels.push_back(channel);
    }
}

} // namespace

void readAnimations(Document& document, std::span<const int> nodes, Rig& rig) {
    for (const Json& animation : document.list("animations")) {
        stopIfCancelled();
        Clip clip{.name = animation["name"].textOr("")};
        const std::vector<Json> samplers = animation["samplers"].items();
        for (const Json& description : animation["channels"].items()) {
            const Json target = description["target"];
            const Result<Property> property = properties.parse(target["path"].text(), "");
            if (!property || !target["node"].present()) {
                rig.note("unsupported-channel",
                         formatted("{} animates something other than a node's transform or morph weights; "
                                   "that is left out",
                                   animation.place()));
                continue;
            }
            const Json& sampler = samplers[description["sampler"].index(samplers.size())];
            Channel channel = readKeys(document, sampler, *property);
            const int node = nodes[target["node"].index(nodes.size())];
            if (*property == Property::MorphWeights) {
                addMorphChannels(rig, node, std::move(channel), sampler, clip);
            } else {
                channel.target = node;
                clip.channels.push_back(std::move(channel));
            }
        }
        startAtZero(clip);
        rig.clips.push_back(std::move(clip));
    }
}

} // namespace rigkiln::gltf
