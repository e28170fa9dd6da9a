#include "core/baking/targets/target.h"

namespace rigkiln {
namespace {

class ThreeJsTarget final : public Target {
public:
    ThreeJsTarget() : Target({.name = "threejs", .title = "three.js"}) {}

    [[nodiscard]] Result<> check(const BakeSettings& settings) const override { return refusePng16(settings); }
};

} // namespace

const Target& threeJsTarget() {
    static const ThreeJsTarget target;
    return target;
}

} // namespace rigkiln
