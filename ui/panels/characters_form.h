#pragma once

#include "ui/widgets/form.h"

class QMenu;
class QPushButton;

namespace rigkiln {

/// A crowd's characters, and the clips, weight and height of the chosen one.
class CharactersForm : public Form {
    Q_OBJECT

public:
    explicit CharactersForm(Document& document);

    /// Adds a character to the crowd. `source` is a sample, or the path of a rig or a bake.
    void addCharacter(const std::string& source);

private:
    /// Returns the chosen character's index among the extras, or -1 for the main character.
    [[nodiscard]] int extra(const Scene& scene) const;
    [[nodiscard]] Tie<double> tieExtra(float Extra::* value) const;
    void addButtons();
    void listCharacters();
    void listClips();

    QComboBox* characters_;
    QPushButton* clips_;
};

} // namespace rigkiln
