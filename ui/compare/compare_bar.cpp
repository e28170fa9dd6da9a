#include "ui/compare/compare_bar.h"

#include "ui/widgets/theme.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

namespace rigkiln {

namespace {

constexpr Names<FrameStage, 9> stageMeanings{
    {"The positions of the cloth's particles", "The positions of the posed vertices",
     "Which mesh and instance each pixel shows", "Each pixel's distance from the camera",
     "The direction that the surface faces at each pixel", "How far each pixel has moved since the frame before",
     "How much sunlight reaches each pixel", "The light on skin, before it is blurred", "The finished picture"}};

QIcon light(Outcome outcome) {
    constexpr std::array fills{colours::passed, colours::failed, colours::faintText, colours::line};
    QPixmap picture(24, 24);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fills[static_cast<int>(outcome)]);
    // A failure differs in shape too, for those who cannot tell red from green.
    if (outcome == Outcome::Failed) {
        painter.drawPolygon(QPolygon({{12, 0}, {24, 22}, {0, 22}}));
    } else {
        painter.drawEllipse(3, 3, 18, 18);
    }
    painter.end();
    return picture;
}

QComboBox* backendBox(const QString& name, const QString& tip) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(name);
    box->setToolTip(tip);
    for (const Backend backend : deviceBackends()) {
        box->addItem(QString::fromUtf8(backendTitles[backend]), static_cast<int>(backend));
    }
    box->addItem(QString::fromUtf8(backendTitles[Backend::Cpu]), static_cast<int>(Backend::Cpu));
    return box;
}

void addButton(QButtonGroup& group, QHBoxLayout& row, const QString& text, auto value) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setObjectName(text);
    button->setCheckable(true);
    button->setIconSize({10, 10});
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    group.addButton(button, static_cast<int>(value));
    row.addWidget(button);
}

} // namespace

CompareBar::CompareBar()
    : subject_(backendBox(tr("Tested backend"), tr("The graphics API to test. The viewport uses it too"))),
      reference_(backendBox(tr("Reference"),
                            tr("What to compare it with: the CPU, another graphics API, or a saved baseline"))),
      modes_(new QButtonGroup(this)), stages_(new QButtonGroup(this)), save_(new QMenu(this)) {
    auto* rows = new QVBoxLayout(this);
    auto* top = new QHBoxLayout;
    auto* bottom = new QHBoxLayout;
    rows->setContentsMargins(8, 6, 8, 4);
    rows->setSpacing(3);
    rows->addLayout(top);
    rows->addLayout(bottom);

    reference_->addItem(tr("Baseline…"), -1);
    top->addWidget(subject_);
    top->addWidget(new QLabel(tr(" against ")));
    top->addWidget(reference_);
    top->addStretch();
    addButton(*modes_, *top, tr("Side by side"), CompareMode::SideBySide);
    addButton(*modes_, *top, tr("Wipe"), CompareMode::Wipe);
    addButton(*modes_, *top, tr("Flicker"), CompareMode::Flicker);
    addButton(*modes_, *top, tr("Difference"), CompareMode::Difference);
    addButton(*modes_, *top, tr("FLIP"), CompareMode::Flip);
    const std::array tips{
        tr("Show the two pictures next to each other"), tr("Drag a line between the two pictures"),
        tr("Switch between the two pictures twice a second"),
        tr("Red is over the tolerance, and blue within it. Yellow is an edge case, where correct renderers may differ"),
        tr("A map of how plainly the pictures differ to the eye: the brighter, the plainer")};
    for (int i = 0; i < std::ssize(tips); ++i) {
        modes_->buttons()[i]->setToolTip(tips[i]);
    }
    top->addStretch();
    auto* save = new QToolButton;
    save->setText(tr("Save… "));
    save->setMenu(save_);
    save->setPopupMode(QToolButton::InstantPopup);
    top->addWidget(save);
    for (const std::string_view stage : frameStages.words) {
        addButton(*stages_, *bottom, QString::fromUtf8(stage), frameStages.parse(stage, "").value());
    }
    bottom->addStretch();
    modes_->button(0)->setChecked(true);
    setStage(FrameStage::Colour);
    showVerdict(nullptr);

    connect(modes_, &QButtonGroup::idClicked, this, &CompareBar::viewChanged);
    connect(stages_, &QButtonGroup::idClicked, this, &CompareBar::viewChanged);
    connect(subject_, &QComboBox::activated, this,
            [this] { Q_EMIT subjectChosen(static_cast<Backend>(subject_->currentData().toInt())); });
    connect(reference_, &QComboBox::activated, this, [this] {
        const int chosen = reference_->currentData().toInt();
        if (chosen < 0) {
            Q_EMIT baselineWanted();
        } else {
            Q_EMIT referenceChosen(static_cast<Backend>(chosen));
        }
    });
}

FrameStage CompareBar::stage() const {
    return static_cast<FrameStage>(stages_->checkedId());
}

CompareMode CompareBar::mode() const {
    return static_cast<CompareMode>(modes_->checkedId());
}

void CompareBar::setStage(FrameStage stage) {
    stages_->button(static_cast<int>(stage))->click();
}

void CompareBar::showSides(Backend subject, Backend reference, const Path& baseline) {
    subject_->setCurrentIndex(subject_->findData(static_cast<int>(subject)));
    reference_->setCurrentIndex(reference_->findData(baseline.empty() ? static_cast<int>(reference) : -1));
}

void CompareBar::showVerdict(const FrameVerdict* verdict) {
    for (int i = 0; i < stages_->buttons().size(); ++i) {
        const StageVerdict stage = verdict != nullptr ? verdict->stages[i] : StageVerdict();
        const QString words = verdict != nullptr ? QString("%1: %2").arg(outcomes[stage.outcome], stage.summary) : "";
        stages_->button(i)->setIcon(light(stage.outcome));
        stages_->button(i)->setToolTip(
            QString("%1\n%2").arg(stageMeanings[static_cast<FrameStage>(i)], words).trimmed());
        stages_->button(i)->setAccessibleDescription(words);
    }
}

} // namespace rigkiln
