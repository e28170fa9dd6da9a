#pragma once

#include "core/base/result.h"

#include <QByteArray>
#include <QString>

#include <filesystem>
#include <optional>
#include <vector>

class QIODevice;

namespace rigkiln {

using Path = std::filesystem::path;

// Text is UTF-8 everywhere. A path's own narrow conversions are not, on Windows.
[[nodiscard]] std::string toText(const Path& path);
[[nodiscard]] Path toPath(std::string_view text);
[[nodiscard]] Path toPath(const QString& text);
[[nodiscard]] QString toQString(const Path& path);

/// The extension in lower case, with its dot.
[[nodiscard]] std::string extensionOf(const Path& path);

[[nodiscard]] Path absolutePath(const Path& path);
[[nodiscard]] bool isFile(const Path& path);

[[nodiscard]] bool isFolder(const Path& path);
/// Whether anything has this name, be it a link that leads nowhere.
[[nodiscard]] bool isPresent(const Path& path);
struct FolderListing {
    std::vector<Path> files; ///< The files are sorted. A link that leads nowhere is here if its name has an extension.
    std::vector<Path> folders;                      ///< The folders that were looked into.
    std::vector<std::pair<Path, Error>> unreadable; ///< The folders and other links that could not be.
};

/// Lists a folder without its hidden entries. With `below` it lists the subfolders too, linked ones included.
[[nodiscard]] FolderListing listFolder(const Path& folder, bool below);

/// Fails if a file cannot have this name: it is too long, or is not UTF-8.
[[nodiscard]] Result<> checkName(const Path& path);

/// The size of a file in bytes, or nothing if `path` is not a file.
[[nodiscard]] std::optional<std::int64_t> fileSize(const Path& path);

/// Fails unless `path` is a readable file with something in it.
[[nodiscard]] Result<> checkReadable(const Path& path);
[[nodiscard]] Result<QByteArray> readFile(const Path& path);

/// Replaces the file in one step, making its folder first: a failure leaves what was there.
/// An error names `shownAs` in place of the path, if that is given.
[[nodiscard]] Result<> writeFile(const Path& path, QByteArrayView bytes, const std::string& shownAs = {});

[[nodiscard]] Result<> makeFolder(const Path& path);

/// Writes all of `bytes`, or returns false with the system's reason in the device. Qt's own write may stop short on a
/// full disk and give no reason.
bool writeAll(QIODevice& device, QByteArrayView bytes);

} // namespace rigkiln
