#include "core/assets/rig/mip_chain.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;

class TgaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyKindGivesItsPixels_data() {
        QTest::addColumn<QByteArray>("hex");
        QTest::addColumn<QRgb>("most");
        QTest::addColumn<QRgb>("last");
        // Each image is 2 x 2, and only its bottom right pixel differs. The header's last byte gives the first corner.
        const auto add = [](const char* name, const char* hex, QRgb most, QRgb last) {
            QTest::newRow(name) << QByteArray(hex) << most << last;
        };
        add("plain, from the bottom", "010002 0000000000 00000000 02000200 1800 aa 010203 040506 010203 010203",
            0xff030201, 0xff060504);
        add("runs with alpha", "00000a 0000000000 00000000 02000200 2028 82 01020380 00 040506ff", 0x80030201,
            0xff060504);
        add("unused alpha", "00000a 0000000000 00000000 02000200 2020 82 01020300 80 04050600", 0xff030201, 0xff060504);
        add("greys, from the right", "00000b 0000000000 00000000 02000200 0810 01 2010 81 10", 0xff101010, 0xff202020);
        add("a palette", "000101 0500020018 00000000 02000200 0820 010203 040506 05050506", 0xff030201, 0xff060504);
        add("five bits a colour", "000002 0000000000 00000000 02000200 1020 007c 007c 007c ff03", 0xffff0000,
            0xff00ffff);
    }

    void everyKindGivesItsPixels() {
        QFETCH(QByteArray, hex);
        QFETCH(QRgb, most);
        QFETCH(QRgb, last);
        const QByteArray bytes = QByteArray::fromHex(hex);
        REQUIRE(image, decodeImage({.encoded = bytes}));
        QCOMPARE(image.size(), QSize(2, 2));
        for (int i = 0; i < 4; ++i) {
            QCOMPARE(image.pixel(i % 2, i / 2), i == 3 ? last : most);
        }
        for (qsizetype size = 18; size < bytes.size(); ++size) {
            VERIFY_ERROR(decodeImage({.encoded = bytes.left(size)}), "damaged");
        }
        test::Random random(7);
        for (int round = 0; round < 300; ++round) {
            QByteArray changed = bytes;
            changed[random.below(static_cast<int>(bytes.size()))] = static_cast<char>(random.below(256));
            const Result<QImage> read = decodeImage({.encoded = changed});
            // A packet of two bytes holds at most 128 pixels.
            QVERIFY(!read || qsizetype{read->width()} * read->height() <= 64 * bytes.size());
        }
    }
};

RK_SUITE(TgaTest);
#include "tga_test.moc"
