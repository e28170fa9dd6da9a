#pragma once

#include "core/documents/compare/report.h"

// The parts that the pages of all reports share.
namespace rigkiln::html {

[[nodiscard]] std::string escaped(std::string_view text);

/// A coloured badge for a status such as "passed".
[[nodiscard]] std::string tag(std::string_view status);

/// A page up to and with its heading. The page may fetch nothing, and may run no script but `script`.
[[nodiscard]] std::string opening(std::string_view title, std::string_view status, std::string_view style,
                                  std::string_view script = {});

/// Says when and how a comparison was run.
[[nodiscard]] std::string paragraphsOn(const RunInfo& info);

} // namespace rigkiln::html
