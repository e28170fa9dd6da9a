#include "core/vat/bake.h"

#include "core/base/memory.h"
#include "core/base/text.h"

namespace rigkiln {

namespace {

Result<> checkPlayable(const VatShape& shape) {
    const std::int64_t bytes = 2 * static_cast<std::int64_t>(shape.frameBytes()) * shape.frameCount();
    constexpr std::string_view wayOut = "bake fewer clips or frames, or in a mode with bones";
    if (bytes > maxPlayableBytes) {
        return fail("playing this bake would take {} of memory, and the limit is {}; {}", byteSize(bytes),
                    byteSize(maxPlayableBytes), wayOut);
    }
    return checkMemory(bytes, "playing this bake", wayOut);
}

} // namespace

Result<> fillTexels(Vat& vat, const FrameSources& sources) {
    const VatShape& shape = vat.shape;
    RK_CHECK(checkPlayable(shape));
    const auto bytes = static_cast<qsizetype>(shape.frameBytes()) * shape.frameCount();
    vat.positions = QByteArray(bytes, Qt::Uninitialized);
    vat.normals = shape.streamCount > 1 ? QByteArray(bytes, Qt::Uninitialized) : QByteArray(bytes, 0);
    const std::array texels{vat.positions.data(), vat.normals.data()};
    return forEachBlock(shape, {0, shape.frameCount()}, sources, [&](const FrameBlock& block, int first) {
        for (int frame = 0; frame < block.frames(); ++frame) {
            for (int stream = 0; stream < std::min(shape.streamCount, 2); ++stream) {
                interleaveTexels(readOnly(block.planes(stream, frame)),
                                 shape.hasBones() ? block.plane(stream, frame, 3) : nullptr, block.texels(),
                                 shape.heldFormat(), texels[stream] + (first + frame) * shape.frameBytes());
            }
        }
    });
}

FrameSources framesOf(const Vat& vat) {
    return [&vat] {
        return [&vat](FrameRange frames, FrameBlock& block) -> Result<> {
            block.reshape(frames.count, vat.shape);
            block.clearFrom(vat.shape.streamCount > 2 ? 0 : block.texels());
            for (int frame = 0; frame < frames.count; ++frame) {
                for (const int stream : {0, 1}) {
                    const QByteArray& texels = stream == 0 ? vat.positions : vat.normals;
                    for (std::size_t i = 0; i < block.texels(); ++i) {
                        block.setTexel(stream, frame, i, vat.texel(texels, frames.first + frame, i),
                                       vat.shape.channelCount());
                    }
                }
            }
            return {};
        };
    };
}

FrameSources storedFrames(const Baker& baker) {
    return [&baker, coding = std::make_shared<TexelCoding>(baker.shape(), *baker.mesh())] {
        return [&baker, coding](FrameRange frames, FrameBlock& block) -> Result<> {
            RK_CHECK(baker.pose(frames, block));
            coding->encode(block);
            coding->round(block);
            coding->decode(block);
            return {};
        };
    };
}

Result<Vat> bakeInMemory(const Rig& rig, const BakeSettings& settings, std::span<const int> clips,
                         std::shared_ptr<const Cloth> cloth) {
    RK_TRY(plan, planBake(rig, recipeOf(settings), clips, std::move(cloth)));
    RK_CHECK(checkPlayable(plan.shape));
    RK_TRY(baker, Baker::prepare(rig, std::move(plan)));
    Vat vat{.shape = baker->shape(),
            .mesh = baker->mesh(),
            .weights = {baker->weights().begin(), baker->weights().end()},
            .recipe = baker->settings()};
    RK_CHECK(fillTexels(vat, storedFrames(*baker)));
    vat.shape = baker->boundedShape();
    return vat;
}

} // namespace rigkiln
