#pragma once

#include "core/assets/rig/finding_codes.h"

#include <string>

namespace rigkiln {

/// A place in a rig and its clips. What does not apply is -1.
struct RigLocation {
    int mesh = -1;
    int vertex = -1; ///< The vertex's index within `mesh`.
    int node = -1;
    int material = -1;
    int clip = -1;
    float time = 0; ///< The time into `clip`, in seconds.

    bool operator==(const RigLocation&) const = default;
};

/// Something in a file that the user should know of, though the file could be read.
struct Finding {
    FindingCode code;
    std::string message;
    RigLocation location; ///< The place where the problem is worst, or first occurs.

    bool operator==(const Finding&) const = default;
};

} // namespace rigkiln
