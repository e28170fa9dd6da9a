#pragma once

#include "ui/panels/form.h"

namespace rigkiln {

/// What the meshes' colours show, with a key to them.
class DisplayPanel : public Form {
    Q_OBJECT
public:
    explicit DisplayPanel(Document& document);

private:
    [[nodiscard]] QString legend() const;
};

} // namespace rigkiln
