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
    /// Adds a slider over `range` for one of lookNumbers. Any value that the look allows can be typed beside it.
    void addLookSlider(const QString& label, float Look::* value, const Range& range);
    QWidget* addColour(const QString& label, glm::u8vec3 Look::* colour);
};

} // namespace rigkiln
