#include "ui/widgets/form.h"

#include "ui/widgets/search_menu.h"
#include "ui/widgets/sentence.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>
#include <QWheelEvent>

namespace rigkiln {
namespace {

/// Takes a point or a comma for the decimals, whatever the locale; Qt would drop the other as a group separator.
class NumberField final : public QDoubleSpinBox {
public:
    explicit NumberField(const Form::Range& range) {
        setDecimals(range.decimals);
        setRange(range.minimum, range.maximum);
        setSingleStep(range.step);
        const bool isSymbol = range.unit.isEmpty() || range.unit == "%" || range.unit == "°" || range.unit == "×";
        setSuffix(isSymbol ? range.unit : ' ' + range.unit);
        setKeyboardTracking(false);
        setLocale(QLocale::c());
        lineEdit()->setTextMargins(5, 0, 0, 0);
        setFocusPolicy(Qt::StrongFocus);
    }

    /// Scrolling a panel must not change the numbers that pass under the mouse.
    void wheelEvent(QWheelEvent* event) override {
        if (hasFocus()) {
            QDoubleSpinBox::wheelEvent(event);
        } else {
            event->ignore();
        }
    }

    QValidator::State validate(QString& text, int& position) const override {
        return QDoubleSpinBox::validate(text.replace(',', '.'), position);
    }
};

/// A combo box whose list has a search field once it is long.
class SearchBox final : public QComboBox {
public:
    void showPopup() override {
        constexpr int longest = 12;
        if (count() <= longest) {
            QComboBox::showPopup();
            return;
        }
        auto* menu = new SearchMenu([this](SearchMenu& own) { list(own); }, this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->setMinimumWidth(width());
        menu->popup(mapToGlobal(rect().bottomLeft()));
    }

private:
    void list(SearchMenu& menu) {
        for (int row = 0; row < count(); ++row) {
            menu.addName(itemText(row), row == currentIndex(), [this, row](bool) {
                setCurrentIndex(row);
                Q_EMIT activated(row);
            });
        }
    }
};
} // namespace

/// Scrolling a panel must not move the sliders that pass under the mouse.
class Slider final : public QSlider {
public:
    Slider() : QSlider(Qt::Horizontal) { setFocusPolicy(Qt::StrongFocus); }

