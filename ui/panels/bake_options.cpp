#include "ui/panels/bake_options.h"

#include "core/base/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace rigkiln {

BakeOptions::BakeOptions(Document& document) : Form(document) {
    rows().setContentsMargins({});
    addTextures();
    addParts();
    addRange();
    addMotion();
    addCheck(tr("Verify the written files"),
             tr("Read them back, play them as a shader would, and hold them against the rig"),
             tie<bool>([](auto& scene) -> auto& { return scene.bake.verify; }));
}

void BakeOptions::addTextures() {
    QWidget* normals = addChoice(tr("Normals"), tr("Packed normals take the lower half of the positions' texture"),
                                 {tr("Separate"), tr("Packed"), tr("None")},
                                 tie<int>([](auto& scene) -> auto& { return scene.bake.normals; }));
    QWidget* tangents = addChoice(tr("Tangents"), tr("A third texture, which an engine needs for normal maps"),
                                  {tr("With normal maps"), tr("Always"), tr("Never")},
                                  tie<int>([](auto& scene) -> auto& { return scene.bake.tangents; }));
    addNumber(tr("Largest size"), tr("Texels across or down one texture; more frames go onto further pages"),
              {BakeSettings::smallestSize, BakeSettings::largestSize, 1024, 0, tr("texels")},
              tie<double>([](auto& scene) -> auto& { return scene.bake.maxSize; }));
    addCheck(tr("Power-of-two sizes"), tr("Pads the textures, for an engine that would otherwise resize them"),
             tie<bool>([](auto& scene) -> auto& { return scene.bake.powerOfTwo; }));
    whenRefreshed([this, normals, tangents] {
        normals->setEnabled(document().scene().bake.mode == VatMode::Vertices);
        tangents->setEnabled(normals->isEnabled());
    });
}

void BakeOptions::addParts() {
    addNames(
        tr("Meshes"), tr("The meshes to bake"), tr("All"), [](const Rig& rig) { return namesOf(rig.meshes); },
        tie<std::vector<std::string>>([](auto& scene) -> auto& { return scene.bake.meshes; }));
    addNumber(tr("LOD meshes"),
              tr("Further meshes that play from the same textures, each with half the triangles of the last"),
              {0, BakeSettings::mostLods, 1, 0, {}}, tie<double>([](auto& scene) -> auto& { return scene.bake.lods; }));
    addNames(tr("Sockets"), tr("Nodes whose tracks are stored, for props to follow"), tr("None"), &Rig::nodeLabels,
             tie<std::vector<std::string>>([](auto& scene) -> auto& { return scene.bake.sockets; }));
}

void BakeOptions::addRange() {
    // The shown clip's label and length.
    const auto shown = [this] {
        const Stage& stage = *document().stage();
        return stage.clip() == restPose
                   ? std::pair(std::string(), 0.0f)
                   : std::pair(stage.asset().clipLabels[stage.clip()], stage.asset().clipDurations[stage.clip()]);
    };
    for (const bool isLast : {false, true}) {
        const auto get = [=](const Scene& scene) -> double {
            const auto [label, duration] = shown();
            const auto [first, last] = framesOf(scene.bake, label, duration);
            return isLast ? last : first;
        };
        const auto set = [=](Scene& scene, double value) {
            const auto [label, duration] = shown();
            const auto [first, last] = framesOf(scene.bake, label, duration);
            const auto frame = static_cast<int>(value);
            std::ignore = setFrames(scene.bake, label, duration, isLast ? std::min(first, frame) : frame,
                                    isLast ? frame : std::max(last, frame));
        };
        QDoubleSpinBox* field = addNumber(isLast ? tr("Last frame") : tr("First frame"),
                                          tr("Of the shown clip, as the character's timeline numbers them"),
                                          {0, maxFrames, 1, 0, {}}, {get, set});
        whenRefreshed([this, field, shown, get] {
            const QSignalBlocker quiet(field);
            field->setEnabled(shown().second > 0);
            field->setMaximum(framesOf({.fps = document().scene().bake.fps}, {}, shown().second).second);
            field->setValue(get(document().scene()));
        });
    }
}

void BakeOptions::addMotion() {
    addChoice(tr("Loops"), tr("Which clips are marked as loops"),
              {tr("Those that end as they start"), tr("All, with seams closed"), tr("None")},
              tie<int>([](auto& scene) -> auto& { return scene.bake.loop; }));
    QWidget* close = addCheck(tr("Close the seams of loops"),
                              tr("Bends each loop's last quarter, so that it ends exactly as it starts"),
                              tie<bool>([](auto& scene) -> auto& { return scene.bake.closeLoops; }));
    addChoice(tr("Root motion"),
              tr("Extracting bakes clips in place, and stores their travel over the ground in a track"),
              {tr("Keep"), tr("Extract")}, tie<int>([](auto& scene) -> auto& { return scene.bake.rootMotion; }));
    QComboBox* root = addSubject(
        tr("Root"), tr("The node whose travel counts"),
        [](const Rig& rig) {
            std::vector<std::string> names = rig.nodeLabels();
            names.insert(names.begin(), tr("The first that travels").toStdString());
            return names;
        },
        [this](const std::string& name) {
            const bool isNode = std::ranges::contains(document().stage()->rig()->nodeLabels(), name);
            document().edit(tr("Change root"), [&](Scene& scene) { scene.bake.rootJoint = isNode ? name : ""; });
        });
    whenRefreshed([this, close, root] {
        const BakeSettings& bake = document().scene().bake;
        close->setEnabled(bake.loop == Switch::Auto);
        root->setCurrentIndex(std::max(root->findText(QString::fromStdString(bake.rootJoint)), 0));
    });
}

} // namespace rigkiln
