#include "core/assets/rig/pose.h"
#include "core/base/maths.h"
#include "core/documents/workspace/asset.h"
#include "tests/support/sample_files.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

class SpringBonesTest : public QObject {
    Q_OBJECT

    /// The direction from the bone to its tip at a time of the clip.
    [[nodiscard]] vec3 directionAt(const GltfBuilder& file, float time, Scene scene = {}) const {
        scene.source = toText(scratch_.write("a.vrm", file.glb()));
        const Rig rig = *loadAsset(scene).value().rig;
        const std::vector<glm::mat4> world = worldMatrices(rig, 0, time);
        return glm::normalize(vec3(world[world.size() - 1][3] - world[world.size() - 2][3]));
    }

    Scratch scratch_;

private Q_SLOTS:
    void aBoneRestsWhereStiffnessAndGravityBalance() {
        // Both move the tip at a speed, so it points along their sum.
        for (const int version : {0, 1}) {
            VERIFY_NEAR(directionAt(springyGltf(version, {0, 0, 0, 0, 0, 0}), 0.5f), vec3(0.8, -0.6, 0), 1e-3);
        }
        VERIFY_NEAR(directionAt(springyGltf(1, {0, 0, 0, 0, 0, 0}), 0.5f, {.swingsSpringBones = false}), vec3(1, 0, 0),
                    1e-6);
    }

    void aBoneTrailsItsRootUnlessThatIsItsCentre() {
        // At a steady 3 m/s the tip loses half of that to drag, which its stiffness of 4 m/s must make up.
        GltfBuilder file = springyGltf(1, {0, 0, 0, 0, 0, 3});
        file.set("extensions/VRMC_springBone/springs/0/joints/0/gravityPower", "0");
        VERIFY_NEAR(directionAt(file, 0.5f), glm::normalize(vec3(4, 0, -1.5)), 2e-3);
        VERIFY_NEAR(directionAt(file, 0), directionAt(file, 1), 1e-5);
        VERIFY_NEAR(directionAt(file.set("extensions/VRMC_springBone/springs/0/center", 0), 0.5f), vec3(1, 0, 0), 1e-4);
    }

    void aColliderHoldsTheTipOff() {
        GltfBuilder current = springyGltf(1, {0, 0, 0, 0, 0, 0});
        current
            .set("extensions/VRMC_springBone/colliders",
                 R"([{"node": 0, "shape": {"sphere": {"offset": [0.2, -0.2, 0.05], "radius": 0.17}}}])")
            .set("extensions/VRMC_springBone/colliderGroups", R"([{"colliders": [0]}])")
            .set("extensions/VRMC_springBone/springs/0/colliderGroups", "[0]");
        GltfBuilder old = springyGltf(0, {0, 0, 0, 0, 0, 0});
        old.set("extensions/VRM/secondaryAnimation/colliderGroups",
                R"([{"node": 0, "colliders": [{"offset": {"x": 0.2, "y": -0.2, "z": -0.05}, "radius": 0.17}]}])")
            .set("extensions/VRM/secondaryAnimation/boneGroups/0/colliderGroups", "[0]");
        for (const GltfBuilder* file : {&current, &old}) {
            VERIFY_NEAR(glm::distance(0.2f * directionAt(*file, 0.5f), vec3(0.2, -0.2, 0.05)), 0.17, 3e-3);
        }
    }

    void aBadIndexIsNamed() {
        GltfBuilder file = springyGltf(1, {0, 0, 0, 0, 0, 0});
        file.set("extensions/VRMC_springBone/springs/0/colliderGroups", "[3]");
        VERIFY_ERROR(loadAsset({.source = toText(scratch_.write("a.vrm", file.glb()))}), "colliderGroups");
    }
};

RK_SUITE(SpringBonesTest);
#include "spring_bones_test.moc"
