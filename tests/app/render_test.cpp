#include "tests/support/suite.h"

#include <QImageReader>
#include <QJsonArray>
#include <QProcess>

using namespace rigkiln;
using namespace rigkiln::test;

/// Runs the real program's `render`, for what its flags mean.
class RenderTest : public QObject {
    Q_OBJECT

    static void start(QProcess& process, const Scratch& scratch, const QString& flags) {
        process.setWorkingDirectory(toQString(scratch.path()));
        process.start(qEnvironmentVariable("RIGKILN_PROGRAM"),
                      QProcess::splitCommand("render sample:character --backend cpu --size 32x24 --json " + flags));
    }

    static QJsonValue render(const Scratch& scratch, const QString& flags) {
        QProcess process;
        start(process, scratch, flags);
        process.waitForFinished(300'000);
        return QJsonValue::fromJson(process.readAllStandardOutput());
    }

private Q_SLOTS:
    void framesAndTheCameraAreAsTheFlagsSay() {
        const Scratch scratch;
        const QJsonValue numbered = render(
            scratch, "--frames 2-7:4 --target 0,1,-0.5 --distance 3 --yaw -90 --pitch 45 --fov 60 -o d/f_###.png");
        QCOMPARE(numbered["files"].toArray(), (QJsonArray{"d/f_002.png", "d/f_006.png"}));
        QCOMPARE(QImage(toQString(scratch / "d/f_006.png")).size(), QSize(32, 24));
        QCOMPARE(numbered["camera"]["target"].toArray(), (QJsonArray{0, 1, -0.5}));
        for (const auto& [key, value] :
             std::map<QString, double>{{"distance", 3}, {"yaw", -90}, {"pitch", 45}, {"fov", 60}}) {
            VERIFY_NEAR(numbered["camera"][key].toDouble(), value, 1e-4);
        }
        // The run lasts 0.75 s and loops, and a GIF takes all of it by default.
        QCOMPARE(render(scratch, "--clip run --fps 4 -o a.gif")["fps"].toDouble(), 4);
        QCOMPARE(QImageReader(toQString(scratch / "a.gif")).imageCount(), 3);
        QCOMPARE(render(scratch, "--rest --turntable --turn-time 0.1 -o a.gif")["frames"].toInt(), 3);
    }

    void badFlagsAreNamedAndWriteNothing() {
        const Scratch scratch;
        const std::map<QString, QString> faults{{"-o a.avi", ".png, .gif or .mp4"},
                                                {"--frames all -o a.png", "####"},
                                                {"--frames 5-2 -o a.gif", "frames 5 to 2"},
                                                {"--turn-time 2 -o a.gif", "--turntable"},
                                                {"--fov 0,5 -o a.png", "--fov"}};
        for (const auto& [flags, words] : faults) {
            QVERIFY2(render(scratch, flags)["error"].toString().contains(words), qPrintable(flags));
        }
        QVERIFY(contentsOf(scratch.path()).empty());
    }

#ifdef Q_OS_UNIX
    void aSignalStopsItAndLeavesNothing() {
        const Scratch scratch;
        QProcess process;
        start(process, scratch, "--turntable --turn-time 3000 -o f_#.png");
        QTRY_VERIFY_WITH_TIMEOUT(!contentsOf(scratch.path()).empty(), 120'000);
        process.terminate();
        QVERIFY(process.waitForFinished(120'000));
        QCOMPARE(process.exitCode(), 130);
        QVERIFY(contentsOf(scratch.path()).empty());
    }
#endif
};

RK_SUITE(RenderTest);
#include "render_test.moc"
