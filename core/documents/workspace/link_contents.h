#pragma once

#include "core/documents/project/links.h"

namespace rigkiln {

/// A file that is opened by its name, and the files that opening it reads.
struct OpenedFile {
    Path file;
    std::set<Path> reads;         ///< The file itself, and its textures, buffers, caches and further frames.
    std::vector<Finding> missing; ///< There is one for each file that it refers to and that was not found.
};

/// Opens a file as `scene` would for a link of this kind, to learn what it reads. It must not be a project or a folder.
[[nodiscard]] Result<OpenedFile> openLinkedFile(const Scene& scene, const Path& file, LinkKind kind,
                                                const Progress& progress);

/// Opens a linked file, or each file of clips in a linked folder.
[[nodiscard]] Result<std::vector<OpenedFile>> openLink(const Scene& scene, const Path& link, LinkKind kind,
                                                       const Progress& progress);

} // namespace rigkiln
