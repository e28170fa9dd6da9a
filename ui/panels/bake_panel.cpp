#include "ui/panels/bake_panel.h"

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/export/vat_files.h"
#include "core/scene/edits.h"
#include "core/vat/plan.h"
#include "ui/theme.h"

#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>

namespace rigkiln {

struct BakePanel::Baked {
    std::shared_ptr<const Rig> rig;
    ClothScene cloth;
    WrittenBake written;
    double seconds = 0;
    Result<std::shared_ptr<const Vat>> vat; ///< Read back from the files.
};

BakePanel::BakePanel(Document& document) : Form(document) {
    addNumber(tr("Rate"), tr("Frames a second. Each clip gets a little more, so that its frames lie evenly."),
              {0.01, BakeSettings::mostFps, 1, 2, tr("fps")},
              tie<double>([](auto& scene) -> auto& { return scene.bake.fps; }));
    addChoice(tr("Format"), tr("Half floats are good to half a millimetre where a vertex moves under two metres"),
              {tr("EXR, half float"), tr("EXR, full float")},
              tie<int>([](auto& scene) -> auto& { return scene.bake.format; }));
    addNumber(tr("Largest size"), tr("Texels across or down one texture; more frames go onto further pages"),
              {BakeSettings::smallestSize, BakeSettings::largestSize, 1024, 0, tr("texels")},
              tie<double>([](auto& scene) -> auto& { return scene.bake.maxSize; }));
    addChoice(tr("Tangents"), tr("A third texture, which an engine needs for normal maps"),
              {tr("With normal maps"), tr("Always"), tr("Never")},
              tie<int>([](auto& scene) -> auto& { return scene.bake.tangents; }));
    addFolderRow();
    plan_ = addNote();
    addButtons();
    outcome_ = addNote();
    whenRefreshed([this] { showPlan(); });
    connect(&document, &Document::opened, outcome_, &QLabel::clear);
}

BakePanel::~BakePanel() {
    cancel();
}

void BakePanel::addFolderRow() {
    auto* folder = new QLineEdit;
    folder->setPlaceholderText(tr("Asked when you bake"));
    connect(folder->addAction(icon("open"), QLineEdit::TrailingPosition), &QAction::triggered, this,
            &BakePanel::chooseFolder);
    addField(tr("Folder"), tr("Where the textures, the mesh and the manifest go"), folder);
    connect(folder, &QLineEdit::editingFinished, this, [this, folder] {
        QString text = folder->text().trimmed();
        text = text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text;
        document().edit(tr("Change folder"),
                        [&](Scene& scene) { scene.bakeFolder = text.isEmpty() ? Path() : absolutePath(toPath(text)); });
    });
    connect(&document(), &Document::sceneChanged, this,
            [this, folder] { folder->setText(QDir::toNativeSeparators(toQString(document().scene().bakeFolder))); });
}

void BakePanel::addButtons() {
    start_ = new QPushButton(tr("Bake"));
    start_->setObjectName("primary");
    start_->setToolTip(tr("Write the ticked clips, then play them as a crowd (Ctrl+B)"));
    connect(start_, &QPushButton::clicked, this, &BakePanel::bake);
    auto* stop = new QPushButton(tr("Cancel"));
    connect(stop, &QPushButton::clicked, this, &BakePanel::cancel);
    progress_ = new QProgressBar;
    running_ = new QWidget;
    auto* layout = new QHBoxLayout(running_);
    layout->setContentsMargins({});
    layout->addWidget(progress_, 1);
    layout->addWidget(stop);
    rows().addRow(start_);
    rows().addRow(running_);
    rows().setRowVisible(running_, false);
}

bool BakePanel::chooseFolder() {
    const Scene& scene = document().scene();
    const Path start =
        scene.bakeFolder.empty() && !scene.isSample() ? toPath(scene.source).parent_path() : scene.bakeFolder;
    const QString chosen = QFileDialog::getExistingDirectory(this, tr("Bake into"), toQString(start));
    if (!chosen.isEmpty()) {
        document().edit(tr("Change folder"), [&](Scene& edited) { edited.bakeFolder = toPath(chosen); });
    }
    return !chosen.isEmpty();
}

void BakePanel::showPlan() {
    const Asset& asset = document().stage()->asset();
    const Result<BakePlan> plan = asset.vat
                                      ? fail("This is a bake. Open its rig to bake again.")
                                      : planBake(*asset.rig, document().scene().bake, document().stage()->cloth());
    setEnabled(!asset.vat);
    start_->setEnabled(plan.has_value());
    rows().setRowVisible(start_, !baking_);
    rows().setRowVisible(running_, baking_);
    if (!plan) {
        plan_->setText(QString::fromStdString(plan.error().message));
        return;
    }
    const VatShape& shape = plan->shape;
    const int height = std::ranges::max(shape.pages, {}, &FrameRange::count).count * shape.layout.rowsPerFrame;
    plan_->setText(tr("%1, %2\n%3 of %4%5 × %6 texels\n%7 of texture memory")
                       .arg(counted(std::ssize(shape.clips), "clip"), counted(shape.frameCount(), "frame"),
                            counted(std::ssize(shape.pages), "page"), shape.pages.size() > 1 ? tr("up to ") : QString(),
                            std::to_string(shape.layout.width), std::to_string(height), byteSize(shape.deviceBytes())));
}

void BakePanel::bake() {
    setFocus(); // Ends any typing, so that it counts.
    if (baking_ || document().stage() == nullptr || !start_->isEnabled() ||
        (document().scene().bakeFolder.empty() && !chooseFolder())) {
        return;
    }
    baking_ = true;
    cancelled_ = false;
    progress_->setValue(0);
    outcome_->clear();
    showPlan();
    const Progress progress = [this](float done) {
        background_.post([this, done] { progress_->setValue(static_cast<int>(100 * done)); });
        return !cancelled_;
    };
    background_.run(
        [shown = *document().stage(), scene = document().scene(), progress]() -> Result<Baked> {
            const Stopwatch clock;
            // The stage may be an edit behind, and must not be baked in place of what the fields say.
            Result<std::shared_ptr<const Rig>> skinned =
                shown.scene().skinning == scene.skinning ? shown.rig() : applySkinning(shown.asset().rig, scene);
            RK_TRY(rig, std::move(skinned));
            RK_TRY(cloth, setUpCloth(rig, scene.cloth));
            RK_TRY(written, bakeToFolder(*rig, scene.bake, scene.bakeFolder, progress, cloth));
            return Baked{rig, scene.cloth, written, clock.seconds(),
                         openVat(written.manifestFile).transform([](Vat vat) {
                             return std::make_shared<const Vat>(std::move(vat));
                         })};
        },
        [this](const Result<Baked>& baked) { finish(baked); });
}

void BakePanel::finish(const Result<Baked>& baked) {
    baking_ = false;
    showPlan();
    if (!baked) {
        const bool asked = baked.error().kind == Error::Kind::Cancelled;
        outcome_->setText(asked ? tr("Cancelled. The folder is as it was.") : tr("Failed. The folder is as it was."));
        if (!asked) {
            Q_EMIT failed(QString::fromStdString(baked.error().message));
        }
        return;
    }
    const Manifest& manifest = baked->written.manifest;
    outcome_->setText(tr("Wrote %1, %2, in %3 s.")
                          .arg(counted(std::ssize(manifest.files()) + 1, "file"), byteSize(manifest.bytes()),
                               std::format("{:.2f}", baked->seconds)));
    if (baked->vat) {
        document().playBake(*baked->vat, baked->rig, baked->cloth);
    } else {
        Q_EMIT failed(QString::fromStdString(baked->vat.error().message));
    }
}

} // namespace rigkiln
