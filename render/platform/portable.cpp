#include "render/platform/portable.h"

#include "core/base/files.h"

namespace rigkiln {

void useSystemData() {
    std::error_code error;
    const Path fonts =
        std::filesystem::read_symlink("/proc/self/exe", error).parent_path() / "../share/rigkiln/fonts.conf";
    if (error || !isFile(fonts)) {
        return;
    }
    for (const auto& [name, path] : {std::pair{"FONTCONFIG_FILE", fonts},
                                     {"XKB_CONFIG_ROOT", "/usr/share/X11/xkb"},
                                     {"XLOCALEDIR", "/usr/share/X11/locale"}}) {
        if (!qEnvironmentVariableIsSet(name)) {
            qputenv(name, toText(path).c_str());
        }
    }
}

} // namespace rigkiln
