#include "core/base/text.h"
#include "core/documents/compare/html.h"
#include "core/documents/compare/report.h"

namespace rigkiln {

namespace {

using html::escaped;

constexpr std::string_view style = R"(
details{border-top:1px solid #3b3f47;padding:6px 0}summary{cursor:pointer}summary b{display:inline-block;width:80px}
.row{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(440px,100%),1fr));gap:10px;margin:8px 0}
figure{margin:0}figure div{position:relative}img{width:100%;display:block}figure:focus{grid-column:1/-1;outline:0}
figure:focus img{image-rendering:pixelated}figure[tabindex]{cursor:zoom-in}svg{max-width:720px;display:block;margin:8px 0}
i{position:absolute;width:20px;height:20px;margin:-12px;border:2px solid #fff;border-radius:50%}
td{padding:1px 18px 1px 0}
)";

std::string tag(Outcome outcome) {
    return html::tag(outcomes[outcome]);
}

/// Returns an SVG chart with a bar for each frame's load.
std::string loadChart(std::span<const FrameVerdict> frames) {
    std::string svg =
        R"(<svg viewBox="0 0 720 130" role="img" aria-label="Error by frame" font-size="11" fill="#9ba1ab">)";
    for (const auto& [load, label] : loadScale) {
        svg += formatted(
            R"(<path d="M36 {0:.1f}H720" stroke="{1}" stroke-dasharray="4"/><text y="{0:.1f}" dy="4">{2}</text>)",
            108 - 96 * heightOfLoad(load), load == 1 ? "#9ba1ab" : "#3b3f47", label);
    }
    const double width = 680.0 / static_cast<double>(frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const StageVerdict& stage = frames[i].decisive();
        const double height = 2 + 96 * heightOfLoad(stage.load);
        svg += formatted(
            R"(<rect x="{:.2f}" y="{:.1f}" width="{:.2f}" height="{:.1f}" fill="{}"><title>{}</title></rect>)",
            40 + width * static_cast<double>(i), 110 - height, 0.85 * width, height,
            stage.load > 1 ? "#e5483e" : "#3f9d68", describeLoad(frames[i]));
    }
    return svg +
           formatted(
               R"(<text x="40" y="125">{:.2f} s</text><text x="720" y="125" text-anchor="end">{:.2f} s</text></svg>)",
               frames.front().time, frames.back().time);
}

std::string figures(const CompareRun& run, const StageVerdict& stage, const ReportImages& images) {
    const glm::vec2 size = run.worst->request.size;
    std::string ring;
    if (stage.worst && stage.worst->place.pixel.x >= 0) {
        const glm::vec2 at = 100.0f * (glm::vec2(stage.worst->place.pixel) + 0.5f) / size;
        ring = formatted(R"(<i style="left:{:.2f}%;top:{:.2f}%"></i>)", at.x, at.y);
    }
    std::string html;
    for (const auto& [view, caption] : std::array<std::pair<std::string_view, std::string>, 4>{
             {{"subject", run.renderer(Side::Subject).backend},
              {"reference", run.renderer(Side::Reference).backend},
              {"difference", "Red is over the tolerance, and blue within it. Yellow is an edge case, where correct "
                             "renderers may differ. The ring marks the worst."},
              {"flip", "FLIP: the brighter a place, the more plainly it differs to the eye."}}}) {
        if (const auto image = images.find(imageName(run.renderer(Side::Subject).backend, stage.stage, view));
            image != images.end()) {
            html += formatted(
                R"(<figure tabindex="0"><div><img alt="{0}" src="data:image/png;base64,{1}">{2}</div><figcaption>{0}</figcaption></figure>)",
                escaped(caption), image->second.toBase64().toStdString(), view == "difference" ? ring : "");
        }
    }
    return R"(<div class="row">)" + html + "</div>";
}

std::string section(const CompareRun& run, const ReportImages& images) {
    std::string html = formatted("<h2>{} {}</h2>\n", tag(run.outcome()), escaped(headline(run)));
    if (!run.worst) {
        return html;
    }
    const FrameVerdict& frame = run.worst->verdict;
    const RendererInfo& reference = run.renderer(Side::Reference);
    html += run.cause ? formatted(R"(<p class="cause">{}</p>)", escaped(run.cause->text())) : "";
    html += formatted(
        R"(<p class="faint">Against {} ({}), at {} × {}. Shown is the {}frame, at {:.3f} s, where the model covers {}.</p>)",
        escaped(reference.backend), escaped(reference.deviceAndDriver()), run.worst->request.size.x,
        run.worst->request.size.y, run.frames.size() > 1 ? "worst " : "", frame.time, counted(frame.covered, "pixel"));
    html += run.frames.size() > 1 ? loadChart(run.frames) : "";
    const FrameStage opened = frame.firstFailure() != nullptr ? frame.firstFailure()->stage : FrameStage::Colour;
    for (const StageVerdict& stage : run.verdicts()) {
        if (stage.outcome != Outcome::Absent) {
            html += formatted("<details{}><summary>{} <b>{}</b> {}</summary>", stage.stage == opened ? " open" : "",
                              tag(stage.outcome), frameStages[stage.stage], escaped(describe(stage, run)));
            html += stage.worst ? "<p>Worst at " + escaped(describe(*stage.worst, run)) + "</p>" : "";
            html += figures(run, stage, images);
            html += stage.stage == FrameStage::Cloth ? plotAsSvg(*run.cloth).toStdString() : "";
            html += "</details>\n";
        }
    }
    return html;
}

} // namespace

QByteArray reportHtml(const CompareReport& report, const ReportImages& images, const std::string& replay) {
    const std::string name =
        toText(toPath(report.scene.source).filename()) + (report.scene.clip.empty() ? "" : ", " + report.scene.clip);
    std::string html = html::opening(name, outcomes[report.outcome()], style) + html::paragraphsOn(report.info);
    if (!report.injected.empty()) {
        html += "<p>The fault <b>" + escaped(report.injected) + "</b> was injected on purpose.</p>";
    }
    if (!replay.empty()) {
        html += "<p>To see only the worst frame again, run in the report's folder: <code>" + escaped(replay) +
                "</code></p>";
    }
    for (const CompareRun& run : report.runs) {
        html += section(run, images);
    }
    html += "<h2>Tolerances</h2><table>";
    for (const ToleranceField& field : toleranceFields) {
        html += formatted(R"(<tr><td>{}<td>{}<td class="faint">{})", field.key, report.scene.tolerances.*field.value,
                          field.meaning);
    }
    return QByteArray::fromStdString(html + "</table></html>\n");
}

} // namespace rigkiln
