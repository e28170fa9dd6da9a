#include "core/base/files.h"

#include <QDir>
#include <QDirListing>
#include <QFile>
#include <QSaveFile>

namespace rigkiln {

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

bool isFolder(const Path& path) {
    std::error_code error;
    return std::filesystem::is_directory(path, error);
}

std::vector<Path> filesIn(const Path& folder, bool below) {
    using Flag = QDirListing::IteratorFlag;
    const QDir start(folder.empty() ? Path(".") : folder);
    std::vector<Path> files;
    for (const QDirListing::DirEntry& entry :
         QDirListing(start.absolutePath(),
                     Flag::FilesOnly | Flag::ResolveSymlinks | (below ? Flag::Recursive : Flag::Default))) {
        files.push_back(folder / toPath(start.relativeFilePath(entry.filePath())));
    }
    std::ranges::sort(files);
    return files;
}

std::optional<std::int64_t> fileSize(const Path& path) {
    std::error_code error;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, error));
    return error ? std::nullopt : std::optional(size);
}

Result<> checkReadable(const Path& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) {
        return fail("{}: this is a folder, not a file", toText(path));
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

Result<> writeFile(const Path& path, QByteArrayView bytes) {
    if (path.has_parent_path()) {
        RK_CHECK(makeFolder(path.parent_path()));
    }
    QSaveFile file(toQString(path));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) != bytes.size() || !file.commit()) {
        return fail("{}: cannot write it: {}", toText(path), file.errorString().toStdString());
    }
    return {};
}

Result<> makeFolder(const Path& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) {
        return fail("{}: cannot make this folder: {}", toText(path), error.message());
    }
    return {};
}

} // namespace rigkiln
