#pragma once

#include "render/renderer/backend.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace rigkiln::test {

/// A backend's renderer, with the factory that must outlive it.
struct OpenBackend {
    RendererFactory factory;
    Result<std::unique_ptr<Renderer>> renderer;

    explicit OpenBackend(Backend backend, DeviceOptions options = {})
        : factory(prepareBackend(backend, options)), renderer(factory()) {}
};

/// "agrees" if every stage from the vertices on is the CPU's, or else what is wrong.
[[nodiscard]] std::string verdict(Renderer& device, const Frame& frame);

/// How far the device's vertices are from the CPU's, over the pose's diagonal.
[[nodiscard]] float poseError(Renderer& device, const Frame& frame);

/// Fails the test at any of Qt's warnings but one. On Direct3D 11, Qt gives a stage that reads nothing the bindings'
/// own numbers, and warns of those past 16.
inline void failOnWarnings() {
    QTest::failOnWarning(QRegularExpression("^(?!Not enough D3D11 .S sampler slots)"));
}

/// Runs every test of a suite on each graphics API of this system. Call it from initTestCase_data.
inline void addBackendRows() {
    QTest::addColumn<Backend>("backend");
    for (const Backend backend : deviceBackends()) {
        const std::string name(backendNames[backend]);
        if (const QByteArray only = qgetenv("RIGKILN_ONLY_BACKEND"); only.isEmpty() || only.toStdString() == name) {
            QTest::newRow(name.c_str()) << backend;
        }
    }
}

} // namespace rigkiln::test

/// Skips a test whose backend is missing, or fails it where RIGKILN_REQUIRE_BACKENDS is set, as in CI.
#define NEED_BACKEND(available, reason)                                                                                \
    if (!(available)) {                                                                                                \
        QVERIFY2(!qEnvironmentVariableIsSet("RIGKILN_REQUIRE_BACKENDS"), reason);                                      \
        QSKIP(reason);                                                                                                 \
    }

/// Declares `name` as a renderer on the current row's backend.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator.
#define OPEN_DEVICE(name, ...)                                                                                         \
    const rigkiln::test::OpenBackend name##Backend(                                                                    \
        *static_cast<rigkiln::Backend*>(QTest::qGlobalData("backend", qMetaTypeId<rigkiln::Backend>())),               \
        {__VA_ARGS__});                                                                                                \
    NEED_BACKEND(name##Backend.renderer, rigkiln::test::errorOf(name##Backend.renderer).c_str());                      \
    rigkiln::Renderer& name = **name##Backend.renderer
// NOLINTEND(bugprone-macro-parentheses)
