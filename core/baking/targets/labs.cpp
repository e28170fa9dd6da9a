#include "core/assets/formats/labs/layout.h"
#include "core/baking/targets/target.h"

namespace rigkiln {
namespace {

/// core/baking/labs makes the files of these targets. They only choose the axes and rule settings out.
class LabsTarget final : public Target {
public:
    LabsTarget(std::string_view name, std::string_view title, std::string_view axesName, const labs::AxisSystem& axes)
        : Target({.name = name, .title = title, .axesName = axesName, .axes = axes.fromHoudini, .unit = axes.unit},
                 {.prefersFbx = glm::determinant(axes.fromHoudini) < 0, .lastLookupSet = 1, .isLabs = true}) {}

    void applyDefaults(BakeSettings& settings) const override {
        settings.mode = BakeSettings::autoMode;
        settings.maxSize = 8192;
        settings.powerOfTwo = false;
    }

    [[nodiscard]] Result<> check(const BakeSettings& settings) const override {
        if (isPng(settings.format) || settings.normals != Normals::Separate || settings.powerOfTwo) {
            return fail("Labs' layout is written as unpadded EXR, with separate normals");
        }
        if (settings.mode != BakeSettings::autoMode || settings.lods > 0 || !settings.sockets.empty() ||
            !settings.events.empty() || settings.rootMotion == RootMotion::Extract) {
            return fail("Labs' layout has modes of its own, and no LODs, sockets, events or extracted root motion; "
                        "leave those out");
        }
        return {};
    }
};

} // namespace

const Target& labsTarget() {
    static const LabsTarget target("labs", "Labs VAT 3", "x y z", labs::axisSystems[0]);
    return target;
}

const Target& labsUnityTarget() {
    static const LabsTarget target("labs-unity", "Labs VAT 3 for Unity", "-x y z", labs::axisSystems[2]);
    return target;
}

const Target& labsUnrealTarget() {
    static const LabsTarget target("labs-unreal", "Labs VAT 3 for Unreal", "x z y", labs::axisSystems[3]);
    return target;
}

} // namespace rigkiln
