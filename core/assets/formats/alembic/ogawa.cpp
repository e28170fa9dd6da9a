#include "core/assets/formats/alembic/ogawa.h"

#include "core/base/reject.h"

namespace rigkiln::alembic {

Group::Group(std::shared_ptr<const StreamedFile> file, std::uint64_t at)
    : file_(std::move(file)), at_(at), size_(at == 0 ? 0 : file_->read<std::uint64_t>(at)) {
    file_->checkSpan(at_ + 8, size_, 8);
}

Group Group::rootOf(std::shared_ptr<const StreamedFile> file) {
    const std::string start = file->readText(0, std::min<std::uint64_t>(file->size(), 8));
    if (start.starts_with("\x89HDF")) {
        reject("it is Alembic in the old HDF5 container, which is not read; convert it with `abcconvert -toOgawa "
               "OLD.abc NEW.abc`, "
               "or export it again as Ogawa");
    }
    if (!start.starts_with("Ogawa") || start.size() < 8) {
        reject("it is not an Alembic file: it does not start with \"Ogawa\"");
    }
    if (start[5] != '\xff') {
        reject("its program has not finished writing it; wait for the export, or export it again");
    }
    const auto at = file->read<std::uint64_t>(8);
    return {std::move(file), at};
}

std::uint64_t Group::placeOf(std::uint64_t index, bool isLeaf) const {
    constexpr std::uint64_t leafBit = std::uint64_t{1} << 63;
    if (index >= size_) {
        reject("it is damaged: the group at byte {} has {} children, and number {} is wanted", at_, size_, index);
    }
    const auto place = file_->read<std::uint64_t>(at_ + 8 + 8 * index);
    if ((place >= leafBit) != isLeaf) {
        reject("it is damaged: child {} of the group at byte {} is of the wrong kind", index, at_);
    }
    return place & ~leafBit;
}

Group Group::group(std::uint64_t index) const {
    return {file_, placeOf(index, false)};
}

Group::Leaf Group::leaf(std::uint64_t index) const {
    const std::uint64_t at = placeOf(index, true);
    const Leaf found{at + 8, at == 0 ? 0 : file_->read<std::uint64_t>(at)};
    file_->checkSpan(found.at, found.size);
    return found;
}

std::string Group::bytes(std::uint64_t index) const {
    const Leaf found = leaf(index);
    return file_->readText(found.at, found.size);
}

} // namespace rigkiln::alembic
