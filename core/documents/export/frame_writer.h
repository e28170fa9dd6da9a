#pragma once

#include "core/base/progress.h"
#include "core/base/staging.h"

#include <QImage>

namespace rigkiln {

/// Takes an export's pictures in order. Nothing changes in the output's folder until `finish` succeeds.
class FrameWriter {
public:
    FrameWriter() = default;
    FrameWriter(const FrameWriter&) = delete;
    FrameWriter& operator=(const FrameWriter&) = delete;
    virtual ~FrameWriter() = default;

    /// `progress` is asked only whether to go on.
    [[nodiscard]] virtual Result<> add(const QImage& picture, const Progress& progress) = 0;
    [[nodiscard]] virtual Result<> finish(const Progress& progress) = 0;
};

using OpenWriter = Result<std::unique_ptr<FrameWriter>>;

/// One file that is written bit by bit in a hidden folder, and then takes the place of any earlier one in one step.
class StagedFile {
public:
    [[nodiscard]] static Result<StagedFile> begin(const Path& file);

    [[nodiscard]] const Path& file() const { return file_; }
    /// Where to write meanwhile.
    [[nodiscard]] Path draft() const { return staging_->folder() / file_.filename(); }
    [[nodiscard]] Result<> commit() const;

private:
    Path file_;
    std::unique_ptr<Staging> staging_;
};

} // namespace rigkiln
