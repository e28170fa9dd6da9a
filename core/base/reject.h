#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/base/result.h"

#include <new>
#include <stdexcept>

namespace rigkiln {

/// Unwinds a parser from the place where it meets a fault. It never leaves `guarded`.
class Rejection : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void reject(std::format_string<const Args&...> pattern, const Args&... args) {
    throw Rejection(formatted(pattern, args...));
}

/// The value of `result`; its error becomes a rejection.
template <class T>
T orReject(Result<T> result) {
    if (!result) {
        throw Rejection(result.error().message);
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

/// While one of these lives, `stopIfCancelled` on its thread asks `progress`. It spares every function of every parser
/// an argument.
class CancelScope {
public:
    explicit CancelScope(const Progress& progress) : outer_(std::exchange(current(), &progress)) {}
    CancelScope(const CancelScope&) = delete;
    CancelScope& operator=(const CancelScope&) = delete;
    ~CancelScope() { current() = outer_; }

    [[nodiscard]] static bool isCancelled() { return current() != nullptr && !carryOn(*current()); }

private:
    static const Progress*& current() {
        thread_local const Progress* progress = nullptr;
        return progress;
    }

    const Progress* outer_;
};

/// Unwinds a parser whose job was cancelled. Parsers call it once for each mesh and clip.
inline void stopIfCancelled() {
    if (CancelScope::isCancelled()) {
        reject("cancelled");
    }
}

/// Runs a parser, and turns its rejection into an error that starts with the name of `file`.
template <class Parser>
[[nodiscard]] auto guarded(const Path& file, Parser&& parser) -> Result<decltype(parser())> {
    try {
        return std::forward<Parser>(parser)();
    } catch (const Rejection& rejection) {
        if (CancelScope::isCancelled()) {
            return cancelled();
        }
        return fail("{}: {}", toText(file), rejection.what());
    } catch (const std::bad_alloc&) {
        return fail("{}: there is not enough memory to read it", toText(file));
    }
}

} // namespace rigkiln
