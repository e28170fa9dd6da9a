#include "core/vat/baker.h"

#include "core/vat/budget.h"
#include "core/vat/loops.h"

namespace rigkiln {

Box valueBounds(const FrameBlock& block, int frame) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        std::tie(box.min[axis], box.max[axis]) = rangeOf({block.plane(0, frame, axis), block.texels()});
    }
    return box;
}

Baker::Baker(const Rig& rig, BakePlan plan)
    : plan_(std::move(plan)), deformer_(rig, plan_.meshes, shape().streamCount > 2, plan_.cloth),
      bounds_(shape().clips.size()) {
    if (shape().hasBones()) {
        bones_.emplace(rig, plan_.meshes, shape().mode);
    }
    makeMesh();
}

Result<std::unique_ptr<Baker>> Baker::prepare(const Rig& rig, BakePlan plan, const Progress& progress) {
    auto baker = std::make_unique<Baker>(rig, std::move(plan));
    RK_TRY(takes, chooseTakes(baker->deformer_, baker->plan_));
    baker->takes_ = std::move(takes);
    if (baker->bones_) {
        RK_CHECK(baker->checkBonesMove());
    }
    if (baker->settings().budget.maxError > 0) {
        RK_TRY(shape, meetBudget(*baker, progress));
        baker->plan_.shape = std::move(shape);
        baker->makeMesh();
    }
    RK_CHECK(baker->shape().isRemapped() ? baker->measureRange() : Result<>());
    return baker;
}

void Baker::makeMesh() {
    Rig mesh = deformer_.restMesh(shape().lookups);
    if (bones_) {
        bones_->bind(mesh);
    }
    mesh_ = std::make_shared<Rig>(std::move(mesh));
}

std::span<const BoneWeights> Baker::weights() const {
    return bones_ ? bones_->weights() : std::span<const BoneWeights>();
}

Result<> Baker::checkBonesMove() const {
    const auto moves = [&](const auto& pose, int channels) {
        FrameBlock block;
        for (const Take& take : takes_) {
            std::vector<float> times = take.keyTimes();
            times.insert(times.end(), {take.duration() / 3, take.duration()});
            for (const float time : times) {
                pose(std::array<Deformer::Instant, 2>{{{&take, 0}, {&take, time}}}, block);
                for (int plane = 0; plane < 2 * channels; ++plane) {
                    const float* first = block.plane(plane / channels, 0, plane % channels);
                    if (!std::equal(first, first + block.texels(),
                                    block.plane(plane / channels, 1, plane % channels))) {
                        return true;
                    }
                }
            }
        }
        return false;
    };
    if (!moves([&](const auto& instants, FrameBlock& block) { pose(instants, block); }, 4) &&
        moves([&](const auto& instants, FrameBlock& block) { deformer_.pose(instants, block); }, 3)) {
        return fail(
            "\"{}\" moves only by morphs or scaling, which these bones cannot carry, so the bake would stand still; "
            "choose vertex mode",
            deformer_.rig().name);
    }
    return {};
}

Result<> Baker::measureRange() {
    Box deltas;
    RK_CHECK(forEachBlock(shape(), {0, shape().frameCount()}, frames(), [&](const FrameBlock& block, int /*first*/) {
        for (int frame = 0; frame < block.frames(); ++frame) {
            const Box own = valueBounds(block, frame);
            const std::scoped_lock lock(boundsMutex_);
            deltas.add(own);
        }
    }));
    plan_.shape.range = rangeFor(shape(), deltas);
    return {};
}

void Baker::pose(std::span<const Deformer::Instant> instants, FrameBlock& block) const {
    const std::size_t texels = shape().layout.texelsPerFrame();
    bones_ ? bones_->pose(instants, block, texels) : deformer_.pose(instants, block, texels);
}

Result<> Baker::pose(FrameRange frames, FrameBlock& block) const {
    pose(instantsOf(shape(), takes_, frames), block);

    for (int frame = 0; frame < frames.count; ++frame) {
        const std::size_t clip = shape().clipOf(frames.first + frame);
        RK_CHECK(checkValues(block, frame, shape().clips[clip].name));
        const Box box = boundsIn(block, frame);
        const std::scoped_lock lock(boundsMutex_);
        bounds_[clip].add(box);
    }
    return {};
}

FrameSources Baker::frames() const {
    return [this] { return [this](FrameRange frames, FrameBlock& block) { return pose(frames, block); }; };
}

Result<> Baker::checkValues(const FrameBlock& block, int frame, const std::string& clip) const {
    const bool rawHalves = shape().format == VatFormat::Exr16 && !shape().isRemapped();
    for (int plane = 0; plane < 3 * shape().streamCount; ++plane) {
        const float largest = largestMagnitude({block.plane(plane / 3, frame, plane % 3), block.texels()}) *
                              (plane < 3 ? shape().convention().unit : 1);
        if (!std::isfinite(largest)) {
            return fail("clip \"{}\" gives a {} that is not a finite number", clip, shape().streamName(plane / 3));
        }
        if (rawHalves && largest > largestHalf) {
            return fail("clip \"{}\" moves a vertex by {:.0f} units, and exr16 holds at most {}; bake as exr32", clip,
                        largest, largestHalf);
        }
    }
    return {};
}

Box Baker::boundsIn(const FrameBlock& block, int frame) const {
    if (bones_) {
        return bones_->bounds(block, frame);
    }
    Box box;
    const std::size_t count = deformer_.vertexCount();
    for (int axis = 0; axis < 3; ++axis) {
        std::tie(box.min[axis], box.max[axis]) = storedRange(
            {deformer_.rest(0).planes()[axis], count}, {block.plane(0, frame, axis), count}, shape().heldFormat());
    }
    return box;
}

VatShape Baker::boundedShape() const {
    VatShape bounded = shape();
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
        // Only plain texels were measured as they are stored.
        const float margin = bounded.isPlain() ? 0 : positionRounding(bounded, bounds_[i], deformer_.restBounds());
        bounded.clips[i].bounds = {bounds_[i].min - margin, bounds_[i].max + margin};
    }
    return bounded;
}

} // namespace rigkiln
