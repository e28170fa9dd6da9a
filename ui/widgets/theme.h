#pragma once

#include <QColor>
#include <QIcon>

class QWidget;

namespace rigkiln {

/// The colours for what widgets paint themselves. resources/theme.qss has the rest.
namespace colours {
inline constexpr QColor window(0x28, 0x2a, 0x30);
inline constexpr QColor well(0x1b, 0x1c, 0x20);
inline constexpr QColor line(0x47, 0x4c, 0x56);
inline constexpr QColor text(0xe2, 0xe4, 0xe8);
inline constexpr QColor faintText(0x9b, 0xa1, 0xab);
inline constexpr QColor accent(0xe2, 0x63, 0x2a);
inline constexpr QColor passed(0x3f, 0xb9, 0x74);
inline constexpr QColor failed(0xf0, 0x4a, 0x40);
} // namespace colours

/// Gives the application its dark look, the same on every system.
void applyTheme();

/// An icon from resources/icons.
[[nodiscard]] QIcon icon(const QString& name);

/// Returns heatColour(value) as a QColor.
[[nodiscard]] QColor heat(float value);

/// While `widget` has the focus, Left, Right, Home and End are its own, and not the timeline's.
void keepArrowKeys(QWidget& widget);

} // namespace rigkiln
