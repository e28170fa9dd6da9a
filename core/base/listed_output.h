#pragma once

#include "core/base/ownership.h"

#include <map>

namespace rigkiln {

/// Small files in one folder, with a JSON file that lists them and their source, as a report has.
class ListedOutput {
public:
    /// Finds what an earlier run wrote to `key`, the JSON file. `format` names its kind, such as "rigkiln-report".
    ListedOutput(Path key, std::string format, const std::string& source, WritePolicy policy);

    /// Sets the earlier output, where it is known in another way than by a list.
    void setEarlier(EarlierOutput earlier) { ownership_.earlier = std::move(earlier); }

    /// Fails if something is in the way of the key, or of a file of one of these names.
    [[nodiscard]] Result<> claim(std::vector<std::string> names) const;

    /// Writes the files by name, and `json` with their list as the key: all or none. Returns the key's content.
    [[nodiscard]] Result<QJsonObject> write(QJsonObject json, const std::map<std::string, QByteArray>& files) const;

private:
    Path key_;
    std::string format_;
    SourceId source_;
    Ownership ownership_;
};

} // namespace rigkiln
