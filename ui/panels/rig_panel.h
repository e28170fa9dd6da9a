#pragma once

#include "ui/panels/form.h"

namespace rigkiln {

/// What the rig holds, and what the importer found wrong with it.
class RigPanel : public Form {
    Q_OBJECT
public:
    explicit RigPanel(Document& document);
};

} // namespace rigkiln
