#pragma once

#include "ui/widgets/form.h"

namespace rigkiln {

struct BakeOption;

/// A field for each bake option, made from its declaration.
class BakeForm : public Form {
    Q_OBJECT

public:
    /// The basic form holds the other in a section that folds away.
    enum class Part { Basic, Further };

    explicit BakeForm(Document& document, Part part = Part::Basic);

private:
    /// Returns the field, if it is one that can be disabled.
    QWidget* addOption(const BakeOption& option);
    QWidget* addText(const QString& label, const QString& tip, const Tie<std::string>& value);
    QWidget* addNode(const QString& label, const QString& tip, const QString& none, const Tie<std::string>& value);
    void addRange();
};

} // namespace rigkiln
