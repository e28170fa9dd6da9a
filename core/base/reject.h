#pragma once

#include "core/base/files.h"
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

/// Runs a parser, and turns its rejection into an error that starts with the name of `file`.
template <class Parser>
[[nodiscard]] auto guarded(const Path& file, Parser&& parser) -> Result<decltype(parser())> {
    try {
        return std::forward<Parser>(parser)();
    } catch (const Rejection& rejection) {
        return fail("{}: {}", toText(file), rejection.what());
    } catch (const std::bad_alloc&) {
        return fail("{}: there is not enough memory to read it", toText(file));
    }
}

} // namespace rigkiln
