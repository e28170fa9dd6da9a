#include "ui/window/export_dialog.h"

#include "core/documents/export/png_writer.h"
#include "ui/widgets/sentence.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>

namespace rigkiln {
namespace {

template <class Field>
Field* exportField(Field* field, const QString& name, const QString& tip) {
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setToolTip(wrappedTip(tip));
    if constexpr (std::derived_from<Field, QAbstractSpinBox>) {
        field->template findChild<QLineEdit*>()->setTextMargins(5, 0, 0, 0); // Its text then lines up with the others'.
    }
    return field;
}

QSpinBox* exportNumber(const QString& name, const QString& tip, int minimum, int maximum, int value) {
    QSpinBox* field = exportField(new QSpinBox, name, tip);
    field->setRange(minimum, maximum);
    field->setValue(value);
    return field;
}

QCheckBox* exportCheck(const QString& name, const QString& tip, bool checked) {
    QCheckBox* field = exportField(new QCheckBox(name), name, tip);
    field->setChecked(checked);
    return field;
}

/// `name` with the format's extension in place of any other format's, and with digits only if it is numbered.
QString withEnding(QString name, ExportFormat format) {
    static const QRegularExpression extension(R"(\.(png|gif|mp4)$)", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression digits("_#{2,}$");
    name.remove(extension);
    if (format != ExportFormat::Numbered) {
        name.remove(digits);
    } else if (digitsIn(toPath(name)) == 0) {
        name += "_####";
    }
    return name + QString::fromUtf8(exportExtensions[format]);
}

} // namespace

ExportDialog::ExportDialog(const ExportRequest& initial, std::pair<int, int> range, int lastFrame, QWidget& parent)
    : QDialog(&parent), folder_(initial.settings.file.parent_path()), rows_(new QFormLayout(this)),
      format_(exportField(new QComboBox, tr("Format"),
                          tr("The kind of file to write. A video needs ffmpeg to be installed."))),
      file_(exportField(
          new QLineEdit, tr("File"),
          tr("The file to write. For numbered pictures, each # stands for a digit of the frame's number."))),
      width_(exportNumber(tr("Width"), tr("The size of the picture, in pixels"), 1, maxPictureSize, initial.size.x)),
      height_(exportNumber(tr("Height"), tr("The size of the picture, in pixels"), 1, maxPictureSize, initial.size.y)),
      frames_(exportField(new QComboBox, tr("Frames"), tr("Which frames of the timeline to draw"))),
      first_(
          exportNumber(tr("First frame"), tr("The first frame to export, counted from 0"), 0, lastFrame, range.first)),
      last_(exportNumber(tr("Last frame"), tr("The last frame to export"), 0, lastFrame, range.second)),
      step_(exportNumber(tr("Step"),
                         tr("A step of 2 exports every other frame. The result still plays at the same speed."), 1,
                         std::max(lastFrame, 1), 1)),
      turntable_(
          exportCheck(tr("Turntable"), tr("Move the camera once round the scene"), initial.settings.choice.turntable)),
      turnSeconds_(exportField(new QDoubleSpinBox, tr("Turn time"), tr("How long one turn takes"))),
      fit_(exportCheck(tr("Keep everything in frame"),
                       tr("Move the camera back far enough to show the whole character or crowd, from the side that "
                          "the view shows. Otherwise the view's camera is used as it is."),
                       initial.fitsSubject)),
      transparent_(exportCheck(
          tr("Transparent background"),
          tr("Leave the background transparent. A video cannot have transparency, and a GIF's has hard edges."),
          initial.transparent)) {
    setWindowTitle(tr("Export"));
    setMinimumWidth(520);
    format_->addItems({tr("Picture (PNG)"), tr("Numbered pictures (PNG)"), tr("GIF"), tr("Video (MP4)")});
    format_->setCurrentIndex(static_cast<int>(initial.settings.format));
    frames_->addItems({tr("All"), tr("A range"), tr("Only the current one")});
    frames_->setCurrentIndex(static_cast<int>(range == std::pair(0, lastFrame) ? Frames::All : Frames::Range));
    first_->setPrefix(tr("from "));
    last_->setPrefix(tr("to "));
    step_->setPrefix(tr("step "));
    turnSeconds_->setDecimals(1);
    turnSeconds_->setRange(0, 600);
    turnSeconds_->setSuffix(tr(" s per turn"));
    turnSeconds_->setSpecialValueText(tr("About %1 s, in whole loops").arg(usualTurnSeconds));

    addRow(tr("Format"), {format_});
    addFileRow(initial.settings.file);
    addRow(tr("Size"), {width_, new QLabel("×"), height_});
    addRow(tr("Frames"), {frames_});
    addRow({}, {first_, last_, step_});
    addRow(tr("Camera"), {fit_});
    addRow({}, {turntable_, turnSeconds_});
    addRow({}, {transparent_});
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
    buttons->addButton(tr("Export"), QDialogButtonBox::AcceptRole)->setDefault(true);
    rows_->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::followChoices);
    connect(frames_, &QComboBox::currentIndexChanged, this, &ExportDialog::followChoices);
    connect(turntable_, &QCheckBox::toggled, this, &ExportDialog::followChoices);
    connect(first_, &QSpinBox::valueChanged, last_, &QSpinBox::setMinimum);
    last_->setMinimum(range.first);
    followChoices();
}

void ExportDialog::addRow(const QString& label, const QList<QWidget*>& fields) {
    auto* row = new QHBoxLayout;
    for (QWidget* field : fields) {
        row->addWidget(field, field->accessibleName().isEmpty() ? 0 : 1);
    }
    rows_->addRow(label, row);
}

void ExportDialog::addFileRow(const Path& file) {
    auto* choose = new QPushButton(tr("Browse…"));
    choose->setAutoDefault(false);
    connect(choose, &QPushButton::clicked, this, &ExportDialog::browse);
    // A name that is typed with an extension says which format is meant.
    connect(file_, &QLineEdit::editingFinished, this, [this] {
        if (const Result<ExportFormat> named = exportFormatOf(toPath(file_->text()), false);
            named && (format() != ExportFormat::Numbered || *named != ExportFormat::Picture)) {
            format_->setCurrentIndex(static_cast<int>(*named));
        }
    });
    file_->setText(toQString(file));
    addRow(tr("File"), {file_, choose});
}

void ExportDialog::browse() {
    const QString filter =
        QString("%1 (*%2)").arg(format_->currentText().section(" (", 0, 0), exportExtensions[format()]);
    const QString chosen = QFileDialog::getSaveFileName(this, tr("Export"), toQString(file()), filter, nullptr,
                                                        QFileDialog::DontConfirmOverwrite);
    if (!chosen.isEmpty()) {
        file_->setText(withEnding(chosen, format()));
    }
}

void ExportDialog::followChoices() {
    const bool isAnimated = format() != ExportFormat::Picture;
    const bool turns = isAnimated && turntable_->isChecked();
    file_->setText(withEnding(file_->text(), format()));
    frames_->setEnabled(isAnimated);
    turntable_->setEnabled(isAnimated);
    turnSeconds_->setEnabled(turns && frames() != Frames::Range);
    for (QSpinBox* field : {first_, last_, step_}) {
        field->setEnabled(isAnimated && frames() == Frames::Range);
    }
    transparent_->setEnabled(format() != ExportFormat::Video);
}

ExportFormat ExportDialog::format() const {
    return static_cast<ExportFormat>(format_->currentIndex());
}

ExportDialog::Frames ExportDialog::frames() const {
    return static_cast<Frames>(frames_->currentIndex());
}

Path ExportDialog::file() const {
    return folder_ / toPath(withEnding(file_->text(), format()));
}

ExportRequest ExportDialog::request() const {
    FrameChoice choice{.turntable = turntable_->isEnabled() && turntable_->isChecked(),
                       .holdsPose = frames() == Frames::Current};
    if (first_->isEnabled()) {
        choice.frames = FrameSpan{first_->value(), last_->value(), step_->value()};
    } else if (frames_->isEnabled() && frames() == Frames::All && !choice.turntable) {
        choice.frames = FrameSpan();
    }
    if (turnSeconds_->isEnabled() && turnSeconds_->value() > 0) {
        choice.turnSeconds = static_cast<float>(turnSeconds_->value());
    }
    return {{format(), file(), choice},
            {width_->value(), height_->value()},
            transparent_->isEnabled() && transparent_->isChecked(),
            fit_->isChecked()};
}

void ExportDialog::accept() {
    if (toPath(file_->text()).stem().empty()) {
        file_->setFocus();
    } else if (!isFile(file()) ||
               QMessageBox::question(this, tr("Export"),
                                     tr("%1 exists. Replace it?").arg(toQString(file().filename()))) ==
                   QMessageBox::Yes) {
        QDialog::accept();
    }
}

} // namespace rigkiln
