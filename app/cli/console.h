#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/progress.h"
#include "core/base/result.h"

#include <QJsonObject>

namespace rigkiln {

enum class ExitCode { Done = 0, Different = 1, BadInput = 2, BackendUnavailable = 3, Interrupted = 130 };

/// A command's output, both as text and as JSON.
struct Report {
    QJsonObject json;
    std::string text;
    ExitCode code = ExitCode::Done;
};

[[nodiscard]] ExitCode exitCodeOf(const Error& error);

/// Adds the flags that get past a file in the way, if that is the error. `canRename` is for commands that take --name.
[[nodiscard]] Error withWaysOut(Error error, bool canRename = false);

/// Prints a report on standard output, or an error on standard error, and returns the exit code. With `json`,
/// standard output gets one object either way.
int finish(const Result<Report>& outcome, bool json);

/// Prints part of a long report as soon as it is known, unless the report is to be JSON.
void printNow(std::string_view text, bool json);

// These functions print to standard error.
void printError(const Error& error);
void warn(std::string_view message);
void warn(std::span<const Finding> findings);

/// Shows a percentage where standard error is a terminal, and cancels on Ctrl+C or SIGTERM.
[[nodiscard]] Progress consoleProgress(std::string label);

/// Keeps Qt's own warnings, which are mostly about screens that no command needs, from the user. Setting
/// RIGKILN_VERBOSE lets them through.
void quietenQt();

} // namespace rigkiln
