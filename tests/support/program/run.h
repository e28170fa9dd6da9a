#pragma once

#include "core/base/files.h"

#include <QJsonValue>
#include <QStringList>

namespace rigkiln::test {

struct ProgramRun {
    int code = -1; ///< It stays -1 if the program crashed or did not end.
    QByteArray out;
    QByteArray error;

    [[nodiscard]] QJsonValue json() const { return QJsonValue::fromJson(out); }
};

/// Runs the real program in `folder`, with no display. Each of `variables` is NAME=VALUE.
[[nodiscard]] ProgramRun runProgram(const Path& folder, const QString& arguments, const QStringList& variables = {});

} // namespace rigkiln::test
