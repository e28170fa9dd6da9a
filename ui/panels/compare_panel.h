#pragma once

#include "ui/widgets/form.h"

namespace rigkiln {

/// The size of the compared picture, and the tolerances.
class ComparePanel : public Form {
    Q_OBJECT

public:
    explicit ComparePanel(Document& document);
};

} // namespace rigkiln
