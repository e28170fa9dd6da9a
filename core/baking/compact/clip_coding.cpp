#include "core/baking/compact/clip_coding.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/views.h"

#include <numbers>

namespace rigkiln::compact {
namespace {

/// Finds the point of each bone whose path bends least, by least squares. A bone that turns about a joint then needs no
/// frames for the arc. The middle of its vertices pulls on that point, since a rotation's error grows with the
/// distance. A pivot needs no words beyond its track's header, as the translation is worked out for the pivot as
/// rounded.
std::vector<Track> choosePivots(const TrackModel& model, const ClipSection& section) {
    constexpr int steps = 24;
    const std::vector<BoundBone>& bones = model.skin().bones;
    std::vector<glm::dmat4> sums(bones.size(), glm::dmat4(0));
    std::vector<std::array<glm::dmat4, 2>> earlier(bones.size());
    for (int step = 0; step <= steps; ++step) {
        const std::vector<glm::mat4> nodes =
            model.source().nodeMatrices({&section, frameTime(step, steps + 1, section.duration())});
        for (const auto& [bone, sum, last] : std::views::zip(bones, sums, earlier)) {
            const glm::dmat4 now = glm::translate(glm::dmat4(bone.matrix(nodes)), glm::dvec3(bone.reach.centre()));
            const glm::dmat4 bend = now - 2.0 * last[1] + last[0];
            sum += step < 2 ? glm::dmat4(0) : glm::transpose(bend) * bend;
            last = {last[1], now};
        }
    }
    std::vector<Track> pivots;
    for (const auto& [bone, sum] : std::views::zip(bones, sums)) {
        const double pull = 0.04 * (sum[0][0] + sum[1][1] + sum[2][2]) + 1e-6;
        const glm::vec3 offset = -glm::inverse(glm::dmat3(sum) + glm::dmat3(pull)) * glm::dvec3(sum[3]);
        const float limit = 2 * bone.reach.diagonal();
        const glm::vec3 pivot = bone.reach.centre() + glm::clamp(offset, -limit, limit);
        pivots.push_back(Track::covering(pivot, pivot, std::numeric_limits<float>::infinity()));
    }
    return pivots;
}

/// The values that one track takes.
struct Range {
    Box box;
    std::array<glm::vec3, 2> last{};
    glm::vec3 longestStep{0};
    float longest = 0; ///< The greatest squared length.

    /// A box that also holds the values between those that were seen.
    [[nodiscard]] Box widened(int caution) const {
        const glm::vec3 margin =
            glm::min(0.25f * longestStep, 0.05f * box.size()) * static_cast<float>(1 + 8 * caution);
        return {box.min - margin, box.max + margin};
    }
};

/// How far each track may be rounded.
std::vector<float> roundingsOf(const TrackModel& model, std::span<const glm::vec3> pivots,
                               std::span<const Range> ranges, const Allowances& allowances, bool isSampled) {
    const Skin& skin = model.skin();
    std::vector<float> roundings(model.trackCount(),
                                 allowances.of(Allowances::weights, skin.shapeReach.x, skin.shapeReach.y));
    // A cache's shapes are many and independent, so their roundings add up as a random walk does.
    for (std::size_t track = 0; isSampled && 3 * track < skin.weights.size(); ++track) {
        glm::vec2 reach(0);
        for (const Skin::Weight& weight : skin.weights | std::views::drop(3 * track) | std::views::take(3)) {
            reach = glm::max(reach, weight.reach * std::sqrt(static_cast<float>(skin.weights.size()) / 3));
        }
        roundings[track] = allowances.of(Allowances::weights, reach.x, reach.y);
    }
    for (const auto& [bone, tracks, pivot] : std::views::zip(skin.bones, model.bones(), pivots)) {
        const float radius = Box{bone.reach.min - pivot, bone.reach.max - pivot}.reach() + skin.shapeReach.x;
        const std::span own = std::span(roundings).subspan(tracks.firstTrack);
        float scale = 1;
        if (tracks.stretches) {
            const Box& scales = ranges[tracks.firstTrack + Scale].box;
            const Box largest{scales.min + 1.0f, scales.max + 1.0f};
            scale = largest.reach() / std::numbers::sqrt3_v<float> + ranges[tracks.firstTrack + Shear].box.reach();
            own[Scale] = own[Shear] = allowances.of(Allowances::stretch, radius, 1 / shortNormal);
        }
        own[Translation] = allowances.of(allowances.translation, 1, 0);
        own[Rotation] = allowances.of(allowances.rotation, radius * scale, 1) / 4; // An angle is up to 4 parameters.
    }
    for (const auto& [correction, rounding] :
         std::views::zip(model.corrections(), std::span(roundings).subspan(model.firstCorrection()))) {
        rounding = allowances.of(allowances.correction, correction.stream == 0 ? 1 : 0, correction.stream == 0 ? 0 : 1);
    }
    for (int track = model.firstColour(); track < model.trackCount(); ++track) {
        roundings[track] = 2e-3f * std::max(ranges[track].box.reach(), 1.0f);
    }
    return roundings;
}

/// Follows the tracks through a clip. It finds their ranges, and the corrected vertices whose paths bend most.
class RangeSurvey {
public:
    explicit RangeSurvey(const TrackModel& model) : ranges(model.trackCount()), model_(model) {}

