#include "core/assets/formats/md5/tokens.h"

#include "core/base/reject.h"

#include <cmath>

namespace rigkiln::md5 {

Tokens::Tokens(QByteArray text) : text_(std::move(text)), rest_(text_.constData(), text_.size()) {
    if (rest_.starts_with("\xef\xbb\xbf")) {
        rest_.remove_prefix(3);
    }
    expect("MD5Version");
    if (const float version = number(); version != 10) {
        fault(formatted("this is MD5 version {}, and only 10 is read", version));
    }
    if (accept("commandline")) { // It may hold quotes of its own.
        rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    }
}

void Tokens::fault(std::string_view what) const {
    reject("line {}: {}", line_, what);
}

std::string_view Tokens::peek() {
    constexpr std::string_view spaces = " \t\r\n";
    constexpr std::string_view brackets = "(){}";
    while (!rest_.empty() && (spaces.contains(rest_[0]) || rest_.starts_with("//"))) {
        line_ += rest_[0] == '\n' ? 1 : 0;
        rest_.remove_prefix(rest_[0] == '/' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
    }
    if (rest_.starts_with('"')) {
        return rest_.substr(0, std::min(rest_.find('"', 1), rest_.size() - 1) + 1);
    }
    return rest_.substr(0, rest_.empty() || brackets.contains(rest_[0]) ? 1 : rest_.find_first_of(" \t\r\n(){}\"/", 1));
}

std::string_view Tokens::next(std::string_view wanted) {
    const std::string_view token = peek();
    if (token.empty()) {
        fault(formatted("the file is cut short where {} should be", wanted));
    }
    rest_.remove_prefix(token.size());
    return token;
}

bool Tokens::accept(std::string_view word) {
    return peek() == word && !next(word).empty();
}

void Tokens::expect(std::string_view word) {
    if (const std::string_view token = next(word); token != word) {
        fault(formatted("expected {}, and found {:.40}", word, token));
    }
}

void Tokens::expectEnd() {
    if (!peek().empty()) {
        fault(formatted("{:.40} follows all that the header counts", peek()));
    }
}

std::string Tokens::name() {
    const std::string_view token = next("a name");
    if (token.size() < 2 || !token.starts_with('"') || !token.ends_with('"')) {
        fault(formatted("expected a name in quotes, and found {:.40}", token));
    }
    const QByteArrayView bytes(token.substr(1, token.size() - 2));
    return (bytes.isValidUtf8() ? QString::fromUtf8(bytes) : QString::fromLatin1(bytes)).toStdString();
}

float Tokens::number() {
    const std::string_view token = next("a number");
    bool valid = false;
    const double value = QByteArrayView(token).toDouble(&valid);
    if (!valid || !(std::abs(value) <= std::numeric_limits<float>::max())) {
        fault(formatted("expected a finite number, and found {:.40}", token));
    }
    return static_cast<float>(value);
}

int Tokens::integer(int minimum, int maximum) {
    const std::string_view token = next("a number");
    bool valid = false;
    const int value = QByteArrayView(token).toInt(&valid);
    if (!valid || value < minimum || value > maximum) {
        fault(formatted("expected a whole number from {} to {}, and found {:.40}", minimum, maximum, token));
    }
    return value;
}

int Tokens::count(std::string_view word) {
    expect(word);
    const int value = integer(0, std::numeric_limits<int>::max());
    if (std::cmp_greater(value, rest_.size())) {
        fault(formatted("{} is {}, more than the rest of the file could hold", word, value));
    }
    return value;
}

void Tokens::numbered(std::string_view word, int index) {
    expect(word);
    std::ignore = integer(index, index);
}

glm::vec3 Tokens::vector() {
    expect("(");
    const glm::vec3 value{number(), number(), number()};
    expect(")");
    return value;
}

glm::quat rotationOf(glm::vec3 stored) {
    return glm::normalize(glm::quat(-std::sqrt(std::max(1 - glm::dot(stored, stored), 0.0f)), stored));
}

} // namespace rigkiln::md5
