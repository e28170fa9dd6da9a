#pragma once

#include "core/assets/rig/finding.h"

#include <QObject>

namespace rigkiln {

class Document;
struct Rig;

/// The mesh, vertex or node that the user has picked. It is cleared when the document's rig is replaced.
class Selection : public QObject {
    Q_OBJECT

public:
    explicit Selection(Document& document);

    [[nodiscard]] const RigLocation& location() const { return location_; }
    /// The label of the selected node, if it is a joint.
    [[nodiscard]] std::optional<std::string> joint() const;

    /// Selecting is no edit, but the view of weights follows a joint.
    void select(const RigLocation& location);
    /// Shows the character at a location's clip and time, and selects and frames the location.
    void goTo(const RigLocation& location);

Q_SIGNALS:
    void changed();
    void framingWanted();

private:
    void followRig();

    Document& document_;
    RigLocation location_;
    std::weak_ptr<const Rig> rig_; ///< The rig that the location is in.
};

} // namespace rigkiln
