#pragma once

#include "ui/banner.h"
#include "ui/panels/form.h"

#include <atomic>

class QLineEdit;
class QProgressBar;
class QPushButton;

namespace rigkiln {

class BakeResults;

/// The bake settings, what they will cost, and the bake itself, which runs in the background and can be cancelled.
class BakePanel : public Form {
    Q_OBJECT
public:
    explicit BakePanel(Document& document);
    ~BakePanel() override;

    /// Asks for a folder first if the scene has none.
    void bake() { start(false); }
    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool isBaking() const { return baking_; }

Q_SIGNALS:
    void started();
    void failed(const QString& message);
    /// A file is in the way, and the user is asked what to do about it.
    void offered(const QString& message, const std::vector<rigkiln::Remedy>& remedies);

private:
    struct Baked;

    void addFolderRow();
    void addNameRow();
    void addButtons();
    bool chooseFolder();
    void showPlan();
    void showShape(const Result<VatShape>& shape);
    void start(bool replace);
    void finish(const Result<Baked>& baked);
    void showFailure(const Error& error);
    /// Whether a bake begun now would be the one that was begun last.
    [[nodiscard]] bool isAsStarted() const;
    void showStaleness();

    QLabel* plan_ = nullptr;
    QLabel* outcome_ = nullptr;
    QLabel* stale_ = nullptr;
    QLineEdit* name_ = nullptr;
    Scene started_; ///< The scene when the last bake began.
    std::shared_ptr<const Rig> startedRig_;
    bool showsBake_ = false; ///< The results are those of that bake.
    BakeResults* results_;
    QPushButton* start_ = nullptr;
    QWidget* running_ = nullptr;
    QProgressBar* progress_ = nullptr;
    bool baking_ = false;
    std::atomic<bool> cancelled_ = false;
    std::optional<Stage> searched_; ///< Whose budget the plan shows.
    LatestJob search_;
    Background background_;
};

} // namespace rigkiln
