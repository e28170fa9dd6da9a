#pragma once

#include "app/console.h"
#include "app/host.h"

// One file a command. docs/command-line.md has their flags and JSON.
namespace rigkiln {

[[nodiscard]] Result<Report> info(const Options& options, Host& host);
[[nodiscard]] Result<Report> pose(const Options& options, Host& host);
[[nodiscard]] Result<Report> bake(const Options& options, Host& host);
[[nodiscard]] Result<Report> verify(const Options& options, Host& host);
[[nodiscard]] Result<Report> render(const Options& options, Host& host);
[[nodiscard]] Result<Report> compare(const Options& options, Host& host);
[[nodiscard]] Result<Report> bench(const Options& options, Host& host);
[[nodiscard]] Result<Report> doctor(const Options& options, Host& host);

/// Opens the editor, and returns when it is closed.
[[nodiscard]] Result<Report> edit(const Options& options, char* program);

} // namespace rigkiln
