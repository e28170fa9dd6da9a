#pragma once

#include "core/base/ownership.h"

#include <memory>

class QLockFile;

namespace rigkiln {

/// Replaces a set of files in a folder, all or none, through a crash or a power cut. New files are written to a hidden
/// folder, flushed, and moved in; the earlier ones wait aside until the last move is done. The set is known by its key
/// file, such as a manifest, which is absent while the folder holds a mix of old and new.
class Staging {
public:
    /// Fails while another process is replacing the same set.
    [[nodiscard]] static Result<std::unique_ptr<Staging>> begin(const Path& key);

    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    /// Leaves the folder as it was, unless `commit` succeeded.
    ~Staging();

    /// Where to write the new files.
    [[nodiscard]] Path folder() const { return stage_ / "new"; }

    /// Moves in `files` and then the key, and removes what they make obsolete. It fails if `ownership` does not allow
    /// that, since a file may have come into the way while the new ones were being made.
    [[nodiscard]] Result<> commit(std::span<const FileRecord> files, const Ownership& ownership);

    /// Callers use `begin` instead. This takes the lock if it can, and then undoes the moves of a process that died.
    explicit Staging(const Path& key);

private:
    [[nodiscard]] Result<> flushWithJournal(std::span<const FileRecord> files) const;
    [[nodiscard]] Result<> flushFolders() const;
    [[nodiscard]] Result<> undoMoves() const;
    void clear();

    Path key_;
    Path stage_;
    std::unique_ptr<QLockFile> lock_;
};

/// Puts back the earlier files of each set in `folder` whose writer died while moving them.
void restoreOutputsIn(const Path& folder);
/// Calls restoreOutputsIn on the folder of `file`, if that file is missing. Call it before opening what may be an
/// output.
void restoreIfMissing(const Path& file);

} // namespace rigkiln
