#include "core/documents/project/place_csv.h"
#include "core/playback/crowd/staged_crowd.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <QStringEncoder>

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

const char* const cleanList = "x,y,z,heading,scale,group,clip,colour\n"
                              "1.5,0,-2,90,1.25,home,\"wave, \"\"big\"\"\",#ff8000\n"
                              "3,,4,,,,,\n";

Result<PlaceList> placesIn(const QByteArray& text) {
    return parsePlaces(text, "a.csv", 5);
}

} // namespace

class PlaceCsvTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aListReadsTheSameHoweverItIsSaved() {
        const QByteArray clean(cleanList);
        const QByteArray wide =
            QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)(QString(clean));
        const QByteArray spreadsheet = "sep=;\nOur seats;;\n\nId;Color;Position X;Y (m);Z;Yaw;Size;Team;Animation;\n"
                                       "7;FF8000;1,5;0;\xe2\x88\x92"
                                       "2;90;1,25; home ;\"wave, \"\"big\"\"\";\n;;;\n8;;3;;4\n";
        const std::vector<QByteArray> variants{
            clean,
            "\xef\xbb\xbf" + QByteArray(clean).replace('\n', "\r\n"),
            QByteArray(clean).replace('\n', '\r').chopped(1),
            wide,
            spreadsheet,
            "1.5\t0\t-2\t9e1\t1.25\thome\twave, \"big\"\t#FF8000\n# A comment\n3\t\t4"};
        for (const QByteArray& text : variants) {
            REQUIRE(list, placesIn(text));
            QCOMPARE(list.places.size(), 2U);
            const ListedPlace& first = list.places[0];
            QVERIFY(first.position == vec3(1.5, 0, -2) && first.hasHeight && first.heading == 90.0f &&
                    first.scale == 1.25f);
            QVERIFY(list.groups.at(first.group) == "home" && list.clips.at(first.clip) == "wave, \"big\"");
            QVERIFY(first.colour == glm::u8vec3(255, 128, 0));
            const ListedPlace& second = list.places[1];
            QVERIFY(second.position == vec3(3, 0, 4) && !second.hasHeight && !second.heading && second.group < 0);
        }
        QCOMPARE(placesIn("1   2\n3 4").value().places.at(1).position, vec3(3, 0, 4));
    }

    void aFaultIsNamedWithItsLine() {
        const std::map<QByteArray, std::string> faults{{"x,y\n", "no row names the columns x and z"},
                                                       {"x,z\n", "no rows"},
                                                       {"x,z\n1,2\n1,five", "a.csv: line 3: z is \"five\""},
                                                       {"x,z\n1,nan", "line 2"},
                                                       {"x,z\n1,2\n#DIV/0!,2", "line 3: x is"},
                                                       {"x,z\n1", "line 2 has no z"},
                                                       {"x,z\n1,5,2,5", "decimal commas"},
                                                       {"x;z\n1,5;1.234", "thousands"},
                                                       {"x (cm),z\n1,2", "metres"},
                                                       {"x,z,X\n1,2,3", "two columns"},
                                                       {"x,z,scale\n1,2,0", "the scale"},
                                                       {"x,z,colour\n1,2,#11223344", "not a colour"},
                                                       {"x,z,clip\n1,2,\"open\n", "never closed"},
                                                       {QByteArray("1,2\n").repeated(6), "more than 5 rows"}};
        for (const auto& [text, words] : faults) {
            VERIFY_ERROR(placesIn(text), words);
        }
    }

    void damagedListsArePlacedOrRefused() {
        Random random(1);
        const QByteArray marks("\",;\n\t -e9.#\0", 12);
        const std::array specs{CharacterSpec{.durations = {1}, .role = {"home"}, .clipNames = {"wave, \"big\""}}};
        std::set<bool> outcomes;
        for (int round = 0; round < 2000; ++round) {
            QByteArray text(cleanList);
            for (int change = 0; change <= round % 4; ++change) {
                text.replace(random.below(static_cast<int>(text.size())), random.below(4),
                             QByteArray(random.below(3), marks[random.below(12)]));
            }
            const Result<StagedCrowd> staged = placesIn(text).and_then([&](const PlaceList& list) {
                return stageCrowd({.placement = Placement::List, .behaviour = static_cast<Behaviour>(round % 3)}, specs,
                                  1, {.list = &list});
            });
            QVERIFY(staged ? std::isfinite(glm::length(staged->crowd.instance(0).place(vec3(1))))
                           : !staged.error().message.empty());
            outcomes.insert(staged.has_value());
        }
        QCOMPARE(outcomes.size(), 2U);
    }

    void pointsKeepEveryDigit() {
        Random random(2);
        const std::vector points{random.vector(1e4f), random.vector(1e-3f), vec3(0)};
        QVERIFY(parsePoints(pointsText(points)).value() == points);
        QVERIFY(parsePoints(" 1,2 ;3, 4, 5;").value() == (std::vector{vec3(1, 0, 2), vec3(3, 4, 5)}));
        VERIFY_ERROR(parsePoints("1,2;3"), "\"3\" is not a point");
    }
};

RK_SUITE(PlaceCsvTest);
#include "place_csv_test.moc"
