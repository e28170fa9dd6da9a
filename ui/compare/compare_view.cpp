#include "ui/compare/compare_view.h"

#include "core/documents/library/case_runner.h"
#include "core/documents/library/library_walk.h"
#include "ui/compare/compare_bar.h"
#include "ui/compare/error_strip.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace rigkiln {

namespace {

QString summaryOf(const StageView& view) {
    const FrameVerdict& frame = view.comparison->verdict;
    const StageVerdict* failure = frame.firstFailure();
    QString outcome = frame.covered > 0 ? CompareView::tr("Both sides agree.")
                                        : CompareView::tr("The camera sees nothing to compare.");
    if (std::ranges::contains(frame.stages, Outcome::NotRun, &StageVerdict::outcome)) {
        outcome = CompareView::tr("Some stages could not be compared; the others agree.");
    }
    if (failure != nullptr) {
        outcome = CompareView::tr("The first stage that differs is %1.").arg(frameStages[failure->stage]);
    }
    QString stage = QString::fromUtf8(frameStages[view.stage]);
    stage[0] = stage[0].toUpper();
    return QString("<b>%1</b> %2<br>%3: %4.")
        .arg(outcome, view.cause ? view.cause->text() : "", stage, frame[view.stage].summary);
}

Result<StageView> compareAnew(OpenSides& sides, const FrameRequest& request, StageView view) {
    RK_TRY(comparison, sides.comparer->compare(sides.nearest(request)));
    const std::string at = sides.saved.empty() ? "" : formatted(" at {:.2f} s", comparison->request.time);
    view.comparison = comparison;
    view.cause.reset();
    if (comparison->verdict.firstFailure() != nullptr) {
        RK_TRY(cause, sides.comparer->explain(*comparison));
        view.cause = std::move(cause);
    }
    view.names = {QString::fromStdString(sides.names[0] + at), QString::fromStdString(sides.names[1])};
    return painted(std::move(view));
}

/// Compares each clip in turn, and writes the report.
Result<LibraryReport> reportOnAllClips(const LoadedScene& loaded, OpenSides& sides, const CaseSettings& settings,
                                       LibraryWriter writer, const Progress& progress) {
    LibraryReport report{.runs = {newLibraryRun(settings.blank)}};
    CaptureSource& subject = *sides.sources[1];
    const LibraryWalk walk{.sources = {{loaded.scene().source, settings.blank.asset}},
                           .load = [&](const LibrarySource&) { return loaded; },
                           .allClips = true};
    const auto count = static_cast<float>(loaded.asset().clipLabels.size());
    const Progress overall = [&](float part) {
        return progress((static_cast<float>(report.cases.size()) + part) / count);
    };
    const auto addCase = [&](const LibraryClip& clip) {
        LibraryCase result{
            clip.source.asset, clip.label, {sides.names[1], subject.deviceName(), subject.driverVersion()}};
        const Result<> compared = clip.loaded.and_then([&](const LoadedScene& shown) {
            return CaseRunner(subject, &writer, settings, overall)
                .compare(result, shown, *sides.sources[0], sides.names[0], std::array{requestFor(shown)});
        });
        if (!compared) {
            result.setOutcome(compared.error());
        }
        report.cases.push_back(std::move(result));
        return carryOn(overall);
    };
    RK_CHECK(walk.forEachClip(addCase, overall));
    RK_CHECK(writer.finish(report));
    return report;
}

} // namespace

