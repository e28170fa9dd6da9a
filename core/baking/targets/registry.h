#pragma once

#include "core/baking/targets/target.h"
#include "core/base/registry.h"

namespace rigkiln {

[[nodiscard]] const Registry<Target>& targets();

[[nodiscard]] inline const Target& targetOf(const VatDescriptor& descriptor) {
    return targets()[descriptor.convention->name];
}

} // namespace rigkiln
