#include "core/base/platform.h"

#include "core/base/files.h"

#ifdef Q_OS_WIN
#include <io.h>
#include <windows.h>
#else
#include <csignal>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace rigkiln {

#ifdef Q_OS_WIN

void prepareProcess() {
    SetConsoleOutputCP(CP_UTF8);
}

void limitMemory(std::int64_t /*bytes*/) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

bool errorIsTerminal() {
    return _isatty(2) != 0;
}

#else

void prepareProcess() {
    std::signal(SIGXFSZ, SIG_IGN);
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

void limitMemory(std::int64_t bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min(limit.rlim_cur, static_cast<rlim_t>(bytes));
    setrlimit(RLIMIT_DATA, &limit);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
}

bool errorIsTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

#endif

} // namespace rigkiln
