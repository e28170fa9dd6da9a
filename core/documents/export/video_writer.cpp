#include "core/documents/export/video_writer.h"

#include <QProcess>
#include <QStandardPaths>

namespace rigkiln {
namespace {

constexpr int ffmpegPollMilliseconds = 50;

QStringList ffmpegArguments(const Ffmpeg& ffmpeg, glm::ivec2 size, double rate, const Path& output) {
    // The pictures are sRGB. Untagged, ffmpeg would convert them as BT.601, and players would read them as BT.709.
    QStringList arguments =
        QString::fromStdString(
            formatted("-hide_banner -loglevel error -f rawvideo -pixel_format rgb0 -video_size {}x{} -framerate {:.5g} "
                      "-i pipe:0 "
                      "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv420p,"
                      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "
                      "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "
                      "-movflags +faststart+write_colr -f mp4",
                      size.x, size.y, rate))
            .split(' ');
    if (ffmpeg.hasX264) {
        arguments << "-c:v" << "libx264" << "-crf" << "17";
    } else { // The encoder that ffmpeg then chooses needs a bit rate, or it would use a very low one.
        constexpr double bitsPerPixel = 0.4;
        arguments << "-b:v"
                  << QString::number(std::llround(std::clamp(bitsPerPixel * size.x * size.y * rate, 1e6, 2e8)));
    }
    // The path is absolute, so that ffmpeg cannot take it for a flag or for a protocol's address.
    return arguments << toQString(absolutePath(output));
}

class VideoWriter final : public FrameWriter {
public:
    explicit VideoWriter(StagedFile staged) : staged_(std::move(staged)) {}
    ~VideoWriter() override {
        process_.kill();
        process_.waitForFinished();
    }

    [[nodiscard]] Result<> start(const Ffmpeg& ffmpeg, glm::ivec2 size, double rate) {
        process_.setProcessChannelMode(QProcess::MergedChannels);
        process_.start(ffmpeg.program, ffmpegArguments(ffmpeg, size, rate, staged_.draft()));
        return process_.waitForStarted() ? Result<>() : failure({});
    }

    Result<> add(const QImage& picture, const Progress& progress) override {
        const QImage pixels = picture.convertToFormat(QImage::Format_RGBX8888);
        process_.write(reinterpret_cast<const char*>(pixels.constBits()), pixels.sizeInBytes());
        // Waiting for each picture keeps them from piling up in memory.
        while (process_.state() == QProcess::Running && process_.bytesToWrite() > 0) {
            RK_CHECK(carryOn(progress));
            if (!process_.waitForBytesWritten(ffmpegPollMilliseconds) && process_.error() == QProcess::WriteError) {
                process_.waitForFinished(1000);
                return failure(progress);
            }
        }
        return process_.state() == QProcess::Running ? Result<>() : failure(progress);
    }

    Result<> finish(const Progress& progress) override {
        process_.closeWriteChannel();
        while (process_.state() == QProcess::Running) {
            RK_CHECK(carryOn(progress));
            process_.waitForFinished(ffmpegPollMilliseconds);
        }
        if (process_.exitStatus() != QProcess::NormalExit || process_.exitCode() != 0 ||
            fileSize(staged_.draft()).value_or(0) == 0) {
            return failure(progress);
        }
        return staged_.commit();
    }

private:
    [[nodiscard]] Result<> failure(const Progress& progress) {
        RK_CHECK(carryOn(progress)); // Ctrl+C in a terminal stops ffmpeg too.
        constexpr qsizetype longest = 500;
        const QString said = QString::fromUtf8(process_.readAll()).simplified().left(longest);
        return fail("{}: ffmpeg could not write it: {}", toText(staged_.file()),
                    said.isEmpty() ? "it stopped, and gave no reason" : said.toStdString());
    }

    StagedFile staged_;
    QProcess process_;
};

} // namespace

Result<Ffmpeg> findFfmpeg() {
    const QString named = qEnvironmentVariable("RIGKILN_FFMPEG");
    const QString program = named.isEmpty() ? QStandardPaths::findExecutable("ffmpeg") : named;
    if (program.isEmpty()) {
        return fail("a video needs ffmpeg, and there is none on the PATH; install it, or set RIGKILN_FFMPEG to its "
                    "path. A GIF or numbered pictures need none");
    }
    QProcess trial;
    trial.start(program, {"-hide_banner", "-encoders"});
    trial.closeWriteChannel();
    if (!trial.waitForFinished() || trial.exitStatus() != QProcess::NormalExit || trial.exitCode() != 0) {
        const QString reason = trial.error() == QProcess::UnknownError
                                   ? QString("it ended with code %1. %2")
                                         .arg(trial.exitCode())
                                         .arg(QString::fromUtf8(trial.readAllStandardError()))
                                   : trial.errorString();
        return fail("a video needs ffmpeg, and {} does not run ({}); set RIGKILN_FFMPEG to the path of one that does",
                    program.toStdString(), reason.simplified().toStdString());
    }
    return Ffmpeg{program, trial.readAllStandardOutput().contains(" libx264 ")};
}

OpenWriter writeVideo(const Path& file, const Ffmpeg& ffmpeg, glm::ivec2 size, double rate) {
    RK_TRY(staged, StagedFile::begin(file));
    auto writer = std::make_unique<VideoWriter>(std::move(staged));
    RK_CHECK(writer->start(ffmpeg, size, rate));
    return writer;
}

} // namespace rigkiln
