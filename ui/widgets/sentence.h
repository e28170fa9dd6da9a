#pragma once

#include <QString>

namespace rigkiln {

/// Gives one of core's messages a capital letter and a full stop. A file's name at its start keeps its case.
[[nodiscard]] QString asSentence(QString message);

/// Makes a tooltip of plain text. Qt would show a long one as a single line across the screen.
[[nodiscard]] QString wrappedTip(const QString& text);

} // namespace rigkiln
