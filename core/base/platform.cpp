#include "core/base/platform.h"

#include <QFile>
#include <QRegularExpression>

#include <fstream>

#ifdef Q_OS_WIN
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#endif
#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#endif

namespace rigkiln {

#ifdef Q_OS_WIN

void prepareProcess() {
    // The console belongs to the user's shell, which gets its own code page back.
    static const UINT shellsCodePage = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] { SetConsoleOutputCP(shellsCodePage); });
    for (FILE* stream : {stdout, stderr}) {
        if (const int file = _fileno(stream); file >= 0) { // The editor's program has neither.
            _setmode(file, _O_BINARY);
        }
    }
}

void limitMemory(std::int64_t bytes) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.ProcessMemoryLimit = static_cast<SIZE_T>(bytes);
    const HANDLE job = CreateJobObjectW(nullptr, nullptr); // It lasts as long as the process.
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits));
    AssignProcessToJobObject(job, GetCurrentProcess());
}

void crashQuietly() {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

std::error_code moveFile(const Path& from, const Path& to) {
    // A virus scanner or the indexer opens each new file for a moment, and it cannot be moved meanwhile.
    for (DWORD pause = 1; MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) == 0; pause *= 2) {
        const DWORD reason = GetLastError();
        if (pause > 1000 || (reason != ERROR_SHARING_VIOLATION && reason != ERROR_ACCESS_DENIED)) {
            return {static_cast<int>(reason), std::system_category()};
        }
        Sleep(pause);
    }
    return {};
}

Result<> openWithoutLocking(QFile& file, const Path& path) {
    const HANDLE handle =
        CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                    OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        return fail("{}", qt_error_string().toStdString());
    }
    const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_RDONLY | _O_BINARY);
    return file.open(descriptor, QIODevice::ReadOnly | QIODevice::Unbuffered, QFile::AutoCloseHandle)
               ? Result<>()
               : fail("{}", file.errorString().toStdString());
}

Result<> checkNameForSystem(const Path& path) {
    // With a colon, Windows would write into a hidden stream of another file.
    static const QRegularExpression refused(R"([<>:"|?*\x01-\x1f]|^(con|prn|aux|nul|(com|lpt)\d)(\.|$))",
                                            QRegularExpression::CaseInsensitiveOption);
    if (const QRegularExpressionMatch found = refused.match(toQString(path.filename())); found.hasMatch()) {
        return fail("{}: Windows does not allow {} in a file's name; choose another name", toText(path),
                    found.captured(found.lastCapturedIndex() > 0 ? 1 : 0).toStdString());
    }
    return {};
}

bool errorIsTerminal() {
    return _isatty(2) != 0;
}

Result<> flushToDisk(const Path& path) {
    if (isFolder(path)) {
        return {}; // NTFS keeps moves in order in its own journal.
    }
    QFile file(path);
    if (!file.open(QIODevice::Append) || _commit(file.handle()) != 0) {
        return fail("{}: cannot write it to the disk: {}", toText(path), std::generic_category().message(errno));
    }
    return {};
}

std::int64_t memoryLeft() {
    MEMORYSTATUSEX status{.dwLength = sizeof(status)};
    GlobalMemoryStatusEx(&status);
    return static_cast<std::int64_t>(status.ullAvailPageFile);
}

#else

void prepareProcess() {
    std::signal(SIGXFSZ, SIG_IGN);
#ifdef Q_OS_MACOS
    // Qt's own Metal layer drops a picture that another thread presents just after the window is exposed.
    qputenv("QT_MTL_NO_TRANSACTION", "1");
#endif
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

void limitMemory([[maybe_unused]] std::int64_t bytes) {
#ifndef __SANITIZE_ADDRESS__ // The address sanitiser reserves terabytes, which would count against the limit.
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min(limit.rlim_cur, static_cast<rlim_t>(bytes));
    setrlimit(RLIMIT_DATA, &limit);
#endif
}

void crashQuietly() {
#ifdef Q_OS_LINUX
    prctl(PR_SET_PDEATHSIG, SIGKILL); // Nor does it outlive that parent.
#endif
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
}

std::error_code moveFile(const Path& from, const Path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    return error;
}

Result<> openWithoutLocking(QFile& file, const Path& path) {
    file.setFileName(path);
    return file.open(QIODevice::ReadOnly | QIODevice::Unbuffered) ? Result<>()
                                                                  : fail("{}", file.errorString().toStdString());
}

Result<> checkNameForSystem(const Path& /*path*/) {
    return {};
}

bool errorIsTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

Result<> flushToDisk(const Path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
#ifdef F_FULLFSYNC // On a Mac, fsync leaves the data in the drive's own cache.
    const bool flushed = file >= 0 && (fcntl(file, F_FULLFSYNC) == 0 || fsync(file) == 0);
#else
    const bool flushed = file >= 0 && fsync(file) == 0;
#endif
    const int reason = errno;
    close(file);
    if (!flushed && reason != EINVAL && reason != ENOTSUP) { // Some network disks have no way to flush.
        return fail("{}: cannot write it to the disk: {}", toText(path), std::generic_category().message(reason));
    }
    return {};
}

std::int64_t memoryLeft() {
    // Only Linux has these files. Elsewhere the process counts as empty.
    const std::int64_t page = sysconf(_SC_PAGESIZE);
    std::array<std::int64_t, 6> pages{}; // The counts are mapped, resident, shared, code, library and data pages.
    std::ifstream usage("/proc/self/statm");
    for (std::int64_t& count : pages) {
        usage >> count;
    }
    std::int64_t installed = sysconf(_SC_PHYS_PAGES) * page;
    if (std::int64_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) {
        installed = std::min(installed, container);
    }
    std::int64_t left = installed - pages[1] * page;
    for (const auto& [resource, used] : {std::pair{RLIMIT_AS, pages[0]}, {RLIMIT_DATA, pages[5]}}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            left = std::min(left, static_cast<std::int64_t>(limit.rlim_cur) - used * page);
        }
    }
    return std::max<std::int64_t>(left, 0);
}

#endif

#ifdef Q_OS_APPLE

// These two are what `@autoreleasepool` compiles to, as Clang's document on reference counting specifies.
extern "C" void* objc_autoreleasePoolPush();
extern "C" void objc_autoreleasePoolPop(void* pool);

AutoreleasePool::AutoreleasePool() : pool_(objc_autoreleasePoolPush(), objc_autoreleasePoolPop) {}

#else

AutoreleasePool::AutoreleasePool() = default;

#endif

} // namespace rigkiln
