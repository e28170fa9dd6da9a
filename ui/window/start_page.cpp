#include "ui/window/start_page.h"

#include "core/documents/samples/samples.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"
#include "ui/widgets/table.h"
#include "ui/widgets/theme.h"
#include "ui/window/file_actions.h"

#include <QDir>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

namespace rigkiln {

namespace {

constexpr QSize sampleSize(148, 128);

Result<QImage> pictureOf(const Sample& sample, QSize size) {
    RK_TRY(scene, sampleScene(std::string(sample.source)));
    scene.crowd.count = 30;
    scene.crowd.lodError = 0; // Levels of detail take longer to make than they would save.
    scene.time = 0.6;
    RK_TRY(loaded, LoadedScene::build(scene));
    FrameRequest request = requestFor(loaded, {size.width(), size.height()});
    request.samples = 4;
    return ReferenceRenderer().render(makeFrame(loaded, request));
}

QLabel* label(const QString& text, const char* kind) {
    auto* made = new QLabel(text);
    made->setObjectName(kind);
    return made;
}

} // namespace

StartPage::StartPage(FileActions& files) : samples_(new QListWidget), recent_(new QListWidget) {
    samples_->setAccessibleName(tr("Samples"));
    samples_->setViewMode(QListView::IconMode);
    samples_->setMovement(QListView::Static);
    samples_->setIconSize(sampleSize);
    samples_->setGridSize(sampleSize + QSize(14, 2 * fontMetrics().height() + 6));
    samples_->setFixedSize(5 * samples_->gridSize().width() + 24, 2 * samples_->gridSize().height() + 8);
    QPixmap blank(sampleSize);
    blank.fill(colours::well);
    for (const Sample& sample : samples()) {
        (new QListWidgetItem(blank, QString::fromUtf8(sample.title), samples_))
            ->setData(Qt::UserRole, QString::fromUtf8(sample.source));
    }
    recent_->setAccessibleName(tr("Recent files"));
    recent_->setFixedWidth(300);
    recent_->setTextElideMode(Qt::ElideMiddle);
    recent_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (QListWidget* list : {samples_, recent_}) {
        list->setObjectName("start");
        whenChosen(*list, [&files](const QListWidgetItem& item) { files.open({item.data(Qt::UserRole).toString()}); });
    }
    auto* open = new QPushButton(tr("Open a rig, cache, project or bake…"));
    open->setObjectName("first");
    open->setToolTip(tr("glTF, GLB, VRM, FBX, MD5, Collada, Alembic and more (Ctrl+O)"));
    connect(open, &QPushButton::clicked, &files, &FileActions::chooseAndOpen);

    auto* grid = new QGridLayout(this);
    grid->setHorizontalSpacing(28);
    grid->setVerticalSpacing(10);
    grid->addWidget(label("Rigkiln", "title"), 1, 1, 1, 2);
    grid->addWidget(label(tr("Inspect a rig or a simulation, bake it into textures, and see it as a crowd. Drop a file "
                             "here to begin."),
                          "note"),
                    2, 1, 1, 2);
    grid->setRowMinimumHeight(3, 8);
    grid->addWidget(open, 4, 1);
    auto* left = new QVBoxLayout;
    left->addWidget(label(tr("Recent"), "heading"));
    left->addWidget(recent_, 1);
    grid->addLayout(left, 5, 1);
    grid->addWidget(label(tr("Samples"), "heading"), 4, 2);
    grid->addWidget(samples_, 5, 2);
    recent_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    for (const int edge : {0, 6}) {
        grid->setRowStretch(edge, 1);
        grid->setColumnStretch(std::min(edge, 3), 1);
    }
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    recent_->clear();
    for (const QString& file : FileActions::recentFiles()) {
        const QFileInfo info(file);
        auto* item = new QListWidgetItem(
            icon("open"), info.fileName() + QChar::LineSeparator + QDir::toNativeSeparators(info.path()), recent_);
        item->setData(Qt::UserRole, file);
        item->setToolTip("<nobr>" + QDir::toNativeSeparators(file).toHtmlEscaped());
    }
    if (recent_->count() == 0) {
        (new QListWidgetItem(tr("Nothing yet"), recent_))->setFlags(Qt::NoItemFlags);
    }
    drawSample(0);
}

void StartPage::hideEvent(QHideEvent* /*event*/) {
    drawing_.discard();
}

void StartPage::drawSample(int index) {
    if (index < samples_->count()) {
        drawing_.run([index, size = sampleSize *
                                    devicePixelRatio()](const Progress&) { return pictureOf(samples()[index], size); },
                     [this, index](const Result<QImage>& picture) {
                         if (picture) {
                             samples_->item(index)->setIcon(QPixmap::fromImage(*picture));
                         }
                         drawSample(index + 1);
                     });
    }
}

} // namespace rigkiln
