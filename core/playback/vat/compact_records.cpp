#include "core/playback/vat/compact_records.h"

#include "core/base/reject.h"
#include "core/playback/vat/compact_bones.h"

#include <map>
#include <set>

namespace rigkiln::compact {
namespace {

/// A record's first word. A word for each influence follows it, then the address of any shapes, and then the number of
/// each correction's track and of any colour's.
struct Head {
    Word bits = 0;

    [[nodiscard]] Word influences() const { return bits & 255; }
    [[nodiscard]] bool firstBoneTurns() const { return (bits >> 8 & 1) != 0; }
    [[nodiscard]] bool corrects(int stream) const { return (bits >> (9 + stream) & 1) != 0; }
    [[nodiscard]] int shapeDepth() const { return static_cast<int>(bits >> 12 & 3); }
    [[nodiscard]] Word shapes() const { return bits >> 14 & 0x1ffff; }
    [[nodiscard]] bool hasColour() const { return bits >> 31 != 0; }
    [[nodiscard]] std::size_t shapeWords() const { return 2 + shapeDepth(); }
};

constexpr Word fullWeight = (1U << 15) - 1;

struct InfluenceWord {
    Word bits = 0;

    [[nodiscard]] Word firstTrack() const { return bits & 0xffff; }
    [[nodiscard]] bool stretches() const { return (bits >> 16 & 1) != 0; }
    [[nodiscard]] float weight() const { return static_cast<float>(bits >> 17) / fullWeight; }
};

/// This bit of a shape's target says that it turns the tangent.
constexpr Word turnsTangent = maxWeights;

/// A shape's first word has the number of its weight, and the exponents of its position's and its normal's extents.
MorphDelta readShape(const Word* words, int depth) {
    const auto extent = [&](int shift) { return std::bit_cast<float>((words[0] >> shift & 255) << 23); };
    return {words[0] & 0xffff, extent(16) * readFraction(words + 1, depth),
            extent(24) * readFraction(words + 1 + depth, 1)};
}

/// The least power of two that no component exceeds.
float extentOf(glm::vec3 v) {
    const float largest = std::clamp(std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}), 1e-30f, 1e36f);
    return std::bit_cast<float>((std::bit_cast<Word>(largest) + (1U << 23) - 1) >> 23 << 23);
}

int depthFor(std::span<const MorphDelta> shapes, float rounding) {
    float extents = 0;
    for (const MorphDelta& shape : shapes) {
        extents += extentOf(shape.position);
    }
    int depth = 1;
    while (depth < maxDepth && extents * fractionRounding(depth) > rounding) {
        ++depth;
    }
    return depth;
}

void appendShape(const MorphDelta& shape, int depth, std::vector<Word>& words) {
    const auto exponent = [](glm::vec3 v) { return std::bit_cast<Word>(extentOf(v)) >> 23; };
    words.push_back(shape.target | exponent(shape.position) << 16 | exponent(shape.normal) << 24);
    words.resize(words.size() + depth + 1);
    writeFraction(shape.position / extentOf(shape.position), std::span(words).last(depth + 1).first(depth));
    writeFraction(shape.normal / extentOf(shape.normal), std::span(words).last(1));
}

/// Rounds the running sum of the weights, so that weights that sum to 1 still do.
void appendInfluences(const Records& records, std::size_t vertex, std::vector<Word>& words) {
    double sum = 0;
    long given = 0;
    for (const auto [joint, weight] : records.influences.of(vertex)) {
        sum += weight;
        const long own = std::clamp(std::lround(sum * fullWeight) - given, 0L, long{fullWeight});
        given += own;
        const Records::Bone& bone = records.bones[joint];
        words.push_back(static_cast<Word>(bone.firstTrack) | static_cast<Word>(bone.stretches) << 16 |
                        static_cast<Word>(own) << 17);
    }
}

/// Lists of words end to end, each once.
class WordPool {
public:
    /// Returns where the list starts, and whether it is new.
    std::pair<Word, bool> add(const std::vector<Word>& list) {
        const auto [found, isNew] = starts_.try_emplace(list, static_cast<Word>(words.size()));
        if (isNew) {
            words.append_range(list);
        }
        return {found->second, isNew};
    }

    std::vector<Word> words;

private:
    std::map<std::vector<Word>, Word> starts_;
};

