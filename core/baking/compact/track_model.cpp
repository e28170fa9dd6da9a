#include "core/baking/compact/track_model.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/playback/vat/compact_bones.h"

#include <mutex>

namespace rigkiln::compact {
namespace {

/// Half floats, which some engines keep UVs as, tell this many texels apart.
constexpr int lookupWidth = 1024;

void addResiduals(const TrackModel& model, std::span<const Instant> instants, Residuals& squares) {
    const AnimationSource& source = model.source();
    const std::vector<glm::vec3> pivots(model.bones().size());
    FrameBlock tracks;
    tracks.reshape(static_cast<int>(instants.size()), model.trackCount(), false);
    std::vector<FrameBlend> blends;
    std::vector<glm::vec3> values;
    for (int frame = 0; frame < tracks.frames(); ++frame) {
        model.sample(instants[frame], {}, pivots, values);
        for (std::size_t track = 0; track < values.size(); ++track) {
            tracks.setTexel(0, frame, track, {values[track], 1});
        }
        blends.push_back({frame, frame});
    }
    FrameBlock exact;
    FrameBlock scratch;
    source.sample(instants, exact, 0);
    const FrameBlock& played = model.player().play(tracks, blends, scratch);
    for (int frame = 0; frame < tracks.frames(); ++frame) {
        const std::array planes{exact.planes(0, frame), exact.planes(1, frame), played.planes(0, frame),
                                played.planes(1, frame)};
        std::size_t vertex = 0;
        const auto at = [&](int i) {
            return glm::vec3(planes[i][0][vertex], planes[i][1][vertex], planes[i][2][vertex]);
        };
        for (const Mesh& part : model.mesh()->meshes) {
            for (int i = 0; i < part.vertexCount(); ++i, ++vertex) {
                const glm::vec3 gap = (source.rest(0).at(vertex) - part.positions[i]) + at(0) - at(2);
                const float chord = squaredChord(source.rest(1).at(vertex) + at(1), part.normals[i] + at(3));
                squares[vertex] = glm::max(squares[vertex], {glm::dot(gap, gap), chord});
            }
        }
    }
}

} // namespace

TrackModel::TrackModel(const AnimationSource& source, const Skin& skin, const Residuals& residuals,
                       const Allowances& allowances)
    : source_(source), skin_(skin), firstCorrection_(divideUp(static_cast<int>(skin.weights.size()), 3)) {
    for (const auto& [bone, stretch] : std::views::zip(skin.bones, skin.stretches)) {
        const bool stretches =
            stretch > allowances.of(Allowances::stretch, bone.reach.diagonal() + skin.shapeReach.x, 1);
        bones_.push_back({firstCorrection_, stretches});
        firstCorrection_ += 1 + (stretches ? Shear : Rotation);
    }
    Records records = skin.records;
    records.bones = bones_;
    addCorrections(residuals, allowances, records);
    for (int& colour : records.colours) {
        colour += colour == noTrack ? 0 : firstColour();
    }
    packed_ = packRecords(records, allowances.of(Allowances::shapes, 1, 0));
}

Result<std::unique_ptr<TrackModel>> TrackModel::make(const AnimationSource& source, const Skin& skin,
                                                     const Residuals& residuals, const Allowances& allowances) {
    auto model = std::make_unique<TrackModel>(source, skin, residuals, allowances);
    constexpr int maxTracks = Track::maxSlot / (2 + maxDepth) - 1;
    if (model->firstCorrection_ > maxSkinTracks || model->trackCount() > maxTracks ||
        model->packed_.firstShape > maxRecordAddress) {
        return fail("\"{}\" needs {} and {} with frames of their own, which is more than the compact mode holds; bake "
                    "fewer meshes",
                    source.name(), counted(std::ssize(skin.bones), "bone"),
                    counted(model->correctedVertexCount_, "vertex", "vertices"));
    }
    model->prepareToPlay();
    return model;
}

void TrackModel::addCorrections(const Residuals& residuals, const Allowances& allowances, Records& records) {
    // The copies of a vertex at a seam lie in one place, and are left equally far off.
    std::map<std::array<float, 4>, int> positionTracks;
    const auto add = [&](int vertex, int stream) {
        if (posedVertices_.empty() || posedVertices_.back() != vertex) {
            posedVertices_.push_back(vertex);
        }
        corrections_.push_back({vertex, stream});
        return firstColour() - 1;
    };
    for (int vertex = 0; vertex < std::ssize(residuals); ++vertex) {
        std::array<int, 3>& own = records.corrections[vertex];
        if (residuals[vertex].x > allowances.of(allowances.uncorrected, 1, 0)) {
            const glm::vec3 place = source_.rest(0).at(vertex);
            const auto [shared, isNew] = positionTracks.try_emplace({place.x, place.y, place.z, residuals[vertex].x});
            own[0] = shared->second = isNew || allowances.caution > 1 ? add(vertex, 0) : shared->second;
        }
        if (residuals[vertex].y > allowances.of(allowances.uncorrected, 0, 1)) {
            own[1] = add(vertex, 1);
            own[2] = source_.hasTangents() ? add(vertex, 2) : noTrack;
        }
        correctedVertexCount_ += std::ranges::max(own) != noTrack ? 1 : 0;
    }
}

void TrackModel::prepareToPlay() {
    lookups_ = lookupsFor(packed_.firstShape);
    Rig mesh = skin_.mesh;
    for (auto [uv, address] : std::views::zip(lookupUvs(mesh), packed_.addresses)) {
        uv = lookups_.lookupUv(static_cast<int>(address));
    }
    player_ = std::make_unique<CompactMesh>(mesh, unpackRecords(packed_.words, packed_.addresses, trackCount()));
    mesh_ = std::make_shared<Rig>(std::move(mesh));
}

Snapshot TrackModel::sample(const Instant& instant, std::span<const int> witnesses, std::span<const glm::vec3> pivots,
                            std::vector<glm::vec3>& values) const {
    std::vector vertices(std::from_range, witnesses);
    vertices.append_range(posedVertices_);
    vertices.resize(
        std::max(vertices.size(), std::min(skin_.colours.size(), 1UZ))); // With no vertex, no cache would be read.
    Snapshot snapshot = source_.snapshot(instant, vertices);
    values.assign(trackCount(), glm::vec3(0));
    for (int weight = 0; weight < std::ssize(skin_.weights); ++weight) {
        values[weight / 3][weight % 3] = skin_.weights[weight].in(snapshot.pose);
    }
    for (const auto& [bone, tracks, pivot] : std::views::zip(skin_.bones, bones_, pivots)) {
        const glm::mat4 matrix = bone.matrix(snapshot.nodes);
        const SplitMatrix split(matrix);
        const std::array own{pivot, transformPoint(matrix, pivot), toRodrigues(glm::quat_cast(split.rotation)),
                             split.scale, split.shear};
        std::copy_n(own.begin(), 1 + (tracks.stretches ? Shear : Rotation), &values[tracks.firstTrack]);
    }
    for (auto [colour, value] : std::views::zip(skin_.colours, std::span(values).subspan(firstColour()))) {
        value = colour.in(snapshot.pose);
    }
    if (corrections_.empty()) {
        return snapshot;
    }
    MeshPose pose;
    player_->pose({values, values}, pose);
    auto correction = corrections_.begin();
    for (const auto& [vertex, exact] :
         std::views::zip(posedVertices_, std::span(snapshot.vertices).subspan(witnesses.size()))) {
        const PosedVertex skinned = player_->skinned(pose, vertex);
        for (; correction != corrections_.end() && correction->vertex == vertex; ++correction) {
            const int stream = correction->stream;
            values[firstCorrection_ + (correction - corrections_.begin())] =
                exact[stream] - (stream == 2 ? player_->skinnedTangent(pose, vertex)
                                             : std::array{skinned.position, skinned.normal}[stream]);
        }
    }
    return snapshot;
}

VatLayout lookupsFor(std::size_t words) {
    return {lookupWidth, divideUp(static_cast<int>(words), lookupWidth)};
}
std::vector<float> surveyTimes(const AnimationSource& source, const ClipSection& section, float rate) {
    std::vector<float> keys = source.keyTimes(section);
    keys.push_back(section.duration());
    std::vector times{0.0f};
    if (source.isSampled(section.clip)) {
        times.append_range(std::exchange(keys, {}));
    }
    for (const float key : keys) {
        const float from = times.back();
        // The upper limit keeps a few keys over a very long time from costing more than many keys would.
        const auto parts = static_cast<int>(
            std::clamp(std::ceil((key - from) * rate - 0.01f), key - from > 1e-4f ? 2.0f : 1.0f, 256.0f));
        for (int part = 1; part < parts; ++part) {
            times.push_back(glm::mix(from, key, static_cast<float>(part) / static_cast<float>(parts)));
        }
        times.push_back(key);
    }
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times).begin(), times.end());
    return times;
}

