#include "core/documents/library/merge.h"

#include "core/documents/compare/baseline.h"
#include "core/documents/library/library_writer.h"

namespace rigkiln {
namespace {

/// Copies one of a case's files, and sets `name` to the copy's. If the file is gone, `name` becomes empty.
Result<> copyFile(const StoredReport& from, const LibraryCase& own, std::string& name, std::string_view extension,
                  LibraryWriter& writer, std::vector<std::string>& warnings) {
    if (name.empty()) {
        return {};
    }
    const Result<QByteArray> bytes = from.readListed(std::exchange(name, {}));
    if (!bytes) {
        warnings.push_back(bytes.error().message + "; the merged report lacks it");
        return {};
    }
    RK_TRY(copy, writer.addFile(own, extension, *bytes));
    name = copy;
    return {};
}

} // namespace

Result<MergedReport> mergeReports(std::span<const Path> folders, const Path& output, bool replace) {
    MergedReport merged{{.isMerged = true}};
    LibraryReport& report = merged.report;
    WritePolicy policy{.replace = replace};
    std::vector<StoredReport> parts;
    for (const Path& folder : folders) {
        policy.inputs.add(folder / reportKey);
        if (Result<StoredReport> part = StoredReport::read(folder)) {
            report.unread.append_range(part->report.unread);
            parts.push_back(std::move(*part));
        } else {
            report.unread.push_back(part.error().message);
        }
    }
    if (parts.empty()) {
        return fail("there is no report to merge: {}", report.unread[0]);
    }

    std::set<std::string> runIds;
    std::map<std::tuple<std::string, std::string, RendererInfo>, std::pair<const LibraryCase*, const StoredReport*>>
        worst;
    for (const StoredReport& part : parts) {
        std::ranges::copy_if(part.report.runs, std::back_inserter(report.runs),
                             [&](const LibraryRun& run) { return runIds.insert(run.id).second; });
        for (const LibraryCase& own : part.report.cases) {
            if (auto& held = worst[{own.asset, own.clip, own.renderer}];
                held.first == nullptr || own.isWorseThan(*held.first)) {
                held = {&own, &part};
            }
        }
    }

    RK_TRY(writer, LibraryWriter::begin(output, {}, policy));
    for (const auto& [original, part] : std::views::values(worst)) {
        LibraryCase& own = report.cases.emplace_back(*original);
        RK_CHECK(copyFile(*part, own, own.page, ".html", writer, merged.warnings));
        if (own.candidate) {
            RK_CHECK(copyFile(*part, own, own.candidate->file, baselineExtension, writer, merged.warnings));
        }
    }
    RK_TRY(json, writer.finish(report));
    merged.json = std::move(json);
    return merged;
}

} // namespace rigkiln
