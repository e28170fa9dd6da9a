#pragma once

#include "ui/panels/form.h"

#include <atomic>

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
    void bake();
    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool isBaking() const { return baking_; }

Q_SIGNALS:
    void failed(const QString& message);

private:
    struct Baked;

    void addFolderRow();
    void addButtons();
    bool chooseFolder();
    void showPlan();
    void showShape(const Result<VatShape>& shape);
    void finish(const Result<Baked>& baked);

    QLabel* plan_ = nullptr;
    QLabel* outcome_ = nullptr;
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
