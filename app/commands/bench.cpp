#include "app/bench/benchmarks.h"
#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

void addFlags(Flags& flags, BenchOptions& options) {
    options.mayLackCrowd = true;
    flags.text("NAME", "TEXT", "The benchmark to run", options.benchmark).required();
    options.addSource(flags);
    options.addBackend(flags);
    options.addClips(flags, "The clip that the crowd benchmark plays");
    options.addCrossover(flags);
    options.cloth.addTo(flags);
    options.addBakeSettings(flags);
    options.addReplace(flags);
    flags.text("-o,--output", "DIR", "The folder for the crowd benchmark's pictures; the current one by default",
               options.output);
}

Result<Report> bench(const BenchOptions& options, Host& host) {
    const std::vector<std::string> names{"bake", "pointskin", "cloth", "reference", "crowd", "bones", "viewport"};
    constexpr std::array benchmarks{benchBake,  benchPointSkin, benchCloth,   benchReference,
                                    benchCrowd, benchBones,     benchViewport};
    RK_TRY(index, findName(names, options.benchmark, "benchmark"));
    RK_TRY(measured, benchmarks[index](options, host));
    Report report{.text = formatted("{} on {}\n", options.benchmark, measured.device)};
    QJsonObject results;
    for (const auto& [key, value] : measured.results) {
        results[QString::fromStdString(key)] = value;
        report.text += formatted("  {:<44}{:>16}\n", key,
                                 value >= 1000 ? grouped(std::llround(value)) : formatted("{:.3f}", value));
    }
    report.json = {{"results", results}, {"device", toJson(measured.device)}};
    for (const Path& picture : measured.pictures) {
        report.text += formatted("Saved {}\n", toText(picture));
    }
    if (!measured.pictures.empty()) {
        report.json["pictures"] = toJsonArray(measured.pictures, toQString);
    }
    return report;
}

} // namespace

Command benchCommand() {
    return makeCommand<BenchOptions>("bench", "Run a benchmark on this machine", addFlags, bench);
}

} // namespace rigkiln
