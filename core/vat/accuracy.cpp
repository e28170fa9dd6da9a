#include "core/vat/accuracy.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace rigkiln {

namespace {

/// Whole SIMD vectors, and few enough to stay in the cache.
constexpr int samplesPerBlock = 8;

bool isIdentity(std::span<const int> order) {
    return std::ranges::equal(order, std::views::iota(0, static_cast<int>(order.size())));
}

int worstVertexOf(const GapJob& job, float worst) {
    // Halving keeps the search in the same kernel that found the distance.
    std::size_t first = 0;
    for (std::size_t count = job.count; count > 1;) {
        const std::size_t half = count / 2;
        const bool early = !(measureGap(job.part(first, half)).worst < worst * (1 - 1e-5f));
        first += early ? 0 : half;
        count = early ? half : count - half;
    }
    return static_cast<int>(first);
}

} // namespace

void ClipError::append(const ClipError& later) {
    if (later.worst > worst) {
        std::tie(worst, worstTime, worstVertex) = std::tie(later.worst, later.worstTime, later.worstVertex);
    }
    squares += later.squares;
    span += later.span;
    onFrames = std::max(onFrames, later.onFrames);
    normalDegrees = std::max(normalDegrees, later.normalDegrees);
    moves |= later.moves;
    curve.insert(curve.end(), later.curve.begin(), later.curve.end());
}

ClipError overall(std::span<const ClipError> clips) {
    ClipError all;
    for (const ClipError& clip : clips) {
        all.append(clip);
    }
    return all;
}

RootTrack rootTrackOf(const Take& take, int frameCount) {
    RootTrack track;
    for (int frame = 0; frame < frameCount && take.inPlace; ++frame) {
        track.push_back(take.travel(frameTime(frame, frameCount, take.duration())));
    }
    return track;
}

std::vector<Gauge::Lap> lapsOf(const VatShape& shape, std::span<const Take> takes, std::span<const RootTrack> roots) {
    std::vector<Gauge::Lap> laps(takes.size());
    parallelEach(laps.size(), [&](std::size_t i) {
        const FrameRange frames = shape.clips[i].frames;
        laps[i] = {&takes[i], frames, takes[i].keyTimes(),
                   roots.empty() ? rootTrackOf(takes[i], frames.count) : roots[i]};
    });
    return laps;
}

struct Gauge::Sample {
    int interval = 0;
    float share = 0; ///< 1 only on a lap's last frame.
    float time = 0;
    float weight = 0; ///< The share of the interval that it stands for.
};

Gauge::Gauge(const Deformer& exact, const VatShape& shape, const Rig& mesh, std::span<const BoneWeights> weights,
             Sampling sampling, std::vector<int> rigVertices)
    : exact_(exact), shape_(shape), divisions_(static_cast<int>(sampling)), count_(mesh.vertexCount()),
      rigVertices_(std::move(rigVertices)) {
    for (int stream = 0; stream < shape.streamCount; ++stream) {
        meshRest_[stream] = rigRest_[stream] = VertexPlanes(count_);
    }
    VertexPlanes offset(count_);
    bool displaced = false;
    for (const Mesh& part : mesh.meshes) {
        for (int i = 0; i < part.vertexCount(); ++i) {
            const std::size_t vertex = texels_.size();
            texels_.push_back(shape.lookups.indexAt(part.secondUvs[i]));
            for (int stream = 0; stream < shape.streamCount; ++stream) {
                meshRest_[stream].set(vertex, restValue(part, stream, i));
                rigRest_[stream].set(vertex,
                                     exact.rest(stream).at(rigVertices_.empty() ? vertex : rigVertices_[vertex]));
            }
            offset.set(vertex, part.positions[i] - rigRest_[0].at(vertex));
            displaced |= offset.at(vertex) != glm::vec3(0);
            if (shape.hasBones()) {
                const BoneWeights& own = weights[texels_.back()];
                for (int k = 0; k < 4 && own.weights[k] > 0; ++k) {
                    skin_.influences.items.push_back({static_cast<std::uint32_t>(own.bones[k]), own.weights[k]});
                }
                skin_.influences.endVertex();
                skin_.positions.push_back(part.positions[i]);
                skin_.normals.push_back(part.normals[i]);
                skinRest_.push_back({part.positions[i], part.normals[i], 1});
            }
        }
    }
    skin_.joints.resize(shape.boneCount);
    if (displaced) {
        offset_ = std::move(offset);
    }
    if (shape.hasBones() || isIdentity(texels_)) {
        texels_.clear();
    }
}

