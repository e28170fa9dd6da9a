#pragma once

#include "core/assets/formats/cache/streamed_file.h"

// Ogawa is the container of an Alembic file: a tree whose groups list their children's places, and whose leaves are
// runs of bytes. Everything here rejects (see reject.h) what is damaged.
namespace rigkiln::alembic {

class Group {
public:
    /// Makes a group with no children.
    Group() = default;
    /// Opens the file's root.
    [[nodiscard]] static Group rootOf(std::shared_ptr<const StreamedFile> file);

    /// A run of the file's bytes.
    struct Leaf {
        std::uint64_t at = 0;
        std::uint64_t size = 0;
    };

    [[nodiscard]] const StreamedFile& file() const { return *file_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] Group group(std::uint64_t index) const;
    [[nodiscard]] Leaf leaf(std::uint64_t index) const;
    [[nodiscard]] std::string bytes(std::uint64_t index) const;

private:
    Group(std::shared_ptr<const StreamedFile> file, std::uint64_t at);
    [[nodiscard]] std::uint64_t placeOf(std::uint64_t index, bool isLeaf) const;

    std::shared_ptr<const StreamedFile> file_;
    std::uint64_t at_ = 0;
    std::uint64_t size_ = 0;
};

} // namespace rigkiln::alembic
