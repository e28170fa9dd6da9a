#pragma once

#include "core/base/progress.h"
#include "core/documents/project/scene.h"

namespace rigkiln {

/// What a scene takes from a file or folder that it links to.
enum class LinkKind { Source, Particles, Sky, Clips, CrowdRig, CrowdData };

/// Calls `visit` with each file and folder that a scene is loaded from. It may change the path.
void forEachLink(Scene& scene, const std::function<void(Path&, LinkKind)>& visit);

/// The files and folders that a scene is loaded from.
[[nodiscard]] std::vector<Path> linkedFiles(const Scene& scene);

/// The linked files and folders that do not exist, each once.
[[nodiscard]] std::vector<Path> missingFiles(const Scene& scene);

/// Points the scene at `found` in place of `missing`. Other missing files follow, where they moved with it.
void relink(Scene& scene, const Path& missing, const Path& found);

/// Takes a file other than the source out of the scene, with what cannot do without it.
void dropLink(Scene& scene, const Path& missing);

/// A link that now leads elsewhere.
struct Relinked {
    Path from;
    Path to;

    bool operator==(const Relinked&) const = default;
};

/// What a search for a scene's missing files came to.
struct RelinkOutcome {
    std::vector<Relinked> relinked;
    /// The missing files for which several others fit equally well, with those others. They are left as they are.
    std::map<Path, std::vector<Path>> ambiguous;

    /// Gives a finding for each link that was changed.
    [[nodiscard]] std::vector<Finding> findings() const;
};

/// `Near` looks only a few folders deep and gives up early, since a project may lie in a home folder.
enum class SearchDepth { Near, Everything };

/// Relinks each missing file to one of the same name in or under `folders`. Among several, it takes the one whose
/// folders have the most names in common with the missing file's, counted from the file upwards.
[[nodiscard]] RelinkOutcome relinkUnder(Scene& scene, std::span<const Path> folders, SearchDepth depth,
                                        const Progress& progress = {});

/// Moves every link that is `from`, or lies under it, to the same place under `to`, and the bake's folder too. Both are
/// absolute. It fails, and changes nothing, if a linked file is not at its new place.
[[nodiscard]] Result<std::vector<Relinked>> remapLinks(Scene& scene, const Path& from, const Path& to);

} // namespace rigkiln
