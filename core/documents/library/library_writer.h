#pragma once

#include "core/documents/library/library_report.h"

namespace rigkiln {

/// Writes a library's report case by case, so that its pictures need not fit in memory. The folder changes only when
/// the report is finished.
class LibraryWriter {
public:
    /// Fails at once if something is in the way. Only an earlier report of the same `shard` is replaced unasked.
    [[nodiscard]] static Result<LibraryWriter> begin(const Path& folder, Shard shard, const WritePolicy& policy);

    /// Gives a case a page with the pictures of its first failed stage, and of its colour.
    [[nodiscard]] Result<> addPage(LibraryCase& own, const CompareReport& details);
    /// Adds a file of a case, and returns its name.
    [[nodiscard]] Result<std::string> addFile(const LibraryCase& own, std::string_view extension, QByteArrayView bytes);
    /// Writes index.html, junit.xml and report.json, and returns what the last holds.
    [[nodiscard]] Result<QJsonObject> finish(const LibraryReport& report);

private:
    ListedDraft draft_;
    std::string owner_;
};

/// Starts the record of a run, from a report that has only what is known before it.
[[nodiscard]] LibraryRun newLibraryRun(const CompareReport& blank, std::string job = {}, Shard shard = {});

} // namespace rigkiln
