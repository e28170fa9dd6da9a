#include "core/base/parallel.h"

#include "core/base/maths.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <mutex>

namespace rigkiln {

void parallelEach(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) {
        work(0);
        return;
    }
    // Isolation keeps a thread that waits here from starting the caller's other tasks on top of its stack.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
}

void parallelRuns(std::size_t count, std::size_t run, const std::function<void(std::size_t, std::size_t)>& work) {
    parallelEach(divideUp(count, run), [&](std::size_t i) { work(i * run, std::min(count, (i + 1) * run)); });
}

Result<> parallelTry(std::size_t count, const std::function<Result<>(std::size_t)>& work) {
    std::mutex mutex;
    std::atomic<std::size_t> failedAt = count;
    Result<> outcome;
    parallelEach(count, [&](std::size_t i) {
        if (Result<> own = i < failedAt ? work(i) : Result<>(); !own) {
            const std::scoped_lock lock(mutex);
            if (i < failedAt) {
                failedAt = i;
                outcome = std::move(own);
            }
        }
    });
    return outcome;
}

void withThreads(int threads, const std::function<void()>& work) {
    if (threads <= 0) {
        work();
        return;
    }
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

int threadCount() {
    return std::max(tbb::this_task_arena::max_concurrency(), 1); // It is 0 where the system lists no processors.
}

} // namespace rigkiln
