#include "core/vat/plan.h"

#include "core/base/maths.h"
#include "core/base/text.h"
#include "core/cloth/cloth.h"
#include "core/vat/bones.h"

#include <algorithm>
#include <bit>

namespace rigkiln {

namespace {

/// The indices of the `wanted` among `labels`, each once; all of them where none is wanted.
Result<std::vector<int>> choose(std::span<const std::string> labels, std::span<const std::string> wanted,
                                std::string_view noun) {
    std::vector<int> chosen;
    for (const std::string& label : wanted.empty() ? labels : wanted) {
        RK_TRY(index, wanted.empty() ? static_cast<int>(chosen.size()) : findName(labels, label, noun));
        if (wanted.empty() || !std::ranges::contains(chosen, index)) {
            chosen.push_back(index);
        }
    }
    return chosen;
}

int countStreams(const Rig& rig, const BakeSettings& settings, std::span<const int> meshes) {
    if (settings.mode != VatMode::Vertices || settings.normals == Normals::None) {
        return settings.mode == VatMode::Vertices ? 1 : 2;
    }
    const auto normalMapped = [&](int mesh) { return rig.materials[rig.meshes[mesh].material].normalTexture >= 0; };
    const bool isRead = settings.preset != Preset::Spoint && settings.preset != Preset::OpenVat;
    const bool tangents = settings.tangents == Switch::Auto ? isRead && std::ranges::any_of(meshes, normalMapped)
                                                            : settings.tangents == Switch::On;
    return tangents ? 3 : 2;
}

Result<> checkCloth(const Cloth& cloth, const BakeSettings& settings, std::span<const int> meshes) {
    for (std::size_t i = 0; i < cloth.garments.size(); ++i) {
        const Garment& garment = cloth.garments[i];
        if (cloth.attachments[i].slack >= unlimited && garment.parameters.pull == 0 &&
            !std::ranges::contains(garment.particles, 0.0f, &Particle::inverseMass)) {
            return fail("cloth \"{}\" would fall for ever; give it pins, a pull or a max distance before baking",
                        cloth.settings.garments[i].mesh);
        }
    }
    if (settings.mode != VatMode::Vertices &&
        std::ranges::any_of(meshes, [&](int mesh) { return cloth.moves(mesh); })) {
        return fail("bones cannot carry cloth; choose vertex mode, or leave the cloth's meshes out");
    }
    return {};
}

Result<VatClip> planClip(const Rig& rig, int index, const std::string& label, const BakeSettings& settings,
                         bool cloth) {
    const float restSeconds = cloth ? restClothSeconds : 0;
    const float whole = index == restPose ? restSeconds : rig.clips[index].duration;
    if (cloth && whole > ClothScene::longestTime / 2) {
        return fail("clip \"{}\" is too long to bake with cloth; the limit is {} seconds", label,
                    ClothScene::longestTime / 2);
    }
    const auto found = settings.ranges.find(label);
    const TimeRange range = found == settings.ranges.end() ? TimeRange{0, whole} : found->second;
    if (range.to > whole + 1e-3f) {
        return fail("the range of clip \"{}\" ends at {:.3f} s, after the clip's own {:.3f} s", label, range.to, whole);
    }
    const float end = std::min(range.to, whole);
    return VatClip{.name = label, .duration = std::max(end - range.from, 0.0f), .start = std::min(range.from, end)};
}

int powerOfTwoFrom(std::int64_t size) {
    return static_cast<int>(std::bit_ceil(static_cast<std::uint32_t>(std::min<std::int64_t>(size, 1 << 30))));
}

/// OpenVAT's: one row where that fits, and otherwise the powers of two that come nearest to a square.
Result<> layOutBands(VatShape& shape, const BakeSettings& settings) {
    const std::int64_t rowsPerBand = std::int64_t{shape.frameCount()} * (shape.packed ? 2 : 1);
    const auto heightAt = [&](int width) { return powerOfTwoFrom(divideUp(shape.vertexCount, width) * rowsPerBand); };
    glm::i64vec2 size(shape.vertexCount, rowsPerBand);
    if (settings.powerOfTwo || size.x > settings.maxSize) {
        int width = 1;
        while (width < heightAt(width) && 2 * width <= settings.maxSize) {
            width *= 2;
        }
        size = {width, heightAt(width)};
    }
    if (size.y > settings.maxSize) {
        return fail("OpenVAT keeps all clips in one texture, which would be {} x {} where the maximum size is {}; bake "
                    "fewer clips or frames, or raise it",
                    size.x, size.y, settings.maxSize);
    }
    shape.layout = shape.lookups = {static_cast<int>(size.x), divideUp(shape.vertexCount, static_cast<int>(size.x))};
    shape.pages = {{{0, shape.frameCount()}, static_cast<int>(size.y)}};
    return {};
}

Result<VatLayout> layOutTexels(int count, int maxSize, const BakeSettings& settings) {
    RK_TRY(layout, chooseLayout(count, maxSize));
    if (settings.powerOfTwo || settings.preset == Preset::Spoint) {
        layout.width = std::min(settings.powerOfTwo ? powerOfTwoFrom(count) : count, maxSize);
    }
    return layout;
}

Result<> layOutPages(VatShape& shape, const BakeSettings& settings) {
    const int maxSize =
        settings.powerOfTwo ? static_cast<int>(std::bit_floor<unsigned>(settings.maxSize)) : settings.maxSize;
    RK_TRY(lookups, layOutTexels(shape.vertexCount, maxSize, settings));
    RK_TRY(layout, shape.hasBones() ? layOutTexels(shape.boneCount, maxSize, settings) : lookups);
    shape.lookups = lookups;
    shape.layout = layout;
    const int halves = shape.packed ? 2 : 1;
    const int framesPerPage = maxSize / halves / layout.rowsPerFrame;
    if (framesPerPage == 0 || (shape.hasBones() && (layout.rowsPerFrame > 1 || 2 * lookups.rowsPerFrame > maxSize))) {
        return fail("one frame does not fit a texture of {} x {}; raise the maximum size", maxSize, maxSize);
    }

    const Paging paging = shape.convention().paging;
    std::vector<FrameRange> clips;
    for (const VatClip& clip : shape.clips) {
        if (paging != Paging::Flowing && clip.frames.count > framesPerPage) {
            return fail("clip \"{}\" has {} frames, and a texture of {} rows holds {}; the decoder needs it in one, so "
                        "raise the maximum size, lower the rate or bake a range",
                        clip.name, grouped(clip.frames.count), maxSize, grouped(framesPerPage));
        }
        clips.push_back(clip.frames);
    }
    shape.pages.clear();
    for (const FrameRange frames : paging == Paging::ClipAPage ? clips : paginate(clips, framesPerPage)) {
        const int rows = frames.count * layout.rowsPerFrame;
        shape.pages.push_back({frames, halves * (settings.powerOfTwo ? powerOfTwoFrom(rows) : rows)});
    }
    return {};
}

} // namespace

Result<std::vector<int>> chooseMeshes(const Rig& rig, const BakeSettings& settings) {
    RK_TRY(meshes, choose(namesOf(rig.meshes), settings.meshes, "mesh"));
    std::ranges::sort(meshes);
    return std::move(meshes);
}

Result<> layOut(VatShape& shape, std::span<const float> rates, const BakeSettings& settings) {
    int first = 0;
    for (std::size_t i = 0; i < rates.size(); ++i) {
        VatClip& clip = shape.clips[i];
        const std::int64_t count = frameCountFor(clip.duration, rates[i]);
        if (first + count > maxFrames) {
            return fail(
                "clip \"{}\" ({} s) takes the bake past the limit of {} frames; lower the rate or bake fewer clips",
                clip.name, clip.duration, grouped(maxFrames));
        }
        clip.frames = {first, static_cast<int>(count)};
        first = clip.frames.end();
    }
    shape.fps = std::ranges::max(rates);
    return shape.isBanded() ? layOutBands(shape, settings) : layOutPages(shape, settings);
}

Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings, std::shared_ptr<const Cloth> cloth) {
    if (rig.clips.empty() && !cloth) {
        return fail("\"{}\" has no clips to bake; add an animation file", rig.name);
    }
    RK_TRY(chosen, choose(clipLabels(rig.clips), settings.clips, "clip"));
    return planBake(rig, settings, chosen.empty() ? std::vector{restPose} : chosen, std::move(cloth));
}

Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings, std::span<const int> clips,
                          std::shared_ptr<const Cloth> cloth) {
    RK_CHECK(validate(settings));
    RK_TRY(meshes, chooseMeshes(rig, settings));
    RK_CHECK(cloth ? checkCloth(*cloth, settings, meshes) : Result<>());
    const std::vector<std::string> labels = clipLabels(rig.clips);
    for (const auto& [label, range] : settings.ranges) {
        RK_CHECK(label == restLabel ? 0 : findName(labels, label, "clip"));
    }
    if (!settings.sockets.empty()) {
        RK_CHECK(choose(rig.nodeLabels(), settings.sockets, "joint"));
    }

    VatShape shape{.preset = settings.preset,
                   .mode = settings.mode,
                   .format = settings.format,
                   .rootMotion = settings.rootMotion,
                   .streamCount = countStreams(rig, settings, meshes)};
    shape.packed = !shape.hasBones() && settings.normals == Normals::Packed;
    shape.boneCount = shape.hasBones() ? Bones(rig, meshes, shape.mode).count() : 0;
    for (const int mesh : meshes) {
        shape.vertexCount += rig.meshes[mesh].vertexCount();
    }
    for (const int index : clips) {
        RK_TRY(clip, planClip(rig, index, index == restPose ? std::string(restLabel) : labels[index], settings,
                              cloth != nullptr));
        shape.clips.push_back(std::move(clip));
    }
    const float rate = settings.budget.maxError > 0 ? 1 : settings.fps; // A budget starts from the least.
    RK_CHECK(layOut(shape, std::vector(clips.size(), rate), settings));
    return BakePlan{settings, std::move(shape), {clips.begin(), clips.end()}, std::move(meshes), std::move(cloth)};
}

} // namespace rigkiln
