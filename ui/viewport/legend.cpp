#include "ui/viewport/legend.h"

#include "core/base/text.h"

#include <QObject>

namespace rigkiln {

namespace {

QString verdictOn(const LoadedScene& loaded) {
    const ShownError& error = *loaded.colouring().error;
    const QString text = error.measured.worst > error.budget
                             ? QObject::tr("The max error is %1, at %2 s, which is over the allowed %3.")
                             : QObject::tr("The max error is %1, at %2 s, which is within the allowed %3.");
    return text.arg(millimetres(error.measured.worst), formatted("{:.2f}", error.measured.worstTime),
                    millimetres(error.budget));
}

QString keyOf(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene();
    switch (scene.display) {
    case ViewMode::Weights:
        return QObject::tr(
                   "The weights of %1: blue is 0, green is 0.5 and red is 1. Select another joint to see its weights.")
            .arg(scene.joint.empty() ? firstWeightedJoint(*loaded.rig()) : scene.joint);
    case ViewMode::Influences:
        return QObject::tr("Joints per vertex: blue is 1, teal 2, green 3 and yellow 4. Red is more than 4, which most "
                           "engines do not keep.");
    case ViewMode::Normals:
        return QObject::tr("Normals in world space: red is +X, green is +Y and blue is +Z.");
    case ViewMode::Uvs:
        return QObject::tr(
            "A grid of 16 × 16 squares on the UVs, redder along U and greener along V. A mesh with no UVs is plain.");
    case ViewMode::BakeError:
        return QObject::tr("Colours show how far the bake is from the rig: blue is exact, and red is %1. %2")
            .arg(millimetres(loaded.redError()), verdictOn(loaded));
    case ViewMode::BakeGhost:
    case ViewMode::BakeBeside:
        if (!scene.showsPair()) {
            return QObject::tr("Choose Character in the toolbar to see the bake with its rig.");
        }
        return (scene.display == ViewMode::BakeGhost
                    ? QObject::tr("Blue shows the rig, wherever the bake does not cover it. %1")
                    : QObject::tr("From the front, the bake is on the left and the rig on the right. %1"))
            .arg(verdictOn(loaded));
    case ViewMode::Motion:
        return QObject::tr("Colours show where each point was one frame ago: redder for further right, greener for "
                           "higher. Grey has not moved.");
    case ViewMode::Tiers:
        return scene.crowd.shown
                   ? QString()
                   : QObject::tr("Click Crowd in the toolbar to see the level of detail of each character.");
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
            {ViewMode::Tiers, QObject::tr("Crowd LODs")}};
}

QString legendOf(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene();
    if (loaded.drawsVat() && isOfRigAlone(scene.display)) {
        return QObject::tr("The %1 view works only on the rig itself, not on a crowd or a bake.")
            .arg(viewChoices().titleOf(scene.display));
    }
    QStringList lines{keyOf(loaded)};
    if (!loaded.drawsVat() && !scene.testPose.empty()) {
        lines << QObject::tr("A test pose is on. It is never baked.");
    }
    const auto isBaked = [&](const std::string& mesh) { return isChosen(scene.bake.meshes, mesh); };
    const auto baked = std::ranges::count_if(scene.hidden, isBaked);
    if (!loaded.drawsVat() && baked > 0) {
        lines << QObject::tr("%1 hidden, but will still be baked.").arg(counted(baked, "mesh is", "meshes are"));
    }
    if (!loaded.drawsVat() && baked < std::ssize(scene.hidden)) {
        lines << QObject::tr("%1 hidden, and left out of the bake.")
                     .arg(counted(std::ssize(scene.hidden) - baked, "mesh is", "meshes are"));
    }
    if (!loaded.drawsVat() && loaded.cloth() && !loaded.simulatesCloth()) {
        lines << QObject::tr("Cloth is not simulated in a test pose or in the wireframe view.");
    }
    if (!loaded.whyClothIsLive().empty()) {
        lines << QObject::tr("This is a live preview of the cloth, which cannot be baked: %1.")
                     .arg(loaded.whyClothIsLive());
    }
    if (!scene.damages.empty()) {
        lines << QObject::tr(
            "This previews wrong import settings. Untick them in the Check panel to see the real bake.");
    }
    lines.removeAll(QString());
    return lines.join(' ');
}

} // namespace rigkiln
