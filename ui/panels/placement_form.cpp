#include "ui/panels/placement_form.h"

#include "core/assets/formats/formats.h"
#include "core/documents/project/place_csv.h"
#include "core/documents/samples/samples.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace rigkiln {
namespace {

/// A winding path to start from, long enough for `count` instances in a few lanes. `size` is the character's.
std::vector<glm::vec3> startingPath(int count, float size) {
    const float step = std::ceil(size * std::max(static_cast<float>(count) / 40, 6.0f) * 10) / 10;
    return {{-3 * step, 0, step}, {-step, 0, step}, {step, 0, -step}, {3 * step, 0, -step}};
}

QString fileTitle(const std::string& source, const QString& none) {
    return source.empty() ? none : toQString(toPath(source).filename()).replace('&', "&&");
}

} // namespace

PlacementForm::PlacementForm(Document& document) : Form(document) {
    rows().setContentsMargins({});
    addPlacement();
    addPath();
    addFormation();
    addPositions();
    addGround();
    addFocus();
}

void PlacementForm::showFor(QWidget* field, Placement placement) {
    showWhile(field, [placement](const Scene& scene) { return scene.crowd.placement == placement; });
}

void PlacementForm::addPlacement() {
    const Choices<Placement> choices{{Placement::Grid, tr("Grid")},
                                     {Placement::Scatter, tr("Scatter")},
                                     {Placement::Ring, tr("Ring")},
                                     {Placement::Surface, tr("Over the ground")},
                                     {Placement::AlongPath, tr("Along a path")},
                                     {Placement::Formation, tr("In formations")},
                                     {Placement::List, tr("From a CSV file")}};
    auto* field = new QComboBox;
    field->addItems(choices.titles());
    addField(tr("Placement"), tr("How the characters of the crowd are arranged"), field);
    connect(field, &QComboBox::activated, this, [this, choices](int row) { choose(choices.valueAt(row)); });
    whenRefreshed(
        [this, field, choices] { field->setCurrentIndex(choices.rowOf(document().scene().crowd.placement)); });
}

