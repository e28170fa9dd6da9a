#include "core/baking/compact/dynamic_meshes.h"

#include "core/assets/rig/dynamic_mesh.h"
#include "core/baking/sources/world_points.h"
#include "core/base/digest.h"
#include "core/base/maths.h"
#include "core/base/text.h"
#include "core/playback/vat/compact_clips.h"

namespace rigkiln::compact {
namespace {

/// Gives the mesh of a bake what it has at rest, and adds its records.
void bindDynamicMesh(const Rig& rig, const Mesh& source, Word number, Mesh& baked, std::vector<Word>& records,
                     std::vector<Word>& addresses) {
    using enum PointRecord::Kind;
    const Mesh unit = source.particles ? unitParticleOf(rig, source) : Mesh();
    const int perRecord = std::max(unit.vertexCount(), 1);
    const PointRecord::Kind ofParticle = source.particles && source.particles->isSprite ? Sprite : Particle;
    baked.colours.clear();
    for (int vertex = 0; vertex < baked.vertexCount(); ++vertex) {
        if (vertex % perRecord == 0) {
            records.append_range(
                PointRecord{source.particles ? ofParticle : Corner, number, static_cast<Word>(vertex / perRecord)}
                    .words());
        }
        addresses.push_back(static_cast<Word>(records.size()) - 2);
        baked.positions[vertex] = source.particles ? unit.positions[vertex % perRecord] : baked.positions[vertex];
        baked.normals[vertex] =
            source.particles ? unit.normals[vertex % perRecord] : unitOr(baked.normals[vertex], {0, 1, 0});
    }
}

/// Joins the meshes that have tracks with the dynamic ones, in the source's order.
Result<> joinMeshes(const AnimationSource& source, const Skeleton& skeleton, FittedBake& fitted) {
    Rig whole = source.restMesh({1, 1});
    fitted.records = fitted.mesh ? fitted.records : std::vector(std::from_range, signature);
    std::vector<Word> addresses;
    for (std::size_t tracked = 0; auto [index, baked] : std::views::zip(skeleton.meshes, whole.meshes)) {
        if (const Mesh& mesh = skeleton.rig->meshes[index]; mesh.isDynamic()) {
            bindDynamicMesh(*skeleton.rig, mesh, fitted.contents.dynamicMeshes++, baked, fitted.records, addresses);
            fitted.contents.particleSlots += mesh.particles ? static_cast<int>(mesh.particles->rest.radii.size()) : 0;
            fitted.contents.changingTriangles += mesh.particles ? 0 : mesh.triangleCount();
        } else {
            const int node = baked.node;
            baked = fitted.mesh->meshes[tracked++];
            baked.node = baked.joints[0].node = node;
            addresses.append_range(
                std::views::transform(baked.lookups, [&](glm::vec2 uv) { return fitted.lookups.indexAt(uv); }));
        }
    }
    if (fitted.records.size() > maxRecordAddress || fitted.contents.dynamicMeshes > maxDynamicMeshes) {
        return fail("\"{}\" has {} that change, with {}; a bake holds up to {} with {} between them", source.name(),
                    counted(fitted.contents.dynamicMeshes, "mesh", "meshes"),
                    counted(fitted.contents.changingTriangles, "triangle"), maxDynamicMeshes,
                    grouped(maxRecordAddress / 6));
    }
    fitted.lookups = lookupsFor(fitted.records.size());
    for (auto [uv, address] : std::views::zip(lookupUvs(whole), addresses)) {
        uv = fitted.lookups.lookupUv(static_cast<int>(address));
    }
    fitted.mesh = std::make_shared<Rig>(std::move(whole));
    return {};
}

/// A clip that has no tracks, and a frame at each sample.
FittedClip emptyClip(const AnimationSource& source, const ClipSection& section) {
    FittedClip clip{.phases = {0}};
    for (const float key : source.keyTimes(section)) {
        if (key - clip.phases.back() * section.duration() > section.sampleNearness() &&
            section.duration() - key > section.sampleNearness()) {
            clip.phases.push_back(key / section.duration());
        }
    }
    clip.phases.push_back(1);
    const ClipWriter writer({}, {});
    clip.words = writer.finish(std::vector(std::from_range, std::views::transform(clip.phases, [&](float phase) {
                                               return writer.encodeFrame(phase, {});
                                           })));
    return clip;
}

/// Gives each frame of a clip further words at its end.
void widenFrames(FittedClip& clip, Word count) {
    std::vector<Word> words(clip.words.begin(), clip.words.begin() + clip.words[FirstFrame]);
    for (const Word frame : frameAddresses(clip.words, 0)) {
        const auto at = static_cast<Word>(words.size());
        words.append_range(std::span(clip.words).subspan(frame, clip.words[FrameWords]));
        words.resize(words.size() + count);
        words[at + BackToClip] = at;
    }
    words[FrameWords] += count;
    clip.words = std::move(words);
}

/// Gives the empty slots of `now` the places and colours that a neighbouring frame has in them, so that a particle
/// grows and shrinks where it is. Slots that no frame here uses are dropped from the end.
CacheSample withNeighbours(CacheSample now, const CacheSample& before, const CacheSample& after) {
    std::vector<std::size_t> unused;
    std::size_t last = now.radii.size();
    for (std::size_t slot = 0; slot < now.radii.size(); ++slot) {
        const auto isAliveIn = [slot](const CacheSample* own) { return own->radii[slot] > 0; };
        const std::array<const CacheSample*, 3> frames{&now, &after, &before};
        if (const auto* const alive = std::ranges::find_if(frames.data(), frames.data() + 3, isAliveIn);
            alive == frames.data() + 3) {
            unused.push_back(slot);
        } else {
            last = slot;
            now.positions[slot] = (*alive)->positions[slot];
            if (!now.colours.empty()) {
                now.colours[slot] = (*alive)->colours[slot];
            }
        }
    }
    const std::size_t count = last == now.radii.size() ? 0 : last + 1;
    for (const std::size_t slot : count > 0 ? std::span(unused) : std::span<std::size_t>()) {
        now.positions[slot] = now.positions[last]; // That adds nothing to the range.
    }
    now.positions.resize(count);
    now.radii.resize(count);
    now.colours.resize(std::min(now.colours.size(), count));
    return now;
}

/// Appends lists of words to a clip, each once.
class BlockPool {
public:
    explicit BlockPool(std::vector<Word>& clip) : clip_(clip) {}

