#pragma once

#include "ui/widgets/form.h"

namespace rigkiln {

/// Edits the scene's sky, sun, exposure and surroundings.
class LookPanel : public Form {
    Q_OBJECT
public:
    explicit LookPanel(Document& document);

private:
    void addSky();
    void addSun();
    void addSurroundings();
    /// Ties a slider to a number, which is `atEnd` at the slider's right end and `atStart` at its left.
    void addRange(const QString& label, float Look::* value, double atStart, double atEnd);
    QWidget* addColour(const QString& label, glm::u8vec3 Look::* colour);
};

} // namespace rigkiln
