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
    std::error_code error;
    std::filesystem::rename(draft(), file_, error);
    if (error) {
        return fail("{}: cannot write it: {}", toText(file_), error.message());
    }
    return {};
}

} // namespace rigkiln
