#include "ui/window/view_actions.h"

#include "core/baking/inspect/picking.h"
#include "core/base/maths.h"
#include "core/base/text.h"
#include "ui/viewport/legend.h"
#include "ui/widgets/theme.h"

#include <QActionGroup>
#include <QComboBox>
#include <QCoreApplication>
#include <QMenu>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace rigkiln {

namespace {

QString tr(const char* text) {
    return QCoreApplication::translate("View", text);
}

void addWithText(QToolBar& tools, QAction* action, const QString& tip) {
    action->setToolTip(QString("%1 (%2)").arg(tip, action->shortcut().toString()));
    tools.addAction(action);
    static_cast<QToolButton*>(tools.widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

/// Makes `action` a switch that is remembered under `key`, and calls `apply` with it now and whenever it changes.
QAction* remembered(QAction* action, const QString& key, bool usual, const std::function<void(bool)>& apply) {
    action->setCheckable(true);
    action->setChecked(QSettings().value("view/" + key, usual).toBool());
    apply(action->isChecked());
    QObject::connect(action, &QAction::toggled, action, [key, apply](bool on) {
        QSettings().setValue("view/" + key, on);
        apply(on);
    });
    return action;
}

/// Adds a choice of one among several, in a submenu and in a box on the toolbar. Returns a function that
/// shows which is chosen.
template <class T>
std::function<void(T)> addChoice(QMenu& menu, QToolBar& tools, const QString& name, const QString& tip,
                                 const Choices<T>& offered, const auto& chooseValue) {
    const QStringList titles = offered.titles();
    const auto choose = [offered, chooseValue](int row) { chooseValue(offered.valueAt(row)); };
    QMenu* choices = menu.addMenu(name);
    auto* group = new QActionGroup(choices);
    auto* box = new QComboBox;
    box->addItems(titles);
    box->setAccessibleName(QString(name).remove('&'));
    box->setObjectName(box->accessibleName());
    box->setToolTip(tip);
    box->setFocusPolicy(Qt::TabFocus); // A click must leave Space and the letters to the view.
    tools.addWidget(box);
    for (int i = 0; i < titles.size(); ++i) {
        group->addAction(choices->addAction(titles[i], box, [choose, i] { choose(i); }))->setCheckable(true);
    }
    QObject::connect(box, &QComboBox::activated, box, choose);
    return [group, box, offered](T value) {
        if (const int row = offered.rowOf(value); row >= 0) {
            group->actions()[row]->setChecked(true);
            box->setCurrentIndex(row);
        }
    };
}

void addSubjects(QMenu& menu, QToolBar& tools, Document& document) {
    auto* subjects = new QActionGroup(&menu);
    const auto add = [&](const QString& picture, const QString& name, Qt::Key key, bool crowd, const QString& tip) {
        QAction* action = menu.addAction(icon(picture), name, key, &menu, [&document, crowd] {
            document.edit(crowd ? tr("Show crowd") : tr("Show character"),
                          [&](Scene& scene) { scene.crowd.shown = crowd; });
        });
        subjects->addAction(action)->setCheckable(true);
        QObject::connect(&document, &Document::sceneChanged, action,
                         [&document, action, crowd] { action->setChecked(document.scene().crowd.shown == crowd); });
        addWithText(tools, action, tip);
    };
    add("character", tr("C&haracter"), Qt::Key_1, false, tr("Show one character"));
    add("crowd", tr("&Crowd"), Qt::Key_2, true, tr("Show a crowd that plays the bake"));
}

void addLooks(QMenu& menu, QToolBar& tools, Document& document, Views& views) {
    const auto show =
        addChoice(menu, tools, tr("Sh&ow"),
                  tr("What the view shows: the materials, or a diagnostic such as weights, UVs or the bake's error"),
                  viewChoices(), [&document](ViewMode view) {
                      document.edit(tr("Change view"), [&](Scene& scene) {
                          scene.display = view;
                          scene.joint = scene.display == ViewMode::Weights
                                            ? document.selection().joint().value_or(scene.joint)
                                            : scene.joint;
                      });
                  });
    addWithText(tools,
                remembered(menu.addAction(icon("joint"), tr("S&keleton"), Qt::Key_S), "skeleton", false,
                           [&views](bool on) { views.showSkeleton(on); }),
                tr("Show the skeleton, to select and rotate its joints"));
    QAction* shadows = menu.addAction(tr("Sha&dows"), &menu, [&document](bool on) {
        document.edit(tr("Change shadows"), [&](Scene& scene) { scene.shadows = on; });
    });
    shadows->setCheckable(true);
    QObject::connect(&document, &Document::sceneChanged, &menu, [&document, show, shadows] {
        show(document.scene().display);
        shadows->setChecked(document.scene().shadows);
    });
    remembered(menu.addAction(tr("&Smooth edges")), "smooth", true, [&views](bool on) { views.setMultisampling(on); });
    remembered(menu.addAction(tr("S&tatistics"), Qt::Key_I), "statistics", false, [&views](bool shown) {
        views.device().showStatistics(shown);
        views.reference().showStatistics(shown);
    });
}

void addCameras(QMenu& menu, QToolBar& tools, Views& views) {
    QAction* frame = menu.addAction(icon("frame"), tr("&Frame"), &views, &Views::frameSelection);
    frame->setShortcuts({Qt::Key_F, Qt::KeypadModifier | Qt::Key_Period});
    addWithText(tools, frame, tr("Fill the view with the selection, or with everything if nothing is selected"));
    menu.addAction(tr("Frame &all"), Qt::Key_A, &views, &Views::frameSubject);
    QMenu& sides = *menu.addMenu(tr("&Look from"));
    const auto add = [&](const QString& name, QKeyCombination key, float yaw, float pitch) {
        sides.addAction(name, key, &views, [&views, yaw, pitch] { views.lookFrom(yaw, pitch); });
    };
    constexpr auto opposite = Qt::KeypadModifier | Qt::ControlModifier;
    add(tr("&Front"), Qt::KeypadModifier | Qt::Key_1, 0, 0);
    add(tr("&Back"), opposite | Qt::Key_1, pi, 0);
    add(tr("&Right"), Qt::KeypadModifier | Qt::Key_3, pi / 2, 0);
    add(tr("&Left"), opposite | Qt::Key_3, -pi / 2, 0);
    add(tr("&Top"), Qt::KeypadModifier | Qt::Key_7, 0, pi / 2);
    add(tr("B&ottom"), opposite | Qt::Key_7, 0, -pi / 2);
}

void addBackends(QMenu& menu, QToolBar& tools, Views& views) {
    Choices<Backend> backends;
    for (const Backend backend : deviceBackends()) {
        backends.emplace_back(backend, QString::fromUtf8(backendTitles[backend]));
    }
    backends.emplace_back(Backend::Cpu, QString::fromUtf8(backendTitles[Backend::Cpu]));
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tools.addWidget(gap);
    const auto show = addChoice(menu, tools, tr("&Backend"), tr("The graphics API that draws the main view"), backends,
                                [&views](Backend backend) { views.setBackend(backend); });
    QObject::connect(&views, &Views::backendChanged, &menu, show);
}

} // namespace

void addViewActions(QMenu& menu, QToolBar& tools, Document& document, Views& views, QAction& compare) {
    const auto separate = [&] {
        menu.addSeparator();
        tools.addSeparator();
    };
    separate();
    addSubjects(menu, tools, document);
    separate();
    addLooks(menu, tools, document, views);
    menu.addSeparator();
    addCameras(menu, tools, views);
    separate();
    addWithText(tools,
                remembered(menu.addAction(icon("split"), tr("CPU &reference"), Qt::Key_R), "reference", false,
                           [&views](bool on) { views.showReference(on); }),
                tr("Draw the same frame on the CPU beside the main view, to check the graphics card against it"));
    menu.addAction(&compare);
    addWithText(tools, &compare, tr("Compare the graphics card's frame with the CPU's, and find where they differ"));
    addBackends(menu, tools, views);
}

QList<QAction*> selectionActions(QObject& owner, Document& document) {
    QList<QAction*> actions;
    const auto add = [&](const QString& name, const QKeySequence& key, bool needsSelection, auto call) {
        QAction* action = actions.emplace_back(new QAction(name, &owner));
        action->setShortcut(key);
        action->setEnabled(false);
        QObject::connect(action, &QAction::triggered, action, call);
        QObject::connect(&document.selection(), &Selection::changed, action, [&document, action, needsSelection] {
            action->setEnabled(!needsSelection || document.selection().location() != RigLocation());
        });
    };
    const auto selected = [&document] {
        const Rig& rig = *document.loaded()->rig();
        std::set<std::string> names;
        for (const int mesh : meshesOf(rig, document.selection().location())) {
            names.insert(rig.meshes[mesh].name);
        }
        return names;
    };
    add(tr("&Hide selection"), Qt::Key_H, true,
        [&document, selected] { document.edit(tr("Hide"), [&](Scene& scene) { scene.hidden.merge(selected()); }); });
    add(tr("&Isolate selection"), Qt::SHIFT | Qt::Key_H, true, [&document, selected] {
        document.edit(tr("Isolate"), [&, kept = selected()](Scene& scene) {
            for (const Mesh& mesh : document.loaded()->rig()->meshes) {
                setMember(scene.hidden, mesh.name, !kept.contains(mesh.name));
            }
        });
    });
    add(tr("Show &all meshes"), Qt::ALT | Qt::Key_H, false,
        [&document] { document.edit(tr("Show all"), [](Scene& scene) { scene.hidden.clear(); }); });
    add(tr("&Deselect"), Qt::Key_Escape, true, [&document] { document.selection().select({}); });
    return actions;
}

} // namespace rigkiln
