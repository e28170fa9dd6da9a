#include "core/documents/export/png_writer.h"

#include "core/assets/rig/mip_chain.h"
#include "core/base/parallel.h"

#include <QJsonDocument>

namespace rigkiln {
namespace {

constexpr std::string_view pictureListFormat = "rigkiln-pictures";

Path pictureListOf(const Path& pattern) {
    return pattern.parent_path() / toPath(formatted(".{}.json", toText(pattern.filename())));
}

/// The pictures of earlier exports to a pattern. A damaged list is no proof of any.
std::vector<FileRecord> listedPictures(const Path& list) {
    const auto read = [&](const QByteArray& text) {
        return guarded(list, [&] {
            const Json root = Json::parse(text);
            checkFormat(root, pictureListFormat, 1);
            return root["files"].items() | std::views::transform(readFileRecord) | std::ranges::to<std::vector>();
        });
    };
    restoreIfMissing(list);
    return readFile(list).and_then(read).value_or(std::vector<FileRecord>());
}

/// The right to replace the list and those of its pictures that are among `names`. The other pictures stay, as a clip
/// is often drawn a part at a time; they are added to `others`.
Ownership ownershipOfPictures(const Path& pattern, std::span<const std::string> names, const WritePolicy& policy,
                              std::vector<FileRecord>& others) {
    const Path list = pictureListOf(pattern);
    const std::set<std::string> wanted(names.begin(), names.end());
    Ownership ownership{pattern.parent_path(), policy};
    for (const FileRecord& record : listedPictures(list)) {
        if (isFile(ownership.folder / toPath(record.name))) {
            (wanted.contains(record.name) ? ownership.earlier.files : others).push_back(record);
        }
    }
    if (isFile(list)) {
        ownership.earlier.files.push_back(FileRecord::measure(ownership.folder, toText(list.filename())));
    }
    return ownership;
}

class NumberedWriter final : public FrameWriter {
public:
    NumberedWriter(Path pattern, std::vector<std::string> names, WritePolicy policy, std::unique_ptr<Staging> staging)
        : pattern_(std::move(pattern)), names_(std::move(names)), policy_(std::move(policy)),
          staging_(std::move(staging)) {}

    Result<> add(const QImage& picture, const Progress& /*progress*/) override {
        // Compressing takes far longer than a GPU takes to draw, so several pictures are compressed side by side.
        constexpr qsizetype maxWaitingBytes = 256 << 20;
        waiting_.push_back(picture);
        const bool isFull =
            std::ssize(waiting_) >= threadCount() || std::ssize(waiting_) * picture.sizeInBytes() >= maxWaitingBytes;
        return isFull ? writeWaiting() : Result<>();
    }

    Result<> finish(const Progress& progress) override {
        RK_CHECK(writeWaiting());
        RK_CHECK(carryOn(progress));
        std::vector<FileRecord> all = written_;
        const Ownership ownership = ownershipOfPictures(pattern_, names_, policy_, all);
        const QJsonObject list{{"format", toJson(pictureListFormat)},
                               {"version", 1},
                               {"files", toJsonArray(all, [](const FileRecord& file) { return toJson(file); })}};
        RK_CHECK(writeFile(staging_->folder() / pictureListOf(pattern_).filename(), QJsonDocument(list).toJson()));
        return staging_->commit(written_, ownership);
    }

private:
    Result<> writeWaiting() {
        const std::vector<QImage> pictures = std::exchange(waiting_, {});
        const std::size_t first = written_.size();
        written_.resize(first + pictures.size());
        return parallelTry(pictures.size(), [&](std::size_t i) {
            const std::string& name = names_[first + i];
            const QByteArray bytes = encodePng(pictures[i]);
            written_[first + i] = FileRecord::of(name, bytes);
            return writeFile(staging_->folder() / toPath(name), bytes, toText(pattern_.parent_path() / toPath(name)));
        });
    }

    Path pattern_;
    std::vector<std::string> names_;
    WritePolicy policy_;
    std::unique_ptr<Staging> staging_;
    std::vector<QImage> waiting_;
    std::vector<FileRecord> written_;
};

class PictureWriter final : public FrameWriter {
public:
    explicit PictureWriter(Path file) : file_(std::move(file)) {}

    Result<> add(const QImage& picture, const Progress& /*progress*/) override {
        bytes_ = encodePng(picture);
        return {};
    }

    Result<> finish(const Progress& /*progress*/) override { return writeFile(file_, bytes_); }

private:
    Path file_;
    QByteArray bytes_;
};

} // namespace

int digitsIn(const Path& pattern) {
    const std::string name = toText(pattern.filename());
    const std::size_t last = name.rfind('#');
    return last == std::string::npos ? 0 : static_cast<int>(last - name.find_last_not_of('#', last));
}

std::string numberedName(const Path& pattern, int number) {
    std::string name = toText(pattern.filename());
    const int digits = digitsIn(pattern);
    return name.replace(name.rfind('#') + 1 - digits, digits, formatted("{:0{}}", number, digits));
}

Result<> claimNumbered(const Path& pattern, std::span<const std::string> names, const WritePolicy& policy) {
    std::vector<FileRecord> others;
    return ownershipOfPictures(pattern, names, policy, others).claim(names);
}

OpenWriter writeNumbered(const Path& pattern, std::vector<std::string> names, WritePolicy policy) {
    RK_TRY(staging, Staging::begin(pictureListOf(pattern)));
    return std::make_unique<NumberedWriter>(pattern, std::move(names), std::move(policy), std::move(staging));
}

OpenWriter writePicture(const Path& file) {
    return std::make_unique<PictureWriter>(file);
}

} // namespace rigkiln
