#pragma once

#include "ui/panels/form.h"

namespace rigkiln {

/// The bake settings that most bakes leave as they are, in a section that folds away.
class BakeOptions : public Form {
    Q_OBJECT

public:
    explicit BakeOptions(Document& document);

private:
    void addTextures();
    void addParts();
    void addRange();
    void addMotion();
};

} // namespace rigkiln
