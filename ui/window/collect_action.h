#pragma once

#include "core/base/files.h"
#include "ui/model/job.h"
#include "ui/widgets/banner.h"

namespace rigkiln {

class Document;
class FileActions;

/// File > Collect files. It copies the open scene and all that it uses, in the background.
class CollectAction : public QObject {
    Q_OBJECT
public:
    CollectAction(QWidget& window, const Document& document, FileActions& files);

    /// Asks for a folder, and collects into it.
    void choose();
    /// The copy has the scene as it is now, saved or not. The open project stays the original.
    void collectInto(const Path& folder);

Q_SIGNALS:
    void failed(const QString& message);
    void offered(const QString& message, const std::vector<rigkiln::Remedy>& remedies);

private:
    QWidget& window_;
    const Document& document_;
    FileActions& files_;
    Job job_;
};

} // namespace rigkiln
