#include "app/bench/benchmarks.h"
#include "app/cli/loading.h"
#include "core/baking/decompose/soft_skin.h"
#include "core/base/parallel.h"

namespace rigkiln {

Result<Measurements> benchBones(const BenchOptions& options, Host& /*host*/) {
    RK_TRY(opened, loadSource(options.sources.empty() ? "sample:flag" : options.sources[0], options));
    const Rig& rig = *opened.asset.rig;
    if (rig.clips.empty() || rig.clips[0].caches.empty() || rig.meshes[rig.clips[0].caches[0].mesh].isDynamic()) {
        return fail("\"{}\" has no cache of a fixed mesh to find bones for", rig.name);
    }
    const CacheChannel& channel = rig.clips[0].caches[0];
    std::vector<CacheSample> samples;
    float size = 0;
    for (int index = 0; index < std::ssize(channel.cache->times()); ++index) {
        RK_TRY(sample, channel.cache->sample(index, channel.part));
        size = std::max(size, boundsOf(samples.emplace_back(*sample).positions).longestSide());
    }
    const PointFrames frames{static_cast<int>(samples[0].positions.size()), static_cast<int>(samples.size()),
                             [&](int index) { return samples[index]; }};

    // An error that cannot be reached makes the search use all its bones.
    constexpr int bones = 20;
    const auto find = [&](BoneGoal::Kind kind) {
        return findSoftSkin(frames, {.kind = kind, .maxError = 1e-6f * size, .maxBones = bones}, {});
    };
    Result<SoftSkin> plain;
    Result<SoftSkin> best;
    const std::vector<double> seconds = medianSeconds(
        1, std::array<std::function<void()>, 3>{
               [&] { plain = find(BoneGoal::Kind::ForMorphs); }, [&] { best = find(BoneGoal::Kind::WithinError); },
               [&] { withThreads(1, [&] { best = find(BoneGoal::Kind::WithinError); }); }});
    RK_CHECK(plain);
    RK_CHECK(best);
    return Measurements{"the processor",
                        {{"vertices", frames.pointCount},
                         {"frames", frames.frameCount},
                         {"bones", static_cast<double>(best->frames[0].size())},
                         {"worst_per_cent", 100 * best->worst / size},
                         {"rms_per_cent", 100 * best->rms / size},
                         {"worst_before_refining_per_cent", 100 * plain->worst / size},
                         {"rms_before_refining_per_cent", 100 * plain->rms / size},
                         {"refining_time", seconds[1] / seconds[0]},
                         {"speedup_on_all_threads", seconds[2] / seconds[1]}}};
}

} // namespace rigkiln
