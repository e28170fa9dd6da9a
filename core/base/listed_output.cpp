#include "core/base/listed_output.h"

#include "core/base/staging.h"

#include <QJsonDocument>

namespace rigkiln {

namespace {

Result<EarlierOutput> readListing(const Path& key, const std::string& format, const SourceId& source) {
    RK_TRY(text, readFile(key));
    return guarded(key, [&] {
        const Json root = Json::parse(text);
        if (root["format"].text() != format || !root["files"].present()) {
            return EarlierOutput();
        }
        const std::string name = toText(key.filename());
        if (isSealBroken(QJsonDocument::fromJson(text).object())) {
            return EarlierOutput{{{name}}}; // An edited list is no proof of what Rigkiln wrote.
        }
        EarlierOutput earlier{{FileRecord::of(name, text)}};
        std::ranges::transform(root["files"].items(), std::back_inserter(earlier.files), readFileRecord);
        const SourceId then = readSourceId(root["sourceId"], toText(toPath(root["source"].textOr("")).filename()));
        if (!source.isSourceOf(then)) {
            earlier.otherOwner =
                formatted("the output for {}\"{}\"", then.name == source.name ? "another " : "", then.name);
        }
        return earlier;
    });
}

} // namespace

ListedOutput::ListedOutput(Path key, std::string format, const std::string& source, WritePolicy policy)
    : key_(std::move(key)), format_(std::move(format)), source_(SourceId::of(source, key_.parent_path())),
      ownership_{key_.parent_path(), std::move(policy)} {
    restoreIfMissing(key_);
    ownership_.earlier = readListing(key_, format_, source_).value_or(EarlierOutput());
}

Result<> ListedOutput::claim(std::vector<std::string> names) const {
    names.insert(names.begin(), toText(key_.filename()));
    return ownership_.claim(names);
}

Result<QJsonObject> ListedOutput::write(QJsonObject json, const std::map<std::string, QByteArray>& files) const {
    RK_TRY(staging, Staging::begin(key_));
    std::vector<FileRecord> records;
    for (const auto& [name, bytes] : files) {
        RK_CHECK(writeFile(staging->folder() / toPath(name), bytes));
        records.push_back(FileRecord::of(name, bytes));
    }
    json["format"] = toJson(format_);
    json["sourceId"] = toJson(source_);
    json["files"] = toJsonArray(records, [](const FileRecord& file) { return toJson(file); });
    json = sealed(std::move(json));
    RK_CHECK(writeFile(staging->folder() / key_.filename(), QJsonDocument(json).toJson()));
    RK_CHECK(staging->commit(records, ownership_));
    return json;
}

} // namespace rigkiln
