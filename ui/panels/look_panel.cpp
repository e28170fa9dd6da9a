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
    useNarrowLabels();
    addSky();
    addSun();
    addHeading(tr("Camera"));
    addLookSlider(tr("Exposure"), &Look::exposure, {-4, 4, 0.25, 2, {}});
    addChoice(
        tr("Tone mapping"),
        tr("How bright light is fitted to the screen. Neutral keeps colours true, and Filmic has more contrast and "
           "softer highlights."),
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
    addField(tr("Sky"), tr("The sky that lights the scene. Choose a built-in one, or an HDR panorama of your own."),
             sky);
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
    addLookSlider(tr("Sky light"), &Look::skyStrength, {0, 4, 0.05, 2, "×"});
    addPercentage(tr("Occlusion"), meaningOf(&Look::occlusion), tieLook<double>(&Look::occlusion));
}

void LookPanel::addSun() {
    addHeading(tr("Sun"));
    addLookSlider(tr("Direction"), &Look::sunAzimuth, {-180, 180, 5, 0, "°"});
    addSlider(tr("Height"),
              tr("The sun's angle above the horizon. To move the sun, you can also hold L and drag in the view."),
              {0, 90, 1, 0, "°"},
              {[this](const Scene& scene) {
                   return scene.look.sunElevation.value_or(document().loaded()->sky()->sunElevation);
               },
               [](Scene& scene, double degrees) { scene.look.sunElevation = static_cast<float>(degrees); }});
    addLookSlider(tr("Sunlight"), &Look::sunStrength, {0, 4, 0.05, 2, "×"});
}

void LookPanel::addSurroundings() {
    addHeading(tr("Surroundings"));
    addChoice(tr("Background"),
              tr("What is seen behind the scene. Over a transparent background, the floor shows only its shadows."),
              {{Background::Colour, tr("Colour")},
               {Background::Sky, tr("Sky")},
               {Background::Transparent, tr("Transparent")}},
              tieLook<Background>(&Look::background));
    QWidget* background = addColour(tr("Colour"), &Look::backgroundColour);
    addChoice(tr("Floor"), tr("The floor that is drawn under the character or the crowd"),
              {{Floor::Grid, tr("Grid")},
               {Floor::Plain, tr("Plain")},
               {Floor::Shadows, tr("Shadows only")},
               {Floor::None, tr("None")}},
              tieLook<Floor>(&Look::floor));
    QWidget* floor = addColour(tr("Floor colour"), &Look::floorColour);
    addNumber(tr("Fog distance"), meaningOf(&Look::fog), {0, 1e9, 10, 1, tr("m")}, tieLook<double>(&Look::fog))
        ->setSpecialValueText(tr("None"));
    whenRefreshed([this, background, floor] {
        const Look& look = document().scene().look;
        rows().setRowVisible(background, look.background == Background::Colour);
        rows().setRowVisible(floor, look.floor <= Floor::Plain && look.background != Background::Transparent);
    });
}

void LookPanel::addLookSlider(const QString& label, float Look::* value, const Range& range) {
    const LookNumber& number = *std::ranges::find(lookNumbers, value, &LookNumber::value);
    addSlider(label, meaningOf(value), range, tieLook<double>(value), {{number.minimum, number.maximum}});
}

QWidget* LookPanel::addColour(const QString& label, glm::u8vec3 Look::* colour) {
    auto* button = new QPushButton;
    addField(label, tr("Click to choose a colour"), button);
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
