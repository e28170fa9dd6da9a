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

/// Calls `visit` with each linked file, which it may change.
void forEachLink(Scene& scene, const std::function<void(Path&)>& visit) {
    const auto visitSource = [&](std::string& source) {
        if (Path path = toPath(source); !source.empty() && !source.starts_with(samplePrefix)) {
            visit(path);
            source = toText(path);
        }
    };
    visitSource(scene.source);
    if (scene.cache.hasParticleFile()) {
        visitSource(scene.cache.particles);
    }
    if (!scene.look.skyFile.empty()) {
        visit(scene.look.skyFile);
    }
    std::map<Path, BoneMap> maps;
    for (Path& animation : scene.animations) {
        BoneMap map = scene.boneMapOf(animation);
        visit(animation);
        if (!map.empty()) {
            maps[animation] = std::move(map);
        }
    }
    scene.boneMaps = std::move(maps);
    visitSource(scene.crowd.ground);
    if (scene.crowd.placement == Placement::List) {
        visitSource(scene.crowd.positions);
    }
    visitSource(scene.crowd.role.tintMask);
    for (Extra& extra : scene.crowd.extras) {
        visitSource(extra.source);
        visitSource(extra.role.tintMask);
    }
}

std::vector<Path> namesakesUnder(const Path& folder, const Path& name) {
    constexpr int deepest = 3;
    int left = 20'000; // The search is bounded, since a project may lie in a home folder.
    std::vector<Path> found;
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied, error), end;
         at != end && --left > 0; at.increment(error)) {
        if (at.depth() == deepest) {
            at.disable_recursion_pending();
        }
        if (at->path().filename() == name) {
            found.push_back(at->path());
        }
    }
    return found;
}

} // namespace

std::vector<Path> linkedFiles(const Scene& scene) {
    std::vector<Path> files;
    Scene copy = scene;
    forEachLink(copy, [&](const Path& path) { files.push_back(path); });
    return files;
}

std::optional<Path> firstMissingFile(const Scene& scene) {
    const std::vector<Path> files = linkedFiles(scene);
    const auto missing = std::ranges::find_if_not(files, rigkiln::exists);
    return missing == files.end() ? std::nullopt : std::optional(*missing);
}

void relink(Scene& scene, const Path& missing, const Path& found) {
    forEachLink(scene, [&](Path& path) {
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
    forEachLink(scene, [&](Path& path) { path = path == missing ? Path() : path; });
    if ((crowd.placement == Placement::Surface && crowd.ground.empty()) ||
        (crowd.placement == Placement::List && crowd.positions.empty())) {
        crowd.placement = Placement::Scatter;
    }
}
std::vector<Finding> relinkNear(Scene& scene, const Path& folder) {
    std::vector<Finding> findings;
    forEachLink(scene, [&](Path& path) {
        if (const std::vector<Path> found =
                rigkiln::exists(path) ? std::vector<Path>() : namesakesUnder(folder, path.filename());
            found.size() == 1) {
            findings.push_back(
                {"relinked", formatted("{} is gone, and {} takes its place", toText(path), toText(found[0]))});
            path = found[0];
        }
    });
    return findings;
}

} // namespace rigkiln
