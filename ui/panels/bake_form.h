#pragma once

#include "ui/panels/form.h"

namespace rigkiln {

/// The bake settings.
class BakeForm : public Form {
    Q_OBJECT

public:
    explicit BakeForm(Document& document);
};

} // namespace rigkiln
