#pragma once

#include <string>

namespace rigkiln {

/// A place in a rig and its clips. What does not apply is -1.
struct Spot {
    int mesh = -1;
    int vertex = -1; ///< Of that mesh.
    int node = -1;
    int material = -1;
    int clip = -1;
    float time = 0; ///< Seconds into that clip.

    bool operator==(const Spot&) const = default;
};

/// Something in a file that the user should know of, though the file could be read.
struct Finding {
    std::string code; ///< A fixed word for programs, such as "missing-texture".
    std::string message;
    Spot spot; ///< Where it is worst, or first.

    bool operator==(const Finding&) const = default;
};

} // namespace rigkiln
