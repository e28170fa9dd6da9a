#include "ui/panels/look_panel.h"

#include <QColorDialog>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>

namespace rigkiln {
namespace {

QString meaningOf(float Look::* value) {
    return QString::fromUtf8(std::ranges::find(lookNumbers, value, &LookNumber::value)->meaning);
}

template <class T, class Member>
Form::Tie<T> tieLook(Member Look::* member) {
    return Form::tie<T>([member](auto& scene) -> auto& { return scene.look.*member; });
}

} // namespace

LookPanel::LookPanel(Document& document) : Form(document) {
    addSky();
    addSun();
    addHeading(tr("Camera"));
    addNumber(tr("Exposure"), meaningOf(&Look::exposure), {-16, 16, 0.25, 2, tr("stops")},
              tieLook<double>(&Look::exposure));
    addChoice(
        tr("Tone mapping"), tr("Neutral keeps colours true; filmic has more contrast and softer highlights"),
        {{ToneMapping::Neutral, tr("Neutral")}, {ToneMapping::Filmic, tr("Filmic")}, {ToneMapping::None, tr("None")}},
        tieLook<ToneMapping>(&Look::toneMapping));
    addSurroundings();
}

void LookPanel::addSky() {
    constexpr int fromFile = builtInSkies.words.size();
    const auto chooseFile = [this] {
        const QString file = QFileDialog::getOpenFileName(
            this, tr("Choose a sky"), toQString(document().scene().look.skyFile), tr("HDR panoramas (*.hdr *.exr)"));
        if (!file.isEmpty()) {
            document().edit(tr("Change sky"), [&](Scene& scene) {
                scene.look.skyFile = toPath(file.toStdString());
                scene.look.sunElevation.reset();
            });
        }
        refresh();
    };
    auto* sky = new QComboBox;
    addField(tr("Sky"), tr("The light from all around"), sky);
    connect(sky, &QComboBox::activated, this, [this, chooseFile](int row) {
        if (row > fromFile || (row == fromFile && document().scene().look.skyFile.empty())) {
            chooseFile();
        } else if (row < fromFile) {
            document().edit(tr("Change sky"), [row](Scene& scene) {
                scene.look.sky = static_cast<BuiltInSky>(row);
                scene.look.skyFile.clear();
                scene.look.sunElevation.reset();
            });
        }
    });
    whenRefreshed([this, sky] {
        const Look& look = document().scene().look;
        QStringList titles{tr("Studio"), tr("Day"), tr("Sunset"), tr("Overcast")};
        if (!look.skyFile.empty()) {
            titles << toQString(look.skyFile.filename());
        }
        sky->clear();
        sky->addItems(titles << tr("HDR file…"));
        sky->setCurrentIndex(look.skyFile.empty() ? static_cast<int>(look.sky) : fromFile);
    });
    addRange(tr("Sky light"), &Look::skyStrength, 0, 4);
    addRange(tr("Occlusion"), &Look::occlusion, 0, 1);
}

void LookPanel::addSun() {
    addHeading(tr("Sun"));
    addRange(tr("Direction"), &Look::sunAzimuth, -180, 180);
    constexpr double overhead = 90;
    addSlider(tr("Height"),
              tr("From the horizon to overhead. To move the sun, you can also hold L and drag in the view."),
              {[this](const Scene& scene) {
                   return scene.look.sunElevation.value_or(document().loaded()->sky()->sunElevation) / overhead;
               },
               [](Scene& scene, double value) { scene.look.sunElevation = static_cast<float>(overhead * value); }});
    addRange(tr("Sunlight"), &Look::sunStrength, 0, 4);
}

void LookPanel::addSurroundings() {
    addHeading(tr("Surroundings"));
    addChoice(tr("Background"), tr("Over a transparent background, the floor shows only its shadows"),
              {{Background::Colour, tr("Colour")},
               {Background::Sky, tr("Sky")},
               {Background::Transparent, tr("Transparent")}},
              tieLook<Background>(&Look::background));
    QWidget* background = addColour(tr("Its colour"), &Look::backgroundColour);
    addChoice(tr("Floor"), tr("What lies under the subject"),
              {{Floor::Grid, tr("Grid")},
               {Floor::Plain, tr("Plain")},
               {Floor::Shadows, tr("Shadows only")},
               {Floor::None, tr("None")}},
              tieLook<Floor>(&Look::floor));
    QWidget* floor = addColour(tr("Floor colour"), &Look::floorColour);
    addNumber(tr("Fog"), meaningOf(&Look::fog), {0, 1e9, 10, 1, tr("m")}, tieLook<double>(&Look::fog))
        ->setSpecialValueText(tr("None"));
    whenRefreshed([this, background, floor] {
        const Look& look = document().scene().look;
        rows().setRowVisible(background, look.background == Background::Colour);
        rows().setRowVisible(floor, look.floor <= Floor::Plain && look.background != Background::Transparent);
    });
}

void LookPanel::addRange(const QString& label, float Look::* value, double atStart, double atEnd) {
    addSlider(
        label, meaningOf(value),
        {[=](const Scene& scene) { return (scene.look.*value - atStart) / (atEnd - atStart); },
         [=](Scene& scene, double way) { scene.look.*value = static_cast<float>(std::lerp(atStart, atEnd, way)); }});
}

QWidget* LookPanel::addColour(const QString& label, glm::u8vec3 Look::* colour) {
    auto* button = new QPushButton;
    addField(label, tr("Click to choose another"), button);
    const auto current = [this, colour] {
        return QColor(QString::fromStdString(colourText(document().scene().look.*colour)));
    };
    connect(button, &QPushButton::clicked, this, [this, label, colour, current] {
        if (const QColor chosen = QColorDialog::getColor(current(), this, label); chosen.isValid()) {
            document().edit(tr("Change colour"),
                            [&](Scene& scene) { scene.look.*colour = {chosen.red(), chosen.green(), chosen.blue()}; });
        }
    });
    whenRefreshed([button, current] {
        QPixmap swatch(button->iconSize());
        swatch.fill(current());
        button->setIcon(swatch);
        button->setText(current().name());
    });
    return button;
}

} // namespace rigkiln
