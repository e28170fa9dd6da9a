#include "core/baking/bake/settings_json.h"
#include "core/baking/encodings/registry.h"
#include "tests/support/bakes.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// Holds the table of a manual's page that starts with `heading` against `rows`. With RIGKILN_RENEW set, it first
/// writes them there.
bool manualHasTable(const char* page, const std::string& heading, const std::string& rows) {
    const Path file = toPath(qEnvironmentVariable("RIGKILN_SOURCE")) / "docs" / page;
    const std::string text = readFile(file).value().replace("\r\n", "\n").toStdString();
    const std::size_t start = text.find(heading);
    const std::size_t end = text.find("\n\n", start);
    const std::string wanted =
        text.substr(0, start) + heading + rows + (end == std::string::npos ? "" : text.substr(end + 1));
    return qEnvironmentVariableIsSet("RIGKILN_RENEW") ? writeFile(file, wanted).has_value() : text == wanted;
}

/// Returns a valid value of the option's kind that is not its default.
BakeOption::Value unusualValue(const BakeOption& option) {
    using enum BakeOption::Kind;
    switch (option.kind) {
    case Toggle:
        return !std::get<bool>(option.defaultValue());
    case Integer:
    case Number:
    case Length:
    case Bytes:
        return std::get<double>(option.defaultValue()) / 2 + 1;
    case Choice:
        return std::string(option.choices.back().word);
    case FileName:
    case Node:
        return "one";
    case ClipSwitches:
        return BakeOption::Switches{{"one", true}, {"two", false}};
    case ClipEvents:
        return BakeOption::Events{{"one", {{"step", 0.25f}, {"step", 0.75f}}}};
    case ClipRanges:
        return BakeOption::Ranges{{"one", {0.25f, 0.5f}}};
    default:
        return BakeOption::NameList{"one", "two"};
    }
}

} // namespace

/// What is declared once reaches every place that is made from it.
class DeclarationsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theManualListsEveryBakeOption() {
        std::string rows;
        for (const BakeOption& option : bakeOptions()) {
            const QString flag = QString("%1 %2").arg(option.flag, option.placeholder()).trimmed().replace('|', "\\|");
            rows += formatted("| {} | `{}` | {} |\n", *option.flag == '\0' ? "" : '`' + flag.toStdString() + '`',
                              option.key, option.describe());
        }
        QVERIFY2(manualHasTable("baking.md", "| Flag | Key in a project | Meaning |\n|---|---|---|\n", rows),
                 "run this test with RIGKILN_RENEW=1");
    }

    void theManualListsEveryFinding() {
        QVERIFY(std::ranges::is_sorted(findingKinds, std::less_equal(), &FindingKind::code));
        std::string rows;
        for (const auto& [code, meaning] : findingKinds) {
            rows += formatted("| `{}` | {} |\n", code, meaning);
        }
        QVERIFY2(manualHasTable("findings.md", "| Code | Meaning |\n|---|---|\n", rows),
                 "run this test with RIGKILN_RENEW=1");
    }

    void everyOptionIsKeptByAProject() {
        for (const BakeOption& option : bakeOptions()) {
            BakeSettings settings;
            option.value.set(settings, unusualValue(option));
            QVERIFY2(settings != BakeSettings(), option.key);
            QVERIFY2(readBake(Json::parse(QJsonValue(toJson(settings)).toJson())) == settings, option.key);
        }
    }

    /// This covers a new target or encoding as soon as it is registered.
    void everyTargetPlaysEveryEncodingThatItAccepts() {
        const Rig rig = turningSquare();
        for (const Target* target : targets().all) {
            for (const Encoding* encoding : encodings().all) {
                const Scratch scratch;
                const Result<Vat> vat =
                    bakeAndOpen(rig, inMode(withPreset(target->name()), encoding->name()), scratch.path());
                QCOMPARE(vat.has_value(), target->checkEncoding(*encoding).has_value() && !target->abilities().isLabs);
                if (vat) {
                    QCOMPARE_LT(worstDistance(playedWhole(*vat, 0, 0.5f), posedWhole(rig, 0, 0.5f).positions), 0.005f);
                }
            }
        }
    }
};

RK_SUITE(DeclarationsTest);
#include "declarations_test.moc"
