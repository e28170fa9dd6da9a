#include "app/bench/benchmarks.h"
#include "app/commands/commands.h"
#include "core/base/json.h"
#include "core/base/text.h"

namespace rigkiln {

Result<Report> bench(const Options& options, Host& host) {
    const std::vector<std::string> names{"bake", "pointskin", "cloth", "reference", "crowd"};
    constexpr std::array benchmarks{benchBake, benchPointSkin, benchCloth, benchReference, benchCrowd};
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

} // namespace rigkiln
