#include "core/baking/bake/error_meter.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace rigkiln {

namespace {

/// A block's samples fill whole SIMD vectors, and are few enough to stay in the cache.
constexpr int samplesPerBlock = 8;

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

RootTrack rootTrackOf(const VatDescriptor& descriptor, const VatClip& clip, const AnimationSource& source,
                      const ClipSection& section) {
    RootTrack track;
    for (int frame = 0; frame < clip.frames.count && section.inPlace; ++frame) {
        track.push_back(source.travel({&section, descriptor.timeOf(clip, frame, section.duration())}));
    }
    return track;
}

std::vector<ErrorMeter::MeasuredClip> measuredClipsOf(const VatDescriptor& descriptor, const AnimationSource& source,
                                                      std::span<const ClipSection> sections,
                                                      std::span<const RootTrack> roots) {
    std::vector<ErrorMeter::MeasuredClip> clips(sections.size());
    parallelEach(clips.size(), [&](std::size_t i) {
        const VatClip& baked = descriptor.clips[i];
        clips[i] = {&sections[i], baked, source.keyTimes(sections[i]),
                    roots.empty() ? rootTrackOf(descriptor, baked, source, sections[i]) : roots[i]};
    });
    return clips;
}

struct ErrorMeter::Sample {
    int interval = 0;
    float fraction = 0; ///< The way through the interval; 1 only on a clip's last frame.
    float time = 0;
    float weight = 0; ///< The fraction of the interval that the sample stands for.
};

ErrorMeter::ErrorMeter(const AnimationSource& exact, const VatDescriptor& descriptor, const Rig& mesh,
                       std::span<const BoneWeights> weights, Sampling sampling, std::vector<int> rigVertices)
    : exact_(exact), descriptor_(descriptor), divisions_(static_cast<int>(sampling)), count_(mesh.vertexCount()),
      rigVertices_(std::move(rigVertices)), player_(encodingOf(descriptor).makeBlockPlayer(descriptor, mesh, weights)) {
    for (int stream = 0; stream < descriptor.streamCount; ++stream) {
        meshRest_[stream] = rigRest_[stream] = VertexPlanes(count_);
    }
    VertexPlanes offset(count_);
    bool displaced = false;
    std::size_t vertex = 0;
    for (const Mesh& part : mesh.meshes) {
        for (int i = 0; i < part.vertexCount(); ++i, ++vertex) {
            for (int stream = 0; stream < descriptor.streamCount; ++stream) {
                meshRest_[stream].set(vertex, restValue(part, stream, i));
                rigRest_[stream].set(vertex,
                                     exact.rest(stream).at(rigVertices_.empty() ? vertex : rigVertices_[vertex]));
            }
            offset.set(vertex, part.positions[i] - rigRest_[0].at(vertex));
            displaced |= offset.at(vertex) != glm::vec3(0);
        }
    }
    if (displaced) {
        offset_ = std::move(offset);
    }
}

std::vector<ErrorMeter::Sample> ErrorMeter::samplesOf(const MeasuredClip& clip, FrameRange intervals) const {
    std::vector<Sample> samples;
    std::vector<std::pair<float, float>> points; // Each is a fraction of the interval, and a time.
    for (int interval = intervals.first; interval < intervals.end(); ++interval) {
        const float from = descriptor_.timeOf(clip.baked, interval, clip.section->duration());
        const float to = descriptor_.timeOf(clip.baked, interval + 1, clip.section->duration());
        points = {{0.0f, from}};
        for (auto key = std::ranges::upper_bound(clip.keys, from);
             divisions_ > 1 && key != clip.keys.end() && *key < to; ++key) {
            points.emplace_back(std::min((*key - from) / (to - from), 0.99999f), *key);
        }
        for (int part = 1; part < divisions_; ++part) {
            const float fraction = static_cast<float>(part) / static_cast<float>(divisions_);
            // A key that is this near has the greater error, as the motion bends there.
            const auto near = [&](const auto& point) {
                return std::abs(point.first - fraction) < 0.3f / static_cast<float>(divisions_);
            };
            if (std::ranges::none_of(points, near)) {
                points.emplace_back(fraction, glm::mix(from, to, fraction));
            }
        }
        std::ranges::sort(points);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const float before = i == 0 ? points.back().first - 1 : points[i - 1].first;
            const float after = i + 1 == points.size() ? 1 : points[i + 1].first;
            samples.push_back({interval, points[i].first, points[i].second, (after - before) / 2});
        }
        if (interval == clip.baked.frames.count - 2) {
            samples.push_back({interval, 1, to, 0});
        }
    }
    return samples;
}

