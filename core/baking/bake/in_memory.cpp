#include "core/baking/bake/in_memory.h"

#include "core/baking/bake/choice.h"
#include "core/baking/bake/options.h"
#include "core/baking/encodings/compact_mesh.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/playback/vat/compact_format.h"

namespace rigkiln {

namespace {

/// Gives `block` a texel for each track of a packed bake's frames, and one for their addresses.
void readTracks(const Vat& vat, FrameRange frames, FrameBlock& block) {
    const auto tracks = static_cast<compact::Word>(vat.descriptor.contents.trackCount);
    block.reshape(frames.count, tracks + 1, false);
    for (int frame = 0; frame < frames.count; ++frame) {
        const compact::FrameView view(&vat.words[vat.frameAddresses[frames.first + frame]]);
        setFrameAddress(block, frame, vat.frameAddresses[frames.first + frame]);
        for (compact::Word track = 0; track < tracks; ++track) {
            block.setTexel(0, frame, track, {view.value(view.track(track)), 1});
        }
    }
}

Result<> checkPlayable(const VatDescriptor& descriptor) {
    const std::int64_t bytes = 2 * static_cast<std::int64_t>(descriptor.frameBytes()) * descriptor.frameCount();
    constexpr std::string_view wayOut = "bake fewer clips or frames, or in the mode auto";
    if (bytes > maxPlayableBytes) {
        return fail("playing this bake would take {} of memory, and the limit is {}; {}", byteSize(bytes),
                    byteSize(maxPlayableBytes), wayOut);
    }
    return checkMemory(bytes, "playing this bake", wayOut);
}

} // namespace

Result<> fillTexels(Vat& vat, const FrameSources& sources, const Progress& progress) {
    const VatDescriptor& descriptor = vat.descriptor;
    RK_CHECK(checkPlayable(descriptor));
    const auto bytes = static_cast<qsizetype>(descriptor.frameBytes()) * descriptor.frameCount();
    vat.positions = QByteArray(bytes, Qt::Uninitialized);
    vat.normals = descriptor.streamCount > 1 ? QByteArray(bytes, Qt::Uninitialized) : QByteArray(bytes, 0);
    const std::array texels{vat.positions.data(), vat.normals.data()};
    Tally tally(progress, descriptor.frameCount());
    const FrameSources counted = [&]() -> FrameSource {
        return [&tally, source = sources()](FrameRange frames, FrameBlock& block) {
            return source(frames, block).and_then([&] { return tally.add(frames.count); });
        };
    };
    return forEachBlock(descriptor, {0, descriptor.frameCount()}, counted, [&](const FrameBlock& block, int first) {
        for (int frame = 0; frame < block.frames(); ++frame) {
            for (int stream = 0; stream < std::min(descriptor.streamCount, 2); ++stream) {
                interleaveTexels(readOnly(block.planes(stream, frame)),
                                 descriptor.channelCount() > 3 ? block.plane(stream, frame, 3) : nullptr,
                                 block.texels(), descriptor.heldFormat(),
                                 texels[stream] + (first + frame) * descriptor.frameBytes());
            }
        }
    });
}

FrameSources framesOf(const Vat& vat) {
    return [&vat] {
        return [&vat](FrameRange frames, FrameBlock& block) -> Result<> {
            if (vat.descriptor.traits().isPacked) {
                readTracks(vat, frames, block);
                return {};
            }
            block.reshape(frames.count, vat.descriptor);
            block.clearFrom(vat.descriptor.streamCount > 2 ? 0 : block.texels());
            for (int frame = 0; frame < frames.count; ++frame) {
                for (const int stream : {0, 1}) {
                    const QByteArray& texels = stream == 0 ? vat.positions : vat.normals;
                    for (std::size_t i = 0; i < block.texels(); ++i) {
                        block.setTexel(stream, frame, i, vat.texel(texels, frames.first + frame, i),
                                       vat.descriptor.channelCount());
                    }
                }
            }
            return {};
        };
    };
}

FrameSources storedFrames(const Baker& baker) {
    if (baker.packed() != nullptr) {
        return framesOf(*baker.packed());
    }
    return [&baker, coding = std::make_shared<TexelCoding>(baker.descriptor(), *baker.mesh())] {
        return [&baker, coding](FrameRange frames, FrameBlock& block) -> Result<> {
            RK_CHECK(baker.pose(frames, block));
            coding->encode(block);
            coding->round(block);
            coding->decode(block);
            return {};
        };
    };
}

Result<Vat> bakeInMemory(const BakeInput& input, const BakeSettings& settings, std::span<const int> clips,
                         const Progress& progress) {
    const BakeSettings recipe = recipeOf(settings);
    std::vector baked(std::from_range, clips);
    if (recipe.budget.maxMemory > 0) { // The memory is shared with the clips that are not shown.
        const Result<BakePlan> whole = planBake(input, recipe);
        std::set all(std::from_range, clips);
        all.insert_range(whole ? whole->sourceClips : std::vector<int>());
        baked.assign_range(all);
    }
    RK_TRY(plan, planBake(input, recipe, baked));
    RK_CHECK(checkPlayable(plan.descriptor));
    RK_TRY(baker, prepareBake(std::move(plan), partOf(progress, 0, 0.5f)));
    Vat vat = baker->packed() != nullptr ? *baker->packed()
                                         : Vat{.descriptor = baker->descriptor(),
                                               .mesh = baker->mesh(),
                                               .weights = {std::from_range, baker->tables().weights}};
    vat.recipe = recipe;
    if (baker->packed() == nullptr) {
        RK_CHECK(fillTexels(vat, storedFrames(*baker), partOf(progress, 0.5f, 1)));
        vat.descriptor = baker->boundedDescriptor();
    }
    return vat;
}

} // namespace rigkiln
