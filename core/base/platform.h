#pragma once

#include "core/base/files.h"

#include <cstdint>
#include <memory>

class QFile;

namespace rigkiln {

// What differs between operating systems, but for opening a device, which render/platform has.

/// Call it first of all. A write past a quota then fails like any other, and Windows prints UTF-8 with bare line feeds,
/// as the other systems do. A packaged program's font and keyboard libraries are pointed at the system's data, for they
/// would look where they were built.
void prepareProcess();

/// From now on an allocation past `bytes` in all fails. macOS and Wine do not enforce it.
void limitMemory(std::int64_t bytes);

/// From now on a crash leaves no core file and opens no dialog. It is for a child process whose parent reports the
/// crash.
void crashQuietly();

/// Moves a file or folder, over any file that is there. On Windows it waits two seconds for others to close the file.
[[nodiscard]] std::error_code moveFile(const Path& from, const Path& to);

/// Opens `file` for reading without a buffer, and so that other programs can still move or delete it.
[[nodiscard]] Result<> openWithoutLocking(QFile& file, const Path& path);

/// Fails for a file's name that this system refuses, or takes for something else than a file.
[[nodiscard]] Result<> checkNameForSystem(const Path& path);

[[nodiscard]] bool errorIsTerminal();

/// Returns once a file's content, or a folder's list of entries, would outlast a power cut.
[[nodiscard]] Result<> flushToDisk(const Path& path);

/// How many more bytes this process can have at most: the machine's memory, or less under a limit on the process or its
/// container, less what it uses. Other programs may leave less.
[[nodiscard]] std::int64_t memoryLeft();

/// While it lives, it collects what Metal's calls release late. Without one, that is kept until the thread ends.
/// It does nothing on other systems than Apple's.
class AutoreleasePool {
public:
    AutoreleasePool();

private:
    std::shared_ptr<void> pool_;
};

} // namespace rigkiln
