#include "core/base/versions.h"

#include "core/base/parallel.h"
#include "core/deform/deltas.h"

#include <QString>
#include <QSysInfo>
#include <assimp/version.h>
#include <openexr_base.h>

#include <format>

namespace rigkiln {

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
