#pragma once

#include "core/base/files.h"

#include <memory>
#include <vector>

class QLockFile;

namespace rigkiln {

/// Replaces a set of files in a folder, all or none. New files are written to a hidden folder and moved in at the
/// end, the earlier ones being kept aside until the last move is done. The set is known by its `key` file.
class Staging {
public:
    /// Fails while another process is replacing the same set.
    [[nodiscard]] static Result<std::unique_ptr<Staging>> begin(const Path& key);

    /// Puts back the earlier files if a process died while moving them. Does nothing otherwise.
    static void recover(const Path& key);

    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    /// Leaves the folder as it was, unless `commit` succeeded.
    ~Staging();

    /// Where to write the new files.
    [[nodiscard]] Path folder() const { return stage_ / "new"; }

    /// Moves in `names` and then the key, and removes the `obsolete` files that are not among them.
    [[nodiscard]] Result<> commit(std::vector<std::string> names, const std::vector<std::string>& obsolete);

    /// Use `begin`.
    explicit Staging(const Path& key);

private:
    void clear();

    Path key_;
    Path stage_;
    std::vector<Path> placed_; ///< New files that have been moved in.
    std::unique_ptr<QLockFile> lock_;
};

} // namespace rigkiln
