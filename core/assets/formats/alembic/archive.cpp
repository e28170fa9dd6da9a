#include "core/assets/formats/alembic/archive.h"

#include "core/assets/rig/cache.h"
#include "core/base/bytes.h"
#include "core/base/text.h"

#include <QFloat16>

namespace rigkiln::alembic {
namespace {

/// A sample starts with a hash of itself, and a list of objects ends with two.
constexpr std::uint64_t hashBytes = 16;
/// This index says that metadata is spelt out in place.
constexpr std::uint32_t ownMetadata = 255;

std::string listedMetadata(const ArchiveTables& tables, std::uint32_t index) {
    if (index >= tables.metadata.size()) {
        reject("it is damaged: a header names metadata {}, and there are {}", index, tables.metadata.size());
    }
    return tables.metadata[index];
}

template <class Stored, class Number>
std::vector<Number> readNumbers(const StreamedFile& file, Group::Leaf leaf) {
    std::vector stored = file.readAll<Stored>(leaf.at, leaf.size / sizeof(Stored));
    if constexpr (std::is_same_v<Stored, Number>) {
        return stored;
    } else if constexpr (std::is_integral_v<Number> && !std::is_integral_v<Stored>) {
        reject("it is damaged: a list of indices holds fractions");
    } else {
        return {std::from_range,
                std::views::transform(stored, [](Stored value) { return static_cast<Number>(value); })};
    }
}

} // namespace

double TimeSampling::at(std::uint32_t index) const {
    // With no cycle, its length is stored as a huge number, and there are as many times as samples.
    const std::size_t cycles = index / times.size();
    return times[index % times.size()] + (cycles == 0 ? 0 : static_cast<double>(cycles) * cycle);
}

std::string_view metadataValue(std::string_view metadata, std::string_view key) {
    for (const auto part : std::views::split(metadata, ';')) {
        if (const std::string_view entry(part); entry.starts_with(key) && entry.substr(key.size()).starts_with('=')) {
            return entry.substr(key.size() + 1);
        }
    }
    return {};
}

std::vector<Property> Property::children() const {
    if (!isCompound() || group_.size() == 0) {
        return {};
    }
    std::vector<Property> found;
    const std::string headers = group_.bytes(group_.size() - 1);
    for (ByteReader in(headers); in.left() > 0;) {
        // From its lowest bit: 2 for the kind, 2 for the size of the counts, 4 for the type, 4 flags, 8 for the extent
        // and 8 for the metadata.
        const auto bits = in.read<std::uint32_t>();
        const auto count = [&]() -> std::uint32_t {
            if ((bits >> 2 & 3) == 0) {
                return in.read<std::uint8_t>();
            }
            return (bits >> 2 & 3) == 1 ? in.read<std::uint16_t>() : in.read<std::uint32_t>();
        };
        Property own;
        own.tables_ = tables_;
        own.group_ = group_.group(found.size());
        own.kind_ = static_cast<Kind>(std::min(bits & 3, 2U));
        if (!own.isCompound()) {
            own.type_ = bits >> 4 & 15;
            own.extent_ = static_cast<int>(bits >> 12 & 255);
            own.sampleCount_ = count();
            if ((bits & 0x200) != 0) {
                own.firstChange_ = count();
                own.lastChange_ = count();
            } else if ((bits & 0x800) == 0 && own.sampleCount_ > 1) {
                std::tie(own.firstChange_, own.lastChange_) = std::pair(1, own.sampleCount_ - 1);
            }
            own.sampling_ = (bits & 0x100) != 0 ? count() : 0;
            if (own.sampling_ >= tables_->samplings.size() || (own.changes() && own.lastChange_ >= own.sampleCount_)) {
                reject("it is damaged: a property's samples do not fit its times");
            }
        }
        own.name = in.take(count());
        own.metadata = (bits >> 20 & 255) == ownMetadata ? std::string(in.take(count()))
                                                         : listedMetadata(*tables_, bits >> 20 & 255);
        found.push_back(std::move(own));
    }
    return found;
}

Property Property::operator[](std::string_view child) const {
    std::vector<Property> all = children();
    const auto found = std::ranges::find(all, child, &Property::name);
    return found == all.end() ? Property() : std::move(*found);
}

std::vector<double> Property::times() const {
    if (!changes()) {
        return {};
    }
    if (sampleCount_ > maxSamples) {
        reject("\"{}\" has {} samples, and the limit is {}", name, grouped(sampleCount_), grouped(maxSamples));
    }
    std::vector<double> all;
    for (std::uint32_t index = 0; index < sampleCount_; ++index) {
        all.push_back(tables_->samplings[sampling_].at(index));
        if (!(std::abs(all.back()) < 1e9) || (index > 0 && all[index] <= all[index - 1])) {
            reject("it is damaged: the times of \"{}\" do not rise", name);
        }
    }
    return all;
}

Group::Leaf Property::leafAt(double time) const {
    if (isCompound() || sampleCount_ == 0) {
        return {};
    }
    const auto indices = std::views::iota(0U, lastChange_ + 1);
    const auto later = static_cast<std::uint32_t>(
        std::ranges::partition_point(
            indices, [&](std::uint32_t index) { return tables_->samplings[sampling_].at(index) <= time + 1e-6; }) -
        indices.begin());
    const std::uint64_t stored = !changes() || later <= firstChange_ ? 0 : later - firstChange_;
    // An array's sample is followed by its dimensions, which its size makes plain anyway.
    const Group::Leaf leaf = group_.leaf(kind_ == Kind::Array ? 2 * stored : stored);
    return leaf.size < hashBytes ? Group::Leaf() : Group::Leaf{leaf.at + hashBytes, leaf.size - hashBytes};
}

template <class Number>
std::vector<Number> Property::numbersAt(double time) const {
    // The first type is a Boolean.
    static constexpr std::array readers{
        readNumbers<std::uint8_t, Number>,  readNumbers<std::uint8_t, Number>,  readNumbers<std::int8_t, Number>,
        readNumbers<std::uint16_t, Number>, readNumbers<std::int16_t, Number>,  readNumbers<std::uint32_t, Number>,
        readNumbers<std::int32_t, Number>,  readNumbers<std::uint64_t, Number>, readNumbers<std::int64_t, Number>,
        readNumbers<qfloat16, Number>,      readNumbers<float, Number>,         readNumbers<double, Number>};
    const Group::Leaf leaf = leafAt(time);
    if (leaf.size == 0) {
        return {};
    }
    if (type_ >= readers.size()) {
        reject("\"{}\" holds text where numbers belong", name);
    }
    return readers[type_](group_.file(), leaf);
}

template std::vector<float> Property::numbersAt(double) const;
template std::vector<double> Property::numbersAt(double) const;
template std::vector<std::uint32_t> Property::numbersAt(double) const;
template std::vector<std::uint64_t> Property::numbersAt(double) const;

std::string Property::text() const {
    const Group::Leaf leaf = leafAt(0);
    const std::string stored = leaf.size == 0 ? "" : group_.file().readText(leaf.at, leaf.size);
    return stored.substr(0, stored.find('\0'));
}

Object Object::topOf(const std::shared_ptr<const StreamedFile>& file) {
    // The root has two versions, the top object, the archive's metadata, the time samplings and the shared metadata.
    const Group root = Group::rootOf(file);
    ArchiveTables tables{.metadata = {""}};
    const std::string samplings = root.bytes(4);
    for (ByteReader in(samplings); in.left() > 0;) {
        in.take(4); // This is the most samples that any property has.
        const auto cycle = in.read<double>();
        tables.samplings.push_back({cycle, in.readAll<double>(in.read<std::uint32_t>())});
        if (tables.samplings.back().times.empty()) {
            tables.samplings.back().times = {0};
        }
    }
    const std::string metadata = root.size() > 5 ? root.bytes(5) : "";
    for (ByteReader in(metadata); in.left() > 0;) {
        tables.metadata.emplace_back(in.take(in.read<std::uint8_t>()));
    }
    Object top;
    top.tables_ = std::make_shared<ArchiveTables>(std::move(tables));
    top.group_ = root.group(2);
    return top;
}

bool Object::is(std::string_view schema) const {
    return metadataValue(metadata, "schema").starts_with(formatted("AbcGeom_{}_v", schema));
}

Property Object::properties() const {
    Property compound;
    compound.tables_ = tables_;
    compound.group_ = group_.size() == 0 ? Group() : group_.group(0);
    return compound;
}

std::vector<Object> Object::children() const {
    std::vector<Object> found;
    const std::string headers = group_.size() < 2 ? "" : group_.bytes(group_.size() - 1);
    for (ByteReader in(headers); in.left() > 2 * hashBytes;) {
        Object own;
        own.tables_ = tables_;
        own.group_ = group_.group(1 + found.size());
        own.name = in.take(in.read<std::uint32_t>());
        const auto index = in.read<std::uint8_t>();
        own.metadata =
            index == ownMetadata ? std::string(in.take(in.read<std::uint32_t>())) : listedMetadata(*tables_, index);
        found.push_back(std::move(own));
    }
    return found;
}

} // namespace rigkiln::alembic
