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

Result<ListedDraft> ListedOutput::begin() const {
    RK_TRY(staging, Staging::begin(key_));
    ListedDraft draft;
    draft.staging_ = std::move(staging);
    draft.keyName_ = key_.filename();
    draft.header_ = {{"format", toJson(format_)}, {"sourceId", toJson(source_)}};
    draft.ownership_ = ownership_;
    return draft;
}

Result<QJsonObject> ListedOutput::write(QJsonObject json, const std::map<std::string, QByteArray>& files) const {
    RK_TRY(draft, begin());
    for (const auto& [name, bytes] : files) {
        RK_CHECK(draft.add(name, bytes));
    }
    return draft.commit(std::move(json));
}

Result<> ListedDraft::add(const std::string& name, QByteArrayView bytes) {
    RK_CHECK(writeFile(staging_->folder() / toPath(name), bytes));
    records_.push_back(FileRecord::of(name, bytes));
    return {};
}

Result<QJsonObject> ListedDraft::commit(QJsonObject json) {
    for (const QString& key : header_.keys()) {
        json[key] = header_.value(key);
    }
    json["files"] = toJsonArray(records_, [](const FileRecord& file) { return toJson(file); });
    json = sealed(std::move(json));
    RK_CHECK(writeFile(staging_->folder() / keyName_, QJsonDocument(json).toJson()));
    RK_CHECK(staging_->commit(records_, ownership_));
    return json;
}

} // namespace rigkiln