Result<Residuals> measureResiduals(const TrackModel& model, std::span<const ClipSection> sections,
                                   const Progress& progress) {
    std::vector<Instant> instants;
    for (const ClipSection& section : sections) {
        for (const float time : surveyTimes(model.source(), section, 30)) {
            instants.push_back({&section, time});
        }
    }
    constexpr std::size_t perTask = 64;
    const std::size_t perBlock = model.source().vertexCount() > 250'000 ? 2 : 8; // That saves memory where it counts.
    Residuals worst(model.source().vertexCount());
    std::mutex mutex;
    Tally tally(progress, instants.size());
    const auto measureRun = [&](std::size_t task) -> Result<> {
        Residuals squares(worst.size());
        for (std::size_t first = task * perTask; first < std::min((task + 1) * perTask, instants.size());
             first += perBlock) {
            const std::size_t count = std::min(perBlock, instants.size() - first);
            addResiduals(model, std::span(instants).subspan(first, count), squares);
            RK_CHECK(tally.add(count));
        }
        const std::scoped_lock lock(mutex);
        std::ranges::transform(worst, squares, worst.begin(),
                               [](glm::vec2 a, glm::vec2 b) { return glm::max(a, glm::sqrt(b)); });
        return {};
    };
    RK_CHECK(parallelTry(divideUp(instants.size(), perTask), measureRun));
    return worst;
}

} // namespace rigkiln::compact
