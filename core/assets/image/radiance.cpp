// The format is from Ward, "Real Pixels", Graphics Gems II, 1991.

#include "core/assets/image/radiance.h"

#include "core/base/reject.h"

#include <QFile>

namespace rigkiln {
namespace {

class RadianceReader final : public RowReader {
public:
    explicit RadianceReader(const Path& path) : file_(toQString(path)) {
        constexpr int longestLine = 4096;
        if (!file_.open(QIODevice::ReadOnly) || !file_.readLine(longestLine).startsWith("#?")) {
            reject("it is not a Radiance picture");
        }
        for (QByteArray line; !(line = file_.readLine(longestLine).trimmed()).isEmpty();) {
            if (line.startsWith("FORMAT=") && !line.endsWith("32-bit_rle_rgbe")) {
                reject("its colours are not RGBE; save it again as RGB");
            }
        }
        const QList<QByteArray> words = file_.readLine(longestLine).simplified().split(' ');
        if (words.size() != 4 || words[0] != "-Y" || words[2] != "+X") {
            reject("its size is not given as \"-Y HEIGHT +X WIDTH\"; save it again with its rows from the top");
        }
        size_ = {words[3].toInt(), words[1].toInt()};
    }

    [[nodiscard]] glm::ivec2 size() const override { return size_; }
    [[nodiscard]] PixelFormat format() const override { return PixelFormat::Exr32; }

    [[nodiscard]] Result<> read(int y, std::span<float* const> channels) override {
        row_.resize(size_.x);
        if (!readRow()) {
            return fail("row {} is cut short or damaged", y);
        }
        for (int x = 0; x < size_.x; ++x) {
            constexpr int exponentBias = 128 + 8; // The mantissas are bytes.
            const float unit = row_[x].a == 0 ? 0 : std::ldexp(1.0f, row_[x].a - exponentBias);
            for (int channel = 0; channel < 3; ++channel) {
                channels[channel][x] = unit * static_cast<float>(row_[x][channel]);
            }
        }
        return {};
    }

private:
    /// A row is plain pixels, or a mark with its width and then each of the four channels in runs.
    bool readRow() {
        const std::array<char, 4> mark{2, 2, static_cast<char>(size_.x >> 8), static_cast<char>(size_.x)};
        if (file_.peek(4) != QByteArrayView(mark.data(), 4)) {
            const qint64 bytes = 4 * qint64{size_.x};
            return file_.read(reinterpret_cast<char*>(row_.data()), bytes) == bytes;
        }
        file_.skip(4);
        return std::ranges::all_of(std::array{0, 1, 2, 3}, [this](int channel) { return readRuns(channel); });
    }

    bool readRuns(int channel) {
        std::array<char, 128> bytes{};
        for (int x = 0; x < size_.x;) {
            char first = 0;
            const int code = file_.getChar(&first) ? static_cast<std::uint8_t>(first) : 0;
            const bool repeats = code > 128;
            const int count = repeats ? code - 128 : code;
            const int stored = repeats ? 1 : count;
            if (count == 0 || count > size_.x - x || file_.read(bytes.data(), stored) != stored) {
                return false;
            }
            for (int i = 0; i < count; ++i) {
                row_[x++][channel] = static_cast<std::uint8_t>(bytes[repeats ? 0 : i]);
            }
        }
        return true;
    }

    QFile file_;
    glm::ivec2 size_{0};
    std::vector<glm::u8vec4> row_;
};

} // namespace

Result<std::unique_ptr<RowReader>> openRadiance(const Path& file) {
    return guarded(file, [&]() -> std::unique_ptr<RowReader> { return std::make_unique<RadianceReader>(file); });
}

} // namespace rigkiln
