#include "core/base/digest.h"
#include "core/base/staging.h"
#include "core/documents/compare/baseline.h"
#include "core/documents/library/library_report.h"
#include "core/documents/library/sources.h"

namespace rigkiln {
namespace {

constexpr int libraryVersion = 1;

QJsonArray textsJson(const std::vector<std::string>& texts) {
    return toJsonArray(texts, QString::fromStdString);
}

std::vector<std::string> readTexts(const Json& json) {
    return {std::from_range, json.items() | std::views::transform(&Json::text)};
}

QJsonObject caseJson(const LibraryCase& own) {
    QJsonObject json{{"asset", toJson(own.asset)},
                     {"clip", toJson(own.clip)},
                     {"backend", toJson(own.renderer.backend)},
                     {"device", toJson(own.renderer.device)},
                     {"driver", toJson(own.renderer.driver)},
                     {"status", toJson(caseStatuses[own.status])},
                     {"stage", toJson(own.stage)},
                     {"load", own.load},
                     {"summary", toJson(own.summary)},
                     {"cause", own.cause.words.empty() ? QJsonValue() : toJson(own.cause)},
                     {"command", toJson(own.command)},
                     {"page", toJson(own.page)},
                     {"turned_off", textsJson(own.turnedOff)}};
    if (own.candidate) {
        json["candidate"] = QJsonObject{{"file", toJson(own.candidate->file)},
                                        {"baseline", toJson(own.candidate->baseline)},
                                        {"replaces", toJson(own.candidate->replaces)},
                                        {"agrees_with_cpu", own.candidate->agreesWithCpu}};
    }
    return json;
}

QJsonObject runJson(const LibraryRun& run) {
    QJsonObject json{
        {"id", toJson(run.id)}, {"job", toJson(run.job)}, {"shard", run.shard.index}, {"shards", run.shard.count}};
    json["injected"] = run.injected.empty() ? QJsonValue() : toJson(run.injected);
    json["warnings"] = textsJson(run.warnings);
    addToJson(run.info, json);
    return json;
}

/// A report may come from anywhere, so a path in it must not lead out of the folder of baselines.
std::string readBaselinePath(const Json& json) {
    std::string text = json.text();
    const Path path = toPath(text);
    if (path.has_root_path() || text.contains('\0') || std::ranges::contains(path, Path("..")) ||
        extensionOf(path) != baselineExtension) {
        reject("{} must be the path of a baseline within its folder", json.place());
    }
    return text;
}

/// Reads what the cases of a library and the backends of a single report have in common.
LibraryCase readOutcome(const Json& json) {
    return {.renderer = {json["backend"].text(), json["device"].textOr(""), json["driver"].textOr("")},
            .status = orReject(caseStatuses.parse(json["status"].text(), json["status"].place())),
            .cause = {json["cause"]["name"].textOr(""), json["cause"]["text"].textOr(""),
                      json["cause"]["evidence"].textOr("")},
            .turnedOff = readTexts(json["turned_off"])};
}

LibraryCase readCase(const Json& json) {
    LibraryCase own = readOutcome(json);
    own.asset = json["asset"].text();
    own.clip = json["clip"].text();
    own.stage = json["stage"].text();
    own.load = json["load"].real();
    own.summary = json["summary"].text();
    own.command = json["command"].text();
    own.page = json["page"].text();
    if (const Json candidate = json["candidate"]; candidate.present()) {
        own.candidate = {candidate["file"].text(), readBaselinePath(candidate["baseline"]),
                         candidate["replaces"].text(), candidate["agrees_with_cpu"].flagOr(false)};
    }
    return own;
}

LibraryReport readLibrary(const Json& root) {
    checkFormat(root, libraryReportFormat, libraryVersion);
    LibraryReport report;
    for (const Json& run : root["runs"].items()) {
        const auto count = static_cast<int>(run["shards"].integer(1));
        report.runs.push_back({readRunInfo(run),
                               run["job"].text(),
                               {static_cast<int>(run["shard"].integer(0, count)), count},
                               run["id"].text(),
                               run["injected"].textOr(""),
                               readTexts(run["warnings"])});
    }
    std::ranges::transform(root["cases"].items(), std::back_inserter(report.cases), readCase);
    report.unread = readTexts(root["unread"]);
    if (report.runs.empty()) {
        reject("it lists no runs");
    }
    return report;
}

LibraryReport readSingle(const Json& root, const std::string& digest) {
    checkFormat(root, reportFormat, 1);
    LibraryReport report{
        .runs = {{.info = readRunInfo(root), .job = digest, .id = digest, .injected = root["injected"].textOr("")}}};
    for (const Json& backend : root["backends"].items()) {
        LibraryCase& own = report.cases.emplace_back(readOutcome(backend));
        own.asset = root["asset"].textOr(toText(toPath(root["source"].text()).filename()));
        own.clip = root["clip"].textOr("");
        own.command = report.runs[0].info.command;
        own.page = "index.html";
        own.summary = backend["reason"].textOr("");
        const std::string first = backend["first_stage"].textOr("");
        for (const Json& stage : backend["stages"].items()) {
            const double load = stage["load"].numberOr(0);
            if (first.empty() ? load >= own.load && stage["load"].present() : stage["stage"].text() == first) {
                own.stage = stage["stage"].text();
                own.load = load;
                own.summary = own.stage + ": " + stage["summary"].text();
            }
        }
    }
    return report;
}

} // namespace

QJsonObject libraryJson(const LibraryReport& report) {
    return {{"format", libraryReportFormat},
            {"version", libraryVersion},
            {"passed", report.status() == CaseStatus::Passed},
            {"status", toJson(caseStatuses[report.status()])},
            {"summary", QJsonObject{{"passed", qint64{report.count(CaseStatus::Passed)}},
                                    {"failed", qint64{report.count(CaseStatus::Failed)}},
                                    {"errors", qint64{report.count(CaseStatus::Error)}},
                                    {"not_run", qint64{report.count(CaseStatus::NotRun)}}}},
            {"missing", textsJson(report.missing())},
            {"unread", textsJson(report.unread)},
            {"runs", toJsonArray(report.runs, runJson)},
            {"cases", toJsonArray(report.cases, caseJson)}};
}

Result<StoredReport> StoredReport::read(const Path& folder) {
    const Path key = folder / reportKey;
    restoreIfMissing(key);
    RK_TRY(text, readFile(key));
    return guarded(key, [&] {
        const Json root = Json::parse(text);
        StoredReport stored{
            root["format"].textOr("") == reportFormat ? readSingle(root, digestOf(text)) : readLibrary(root), folder};
        for (const Json& file : root["files"].items()) {
            const FileRecord record = readFileRecord(file);
            stored.files[record.name] = record;
        }
        if (!root["files"].present()) { // Rigkiln 0.1.0 kept no list of a report's files.
            stored.files["index.html"] = FileRecord::measure(folder, "index.html");
        }
        return stored;
    });
}

Result<QByteArray> StoredReport::readListed(const std::string& name) const {
    const auto record = files.find(name);
    if (record == files.end()) {
        return fail("{}: it does not list the file \"{}\"", toText(folder / reportKey), name);
    }
    RK_TRY(bytes, readFile(folder / toPath(name)));
    if (FileRecord::of(name, bytes) != record->second) {
        return fail("{}: it has been changed since the report was written", toText(folder / toPath(name)));
    }
    return std::move(bytes);
}

} // namespace rigkiln
