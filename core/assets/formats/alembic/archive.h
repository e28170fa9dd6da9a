#pragma once

#include "core/assets/formats/alembic/ogawa.h"

#include <glm/glm.hpp>

// An Alembic archive is a tree of objects, each with a tree of properties, which have samples in time. Everything here
// rejects (see reject.h) what is damaged.
namespace rigkiln::alembic {

/// When a property's samples are: some times that repeat in each cycle, or all of them where there is no cycle.
struct TimeSampling {
    double cycle = 1;
    std::vector<double> times{0};

    /// The time of a sample, in seconds.
    [[nodiscard]] double at(std::uint32_t index) const;
};

/// What the headers of all objects and properties refer to by number.
struct ArchiveTables {
    std::vector<TimeSampling> samplings;
    std::vector<std::string> metadata;
};

/// The value of a key in metadata, which reads "key=value;key=value". It is empty if the key is absent.
[[nodiscard]] std::string_view metadataValue(std::string_view metadata, std::string_view key);

/// A compound of further properties, or samples of a scalar or an array. One that is absent has neither.
class Property {
public:
    Property() = default;

    std::string name;
    std::string metadata;

    [[nodiscard]] bool isPresent() const { return tables_ != nullptr; }
    [[nodiscard]] bool isCompound() const { return kind_ == Kind::Compound; }
    [[nodiscard]] std::vector<Property> children() const;
    [[nodiscard]] Property operator[](std::string_view child) const;

    /// The number of numbers in one element.
    [[nodiscard]] int extent() const { return extent_; }
    [[nodiscard]] bool changes() const { return lastChange_ > 0; }
    /// Whether its numbers are bytes, which for a colour run up to 255.
    [[nodiscard]] bool holdsBytes() const { return type_ == 1; }
    /// The times of its samples, in seconds; none if it never changes.
    [[nodiscard]] std::vector<double> times() const;
    /// The numbers of the last sample at or before `time`, or of the first. Only `float`, `double`, `std::uint32_t` and
    /// `std::uint64_t` can be asked for.
    template <class Number>
    [[nodiscard]] std::vector<Number> numbersAt(double time) const;
    [[nodiscard]] std::string text() const;

private:
    friend class Object;
    enum class Kind { Compound, Scalar, Array };

    [[nodiscard]] Group::Leaf leafAt(double time) const;

    std::shared_ptr<const ArchiveTables> tables_;
    Group group_;
    Kind kind_ = Kind::Compound;
    unsigned type_ = 0; ///< The type of its numbers, as the format counts them.
    int extent_ = 0;
    std::uint32_t sampleCount_ = 0;
    // Only the first sample, and those from the first to the last that differ from the one before, are stored.
    std::uint32_t firstChange_ = 0;
    std::uint32_t lastChange_ = 0;
    std::uint32_t sampling_ = 0;
};

class Object {
public:
    [[nodiscard]] static Object topOf(const std::shared_ptr<const StreamedFile>& file);

    std::string name;
    std::string metadata;

    /// Whether it has the schema of this name, such as "PolyMesh", in any version.
    [[nodiscard]] bool is(std::string_view schema) const;
    [[nodiscard]] Property properties() const;
    [[nodiscard]] std::vector<Object> children() const;

private:
    std::shared_ptr<const ArchiveTables> tables_;
    Group group_;
};

} // namespace rigkiln::alembic
