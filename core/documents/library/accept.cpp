#include "core/documents/library/accept.h"

#include "core/base/digest.h"
#include "core/documents/library/baseline_folder.h"

namespace rigkiln {
namespace {

Result<> acceptOne(const StoredReport& stored, const LibraryCase& own, const Path& file, bool force) {
    if (own.candidate->file.empty()) {
        return fail("its capture was lost before the reports were merged; compare again");
    }
    RK_TRY(bytes, stored.readListed(own.candidate->file));
    const std::string present = digestIfPresent(file);
    if (present == digestOf(bytes)) {
        return {};
    }
    if (!force && !own.candidate->agreesWithCpu) {
        return fail(
            "{} also differs from the CPU reference here, so the capture may hold a fault; --force takes it anyway",
            own.renderer.backend);
    }
    if (!force && present != own.candidate->replaces) {
        return fail(
            "the baseline here is not the one that the report was compared with; compare again, or give --force");
    }
    return writeFile(file, bytes);
}

} // namespace

Result<std::vector<Acceptance>> acceptCandidates(const StoredReport& stored, const Path& baselines,
                                                 const AcceptOptions& options) {
    // Several backends may each have a capture for one baseline. The first that agrees with the CPU is taken.
    std::map<std::string, const LibraryCase*> chosen;
    std::set<std::string> unmatched(options.only.begin(), options.only.end());
    for (const LibraryCase& own : stored.report.cases) {
        bool isWanted = options.only.empty();
        for (const std::string& text : options.only) {
            if (own.candidate && own.title().contains(text)) {
                isWanted = true;
                unmatched.erase(text);
            }
        }
        if (own.candidate && isWanted) {
            const LibraryCase*& held = chosen[own.candidate->baseline];
            held = held == nullptr || (own.candidate->agreesWithCpu && !held->candidate->agreesWithCpu) ? &own : held;
        }
    }
    if (!unmatched.empty()) {
        return fail("{}: no case with a new capture has \"{}\" in its name", toText(stored.folder), *unmatched.begin());
    }
    std::vector<Acceptance> results;
    for (const auto& [baseline, own] : chosen) {
        const Result<> accepted = acceptOne(stored, *own, baselines / toPath(baseline), options.force);
        results.push_back({baseline, accepted ? "" : accepted.error().message});
    }
    return results;
}

} // namespace rigkiln
