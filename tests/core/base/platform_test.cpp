#include "core/base/ownership.h"
#include "core/base/platform.h"
#include "tests/support/suite.h"

#include <thread>

using namespace rigkiln;
using namespace rigkiln::test;

/// What would go wrong on Windows, with its locks and its rules for names.
class PlatformTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aMoveWaitsForAnotherProgramToCloseTheFile() {
        const Scratch scratch;
        const Path from = scratch.write("new", "new");
        QFile scanned(scratch.write("old", "old"));
        QVERIFY(scanned.open(QIODevice::ReadOnly));
        const std::jthread scanner([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            scanned.close();
        });
        QCOMPARE(moveFile(from, scratch / "old").value(), 0);
        QCOMPARE(readFile(scratch / "old").value(), "new");
    }

    void aFileThatIsBeingReadCanBeMovedAway() {
        const Scratch scratch;
        QFile cache;
        VERIFY_OK(openWithoutLocking(cache, scratch.write("кэш.abc", "frames")));
        QCOMPARE(moveFile(scratch / "кэш.abc", scratch / "earlier.abc").value(), 0);
        QCOMPARE(cache.readAll(), "frames");
    }

    void aNameIsEitherRefusedOrNamesItsOwnFile() {
        for (const char* name : {"rig:walk.png", "what?.png", "NUL.png", "com1", "console.png", "騎士 1.png"}) {
            const Scratch scratch;
            const Result<> written = writeFile(scratch / name, "bytes");
            QVERIFY2(written ? contentsOf(scratch.path()).contains(name) : errorOf(written).contains("does not allow"),
                     name);
            QVERIFY(written || !std::string_view(name).starts_with("console"));
        }
    }

    void anInputIsKnownInAnyCaseThatTheDiskTakesForIt() {
        const Scratch scratch;
        InputFiles inputs;
        inputs.add(scratch.write("Rig.glb", "rig"));
        QCOMPARE(inputs.checkNotAmong(scratch / "rig.GLB").has_value(), !isFile(scratch / "rig.GLB"));
    }
};

RK_SUITE(PlatformTest);
#include "platform_test.moc"
