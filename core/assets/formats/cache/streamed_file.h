#pragma once

#include "core/base/files.h"

#include <QDateTime>
#include <QFile>

#include <functional>
#include <mutex>

namespace rigkiln {

/// A file that is read piece by piece, since it may be larger than memory. Its functions reject (see reject.h), and may
/// be called from many threads at once.
class StreamedFile {
public:
    explicit StreamedFile(Path path);

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Rejects a span that runs past the file's end, so that a damaged count allocates nothing.
    void checkSpan(std::uint64_t at, std::uint64_t count, std::uint64_t itemBytes = 1) const;
    /// Rejects if the file has been written to since it was opened.
    void checkUnchanged() const;

    /// Reads `count` values as they are stored.
    template <class T>
    [[nodiscard]] std::vector<T> readAll(std::uint64_t at, std::uint64_t count) const {
        checkSpan(at, count, sizeof(T));
        std::vector<T> values(count);
        readInto(at, std::as_writable_bytes(std::span(values)));
        return values;
    }
    template <class T>
    [[nodiscard]] T read(std::uint64_t at) const {
        return readAll<T>(at, 1)[0];
    }
    [[nodiscard]] std::string readText(std::uint64_t at, std::uint64_t count) const {
        return {std::from_range, readAll<char>(at, count)};
    }

private:
    void readInto(std::uint64_t at, std::span<std::byte> bytes) const;

    Path path_;
    std::uint64_t size_ = 0;
    QDateTime modified_;
    mutable std::mutex mutex_;
    mutable QFile file_;
};

/// A hash of the content of several files.
[[nodiscard]] std::string digestOfFiles(std::span<const Path> files);
/// Returns a function that calls `digest` the first time, and then gives the same again.
[[nodiscard]] std::function<std::string()> onceOnly(std::function<std::string()> digest);

} // namespace rigkiln
