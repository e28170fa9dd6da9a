#include "ui/viewport/legend.h"

#include "core/base/text.h"

#include <QObject>

namespace rigkiln {

namespace {

QString keyOf(const Stage& stage) {
    const Scene& scene = stage.scene();
    switch (scene.display) {
    case ViewMode::Weights:
        return QObject::tr("Weights of %1: blue is 0, green a half, and red 1. Select a joint to see another.")
            .arg(scene.joint.empty() ? firstWeightedJoint(*stage.rig()) : scene.joint);
    case ViewMode::Influences:
        return QObject::tr("Joints a vertex: blue 1, teal 2, green 3, yellow 4, and red more than most engines keep.");
    case ViewMode::Normals:
        return QObject::tr("Normals in the world: red is +X, green +Y, and blue +Z.");
    case ViewMode::Uvs:
        return QObject::tr(
            "16 squares across the texture, redder along u and greener along v. A mesh with no UVs is plain.");
    case ViewMode::BakeError:
        return QObject::tr("The bake's distance from the rig. Red is the clip's worst, %1 at %2 s; RMS is %3.")
            .arg(millimetres(stage.bakeError()->worst), formatted("{:.2f}", stage.bakeError()->worstTime),
                 millimetres(stage.bakeError()->rms()));
    case ViewMode::Motion:
        return QObject::tr("Where each point was a frame ago: redder to the right, greener above. Grey is still.");
    case ViewMode::Tiers:
        return scene.crowd.shown ? QString() : QObject::tr("Choose Crowd in the toolbar to see its tiers.");
    case ViewMode::Shaded:
    case ViewMode::Wireframe:
        break;
    }
    return {};
}

} // namespace

QStringList viewTitles() {
    return {QObject::tr("Materials"),  QObject::tr("Joint weights"), QObject::tr("Influence count"),
            QObject::tr("Normals"),    QObject::tr("UVs"),           QObject::tr("Wireframe"),
            QObject::tr("Bake error"), QObject::tr("Motion"),        QObject::tr("Crowd tiers")};
}

QString legendOf(const Stage& stage) {
    const Scene& scene = stage.scene();
    if (stage.drawsVat() && isOfRigAlone(scene.display)) {
        return QObject::tr("%1 shows only on the character, not on a bake.")
            .arg(viewTitles()[static_cast<int>(scene.display)]);
    }
    QStringList lines{keyOf(stage)};
    if (!stage.drawsVat() && !scene.testPose.empty()) {
        lines << QObject::tr("A test pose is on. It is never baked.");
    }
    const auto isBaked = [&](const std::string& mesh) {
        return scene.bake.meshes.empty() || std::ranges::contains(scene.bake.meshes, mesh);
    };
    const auto baked = std::ranges::count_if(scene.hidden, isBaked);
    if (!stage.drawsVat() && baked > 0) {
        lines << QObject::tr("%1 hidden, and baked all the same.").arg(counted(baked, "mesh is", "meshes are"));
    }
    if (!stage.drawsVat() && baked < std::ssize(scene.hidden)) {
        lines << QObject::tr("%1 hidden, and left out of the bake.")
                     .arg(counted(std::ssize(scene.hidden) - baked, "mesh is", "meshes are"));
    }
    if (!stage.drawsVat() && stage.cloth() && !stage.simulatesCloth()) {
        lines << QObject::tr("Cloth is not simulated meanwhile.");
    }
    if (!scene.damages.empty()) {
        lines << QObject::tr("Shown as a wrong import would leave it.");
    }
    lines.removeAll(QString());
    return lines.join(' ');
}

} // namespace rigkiln
