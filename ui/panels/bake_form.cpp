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

Form::Tie<double> inMillimetres(const Form::Tie<double>& metres) {
    return {[metres](const Scene& scene) { return 1000 * metres.get(scene); },
            [metres](Scene& scene, double length) { metres.set(scene, length / 1000); }};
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
    if (part == Part::Basic) {
        addSection(tr("More options"), new BakeForm(document, Part::Further));
        whenRefreshed([this, &document] { setEnabled(!document.loaded()->asset().vat); });
    }
}

QWidget* BakeForm::addOption(const BakeOption& option) {
    using enum BakeOption::Kind;
    const QString label = tr(option.label);
    const QString tip = tr(option.help);
    switch (option.kind) {
    case Toggle:
        return addCheck(label, tip, tieOption<bool>(option));
    case Integer:
    case Number:
        return addNumber(label, tip,
                         {option.min, option.max, option.step, option.kind == Number ? 2 : 0, tr(option.unit)},
                         tieOption<double>(option));
    case Length: {
        QDoubleSpinBox* field =
            addNumber(label, tip, {0, 1000 * option.max, 1, 2, tr("mm")}, inMillimetres(tieOption<double>(option)));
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
    case Meshes:
        addNames(
            label, tip, tr(option.none), [](const Rig& rig) { return namesOf(rig.meshes); },
            tieOption<BakeOption::NameList>(option));
        break;
    case ClipRanges:
        addRange();
        break;
    case Clips: // They are ticked in the list of clips.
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

void BakeForm::addRange() {
    // This gives the shown clip's label and length.
    const auto shown = [this] {
        const LoadedScene& loaded = *document().loaded();
        return loaded.clip() == restPose
                   ? std::pair(std::string(), 0.0f)
                   : std::pair(loaded.asset().clipLabels[loaded.clip()], loaded.asset().clipDurations[loaded.clip()]);
    };
    for (const bool isLast : {false, true}) {
        const auto get = [=](const Scene& scene) -> double {
            const auto [label, duration] = shown();
            const auto [first, last] = framesOf(scene.bake, label, duration);
            return isLast ? last : first;
        };
        const auto set = [=](Scene& scene, double value) {
            const auto [label, duration] = shown();
            const auto [first, last] = framesOf(scene.bake, label, duration);
            const auto frame = static_cast<int>(value);
            std::ignore = setFrames(scene.bake, label, duration, isLast ? std::min(first, frame) : frame,
                                    isLast ? frame : std::max(last, frame));
        };
        QDoubleSpinBox* field = addNumber(isLast ? tr("Last frame") : tr("First frame"),
                                          tr("A frame of the shown clip, as the character's timeline numbers them"),
                                          {0, maxFrames, 1, 0, {}}, {get, set});
        whenRefreshed([this, field, shown, get] {
            const QSignalBlocker quiet(field);
            field->setEnabled(shown().second > 0);
            field->setMaximum(framesOf({.fps = document().scene().bake.fps}, {}, shown().second).second);
            field->setValue(get(document().scene()));
        });
    }
}

} // namespace rigkiln
