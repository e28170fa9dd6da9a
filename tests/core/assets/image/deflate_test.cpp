#include "core/assets/image/deflate.h"
#include "core/assets/image/huffman.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <QtEndian>

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// Whether `stream` inflates to `bytes` through zlib, which Qt wraps with a length in front.
bool inflatesTo(const QByteArray& stream, std::span<const std::uint8_t> bytes) {
    const quint32_be length(static_cast<quint32>(bytes.size()));
    return qUncompress(QByteArray(reinterpret_cast<const char*>(&length), 4) + stream) == QByteArrayView(bytes);
}

/// Stretches of noise, skewed noise, runs, and copies from `period` back.
std::vector<std::uint8_t> mixture(Random& random, std::size_t size, std::size_t period) {
    std::vector<std::uint8_t> bytes;
    while (bytes.size() < size) {
        const int kind = random.below(4);
        for (int left = random.below(600); left >= 0; --left) {
            const std::size_t back = kind == 2 ? 1 : period;
            const int noise =
                kind == 0 ? random.below(256) : std::countr_zero(static_cast<unsigned>(random.below(1 << 30)));
            bytes.push_back(kind >= 2 && bytes.size() >= back ? bytes[bytes.size() - back]
                                                              : static_cast<std::uint8_t>(noise));
        }
    }
    bytes.resize(size);
    return bytes;
}

} // namespace

class DeflateTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void zlibReadsWhatBothEncodersWrite() {
        Random random(3);
        for (int round = 0; round < 120; ++round) {
            const std::size_t period = std::array{1, 3, 40, 5000, 32768, 32769}[round % 6];
            const std::vector<std::uint8_t> bytes =
                mixture(random, round < 40 ? round + 1 : random.below(90'000) + 1, period);
            QVERIFY2(inflatesTo(deflateQuickly(bytes, period), bytes), qPrintable(QString::number(round)));
            QVERIFY(inflatesTo(zlibCompress(bytes, period), bytes));
        }
    }

    void repeatsOfAnyKindAreNotLeftUncompressed() {
        Random random(4);
        for (const std::size_t repeat : {1, 100, 20'000}) { // A run, one that needs the search, and a still frame.
            std::vector<std::uint8_t> bytes(400'000);
            for (std::size_t i = 0; i < bytes.size(); ++i) {
                bytes[i] = i < repeat ? static_cast<std::uint8_t>(random.below(256)) : bytes[i - repeat];
            }
            QCOMPARE_LT(zlibCompress(bytes, 20'000).size(), 30'000);
        }
    }

    void codesAreCompleteAndWithinTheirLimit() {
        std::vector<std::uint32_t> fibonacci{1, 1}; // The counts that make the deepest tree.
        while (fibonacci.size() < 40) {
            fibonacci.push_back(fibonacci.back() + fibonacci[fibonacci.size() - 2]);
        }
        double kraft = 0;
        for (const HuffmanCode code : huffmanCodes(fibonacci, 14)) {
            QVERIFY(code.length >= 1 && code.length <= 14);
            kraft += std::exp2(-code.length);
        }
        QCOMPARE(kraft, 1.0);
    }
};

RK_SUITE(DeflateTest);
#include "deflate_test.moc"
