#include "core/baking/targets/target.h"

namespace rigkiln {

/// Unity is left-handed, and its importers reverse a glTF mesh's x.
const Target& unityTarget() {
    static const Target target(
        {.name = "unity", .title = "Unity", .axesName = "-x y z", .axes = {-1, 0, 0, 0, 1, 0, 0, 0, 1}});
    return target;
}

} // namespace rigkiln
