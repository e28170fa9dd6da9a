#pragma once

#include <cstdint>

namespace rigkiln {

// What differs between operating systems, but for opening a device, which render/platform has.

/// Call it first of all. A write past a quota then fails like any other, and Windows' console shows UTF-8. A packaged
/// program's font and keyboard libraries are pointed at the system's data, for they would look where they were built.
void prepareProcess();

/// From now on an allocation past `bytes` in all fails, and a crash leaves no core file. Only Linux enforces the limit.
void limitMemory(std::int64_t bytes);

[[nodiscard]] bool errorIsTerminal();

} // namespace rigkiln
