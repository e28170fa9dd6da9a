#include "app/cli/console.h"

#include "core/base/platform.h"

#include <QJsonDocument>

#include <csignal>
#include <cstdio>
#include <iostream>

namespace rigkiln {
namespace {

volatile std::sig_atomic_t interrupted = 0;
int outputError = 0; ///< The errno of the first write to standard output that failed.

void print(std::string_view text) {
    if ((std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) &&
        outputError == 0) {
        outputError = errno;
    }
}

} // namespace

ExitCode exitCodeOf(const Error& error) {
    switch (error.kind) {
    case Error::Kind::BackendUnavailable:
        return ExitCode::BackendUnavailable;
    case Error::Kind::Cancelled:
        return ExitCode::Interrupted;
    case Error::Kind::Different:
        return ExitCode::Different;
    default:
        return ExitCode::BadInput;
    }
}

Error withWaysOut(Error error, bool canRename) {
    if (error.kind == Error::Kind::InTheWay) {
        error.message += canRename ? "; choose another folder, or give --name NAME or --replace"
                                   : "; choose another folder, or give --replace";
    } else if (error.kind == Error::Kind::InputInTheWay) {
        error.message += canRename ? "; choose another folder, or give --name NAME (--replace does not apply to inputs)"
                                   : "; write to another place";
    } else {
        return error;
    }
    error.kind = Error::Kind::BadInput;
    return error;
}

int finish(const Result<Report>& outcome, bool json) {
    if (!outcome) {
        printError(outcome.error());
    }
    const Report report =
        outcome ? *outcome
                : Report{{{"error", QString::fromStdString(outcome.error().message)}}, "", exitCodeOf(outcome.error())};
    print(json ? QJsonDocument(report.json).toJson().toStdString() : report.text);
    if (outputError != 0) {
        printError(fail("cannot write to standard output: {}", std::generic_category().message(outputError)).error());
        return static_cast<int>(ExitCode::BadInput);
    }
    return static_cast<int>(report.code);
}

void printNow(std::string_view text, bool json) {
    print(json ? "" : text);
}

void printError(const Error& error) {
    std::cerr << "rigkiln: " << error.message << '\n';
}

void warn(std::string_view message) {
    std::cerr << "warning: " << message << '\n';
}

void warn(std::span<const Finding> findings) {
    for (const Finding& finding : findings) {
        warn(finding.message);
    }
}

Progress consoleProgress(std::string label) {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int) { interrupted = 1; });
    }
    return [label = std::move(label), shown = -1, terminal = errorIsTerminal()](float done) mutable {
        const int percent = interrupted != 0 ? 100 : static_cast<int>(100 * done);
        if (terminal && std::exchange(shown, percent) != percent) {
            // The cursor goes back to the start of the line, so that whatever is printed next replaces this.
            std::cerr << (percent < 100 ? formatted("{} {}%\r", label, percent)
                                        : std::string(label.size() + 4, ' ') + '\r');
        }
        return interrupted == 0;
    };
}

void quietenQt() {
    if (!qEnvironmentVariableIsSet("RIGKILN_VERBOSE")) {
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
            if (type == QtFatalMsg) { // Qt could not start its platform, and would abort.
                printError({message.simplified().toStdString() + " Set RIGKILN_VERBOSE=1 for the details."});
                std::_Exit(static_cast<int>(ExitCode::BackendUnavailable));
            }
        });
    }
}

} // namespace rigkiln
