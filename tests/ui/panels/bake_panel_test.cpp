#include "tests/support/program/editor.h"
#include "ui/panels/bake_panel.h"
#include "ui/panels/clip_panel.h"
#include "ui/panels/outliner.h"
#include "ui/viewport/legend.h"

#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTimer>
#include <QToolButton>
#include <QTreeWidget>

using namespace rigkiln;
using namespace rigkiln::test;

class BakePanelTest : public QObject, EditorDriver {
    Q_OBJECT

    /// Clicks the button with this text in a panel.
    template <class Panel>
    void click(const QString& text) const {
        const QList<QToolButton*> buttons = window_->findChild<Panel*>()->template findChildren<QToolButton*>();
        (*std::ranges::find(buttons, text, &QToolButton::text))->click();
        QVERIFY(settle());
    }

    [[nodiscard]] bool says(const QString& words) const {
        return std::ranges::any_of(window_->findChild<BakePanel*>()->findChildren<QLabel*>(), [&](const QLabel* label) {
            return label->isVisible() && label->isEnabled() && label->text().contains(words);
        });
    }

    [[nodiscard]] const BakeSettings& settings() const { return document().scene().bake; }

private Q_SLOTS:
    void init() {
        forgetSettings();
        openWindow();
        openPaused("sample:character");
    }
    void cleanup() { window_.reset(); }

    void theChartChoosesAnAccuracyOrAMemory() {
        auto* chart = window_->findChild<TradeOffChart*>();
        QTRY_VERIFY_WITH_TIMEOUT(chart->curve().size() == 6 && says("the smallest bake") && says("bones"), 120'000);
        QVERIFY(std::ranges::is_sorted(chart->curve(), std::greater(), &TradeOffChart::Point::bytes));
        const TradeOffChart::Point point = chart->curve()[4];
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->placeOf(point).toPoint());
        VERIFY_NEAR(settings().budget.maxError, point.error, 0.1 * point.error);

        click<BakePanel>("Memory");
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->placeOf(point).toPoint());
        QCOMPARE(settings().budget.maxError, 0);
        VERIFY_NEAR(static_cast<double>(settings().budget.maxMemory), point.bytes, 0.1 * point.bytes);
        QTRY_VERIFY_WITH_TIMEOUT(says("the closest that fits"), 120'000);
    }

    void anErrorOverBudgetIsRedAndHasAWayOut() {
        type("Fixed frame rate", "4");
        const auto* warning = window_->findChild<QLabel*>("overBudget");
        QTRY_VERIFY_WITH_TIMEOUT(warning->isVisible() && warning->text().contains("Click Accuracy"), 120'000);
        click<BakePanel>("Accuracy");
        QCOMPARE(settings(), BakeSettings());
        QTRY_VERIFY_WITH_TIMEOUT(!warning->isVisible(), 120'000);
    }

    void theGhostShowsWhereTheBakeIsWrongAndStaysAfterBaking() {
        const auto bluePixels = [&] {
            const QImage& picture = window_->views().device().picture();
            int count = 0;
            for (int i = 0; i < picture.width() * picture.height(); ++i) {
                const QColor colour = picture.pixelColor(i % picture.width(), i / picture.width());
                count += colour.blue() > 200 && colour.green() > 170 && colour.red() < colour.blue() - 40 ? 1 : 0;
            }
            return count;
        };
        window_->playback().seek(0.2);
        click<BakePanel>("Ghost");
        QVERIFY(viewsAgree() && legendOf(*document().loaded()).contains("within the allowed"));
        const int whenRight = bluePixels();

        const Scratch scratch;
        type("Fixed frame rate", "2");
        type("Folder", toQString(scratch.path()));
        window_->findChild<BakePanel*>()->bake();
        QVERIFY(settle() && document().playsFreshBake() && document().scene().showsPair());
        QVERIFY(legendOf(*document().loaded()).contains("over the allowed"));
        QCOMPARE_GT(bluePixels(), 300 + 5 * whenRight);
    }

    void oneTickDecidesWhatIsBaked() {
        window_->findChild<Outliner*>()->findChild<QLineEdit*>()->setText("hair");
        click<Outliner>("None");
        QVERIFY(!isChosen(settings().meshes, "hair") && document().scene().hidden == std::set<std::string>{"hair"});
        QCOMPARE(settings().meshes.size() + 1, document().loaded()->rig()->meshes.size());
        click<Outliner>("All");
        QVERIFY(settings().meshes.empty() && document().scene().hidden.empty());

        click<ClipPanel>("None");
        QTRY_VERIFY(says("No clip is chosen") && says("0 of 3 clips"));
        window_->findChild<ClipPanel*>()->findChild<QTreeWidget*>()->topLevelItem(2)->setCheckState(0, Qt::Checked);
        QCOMPARE(settings().clips, NameChoice{"walk"});
    }

    void anEventIsAddedAtTheTimeShownAndRemoved() {
        document().goTo(0.25);
        QMenu* menu = window_->findChild<QPushButton*>("Events")->menu();
        Q_EMIT menu->aboutToShow();
        QTimer::singleShot(0, this, [this] {
            auto* dialog = window_->findChild<QInputDialog*>();
            dialog->setTextValue(" step ");
            dialog->accept();
        });
        menu->actions().at(0)->trigger();
        QVERIFY(settings().events.at("walk") == std::vector<ClipEvent>({{"step", 0.25f}}));
        Q_EMIT menu->aboutToShow();
        menu->actions().at(1)->menu()->actions().last()->trigger();
        QVERIFY(settings().events.empty());
    }

    void eachClipHasItsOwnLoopAndRange() {
        QTRY_COMPARE(window_->findChild<QComboBox*>("Plays")->currentText(), "Automatic: in a loop");
        choose("Plays", 2);
        type("First frame", "6");
        QCOMPARE(settings().clipLoops, (std::map<std::string, bool>{{"walk", false}}));
        VERIFY_NEAR(settings().ranges.at("walk").from, 0.25, 0.02);
        document().showClip(0);
        QVERIFY(settle());
        QCOMPARE(window_->findChild<QComboBox*>("Plays")->currentIndex(), 0);
    }
};

RK_SUITE(BakePanelTest);
#include "bake_panel_test.moc"
