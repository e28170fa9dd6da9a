#include "core/base/length_text.h"
#include "tests/support/suite.h"

using namespace rigkiln;

class LengthTextTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aLengthHasThreeDigitsAndTheUnitThatSuitsIt() {
        for (const auto& [metres, text] : {std::pair{0.0, "0 mm"},
                                           {1.03e-7, "0.000103 mm"},
                                           {0.0042, "4.2 mm"},
                                           {0.0254, "2.54 cm"},
                                           {-0.35, "-35 cm"},
                                           {0.9999, "1 m"},
                                           {1.7749, "1.77 m"},
                                           {100.0, "100 m"},
                                           {1.2e7, "12000 km"}}) {
            QCOMPARE(lengthText(metres), text);
        }
    }
};

RK_SUITE(LengthTextTest);
#include "length_text_test.moc"
