#include "core/assets/formats/cache/streamed_file.h"

#include "core/base/digest.h"
#include "core/base/file_record.h"
#include "core/base/platform.h"
#include "core/base/reject.h"

#include <QFileInfo>

#include <future>

namespace rigkiln {

StreamedFile::StreamedFile(Path path) : path_(std::move(path)) {
    orReject(checkReadable(path_));
    if (const Result<> opened = openWithoutLocking(file_, path_); !opened) {
        reject("it cannot be read: {}", opened.error().message);
    }
    size_ = file_.size();
    modified_ = file_.fileTime(QFileDevice::FileModificationTime);
}

void StreamedFile::checkSpan(std::uint64_t at, std::uint64_t count, std::uint64_t itemBytes) const {
    if (at > size_ || count > (size_ - at) / itemBytes) {
        reject("it is cut short or damaged: {} values are wanted at byte {} of {}", count, at, size_);
    }
}

void StreamedFile::checkUnchanged() const {
    // A file that is gone, or that another has replaced, is still open here as it was.
    const std::scoped_lock lock(mutex_);
    if (std::cmp_not_equal(file_.size(), size_) || file_.fileTime(QFileDevice::FileModificationTime) != modified_) {
        reject("it changed while it was being read; wait until it is written, and open it again");
    }
}

void StreamedFile::readInto(std::uint64_t at, std::span<std::byte> bytes) const {
    const std::scoped_lock lock(mutex_);
    if (!bytes.empty() && (!file_.seek(static_cast<qint64>(at)) ||
                           file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes))) {
        reject("it could not be read at byte {}; was it changed or moved?", at);
    }
}

std::string digestOfFiles(std::span<const Path> files) {
    Digest digest;
    for (const Path& file : files) {
        digest.add(FileRecord::measure(file.parent_path(), toText(file.filename())).digest);
    }
    return digest.text();
}

std::function<std::string()> onceOnly(std::function<std::string()> digest) {
    return [result = std::async(std::launch::deferred, std::move(digest)).share()] { return result.get(); };
}

} // namespace rigkiln