CompareView::CompareView(Document& document, Playback& playback, Views& views, DeviceOptions options)
    : document_(document), playback_(playback), views_(views), options_(options), bar_(new CompareBar),
      canvas_(new CompareCanvas), summary_(new QLabel), strip_(new ErrorStrip(playback)), scan_(new QPushButton),
      worstFrame_(new QPushButton(tr("Worst frame"))), worstItem_(new QPushButton(tr("Worst spot"))), worker_(options) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar_);
    layout->addWidget(canvas_, 1);
    auto* below = new QGridLayout;
    below->setContentsMargins(8, 6, 8, 6);
    below->setSpacing(6);
    below->addWidget(summary_, 0, 0, 2, 1);
    below->addWidget(scan_, 0, 1);
    below->addWidget(worstFrame_, 0, 2);
    below->addWidget(worstItem_, 1, 1, 1, 2);
    below->setColumnStretch(0, 1);
    layout->addLayout(below);
    layout->addWidget(strip_);
    summary_->setWordWrap(true);
    summary_->setFixedHeight(4 * fontMetrics().lineSpacing() + 4);
    addControls();

    connect(&document, &Document::opened, this, [this] { baseline_.clear(); });
    connect(&document, &Document::loadedChanged, this, &CompareView::startOver);
    connect(&views, &Views::backendChanged, this, &CompareView::startOver);
    connect(&views, &Views::requestChanged, this, &CompareView::refresh);
    connect(canvas_, &CompareCanvas::orbited, &views, &Views::orbit);
}

void CompareView::addControls() {
    scan_->setObjectName("Scan");
    worstFrame_->setObjectName("Worst frame");
    worstItem_->setObjectName("Worst spot");
    scan_->setToolTip(tr("Compare every frame of the timeline"));
    worstFrame_->setToolTip(tr("Go to the scanned frame that differs most, and to its stage"));
    worstItem_->setToolTip(tr("Zoom in on the pixel or vertex of this stage that differs most"));
    connect(scan_, &QPushButton::clicked, this, [this] {
        if (busy_) {
            worker_.cancel();
        } else {
            scan();
        }
    });
    connect(worstFrame_, &QPushButton::clicked, this, &CompareView::goToWorstFrame);
    connect(worstItem_, &QPushButton::clicked, this, &CompareView::goToWorstItem);

    const QString baselines = tr("Baselines (*%1)").arg(baselineExtension);
    connect(bar_, &CompareBar::viewChanged, this, &CompareView::refresh);
    connect(bar_, &CompareBar::subjectChosen, &views_, &Views::setBackend);
    connect(bar_, &CompareBar::referenceChosen, this, [this](Backend backend) { setReference(backend); });
    connect(bar_, &CompareBar::baselineWanted, this, [this, baselines] {
        const QString file = QFileDialog::getOpenFileName(this, tr("Compare against a baseline"), {}, baselines);
        setReference(reference_, file.isEmpty() ? baseline_ : toPath(file));
    });
    bar_->saveMenu().addAction(tr("&Report…"), this, [this] { chooseReportFolder(&CompareView::saveReport); });
    bar_->saveMenu().addAction(tr("Report on &all clips…"), this,
                               [this] { chooseReportFolder(&CompareView::saveReportOfAllClips); });
    bar_->saveMenu().addAction(tr("&Baseline of the tested backend…"), this, [this, baselines] {
        QFileDialog dialog(this, tr("Save a baseline"), {}, baselines);
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(QString::fromUtf8(baselineExtension));
        if (dialog.exec() == QDialog::Accepted) {
            saveBaseline(toPath(dialog.selectedFiles().first()));
        }
    });
}

CompareSetup CompareView::setup() const {
    return {*document_.loaded(), revision_, views_.device().backend(), reference_, baseline_, views_.check()};
}

void CompareView::alignWith(const Ruler& ruler) {
    strip_->alignWith(ruler);
}

FrameRequest CompareView::request() const {
    const PictureSettings& picture = document_.loaded()->scene().picture;
    return {playback_.time(), views_.camera(), picture.size, picture.samples};
}

void CompareView::setReference(Backend backend, const Path& baseline) {
    reference_ = backend;
    baseline_ = baseline;
    startOver();
}

void CompareView::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void CompareView::startOver() {
    ++revision_;
    shown_.reset();
    scanned_.reset();
    worker_.cancel();
    bar_->showSides(views_.device().backend(), reference_, baseline_);
    bar_->showVerdict(nullptr);
    summary_->setText(tr("Comparing…"));
    worstItem_->setEnabled(false);
    showScan();
    refresh();
}

