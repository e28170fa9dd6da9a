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

    void addFolderRow();
    void addPartsRow();
    void addViewRow();
    void addStartRow();
    bool chooseFolder();
    void showProgress();
    void start(bool replace);
    void finish(const Result<Baked>& baked);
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
    Scene started_; ///< The scene when the last bake began.
    std::shared_ptr<const Rig> startedRig_;
    bool showsBake_ = false; ///< Whether the results shown are those of the last bake begun.
    BakeResults* results_;
    QPushButton* start_ = nullptr;
    QWidget* running_ = nullptr;
    QProgressBar* progress_ = nullptr;
    Job baking_;
};

} // namespace rigkiln
