#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

namespace rigkiln {

/// The name and content of a file when it was written, by which a later run can tell whether it has been changed.
struct FileRecord {
    std::string name; ///< The file's name without a folder. It is empty where an output has no such file.
    std::int64_t bytes = -1;
    std::uint32_t crc32 = 0;
    std::string digest; ///< The file's XXH3 hash. Records of Rigkiln 0.1.0 have none, and go by their CRC.

    /// The record of a file as it is now. One that cannot be read matches no content.
    [[nodiscard]] static FileRecord measure(const Path& folder, const std::string& name);
    [[nodiscard]] static FileRecord of(const std::string& name, QByteArrayView content);

    [[nodiscard]] bool isUnchangedIn(const Path& folder) const;

    bool operator==(const FileRecord&) const = default;
};

[[nodiscard]] QJsonObject toJson(const FileRecord& file);
/// Rejects (see reject.h) a name that would lead out of the folder.
[[nodiscard]] FileRecord readFileRecord(const Json& json);

/// Adds a hash of the object's own content, which does not depend on its spacing or line endings.
[[nodiscard]] QJsonObject sealed(QJsonObject json);
/// Whether the object has been edited since `sealed` made it.
[[nodiscard]] bool isSealBroken(const QJsonObject& json);

} // namespace rigkiln
