#include "core/vat/bake.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/vat/baker.h"
#include "core/vat/planes.h"

namespace rigkiln {

Result<Vat> allocateVat(VatShape shape) {
    const auto bytes = static_cast<qsizetype>(shape.frameBytes()) * shape.frameCount();
    if (2 * bytes > maxPlayableBytes) {
        return fail("playing this bake would take {} of memory, and the limit is {}; bake fewer clips or frames",
                    byteSize(2 * bytes), byteSize(maxPlayableBytes));
    }
    return Vat{.shape = std::move(shape),
               .positions = QByteArray(bytes, Qt::Uninitialized),
               .normals = QByteArray(bytes, Qt::Uninitialized)};
}

Result<Vat> bakeInMemory(const Rig& rig, BakeSettings settings, std::span<const int> clips,
                         std::shared_ptr<const Cloth> cloth) {
    settings.tangents = Switch::Off; // Playback here takes its tangents from the screen.
    RK_TRY(plan, planBake(rig, settings, clips, std::move(cloth)));
    RK_TRY(vat, allocateVat(plan.shape));
    const Baker baker(rig, std::move(plan));
    const VatShape& shape = baker.shape();
    const std::array texels{vat.positions.data(), vat.normals.data()};
    std::vector<Box> bounds(shape.frameCount());
    std::vector<Result<>> outcomes(divideUp(shape.frameCount(), Baker::blockFrames));

    parallelRuns(bounds.size(), Baker::blockFrames, [&](std::size_t begin, std::size_t end) {
        FrameBlock block;
        Result<>& outcome = outcomes[begin / Baker::blockFrames];
        outcome = baker.pose({static_cast<int>(begin), static_cast<int>(end - begin)}, block);
        for (int i = 0; outcome && i < block.frames().count; ++i) {
            bounds[begin + i] = block.bounds()[i];
            for (const VatStream stream : {VatStream::Position, VatStream::Normal}) {
                interleaveTexels({block.plane(stream, i, 0), block.plane(stream, i, 1), block.plane(stream, i, 2)},
                                 shape.layout.texelsPerFrame(), shape.format,
                                 texels[static_cast<int>(stream)] + (begin + i) * shape.frameBytes());
            }
        }
    });
    for (const Result<>& outcome : outcomes) {
        RK_CHECK(outcome);
    }
    vat.shape = baker.boundedShape(bounds);
    vat.mesh = std::make_shared<Rig>(baker.restMesh());
    return std::move(vat);
}

} // namespace rigkiln
