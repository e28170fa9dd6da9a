#include "core/documents/compare/report.h"

#include <QRegularExpression>
#include <QXmlStreamWriter>

namespace rigkiln {

namespace {

/// XML cannot hold most control characters even escaped, and a name in a rig may.
QString xmlText(std::string_view text) {
    static const QRegularExpression forbidden(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
    return QString::fromUtf8(text).replace(forbidden, QString(QChar::ReplacementCharacter));
}

struct Case {
    std::string name;
    Outcome outcome;
    std::string message;
    std::string detail;
};

/// Returns a test case for each stage, over all the frames.
std::vector<Case> casesOf(const CompareRun& run) {
    if (!run.worst) {
        return {{"compare", Outcome::NotRun, run.notRun, ""}};
    }
    std::vector<Case> cases;
    for (const StageVerdict& stage : run.verdicts()) {
        if (stage.outcome != Outcome::Absent) {
            cases.push_back({std::string(frameStages[stage.stage]), stage.outcome, describe(stage, run),
                             stage.worst ? "Worst at " + describe(*stage.worst, run) : ""});
        }
    }
    return cases;
}

void writeSuite(QXmlStreamWriter& xml, const std::string& name, std::span<const Case> cases) {
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", xmlText(name));
    xml.writeAttribute("tests", QString::number(cases.size()));
    xml.writeAttribute("failures", QString::number(std::ranges::count(cases, Outcome::Failed, &Case::outcome)));
    xml.writeAttribute("errors", "0");
    xml.writeAttribute("skipped", QString::number(std::ranges::count(cases, Outcome::NotRun, &Case::outcome)));
    for (const Case& test : cases) {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", xmlText(name));
        xml.writeAttribute("name", xmlText(test.name));
        if (test.outcome == Outcome::Passed) {
            xml.writeTextElement("system-out", xmlText(test.message));
        } else {
            xml.writeStartElement(test.outcome == Outcome::Failed ? "failure" : "skipped");
            xml.writeAttribute("message", xmlText((test.outcome == Outcome::Failed ? "" : "not run: ") + test.message));
            xml.writeCharacters(xmlText(test.detail));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }
    xml.writeEndElement();
}

} // namespace

QByteArray reportJunit(const CompareReport& report) {
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const CompareRun& run : report.runs) {
        writeSuite(xml,
                   formatted("{}.{}", toText(toPath(report.scene.source).stem()), run.renderer(Side::Subject).backend),
                   casesOf(run));
    }
    xml.writeEndDocument();
    return bytes;
}

} // namespace rigkiln
