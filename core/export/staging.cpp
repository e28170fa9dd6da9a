#include "core/export/staging.h"

#include <QLockFile>

namespace rigkiln {
namespace {

namespace fs = std::filesystem;

Path hiddenBeside(const Path& key, std::string_view suffix) {
    return key.parent_path() / toPath(std::format(".{}.{}", toText(key.filename()), suffix));
}

Result<> move(const Path& from, const Path& to, const Path& subject) {
    std::error_code error;
    fs::rename(from, to, error);
    if (error) {
        return fail("{}: cannot replace it: {}", toText(subject), error.message());
    }
    return {};
}

} // namespace

Staging::Staging(const Path& key)
    : key_(key), stage_(hiddenBeside(key, "partial")),
      lock_(std::make_unique<QLockFile>(toQString(hiddenBeside(key, "lock")))) {
    lock_->setStaleLockTime(0); // A lock is stale when its process is gone, however long a bake takes.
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
    RK_CHECK(makeFolder(key.parent_path()));
    auto staging = std::make_unique<Staging>(key);
    if (staging->lock_->error() == QLockFile::LockFailedError) {
        return fail("{}: another run is writing it; wait for that one, or choose another folder", toText(key));
    }
    if (!staging->lock_->isLocked()) {
        return fail("{}: cannot write into this folder; it is read-only or its disk is full",
                    toText(key.parent_path()));
    }
    RK_CHECK(makeFolder(staging->folder()));
    RK_CHECK(makeFolder(staging->stage_ / "old"));
    return staging;
}

void Staging::recover(const Path& key) {
    if (std::error_code error; fs::exists(hiddenBeside(key, "partial"), error)) {
        const Staging cleared(key);
    }
}

void Staging::clear() {
    std::error_code error;
    bool restored = true;
    // The key moves last, so while the new one waits the commit has not happened.
    if (isFile(folder() / key_.filename())) {
        for (const Path& file : placed_) {
            fs::remove(file, error);
        }
        const std::vector<Path> earlier(fs::directory_iterator(stage_ / "old", error), fs::directory_iterator());
        for (const Path& file : earlier) {
            restored &= move(file, key_.parent_path() / file.filename(), file).has_value();
        }
    }
    if (restored) {
        fs::remove_all(stage_, error);
    }
}

Result<> Staging::commit(std::vector<std::string> names, const std::vector<std::string>& obsolete) {
    const auto setAside = [&](const Path& name) -> Result<> {
        const Path file = key_.parent_path() / name;
        return isFile(file) ? move(file, stage_ / "old" / name, file) : Result<>();
    };
    // Without its key the folder shows no bake, rather than a mix of two.
    RK_CHECK(setAside(key_.filename()));
    for (const std::string& name : obsolete) {
        RK_CHECK(setAside(toPath(name)));
    }
    names.push_back(toText(key_.filename()));
    for (const std::string& name : names) {
        const Path file = key_.parent_path() / toPath(name);
        RK_CHECK(setAside(toPath(name)));
        RK_CHECK(move(folder() / toPath(name), file, file));
        placed_.push_back(file);
    }
    return {};
}

} // namespace rigkiln
