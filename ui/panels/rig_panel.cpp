#include "ui/panels/rig_panel.h"

#include "core/base/text.h"
#include "ui/theme.h"

#include <QFormLayout>
#include <QLabel>

namespace rigkiln {
namespace {

QString listFindings(std::span<const Finding> findings) {
    QString rows;
    for (const Finding& finding : findings) {
        rows += QString("<tr><td><img src=':/icons/warning.svg' width=15 height=15></td><td>%1</td></tr>")
                    .arg(QString::fromStdString(finding.message).toHtmlEscaped());
    }
    return rows.isEmpty() ? rows : "<table cellspacing=4>" + rows + "</table>";
}

} // namespace

RigPanel::RigPanel(Document& document) : Form(document) {
    rows().setVerticalSpacing(4);
    const auto addFact = [&](const QString& label, std::string (*describe)(const Stage&)) {
        auto* name = new QLabel(label);
        name->setObjectName("note");
        auto* value = new QLabel;
        rows().addRow(name, value);
        whenRefreshed(
            [&document, value, describe] { value->setText(QString::fromStdString(describe(*document.stage()))); });
    };
    addFact(tr("Meshes"), [](const Stage& stage) { return grouped(std::ssize(stage.asset().rig->meshes)); });
    addFact(tr("Vertices"), [](const Stage& stage) { return grouped(stage.asset().rig->vertexCount()); });
    addFact(tr("Triangles"), [](const Stage& stage) { return grouped(stage.asset().rig->triangleCount()); });
    addFact(tr("Joints"), [](const Stage& stage) { return grouped(std::ssize(stage.asset().rig->jointNodes())); });
    addFact(tr("Size"), [](const Stage& stage) {
        const glm::vec3 size = stage.look().restBounds.size();
        return std::format("{:.3g} × {:.3g} × {:.3g}", size.x, size.y, size.z);
    });
    QLabel* findings = addNote();
    findings->setTextFormat(Qt::RichText);
    whenRefreshed([&document, findings] { findings->setText(listFindings(document.stage()->look().findings)); });
}

} // namespace rigkiln
