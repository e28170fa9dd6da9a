#include "core/base/versions.h"

#include "core/base/parallel.h"
#include "core/base/simd.h"

#include <assimp/version.h>
#include <hwy/targets.h>
#include <openexr_base.h>

#include <QString>
#include <QSysInfo>

#include <format>

namespace rigkiln {

std::string_view simdName() {
    const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
    return hwy::TargetName(usable & -usable); // The best instruction set has the lowest bit.
}

std::string programVersion() {
    return RIGKILN_VERSION;
}

std::vector<std::pair<std::string, std::string>> componentVersions() {
    std::array<int, 3> exr{};
    exr_get_library_version(exr.data(), &exr[1], &exr[2], nullptr);
    return {{"Rigkiln", programVersion()},
            {"Qt", qVersion()},
            {"Assimp", formatted("{}.{}.{}", aiGetVersionMajor(), aiGetVersionMinor(), aiGetVersionPatch())},
            {"OpenEXR", formatted("{}.{}.{}", exr[0], exr[1], exr[2])},
            {"System", QSysInfo::prettyProductName().toStdString()},
            {"CPU", formatted("{}, {}, {} threads", QSysInfo::currentCpuArchitecture().toStdString(), simdName(),
                              threadCount())}};
}

} // namespace rigkiln
