#include "core/documents/export/frame_writer.h"

#include "core/base/platform.h"

namespace rigkiln {

Result<StagedFile> StagedFile::begin(const Path& file) {
    RK_TRY(staging, Staging::begin(file));
    StagedFile staged;
    staged.file_ = file;
    staged.staging_ = std::move(staging);
    return staged;
}

Result<> StagedFile::commit() const {
    RK_CHECK(flushToDisk(draft()));
    if (const std::error_code error = moveFile(draft(), file_)) {
        return fail("{}: cannot write it: {}", toText(file_), error.message());
    }
    return {};
}

} // namespace rigkiln
