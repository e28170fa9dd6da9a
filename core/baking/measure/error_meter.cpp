#include "core/baking/measure/error_meter.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace rigkiln {

namespace {

/// A block's samples fill whole SIMD vectors, and are few enough to stay in the cache.
constexpr int samplesPerBlock = 8;
/// A very large mesh gets fewer, to save memory.
constexpr std::size_t maxVerticesPerBlock = 2'000'000;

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
    curve.append_range(later.curve);
    degreesCurve.append_range(later.degreesCurve);
    bounds.add(later.bounds);
}

ClipError overall(std::span<const ClipError> clips) {
    ClipError all;
    for (const ClipError& clip : clips) {
        all.append(clip);
    }
    return all;
}

RootTrack rootTrackOf(const AnimationSource& source, const ClipSection& section, std::span<const float> times) {
    RootTrack track(section.inPlace ? times.size() : 0);
    std::ranges::transform(times.first(track.size()), track.begin(),
                           [&](float time) { return source.travel({&section, time}); });
    return track;
}

std::vector<ErrorMeter::MeasuredClip> measuredClipsOf(const VatDescriptor& descriptor, const AnimationSource& source,
                                                      std::span<const ClipSection> sections,
                                                      std::span<const RootTrack> roots) {
    std::vector<ErrorMeter::MeasuredClip> clips(sections.size());
    parallelEach(clips.size(), [&](std::size_t i) {
        const VatClip& baked = descriptor.clips[i];
        const std::vector<float> times = baked.frameTimes(sections[i].duration());
        clips[i] = {&sections[i],
                    baked.frames.first,
                    times,
                    source.keyTimes(sections[i]),
                    roots.empty() ? rootTrackOf(source, sections[i], times) : roots[i],
                    !baked.phases.empty()};
    });
    return clips;
}

struct ErrorMeter::Sample {
    int interval = 0;
    float fraction = 0; ///< The weight of the interval's second frame.
    float time = 0;
    float weight = 0;       ///< The time that the sample stands for, in mean intervals.
    bool isOnFrame = false; ///< The time is that of the frame that is shown.
};