    void wheelEvent(QWheelEvent* event) override { hasFocus() ? QSlider::wheelEvent(event) : event->ignore(); }
};
Form::Form(Document& document) : document_(document), rows_(new QFormLayout(this)) {
    rows_->setContentsMargins(12, 12, 12, 12);
    rows_->setVerticalSpacing(8);
    rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    setEnabled(false);
    connect(&document, &Document::sceneChanged, this, &Form::refresh);
    connect(&document, &Document::loadedChanged, this, &Form::refresh);
}

void Form::refresh() {
    if (document_.loaded() != nullptr) {
        setEnabled(true);
        for (const std::function<void()>& show : refreshers_) {
            show();
        }
    }
}

void Form::addField(const QString& label, const QString& tip, QWidget* field) {
    field->setToolTip(wrappedTip(tip));
    field->setAccessibleName(label);
    field->setObjectName(label);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    rows_->addRow(label, field);
    QWidget* title = rows_->labelForField(field);
    title->setToolTip(field->toolTip());
    title->setMinimumWidth(fontMetrics().averageCharWidth() * labelCharacters_);
}

QDoubleSpinBox* Form::addNumberField(const QString& label, const QString& tip, const Range& range) {
    auto* field = new NumberField(range);
    addField(label, tip, field);
    return field;
}

QDoubleSpinBox* Form::addNumber(const QString& label, const QString& tip, const Range& range, Tie<double> value) {
    QDoubleSpinBox* field = addNumberField(label, tip, range);
    tieNumber(field, label, std::move(value));
    return field;
}

void Form::tieNumber(QDoubleSpinBox* field, const QString& label, Tie<double> value) {
    connect(field, &QDoubleSpinBox::valueChanged, this, [this, label, set = std::move(value.set)](double number) {
        document_.edit(
            tr("Change %1").arg(label.toLower()), [&](Scene& scene) { set(scene, number); },
            Document::Merge::WithSameLabel);
    });
    whenRefreshed([this, field, get = std::move(value.get)] {
        const QSignalBlocker quiet(field);
        // Setting even the same value would wipe what is being typed.
        if (const double number = get(document_.scene());
            field->textFromValue(number) != field->textFromValue(field->value())) {
            field->setValue(number);
        }
    });
}

QWidget* Form::addSlider(const QString& label, const QString& tip, const Range& range, Tie<double> value,
                         std::optional<std::pair<double, double>> typed) {
    auto* row = new QWidget;
    addField(label, tip, row);
    row->setObjectName({}); // The name is that of the two fields within.

    auto* number = new NumberField(range);
    number->setParent(row);
    number->setFixedWidth(fontMetrics().horizontalAdvance("0.00×") + 32);
    if (typed) {
        number->setRange(typed->first, typed->second);
    }
    const double notchesPerUnit = std::pow(10, range.decimals);
    const auto notchOf = [notchesPerUnit](double own) { return static_cast<int>(std::lround(notchesPerUnit * own)); };
    auto* slider = new Slider;
    slider->setRange(notchOf(range.minimum), notchOf(range.maximum));
    slider->setSingleStep(notchOf(range.step));
    slider->setPageStep((slider->maximum() - slider->minimum()) / 10);
    keepArrowKeys(*slider);

    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    for (QWidget* field : std::array<QWidget*, 2>{slider, number}) {
        field->setToolTip(row->toolTip());
        field->setAccessibleName(label);
        field->setObjectName(label);
        layout->addWidget(field);
    }
    connect(slider, &QSlider::valueChanged, number,
            [number, notchesPerUnit](int notch) { number->setValue(notch / notchesPerUnit); });
    tieNumber(number, label, std::move(value));
    whenRefreshed([slider, number, notchOf] {
        const QSignalBlocker quiet(slider);
        slider->setValue(notchOf(number->value()));
    });
    return row;
}

QWidget* Form::addPercentage(const QString& label, const QString& tip, const Tie<double>& fraction) {
    return addSlider(label, tip, {0, 100, 1, 0, "%"},
                     {[get = fraction.get](const Scene& scene) { return 100 * get(scene); },
                      [set = fraction.set](Scene& scene, double percent) { set(scene, percent / 100); }});
}
QComboBox* Form::addComboBox(const QString& label, const QString& tip, const QStringList& titles, Tie<int> row) {
    auto* field = new QComboBox;
    field->addItems(titles);
    addField(label, tip, field);
    connect(field, &QComboBox::activated, this, [this, label, set = std::move(row.set)](int index) {
        document_.edit(tr("Change %1").arg(label.toLower()), [&](Scene& scene) { set(scene, index); });
    });
    whenRefreshed([this, field, get = std::move(row.get)] { field->setCurrentIndex(get(document_.scene())); });
    return field;
}

void Form::addButtons(const QString& label, const QString& tip, const QStringList& titles, const Tie<int>& row) {
    auto* field = new QWidget;
    auto* layout = new QHBoxLayout(field);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    for (int index = 0; index < titles.size(); ++index) {
        auto* button = new QToolButton;
        button->setObjectName("segment");
        button->setText(titles[index]);
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        layout->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, label, index, set = row.set] {
            document_.edit(tr("Change %1").arg(label.toLower()), [&](Scene& scene) { set(scene, index); });
            refresh(); // A click on the button that is down changes nothing, and must leave it down.
        });
        whenRefreshed([this, button, index, get = row.get] { button->setChecked(get(document_.scene()) == index); });
    }
    addField(label, tip, field);
}

QCheckBox* Form::addCheck(const QString& label, const QString& tip, Tie<bool> value) {
    auto* field = new QCheckBox(label);
    field->setToolTip(wrappedTip(tip));
    field->setObjectName(label);
    rows_->addRow(field);
    connect(field, &QCheckBox::clicked, this, [this, label, set = std::move(value.set)](bool on) {
        document_.edit(tr("Change %1").arg(label.toLower()), [&](Scene& scene) { set(scene, on); });
    });
    whenRefreshed([this, field, get = std::move(value.get)] { field->setChecked(get(document_.scene())); });
    return field;
}

