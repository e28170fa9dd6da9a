#pragma once

#include "ui/panels/bake_estimate.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/form.h"

#include <atomic>

class QProgressBar;
class QPushButton;

namespace rigkiln {

class BakeResults;
struct LabsExports;
struct WrittenBake;

/// The bake settings, what they will cost, and the bake itself, which runs in the background and can be cancelled.
class BakePanel : public Form {
    Q_OBJECT
public:
    explicit BakePanel(Document& document);

    /// Starts the bake. Asks for a folder first if the scene has none.
    void bake() { start(false); }
    void cancel() { baking_.cancel(); }
    /// The panel works out the bake's size only while it can be seen.
    void setInFront(bool inFront);
    [[nodiscard]] bool isBaking() const { return baking_.isRunning(); }
    /// Whether it is still looking for the last bake of a project that was just opened.
    [[nodiscard]] bool isFindingLastBake() const { return finding_.isRunning(); }

Q_SIGNALS:
    void started();
    /// The user wants to choose the clips or the meshes.
    void clipsWanted();
    void meshesWanted();
    void failed(const QString& message);
    /// A file is in the way, and the user is asked what to do about it.
    void offered(const QString& message, const std::vector<rigkiln::Remedy>& remedies);

private:
    struct Baked;
    struct Found;

    void addFolderRow();
    void addPartsRow();
    void addViewRow();
    void addStartRow();
    bool chooseFolder();
    void showProgress();
    void start(bool replace);
    void finish(const Result<Baked>& baked);
    void findLastBakeOfProject();
    void showLastBake(const Found& found);
    /// `headline` is the first sentence of the note above the results.
    void showWritten(const QString& headline, const WrittenBake& written);
    void finishLabs(const Result<LabsExports>& made);
    void showFindings(QStringList lines, std::span<const Finding> findings);
    void showFailure(const Error& error);
    /// Whether a bake begun now would be the one that was begun last.
    [[nodiscard]] bool isAsStarted() const;
    void showStaleness();

    BakeEstimate estimate_;
    bool inFront_ = false;
    QLabel* outcome_ = nullptr;
    QLabel* stale_ = nullptr;
    Scene started_;                         ///< The scene when the last bake began, or when an earlier one was found.
    std::shared_ptr<const Rig> startedRig_; ///< It is null if the bake that was found is out of date.
    bool showsBake_ = false;                ///< Whether the results shown are those of the last bake begun.
    BakeResults* results_;
    QPushButton* start_ = nullptr;
    QWidget* running_ = nullptr;
    QProgressBar* progress_ = nullptr;
    Job baking_;
    Job finding_;
};

} // namespace rigkiln
