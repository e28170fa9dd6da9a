#include "ui/viewport/legend.h"

#include "core/base/text.h"

#include <QObject>

namespace rigkiln {

namespace {

QString verdictOn(const LoadedScene& loaded) {
    const ShownError& error = *loaded.colouring().error;
    const QString text = error.measured.worst > error.budget
                             ? QObject::tr("The worst is %1 at %2 s, over the budget of %3.")
                             : QObject::tr("The worst is %1 at %2 s, within the budget of %3.");
    return text.arg(millimetres(error.measured.worst), formatted("{:.2f}", error.measured.worstTime),
                    millimetres(error.budget));
}

QString keyOf(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene();
    switch (scene.display) {
    case ViewMode::Weights:
        return QObject::tr("Weights of %1: blue is 0, green a half, and red 1. Select a joint to see another.")
            .arg(scene.joint.empty() ? firstWeightedJoint(*loaded.rig()) : scene.joint);
    case ViewMode::Influences:
        return QObject::tr("Joints a vertex: blue 1, teal 2, green 3, yellow 4, and red more than most engines keep.");
    case ViewMode::Normals:
        return QObject::tr("Normals in the world: red is +X, green +Y, and blue +Z.");
    case ViewMode::Uvs:
        return QObject::tr(
            "16 squares across the texture, redder along u and greener along v. A mesh with no UVs is plain.");
    case ViewMode::BakeError:
        return QObject::tr("The bake's distance from the rig, from blue at none to red at %1. %2")
            .arg(millimetres(loaded.redError()), verdictOn(loaded));
    case ViewMode::BakeGhost:
    case ViewMode::BakeBeside:
        if (!scene.showsPair()) {
            return QObject::tr("Choose Character in the toolbar to see the bake with its rig.");
        }
        return (scene.display == ViewMode::BakeGhost
                    ? QObject::tr("The rig shows in blue wherever the bake leaves it. %1")
                    : QObject::tr("From the front, the bake is on the left and the rig on the right. %1"))
            .arg(verdictOn(loaded));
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

Choices<ViewMode> viewChoices() {
    return {{ViewMode::Shaded, QObject::tr("Materials")},
            {ViewMode::Weights, QObject::tr("Joint weights")},
            {ViewMode::Influences, QObject::tr("Influence count")},
            {ViewMode::Normals, QObject::tr("Normals")},
            {ViewMode::Uvs, QObject::tr("UVs")},
            {ViewMode::Wireframe, QObject::tr("Wireframe")},
            {ViewMode::BakeError, QObject::tr("Bake error")},
            {ViewMode::BakeGhost, QObject::tr("Bake over rig")},
            {ViewMode::BakeBeside, QObject::tr("Bake beside rig")},
            {ViewMode::Motion, QObject::tr("Motion")},
            {ViewMode::Tiers, QObject::tr("Crowd tiers")}};
}

QString legendOf(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene();
    if (loaded.drawsVat() && isOfRigAlone(scene.display)) {
        return QObject::tr("%1 shows only on the character, not on a bake.").arg(viewChoices().titleOf(scene.display));
    }
    QStringList lines{keyOf(loaded)};
    if (!loaded.drawsVat() && !scene.testPose.empty()) {
        lines << QObject::tr("A test pose is on. It is never baked.");
    }
    const auto isBaked = [&](const std::string& mesh) { return isChosen(scene.bake.meshes, mesh); };
    const auto baked = std::ranges::count_if(scene.hidden, isBaked);
    if (!loaded.drawsVat() && baked > 0) {
        lines << QObject::tr("%1 hidden, and baked all the same.").arg(counted(baked, "mesh is", "meshes are"));
    }
    if (!loaded.drawsVat() && baked < std::ssize(scene.hidden)) {
        lines << QObject::tr("%1 hidden, and left out of the bake.")
                     .arg(counted(std::ssize(scene.hidden) - baked, "mesh is", "meshes are"));
    }
    if (!loaded.drawsVat() && loaded.cloth() && !loaded.simulatesCloth()) {
        lines << QObject::tr("Cloth is not simulated meanwhile.");
    }
    if (!loaded.whyClothIsLive().empty()) {
        lines << QObject::tr("The cloth is live, since it cannot be baked: %1.").arg(loaded.whyClothIsLive());
    }
    if (!scene.damages.empty()) {
        lines << QObject::tr("Shown as a wrong import would leave it.");
    }
    lines.removeAll(QString());
    return lines.join(' ');
}

} // namespace rigkiln