class RecordReader {
public:
    RecordReader(Words words, int trackCount, int dynamicMeshes) : words_(words), trackCount_(trackCount) {
        records.dynamicKinds.resize(dynamicMeshes, PointRecord::Kind::Corner);
    }

    void read(Word address) {
        at_ = address;
        const Head head{next()};
        if (PointRecord::startsWith(head.bits)) {
            notePoint(PointRecord::read(std::array{head.bits, next()}.data()));
            return;
        }
        if (head.influences() == 0) {
            reject("the record at texel {} names no bone", address);
        }
        for (Word i = 0; i < head.influences(); ++i) {
            const InfluenceWord influence{next()};
            records.influences.items.push_back({boneOf(influence), influence.weight()});
        }
        if (head.shapes() > 0) {
            readShapes(head, next());
        }
        std::array<int, 3>& corrections = records.corrections.emplace_back();
        for (int stream = 0; stream < 3; ++stream) {
            corrections[stream] = head.corrects(stream) ? checkedTrack(next()) : noTrack;
        }
        records.colours.push_back(head.hasColour() ? checkedTrack(next()) : noTrack);
        records.influences.endVertex();
        records.shapes.endVertex();
        records.tangentShapes.endVertex();
        records.firstBoneTurns.push_back(head.firstBoneTurns());
    }

    Records records;

private:
    Word next() {
        if (at_ >= words_.size()) {
            reject("a vertex looks up texel {}, which lies past the records", at_);
        }
        return words_[at_++];
    }

    void notePoint(const PointRecord& point) {
        if (point.mesh >= records.dynamicKinds.size() ||
            (!namedMeshes_.insert(point.mesh).second && records.dynamicKinds[point.mesh] != point.kind)) {
            reject("a record names dynamic mesh {}, which the bake lacks or has of another kind", point.mesh);
        }
        records.dynamicKinds[point.mesh] = point.kind;
    }
    [[nodiscard]] int checkedTrack(Word track) const {
        if (std::cmp_greater_equal(track, trackCount_)) {
            reject("a record names track {}, and there are {}", track, trackCount_);
        }
        return static_cast<int>(track);
    }

    std::uint32_t boneOf(InfluenceWord influence) {
        const auto [found, isNew] = bones_.try_emplace(influence.bits & 0x1ffff, records.bones.size());
        if (isNew) {
            const int last = influence.stretches() ? Shear : Rotation;
            records.bones.push_back({checkedTrack(influence.firstTrack() + last) - last, influence.stretches()});
        }
        return found->second;
    }

    void readShapes(Head head, std::size_t address) {
        if (address + head.shapes() * head.shapeWords() > words_.size()) {
            reject("the shapes at texel {} run past the records", address);
        }
        for (Word i = 0; i < head.shapes(); ++i) {
            MorphDelta shape = readShape(&words_[address + i * head.shapeWords()], head.shapeDepth());
            PerVertex<MorphDelta>& list = (shape.target & turnsTangent) != 0 ? records.tangentShapes : records.shapes;
            shape.target &= ~turnsTangent;
            records.weightCount = std::max(records.weightCount, 3 * checkedTrack(shape.target / 3) + 3);
            list.items.push_back(shape);
        }
    }

    Words words_;
    int trackCount_;
    std::set<Word> namedMeshes_; ///< The dynamic meshes whose kinds a record has told.
    std::size_t at_ = 0;
    std::map<Word, std::uint32_t> bones_;
};

} // namespace

