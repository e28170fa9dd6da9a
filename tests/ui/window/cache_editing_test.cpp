#include "core/assets/formats/import.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/baking/bake/options.h"
#include "tests/support/cache_files.h"
#include "tests/support/program/editor.h"
#include "ui/panels/bake_panel.h"
#include "ui/panels/cache_form.h"

#include <QDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

using namespace rigkiln;
using namespace rigkiln::test;

/// Caches, in the real window.
class CacheEditingTest : public QObject, EditorDriver {
    Q_OBJECT

    void trigger(const QString& field, int action) const {
        QMenu* menu = window_->findChild<CacheForm*>()->findChild<QPushButton*>(field)->menu();
        Q_EMIT menu->aboutToShow();
        menu->actions().at(action)->trigger();
    }

    Scratch scratch_;

private Q_SLOTS:
    void init() {
        forgetSettings();
        openWindow();
    }

    void cleanup() { window_.reset(); }

    void aSequenceGetsARateAndIsCut() {
        for (int number = 0; const auto& points : risingTriangle(5)) {
            std::ignore = scratch_.write(formatted("a{}.obj", ++number), triangleObj(points));
        }
        openPaused(toQString(scratch_ / "a2.obj"));
        window_->findChild<QDoubleSpinBox*>("Cache frame rate")->setValue(2);
        QTRY_COMPARE_WITH_TIMEOUT(document().loaded()->duration(), 2.0f, 30'000);
        trigger("Cut into clips", 0);
        auto* dialog = window_->findChild<CacheForm*>()->findChild<QDialog*>();
        dialog->findChildren<QSpinBox*>()[0]->setValue(3);
        dialog->accept();
        QTRY_COMPARE_WITH_TIMEOUT(document().loaded()->duration(), 0.5f, 30'000);
        QVERIFY(settle() && viewsAgree());
        document().history().undo();
        QTRY_COMPARE_WITH_TIMEOUT(document().loaded()->duration(), 2.0f, 30'000);
    }

    void particlesBecomeSpritesAndGoToLabs() {
        openPaused("sample:particles");
        trigger("Particles", 1);
        QTRY_VERIFY_WITH_TIMEOUT(document().loaded()->rig()->meshes[0].particles->isSprite, 30'000);
        QVERIFY(settle() && viewsAgree());
        document().edit("", [&](Scene& scene) {
            applyPreset("labs", scene.bake);
            scene.bakeFolder = scratch_ / "labs";
        });
        QVERIFY(settle());
        window_->findChild<BakePanel*>()->bake();
        QTRY_VERIFY_WITH_TIMEOUT(isFile(scratch_ / "labs/particles_labs.json"), 30'000);
        QVERIFY(isFile(scratch_ / "labs/particles_pos.exr"));
    }

    void aCacheIsExportedWithASkin() {
        openPaused("sample:shatter");
        window_->files().exportSkin(scratch_ / "bricks.glb");
        QTRY_VERIFY_WITH_TIMEOUT(isFile(scratch_ / "bricks.glb"), 30'000);
        QCOMPARE(importRig(scratch_ / "bricks.glb")->jointNodes().size(), 40);
    }
};

RK_SUITE(CacheEditingTest);

#include "cache_editing_test.moc"
