#pragma once

#include "render/renderer/backend.h"
#include "ui/compare/compare_canvas.h"

class QButtonGroup;
class QComboBox;
class QMenu;

namespace rigkiln {

/// The choices above a comparison: who is compared, how it is shown, and which stage, each with a light for its
/// outcome.
class CompareBar : public QWidget {
    Q_OBJECT

public:
    CompareBar();

    [[nodiscard]] FrameStage stage() const;
    [[nodiscard]] CompareMode mode() const;
    [[nodiscard]] QMenu& saveMenu() const { return *save_; }

    void setStage(FrameStage stage);
    /// Shows the two sides. A `baseline` that is not empty replaces the reference backend.
    void showSides(Backend subject, Backend reference, const Path& baseline);
    /// Lights each stage by its outcome. A null verdict puts the lights out.
    void showVerdict(const FrameVerdict* verdict);

Q_SIGNALS:
    void subjectChosen(rigkiln::Backend backend);
    void referenceChosen(rigkiln::Backend backend);
    void baselineWanted();
    /// The user chose another stage or mode.
    void viewChanged();

private:
    QComboBox* subject_;
    QComboBox* reference_;
    QButtonGroup* modes_;
    QButtonGroup* stages_;
    QMenu* save_;
};

} // namespace rigkiln
