#pragma once

#include "ui/widgets/form.h"

class QMenu;

namespace rigkiln {

/// How a cache is read, and how clips are cut. A field shows only where the source has a use for it.
class CacheForm : public Form {
    Q_OBJECT

public:
    explicit CacheForm(Document& document);

private:
    void addRate();
    void addSequence();
    void addParticles();
    void addCuts();
    /// Adds a button with a menu, whose title `title` gives. It is hidden while that is empty.
    QMenu* addMenu(const QString& label, const QString& tip, const std::function<QString()>& title);
    void askForCut();
    [[nodiscard]] const Rig& rig() const;
};

} // namespace rigkiln
