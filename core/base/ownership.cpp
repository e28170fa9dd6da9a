#include "core/base/ownership.h"

#include "core/base/digest.h"
#include "core/base/parallel.h"

#include <map>

namespace rigkiln {

namespace {

namespace fs = std::filesystem;

/// The path with its links and dots resolved, as far as it exists.
Path resolved(const Path& path) {
    std::error_code error;
    const Path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
    return error ? absolutePath(path) : real;
}

std::unexpected<Error> inTheWay(const Path& file, std::string_view reason) {
    return std::unexpected(Error{formatted("{} is in the way: {}", toText(file), reason), Error::Kind::InTheWay});
}

/// `record` is null unless the earlier output lists the file.
Result<> claimOne(const Ownership& ownership, const Path& file, const FileRecord* record) {
    RK_CHECK(checkName(file));
    std::error_code error;
    if (!fs::exists(fs::symlink_status(file, error))) {
        return {};
    }
    if (isFolder(file)) {
        return fail("{}: cannot replace it, as it is a folder; move it, or choose another folder", toText(file));
    }
    if (ownership.policy.replace) {
        return {};
    }
    if (record == nullptr) {
        return inTheWay(file, "no earlier output of this source lists it");
    }
    if (!ownership.earlier.otherOwner.empty()) {
        return inTheWay(file, "it belongs to " + ownership.earlier.otherOwner);
    }
    if (!record->isUnchangedIn(ownership.folder)) {
        return inTheWay(file, "it has been changed since Rigkiln wrote it");
    }
    return {};
}

} // namespace

void InputFiles::add(const Path& file) {
    files_.insert(resolved(file));
}

Result<> InputFiles::checkNotAmong(const Path& output) const {
    if (files_.contains(resolved(output))) {
        return std::unexpected(
            Error{formatted("{} is an input, and is never replaced", toText(output)), Error::Kind::InputInTheWay});
    }
    return {};
}

SourceId SourceId::of(const std::string& source, const Path& folder, std::string content) {
    Path path = toPath(source);
    if (path.is_absolute()) {
        // The file itself may be a link that is pointed at each new version, so only its folder is resolved.
        path = (resolved(path.parent_path()) / path.filename()).lexically_proximate(resolved(folder));
    }
    return {toText(path.filename()), digestOf(toText(path)), std::move(content)};
}

bool SourceId::isSourceOf(const SourceId& earlierOutput) const {
    if (earlierOutput.location.empty()) {
        return name == earlierOutput.name;
    }
    return location == earlierOutput.location || (!content.empty() && content == earlierOutput.content);
}

QJsonObject toJson(const SourceId& source) {
    return {{"location", toJson(source.location)}, {"content", toJson(source.content)}};
}

SourceId readSourceId(const Json& json, std::string name) {
    return {std::move(name), json["location"].textOr(""), json["content"].textOr("")};
}

Result<> Ownership::claim(std::span<const std::string> names) const {
    std::map<std::string, const FileRecord*> records;
    for (const FileRecord& record : earlier.files) {
        records[record.name] = &record;
    }
    // An input is named first, since allowing replacement would not get the user past it.
    for (const std::string& name : names) {
        if (isFile(folder / toPath(name))) {
            RK_CHECK(policy.inputs.checkNotAmong(folder / toPath(name)));
        }
    }
    return parallelTry(names.size(), [&](std::size_t i) {
        const auto found = records.find(names[i]);
        return claimOne(*this, folder / toPath(names[i]), found == records.end() ? nullptr : found->second);
    });
}

std::vector<std::string> Ownership::obsolete(std::span<const std::string> names) const {
    const std::set<std::string> kept(names.begin(), names.end());
    std::vector<std::string> unneeded;
    for (const FileRecord& record : earlier.files) {
        if ((earlier.otherOwner.empty() || policy.replace) && !kept.contains(record.name) &&
            policy.inputs.checkNotAmong(folder / toPath(record.name)) && record.isUnchangedIn(folder)) {
            unneeded.push_back(record.name);
        }
    }
    return unneeded;
}

} // namespace rigkiln