std::vector<Gauge::Sample> Gauge::samplesOf(const Lap& lap, FrameRange intervals) const {
    std::vector<Sample> samples;
    std::vector<std::pair<float, float>> points; // Share and time.
    for (int interval = intervals.first; interval < intervals.end(); ++interval) {
        const float from = frameTime(interval, lap.frames.count, lap.take->duration());
        const float to = frameTime(interval + 1, lap.frames.count, lap.take->duration());
        points = {{0.0f, from}};
        for (auto key = std::ranges::upper_bound(lap.keys, from); divisions_ > 1 && key != lap.keys.end() && *key < to;
             ++key) {
            points.emplace_back(std::min((*key - from) / (to - from), 0.99999f), *key);
        }
        for (int part = 1; part < divisions_; ++part) {
            const float share = static_cast<float>(part) / static_cast<float>(divisions_);
            // A key that is this near has the greater error, as the motion bends there.
            const auto near = [&](const auto& point) {
                return std::abs(point.first - share) < 0.3f / static_cast<float>(divisions_);
            };
            if (std::ranges::none_of(points, near)) {
                points.emplace_back(share, glm::mix(from, to, share));
            }
        }
        std::ranges::sort(points);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const float before = i == 0 ? points.back().first - 1 : points[i - 1].first;
            const float after = i + 1 == points.size() ? 1 : points[i + 1].first;
            samples.push_back({interval, points[i].first, points[i].second, (after - before) / 2});
        }
        if (interval == lap.frames.count - 2) {
            samples.push_back({interval, 1, to, 0});
        }
    }
    return samples;
}

void Gauge::playBones(std::span<const Sample> samples, int firstFrame, Workspace& work) const {
    std::vector<MeshPose> poses(samples.size());
    std::vector<const MeshPose*> frames;
    for (const Sample& sample : samples) {
        MeshPose& pose = poses[frames.size()];
        const int frame = sample.interval - firstFrame;
        for (std::size_t bone = 0; bone < skin_.joints.size(); ++bone) {
            pose.joints.push_back(
                boneMatrix(boneIn(work.stored, frame, bone), boneIn(work.stored, frame + 1, bone), sample.share));
        }
        frames.push_back(&pose);
    }
    work.played.reshape(static_cast<int>(samples.size()), count_, false);
    writeDeltas({skin_, skinRest_, frames, 0, static_cast<int>(count_), work.played.deltas()});
}

ConstPlanes Gauge::inOrder(const Planes& planes, std::span<const int> order, int slot, Workspace& work) const {
    if (order.empty()) {
        return readOnly(planes);
    }
    work.gathered.reshape(3, count_, false);
    const Planes copy = work.gathered.planes(0, slot);
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::transform(order, copy[axis], [&](int index) { return planes[axis][index]; });
    }
    return readOnly(copy);
}

