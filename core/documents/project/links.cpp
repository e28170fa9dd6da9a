#include "core/documents/project/links.h"

#include "core/base/staging.h"

namespace rigkiln {

namespace {

namespace fs = std::filesystem;

bool exists(const Path& path) {
    restoreIfMissing(path);
    std::error_code error;
    return fs::exists(path, error);
}

/// Adds what lies in or under `folder` to the entry of `namesakes` that has its name, if there is one.
void findNamesakes(const Path& folder, SearchDepth depth, std::map<Path, std::set<Path>>& namesakes,
                   const Progress& progress) {
    constexpr int deepestNear = 3;
    constexpr int maxEntriesNear = 20'000;
    const bool isNear = depth == SearchDepth::Near;
    std::int64_t entries = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied, error), end;
         at != end && !(isNear && ++entries > maxEntriesNear) && carryOn(progress); at.increment(error)) {
        if (isNear && at.depth() == deepestNear) {
            at.disable_recursion_pending();
        }
        if (const auto wanted = namesakes.find(at->path().filename());
            wanted != namesakes.end() && rigkiln::exists(at->path())) {
            wanted->second.insert(absolutePath(at->path()));
        }
    }
}

/// The number of names that two paths have in common at their ends.
int commonEnding(Path a, Path b) {
    int count = 0;
    for (; a.has_filename() && a.filename() == b.filename(); ++count) {
        a = a.parent_path();
        b = b.parent_path();
    }
    return count;
}

/// The candidates whose paths end most like that of `missing`.
std::vector<Path> bestFits(const Path& missing, const std::set<Path>& candidates) {
    int best = 0;
    for (const Path& candidate : candidates) {
        best = std::max(best, commonEnding(missing, candidate));
    }
    std::vector<Path> fits;
    std::ranges::copy_if(candidates, std::back_inserter(fits),
                         [&](const Path& candidate) { return commonEnding(missing, candidate) == best; });
    return fits;
}

/// Where `path` goes if `from` becomes `to`, or nothing if it does not lie there.
std::optional<Path> remapped(const Path& path, const Path& from, const Path& to) {
    const Path within = path.lexically_relative(from);
    if (within.empty() || *within.begin() == "..") {
        return std::nullopt;
    }
    return within == "." ? to : to / within;
}

void applyRelinks(Scene& scene, std::span<const Relinked> changes) {
    forEachLink(scene, [&](Path& path, LinkKind) {
        if (const auto change = std::ranges::find(changes, path, &Relinked::from); change != changes.end()) {
            path = change->to;
        }
    });
}

} // namespace

void forEachLink(Scene& scene, const std::function<void(Path&, LinkKind)>& visit) {
    const auto visitSource = [&](std::string& source, LinkKind kind) {
        if (Path path = toPath(source); !source.empty() && !source.starts_with(samplePrefix)) {
            visit(path, kind);
            source = toText(path);
        }
    };
    visitSource(scene.source, LinkKind::Source);
    if (scene.cache.hasParticleFile()) {
        visitSource(scene.cache.particles, LinkKind::Particles);
    }
    if (!scene.look.skyFile.empty()) {
        visit(scene.look.skyFile, LinkKind::Sky);
    }
    std::map<Path, BoneMap> maps;
    for (Path& animation : scene.animations) {
        BoneMap map = scene.boneMapOf(animation);
        visit(animation, LinkKind::Clips);
        if (!map.empty()) {
            maps[animation] = std::move(map);
        }
    }
    scene.boneMaps = std::move(maps);
    visitSource(scene.crowd.ground, LinkKind::CrowdRig);
    if (scene.crowd.placement == Placement::List) {
        visitSource(scene.crowd.positions, LinkKind::CrowdData);
    }
    visitSource(scene.crowd.role.tintMask, LinkKind::CrowdData);
    for (Extra& extra : scene.crowd.extras) {
        visitSource(extra.source, LinkKind::CrowdRig);
        visitSource(extra.role.tintMask, LinkKind::CrowdData);
    }
}

