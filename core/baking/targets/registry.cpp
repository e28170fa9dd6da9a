#include "core/baking/targets/registry.h"

namespace rigkiln {

const Registry<Target>& targets() {
    static const Registry<Target> registry{"preset",
                                           {
                                               RK_REGISTER(Target, nativeTarget),
                                               RK_REGISTER(Target, spointTarget),
                                               RK_REGISTER(Target, threeJsTarget),
                                               RK_REGISTER(Target, babylonTarget),
                                               RK_REGISTER(Target, godotTarget),
                                               RK_REGISTER(Target, unityTarget),
                                               RK_REGISTER(Target, unrealTarget),
                                               RK_REGISTER(Target, openVatTarget),
                                               RK_REGISTER(Target, labsTarget),
                                               RK_REGISTER(Target, labsUnityTarget),
                                               RK_REGISTER(Target, labsUnrealTarget),
                                           }};
    return registry;
}

} // namespace rigkiln
