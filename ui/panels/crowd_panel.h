#pragma once

#include "ui/widgets/form.h"

namespace rigkiln {

/// Who is in the crowd, where they stand, what they do, and how finely they are drawn.
class CrowdPanel : public Form {
    Q_OBJECT

public:
    explicit CrowdPanel(Document& document);

private:
    /// A field for one of crowdNumbers.
    QDoubleSpinBox* addSetting(const QString& label, float CrowdSettings::* value, double step,
                               const QString& unit = {});
    void addBehaviour();
    void addVariation();
    void addDetail();
    [[nodiscard]] QString describe() const;
};

} // namespace rigkiln