void CompareView::refresh() {
    if (scanned_ && baseline_.empty() && scannedCamera_ != views_.camera()) {
        scanned_.reset();
        showScan();
    }
    stale_ = showing_;
    if (showing_ || !isVisible() || document_.loaded() == nullptr) {
        return;
    }
    showing_ = true;
    if (canvas_->view().comparison == nullptr) {
        canvas_->setMessage(tr("Comparing…"));
    }
    const FrameRequest wanted = request();
    const auto finish = [this, wanted, revision = revision_](const Result<StageView>& view) {
        showing_ = false;
        if (revision == revision_ && view) {
            asked_ = wanted;
            showView(*view);
        } else if (revision == revision_) {
            canvas_->setMessage(QString::fromStdString(view.error().message));
            bar_->showVerdict(nullptr);
            summary_->setText(tr("<b>Not run.</b>"));
        }
        if (stale_) {
            refresh();
        }
    };
    const StageView blank{shown_, bar_->stage(), bar_->mode(), canvas_->view().names, {}, {}, canvas_->view().cause};
    if (shown_ && wanted.time == asked_.time && wanted.camera == asked_.camera) {
        painter_.run([blank](const Progress&) { return Result<StageView>(painted(blank)); }, finish);
    } else {
        worker_.runBrief(
            setup(), [wanted, blank](OpenSides& sides) { return compareAnew(sides, wanted, blank); }, finish);
    }
}

void CompareView::showView(StageView view) {
    shown_ = view.comparison;
    bar_->showVerdict(&shown_->verdict);
    summary_->setText(summaryOf(view));
    worstItem_->setEnabled(shown_->verdict[view.stage].worst.has_value());
    canvas_->setView(std::move(view));
}

template <class Work, class Done>
void CompareView::runLong(const QString& task, Work work, Done done) {
    if (busy_ || document_.loaded() == nullptr) {
        return;
    }
    busy_ = true;
    showScan();
    const auto show = [this, task](float fraction) {
        strip_->setFrames({}, QString("%1 %2%").arg(task).arg(std::lround(100 * fraction)));
    };
    show(0);
    worker_.runLong(
        setup(), std::move(work),
        [this, done = std::move(done)](const auto& result) {
            busy_ = false;
            if (result) {
                done(result);
            } else if (result.error().kind != Error::Kind::Cancelled) {
                Q_EMIT failed(QString::fromStdString(result.error().message));
            }
            showScan();
        },
        show);
}

void CompareView::showScan() {
    scan_->setText(busy_ ? tr("Cancel") : tr("Scan"));
    worstFrame_->setEnabled(scanned_.has_value());
    bar_->saveMenu().setEnabled(!busy_);
    strip_->setFrames(scanned_ ? scanned_->frames : std::vector<FrameVerdict>(),
                      tr("Press Scan to compare every frame, and see each one's error here"));
}

void CompareView::scan() {
    using Scan = std::pair<CompareRun, std::vector<FrameRequest>>;
    runLong(
        tr("Scanning"),
        [loaded = *document_.loaded(), camera = views_.camera()](OpenSides& sides,
                                                                 const Progress& progress) -> Result<Scan> {
            RK_TRY(requests,
                   sides.saved.empty() ? requestsFor(loaded, {}, camera) : std::vector(std::from_range, sides.saved));
            RK_TRY(run, sides.run(requests, progress));
            return Scan{std::move(run), std::move(requests)};
        },
        [this, revision = revision_, camera = views_.camera()](const Result<Scan>& scan) {
            if (revision == revision_ && camera == views_.camera()) {
                std::tie(scanned_, scannedRequests_) = *scan;
                scannedCamera_ = camera;
            }
        });
}

void CompareView::goToWorstFrame() {
    playback_.setPlaying(false);
    playback_.seek(scanned_->worst->request.time);
    bar_->setStage(scanned_->worst->verdict.decisive().stage);
}

void CompareView::goToWorstItem() {
    const StageView& view = canvas_->view();
    if (view.comparison && view.comparison->verdict[view.stage].worst) {
        canvas_->goTo(view.comparison->verdict[view.stage].worst->place.pixel);
    }
}

