#pragma once

#include "ui/model/document.h"

#include <QListWidget>

namespace rigkiln {

/// What the import and the rig checks found. A click goes to the vertex, the joint and the frame.
class FindingsPanel : public QListWidget {
    Q_OBJECT

public:
    explicit FindingsPanel(Document& document);

Q_SIGNALS:
    void counted(int findings);
    void chosen(const rigkiln::Finding& finding);

private:
    void check();
    void list(std::vector<Finding> findings, bool complete);

    Document& document_;
    std::shared_ptr<const Rig> checked_;
    std::vector<Finding> findings_;
    Job job_;
};

} // namespace rigkiln
