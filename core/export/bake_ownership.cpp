#include "core/export/bake_ownership.h"

#include "core/base/staging.h"
#include "core/base/text.h"
#include "core/export/decoders.h"

namespace rigkiln {

namespace {

/// The names that the files of a bake like this one have, with textures in `format`.
std::vector<std::string> namesIn(VatFormat format, const Manifest& manifest) {
    VatShape shape = manifest.shape;
    shape.format = format;
    return namesOf(nameFiles(manifest.name, std::move(shape), static_cast<int>(manifest.lods.size()),
                             !manifest.tracks.name.empty())
                       .files());
}

std::string describeOwner(const Manifest& earlier, const Manifest& planned) {
    if (const SourceId& source = earlier.origin.source; !planned.origin.source.isSourceOf(source)) {
        return formatted("a bake of {}\"{}\"", source.name == planned.origin.source.name ? "another " : "",
                         source.name);
    }
    if (earlier.shape.preset != planned.shape.preset) {
        return formatted("this rig's bake for {}", earlier.shape.convention().title);
    }
    return {};
}

} // namespace

const std::string& bakeName(const Rig& rig, const BakeSettings& settings) {
    return settings.name.empty() ? rig.name : settings.name;
}

Ownership ownershipFor(const Manifest& planned, const Path& folder, const WritePolicy& policy) {
    const Path key = manifestPath(folder, planned.name);
    restoreIfMissing(key);
    const Result<Manifest> earlier = readManifest(key);
    if (!earlier || earlier->name != planned.name) { // A copy of a manifest lists the files of the original.
        return {folder, policy};
    }
    // An edited manifest may list anything, so only the names that such a bake has count.
    std::vector<FileRecord> files = earlier->files();
    const std::set<std::string> names(std::from_range, namesIn(earlier->shape.format, *earlier));
    std::erase_if(files, [&](const FileRecord& file) { return !names.contains(file.name); });
    const std::string keyName = toText(key.filename());
    files.push_back(earlier->edited ? FileRecord{keyName} : FileRecord::measure(folder, keyName));
    return {folder, policy, {std::move(files), describeOwner(*earlier, planned)}};
}

Result<> claimBake(const Manifest& planned, std::span<const VatFormat> formats, const Ownership& ownership) {
    std::set<std::string> names;
    for (const VatFormat format : formats) {
        names.insert_range(namesIn(format, planned));
    }
    std::vector ordered{toText(manifestPath({}, planned.name))}; // The manifest is first, as it says the most.
    ordered.append_range(names);
    RK_CHECK(ownership.claim(ordered));
    RK_CHECK(DecoderUpdate::plan(planned.shape.preset, ownership.folder, ownership.policy));
    return {};
}

} // namespace rigkiln
