#include "ui/widgets/sentence.h"

#include <QRegularExpression>

namespace rigkiln {

QString asSentence(QString message) {
    static const QRegularExpression startsWithWord("^[a-z']+,? ");
    if (message.contains(startsWithWord)) {
        message[0] = message[0].toUpper();
    }
    return message.isEmpty() || QStringView(u".?!…").contains(message.back()) ? message : message + '.';
}

QString wrappedTip(const QString& text) {
    return "<p>" + asSentence(text).toHtmlEscaped() + "</p>";
}

} // namespace rigkiln
