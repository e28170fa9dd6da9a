#pragma once

#include "app/cli/command.h"
#include "core/documents/compare/baseline.h"
#include "core/documents/compare/report.h"
#include "core/documents/library/sources.h"

// These are what `compare` on one source and on a library have in common.

namespace rigkiln {

struct CompareOptions : DrawingFlags {
    std::optional<FrameSpan> frames;
    std::optional<Backend> against;
    std::string baseline;
    std::string saveBaseline;
    std::string output; ///< The report's folder.
    std::string label;
    bool allClips = false;
    std::optional<Shard> shard;

    /// Whether the run has a case for each clip and backend, and not one detailed report.
    [[nodiscard]] bool isOfLibrary() const;

    /// The frames to compare. If a baseline has `saved` ones, these are they, or those of them that the flags choose.
    /// Otherwise `sampling` settles what the flags leave open.
    [[nodiscard]] Result<std::vector<FrameRequest>> requests(const LoadedScene& loaded,
                                                             std::span<const FrameRequest> saved = {},
                                                             const std::optional<Sampling>& sampling = {}) const;

    /// The flags that were given, as text for a shell, without those in `left` and those that only shape the output.
    [[nodiscard]] std::string flagsText(const std::set<std::string>& left = {}) const;
    /// The start of a command that compares these sources.
    [[nodiscard]] static std::string commandFor(std::span<const std::string> named);
    /// A report with all that is known before the run.
    [[nodiscard]] CompareReport blankReport() const;
};

/// Returns a flag and its value as text for a shell, with a space in front.
[[nodiscard]] std::string flagText(const std::string& name, const std::string& value);

/// Opens the backend of --against, without the faults and limits that the flags give the tested one.
[[nodiscard]] Result<Renderer*> openAsReference(Host& host, Backend backend);

[[nodiscard]] Result<Report> compareLibrary(const CompareOptions& options, Host& host);

} // namespace rigkiln