QComboBox* Form::addSubject(const QString& label, const QString& tip,
                            std::function<std::vector<std::string>(const Rig&)> names,
                            const std::function<void(const std::string&)>& chosen) {
    auto* field = new SearchBox;
    addField(label, tip, field);
    connect(field, &QComboBox::activated, this, [this, field, chosen] {
        if (chosen) {
            chosen(field->currentText().toStdString());
        }
        refresh();
    });
    whenRefreshed([this, field, names = std::move(names), listed = std::shared_ptr<const Rig>()]() mutable {
        if (const auto& rig = document_.loaded()->asset().rig; std::exchange(listed, rig) != rig) {
            field->clear();
            for (const std::string& name : names(*rig)) {
                field->addItem(QString::fromStdString(name));
            }
        }
    });
    return field;
}

QWidget* Form::addNames(const QString& label, const QString& tip, const QString& none,
                        std::function<std::vector<std::string>(const Rig&)> names,
                        const Tie<std::vector<std::string>>& value) {
    auto* field = new QPushButton;
    addField(label, tip, field);
    const auto choose = [this, label, value](const std::string& name, bool on) {
        std::vector<std::string> chosen = value.get(document_.scene());
        std::erase(chosen, name);
        chosen.insert(chosen.end(), on ? 1 : 0, name);
        document_.edit(tr("Change %1").arg(label.toLower()), [&](Scene& scene) { value.set(scene, chosen); });
    };
    const auto fill = [this, choose, names = std::move(names), get = value.get](SearchMenu& menu) {
        for (const std::string& name : names(*document_.loaded()->rig())) {
            menu.addName(QString::fromStdString(name), std::ranges::contains(get(document_.scene()), name),
                         std::bind_front(choose, name));
        }
    };
    field->setMenu(new SearchMenu(fill, field));
    whenRefreshed([this, field, none, get = value.get] {
        const std::vector<std::string> chosen = get(document_.scene());
        const QString some =
            chosen.size() == 1 ? QString::fromStdString(chosen[0]) : tr("%1 chosen").arg(chosen.size());
        field->setText(chosen.empty() ? none : some);
    });
    return field;
}

QLineEdit* Form::addText(const QString& label, const QString& tip, const QString& placeholder,
                         const std::function<std::string(const Scene&)>& get,
                         const std::function<Result<>(Scene&, const std::string&)>& set) {
    auto* field = new QLineEdit;
    field->setPlaceholderText(placeholder);
    field->setMaxLength(std::numeric_limits<int>::max());
    addField(label, tip, field);
    connect(field, &QLineEdit::editingFinished, this, [this, field, label, set] {
        if (!field->isModified()) {
            return;
        }
        field->setModified(false);
        Scene edited = document_.scene();
        if (const Result<> taken = set(edited, field->text().trimmed().toStdString())) {
            document_.edit(tr("Change %1").arg(label.toLower()), [&](Scene& scene) { scene = edited; });
        } else {
            Q_EMIT document_.failed(QString::fromStdString(taken.error().message));
        }
    });
    whenRefreshed([this, field, get] {
        if (const QString text = QString::fromStdString(get(document_.scene()));
            !field->isModified() && text != field->text()) {
            field->setText(text);
            field->setCursorPosition(0);
        }
    });
    return field;
}

void Form::showWhile(QWidget* field, const std::function<bool(const Scene&)>& isShown) {
    whenRefreshed([this, field, isShown] { rows_->setRowVisible(field, isShown(document_.scene())); });
}

void Form::addHeading(const QString& title) {
    auto* heading = new QLabel(title);
    heading->setObjectName("heading");
    rows_->addRow(heading);
}

void Form::addSection(const QString& title, QWidget* content) {
    auto* fold = new QToolButton;
    fold->setText(title);
    fold->setObjectName("fold");
    fold->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    rows_->addRow(fold);
    rows_->addRow(content);
    const auto show = [this, fold, content](bool open) {
        fold->setIcon(icon(open ? "up" : "down"));
        rows_->setRowVisible(content, open);
    };
    connect(fold, &QToolButton::clicked, this, [show, content] { show(content->isHidden()); });
    show(false);
}

QLabel* Form::addNote() {
    auto* note = new QLabel;
    note->setObjectName("note");
    note->setTextFormat(Qt::PlainText);
    note->setWordWrap(true);
    rows_->addRow(note);
    return note;
}

} // namespace rigkiln