    Word add(const std::vector<Word>& words) {
        const auto [found, isNew] =
            addresses_.try_emplace(digestOf(std::as_bytes(std::span(words))), static_cast<Word>(clip_.size()));
        if (isNew) {
            clip_.append_range(words);
        }
        return found->second;
    }

private:
    std::vector<Word>& clip_;
    std::map<std::string, Word> addresses_;
};

/// Adds one mesh's block to every frame of a clip, unless that takes it past `maxWords`.
Result<> addBlocks(const Rig& rig, int mesh, Word number, const ClipSection& section, float maxError,
                   std::size_t maxWords, FittedClip& clip, Tally& tally) {
    const std::vector<float> times =
        VatClip{.frames = {0, static_cast<int>(clip.phases.size())}, .start = section.start(), .phases = clip.phases}
            .frameTimes(section.duration());
    const std::vector<Word> frames = frameAddresses(clip.words, 0);
    const bool areParticles = rig.meshes[mesh].particles != nullptr;
    BlockPool pool(clip.words);
    RK_TRY(now, worldPointsOf(rig, mesh, {&section, times[0]}));
    CacheSample before = now;
    for (std::size_t i = 0; i < times.size() && clip.words.size() <= maxWords; ++i) {
        RK_TRY(after, worldPointsOf(rig, mesh, {&section, times[std::min(i + 1, times.size() - 1)]}));
        const CacheSample stored = areParticles ? withNeighbours(now, before, after) : now;
        PointBlock block = encodePoints(stored, areParticles, now.blendsInto(after), 0.95f * maxError);
        block.setLookupAddress(areParticles ? 0 : pool.add(block.lookups));
        const Word address = pool.add(block.points);
        clip.words[frames[i] + clip.words[FrameWords] - 1 - number] = address;

        // A sprite's corner lies further out than its radius. The first point stands for any that a frame lacks.
        const float margin = maxError + 1.5f * (stored.radii.empty() ? 0 : std::ranges::max(stored.radii));
        const Box box = stored.positions.empty() ? Box{glm::vec3(0), glm::vec3(0)} : boundsOf(stored.positions);
        clip.bounds.add(Box{box.min - margin, box.max + margin});
        before = std::exchange(now, std::move(after));
        RK_CHECK(tally.add());
    }
    return {};
}

} // namespace

Result<> addDynamicMeshes(const AnimationSource& source, std::span<const ClipSection> sections,
                          const VatDescriptor& descriptor, int side, FittedBake& fitted, const Progress& progress) {
    RK_TRY(skeleton, source.skeleton());
    const std::vector<int> meshes = skeleton.dynamicMeshes();
    if (!fitted.mesh) {
        fitted.clips.assign_range(std::views::transform(sections, std::bind_front(emptyClip, std::cref(source))));
    }
    RK_CHECK(joinMeshes(source, skeleton, fitted));
    const std::size_t pageWords = std::size_t{1} * side * side;
    const std::size_t maxWords = pageWords - std::min(pageWords, fitted.records.size());
    Tally tally(progress,
                meshes.size() * std::ranges::fold_left(fitted.clips, 0UZ, [](std::size_t sum, const FittedClip& clip) {
                    return sum + clip.phases.size();
                }));
    for (auto [clip, section, planned] : std::views::zip(fitted.clips, sections, descriptor.clips)) {
        const std::size_t tracked = clip.words.size();
        widenFrames(clip, static_cast<Word>(meshes.size()));
        for (Word number = 0; number < meshes.size(); ++number) {
            RK_CHECK(addBlocks(*skeleton.rig, meshes[number], number, section, descriptor.budget.maxError, maxWords,
                               clip, tally));
        }
        if (clip.words.size() > maxWords) {
            return clipTooLarge(planned.name, side, descriptor.budget.maxError);
        }
        fitted.contents.pointBytes += 4 * static_cast<std::int64_t>(clip.words.size() - tracked);
    }
    return {};
}

} // namespace rigkiln::compact
