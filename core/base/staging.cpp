#include "core/base/staging.h"

#include "core/base/parallel.h"
#include "core/base/platform.h"
#include "core/base/text.h"

#include <QJsonDocument>
#include <QLockFile>

namespace rigkiln {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view stageSuffix = ".partial";
/// The journal lists the new files, so that another process can tell which have been moved in.
constexpr const char* journalName = "journal.json";

Path hiddenBeside(const Path& key, std::string_view suffix) {
    return key.parent_path() / toPath(formatted(".{}{}", toText(key.filename()), suffix));
}

std::vector<Path> entriesOf(const Path& folder) {
    std::vector<Path> names;
    std::error_code error;
    for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
        names.push_back(at->path().filename());
    }
    return names;
}

Result<> move(const Path& name, const Path& from, const Path& to) {
    if (const std::error_code error = moveFile(from / name, to / name)) {
        return fail("{}: cannot move it to {}: {}", toText(from / name), toText(to), error.message());
    }
    return {};
}

Result<std::vector<FileRecord>> readJournal(const Path& file) {
    RK_TRY(text, readFile(file));
    return guarded(file, [&] {
        std::vector<FileRecord> files;
        std::ranges::transform(Json::parse(text)["files"].items(), std::back_inserter(files), readFileRecord);
        return files;
    });
}

} // namespace

Staging::Staging(const Path& key)
    : key_(absolutePath(key.parent_path() / ".") / key.filename()), stage_(hiddenBeside(key_, stageSuffix)),
      lock_(std::make_unique<QLockFile>(toQString(hiddenBeside(key_, ".lock")))) {
    // Qt takes over a lock whose process is gone, or that is half a minute old and that the system says nobody holds.
    // The second is what frees the lock of another machine, and it never ends a bake that is still running.
    if (lock_->tryLock()) {
        clear();
    }
}

Staging::~Staging() {
    if (lock_->isLocked()) {
        clear();
    }
}

Result<std::unique_ptr<Staging>> Staging::begin(const Path& key) {
    RK_CHECK(checkName(key));
    RK_CHECK(makeFolder(key.parent_path()));
    auto staging = std::make_unique<Staging>(key);
    if (staging->lock_->error() == QLockFile::LockFailedError) {
        return fail("{}: another run is writing it; wait for that one, or choose another folder", toText(key));
    }
    if (!staging->lock_->isLocked()) {
        // The lock does not say why it failed, but writing a file in its place does.
        const Path trial = hiddenBeside(key, ".trial");
        RK_CHECK(writeFile(trial, "trial", toText(key)));
        std::error_code error;
        fs::remove(trial, error);
        return fail("{}: cannot lock it against other runs; choose a folder on another disk", toText(key));
    }
    if (isPresent(staging->stage_)) {
        return fail("{}: cannot put back the files that an interrupted run left here; move them out, and delete it",
                    toText(staging->stage_));
    }
    RK_CHECK(makeFolder(staging->folder()));
    RK_CHECK(makeFolder(staging->stage_ / "old"));
    return staging;
}

Result<> Staging::flushFolders() const {
    for (const Path& each : {folder(), stage_ / "old", stage_, key_.parent_path()}) {
        RK_CHECK(flushToDisk(each));
    }
    return {};
}

Result<> Staging::flushWithJournal(std::span<const FileRecord> files) const {
    RK_CHECK(parallelTry(files.size(), [&](std::size_t i) { return flushToDisk(folder() / toPath(files[i].name)); }));
    RK_CHECK(flushToDisk(folder() / key_.filename()));
    const QJsonArray list = toJsonArray(files, [](const FileRecord& file) { return toJson(file); });
    RK_CHECK(writeFile(stage_ / journalName, QJsonDocument(QJsonObject{{"files", list}}).toJson()));
    return flushFolders();
}

Result<> Staging::commit(std::span<const FileRecord> files, const Ownership& ownership) {
    RK_CHECK(flushWithJournal(files));
    std::vector<std::string> names = namesOf(files);
    names.insert(names.begin(), toText(key_.filename()));
    RK_CHECK(ownership.claim(names));
    std::ranges::copy(ownership.obsolete(names), std::back_inserter(names));

    // Each step is on the disk before the next begins, since a disk may reorder what it has not been told to flush.
    const Path target = key_.parent_path();
    for (const std::string& name : names) {
        if (isPresent(target / toPath(name))) {
            RK_CHECK(move(toPath(name), target, stage_ / "old"));
        }
    }
    RK_CHECK(flushFolders());
    for (const FileRecord& file : files) {
        RK_CHECK(move(toPath(file.name), folder(), target));
    }
    RK_CHECK(flushFolders());
    RK_CHECK(move(key_.filename(), folder(), target));
    return flushFolders();
}

/// Every step is a move, so that an undoing that is itself interrupted can be taken up again.
Result<> Staging::undoMoves() const {
    const Path target = key_.parent_path();
    const Result<std::vector<FileRecord>> journal = readJournal(stage_ / journalName);
    for (const FileRecord& file : journal.value_or(std::vector<FileRecord>())) {
        if (!isPresent(folder() / toPath(file.name)) && file.isUnchangedIn(target)) {
            RK_CHECK(move(toPath(file.name), target, folder()));
        }
    }
    std::vector<Path> earlier = entriesOf(stage_ / "old");
    std::ranges::partition(earlier, [&](const Path& name) { return name != key_.filename(); });
    for (const Path& name : earlier) {
        // What is there now was put there since the crash, and stays. Rigkiln 0.1.0 kept no journal to tell by.
        if (!journal || !isPresent(target / name)) {
            RK_CHECK(move(name, stage_ / "old", target));
        }
    }
    return earlier.empty() ? Result<>() : flushFolders();
}

void Staging::clear() {
    // The key moves last, so while the new one waits the commit has not happened.
    if (!isFile(folder() / key_.filename()) || undoMoves()) {
        std::error_code error;
        fs::remove(stage_ / journalName, error); // It would mislead once the files that it lists begin to go.
        fs::remove_all(stage_, error);
    }
}

void restoreOutputsIn(const Path& folder) {
    for (const Path& entry : entriesOf(folder.empty() ? "." : folder)) {
        const std::string name = toText(entry);
        const bool isStage = name.starts_with('.') && name.ends_with(formatted(".json{}", stageSuffix));
        if (isStage && isFolder(folder / entry / "new")) {
            const Staging restored(folder / toPath(name.substr(1, name.size() - 1 - stageSuffix.size())));
        }
    }
}

void restoreIfMissing(const Path& file) {
    if (!isPresent(file)) {
        restoreOutputsIn(file.parent_path());
    }
}

} // namespace rigkiln
