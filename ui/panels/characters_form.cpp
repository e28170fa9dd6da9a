#include "ui/panels/characters_form.h"

#include "core/assets/formats/formats.h"
#include "core/documents/samples/samples.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QMenu>
#include <QPushButton>

namespace rigkiln {

CharactersForm::CharactersForm(Document& document)
    : Form(document), characters_(new QComboBox), clips_(new QPushButton) {
    rows().setContentsMargins({});
    addField(tr("Character"), tr("The one that the fields below are about"), characters_);
    addField(tr("Clips"), tr("What it plays. In a walk the first is the move and the second the idle"), clips_);
    clips_->setMenu(new QMenu(this));
    clips_->menu()->setStyleSheet("menu-scrollable: 1");
    connect(clips_->menu(), &QMenu::aboutToShow, this, &CharactersForm::listClips);
    connect(characters_, &QComboBox::activated, this, &CharactersForm::refresh);
    whenRefreshed([this] { listCharacters(); });
    const std::array fields{addNumber(tr("Share"), tr("Of the instances, against the main character's 1"),
                                      {0.01, 1000, 0.25, 2}, tieExtra(&Extra::fraction)),
                            addNumber(tr("Its height"), tr("In heights of the main character"),
                                      {0.01, 100, 0.1, 2, "×"}, tieExtra(&Extra::height))};
    whenRefreshed([this, &document, fields] {
        for (QWidget* field : fields) {
            rows().setRowVisible(field, extra(document.scene()) >= 0);
        }
    });
    addButtons();
}

int CharactersForm::extra(const Scene& scene) const {
    return std::clamp(characters_->currentIndex(), 0, static_cast<int>(scene.crowd.extras.size())) - 1;
}

Form::Tie<double> CharactersForm::tieExtra(float Extra::* value) const {
    return {
        [this, value](const Scene& scene) { return extra(scene) < 0 ? 1 : scene.crowd.extras[extra(scene)].*value; },
        [this, value](Scene& scene, double number) {
            if (extra(scene) >= 0) {
                scene.crowd.extras[extra(scene)].*value = static_cast<float>(number);
            }
        }};
}

void CharactersForm::addButtons() {
    auto* add = new QPushButton(tr("Add character"));
    auto* remove = new QPushButton(tr("Remove"));
    auto* row = new QHBoxLayout;
    row->addWidget(add);
    row->addWidget(remove);
    rows().addRow(row);
    add->setMenu(new QMenu(this));
    add->menu()->addAction(tr("From a &file…"), this, [this] {
        const QString filter = tr("Rigs and bakes (%1 *_vat.json);;All files (*)").arg(rigPatterns());
        if (const QString file = QFileDialog::getOpenFileName(this, tr("Add a character"), {}, filter);
            !file.isEmpty()) {
            addCharacter(toText(absolutePath(toPath(file))));
        }
    });
    add->menu()->addSeparator();
    for (const Sample& sample : samples()) {
        add->menu()->addAction(tr("Sample: %1").arg(sample.title), this,
                               [this, &sample] { addCharacter(std::string(sample.source)); });
    }
    connect(remove, &QPushButton::clicked, this, [this] {
        document().edit(tr("Remove character"),
                        [this](Scene& scene) { scene.crowd.extras.erase(scene.crowd.extras.begin() + extra(scene)); });
    });
    whenRefreshed([this, remove] { remove->setEnabled(extra(document().scene()) >= 0); });
}

void CharactersForm::addCharacter(const std::string& source) {
    document().edit(tr("Add character"), [&](Scene& scene) {
        scene.crowd.shown = true;
        scene.crowd.extras.push_back({source});
    });
    characters_->setCurrentIndex(characters_->count() - 1);
    refresh();
}

void CharactersForm::listCharacters() {
    const Scene& scene = document().scene();
    const int chosen = extra(scene);
    characters_->clear();
    characters_->addItem(QString::fromStdString(document().loaded()->asset().rig->name));
    for (const Extra& each : scene.crowd.extras) {
        characters_->addItem(toQString(toPath(each.source).stem()));
    }
    characters_->setCurrentIndex(chosen + 1);

    const LoadedScene& loaded = *document().loaded();
    QStringList names;
    if (chosen < 0) {
        names << (loaded.clip() == restPose ? tr("rest pose")
                                            : QString::fromStdString(loaded.asset().clipLabels[loaded.clip()]));
    }
    const std::vector<std::string>& clips = chosen < 0 ? scene.crowd.clips : scene.crowd.extras[chosen].clips;
    for (const std::string& clip : clips) {
        names << QString::fromStdString(clip);
    }
    names.removeDuplicates();
    clips_->setText(names.empty() ? tr("its first") : names.join(", ").replace('&', "&&"));
}

void CharactersForm::listClips() {
    const Scene& scene = document().scene();
    const LoadedScene& loaded = *document().loaded();
    const int chosen = extra(scene);
    clips_->menu()->clear();
    const auto own =
        std::ranges::find(loaded.extras(), chosen < 0 ? "" : scene.crowd.extras[chosen].source, &LoadedExtra::source);
    if (chosen >= 0 && own == loaded.extras().end()) {
        clips_->menu()->addAction(tr("Show the crowd to load it"))->setEnabled(false);
        return;
    }
    const std::vector<std::string>& labels = (chosen < 0 ? loaded.asset() : own->asset).clipLabels;
    for (const std::string& label : labels) {
        QAction* action =
            clips_->menu()->addAction(QString::fromStdString(label).replace('&', "&&"), this, [this, chosen, label] {
                document().edit(tr("Change clips"), [&](Scene& edited) {
                    std::vector<std::string>& clips =
                        chosen < 0 ? edited.crowd.clips : edited.crowd.extras[chosen].clips;
                    if (std::erase(clips, label) == 0) {
                        clips.push_back(label);
                    }
                });
            });
        const bool shown = chosen < 0 && &label - labels.data() == loaded.clip(); // The Clips list chooses that one.
        action->setCheckable(true);
        action->setEnabled(!shown);
        action->setChecked(
            shown || std::ranges::contains(chosen < 0 ? scene.crowd.clips : scene.crowd.extras[chosen].clips, label));
    }
}

} // namespace rigkiln
