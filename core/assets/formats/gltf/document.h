#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"
#include "core/base/json.h"

#include <map>
#include <optional>

namespace rigkiln::gltf {

/// A glTF file's JSON and the bytes behind it. Every fault is a rejection (see reject.h).
class Document {
public:
    explicit Document(const Path& file);

    [[nodiscard]] const Json& root() const { return root_; }

    /// A top-level array, such as "nodes".
    const std::vector<Json>& list(const std::string& name);
    /// The element of a top-level array that `reference` gives the index of.
    const Json& follow(const std::string& name, const Json& reference);

    /// The bytes of a buffer view, decompressed if need be. They live as long as the document.
    QByteArrayView view(const Json& reference);

    /// The bytes behind a data URI or a file's URI.
    [[nodiscard]] Result<QByteArray> fetch(const std::string& uri) const;
    /// Adds the files of all buffers and images to the rig's, whether they are used or not.
    void linkFiles(Rig& rig);

private:
    void openContainer(const QByteArray& bytes);
    void checkRequirements() const;
    const QByteArray& buffer(const Json& reference);
    QByteArrayView slice(const Json& range);

    Path folder_;
    Json root_;
    std::optional<QByteArray> binaryChunk_;
    std::map<std::string, std::vector<Json>> lists_;
    std::map<int, QByteArray> buffers_;
    std::map<int, QByteArray> decompressedViews_;
};

/// The program that wrote a GLB, read without its buffers. It is empty if the file does not say, or is no GLB.
[[nodiscard]] std::string generatorOf(const Path& file);

} // namespace rigkiln::gltf
