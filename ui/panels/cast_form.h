#pragma once

#include "ui/panels/form.h"

class QMenu;
class QPushButton;

namespace rigkiln {

/// A crowd's characters, and the clips, share and height of the chosen one.
class CastForm : public Form {
    Q_OBJECT

public:
    explicit CastForm(Document& document);

    /// `source` is a sample, or the path of a rig or a bake.
    void addCharacter(const std::string& source);

private:
    /// The chosen one's place among the extras; -1 for the main character.
    [[nodiscard]] int extra(const Scene& scene) const;
    [[nodiscard]] Tie<double> tieExtra(float Extra::* value) const;
    void addButtons();
    void listCharacters();
    void listClips();

    QComboBox* characters_;
    QPushButton* clips_;
};

} // namespace rigkiln