ConstPlanes ErrorMeter::inOrder(const Planes& planes, std::span<const int> order, int slot, Workspace& work) const {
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
void ErrorMeter::compare(const MeasuredClip& clip, const Sample& sample, int index, const FrameBlock& block,
                         FrameBlend blend, Workspace& work, ClipError& error) const {
    const bool onFrame = sample.fraction == 0 || sample.fraction == 1;
    const auto played = [&](int stream, int later) {
        return inOrder(block.planes(stream, later == 0 ? blend.first : blend.second), player_->places(), later, work);
    };
    const auto exact = [&](int stream) { return inOrder(work.exact.planes(stream, index), rigVertices_, 2, work); };

    GapJob job{.exact = exact(0),
               .from = played(0, 0),
               .to = played(0, 1),
               .offset = offset_ ? offset_->planes() : ConstPlanes(),
               .fraction = sample.fraction,
               .count = count_};
    if (!clip.root.empty()) {
        job.shift = glm::mix(clip.root[sample.interval], clip.root[sample.interval + 1], sample.fraction) -
                    exact_.travel({clip.section, sample.time});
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
        for (int stream = 1; stream < descriptor_.streamCount; ++stream) {
            const float chord =
                widestChord(exact(stream), rigRest_[stream].planes(), played(stream, sample.fraction == 1 ? 1 : 0),
                            meshRest_[stream].planes(), count_);
            error.normalDegrees = std::max(error.normalDegrees, glm::degrees(2 * std::asin(std::min(chord / 2, 1.0f))));
        }
    }
}

Result<ClipError> ErrorMeter::measure(const MeasuredClip& clip, FrameRange intervals, const FrameSource& source,
                                      Workspace& work) const {
    ClipError error{.span = static_cast<double>(intervals.count)};
    const std::vector<Sample> all = samplesOf(clip, intervals);
    const int perRead = std::max(FrameBlock::framesFor(descriptor_) - 1, 1);
    FrameRange held; // The frames in work.stored, counted within the clip.
    for (std::size_t first = 0; first < all.size();) {
        std::span samples = std::span(all).subspan(first, std::min<std::size_t>(samplesPerBlock, all.size() - first));
        if (samples.back().interval + 1 >= held.end()) {
            held = {samples[0].interval, std::min(perRead, intervals.end() - samples[0].interval) + 1};
            RK_CHECK(source({clip.baked.frames.first + held.first, held.count}, work.stored));
            samples = samples.first(
                std::ranges::count_if(samples, [&](const Sample& sample) { return sample.interval + 1 < held.end(); }));
        }
        std::vector<Instant> instants(samples.size());
        std::ranges::transform(samples, instants.begin(),
                               [&](const Sample& sample) { return Instant{clip.section, sample.time}; });
        exact_.sample(instants, work.exact, 0);
        std::vector<FrameBlend> blends(samples.size());
        std::ranges::transform(samples, blends.begin(), [&](const Sample& sample) {
            return FrameBlend{sample.interval - held.first, sample.interval - held.first + 1, sample.fraction};
        });
        const FrameBlock& played = player_->play(work.stored, blends, work.played);
        for (int i = 0; i < std::ssize(samples); ++i) {
            error.curve.resize(samples[i].interval - intervals.first + 1);
            compare(clip, samples[i], i, played, blends[i], work, error);
        }
        first += samples.size();
    }
    return error;
}

Result<std::vector<ClipError>> ErrorMeter::measure(std::span<const MeasuredClip> clips, const FrameSources& sources,
                                                   const Progress& progress) const {
    const auto sourceClips = std::views::transform(clips, [](const MeasuredClip& clip) { return clip.section->clip; });
    RK_CHECK(exact_.prepare(std::vector(std::from_range, sourceClips), progress));
    constexpr int intervalsPerPiece = 120;
    struct Piece {
        std::size_t clip = 0;
        FrameRange intervals;
        ClipError error;
    };
    std::vector<Piece> pieces;
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        const int count = clips[clip].baked.frames.count - 1;
        for (int first = 0; first < count; first += intervalsPerPiece) {
            pieces.push_back({clip, {first, std::min(intervalsPerPiece, count - first)}});
        }
    }

    // Neighbouring pieces share a source, which may hold rows of both.
    const auto run = divideUp<std::size_t>(pieces.size(), std::size_t{6} * threadCount());
    Tally tally(progress, pieces.size());
    const Result<> outcome = parallelTry(divideUp(pieces.size(), run), [&](std::size_t task) -> Result<> {
        const FrameSource source = sources();
        Workspace work;
        for (Piece& piece : std::span(pieces).subspan(task * run, std::min(run, pieces.size() - task * run))) {
            RK_TRY(error, measure(clips[piece.clip], piece.intervals, source, work));
            piece.error = std::move(error);
            RK_CHECK(tally.add());
        }
        return {};
    });
    RK_CHECK(outcome);

    std::vector<ClipError> errors(clips.size());
    for (const Piece& piece : pieces) {
        errors[piece.clip].append(piece.error);
    }
    return errors;
}

} // namespace rigkiln
