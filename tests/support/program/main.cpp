#include "tests/support/suite.h"

#include <QApplication>

int main(int argc, char** argv) {
    return rigkiln::test::runSuite(argc, argv, [&]() -> std::unique_ptr<QCoreApplication> {
        if (const std::string_view suite = argv[1]; suite.starts_with("render/") || suite.starts_with("ui/")) {
            return std::make_unique<QApplication>(argc, argv);
        }
        return std::make_unique<QCoreApplication>(argc, argv);
    });
}
