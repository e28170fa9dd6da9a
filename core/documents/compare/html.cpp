#include "core/documents/compare/html.h"

#include <QCryptographicHash>

namespace rigkiln::html {
namespace {

constexpr std::string_view sharedStyle = R"(
body{font:15px/1.45 system-ui,sans-serif;background:#1f2125;color:#e2e4e8;margin:0 auto;padding:24px;max-width:1500px}
h1{font-size:24px;margin:0}h2{font-size:18px;margin:36px 0 4px}h1,h2,p,summary{overflow-wrap:anywhere}
.faint,figcaption{color:#9ba1ab}figcaption{font-size:13px}code{background:#15161a;padding:2px 6px;border-radius:4px}
.tag{display:inline-block;min-width:62px;text-align:center;border-radius:4px;padding:1px 8px;font-size:13px;
font-weight:600;background:#474c56;vertical-align:middle}.passed{background:#22683f}.failed{background:#b3312a}
.error{background:#8f5a10}.cause{border-left:3px solid #e2a03a;padding:4px 12px;background:#292b31}a{color:#8ab8ff})";

} // namespace

std::string escaped(std::string_view text) {
    return QString::fromUtf8(text).toHtmlEscaped().toStdString();
}

std::string tag(std::string_view status) {
    return formatted(R"(<span class="tag {0}">{0}</span>)", status);
}

std::string opening(std::string_view title, std::string_view status, std::string_view style, std::string_view script) {
    const std::string hash = QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64().toStdString();
    return formatted(
        R"(<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">)"
        R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'{0}">)"
        "<title>{1}: {2}</title><style>{3}{4}</style>{5}\n<h1>{6} {1}</h1>",
        script.empty() ? "" : formatted("; script-src 'sha256-{}'", hash), escaped(title), status, sharedStyle, style,
        script.empty() ? "" : formatted(R"(<script type="module">{}</script>)", script), tag(status));
}

std::string paragraphsOn(const RunInfo& info) {
    std::string versions;
    for (const auto& [name, version] : info.versions) {
        versions += name == "Rigkiln" ? "" : formatted(" {}: {}.", name, version);
    }
    const auto own = info.versions.find("Rigkiln");
    std::string page = formatted(R"(<p class="faint">{}Compared by Rigkiln{}{}.{}</p>)",
                                 info.label.empty() ? "" : "<b>" + escaped(info.label) + "</b>. ",
                                 own == info.versions.end() ? "" : ' ' + escaped(own->second),
                                 info.date.empty() ? "" : " at " + escaped(info.date), escaped(versions));
    if (!info.command.empty()) {
        page +=
            "<p>To repeat it, run from the same folder of any checkout: <code>" + escaped(info.command) + "</code></p>";
    }
    return page;
}

} // namespace rigkiln::html
