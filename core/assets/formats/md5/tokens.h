#pragma once

#include "core/assets/rig/transform.h"

#include <QByteArray>

#include <string>

namespace rigkiln::md5 {

/// Reads the words, quoted names and numbers of an MD5 file. Every fault is a rejection that names its line.
class Tokens {
public:
    /// Reads past the version and the command line, which meshes and clips both start with.
    explicit Tokens(QByteArray text);

    /// Takes the next token if it is `word`.
    bool accept(std::string_view word);
    void expect(std::string_view word);
    void expectEnd();

    [[nodiscard]] std::string name();
    [[nodiscard]] float number();
    [[nodiscard]] int integer(int minimum, int maximum);
    /// `word` and the number after it, which may not count more things than the rest of the file could hold.
    [[nodiscard]] int count(std::string_view word);
    /// `word` and its index, which must be `index`.
    void numbered(std::string_view word, int index);
    /// Three numbers in brackets.
    [[nodiscard]] glm::vec3 vector();

    [[noreturn]] void fault(std::string_view what) const;

private:
    [[nodiscard]] std::string_view peek();
    std::string_view next(std::string_view wanted);

    QByteArray text_;
    std::string_view rest_;
    int line_ = 1;
};

/// The rotation whose x, y and z are stored; w is the one that makes it unit and is not positive.
[[nodiscard]] glm::quat rotationOf(glm::vec3 stored);

} // namespace rigkiln::md5