ErrorMeter::ErrorMeter(const AnimationSource& exact, const VatDescriptor& descriptor, const Rig& mesh,
                       const VertexTables& tables, Sampling sampling, std::vector<int> rigVertices)
    : exact_(exact), descriptor_(descriptor),
      divisions_(sampling >= Sampling::Quarters && exact.bendsBetweenKeys() ? 32 : static_cast<int>(sampling)),
      streams_(std::min(descriptor.playedStreams(), exact.hasTangents() ? 3 : 2)), count_(mesh.vertexCount()),
      rigVertices_(std::move(rigVertices)), player_(encodingOf(descriptor).makeBlockPlayer(descriptor, mesh, tables)) {
    for (int stream = 0; stream < streams_; ++stream) {
        meshRest_[stream] = rigRest_[stream] = VertexPlanes(count_);
    }
    VertexPlanes offset(count_);
    bool displaced = false;
    std::size_t vertex = 0;
    for (const Mesh& part : mesh.meshes) {
        for (int i = 0; i < part.vertexCount(); ++i, ++vertex) {
            for (int stream = 0; stream < streams_; ++stream) {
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

std::vector<float> ErrorMeter::timesBetween(const MeasuredClip& clip, float from, float to) const {
    std::vector times{from};
    if (divisions_ == 1 || to <= from || (clip.hasSteps && StepTiming(clip.section->range.to).isStep(from, to))) {
        return times;
    }
    const auto within = [&](const std::vector<float>& all) {
        return std::span(std::ranges::upper_bound(all, from), std::ranges::lower_bound(all, to));
    };
    const auto addUnlessNear = [&](float time, float nearness) {
        const auto next = std::ranges::lower_bound(times, time - nearness);
        if (time < to && (next == times.end() || *next > time + nearness)) {
            times.insert(next, time);
        }
    };
    const float part = (to - from) / static_cast<float>(divisions_);
    const auto addMiddleUpTo = [&](float next) {
        // Keys that all but coincide, as those around a step do, have nothing between them.
        if (divisions_ > 2 && next - times.back() < part && next - times.back() > 1e-4f) {
            times.push_back((times.back() + next) / 2);
        }
    };
    for (const float key : within(clip.keys)) {
        addMiddleUpTo(key);
        times.push_back(key);
    }
    addMiddleUpTo(to);
    // A key that is near a point has the greater error, as the motion bends there.
    for (int i = 1; i < divisions_; ++i) {
        addUnlessNear(from + static_cast<float>(i) * part, 0.3f * part);
    }
    for (const float peak : within(clip.peaks)) {
        addUnlessNear(peak, 0.1f * part);
    }
    return times;
}

std::vector<ErrorMeter::Sample> ErrorMeter::keySamplesOf(const MeasuredClip& clip, FrameRange intervals) {
    const float nearness = clip.section->sampleNearness();
    const auto isKnown = [&](float time) {
        return time <= nearness || time >= clip.section->duration() - nearness || isNearAny(clip.keys, time, nearness);
    };
    // Each sample stands for an equal part of the clip.
    const float weight = static_cast<float>(clip.times.size() - 1) / static_cast<float>(clip.keys.size() + 2);
    std::vector<Sample> samples;
    for (int interval = intervals.first; interval < intervals.end(); ++interval) {
        const float from = clip.times[interval];
        const float to = clip.times[interval + 1];
        if (isKnown(from)) {
            samples.push_back({interval, 0, from, weight, true});
        }
        for (auto key = std::ranges::upper_bound(clip.keys, from + nearness);
             key != clip.keys.end() && *key < to - nearness; ++key) {
            samples.push_back({interval, (*key - from) / (to - from), *key, weight});
        }
        if (interval == std::ssize(clip.times) - 2 && isKnown(to)) {
            samples.push_back({interval, 1, to, weight, true});
        }
    }
    return samples;
}

void ErrorMeter::excuseHidden(int index, const FrameBlock& played, int frame, Workspace& work) const {
    const auto isHidden = [](glm::vec3 normal) { return glm::dot(normal, normal) < 1e-8f; };
    for (std::size_t i = 0; i < count_ && rigVertices_.empty(); ++i) {
        if (isHidden(rigRest_[1].at(i) + glm::vec3(work.exact.texel(1, index, i))) &&
            isHidden(meshRest_[1].at(i) + glm::vec3(played.texel(1, frame, i)))) {
            work.exact.setTexel(0, index, i,
                                played.texel(0, frame, i) + glm::vec4(offset_ ? offset_->at(i) : glm::vec3(0), 0));
        }
    }
}

std::vector<ErrorMeter::Sample> ErrorMeter::samplesOf(const MeasuredClip& clip, FrameRange intervals) const {
    if (exact_.isSampled(clip.section->clip) && !descriptor_.convention->holdsMatrices) {
        return keySamplesOf(clip, intervals);
    }
    const float meanInterval = (clip.times.back() - clip.times.front()) / static_cast<float>(clip.times.size() - 1);
    std::vector<Sample> samples;
    for (int interval = intervals.first; interval < intervals.end(); ++interval) {
        const float from = clip.times[interval];
        const float to = clip.times[interval + 1];
        const std::vector<float> times = timesBetween(clip, from, to);
        for (std::size_t i = 0; i < times.size(); ++i) {
            const float before = i == 0 ? times.back() - (to - from) : times[i - 1];
            const float after = i + 1 == times.size() ? to : times[i + 1];
            samples.push_back({interval, i == 0 ? 0 : std::min((times[i] - from) / (to - from), 0.99999f), times[i],
                               meanInterval > 0 ? (after - before) / (2 * meanInterval) : 1, i == 0});
            if (descriptor_.convention->holdsMatrices) { // Either frame may be the one that is shown.
                samples.back().fraction = 0;
                samples.push_back({interval, 1, times[i]});
            }
        }
        if (descriptor_.convention->holdsMatrices) {
            samples.push_back({interval, 0, to});
        }
        if (interval == std::ssize(clip.times) - 2) {
            samples.push_back({interval, 1, to, 0, true});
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
    const bool onFrame = sample.isOnFrame;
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
    if (clip.wantsBounds) {
        Box box;
        for (int axis = 0; axis < 3; ++axis) {
            std::tie(box.min[axis], box.max[axis]) =
                storedRange({exact_.rest(0).planes()[axis], exact_.vertexCount()},
                            {work.exact.plane(0, index, axis), exact_.vertexCount()}, PixelFormat::Exr32);
        }
        error.bounds.add(box);
    }
    error.onFrames = std::max(error.onFrames, onFrame ? gap.worst : 0);
    const auto mixed = [&](int stream) {
        work.mixed.reshape(1, count_, false);
        for (int axis = 0; axis < 3; ++axis) {
            const std::span before(played(stream, 0)[axis], count_);
            std::ranges::transform(before, std::span(played(stream, 1)[axis], count_), work.mixed.plane(0, 0, axis),
                                   [&](float a, float b) { return glm::mix(a, b, sample.fraction); });
        }
        return readOnly(work.mixed.planes(0, 0));
    };
    if (const bool isWhole = onFrame || blend.first == blend.second; isWhole || clip.wantsAllNormals) {
        for (int stream = 1; stream < streams_; ++stream) {
            const float chord = widestChord(exact(stream), rigRest_[stream].planes(),
                                            isWhole ? played(stream, sample.fraction == 1 ? 1 : 0) : mixed(stream),
                                            meshRest_[stream].planes(), count_);
            const float degrees = glm::degrees(2 * std::asin(std::min(chord / 2, 1.0f)));
            error.normalDegrees = std::max(error.normalDegrees, degrees);
            error.degreesCurve.back() = std::max(error.degreesCurve.back(), degrees);
        }
    }
}

Result<ClipError> ErrorMeter::measure(const MeasuredClip& clip, FrameRange intervals, const FrameSource& source,
                                      Workspace& work) const {
    ClipError error{.span = static_cast<double>(intervals.count)};
    const std::vector<Sample> all = samplesOf(clip, intervals);
    const int perRead = std::max(FrameBlock::framesFor(descriptor_) - 1, 1);
    const std::size_t perBlock = std::clamp<std::size_t>(maxVerticesPerBlock / count_, 2, samplesPerBlock);
    FrameRange held; // The frames in work.stored, counted within the clip.
    for (std::size_t first = 0; first < all.size();) {
        std::span samples = std::span(all).subspan(first, std::min(perBlock, all.size() - first));
        if (samples.back().interval + 1 >= held.end()) {
            held = {samples[0].interval, std::min(perRead, intervals.end() - samples[0].interval) + 1};
            RK_CHECK(source({clip.firstFrame + held.first, held.count}, work.stored));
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
            error.degreesCurve.resize(error.curve.size());
            if (descriptor_.contents.isDynamic()) {
                excuseHidden(i, played, blends[i].first, work);
            }
            compare(clip, samples[i], i, played, blends[i], work, error);
        }
        first += samples.size();
    }
    error.curve.resize(intervals.count); // An interval may have no sample in it.
    error.degreesCurve.resize(intervals.count);
    return error;
}

Result<std::vector<ClipError>> ErrorMeter::measure(std::span<const MeasuredClip> clips, const FrameSources& sources,
                                                   const Progress& progress) const {
    const auto sourceClips = std::views::transform(clips, [](const MeasuredClip& clip) { return clip.section->clip; });
    RK_CHECK(exact_.prepare(std::vector(std::from_range, sourceClips), progress));
    const auto sections = std::views::transform(clips, [](const MeasuredClip& clip) { return *clip.section; });
    RK_CHECK(exact_.simulate(std::vector(std::from_range, sections), partOf(progress, 0, 0)));
    constexpr int intervalsPerPiece = 120;
    struct Piece {
        std::size_t clip = 0;
        FrameRange intervals;
        ClipError error;
    };
    std::vector<Piece> pieces;
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        const int count = static_cast<int>(clips[clip].times.size()) - 1;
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