void PlacementForm::choose(Placement placement) {
    if (placement == Placement::List && document().scene().crowd.positions.empty()) {
        askForList(tr("Place the crowd from a list"), &PlacementForm::setPositions);
        refresh();
        return;
    }
    const float size = document().loaded()->renderAssets().restBounds.longestSide();
    document().edit(tr("Change placement"), [&](Scene& scene) {
        CrowdSettings& crowd = scene.crowd;
        crowd.placement = placement;
        if (placement == Placement::Surface && crowd.ground.empty()) {
            crowd.ground = scenerySamples().back().source;
        }
        if (placement == Placement::AlongPath && crowd.path.empty()) {
            crowd.path = startingPath(std::min(crowd.count, 10'000), size * crowd.spacing);
        }
    });
}

void PlacementForm::askForList(const QString& title, void (PlacementForm::*take)(const Path&)) {
    const QString file = QFileDialog::getOpenFileName(this, title, {}, tr("Lists (*.csv *.tsv *.txt);;All files (*)"));
    if (!file.isEmpty()) {
        (this->*take)(absolutePath(toPath(file)));
    }
}

void PlacementForm::addGround() {
    auto* field = new QPushButton;
    addField(tr("Ground"), tr("A mesh for the crowd to stand on, such as a terrain"), field);
    field->setMenu(new QMenu(field));
    field->menu()->addAction(tr("From a &file…"), this, [this] {
        const QString filter = tr("Meshes and projects (%1 *.rigkiln);;All files (*)").arg(rigPatterns());
        if (const QString file = QFileDialog::getOpenFileName(this, tr("Choose the ground"), {}, filter);
            !file.isEmpty()) {
            setGround(toText(absolutePath(toPath(file))));
        }
    });
    for (const Sample& sample : scenerySamples()) {
        field->menu()->addAction(tr("Sample: %1").arg(sample.title), this,
                                 [this, &sample] { setGround(std::string(sample.source)); });
    }
    field->menu()->addAction(tr("&None"), this, [this] { setGround({}); });
    whenRefreshed([this, field] { field->setText(fileTitle(document().scene().crowd.ground, tr("None"))); });
}

void PlacementForm::setGround(const std::string& source) {
    document().edit(tr("Change ground"), [&](Scene& scene) {
        CrowdSettings& crowd = scene.crowd;
        crowd.shown |= !source.empty();
        if (source.empty() && crowd.placement == Placement::Surface) {
            crowd.placement = Placement::Scatter;
        } else if (!source.empty() && crowd.ground.empty() && crowd.placement <= Placement::Scatter) {
            crowd.placement = Placement::Surface;
        }
        crowd.ground = source;
    });
}

void PlacementForm::addPath() {
    showFor(addText(
                tr("Path points"),
                tr("The points of the path in metres, as in 0, 0; 10, 0; 10, 20. Each is X, Z or X, Y, Z. Repeat the "
                   "first point at the end to close the path."),
                {}, [](const Scene& scene) { return pointsText(scene.crowd.path); },
                [](Scene& scene, const std::string& text) {
                    return parsePoints(text).transform([&](const auto& points) { scene.crowd.path = points; });
                }),
            Placement::AlongPath);
    auto* load = new QPushButton(tr("Load…"));
    addField(tr("From CSV"), tr("Load the path's points from a CSV file with the columns x, y and z"), load);
    connect(load, &QPushButton::clicked, this, [this] { askForList(tr("Load a path"), &PlacementForm::loadPath); });
    showFor(load, Placement::AlongPath);
    QDoubleSpinBox* lanes =
        addNumber(tr("Lanes"), tr("How many characters walk side by side along the path"), {0, CrowdSettings::maxLanes},
                  tie<double>([](auto& scene) -> auto& { return scene.crowd.lanes; }));
    lanes->setSpecialValueText(tr("As needed"));
    showFor(lanes, Placement::AlongPath);
}

void PlacementForm::loadPath(const Path& file) {
    if (const Result<std::vector<glm::vec3>> points = readPath(file)) {
        document().edit(tr("Load path"), [&](Scene& scene) { scene.crowd.path = *points; });
    } else {
        Q_EMIT document().failed(QString::fromStdString(points.error().message));
    }
}

void PlacementForm::addFormation() {
    showFor(addChoice(tr("Formation"), tr("The shape of each formation"),
                      {{Formation::Block, tr("Block")},
                       {Formation::Wedge, tr("Wedge")},
                       {Formation::Square, tr("Hollow square")},
                       {Formation::Circle, tr("Circle")}},
                      tie<Formation>([](auto& scene) -> auto& { return scene.crowd.formation; })),
            Placement::Formation);
    showFor(addNumber(tr("Formation size"), tr("The number of characters in each formation"),
                      {1, CrowdSettings::maxPlaced, 10},
                      tie<double>([](auto& scene) -> auto& { return scene.crowd.formationSize; })),
            Placement::Formation);
    QDoubleSpinBox* files =
        addNumber(tr("Block width"), tr("How many characters stand side by side in each row of a block"),
                  {0, CrowdSettings::maxPlaced}, tie<double>([](auto& scene) -> auto& { return scene.crowd.files; }));
    files->setSpecialValueText(tr("Square"));
    showWhile(files, [](const Scene& scene) {
        return scene.crowd.placement == Placement::Formation && scene.crowd.formation == Formation::Block;
    });
}

void PlacementForm::addPositions() {
    auto* field = new QPushButton;
    addField(tr("CSV file"),
             tr("A file with a row for each character. It needs the columns x, y and z, and may have heading, scale, "
                "group, clip, colour and phase."),
             field);
    connect(field, &QPushButton::clicked, this,
            [this] { askForList(tr("Place the crowd from a list"), &PlacementForm::setPositions); });
    whenRefreshed([this, field] { field->setText(fileTitle(document().scene().crowd.positions, tr("Choose…"))); });
    showFor(field, Placement::List);
}

void PlacementForm::setPositions(const Path& file) {
    document().edit(tr("Change list"), [&](Scene& scene) {
        scene.crowd.shown = true;
        scene.crowd.placement = Placement::List;
        scene.crowd.positions = toText(file);
    });
}

void PlacementForm::addFocus() {
    const auto get = [](const Scene& scene) { return scene.crowd.focus ? pointsText({&*scene.crowd.focus, 1}) : ""; };
    const auto set = [](Scene& scene, const std::string& text) -> Result<> {
        RK_TRY(points, parsePoints(text));
        if (points.size() > 1) {
            return fail("the crowd can face only one point; give it as X, Y, Z");
        }
        scene.crowd.focus = points.empty() ? std::nullopt : std::optional(points[0]);
        return {};
    };
    showWhile(addText(tr("Face towards"), tr("A point that all the characters turn to face, as X, Y, Z in metres"),
                      tr("None"), get, set),
              [](const Scene& scene) { return scene.crowd.behaviour != Behaviour::Walk; });
}

} // namespace rigkiln
