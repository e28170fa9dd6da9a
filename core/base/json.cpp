#include "core/base/json.h"

#include "core/base/reject.h"
#include "core/base/text.h"

#include <QJsonDocument>

#include <cmath>

namespace rigkiln {

Json Json::parse(const QByteArray& text) {
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(text, &error);
    if (error.error != QJsonParseError::NoError) {
        reject("its JSON is broken or cut short at line {}: {}", text.left(error.offset).count('\n') + 1,
               error.errorString().toStdString());
    }
    if (!document.isObject()) {
        reject("its JSON is not an object");
    }
    return {document.object(), ""};
}

void Json::expected(std::string_view what) const {
    reject("{} {} {}", place_, present() ? "must be" : "is missing; it must be", what);
}

Json Json::operator[](std::string_view key) const {
    if (present() && !value_.isObject()) {
        expected("an object");
    }
    std::string place = place_.empty() ? std::string() : place_ + '.';
    return {value_[QString::fromUtf8(key)], std::move(place.append(key))};
}

std::vector<std::string> Json::keys() const {
    if (present() && !value_.isObject()) {
        expected("an object");
    }
    std::vector<std::string> keys;
    for (const QString& key : value_.toObject().keys()) {
        keys.push_back(key.toStdString());
    }
    return keys;
}

void Json::allowOnly(const QStringList& known) const {
    std::vector<std::string> names;
    std::ranges::transform(known, std::back_inserter(names), &QString::toStdString);
    for (const std::string& key : keys()) {
        orReject(findName(names, key, place_.empty() ? "setting" : place_ + " setting"));
    }
}

std::vector<Json> Json::items() const {
    if (present() && !value_.isArray()) {
        expected("an array");
    }
    const QJsonArray array = value_.toArray();
    std::vector<Json> items;
    items.reserve(array.size());
    for (const QJsonValue item : array) {
        items.push_back({item, place_ + '[' + std::to_string(items.size()) + ']'});
    }
    return items;
}

std::int64_t Json::integer(std::int64_t minimum, std::int64_t maximum) const {
    const double value = value_.toDouble();
    if (!value_.isDouble() || value != std::floor(value) || value < static_cast<double>(minimum) ||
        value > static_cast<double>(maximum)) {
        expected(formatted("a whole number from {} to {}", minimum, maximum));
    }
    return static_cast<std::int64_t>(value);
}

std::int64_t Json::integerOr(std::int64_t fallback, std::int64_t minimum, std::int64_t maximum) const {
    return present() ? integer(minimum, maximum) : fallback;
}

int Json::index(std::size_t count) const {
    const std::int64_t value = integer();
    if (std::cmp_greater_equal(value, count)) {
        reject("{} is {}, but there are only {} to refer to", place_, value, count);
    }
    return static_cast<int>(value);
}

double Json::real() const {
    if (!value_.isDouble() || !(std::abs(value_.toDouble()) <= std::numeric_limits<float>::max())) {
        expected("a finite number");
    }
    return value_.toDouble();
}

float Json::number() const {
    return static_cast<float>(real());
}

std::string Json::text() const {
    if (!value_.isString()) {
        expected("a string");
    }
    return value_.toString().toStdString();
}

bool Json::flagOr(bool fallback) const {
    if (present() && !value_.isBool()) {
        expected("true or false");
    }
    return value_.toBool(fallback);
}

std::vector<float> Json::numbers(std::size_t count) const {
    std::vector<float> numbers;
    for (const Json& item : items()) {
        numbers.push_back(item.number());
    }
    if (numbers.size() != count) {
        expected(formatted("{} numbers", count));
    }
    return numbers;
}

glm::vec3 Json::vec3() const {
    const std::vector<float> v = numbers(3);
    return {v[0], v[1], v[2]};
}

glm::vec4 Json::vec4Or(glm::vec4 fallback) const {
    if (!present()) {
        return fallback;
    }
    const std::vector<float> v = numbers(4);
    return {v[0], v[1], v[2], v[3]};
}

int checkFormat(const Json& root, std::string_view format, int newest) {
    if (!root["format"].isText() || root["format"].text() != format) {
        reject(R"(this is not a file that Rigkiln wrote: it lacks "format": "{}")", format);
    }
    const auto version = static_cast<int>(root["version"].integer(1));
    if (version > newest) {
        reject("it has format version {}, and this Rigkiln reads up to {}; update Rigkiln", version, newest);
    }
    return version;
}

QJsonValue toJson(float value) {
    return QByteArray::fromStdString(formatted("{}", value)).toDouble();
}

QJsonValue toJson(std::string_view text) {
    return QString::fromUtf8(text);
}

QJsonArray toJson(glm::vec3 value) {
    return {toJson(value.x), toJson(value.y), toJson(value.z)};
}

QJsonArray toJson(glm::vec4 value) {
    return {toJson(value.x), toJson(value.y), toJson(value.z), toJson(value.w)};
}

} // namespace rigkiln
