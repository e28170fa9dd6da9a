#include "core/base/text.h"
#include "core/documents/compare/html.h"
#include "core/documents/library/library_report.h"

#include <QUrl>

namespace rigkiln {
namespace {

using html::escaped;

constexpr std::string_view gridStyle = R"(
table{border-collapse:collapse;width:100%;margin:12px 0}td,th{border-top:1px solid #3b3f47;padding:5px 14px 5px 0;
text-align:left;vertical-align:top}th{position:sticky;top:0;background:#1f2125}td:last-child{width:36%}
td.cell{white-space:nowrap}td p{margin:6px 0;color:#9ba1ab}td code{font-size:12px}td:first-child{overflow-wrap:anywhere;width:24%}
th button{all:unset;cursor:pointer}th button:focus-visible{outline:2px solid #8ab8ff}th small{display:block;font-weight:400}
[aria-sort=ascending] button::after{content:" ▲"}[aria-sort=descending] button::after{content:" ▼"}
input{font:inherit;color:inherit;background:#15161a;border:1px solid #474c56;border-radius:4px;padding:4px 8px;width:20em}
summary{cursor:pointer})";

constexpr std::string_view gridScript = R"(
const body = document.querySelector('tbody'), headings = [...document.querySelectorAll('th')];
const order = new Intl.Collator(undefined, {numeric: true}).compare;
headings.forEach((heading, column) => heading.addEventListener('click', () => {
  const sign = heading.ariaSort === 'ascending' ? -1 : 1;
  const key = row => row.cells[column].dataset.rank ?? row.cells[column].textContent;
  headings.forEach(other => other.ariaSort = null);
  heading.ariaSort = sign > 0 ? 'ascending' : 'descending';
  for (const row of [...body.rows].sort((a, b) => sign * order(key(a), key(b)))) body.append(row);
}));
document.querySelector('input').addEventListener('input', event => {
  const words = event.target.value.toLowerCase().split(/[\s,]+/);
  for (const row of body.rows) {
    const text = [...row.cells].slice(0, -1).map(cell => cell.textContent).join(' ').toLowerCase();
    row.hidden = !words.every(word => text.includes(word));
  }
});
)";

/// A case, with its place among all cases from the worst to the best.
struct RankedCase {
    const LibraryCase* own = nullptr;
    std::size_t rank = 0;
};

std::string cellOf(const RankedCase& ranked) {
    const LibraryCase& own = *ranked.own;
    std::string note = own.status == CaseStatus::Failed ? escaped(own.stage) : "";
    if (own.status == CaseStatus::Passed) {
        note = formatted(R"(<span class="faint">{:.0f}%</span>)", 100 * own.load);
        note += own.turnedOff.empty() ? "" : " in part";
    }
    if (!own.page.empty()) {
        note += formatted(R"( <a href="./{}">pictures</a>)",
                          QUrl::toPercentEncoding(QString::fromStdString(own.page)).toStdString());
    }
    return formatted(R"(<td class="cell" data-rank="{}" title="{}">{} {})", ranked.rank,
                     escaped(own.summary + own.caveat()), html::tag(caseStatuses[own.status]), note);
}

std::string reasonOf(const LibraryCase& own) {
    if (own.status == CaseStatus::Passed) {
        return own.turnedOff.empty() ? "" : escaped("Passed" + own.caveat());
    }
    const bool hasCause = !own.cause.words.empty();
    return formatted("<details><summary>{}</summary>{}{}</details>", escaped(hasCause ? own.cause.words : own.summary),
                     hasCause ? formatted("<p>{}</p><p>{}</p>", escaped(own.cause.evidence), escaped(own.summary)) : "",
                     own.command.empty() ? "" : formatted("<p><code>{}</code></p>", escaped(own.command)));
}

std::string gridOf(std::span<const LibraryCase> cases) {
    std::vector sorted(std::from_range, cases | std::views::transform([](const LibraryCase& own) { return &own; }));
    std::ranges::stable_sort(sorted, [](const LibraryCase* a, const LibraryCase* b) { return a->isWorseThan(*b); });
    std::set<RendererInfo> columns;
    std::map<std::pair<std::string, std::string>, std::map<RendererInfo, RankedCase>> rows;
    std::vector<RankedCase> worstOfRows;
    for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
        auto& row = rows[{sorted[rank]->asset, sorted[rank]->clip}];
        if (row.empty()) {
            worstOfRows.push_back({sorted[rank], rank});
        }
        row.try_emplace(sorted[rank]->renderer, sorted[rank], rank);
        columns.insert(sorted[rank]->renderer);
    }
    std::string page = "<table><thead><tr><th><button>Asset</button><th><button>Clip</button>";
    for (const RendererInfo& column : columns) {
        page += formatted(R"(<th><button>{}</button><small class="faint">{}</small>)", escaped(column.backend),
                          escaped(column.deviceAndDriver()));
    }
    page += "<th aria-sort=\"ascending\"><button>Worst result</button></thead><tbody>\n";
    for (const auto& [worst, rank] : worstOfRows) {
        page += formatted("<tr><td>{}<td>{}", escaped(worst->asset), escaped(worst->clip));
        const auto& row = rows[{worst->asset, worst->clip}];
        for (const RendererInfo& column : columns) {
            page += row.contains(column) ? cellOf(row.at(column))
                                         : formatted(R"(<td class="faint" data-rank="{}">–)", sorted.size());
        }
        page += formatted("<td data-rank=\"{}\">{}\n", rank, reasonOf(*worst));
    }
    return page + "</tbody></table>";
}

/// Says what a reader must know before trusting the grid: what is missing or injected, and what was warned of.
std::string noticesOf(const LibraryReport& report) {
    std::vector<std::string> notices = report.missing();
    std::set<std::string> warnings;
    for (const LibraryRun& run : report.runs) {
        warnings.insert_range(run.warnings);
        if (const std::string notice = formatted("The fault {} was injected on purpose", run.injected);
            !run.injected.empty() && !std::ranges::contains(notices, notice)) {
            notices.push_back(notice);
        }
    }
    std::string page;
    for (const std::string& notice : notices) {
        page += formatted(R"(<p class="cause">{}.</p>)", escaped(notice));
    }
    if (!warnings.empty()) {
        page += formatted("<details><summary>{}</summary>", counted(std::ssize(warnings), "warning"));
        for (const std::string& warning : warnings) {
            page += formatted(R"(<p class="faint">{}</p>)", escaped(warning));
        }
        page += "</details>";
    }
    return page;
}

std::string runsOf(const LibraryReport& report) {
    std::string page;
    for (const LibraryRun& run : report.runs) {
        page += run.shard.count > 1 ? formatted("<p><b>Shard {}/{}</b> of the job {}</p>", run.shard.index,
                                                run.shard.count, escaped(run.job.substr(0, 6)))
                                    : "";
        page += html::paragraphsOn(run.info);
    }
    return report.runs.size() > 1
               ? formatted("<details><summary>Merged from {} runs</summary>{}</details>", report.runs.size(), page)
               : page;
}

} // namespace

QByteArray libraryHtml(const LibraryReport& report) {
    std::string page = html::opening(report.tally(), caseStatuses[report.status()], gridStyle, gridScript);
    page += noticesOf(report) + runsOf(report);
    if (std::ranges::any_of(report.cases, [](const LibraryCase& own) { return own.candidate.has_value(); })) {
        page += "<p>This report holds new captures. If their pictures are as you intend, make them the baselines with "
                "<code>rigkiln report accept THIS_FOLDER --baseline BASELINES</code></p>";
    }
    page +=
        R"(<p><input type="search" placeholder="Filter by asset, clip or status" aria-label="Filter"> <span class="faint">Click a heading to sort. )"
        "A percentage says how near the closest stage came to its limit.</span></p>";
    return QByteArray::fromStdString(page + gridOf(report.cases) + "</html>\n");
}

} // namespace rigkiln
