#include "ui/panels/cache_form.h"

#include "core/assets/formats/formats.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/base/text.h"
#include "ui/model/document.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace rigkiln {

CacheForm::CacheForm(Document& document) : Form(document) {
    rows().setContentsMargins({});
    addRate();
    addSequence();
    addParticles();
    addCuts();
}

const Rig& CacheForm::rig() const {
    return *document().loaded()->asset().rig;
}

void CacheForm::addRate() {
    QDoubleSpinBox* rate = addNumberField(
        tr("Cache frame rate"),
        tr("This kind of cache file does not record its frame rate. Enter the rate that it was exported at."),
        {0.001, 1000, 1, 3, "fps"});
    const auto current = [this] {
        return document().scene().cache.sourceFps > 0 ? document().scene().cache.sourceFps : usualSourceFps;
    };
    connect(rate, &QDoubleSpinBox::valueChanged, this, [this, current](double fps) {
        if (static_cast<float>(fps) != current()) {
            document().editImport(tr("Change the cache's frame rate"),
                                  [fps](Scene& scene) { scene.cache.sourceFps = static_cast<float>(fps); });
        }
    });
    whenRefreshed([this, rate, current] {
        const QSignalBlocker quiet(rate);
        rate->setValue(current());
        rows().setRowVisible(rate, std::ranges::any_of(rig().clips, &Clip::lacksRate));
    });
}

void CacheForm::addSequence() {
    auto* box = new QCheckBox;
    addField(tr("OBJ sequence"), tr("Read the numbered files beside this one as one animation"), box);
    connect(box, &QCheckBox::clicked, this, [this, box](bool isOn) {
        box->setChecked(!isOn); // The box follows the scene, which changes only if the files load.
        document().editImport(tr("OBJ sequence"), [isOn](Scene& scene) {
            scene.cache = {.readsSequence = isOn};
            scene.cuts.clear();
        });
    });
    whenRefreshed([this, box] {
        const Scene& scene = document().scene();
        box->setChecked(scene.cache.readsSequence);
        rows().setRowVisible(box, scene.cache.readsSequence
                                      ? std::ranges::contains(rig().findings, "sequence", &Finding::code)
                                      : extensionOf(toPath(scene.source)) == ".obj");
    });
}

QMenu* CacheForm::addMenu(const QString& label, const QString& tip, const std::function<QString()>& title) {
    auto* button = new QPushButton;
    button->setMenu(new QMenu(button));
    addField(label, tip, button);
    whenRefreshed([this, button, title] {
        button->setText(title().replace('&', "&&"));
        rows().setRowVisible(button, !button->text().isEmpty());
    });
    return button->menu();
}

void CacheForm::addParticles() {
    QMenu* menu = addMenu(tr("Particles"), tr("The shape that is drawn for each particle"), [this] {
        const auto mesh = std::ranges::find(rig().meshes, Topology::Particles, &Mesh::topology);
        if (const CacheSettings& cache = document().scene().cache;
            mesh == rig().meshes.end() || cache.hasParticleFile()) {
            return toQString(toPath(cache.particles).filename());
        }
        return mesh->particles->isSprite ? tr("Sprites") : tr("Balls");
    });
    const auto choose = [this](std::string_view shape) {
        document().editImport(tr("Change the particles"), [shape](Scene& scene) { scene.cache.particles = shape; });
    };
    menu->addAction(tr("Balls"), this, [choose] { choose(CacheSettings::ball); });
    menu->addAction(tr("Sprites"), this, [choose] { choose(CacheSettings::sprite); });
    menu->addAction(tr("A mesh…"), this, [this, choose] {
        if (const QString file = QFileDialog::getOpenFileName(this, tr("A mesh for each particle")); !file.isEmpty()) {
            choose(file.toStdString());
        }
    });
}

void CacheForm::addCuts() {
    QMenu* menu =
        addMenu(tr("Cut into clips"), tr("Make separate clips out of frame ranges of one long animation"), [this] {
            const std::size_t count = document().scene().cuts.size();
            const QString title =
                count == 0 ? tr("None") : QString::fromStdString(counted(static_cast<std::int64_t>(count), "clip"));
            return rig().clips.empty() ? QString() : title;
        });
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        menu->addAction(tr("Add…"), this, &CacheForm::askForCut);
        for (const ClipCut& cut : document().scene().cuts) {
            menu->addAction(tr("Remove %1, frames %2 to %3")
                                .arg(QString::fromStdString(cut.name).replace('&', "&&"))
                                .arg(cut.first)
                                .arg(cut.last),
                            this, [this, cut] {
                                document().editImport(tr("Remove a cut"),
                                                      [&](Scene& scene) { std::erase(scene.cuts, cut); });
                            });
        }
    });
}

void CacheForm::askForCut() {
    // A further cut is of the clip that the shown one was cut from, and starts where that one ends.
    const int index = std::max(document().loaded()->clip(), 0);
    const std::string& label = document().loaded()->asset().clipLabels[index];
    const std::vector<ClipCut>& cuts = document().scene().cuts;
    const auto shown = std::ranges::find(cuts, label, &ClipCut::name);
    const int lastFrame = static_cast<int>(cutFrameTimes(rig().clips[index]).size()) - 1;
    const ClipCut offered =
        shown == cuts.end() ? ClipCut{"", label, 0, lastFrame} : ClipCut{"", shown->clip, shown->last, shown->last + 1};

    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Cut a clip"));
    auto* layout = new QFormLayout(dialog);
    auto* name = new QLineEdit(tr("cut %1").arg(cuts.size() + 1));
    layout->addRow(tr("Name"), name);
    const auto addFrame = [layout](const QString& title, int value) {
        auto* field = new QSpinBox;
        field->setMaximum(maxSamples);
        field->setValue(value);
        layout->addRow(title, field);
        return field;
    };
    QSpinBox* first = addFrame(tr("First frame"), offered.first);
    QSpinBox* last = addFrame(tr("Last frame"), offered.last);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    layout->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [=, this] {
        const ClipCut cut{name->text().trimmed().toStdString(), offered.clip, first->value(), last->value()};
        document().editImport(tr("Cut a clip"), [&](Scene& scene) {
            scene.cuts.push_back(cut);
            scene.clip = cut.name;
        });
    });
    dialog->open();
}

} // namespace rigkiln
