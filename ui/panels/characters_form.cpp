#include "ui/panels/characters_form.h"

#include "core/assets/formats/formats.h"
#include "core/base/text.h"
#include "core/documents/samples/samples.h"
#include "ui/widgets/search_menu.h"

#include <QColorDialog>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace rigkiln {

CharactersForm::CharactersForm(Document& document)
    : Form(document), characters_(new QComboBox), clips_(new QPushButton) {
    rows().setContentsMargins({});
    addField(tr("Character"), tr("The character of the crowd that the settings below change"), characters_);
    addField(tr("Clips"),
             tr("The clips that this character plays. In a walking crowd, the first is its walk or run and the second "
                "is its idle."),
             clips_);
    clips_->setMenu(new SearchMenu([this](SearchMenu& menu) { listClips(menu); }, this));
    connect(characters_, &QComboBox::activated, this, &CharactersForm::refresh);
    whenRefreshed([this] { listCharacters(); });
    const std::array fields{
        addNumber(tr("Share of crowd"),
                  tr("How common this character is. At 2 there are twice as many of it as of the main character."),
                  {0.01, 1000, 0.25, 2}, tieExtra(&Extra::fraction)),
        addNumber(tr("Relative height"), tr("This character's height, as a multiple of the main character's"),
                  {0.01, 100, 0.1, 2, "×"}, tieExtra(&Extra::height))};
    for (QWidget* field : fields) {
        showWhile(field, [this](const Scene& scene) { return extra(scene) >= 0; });
    }
    addRole();
    addProps();
    addButtons();
}

const Asset* CharactersForm::chosenAsset() const {
    const LoadedScene& loaded = *document().loaded();
    const int chosen = extra(document().scene());
    const std::string source = chosen < 0 ? "" : document().scene().crowd.extras[chosen].source;
    if (source.empty()) {
        return &loaded.asset();
    }
    const auto own = std::ranges::find(loaded.extras(), source, &LoadedExtra::source);
    return own == loaded.extras().end() ? nullptr : &own->asset;
}

void CharactersForm::addRole() {
    addText(
        tr("Group"),
        tr("Characters with the same group name are mixed together, and each group gets its own part of the crowd"),
        tr("None"), [this](const Scene& scene) { return chosenRole(scene).group; },
        [this](Scene& scene, const std::string& text) {
            chosenRole(scene).group = text;
            return Result<>();
        });
    QLineEdit* colours = addText(
        tr("Colours"),
        tr("Each copy of the character is tinted with one of these colours. Type names or codes, such as: crimson, "
           "#3060ff"),
        tr("No tint"),
        [this](const Scene& scene) {
            std::string text;
            for (const glm::u8vec3 colour : chosenRole(scene).colours) {
                text += (text.empty() ? "" : ", ") + colourText(colour);
            }
            return text;
        },
        [this](Scene& scene, const std::string& text) {
            return parseColours(text).transform([&](const auto& all) { chosenRole(scene).colours = all; });
        });
    QPixmap swatch(12, 12);
    swatch.fill(QColor(200, 70, 60));
    QAction* pick = colours->addAction(swatch, QLineEdit::TrailingPosition);
    pick->setText(tr("Add a colour…"));
    connect(pick, &QAction::triggered, this, [this] {
        if (const QColor colour = QColorDialog::getColor(Qt::white, this, tr("Add a colour")); colour.isValid()) {
            document().edit(tr("Add colour"), [&](Scene& scene) {
                chosenRole(scene).colours.emplace_back(colour.red(), colour.green(), colour.blue());
            });
        }
    });
    addTinting();
    constexpr double unset = -181;
    addNumber(tr("Model faces"),
              tr("The direction that the model faces in its file: 0° is +Z and 90° is +X. Automatic finds it from the "
                 "way that the feet move."),
              {unset, 180, 15, 0, "°"},
              {[this](const Scene& scene) {
                   const std::optional<float>& facing = chosenRole(scene).facing;
                   return facing ? std::remainder(double{*facing}, 360.0) : unset;
               },
               [this](Scene& scene, double degrees) {
                   chosenRole(scene).facing =
                       degrees == unset ? std::nullopt : std::optional(static_cast<float>(degrees));
               }})
        ->setSpecialValueText(tr("Automatic"));
}

