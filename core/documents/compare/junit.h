#pragma once

#include <QByteArray>

#include <map>
#include <span>
#include <string>
#include <vector>

// JUnit's XML, which CI systems read test results from.
namespace rigkiln::junit {

enum class Status { Failed, Error, Skipped, Passed };

struct Case {
    std::string name;
    Status status = Status::Passed;
    std::string message;
    std::string detail;
};

struct Suite {
    std::string name;
    std::vector<Case> cases;
    std::string date; ///< When it ran, in ISO 8601's form; it may be empty.
    std::map<std::string, std::string> properties;
};

[[nodiscard]] QByteArray encode(std::span<const Suite> suites);

} // namespace rigkiln::junit
