#pragma once

#include "ui/panels/form.h"

namespace rigkiln {

/// The size and layout of the crowd.
class CrowdPanel : public Form {
    Q_OBJECT
public:
    explicit CrowdPanel(Document& document);

private:
    [[nodiscard]] QString describe() const;
};

} // namespace rigkiln
