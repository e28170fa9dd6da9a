#pragma once

#include "core/base/file_record.h"

#include <set>
#include <span>

// The one rule for what Rigkiln may write over: a file is replaced or removed only if an earlier output of the same
// source and target lists it, and its bytes are still those. The user may allow more, but never for an input.

namespace rigkiln {

/// The files that a job reads, each known under any of its names.
class InputFiles {
public:
    void add(const Path& file);
    void add(const InputFiles& others) { files_.insert(others.files_.begin(), others.files_.end()); }
    /// Fails, as Error::Kind::InputInTheWay, if writing `output` would replace an input.
    [[nodiscard]] Result<> checkNotAmong(const Path& output) const;

private:
    std::set<std::pair<QString, Path>> files_; ///< Each has its file's name in one case, and its resolved path.
};

/// What a job may do to the files that it finds in its way.
struct WritePolicy {
    InputFiles inputs;
    bool replace = false; ///< The user allows it to replace files that are not its own.
};

/// Identifies the source of an output, without putting the user's folder names into a file that may be shipped.
struct SourceId {
    std::string name;     ///< The source's file name. Outputs of Rigkiln 0.1.0 record nothing more.
    std::string location; ///< A digest of its path from the output's folder, which outlasts an edit.
    std::string content;  ///< A digest of what it holds, which outlasts a move. It may be empty.
    std::string project;  ///< A digest of its project's path from that folder. It is empty if it had no project.

    /// `source` is an absolute path, or the name of something built in.
    [[nodiscard]] static SourceId of(const std::string& source, const Path& folder, std::string content = {},
                                     const Path& project = {});

    [[nodiscard]] bool isSourceOf(const SourceId& earlierOutput) const;
};

[[nodiscard]] QJsonObject toJson(const SourceId& source);
[[nodiscard]] SourceId readSourceId(const Json& json, std::string name);

/// What an earlier run wrote, as its manifest or report lists it.
struct EarlierOutput {
    std::vector<FileRecord> files;
    /// Says whose it is, as in `a bake of "other.glb"`. It is empty for an output of the same source and target.
    std::string otherOwner;
};

/// A job's right to the files of one folder.
struct Ownership {
    Path folder;
    WritePolicy policy;
    EarlierOutput earlier;

    /// Fails if a file is in the way of one of `names`, as Error::Kind::InTheWay or InputInTheWay. The message names
    /// all
    /// that are, since allowing replacement allows it for all.
    [[nodiscard]] Result<> claim(std::span<const std::string> names) const;
    /// The earlier output's files that are not among `names`, and that may be removed.
    [[nodiscard]] std::vector<std::string> obsolete(std::span<const std::string> names) const;
};

} // namespace rigkiln