void CharactersForm::addTinting() {
    const auto parts = [this](const Rig&) {
        std::vector<std::string> names;
        if (const Asset* asset = chosenAsset()) {
            names = namesOf(asset->rig->materials);
            for (const Mesh& mesh : asset->rig->meshes) {
                names.insert(names.end(), std::ranges::contains(names, mesh.name) ? 0 : 1, mesh.name);
            }
        }
        return names;
    };
    addNames(tr("Tinted parts"), tr("The materials and meshes that the colours and the tint variation apply to"),
             tr("All but skin"), parts,
             {[this](const Scene& scene) { return chosenRole(scene).tinted; },
              [this](Scene& scene, std::vector<std::string> names) { chosenRole(scene).tinted = std::move(names); }});
    auto* mask = new QPushButton;
    addField(tr("Tint mask"), tr("A black and white texture for the character. Only its white areas are tinted."),
             mask);
    const auto use = [this](const std::string& file) {
        document().edit(tr("Change tint mask"), [&](Scene& scene) { chosenRole(scene).tintMask = file; });
    };
    mask->setMenu(new QMenu(this));
    mask->menu()->addAction(tr("From a &file…"), this, [this, use] {
        const QString file = QFileDialog::getOpenFileName(
            this, tr("Choose a tint mask"), {}, tr("Pictures (*.png *.jpg *.jpeg *.tga *.tif *.tiff *.webp)"));
        if (!file.isEmpty()) {
            use(toText(absolutePath(toPath(file))));
        }
    });
    mask->menu()->addAction(tr("&None"), this, [use] { use({}); });
    whenRefreshed([this, mask] {
        const std::string& file = chosenRole(document().scene()).tintMask;
        mask->setText(file.empty() ? tr("None") : toQString(toPath(file).filename()).replace('&', "&&"));
    });
}
void CharactersForm::addProps() {
    constexpr std::size_t maxSets = 5; // Five sets of two already make as many characters as a crowd may have.
    const auto meshes = [this](const Rig&) {
        std::vector<std::string> names =
            chosenAsset() != nullptr ? namesOf(chosenAsset()->rig->meshes) : std::vector<std::string>();
        names.emplace(names.begin(), Role::noProp);
        return names;
    };
    for (std::size_t set = 0; set < maxSets; ++set) {
        const auto get = [this, set](const Scene& scene) {
            return set < chosenRole(scene).props.size() ? chosenRole(scene).props[set] : std::vector<std::string>();
        };
        const auto change = [this, set](Scene& scene, std::vector<std::string> names) {
            std::vector<std::vector<std::string>>& props = chosenRole(scene).props;
            props.resize(std::max(props.size(), set + 1));
            props[set] = std::move(names);
            std::erase(props, std::vector<std::string>());
        };
        showWhile(addNames(set == 0 ? tr("Props") : tr("Props %1").arg(set + 1),
                           tr("Tick meshes that are alternatives, such as several hats. Each copy of the character "
                              "gets one of them."),
                           tr("Choose…"), meshes, {get, change}),
                  [this, set](const Scene& scene) { return set <= chosenRole(scene).props.size(); });
    }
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
        const QString filter =
            tr("Rigs, bakes and projects (%1 *_vat.json *.rigkiln);;All files (*)").arg(rigPatterns());
        if (const QString file = QFileDialog::getOpenFileName(this, tr("Add a character"), {}, filter);
            !file.isEmpty()) {
            addCharacter(toText(absolutePath(toPath(file))));
        }
    });
    add->menu()->addAction(tr("This character &again"), this, [this] { addCharacter({}); });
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
    for (int member = 0; member <= std::ssize(scene.crowd.extras); ++member) {
        const std::string source = member == 0 ? "" : scene.crowd.extras[member - 1].source;
        const QString name = source.empty() ? QString::fromStdString(document().loaded()->asset().rig->name)
                                            : toQString(toPath(source).stem());
        const QString group = QString::fromStdString(scene.crowd.roleOf(member).group);
        characters_->addItem(group.isEmpty() ? name : tr("%1 (%2)").arg(name, group));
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
    clips_->setText(names.empty() ? tr("Default clip") : names.join(", ").replace('&', "&&"));
}

void CharactersForm::listClips(SearchMenu& menu) {
    const Scene& scene = document().scene();
    const LoadedScene& loaded = *document().loaded();
    const Asset* asset = chosenAsset();
    if (asset == nullptr) {
        menu.addName(tr("Show the crowd to list this character's clips"), false, {});
        return;
    }
    const int chosen = extra(scene);
    const auto clipsOf = [chosen](auto& own) -> auto& {
        return chosen < 0 ? own.crowd.clips : own.crowd.extras[chosen].clips;
    };
    const auto add = [&](const std::string& label) {
        const auto toggle = [this, clipsOf, label](bool) {
            document().edit(tr("Change clips"), [&](Scene& edited) {
                if (std::erase(clipsOf(edited), label) == 0) {
                    clipsOf(edited).push_back(label);
                }
            });
        };
        // The Clips list chooses the main character's first.
        const bool shown = chosen < 0 && &label - asset->clipLabels.data() == loaded.clip();
        menu.addName(QString::fromStdString(label), shown || std::ranges::contains(clipsOf(scene), label),
                     shown ? std::function<void(bool)>() : toggle);
    };
    const bool isWritten = document().playsFreshBake();
    const auto isBaked = [&](const std::string& label) {
        return asset != &loaded.asset() || asset->vat ||
               (isWritten ? std::ranges::contains(loaded.vat()->descriptor.clips, label, &VatClip::name)
                          : isChosen(scene.bake.clips, label));
    };
    if (isWritten || !std::ranges::all_of(asset->clipLabels, isBaked)) {
        menu.addTitle(isWritten ? tr("Baked") : tr("To be baked"));
    }
    std::ranges::for_each(asset->clipLabels | std::views::filter(isBaked), add);
    menu.addTitle(tr("Not in the bake"));
    std::ranges::for_each(asset->clipLabels | std::views::filter(std::not_fn(isBaked)), add);
}

} // namespace rigkiln
