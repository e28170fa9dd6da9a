#include "ui/panels/bake_form.h"

#include "core/baking/bake/options.h"
#include "core/base/text.h"
#include "core/playback/vat/descriptor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>

namespace rigkiln {
namespace {

template <class T>
Form::Tie<T> tieOption(const BakeOption& option) {
    return {[&option](const Scene& scene) { return std::get<T>(option.value.get(scene.bake)); },
            [&option](Scene& scene, const T& value) {
                option.value.set(scene.bake, value);
                if (option.afterEdit) {
                    option.afterEdit(scene.bake);
                }
            }};
}

Choices<std::string> choicesOf(const BakeOption& option) {
    Choices<std::string> choices;
    for (const BakeOption::Choice& choice : option.choices) {
        choices.emplace_back(choice.word, QString::fromUtf8(choice.title));
    }
    return choices;
}

} // namespace

BakeForm::BakeForm(Document& document, Part part) : Form(document) {
    rows().setContentsMargins({});
    for (const BakeOption& option : bakeOptions()) {
        if (*option.label == '\0' || option.isBasic != (part == Part::Basic)) {
            continue;
        }
        if (QWidget* field = addOption(option); field != nullptr && option.applies) {
            whenRefreshed([&document, &option, field] { field->setEnabled(option.applies(document.scene().bake)); });
        }
    }
    whenRefreshed([this, &document] { setEnabled(document.loaded()->asset().canBeBaked()); });
}

QWidget* BakeForm::addOption(const BakeOption& option) {
    using enum BakeOption::Kind;
    const QString label = tr(option.label);
    const QString tip = tr(option.help);
    switch (option.kind) {
    case Toggle:
        return addCheck(label, tip, tieOption<bool>(option));
    case Integer:
    case Number: {
        QDoubleSpinBox* field =
            addNumber(label, tip, {option.min, option.max, option.step, option.kind == Number ? 2 : 0, tr(option.unit)},
                      tieOption<double>(option));
        field->setSpecialValueText(tr(option.none));
        return field;
    }
    case Choice:
        return addChoice(label, tip, choicesOf(option), tieOption<std::string>(option));
    case FileName:
        return addText(label, tip, tieOption<std::string>(option));
    case Node:
        return addNode(label, tip, tr(option.none), tieOption<std::string>(option));
    case Nodes:
        addNames(label, tip, tr(option.none), &Rig::nodeLabels, tieOption<BakeOption::NameList>(option));
        break;
    case Length: // The limits are in BudgetForm, the ticks in the lists, and what a clip has of its own in ClipForm.
    case Bytes:
    case Meshes:
    case Clips:
    case ClipRanges:
    case ClipSwitches:
    case ClipEvents:
        break;
    }
    return nullptr;
}

QWidget* BakeForm::addText(const QString& label, const QString& tip, const Tie<std::string>& value) {
    auto* field = new QLineEdit;
    addField(label, tip, field);
    connect(field, &QLineEdit::editingFinished, this, [this, label, field, value] {
        document().edit(tr("Change %1").arg(label.toLower()),
                        [&](Scene& scene) { value.set(scene, field->text().trimmed().toStdString()); });
    });
    connect(&document(), &Document::sceneChanged, this, [this, field, value] {
        field->setText(QString::fromStdString(value.get(document().scene())));
        field->setPlaceholderText(QString::fromStdString(document().loaded()->rig()->name));
    });
    return field;
}

QWidget* BakeForm::addNode(const QString& label, const QString& tip, const QString& none,
                           const Tie<std::string>& value) {
    const auto names = [none](const Rig& rig) {
        std::vector<std::string> all = rig.nodeLabels();
        all.insert(all.begin(), none.toStdString());
        return all;
    };
    QComboBox* field = addSubject(label, tip, names, [this, label, value](const std::string& name) {
        const bool isNode = std::ranges::contains(document().loaded()->rig()->nodeLabels(), name);
        document().edit(tr("Change %1").arg(label.toLower()),
                        [&](Scene& scene) { value.set(scene, isNode ? name : ""); });
    });
    whenRefreshed([this, field, value] {
        field->setCurrentIndex(std::max(field->findText(QString::fromStdString(value.get(document().scene()))), 0));
    });
    return field;
}

} // namespace rigkiln
