#include "core/documents/compare/junit.h"

#include <QRegularExpression>
#include <QXmlStreamWriter>

#include <algorithm>
#include <array>

namespace rigkiln::junit {
namespace {

/// XML cannot hold most control characters even escaped, and a name in a rig may.
QString xmlText(std::string_view text) {
    static const QRegularExpression forbidden(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
    return QString::fromUtf8(text).replace(forbidden, QString(QChar::ReplacementCharacter));
}

void writeCase(QXmlStreamWriter& xml, const std::string& suite, const Case& test) {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", xmlText(suite));
    xml.writeAttribute("name", xmlText(test.name));
    if (test.status == Status::Passed) {
        xml.writeTextElement("system-out", xmlText(test.message));
    } else {
        xml.writeStartElement(std::array{"failure", "error", "skipped"}[static_cast<int>(test.status)]);
        xml.writeAttribute("message", xmlText((test.status == Status::Skipped ? "not run: " : "") + test.message));
        xml.writeCharacters(xmlText(test.detail));
        xml.writeEndElement();
    }
    xml.writeEndElement();
}

void writeSuite(QXmlStreamWriter& xml, const Suite& suite) {
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", xmlText(suite.name));
    xml.writeAttribute("tests", QString::number(suite.cases.size()));
    for (const auto& [name, status] :
         {std::pair{"failures", Status::Failed}, {"errors", Status::Error}, {"skipped", Status::Skipped}}) {
        xml.writeAttribute(name, QString::number(std::ranges::count(suite.cases, status, &Case::status)));
    }
    if (!suite.date.empty()) {
        xml.writeAttribute("timestamp", xmlText(suite.date));
    }
    xml.writeStartElement("properties");
    for (const auto& [name, value] : suite.properties) {
        xml.writeEmptyElement("property");
        xml.writeAttribute("name", xmlText(name));
        xml.writeAttribute("value", xmlText(value));
    }
    xml.writeEndElement();
    for (const Case& test : suite.cases) {
        writeCase(xml, suite.name, test);
    }
    xml.writeEndElement();
}

} // namespace

QByteArray encode(std::span<const Suite> suites) {
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const Suite& suite : suites) {
        writeSuite(xml, suite);
    }
    xml.writeEndDocument();
    return bytes;
}

} // namespace rigkiln::junit
