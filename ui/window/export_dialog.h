#pragma once

#include "core/documents/export/export.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace rigkiln {

/// What the user chose to export.
struct ExportRequest {
    ExportSettings settings;
    glm::ivec2 size{1};
    bool transparent = false;
    bool fitsSubject = false; ///< Frames the subject from the view's side, in place of using the view's camera.
};

/// Asks what to export, and where to.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// `initial` gives what the fields start with. `range` is the first and last frame that play loops over, on a
    /// timeline that ends at `lastFrame`.
    ExportDialog(const ExportRequest& initial, std::pair<int, int> range, int lastFrame, QWidget& parent);

    [[nodiscard]] ExportRequest request() const;
    /// Closes the dialog, once the user has agreed to replace any file of the name.
    void accept() override;

private:
    enum class Frames { All, Range, Current };

    void addRow(const QString& label, const QList<QWidget*>& fields);
    void addFileRow(const Path& file);
    void browse();
    /// Enables the fields that apply, and gives the file the format's ending.
    void followChoices();
    [[nodiscard]] ExportFormat format() const;
    [[nodiscard]] Frames frames() const;
    [[nodiscard]] Path file() const;

    Path folder_; ///< The folder that a relative name is taken to be in.
    QFormLayout* rows_;
    QComboBox* format_;
    QLineEdit* file_;
    QSpinBox* width_;
    QSpinBox* height_;
    QComboBox* frames_;
    QSpinBox* first_;
    QSpinBox* last_;
    QSpinBox* step_;
    QCheckBox* turntable_;
    QDoubleSpinBox* turnSeconds_;
    QCheckBox* fit_;
    QCheckBox* transparent_;
};

} // namespace rigkiln
