#include "ui/panels/bake_results.h"

#include "core/assets/image/thumbnail.h"
#include "core/baking/files/stored_bake.h"
#include "core/base/text.h"
#include "ui/widgets/sentence.h"
#include "ui/widgets/table.h"
#include "ui/widgets/theme.h"

#include <QListWidget>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace rigkiln {

namespace {

constexpr int thumbnailSide = 128;
constexpr std::size_t maxThumbnails = 12;

struct Thumbnail {
    QImage image;
    QString label;
    QString tip;
};

Result<std::vector<Thumbnail>> makeThumbnails(const Path& folder, const Manifest& manifest, const Progress& progress) {
    const VatDescriptor& descriptor = manifest.descriptor;
    std::vector<Thumbnail> made;
    for (std::size_t page = 0; page < descriptor.pages.size() && made.size() < maxThumbnails && progress(0); ++page) {
        for (int stream = 0; stream < descriptor.streamCount; stream += descriptor.packed && stream == 0 ? 2 : 1) {
            const FileRecord& file = manifest.pages[page].textures[stream];
            RK_TRY(image, thumbnailOf(folder / toPath(file.name), thumbnailSide));
            made.push_back({image,
                            QString("%1\n%2 × %3")
                                .arg(descriptor.streamName(stream))
                                .arg(descriptor.layout.width)
                                .arg(descriptor.pages[page].height),
                            QString("%1, %2").arg(file.name, byteSize(file.bytes))});
        }
    }
    return made;
}

} // namespace

BakeResults::BakeResults(Document& document)
    : document_(document), clips_(makeTable({tr("Clip"), tr("Plays"), tr("Max error"), tr("RMS error")})),
      textures_(new QListWidget) {
    clips_->setAccessibleName(tr("Measured errors"));
    clips_->setToolTip(
        wrappedTip(tr("How far the baked vertices are from the rig's, measured on and between frames. The max error is "
                      "that of the worst vertex at its worst moment, and the RMS error is the average (root mean "
                      "square) over all vertices and the whole clip. Click a clip to see its worst moment.")));
    textures_->setAccessibleName(tr("Textures"));
    textures_->setViewMode(QListView::IconMode);
    textures_->setMovement(QListView::Static);
    textures_->setWrapping(false);
    textures_->setIconSize({thumbnailSide, thumbnailSide});
    textures_->setSelectionMode(QAbstractItemView::NoSelection);
    textures_->setFixedHeight(thumbnailSide + 4 * fontMetrics().height());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(clips_);
    layout->addWidget(textures_);
    layout->addStretch();
    clear();

    whenChosen(*clips_, [this](const QTreeWidgetItem& item) {
        if (!item.isDisabled()) {
            showWorst(item.text(0), item.data(0, Qt::UserRole).toDouble());
        }
    });
    connect(&document, &Document::opened, this, &BakeResults::showOpenedBake);
}

void BakeResults::clear() {
    loading_.discard();
    clips_->hide();
    textures_->hide();
}

void BakeResults::showOpenedBake() {
    clear();
    if (document_.loaded()->asset().vat) {
        loading_.run([file = toPath(document_.scene().source)](const Progress&) { return StoredBake::open(file); },
                     [this](const Result<StoredBake>& bake) {
                         if (bake) {
                             showBake(bake->folder, bake->manifest);
                         }
                     });
    }
}

void BakeResults::showBake(const Path& folder, const Manifest& manifest) {
    clips_->clear();
    for (std::size_t i = 0; i < manifest.errors.size(); ++i) {
        const ClipError& error = manifest.errors[i];
        const VatClip& clip = manifest.descriptor.clips[i];
        QTreeWidgetItem* row = addRow(*clips_, {clip.name, (clip.loops ? tr("loop") : tr("once")).toStdString(),
                                                millimetres(error.worst), millimetres(error.rms())});
        row->setData(0, Qt::UserRole, error.worstTime);
        if (const float budget = manifest.descriptor.budget.maxError; budget > 0 && error.worst > budget) {
            row->setForeground(2, colours::failed);
            row->setToolTip(2, tr("This is more than the allowed error of %1. Choose Accuracy above, and bake again.")
                                   .arg(millimetres(budget)));
        }
    }
    if (manifest.errors.size() > 1) { // These are the figures that the Check panel gives for each mode.
        const ClipError all = overall(manifest.errors);
        addRow(*clips_, {tr("All clips").toStdString(), "", millimetres(all.worst), millimetres(all.rms())})
            ->setFlags(Qt::NoItemFlags);
    }
    fitRows(*clips_, 6);
    clips_->setVisible(!manifest.errors.empty());
    loading_.run([folder, manifest](const Progress& progress) { return makeThumbnails(folder, manifest, progress); },
                 [this](const Result<std::vector<Thumbnail>>& thumbnails) {
                     textures_->clear();
                     for (const Thumbnail& thumbnail : thumbnails.value_or(std::vector<Thumbnail>())) {
                         (new QListWidgetItem(QPixmap::fromImage(thumbnail.image), thumbnail.label, textures_))
                             ->setToolTip(thumbnail.tip);
                     }
                     textures_->setVisible(textures_->count() > 0);
                 });
}

void BakeResults::showWorst(const QString& clip, double time) {
    const bool hasRig = !document_.loaded()->asset().vat;
    document_.edit(tr("Show the bake's error"), [&](Scene& scene) {
        scene.restPose = clip.toStdString() == restLabel;
        scene.clip = scene.restPose ? scene.clip : clip.toStdString();
        scene.crowd.shown = false;
        scene.display = hasRig && !comparesBake(scene.display) ? ViewMode::BakeError : scene.display;
    });
    document_.goTo(time);
}

} // namespace rigkiln
