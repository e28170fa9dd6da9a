#include "tests/support/suite.h"

int main(int argc, char** argv) {
    return rigkiln::test::runSuite(argc, argv, [&] { return std::make_unique<QCoreApplication>(argc, argv); });
}
