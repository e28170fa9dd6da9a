#include "core/assets/formats/fbx/vertex_caches.h"

#include "core/assets/formats/cache/point_cache.h"
#include "core/assets/formats/locate.h"
#include "core/base/reject.h"

#include <set>

namespace rigkiln::fbx {
namespace {

/// The scene's frames a second.
double frameRateOf(const Object& settings) {
    constexpr double ntsc = 1000.0 / 1001;
    const std::array<double, 19> rates{30, 120, 100,       60,        50,
                                       48, 30,  30,        30 * ntsc, 30 * ntsc,
                                       25, 24,  1000,      24 * ntsc, settings.number("CustomFrameRate"),
                                       96, 72,  60 * ntsc, 120 * ntsc};
    const double mode = settings.number("TimeMode");
    const double rate = mode >= 0 && mode < rates.size() ? rates[static_cast<std::size_t>(mode)] : 0;
    return rate >= 1 && rate <= 1000 ? rate : rates[0];
}

std::string textOf(const Object& object, std::string_view key) {
    const Record& property = object.property(key);
    return property.values.empty() ? "" : std::string(property.text(property.values.size() - 1));
}

} // namespace

VertexCaches::VertexCaches(const Document& document, Path folder) : document_(document), folder_(std::move(folder)) {}

void VertexCaches::add(const Object& geometry, const glm::mat4& toModel, int firstMesh, Rig& rig) {
    for (const Object* deformer : geometry.childrenOf("Deformer", "VertexCacheDeformer")) {
        const std::vector<const Object*> caches = deformer->childrenOf("Cache");
        const std::string channel = textOf(*deformer, "ChannelName");
        // A second deformer may hold normals, which are worked out from the points here.
        if (deformer->number("Active", 1) == 0 || deformer->number("ChannelType") != 0 ||
            channel.ends_with("_normals") || firstMesh == std::ssize(rig.meshes)) {
            continue;
        }
        const std::string name = caches.empty() ? "" : textOf(*caches[0], "CacheFileName");
        const std::optional<Path> file = caches.empty() ? std::nullopt : locateFile(folder_, name).or_else([&] {
            return locateFile(folder_, textOf(*caches[0], "CacheAbsoluteFileName"));
        });
        if (!file) {
            rig.note(
                "missing-cache",
                formatted(R"(mesh "{}" stands still, since its point cache "{}" is missing; keep that beside the FBX)",
                          rig.meshes[firstMesh].name, name));
            return;
        }
        const std::vector meshes(std::from_range, std::views::iota(firstMesh, static_cast<int>(rig.meshes.size())));
        const PointNumbers numbers(
            std::from_range, std::views::transform(std::span(rig.meshes).subspan(firstMesh), &Mesh::pointNumbers));
        orReject(guarded(file->filename(), [&] {
            const PointSeries series = openPointCache(*file, frameRateOf(document_.settings()), channel);
            for (CacheChannel& own : channelsFor(rig, meshes, numbers, series, toModel)) {
                channels_.emplace_back(std::move(own), series.times[0]);
            }
            return true;
        }));
        return;
    }
}

void VertexCaches::addToClips(Rig& rig) const {
    if (channels_.empty()) {
        return;
    }
    const double first = std::ranges::min(std::views::values(channels_));
    std::set<float> times;
    for (const auto& [channel, start] : channels_) {
        times.insert_range(std::views::transform(
            channel.cache->times(), [late = start - first](float time) { return static_cast<float>(time + late); }));
    }
    if (rig.clips.empty() || (rig.clips.size() == 1 && rig.clips[0].channels.empty())) {
        const std::vector<const Object*> stacks = document_.all("AnimationStack");
        rig.clips = {{.name = stacks.empty() ? "" : stacks[0]->name,
                      .start = static_cast<float>(first),
                      .sampleTimes = {std::from_range, times}}};
    }
    if (Clip& only = rig.clips[0]; rig.clips.size() == 1) { // One clip lasts as long as its keys or its caches do.
        const float earlier = std::max(only.start - static_cast<float>(first), 0.0f);
        for (Channel& channel : only.channels) {
            std::ranges::for_each(channel.times, [earlier](float& time) { time += earlier; });
        }
        only.start -= earlier;
        only.duration = std::max(only.duration + earlier, *times.rbegin() + (static_cast<float>(first) - only.start));
    }
    for (Clip& clip : rig.clips) {
        for (const auto& [channel, start] : channels_) {
            clip.caches.emplace_back(channel).start = clip.start - static_cast<float>(start);
        }
    }
}

} // namespace rigkiln::fbx
