#pragma once

#include <QByteArray>

#include <string>
#include <vector>

namespace rigkiln {

/// A Collada file, made safe from faults of Assimp's.
struct MendedCollada {
    QByteArray text;
    /// Assimp renames clips; these are the file's own, in order.
    std::vector<std::string> clipNames;
    /// Some keys are not linear, and Assimp makes them so.
    bool hasCurves = false;
};

/// Mends a Collada file's text for Assimp. Text that is not XML comes back as it is.
[[nodiscard]] MendedCollada mendCollada(const QByteArray& text);

} // namespace rigkiln
