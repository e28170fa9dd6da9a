#include "ui/panels/bone_map_dialog.h"

#include "core/assets/formats/import.h"
#include "core/assets/retarget/retarget.h"
#include "core/base/reject.h"
#include "ui/widgets/sentence.h"
#include "ui/widgets/table.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QTimer>
#include <QTreeWidget>

#include <algorithm>
#include <ranges>

namespace rigkiln {

namespace {

Result<std::shared_ptr<const Rig>> readFirstClipFile(const Path& path, const Path& rigFile, const Progress& progress) {
    const CancelScope scope(progress);
    std::vector<Path> files = isFolder(path) ? listFolder(path, true).files : std::vector<Path>();
    std::erase_if(files, [&](const Path& file) { return file == rigFile || !isAnimatedRigFile(file); });
    RK_TRY(donor, importRigOrClips(files.empty() ? path : files[0]));
    if (donor.clips.empty()) {
        return fail("{}: it holds no clip", toText(path));
    }
    return std::make_shared<const Rig>(std::move(donor));
}

SkeletonView::Content contentOf(std::shared_ptr<const Rig> rig, const NeutralSkeleton& skeleton, Clip clip,
                                std::vector<bool> isPaired) {
    SkeletonView::Content content{std::move(rig), std::move(clip), {}, std::move(isPaired)};
    for (int node = 0; node < skeleton.size(); ++node) {
        if (skeleton.isBone(node)) {
            content.joints.push_back(node);
        }
    }
    return content;
}

} // namespace

void BoneMapDialog::openFor(Document& document, const Path& file, QWidget& parent) {
    auto* dialog = new BoneMapDialog(document, absolutePath(file), parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

BoneMapDialog::BoneMapDialog(Document& document, const Path& file, QWidget& parent)
    : QDialog(&parent), document_(document), file_(file), rig_(document.loaded()->asset().rig),
      map_(document.scene().boneMapOf(file)), donorView_(new SkeletonView(toQString(file.filename()))),
      rigView_(new SkeletonView(QString::fromStdString(rig_->name))),
      table_(makeTable({tr("Joint of your rig"), tr("Driven by")})), clips_(new QComboBox),
      pause_(new QPushButton(tr("Pause"))), status_(new QLabel(tr("Reading…"))) {
    setWindowTitle(tr("Bone map of %1").arg(toQString(file.filename())));
    status_->setTextFormat(Qt::PlainText);
    status_->setWordWrap(true);
    table_->setMinimumWidth(320);
    table_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
    clips_->setMinimumWidth(220);
    clips_->setAccessibleName(tr("Clip"));
    auto* hint = new QLabel(tr("To pair two joints, click one on your rig (right), and then the joint of the clip's "
                               "skeleton (left) that should drive it. Drag to turn both views."));
    hint->setObjectName("note");
    auto* views = new QHBoxLayout;
    views->addWidget(donorView_, 1);
    views->addWidget(rigView_, 1);
    views->addWidget(table_);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(hint);
    layout->addLayout(views, 1);
    layout->addWidget(status_);
    layout->addLayout(makeButtons());
    resize(1150, 620);
    connectViews();
    startClock();
    readDonor();
}

QLayout* BoneMapDialog::makeButtons() {
    auto* row = new QHBoxLayout;
    row->addWidget(clips_);
    row->addWidget(pause_);
    pause_->setCheckable(true);
    pause_->setAutoDefault(false);
    const auto add = [&](const QString& title, const QString& tip, const std::function<void()>& act) {
        auto* button = new QPushButton(title);
        button->setToolTip(tip);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, act);
        row->addWidget(button);
    };
    add(tr("Unpair"), tr("Take no animation for the selected joint, so that it only follows its parent"),
        [this] { driveSelectedBy(-1); });
    add(tr("Reset"), tr("Forget your changes, and pair all joints automatically"), [this] { setMap({}); });
    add(tr("Load…"), tr("Load the pairs of joints from a bone map file"), [this] { loadMap(); });
    add(tr("Save…"),
        tr("Save these pairs of joints as a file, for another project or for --bone-map on the command line"),
        [this] { saveMap(); });
    auto* ends = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(ends, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(ends, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, &BoneMapDialog::store);
    row->addWidget(ends, 1);
    return row;
}

void BoneMapDialog::connectViews() {
    connect(rigView_, &SkeletonView::clicked, this, &BoneMapDialog::select);
    connect(donorView_, &SkeletonView::clicked, this, &BoneMapDialog::driveSelectedBy);
    for (const SkeletonView* view : {donorView_, rigView_}) {
        connect(view, &SkeletonView::turned, donorView_, &SkeletonView::setYaw);
        connect(view, &SkeletonView::turned, rigView_, &SkeletonView::setYaw);
    }
    connect(table_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* row) {
        if (row != nullptr) {
            select(preview_.rig.joints[table_->indexOfTopLevelItem(row)]);
        }
    });
    connect(clips_, &QComboBox::activated, this, [this] { setMap(map_); });
}

/// The clips stand still while the pointer is over the donor with a joint selected, so that its joints can be hit.
void BoneMapDialog::startClock() {
    constexpr int milliseconds = 25;
    auto* clock = new QTimer(this);
    connect(clock, &QTimer::timeout, this, [this, time = 0.0f]() mutable {
        if (!pause_->isChecked() && !(selected_ >= 0 && donorView_->underMouse())) {
            time = std::fmod(time + milliseconds / 1000.0f, std::max(preview_.donor.clip.duration, 1e-3f));
            donorView_->setTime(time);
            rigView_->setTime(time);
        }
    });
    clock->start(milliseconds);
}

void BoneMapDialog::readDonor() {
    job_.run(std::bind_front(readFirstClipFile, file_, toPath(document_.scene().source)),
             [this](const Result<std::shared_ptr<const Rig>>& donor) {
                 if (!donor) {
                     showError(donor.error());
                     return;
                 }
                 donor_ = *donor;
                 for (const std::string& label : clipLabels(donor_->clips)) {
                     clips_->addItem(QString::fromStdString(label));
                 }
                 setMap(map_);
             });
}

Result<BoneMapDialog::Preview> BoneMapDialog::makePreview(const std::shared_ptr<const Rig>& rig,
                                                          const std::shared_ptr<const Rig>& donor, const BoneMap& map,
                                                          int clip) {
    RK_TRY(match, matchSkeletons(*rig, *donor, map));
    const auto flagsOf = [](std::span<const int> counterparts) {
        return std::vector<bool>(std::from_range,
                                 counterparts | std::views::transform([](int node) { return node >= 0; }));
    };
    const Clip& played = donor->clips[clip];
    Preview preview{contentOf(donor, match.donor, played, flagsOf(match.targets())),
                    contentOf(rig, match.rig, {played.name, played.duration, Retargeter(match).channelsOf(played)},
                              flagsOf(match.sources)),
                    match.sources,
                    match.asBoneMap(),
                    match.summary(),
                    match.doubts};
    if (match.isHumanoid) {
        preview.donor.orientation = match.donorBody().orientationIn(match.donor);
        preview.rig.orientation = match.body.orientationIn(match.rig);
    }
    return preview;
}

void BoneMapDialog::setMap(const BoneMap& map) {
    if (!donor_) {
        return;
    }
    const auto work = [rig = rig_, donor = donor_, map, clip = clips_->currentIndex()](const Progress&) {
        return makePreview(rig, donor, map, clip);
    };
    job_.run(work, [this, earlier = std::exchange(map_, map)](const Result<Preview>& preview) {
        if (preview) {
            showPreview(*preview);
        } else {
            map_ = earlier;
            showError(preview.error());
        }
    });
}

void BoneMapDialog::showPreview(const Preview& preview) {
    preview_ = preview;
    donorView_->setContent(preview.donor);
    rigView_->setContent(preview.rig);
    const std::vector<std::string> labels = rig_->nodeLabels();
    for (int row = 0; const int node : preview.rig.joints) {
        QTreeWidgetItem* item =
            row < table_->topLevelItemCount() ? table_->topLevelItem(row) : addRow(*table_, {labels[node], ""});
        item->setText(1, QString::fromStdString(preview.wholeMap.at(labels[node])));
        QFont font = item->font(1);
        font.setBold(map_.contains(labels[node]));
        item->setFont(1, font);
        ++row;
    }
    std::string text = preview.summary + '.';
    for (const std::string& doubt : preview.doubts) {
        text += formatted(" Check the pairs, because {}.", doubt);
    }
    status_->setText(QString::fromStdString(text));
    select(selected_);
}

void BoneMapDialog::showError(const Error& error) {
    status_->setText(asSentence(QString::fromStdString(error.message)));
}

void BoneMapDialog::select(int node) {
    selected_ = node;
    rigView_->setSelected(node);
    donorView_->setSelected(node < 0 ? -1 : preview_.sources[node]);
    table_->setCurrentItem(table_->topLevelItem(
        static_cast<int>(std::ranges::find(preview_.rig.joints, node) - preview_.rig.joints.begin())));
}

void BoneMapDialog::driveSelectedBy(int source) {
    if (selected_ >= 0) {
        BoneMap map = map_;
        map[rig_->nodeLabels()[selected_]] = source < 0 ? "" : donor_->nodeLabels()[source];
        setMap(map);
    }
}

void BoneMapDialog::loadMap() {
    const QString file = QFileDialog::getOpenFileName(this, tr("Load a bone map"), toQString(file_.parent_path()),
                                                      tr("Bone maps (*.json)"));
    if (const Result<BoneMap> map = file.isEmpty() ? map_ : readBoneMapFile(toPath(file))) {
        setMap(*map);
    } else {
        showError(map.error());
    }
}

void BoneMapDialog::saveMap() {
    const Path offered = Path(file_).replace_extension().concat("_bones.json");
    const Path file = toPath(
        QFileDialog::getSaveFileName(this, tr("Save the bone map"), toQString(offered), tr("Bone maps (*.json)")));
    const auto write = [&] { return writeBoneMapFile(preview_.wholeMap, file); };
    if (const Result<> saved =
            file.empty() ? Result<>() : document_.loaded()->inputs().checkNotAmong(file).and_then(write);
        !saved) {
        showError(saved.error());
    }
}

void BoneMapDialog::store() {
    document_.editImport(tr("Change the bone map"), [this](Scene& scene) {
        if (!std::ranges::contains(scene.animations, file_)) {
            scene.animations.append_range(document_.loaded()->asset().foundAnimations);
            scene.animations.push_back(file_);
        }
        scene.boneMaps[file_] = map_;
        std::erase_if(scene.boneMaps, [](const auto& entry) { return entry.second.empty(); });
    });
}

} // namespace rigkiln