void CompareView::chooseReportFolder(SaveReport save) {
    if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Save a report in")); !folder.isEmpty()) {
        std::invoke(save, this, toPath(folder), false);
    }
}

void CompareView::offerRemedies(const Error& error, const Path& folder, SaveReport save) {
    std::vector<Remedy> remedies{{tr("Another folder…"), [this, save] { chooseReportFolder(save); }}};
    if (error.kind == Error::Kind::InTheWay) {
        remedies.push_back({tr("Replace"), [this, folder, save] { std::invoke(save, this, folder, true); }});
    }
    Q_EMIT offered(QString::fromStdString(error.message + '.'), remedies);
}

WritePolicy CompareView::writePolicy(bool replace) const {
    WritePolicy policy{document_.loaded()->inputs(), replace};
    policy.inputs.add(document_.file());
    return policy;
}

CompareReport CompareView::blankReport() const {
    const Scene& scene = document_.loaded()->scene();
    return {.scene = scene,
            .injected = std::string(options_.fault ? faultNames[*options_.fault] : ""),
            .baseline = baseline_,
            .replayFlags = flagsFor(options_),
            .info = RunInfo::now(),
            .asset = assetNameOf(scene.source)};
}

void CompareView::saveReportOfAllClips(const Path& folder, bool replace) {
    if (!baseline_.empty() || document_.loaded()->asset().clipLabels.empty()) {
        Q_EMIT failed(baseline_.empty() ? tr("This model has no clips.")
                                        : tr("A baseline holds one clip. Choose a backend as the reference."));
        return;
    }
    const Result<LibraryWriter> writer = LibraryWriter::begin(folder, {}, writePolicy(replace));
    if (!writer) {
        offerRemedies(writer.error(), folder, &CompareView::saveReportOfAllClips);
        return;
    }
    // The job gives the writer up, since its lock on the folder must end with the work.
    runLong(
        tr("Comparing all clips"),
        [loaded = *document_.loaded(), settings = CaseSettings{blankReport(), stagesTurnedOff(options_)},
         held = std::make_shared<LibraryWriter>(*writer)](OpenSides& sides, const Progress& progress) {
            return reportOnAllClips(loaded, sides, settings, std::move(*held), progress);
        },
        [this, folder](const Result<LibraryReport>& report) {
            Q_EMIT saved(tr("%1. Saved %2").arg(report->tally(), toQString(folder / "index.html")));
        });
}

void CompareView::saveReport(const Path& folder, bool replace) {
    const WritePolicy policy = writePolicy(replace);
    const std::string backend(backendNames[views_.device().backend()]);
    if (const Result<> claimed = claimReport(document_.loaded()->scene(), {&backend, 1}, folder, policy); !claimed) {
        offerRemedies(claimed.error(), folder, &CompareView::saveReport);
        return;
    }
    runLong(
        tr("Saving"),
        [blank = blankReport(), turnedOff = stagesTurnedOff(options_), folder, policy, scanned = scanned_,
         wanted = request()](OpenSides& sides, const Progress& progress) -> Result<QJsonObject> {
            RK_TRY(run, scanned ? *scanned : sides.run(std::array{sides.nearest(wanted)}, progress));
            run.turnedOff.append_range(turnedOff);
            CompareReport report = blank;
            report.runs = {std::move(run)};
            return writeReport(report, folder, policy);
        },
        [this, folder](const Result<QJsonObject>&) {
            Q_EMIT saved(tr("Saved %1").arg(toQString(folder / "index.html")));
        });
}

void CompareView::saveBaseline(const Path& file) {
    runLong(
        tr("Saving"),
        [file, fault = options_.fault ? formatted(" with {}", faultNames[*options_.fault]) : "",
         loaded = *document_.loaded(),
         requests = scanned_ ? scannedRequests_ : std::vector{request()}](OpenSides& sides, const Progress& progress) {
            return rigkiln::saveBaseline(file, loaded, requests, *sides.sources[1], sides.names[1] + fault, progress);
        },
        [this, file](const Result<>&) { Q_EMIT saved(tr("Saved %1").arg(toQString(file))); });
}

} // namespace rigkiln
