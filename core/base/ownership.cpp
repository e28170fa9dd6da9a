#include "core/base/ownership.h"

#include "core/base/digest.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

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
    if (!isPresent(file)) {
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
    const Path real = resolved(file);
    files_.emplace(toQString(real.filename()).toCaseFolded(), real);
}

Result<> InputFiles::checkNotAmong(const Path& output) const {
    // On Windows and macOS, paths that differ only in case are mostly of one file.
    const Path real = resolved(output);
    const QString name = toQString(real.filename()).toCaseFolded();
    for (auto input = files_.lower_bound({name, {}}); input != files_.end() && input->first == name; ++input) {
        if (std::error_code error; input->second == real || fs::equivalent(input->second, real, error)) {
            return std::unexpected(
                Error{formatted("{} is an input, and is never replaced", toText(output)), Error::Kind::InputInTheWay});
        }
    }
    return {};
}

SourceId SourceId::of(const std::string& source, const Path& folder, std::string content, const Path& project) {
    const auto locationOf = [&](const Path& path) {
        // The file itself may be a link that is pointed at each new version, so only its folder is resolved.
        return digestOf(toText(
            path.is_absolute() ? (resolved(path.parent_path()) / path.filename()).lexically_proximate(resolved(folder))
                               : path));
    };
    return {toText(toPath(source).filename()), locationOf(toPath(source)), std::move(content),
            project.empty() ? "" : locationOf(absolutePath(project))};
}

bool SourceId::isSourceOf(const SourceId& earlierOutput) const {
    if (earlierOutput.location.empty()) {
        return name == earlierOutput.name;
    }
    if (!project.empty() && !earlierOutput.project.empty() && project != earlierOutput.project) {
        return false;
    }
    return location == earlierOutput.location || (!content.empty() && content == earlierOutput.content);
}

QJsonObject toJson(const SourceId& source) {
    QJsonObject json{{"location", toJson(source.location)}, {"content", toJson(source.content)}};
    if (!source.project.empty()) {
        json["project"] = toJson(source.project);
    }
    return json;
}

SourceId readSourceId(const Json& json, std::string name) {
    return {std::move(name), json["location"].textOr(""), json["content"].textOr(""), json["project"].textOr("")};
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
    std::vector<Result<>> claims(names.size());
    parallelEach(names.size(), [&](std::size_t i) {
        const auto found = records.find(names[i]);
        claims[i] = claimOne(*this, folder / toPath(names[i]), found == records.end() ? nullptr : found->second);
    });
    Result<> first;
    std::vector<std::string> others;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        if (!claims[i] && claims[i].error().kind != Error::Kind::InTheWay) {
            return claims[i];
        }
        if (first) {
            first = claims[i];
        } else if (!claims[i]) {
            others.push_back(names[i]);
        }
    }
    if (!others.empty()) {
        constexpr std::size_t maxNamed = 6;
        first.error().message += formatted(". Also in the way: {}", listed(others, maxNamed));
    }
    return first;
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
