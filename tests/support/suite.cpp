#include "tests/support/suite.h"

#include "core/assets/formats/assimp/worker.h"
#include "core/base/reject.h"

#include <iostream>

namespace rigkiln::test {
namespace {

std::map<std::string, QObject* (*)()>& suites() {
    static std::map<std::string, QObject* (*)()> all;
    return all;
}

} // namespace

bool registerSuite(const char* file, QObject* (*make)()) noexcept {
    const std::string path = toText(Path(file));
    const std::string name = path.substr(path.rfind("tests/") + std::strlen("tests/"));
    return suites().emplace(name.substr(0, name.rfind("_test")), make).second;
}

Path Scratch::write(std::string_view name, QByteArrayView bytes) const {
    orReject(writeFile(*this / name, bytes));
    return *this / name;
}

std::map<std::string, QByteArray> contentsOf(const Path& folder) {
    std::map<std::string, QByteArray> contents;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        contents[toText(entry.path().filename())] = readFile(entry.path()).value_or(QByteArray());
    }
    return contents;
}

int differingPixels(const QImage& a, const QImage& b) {
    int count = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QRgb p = a.pixel(x, y);
            const QRgb q = b.pixel(x, y);
            count += std::max({std::abs(qRed(p) - qRed(q)), std::abs(qGreen(p) - qGreen(q)),
                               std::abs(qBlue(p) - qBlue(q))}) > 8
                         ? 1
                         : 0;
        }
    }
    return count;
}

float worstDistance(std::span<const glm::vec3> a, std::span<const glm::vec3> b) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    float worst = a.size() == b.size() ? 0 : infinity;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        const float distance = glm::distance(a[i], b[i]);
        worst = std::max(worst, std::isnan(distance) ? infinity : distance);
    }
    return worst;
}

} // namespace rigkiln::test

int rigkiln::test::runSuite(int argc, char** argv,
                            const std::function<std::unique_ptr<QCoreApplication>()>& makeApplication) {
    if (const std::optional<int> code = rigkiln::serveAsImportWorker(argc, argv)) {
        return *code;
    }
    const auto& suites = rigkiln::test::suites();
    const auto suite = suites.find(argc > 1 ? argv[1] : "");
    if (suite == suites.end()) {
        std::cerr << "usage: " << argv[0] << " SUITE [QtTest arguments]\n";
        for (const auto& [name, make] : suites) {
            std::cerr << "  " << name << '\n';
        }
        return 2;
    }
    const std::unique_ptr<QCoreApplication> application = makeApplication();
    const std::unique_ptr<QObject> tests(suite->second());
    return QTest::qExec(tests.get(), argc - 1, argv + 1);
}
