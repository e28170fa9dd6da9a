#include "app/console.h"

#include "core/base/platform.h"

#include <QJsonDocument>

#include <csignal>
#include <iostream>

namespace rigkiln {
namespace {

volatile std::sig_atomic_t interrupted = 0;

} // namespace

ExitCode exitCodeOf(const Error& error) {
    constexpr std::array codes{ExitCode::BadInput, ExitCode::BackendUnavailable, ExitCode::Interrupted,
                               ExitCode::Different};
    return codes[static_cast<int>(error.kind)];
}

int finish(const Result<Report>& outcome, bool json) {
    if (!outcome) {
        printError(outcome.error());
    }
    const Report report =
        outcome ? *outcome
                : Report{{{"error", QString::fromStdString(outcome.error().message)}}, "", exitCodeOf(outcome.error())};
    std::cout << (json ? QJsonDocument(report.json).toJson().toStdString() : report.text) << std::flush;
    return static_cast<int>(report.code);
}

void printNow(std::string_view text, bool json) {
    std::cout << (json ? "" : text) << std::flush;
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
            std::cerr << (percent < 100 ? std::format("{} {}%\r", label, percent)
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
