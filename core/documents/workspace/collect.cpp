#include "core/documents/workspace/collect.h"

#include "core/base/text.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/link_contents.h"

namespace rigkiln {

namespace {

bool liesIn(const Path& path, const Path& folder) {
    const Path within = path.lexically_relative(folder);
    return !within.empty() && *within.begin() != "..";
}

/// Pairs of a copy and its original.
using Copies = std::map<Path, Path>;

/// The copies of one link's files, and the path that the link then has.
struct LinkLayout {
    Path link;
    Copies copies;
    std::map<Path, Path> placeOfOpened; ///< The copy of each file that is opened by its name.
};

/// The shortest ending of `file`'s path that is free under `folder`. locateFile finds a file by such an ending.
Path freeEndingIn(const Path& folder, const Path& file, const Copies& copies) {
    Path ending = file.filename();
    for (Path above = file.parent_path(); above.has_filename(); above = above.parent_path()) {
        if (const auto taken = copies.find(folder / ending); taken == copies.end() || taken->second == file) {
            break;
        }
        ending = above.filename() / ending;
    }
    return folder / ending;
}

/// Lays a link's files out under `folder` as they lie among each other now, which keeps relative references true. Those
/// in `absolute` are referred to by their whole paths, and go beside the files that use them.
LinkLayout layOut(const Path& link, std::span<const OpenedFile> opened, const std::set<Path>& absolute,
                  const Path& folder) {
    Path common = isFolder(link) ? link : link.parent_path();
    const auto keepsItsPlace = [&](const Path& file) {
        return !absolute.contains(file) && file.root_path() == link.root_path();
    };
    for (const OpenedFile& own : opened) {
        for (const Path& file : own.reads) {
            while (keepsItsPlace(file) && !liesIn(file, common) && common.has_filename()) {
                common = common.parent_path();
            }
        }
    }
    const auto placeOf = [&](const Path& path) {
        return path == common ? folder : folder / path.lexically_relative(common);
    };

    LinkLayout layout{placeOf(link)};
    for (const OpenedFile& own : opened) {
        layout.placeOfOpened[own.file] = placeOf(own.file);
        for (const Path& file : std::views::filter(own.reads, keepsItsPlace)) {
            layout.copies[placeOf(file)] = file;
        }
    }
    for (const OpenedFile& own : opened) {
        for (const Path& file : std::views::filter(own.reads, std::not_fn(keepsItsPlace))) {
            layout.copies[freeEndingIn(placeOf(own.file).parent_path(), file, layout.copies)] = file;
        }
    }
    return layout;
}

Result<> copyAll(const Copies& copies, const Progress& progress) {
    for (const auto& [copy, original] : copies) {
        RK_CHECK(carryOn(progress));
        RK_CHECK(makeFolder(copy.parent_path()));
        std::error_code error;
        if (std::filesystem::copy_file(original, copy, error); error) {
            return fail("{}: cannot copy it to {}: {}", toText(original), toText(copy), error.message());
        }
        // Version control may have made the original read-only.
        std::filesystem::permissions(copy, std::filesystem::perms::owner_write, std::filesystem::perm_options::add,
                                     error);
    }
    return {};
}

std::string_view subfolderFor(LinkKind kind) {
    switch (kind) {
    case LinkKind::Clips:
        return "clips";
    case LinkKind::Sky:
        return "skies";
    case LinkKind::CrowdData:
        return "crowd";
    default:
        return "rigs";
    }
}

/// `name`, with a number after it from the second attempt on.
std::string numbered(const std::string& name, int attempt) {
    return attempt == 1 ? name : formatted("{}_{}", name, attempt);
}

Result<> checkNothingIsMissing(const Scene& scene, const std::string& project) {
    const std::vector<Path> missing = missingFiles(scene);
    if (missing.empty()) {
        return {};
    }
    const std::vector names(std::from_range, std::views::transform(missing, toText));
    return fail("{} uses {} missing: {}; open it in the editor to locate them, or use `rigkiln relink`", project,
                counted(std::ssize(names), "file that is", "files that are"), listed(names, 6));
}

/// Copies the files of a scene, and of the projects in its crowd, into one new folder.
class Collector {
public:
    explicit Collector(Path root) : root_(std::move(root)) {}

