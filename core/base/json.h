#pragma once

#include "core/base/names.h"
#include "core/base/reject.h"

#include <glm/glm.hpp>

#include <QJsonArray>
#include <QJsonObject>

#include <limits>
#include <string>
#include <vector>

namespace rigkiln {

/// A place in a JSON document. Reading the wrong type rejects the file (see reject.h) and names the place.
/// The `...Or` readers give their fallback only where the value is absent.
class Json {
public:
    Json() = default;

    /// The document's root, which must be an object.
    [[nodiscard]] static Json parse(const QByteArray& text);

    [[nodiscard]] bool present() const { return !value_.isUndefined() && !value_.isNull(); }
    [[nodiscard]] bool isText() const { return value_.isString(); }
    [[nodiscard]] bool isObject() const { return value_.isObject(); }
    [[nodiscard]] const std::string& place() const { return place_; }

    [[nodiscard]] Json operator[](std::string_view key) const;
    [[nodiscard]] std::vector<std::string> keys() const;
    /// Rejects any other key: a misspelt one would leave its setting at the default, without a word.
    void allowOnly(const QStringList& known) const;
    /// The elements of an array; none where it is absent.
    [[nodiscard]] std::vector<Json> items() const;

    [[nodiscard]] std::int64_t integer(std::int64_t minimum = 0,
                                       std::int64_t maximum = std::numeric_limits<int>::max()) const;
    [[nodiscard]] std::int64_t integerOr(std::int64_t fallback, std::int64_t minimum = 0,
                                         std::int64_t maximum = std::numeric_limits<int>::max()) const;
    /// An index into a list of `count` things.
    [[nodiscard]] int index(std::size_t count) const;
    [[nodiscard]] double real() const;
    [[nodiscard]] float number() const;
    [[nodiscard]] float numberOr(float fallback) const { return present() ? number() : fallback; }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string textOr(std::string fallback) const { return present() ? text() : std::move(fallback); }
    [[nodiscard]] bool flagOr(bool fallback) const;
    [[nodiscard]] std::vector<float> numbers(std::size_t count) const;
    [[nodiscard]] glm::vec3 vec3() const;
    [[nodiscard]] glm::vec3 vec3Or(glm::vec3 fallback) const { return present() ? vec3() : fallback; }
    [[nodiscard]] glm::vec4 vec4Or(glm::vec4 fallback) const;

    template <class Enum, std::size_t Count>
    [[nodiscard]] Enum choiceOr(const Names<Enum, Count>& names, Enum fallback) const {
        return present() ? orReject(names.parse(text(), place_)) : fallback;
    }

private:
    Json(QJsonValue value, std::string place) : value_(std::move(value)), place_(std::move(place)) {}
    [[noreturn]] void expected(std::string_view what) const;

    QJsonValue value_{QJsonValue::Undefined};
    std::string place_;
};

/// Rejects a document that is not of `format`, or is newer than `newest`. Returns its version.
int checkFormat(const Json& root, std::string_view format, int newest);

/// The shortest decimal that reads back as `value`: 0.1f is written 0.1, not 0.10000000149.
[[nodiscard]] QJsonValue toJson(float value);
[[nodiscard]] QJsonValue toJson(std::string_view text);
[[nodiscard]] QJsonArray toJson(glm::vec3 value);
[[nodiscard]] QJsonArray toJson(glm::vec4 value);

template <class Range, class Convert>
[[nodiscard]] QJsonArray toJsonArray(const Range& range, Convert convert) {
    QJsonArray array;
    for (const auto& item : range) {
        array.append(convert(item));
    }
    return array;
}

} // namespace rigkiln
