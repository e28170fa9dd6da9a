#include "core/documents/compare/junit.h"
#include "core/documents/library/library_report.h"

namespace rigkiln {

QByteArray libraryJunit(const LibraryReport& report) {
    constexpr std::array statuses{junit::Status::Failed, junit::Status::Error, junit::Status::Skipped,
                                  junit::Status::Passed};
    std::map<std::string, std::set<RendererInfo>> devices;
    for (const LibraryCase& own : report.cases) {
        devices[own.renderer.backend].insert(own.renderer);
    }
    const RunInfo first = report.runs.empty() ? RunInfo() : report.runs[0].info;
    std::map<std::pair<std::string, RendererInfo>, junit::Suite> suites;
    for (const LibraryCase& own : report.cases) {
        const std::string device = own.renderer.deviceAndDriver();
        junit::Suite& suite = suites[{own.asset, own.renderer}];
        suite.name = formatted("{}.{}{}", own.asset, own.renderer.backend,
                               devices[own.renderer.backend].size() > 1 ? " on " + device : "");
        suite.date = first.date;
        suite.properties = {{"device", device}, {"label", first.label}};
        suite.cases.push_back({own.clip.empty() ? "compare" : own.clip, statuses[static_cast<int>(own.status)],
                               own.summary, (own.cause.words.empty() ? "" : own.cause.text() + '\n') + own.command});
    }
    std::vector all(std::from_range, std::views::values(suites));
    for (const std::string& sentence : report.missing()) {
        all.push_back({"merge", {{sentence, junit::Status::Error, sentence}}});
    }
    return junit::encode(all);
}

} // namespace rigkiln
