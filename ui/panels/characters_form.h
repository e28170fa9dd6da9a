#pragma once

#include "ui/widgets/form.h"

class QPushButton;

namespace rigkiln {

class SearchMenu;

/// A crowd's characters, and the clips, role, weight and height of the chosen one.
class CharactersForm : public Form {
    Q_OBJECT

public:
    explicit CharactersForm(Document& document);

    /// Adds a character to the crowd. `source` is a sample, the path of a rig, a bake or a project, or empty for the
    /// scene's own character again.
    void addCharacter(const std::string& source);

private:
    /// Returns the chosen character's index among the extras, or -1 for the main character.
    [[nodiscard]] int extra(const Scene& scene) const;
    [[nodiscard]] Tie<double> tieExtra(float Extra::* value) const;
    void addButtons();
    void listCharacters();
    void listClips(SearchMenu& menu);
    void addRole();
    void addTinting();
    void addProps();
    /// The chosen character's files, or null while they are not loaded.
    [[nodiscard]] const Asset* chosenAsset() const;
    [[nodiscard]] auto& chosenRole(auto& scene) const { return scene.crowd.roleOf(extra(scene) + 1); }

    QComboBox* characters_;
    QPushButton* clips_;
};

} // namespace rigkiln