PackedRecords packRecords(const Records& records, float shapeRounding) {
    WordPool table;
    table.add({signature.begin(), signature.end()});
    WordPool shapes;
    std::vector<Word> addresses;
    std::vector<std::size_t> shapeAddresses; // These are the places of the words that lead to shapes.
    std::vector<Word> record;
    for (std::size_t vertex = 0; vertex < records.corrections.size(); ++vertex) {
        const auto influences = static_cast<Word>(records.influences.of(vertex).size());
        record = {influences | static_cast<Word>(records.firstBoneTurns[vertex]) << 8};
        appendInfluences(records, vertex, record);
        std::vector own(std::from_range, records.shapes.of(vertex));
        for (const MorphDelta& shape : records.tangentShapes.of(vertex)) {
            own.push_back({shape.target | turnsTangent, {}, shape.normal});
        }
        if (!own.empty()) {
            const int depth = depthFor(own, shapeRounding);
            std::vector<Word> list;
            std::ranges::for_each(own, [&](const MorphDelta& shape) { appendShape(shape, depth, list); });
            record[0] |= static_cast<Word>(depth) << 12 | static_cast<Word>(own.size()) << 14;
            record.push_back(shapes.add(list).first);
        }
        for (int stream = 0; stream < 3; ++stream) {
            if (const int track = records.corrections[vertex][stream]; track != noTrack) {
                record[0] |= 1U << (9 + stream);
                record.push_back(track);
            }
        }
        if (!records.colours.empty() && records.colours[vertex] != noTrack) {
            record[0] |= 1U << 31;
            record.push_back(records.colours[vertex]);
        }
        const auto [address, isNew] = table.add(record);
        addresses.push_back(address);
        if (isNew && !own.empty()) {
            shapeAddresses.push_back(address + 1 + influences);
        }
    }
    const std::size_t firstShape = table.words.size();
    for (const std::size_t place : shapeAddresses) {
        table.words[place] += static_cast<Word>(firstShape);
    }
    table.words.append_range(shapes.words);
    return {std::move(table.words), std::move(addresses), firstShape};
}

Records unpackRecords(Words words, std::span<const Word> addresses, int trackCount, int dynamicMeshes) {
    RecordReader reader(words, trackCount, dynamicMeshes);
    for (const Word address : addresses) {
        reader.read(address);
    }
    return std::move(reader.records);
}

PosedVertex playRecord(const Word* page, Word address, PosedVertex rest, const FrameView& from, const FrameView& to,
                       float fraction) {
    const auto blended = [&](Word index) {
        const Track track = from.track(index);
        return glm::mix(from.value(track), to.value(track), fraction);
    };
    if (PointRecord::startsWith(page[address])) {
        return playPoint(PointRecord::read(page + address), rest, from.words(), to.words(), fraction).first;
    }
    const Head head{page[address]};
    const Word* influences = page + address + 1;
    const Word* further = influences + head.influences();
    for (Word i = 0; i < head.shapes(); ++i) {
        const MorphDelta shape = readShape(page + *further + i * head.shapeWords(), head.shapeDepth());
        if ((shape.target & turnsTangent) != 0) {
            continue;
        }
        const float weight = blended(shape.target / 3)[static_cast<int>(shape.target % 3)];
        rest = {rest.position + weight * shape.position, rest.normal + weight * shape.normal};
    }
    further += head.shapes() > 0 ? 1 : 0;

    PosedVertex sum{};
    for (Word i = 0; i < head.influences(); ++i) {
        const InfluenceWord influence{influences[i]};
        const Word bone = influence.firstTrack();
        PosedVertex own{rest.position - from.track(bone + Pivot).centre(), rest.normal};
        if (influence.stretches()) {
            const glm::mat3 stretch = stretchMatrix(blended(bone + Scale), blended(bone + Shear));
            own = {stretch * own.position, normalMatrix(stretch) * own.normal};
        }
        const Track rotation = from.track(bone + Rotation);
        const glm::quat turn = blendRotations(from.value(rotation), to.value(rotation), fraction);
        sum.position += influence.weight() * (turn * own.position + blended(bone + Translation));
        sum.normal += (head.firstBoneTurns() ? static_cast<float>(i == 0) : influence.weight()) * (turn * own.normal);
    }
    sum.position += head.corrects(0) ? blended(*further++) : glm::vec3(0);
    sum.normal += head.corrects(1) ? blended(*further) : glm::vec3(0);
    return sum;
}

VertexLook lookOfRecord(const Word* page, Word address, const FrameView& from, const FrameView& to, float fraction) {
    const Head head{page[address]};
    if (PointRecord::startsWith(head.bits)) {
        return playPoint(PointRecord::read(page + address), {}, from.words(), to.words(), fraction).second;
    }
    if (!head.hasColour()) {
        return {};
    }
    const Track track = from.track(
        page[address + 1 + head.influences() + std::min(head.shapes(), 1U) + std::popcount(head.bits >> 9 & 7)]);
    return {glm::mix(from.value(track), to.value(track), fraction)};
}

} // namespace rigkiln::compact