    /// Returns the scene with its links leading to the copies.
    Result<Scene> collect(const Scene& scene, const std::string& name, const Progress& progress) {
        RK_CHECK(checkNothingIsMissing(scene, name));
        Scene copy = scene;
        // A crowd keeps its list of places while it stands in another way, and the user may go back to that.
        if (isFile(toPath(copy.crowd.positions))) {
            copy.crowd.placement = Placement::List;
        } else {
            copy.crowd.positions.clear();
        }
        const float share = 1 / static_cast<float>(std::max<std::size_t>(linkedFiles(copy).size(), 1));
        float done = 0;
        Result<> outcome;
        forEachLink(copy, [&](Path& link, LinkKind kind) {
            const Progress waiting = partOf(progress, done, done);
            outcome = outcome.and_then([&] { return placeLink(scene, link, kind, waiting); })
                          .transform([&](const Path& place) { link = place; });
            done += share;
        });
        RK_CHECK(outcome);
        copy.crowd.placement = scene.crowd.placement;
        return copy;
    }

    [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

private:
    /// Takes a name in a subfolder, unless it is taken in any letter case, since some disks ignore that.
    bool claim(const Path& place) { return claimed_.insert(toQString(place).toCaseFolded()).second; }

    Path claimNumbered(const Path& folder, const std::string& name, std::string_view extension = {}) {
        for (int attempt = 1;; ++attempt) {
            if (Path place = folder / toPath(numbered(name, attempt).append(extension)); claim(place)) {
                return place;
            }
        }
    }

    Result<Path> placeLink(const Scene& scene, const Path& link, LinkKind kind, const Progress& progress) {
        if (const auto known = places_.find({link, kind}); known != places_.end()) {
            return known->second;
        }
        if (isProject(link)) {
            return placeProject(link, kind, progress);
        }
        std::error_code error;
        if (isFolder(link) &&
            liesIn(std::filesystem::canonical(root_, error), std::filesystem::canonical(link, error))) {
            return fail("the project takes every clip under {}, and would take the copies too; collect into another "
                        "folder",
                        toText(link));
        }
        RK_TRY(place, placeFiles(scene, link, kind, progress));
        return places_[{link, kind}] = place;
    }

    Result<Path> placeProject(const Path& file, LinkKind kind, const Progress& progress) {
        // Its place is noted first, since a project may be in its own crowd.
        Path place = claimNumbered(root_ / "projects", toText(file.stem()), projectExtension);
        places_[{file, kind}] = place;
        RK_TRY(scene, readProject(file));
        RK_TRY(copy, collect(scene, toText(file), progress));
        copy.bakeFolder.clear();
        RK_CHECK(writeProject(copy, place));
        return place;
    }

    /// Files keep their names, since rigs and clips are named after them. A clash is solved by a folder.
    Result<Path> placeFiles(const Scene& scene, const Path& link, LinkKind kind, const Progress& progress) {
        RK_TRY(opened, openLink(scene, link, kind, progress));
        for (const OpenedFile& own : opened) {
            findings_.append_range(own.missing);
        }
        // A rig always has a folder to itself, since it may read files that merely lie beside it.
        const Path subfolder = root_ / toPath(subfolderFor(kind));
        const bool isLoneFile = subfolderFor(kind) != "rigs" && !isFolder(link) && opened[0].reads.size() == 1;
        const Path folder = isLoneFile && claim(subfolder / link.filename())
                                ? subfolder
                                : claimNumbered(subfolder, toText(link.stem()));

        LinkLayout layout = layOut(link, opened, {}, folder);
        RK_CHECK(copyAll(layout.copies, progress));
        RK_TRY(absolute, findAbsoluteReferences(scene, opened, layout, kind, progress));
        if (!absolute.empty()) {
            std::error_code error;
            std::filesystem::remove_all(folder, error);
            layout = layOut(link, opened, absolute, folder);
            RK_CHECK(copyAll(layout.copies, progress));
        }
        return layout.link;
    }

    /// Opens the copies, and returns the originals that they still read in place of a copy. Files in or under a rig's
    /// own folder need no test, since they are found by their endings anyway.
    static Result<std::set<Path>> findAbsoluteReferences(const Scene& scene, std::span<const OpenedFile> opened,
                                                         const LinkLayout& layout, LinkKind kind,
                                                         const Progress& progress) {
        std::set<Path> absolute;
        for (const OpenedFile& own : opened) {
            std::set<Path> outside = own.reads;
            std::erase_if(outside, [&](const Path& file) { return liesIn(file, own.file.parent_path()); });
            if (outside.empty()) {
                continue;
            }
            RK_TRY(copy, openLinkedFile(scene, layout.placeOfOpened.at(own.file), kind, progress));
            for (const Path& read : copy.reads) {
                if (const auto original = layout.copies.find(read); original != layout.copies.end()) {
                    outside.erase(original->second);
                }
            }
            absolute.merge(outside);
        }
        return absolute;
    }

    Path root_;
    std::set<QString> claimed_;
    std::map<std::pair<Path, LinkKind>, Path> places_;
    std::vector<Finding> findings_;
};

/// Makes the folder NAME_files under the first name for which neither it nor the project exists, and returns that name.
Result<std::string> claimProjectName(const std::string& wanted, const Path& folder) {
    RK_CHECK(makeFolder(folder));
    for (int attempt = 1;; ++attempt) {
        std::string name = numbered(wanted, attempt);
        const Path files = folder / toPath(name + "_files");
        if (isPresent(files) || isPresent(folder / toPath(name + std::string(projectExtension)))) {
            continue;
        }
        // This is false, with no error, if another process has just made it.
        std::error_code error;
        if (std::filesystem::create_directory(files, error)) {
            return name;
        }
        if (error) {
            return fail("{}: cannot make this folder: {}", toText(files), error.message());
        }
    }
}

} // namespace

std::string CollectedProject::describe() const {
    if (files.empty()) {
        return formatted("Saved {}, which uses no other file", toText(project));
    }
    return formatted("Saved {}, and copied the {} that it uses ({})", toText(project),
                     counted(std::ssize(files), "file"), byteSize(bytes));
}

Result<CollectedProject> collectProject(const Scene& scene, const std::string& name, const Path& folder,
                                        const Progress& progress) {
    RK_CHECK(checkNothingIsMissing(scene, "the project"));
    RK_TRY(free, claimProjectName(name, folder));
    const auto named = [&](std::string_view ending) {
        return absolutePath(folder / toPath(free + std::string(ending)));
    };
    const Path root = named("_files");
    CollectedProject made{named(projectExtension)};

    Collector collector(root);
    const Result<> written = collector.collect(scene, "the project", progress).and_then([&](Scene copy) {
        copy.bakeFolder = copy.bakeFolder.empty() ? Path() : named("_baked");
        return writeProject(copy, made.project);
    });
    std::error_code error;
    if (!written || std::filesystem::is_empty(root, error)) {
        std::filesystem::remove_all(root, error);
    }
    RK_CHECK(written);

    made.findings = collector.findings();
    for (std::filesystem::recursive_directory_iterator at(root, error), end; at != end; at.increment(error)) {
        if (const std::optional<std::int64_t> size = fileSize(at->path())) {
            made.files.push_back(at->path());
            made.bytes += *size;
        }
    }
    std::ranges::sort(made.files);
    return made;
}

} // namespace rigkiln