std::vector<Path> linkedFiles(const Scene& scene) {
    std::vector<Path> files;
    Scene copy = scene;
    forEachLink(copy, [&](const Path& path, LinkKind) { files.push_back(path); });
    return files;
}

std::vector<Path> missingFiles(const Scene& scene) {
    std::vector<Path> missing;
    for (const Path& file : linkedFiles(scene)) {
        if (!rigkiln::exists(file) && !std::ranges::contains(missing, file)) {
            missing.push_back(file);
        }
    }
    return missing;
}

void relink(Scene& scene, const Path& missing, const Path& found) {
    forEachLink(scene, [&](Path& path, LinkKind) {
        const Path moved = (found.parent_path() / path.lexically_relative(missing.parent_path())).lexically_normal();
        if (path == missing) {
            path = found;
        } else if (!rigkiln::exists(path) && rigkiln::exists(moved)) {
            path = moved;
        }
    });
}

void dropLink(Scene& scene, const Path& missing) {
    CrowdSettings& crowd = scene.crowd;
    std::erase(scene.animations, missing);
    std::erase_if(crowd.extras, [&](const Extra& extra) { return extra.source == toText(missing); });
    forEachLink(scene, [&](Path& path, LinkKind) { path = path == missing ? Path() : path; });
    if ((crowd.placement == Placement::Surface && crowd.ground.empty()) ||
        (crowd.placement == Placement::List && crowd.positions.empty())) {
        crowd.placement = Placement::Scatter;
    }
}
std::vector<Finding> RelinkOutcome::findings() const {
    std::vector<Finding> all;
    all.reserve(relinked.size());
    for (const auto& [from, to] : relinked) {
        all.push_back({"relinked", formatted("{} is missing, so {} is used in its place", toText(from), toText(to))});
    }
    return all;
}

RelinkOutcome relinkUnder(Scene& scene, std::span<const Path> folders, SearchDepth depth, const Progress& progress) {
    const std::vector<Path> missing = missingFiles(scene);
    if (missing.empty()) {
        return {};
    }
    std::map<Path, std::set<Path>> namesakes;
    for (const Path& file : missing) {
        namesakes.try_emplace(file.filename());
    }
    for (const Path& folder : folders) {
        findNamesakes(folder, depth, namesakes, progress);
    }
    // A file that the scene uses already is another one, which only has the same name.
    for (const Path& file : linkedFiles(scene)) {
        if (const auto wanted = namesakes.find(file.filename()); wanted != namesakes.end()) {
            wanted->second.erase(file);
        }
    }

    RelinkOutcome outcome;
    for (const Path& file : missing) {
        std::vector<Path> fits = bestFits(file, namesakes[file.filename()]);
        // Two missing files of one name must not both become the only one that was found.
        const auto fitsAsWell = [&](const Path& other) {
            return other != file && commonEnding(other, fits[0]) >= commonEnding(file, fits[0]);
        };
        if (fits.size() == 1 && std::ranges::none_of(missing, fitsAsWell)) {
            outcome.relinked.push_back({file, fits[0]});
        } else if (!fits.empty()) {
            outcome.ambiguous[file] = std::move(fits);
        }
    }
    applyRelinks(scene, outcome.relinked);
    return outcome;
}

Result<std::vector<Relinked>> remapLinks(Scene& scene, const Path& from, const Path& to) {
    std::vector<Relinked> changes;
    for (const Path& file : linkedFiles(scene)) {
        const std::optional<Path> moved = remapped(file, from, to);
        if (moved && !rigkiln::exists(*moved)) {
            return fail("{} would become {}, which does not exist", toText(file), toText(*moved));
        }
        if (moved && !std::ranges::contains(changes, file, &Relinked::from)) {
            changes.push_back({file, *moved});
        }
    }
    applyRelinks(scene, changes);
    if (const std::optional<Path> moved = remapped(scene.bakeFolder, from, to)) {
        changes.push_back({std::exchange(scene.bakeFolder, *moved), *moved});
    }
    return changes;
}

} // namespace rigkiln