    void add(std::span<const glm::vec3> values) {
        std::array<std::pair<float, int>, 3> sharpest{}; // These are a bend and its vertex, for each stream.
        for (int track = 0; track < std::ssize(values); ++track) {
            Range& range = ranges[track];
            if (count_ >= 2 && track >= model_.firstCorrection() && track < model_.firstColour()) {
                const glm::vec3 bend = values[track] - 2.0f * range.last[1] + range.last[0];
                const auto [vertex, stream] = model_.corrections()[track - model_.firstCorrection()];
                sharpest[stream] = std::max(sharpest[stream], {glm::dot(bend, bend), vertex});
            }
            range.longestStep =
                glm::max(range.longestStep, count_ > 0 ? glm::abs(values[track] - range.last[1]) : glm::vec3(0));
            range.box.add(values[track]);
            range.longest = std::max(range.longest, glm::dot(values[track], values[track]));
            range.last = {range.last[1], values[track]};
        }
        for (const auto& [bend, vertex] : std::span(sharpest).first(2)) {
            if (bend > 0) {
                ++votes_[vertex];
            }
        }
        ++count_;
    }

    /// The vertices that most often bent most.
    [[nodiscard]] std::vector<int> witnesses() const {
        constexpr std::size_t maxCount = 256;
        std::vector vertices(std::from_range, std::views::keys(votes_));
        std::ranges::stable_sort(vertices, std::greater(), [&](int vertex) { return votes_.at(vertex); });
        vertices.resize(std::min(vertices.size(), maxCount));
        return vertices;
    }

    std::vector<Range> ranges;

private:
    const TrackModel& model_;
    std::map<int, int> votes_;
    int count_ = 0;
};

} // namespace

Result<ClipCoding> chooseCoding(const TrackModel& model, const ClipSection& section, const Allowances& allowances,
                                const Progress& progress) {
    std::vector<float> times = surveyTimes(model.source(), section, 120);
    const std::vector<Track> pivotTracks = choosePivots(model, section);
    std::vector pivots(std::from_range, std::views::transform(pivotTracks, &Track::centre));
    RangeSurvey survey(model);
    // A cache's samples are slow to read, so several are read side by side.
    const bool isSampled = model.source().isSampled(section.clip);
    std::vector<std::vector<glm::vec3>> batch(isSampled ? threadCount() : 1);
    for (const auto some : chunks(times, batch.size())) {
        RK_CHECK(carryOn(progress));
        parallelEach(some.size(), [&](std::size_t i) { model.sample({&section, some[i]}, {}, pivots, batch[i]); });
        for (const std::vector<glm::vec3>& own : std::span(batch).first(some.size())) {
            survey.add(own);
        }
    }
    std::vector<glm::vec3> values(model.trackCount());
    // Near half a turn, a rotation's parameters may jump to their opposites at any instant.
    for (const Records::Bone& bone : model.bones()) {
        Range& range = survey.ranges[bone.firstTrack + Rotation];
        if (const float step = glm::length(range.longestStep);
            step > 0 && std::sqrt(range.longest) + step / 2 > 0.9999f) {
            range.box.add(Box{-range.box.max, -range.box.min});
        }
    }

    const std::vector<float> roundings = roundingsOf(model, pivots, survey.ranges, allowances, isSampled);
    std::vector<Track> tracks;
    for (const auto& [range, rounding, middle] : std::views::zip(survey.ranges, roundings, values)) {
        const Box box = isSampled && allowances.caution == 0 ? range.box : range.widened(allowances.caution);
        const auto track = static_cast<int>(tracks.size());
        tracks.push_back(Track::covering(box.min, box.max, rounding,
                                         isSampled && track >= model.firstCorrection() && track < model.firstColour()));
        middle = box.centre();
    }
    for (const auto& [bone, pivot] : std::views::zip(model.bones(), pivotTracks)) {
        tracks[bone.firstTrack + Pivot] = pivot;
    }
    std::set witnesses(std::from_range, model.skin().witnesses);
    witnesses.insert_range(survey.witnesses());
    return ClipCoding{model,
                      section,
                      allowances,
                      model.source().keyTimes(section),
                      std::move(times),
                      std::move(pivots),
                      {witnesses.begin(), witnesses.end()},
                      ClipWriter(std::move(tracks), values),
                      isSampled,
                      model.firstColour() < model.trackCount()};
}

} // namespace rigkiln::compact
