#include "core/base/files.h"

#include "core/base/platform.h"

#include <QDir>
#include <QDirListing>
#include <QFile>
#include <QSaveFile>

namespace rigkiln {

namespace {

namespace fs = std::filesystem;

/// `above` holds the folders that lead here, so that a link to one of them is not followed for ever.
void addEntries(const Path& folder, bool below, std::vector<Path>& above, FolderListing& listing) {
    std::error_code error;
    const Path real = fs::canonical(folder.empty() ? "." : folder, error);
    if (std::ranges::contains(above, real)) {
        return;
    }
    above.push_back(real);
    listing.folders.push_back(folder);
    for (fs::directory_iterator at(real, error), end; at != end; at.increment(error)) {
        const Path entry = folder / at->path().filename();
        if (toText(entry.filename()).starts_with('.')) {
            continue;
        }
        if (std::error_code unreachable; !entry.has_extension() && !fs::exists(entry, unreachable)) {
            listing.unreadable.emplace_back(
                entry, fail("{}: this link leads nowhere; is its disk mounted?", toText(entry)).error());
        } else if (!isFolder(entry)) {
            listing.files.push_back(entry);
        } else if (below) {
            addEntries(entry, below, above, listing);
        }
    }
    if (error) {
        listing.unreadable.emplace_back(
            folder, fail("{}: cannot read this folder: {}", toText(folder), error.message()).error());
    }
    above.pop_back();
}

} // namespace

std::string toText(const Path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

Path toPath(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

Path toPath(const QString& text) {
    return toPath(text.toStdString());
}

QString toQString(const Path& path) {
    return QString::fromStdString(toText(path));
}

std::string extensionOf(const Path& path) {
    return toQString(path.extension()).toLower().toStdString();
}

Path absolutePath(const Path& path) {
    std::error_code error;
    const Path absolute = std::filesystem::absolute(path, error);
    return error ? path : absolute.lexically_normal();
}

bool isFile(const Path& path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error);
}

bool isPresent(const Path& path) {
    std::error_code error;
    return fs::exists(fs::symlink_status(path, error));
}

bool isFolder(const Path& path) {
    std::error_code error;
    return std::filesystem::is_directory(path, error);
}

FolderListing listFolder(const Path& folder, bool below) {
    FolderListing listing;
    std::vector<Path> above;
    addEntries(folder, below, above, listing);
    std::ranges::sort(listing.files);
    std::ranges::sort(listing.unreadable, {}, &std::pair<Path, Error>::first);
    return listing;
}

Result<> checkName(const Path& path) {
    if (const std::string text = toText(absolutePath(path)); !QByteArrayView(text).isValidUtf8()) {
        return fail("{}: this path is not in UTF-8; rename the file or folder",
                    QString::fromStdString(text).toStdString());
    }
    // Disks take 255 bytes, and a file is first written under a name that is a little longer than its own.
    constexpr std::size_t longest = 240;
    if (toText(path.filename()).size() > longest && !isFile(path)) {
        return fail("{}: the file name is too long, at {} bytes where the limit is {}; choose a shorter name",
                    toText(path), toText(path.filename()).size(), longest);
    }
    return checkNameForSystem(path);
}

std::optional<std::int64_t> fileSize(const Path& path) {
    std::error_code error;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, error));
    return error ? std::nullopt : std::optional(size);
}

Result<> checkReadable(const Path& path) {
    RK_CHECK(checkName(path));
    std::error_code error;
    if (fs::is_directory(path, error)) {
        const fs::directory_iterator entries(path, error);
        return fail("{}: {}", toText(path),
                    error ? "cannot read this folder: " + error.message() : "this is a folder, not a file");
    }
    if (error && error != std::errc::no_such_file_or_directory) {
        return fail("{}: cannot read it: {}", toText(path), error.message());
    }
    if (!isFile(path)) {
        return fail("{}: no such file", toText(path));
    }
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return fail("{}: cannot read it: {}", toText(path), file.errorString().toStdString());
    }
    if (file.size() == 0) {
        return fail("{}: the file is empty", toText(path));
    }
    return {};
}

Result<QByteArray> readFile(const Path& path) {
    RK_CHECK(checkReadable(path));
    QFile file(path);
    QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    if (file.error() != QFile::NoError) {
        return fail("{}: cannot read it: {}", toText(path), file.errorString().toStdString());
    }
    return bytes;
}

Result<> writeFile(const Path& path, QByteArrayView bytes, const std::string& shownAs) {
    RK_CHECK(checkName(path));
    RK_CHECK(makeFolder(path.parent_path()));
    QSaveFile file(toQString(path));
    if (!file.open(QIODevice::WriteOnly) || !writeAll(file, bytes) || !file.commit()) {
        return fail("{}: cannot write it: {}", shownAs.empty() ? toText(path) : shownAs,
                    file.errorString().toStdString());
    }
    return {};
}

bool writeAll(QIODevice& device, QByteArrayView bytes) {
    while (!bytes.empty()) {
        const qint64 written = device.write(bytes.data(), bytes.size());
        if (written <= 0) {
            return false;
        }
        bytes = bytes.sliced(written);
    }
    return true;
}

Result<> makeFolder(const Path& path) {
    std::error_code error;
    std::filesystem::create_directories(path.empty() ? "." : path, error);
    if (error) {
        return fail("{}: cannot make this folder: {}", toText(path), error.message());
    }
    return {};
}

} // namespace rigkiln