/// `index` is the sample's place in the exact block.
void Gauge::compare(const Lap& lap, const Sample& sample, int index, int firstFrame, Workspace& work,
                    ClipError& error) const {
    const bool onFrame = sample.share == 0 || sample.share == 1;
    const auto played = [&](int stream, int later) {
        const Planes planes = shape_.hasBones() ? work.played.planes(stream, index)
                                                : work.stored.planes(stream, sample.interval - firstFrame + later);
        return inOrder(planes, texels_, later, work);
    };
    const auto exact = [&](int stream) { return inOrder(work.exact.planes(stream, index), rigVertices_, 2, work); };

    GapJob job{.exact = exact(0),
               .from = played(0, 0),
               .to = played(0, 1),
               .offset = offset_ ? offset_->planes() : ConstPlanes(),
               .share = sample.share,
               .count = count_};
    if (!lap.root.empty()) {
        job.shift = glm::mix(lap.root[sample.interval], lap.root[sample.interval + 1], sample.share) -
                    lap.take->travel(sample.time);
    }
    const Gap gap = measureGap(job);
    if (gap.worst > error.worst) {
        error.worst = gap.worst;
        error.worstTime = sample.time;
        error.worstVertex = worstVertexOf(job, gap.worst);
    }
    error.squares += sample.weight * gap.squares / static_cast<double>(count_);
    error.curve.back() = std::max(error.curve.back(), gap.worst);
    if (!error.moves && index > 0) {
        error.moves = std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
            const float* before = work.exact.plane(0, index - 1, axis);
            return !std::equal(before, before + exact_.vertexCount(), work.exact.plane(0, index, axis));
        });
    }
    if (onFrame) {
        error.onFrames = std::max(error.onFrames, gap.worst);
        for (int stream = 1; stream < shape_.streamCount; ++stream) {
            const float chord =
                widestChord(exact(stream), rigRest_[stream].planes(), played(stream, sample.share == 1 ? 1 : 0),
                            meshRest_[stream].planes(), count_);
            error.normalDegrees = std::max(error.normalDegrees, glm::degrees(2 * std::asin(std::min(chord / 2, 1.0f))));
        }
    }
}

Result<ClipError> Gauge::measure(const Lap& lap, FrameRange intervals, const FrameSource& source,
                                 Workspace& work) const {
    ClipError error{.span = static_cast<double>(intervals.count)};
    const std::vector<Sample> all = samplesOf(lap, intervals);
    const int perRead = std::max(FrameBlock::framesFor(shape_) - 1, 1);
    FrameRange held; // The frames in work.stored, counted within the lap.
    for (std::size_t first = 0; first < all.size();) {
        std::span samples = std::span(all).subspan(first, std::min<std::size_t>(samplesPerBlock, all.size() - first));
        if (samples.back().interval + 1 >= held.end()) {
            held = {samples[0].interval, std::min(perRead, intervals.end() - samples[0].interval) + 1};
            RK_CHECK(source({lap.frames.first + held.first, held.count}, work.stored));
            samples = samples.first(
                std::ranges::count_if(samples, [&](const Sample& sample) { return sample.interval + 1 < held.end(); }));
        }
        std::vector<Deformer::Instant> instants(samples.size());
        std::ranges::transform(samples, instants.begin(),
                               [&](const Sample& sample) { return Deformer::Instant{lap.take, sample.time}; });
        exact_.pose(instants, work.exact);
        if (shape_.hasBones()) {
            playBones(samples, held.first, work);
        }
        for (int i = 0; i < std::ssize(samples); ++i) {
            error.curve.resize(samples[i].interval - intervals.first + 1);
            compare(lap, samples[i], i, held.first, work, error);
        }
        first += samples.size();
    }
    return error;
}

Result<std::vector<ClipError>> Gauge::measure(std::span<const Lap> laps, const FrameSources& sources,
                                              const Progress& progress) const {
    constexpr int intervalsPerPiece = 120;
    struct Piece {
        std::size_t lap = 0;
        FrameRange intervals;
        ClipError error;
    };
    std::vector<Piece> pieces;
    for (std::size_t lap = 0; lap < laps.size(); ++lap) {
        const int count = laps[lap].frames.count - 1;
        for (int first = 0; first < count; first += intervalsPerPiece) {
            pieces.push_back({lap, {first, std::min(intervalsPerPiece, count - first)}});
        }
    }

    // Neighbouring pieces share a source, which may hold rows of both.
    const auto run = divideUp<std::size_t>(pieces.size(), std::size_t{6} * threadCount());
    Tally tally(progress, pieces.size());
    const Result<> outcome = parallelTry(divideUp(pieces.size(), run), [&](std::size_t task) -> Result<> {
        const FrameSource source = sources();
        Workspace work;
        for (Piece& piece : std::span(pieces).subspan(task * run, std::min(run, pieces.size() - task * run))) {
            RK_TRY(error, measure(laps[piece.lap], piece.intervals, source, work));
            piece.error = std::move(error);
            RK_CHECK(tally.add());
        }
        return {};
    });
    RK_CHECK(outcome);

    std::vector<ClipError> errors(laps.size());
    for (const Piece& piece : pieces) {
        errors[piece.lap].append(piece.error);
    }
    return errors;
}

} // namespace rigkiln
