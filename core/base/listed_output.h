#pragma once

#include "core/base/ownership.h"

#include <map>

namespace rigkiln {

class Staging;

/// The files of a ListedOutput while they are being written. The folder is unchanged until they are committed.
class ListedDraft {
public:
    [[nodiscard]] Result<> add(const std::string& name, QByteArrayView bytes);
    /// Moves the files in, with `json` and their list as the key: all or none. Returns the key's content.
    [[nodiscard]] Result<QJsonObject> commit(QJsonObject json);

private:
    friend class ListedOutput;

    std::shared_ptr<Staging> staging_;
    Path keyName_;
    QJsonObject header_; ///< The key's format and source.
    Ownership ownership_;
    std::vector<FileRecord> records_;
};

/// Files in one folder, with a JSON file that lists them and their source, as a report has.
class ListedOutput {
public:
    /// Finds what an earlier run wrote to `key`, the JSON file. `format` names its kind, such as "rigkiln-report".
    ListedOutput(Path key, std::string format, const std::string& source, WritePolicy policy);

    /// Sets the earlier output, where it is known in another way than by a list.
    void setEarlier(EarlierOutput earlier) { ownership_.earlier = std::move(earlier); }

    /// Fails if something is in the way of the key, or of a file of one of these names.
    [[nodiscard]] Result<> claim(std::vector<std::string> names) const;

    /// Starts to write files that are too many to hold in memory.
    [[nodiscard]] Result<ListedDraft> begin() const;
    /// Writes the files by name, and `json` with their list as the key: all or none. Returns the key's content.
    [[nodiscard]] Result<QJsonObject> write(QJsonObject json, const std::map<std::string, QByteArray>& files) const;

private:
    Path key_;
    std::string format_;
    SourceId source_;
    Ownership ownership_;
};

} // namespace rigkiln
