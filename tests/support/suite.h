#pragma once

#include "core/base/files.h"

#include <glm/glm.hpp>

#include <QImage>
#include <QTemporaryDir>
#include <QTest>

namespace rigkiln::test {

/// Registers a suite. `file` is the suite's source, which gives it its name.
bool registerSuite(const char* file, QObject* (*make)()) noexcept;

/// Runs the suite that the first argument names, in the application that `makeApplication` gives.
int runSuite(int argc, char** argv, const std::function<std::unique_ptr<QCoreApplication>()>& makeApplication);

/// A folder that is removed with this object.
class Scratch {
public:
    [[nodiscard]] Path path() const { return toPath(folder_.path()); }
    [[nodiscard]] Path operator/(std::string_view name) const { return path() / toPath(name); }
    /// Writes a file, and returns its path.
    [[nodiscard]] Path write(std::string_view name, QByteArrayView bytes) const;

private:
    QTemporaryDir folder_;
};

/// Every entry of a folder, hidden ones too, with the bytes of those that are files.
[[nodiscard]] std::map<std::string, QByteArray> contentsOf(const Path& folder);

/// Counts the pixels with a channel that differs by more than 8 of 255.
[[nodiscard]] int differingPixels(const QImage& a, const QImage& b);

/// Returns the greatest distance between points of the same index; infinite where the lengths differ or a
/// value is NaN.
[[nodiscard]] float worstDistance(std::span<const glm::vec3> a, std::span<const glm::vec3> b);

template <class T>
[[nodiscard]] std::string errorOf(const Result<T>& result) {
    return result ? "(no error)" : result.error().message;
}

[[nodiscard]] inline std::string show(double value) {
    return formatted("{}", value);
}
[[nodiscard]] inline std::string show(glm::vec3 v) {
    return formatted("({}, {}, {})", v.x, v.y, v.z);
}
[[nodiscard]] inline double apart(double a, double b) {
    return std::abs(a - b);
}
[[nodiscard]] inline double apart(glm::vec3 a, glm::vec3 b) {
    return glm::distance(a, b);
}

} // namespace rigkiln::test

// NOLINTBEGIN(bugprone-macro-parentheses): these take names and types.
#define RK_SUITE(Class)                                                                                                \
    [[maybe_unused]] const bool registered##Class =                                                                    \
        rigkiln::test::registerSuite(__FILE__, []() -> QObject* { return new Class; })

/// Declares `name` as the value of `result`, or fails the test with its error.
#define REQUIRE(name, result)                                                                                          \
    auto name##OrError = (result);                                                                                     \
    QVERIFY2(name##OrError.has_value(), rigkiln::test::errorOf(name##OrError).c_str());                                \
    auto& name = *name##OrError
// NOLINTEND(bugprone-macro-parentheses)

#define VERIFY_OK(result) QCOMPARE(rigkiln::test::errorOf(result), "(no error)")

/// `result` must be an error whose message holds `words`.
#define VERIFY_ERROR(result, words)                                                                                    \
    do {                                                                                                               \
        const std::string rkMessage = rigkiln::test::errorOf(result);                                                  \
        QVERIFY2(rkMessage.contains(words), rkMessage.c_str());                                                        \
    } while (false)

#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    QVERIFY2(rigkiln::test::apart(actual, expected) <= (tolerance),                                                    \
             (rigkiln::test::show(actual) + " is not " + rigkiln::test::show(expected)).c_str())
