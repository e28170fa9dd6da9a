#pragma once

#include "core/base/names.h"
#include "ui/model/document.h"
#include "ui/widgets/choices.h"

#include <QWidget>

#include <optional>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace rigkiln {

/// A panel of fields, each tied to a value in the scene: changing the field is an undoable edit, and the field
/// follows the scene through undo and loading.
class Form : public QWidget {
    Q_OBJECT
public:
    explicit Form(Document& document);

    /// Reads a value from a scene, and writes it to one.
    template <class T>
    struct Tie {
        std::function<T(const Scene&)> get;
        std::function<void(Scene&, T)> set;
    };

    /// Ties a field of type T to the member that `place` gives a reference to.
    template <class T>
    static Tie<T> tie(auto place) {
        return {[place](const Scene& scene) { return static_cast<T>(place(scene)); },
                [place](Scene& scene, T value) {
                    place(scene) = static_cast<std::remove_reference_t<decltype(place(scene))>>(std::move(value));
                }};
    }

    struct Range {
        double minimum = 0;
        double maximum = 1;
        double step = 1;
        int decimals = 0;
        QString unit;
    };

protected:
    [[nodiscard]] Document& document() const { return document_; }
    [[nodiscard]] QFormLayout& rows() const { return *rows_; }

    QDoubleSpinBox* addNumber(const QString& label, const QString& tip, const Range& range, Tie<double> value);
    /// Adds a slider with a number field beside it, for a value that is set by eye, and returns their row. The slider
    /// covers `range`. `typed` gives wider ends for what may be typed into the field.
    QWidget* addSlider(const QString& label, const QString& tip, const Range& range, Tie<double> value,
                       std::optional<std::pair<double, double>> typed = {});
    /// Adds a slider that shows a value from 0 to 1 as a percentage.
    QWidget* addPercentage(const QString& label, const QString& tip, const Tie<double>& fraction);
    /// Adds a number field that is tied to nothing in the scene.
    QDoubleSpinBox* addNumberField(const QString& label, const QString& tip, const Range& range);
    template <class T>
    QComboBox* addChoice(const QString& label, const QString& tip, const Choices<T>& choices, const Tie<T>& value) {
        return addComboBox(label, tip, choices.titles(), tieRow(choices, value));
    }
    /// Adds a row of buttons of which one is down, or none if the value is not among the choices.
    template <class T>
    void addButtonRow(const QString& label, const QString& tip, const Choices<T>& choices, const Tie<T>& value) {
        addButtons(label, tip, choices.titles(), tieRow(choices, value));
    }
    QCheckBox* addCheck(const QString& label, const QString& tip, Tie<bool> value);
    /// A choice among names that the rig gives, of what the other fields are about. Choosing is no edit,
    /// unless `chosen` makes one.
    QComboBox* addSubject(const QString& label, const QString& tip,
                          std::function<std::vector<std::string>(const Rig&)> names,
                          const std::function<void(const std::string&)>& chosen = {});
    /// A choice of several among names that the rig gives. `none` says what choosing none means.
    QWidget* addNames(const QString& label, const QString& tip, const QString& none,
                      std::function<std::vector<std::string>(const Rig&)> names,
                      const Tie<std::vector<std::string>>& value);
    /// Adds a line of text. What `set` refuses is not kept, and its reason is shown.
    QLineEdit* addText(const QString& label, const QString& tip, const QString& placeholder,
                       const std::function<std::string(const Scene&)>& get,
                       const std::function<Result<>(Scene&, const std::string&)>& set);
    /// Shows a field's row only while `isShown` holds.
    void showWhile(QWidget* field, const std::function<bool(const Scene&)>& isShown);
    /// Lets later labels be as narrow as their text, to leave room for sliders in a narrow panel.
    void useNarrowLabels() { labelCharacters_ = 0; }
    void addHeading(const QString& title);
    /// A widget across the panel, folded away under its title until that is clicked.
    void addSection(const QString& title, QWidget* content);
    /// A row of faint text across the panel.
    QLabel* addNote();
    void addField(const QString& label, const QString& tip, QWidget* field);

    /// Calls `show` whenever the fields should follow the scene.
    void whenRefreshed(std::function<void()> show) { refreshers_.push_back(std::move(show)); }
    void refresh();

private:
    /// Ties the row of a choice to its value.
    template <class T>
    static Tie<int> tieRow(const Choices<T>& choices, const Tie<T>& value) {
        return {[choices, value](const Scene& scene) { return choices.rowOf(value.get(scene)); },
                [choices, value](Scene& scene, int row) { value.set(scene, choices.valueAt(row)); }};
    }

    void tieNumber(QDoubleSpinBox* field, const QString& label, Tie<double> value);
    QComboBox* addComboBox(const QString& label, const QString& tip, const QStringList& titles, Tie<int> row);

    void addButtons(const QString& label, const QString& tip, const QStringList& titles, const Tie<int>& row);

    Document& document_;
    QFormLayout* rows_;
    int labelCharacters_ = 17; ///< The least width of the labels, which makes nested forms line up.
    std::vector<std::function<void()>> refreshers_;
};

} // namespace rigkiln
