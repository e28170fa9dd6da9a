#pragma once

#include "core/base/result.h"

#include <cstddef>
#include <functional>

namespace rigkiln {

/// Calls `work(begin, end)` on all threads for consecutive runs that cover 0 to `count`. Every run but the last has
/// `run` items, whatever the number of threads, so that results need not depend on it.
void parallelRuns(std::size_t count, std::size_t run, const std::function<void(std::size_t, std::size_t)>& work);

/// Calls `work(i)` on all threads for each i below `count`. Meant for items of ten microseconds or more.
void parallelEach(std::size_t count, const std::function<void(std::size_t)>& work);

/// Does as parallelEach for work that can fail. Items after a failed one may be skipped, and the earliest failure
/// is returned.
[[nodiscard]] Result<> parallelTry(std::size_t count, const std::function<Result<>(std::size_t)>& work);

/// Runs `work` with at most `threads` threads; 0 means all.
void withThreads(int threads, const std::function<void()>& work);

[[nodiscard]] int threadCount();

} // namespace rigkiln
