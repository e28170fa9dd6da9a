#include "core/assets/deform/deform.h"
#include "core/assets/formats/import.h"
#include "core/assets/formats/triangulate.h"
#include "core/base/views.h"
#include "tests/support/bakes.h"
#include "tests/support/rigs.h"
#include "tests/support/sample_files.h"
#include "tests/support/suite.h"

#include <glm/gtc/matrix_transform.hpp>

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

constexpr int body = FbxBuilder::body;

/// The triangle at a time of the first clip; none unless all three forms of the file give it.
std::vector<vec3> posed(const FbxBuilder& file, float time = 0) {
    const Scratch scratch;
    std::vector<vec3> first;
    for (const QByteArray& bytes : {file.ascii(), file.binary(7400), file.binary(7500)}) {
        const Rig rig = importRig(scratch.write("a.fbx", bytes)).value();
        const std::vector<vec3> own = posedWhole(rig, rig.clips.empty() ? restPose : 0, time).positions;
        if (!first.empty() && own != first) {
            return {};
        }
        first = own;
    }
    return first;
}

QString textOf(vec3 v) {
    return QString::fromStdString(formatted("{},{},{}", v.x, v.y, v.z));
}

glm::mat4 moved(vec3 by) {
    return glm::translate(glm::mat4(1), by);
}

glm::mat4 scaled(vec3 by) {
    return glm::scale(glm::mat4(1), by);
}

glm::mat4 turned(vec3 degrees, std::string_view order = "XYZ") {
    glm::mat4 turn(1);
    for (const char letter : order) {
        turn = glm::rotate(glm::mat4(1), glm::radians(degrees[letter - 'X']), glm::mat3(1)[letter - 'X']) * turn;
    }
    return turn;
}

std::vector<vec3> triangleUnder(const glm::mat4& m) {
    return {m[3], m[3] + m[0], m[3] + m[1]};
}

} // namespace

class FbxTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aTransformFollowsAutodesksFormula() {
        Random random(1);
        int order = 0;
        for (const char* axes : {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}) {
            FbxBuilder file;
            file.set(body, "RotationActive", "1").set(body, "RotationOrder", QString::number(order++));
            const auto any = [&](const char* property, float reach, float middle = 0) {
                const vec3 value = middle + random.vector(reach);
                file.set(body, property, textOf(value));
                return value;
            };
            const glm::mat4 pivot = moved(any("RotationPivot", 1));
            const glm::mat4 scalePivot = moved(any("ScalingPivot", 1));
            const glm::mat4 expected = moved(any("Lcl Translation", 1)) * moved(any("RotationOffset", 1)) * pivot *
                                       turned(any("PreRotation", 180)) * turned(any("Lcl Rotation", 180), axes) *
                                       glm::inverse(turned(any("PostRotation", 180))) * glm::inverse(pivot) *
                                       moved(any("ScalingOffset", 1)) * scalePivot *
                                       scaled(any("Lcl Scaling", 0.5f, 1)) * glm::inverse(scalePivot) *
                                       moved(any("GeometricTranslation", 1)) * turned(any("GeometricRotation", 180)) *
                                       scaled(any("GeometricScaling", 0.5f, 1));
            VERIFY_NEAR(worstDistance(posed(file), triangleUnder(expected)), 0, 1e-5);
        }
    }

    void aParentsScaleIsInheritedInThreeWays() {
        const vec3 stretch(2, 3, 4);
        const glm::mat4 place = moved(stretch);
        const glm::mat4 turn = turned({0, 0, 30});
        int type = 0;
        for (const glm::mat4& expected :
             {place * turn * scaled(stretch), place * scaled(stretch) * turn, place * turn}) {
            FbxBuilder file;
            const int parent = file.model("parent");
            file.reparent(body, parent);
            file.animate(parent, "Lcl Scaling", "X", {{0, 1}, {1, 3}});
            file.set(parent, "Lcl Scaling", "1,3,4").set(body, "InheritType", QString::number(type++));
            file.set(body, "Lcl Translation", "1,1,1").set(body, "Lcl Rotation", "0,0,30");
            VERIFY_NEAR(worstDistance(posed(file, 0.5f), triangleUnder(expected)), 0, 1e-4);
        }
    }

    void curvesKeepTheirTangentsAndStepsAndMayStartLate() {
        FbxBuilder file;
        file.animate(body, "Lcl Translation", "X",
                     {{10, 0, FbxBuilder::cubic, 2.5, -1.5}, {12, 1, FbxBuilder::constant}, {13, 7}});
        for (const float t : {0.1f, 0.37f, 0.8f}) {
            const float hermite = 2 * 2.5f * t * (1 - t) * (1 - t) + t * t * (3 - 2 * t) + 2 * 1.5f * t * t * (1 - t);
            VERIFY_NEAR(posed(file, 2 * t).at(0).x, hermite, 2e-5);
        }
        VERIFY_NEAR(posed(file, 2.99f).at(0).x, 1, 1e-6);
    }

    void weightedTangentsAreTheHandlesOfABezier() {
        const Scratch scratch;
        FbxBuilder file;
        constexpr int bothWeighted = 0x300'0000;
        file.animate(body, "Lcl Translation", "X", {{0, 0, FbxBuilder::cubic | bothWeighted, 2.5, 0.5}, {1, 1}});
        const QByteArray weights = QByteArray::number(8000 | 1000 << 16); // The weights are in ten-thousandths.
        REQUIRE(rig, importRig(scratch.write("a.fbx", file.ascii().replace("2.5,0.5,0", "2.5,0.5," + weights))));
        for (const float t : {0.1f, 0.45f, 0.9f}) {
            const glm::vec2 point =
                3 * (1 - t) * (1 - t) * t * glm::vec2(0.8, 2) + 3 * (1 - t) * t * t * glm::vec2(0.9, 0.95) + t * t * t;
            VERIFY_NEAR(posedWhole(rig, 0, point.x).positions[0].x, point.y, 2e-5);
        }
    }

    void newerFilesMayHaveAShorterTick() {
        const Scratch scratch;
        FbxBuilder file;
        file.animate(body, "Lcl Translation", "X", {{0, 0}, {1, 1}});
        const QByteArray text = file.ascii()
                                    .replace("46186158000", "141120000")
                                    .replace("7500", "7700\nFBXHeaderVersion: 1004\nOtherFlags: {\nTCDefinition: 0\n}");
        QCOMPARE(importRig(scratch.write("a.fbx", text)).value().clips.at(0).duration, 1.0f);
    }

    void namesLoseTheirControlCharacters() {
        const Scratch scratch;
        REQUIRE(rig, importRig(scratch.write("a.fbx", FbxBuilder().ascii().replace("body", "a\nb\x1b"))));
        QCOMPARE(rig.meshes[0].name, "a b ");
    }

    void rotationsRunThroughTheirAnglesAndNotTheShortWay() {
        FbxBuilder file;
        file.animate(body, "Lcl Rotation", "Z", {{0, 0}, {1, 720}});
        for (const float time : {0.13f, 0.3f, 0.77f}) {
            VERIFY_NEAR(worstDistance(posed(file, time), triangleUnder(turned({0, 0, 720 * time}))), 0, 5e-5);
        }
    }

    void unitsAndAxesBecomeMetresWithYUp() {
        FbxBuilder file;
        file.set(FbxBuilder::root, "UnitScaleFactor", "2.54").set(FbxBuilder::root, "UpAxis", "2");
        file.set(FbxBuilder::root, "FrontAxis", "1").set(FbxBuilder::root, "FrontAxisSign", "-1");
        VERIFY_NEAR(posed(file).at(2), vec3(0, 0, -0.0254), 1e-7);
    }

    void blendShapesRunThroughThoseInBetween() {
        VERIFY_NEAR(posed(morphingFbx(2, "25,100"), 0.125f).at(0).z, 0.5, 1e-5);
        VERIFY_NEAR(posed(morphingFbx(2, "25,100"), 0.5f).at(0).z, 2, 1e-5);
        // With one shape, the same array holds a weight for each of its points.
        VERIFY_NEAR(posed(morphingFbx(1, "40,100"), 0.5f).at(0).z, 0.2, 1e-5);
    }

    void skinsAreLinearDualOrBlendedPointByPoint() {
        const vec3 linear(0.5, 0.5, 0);
        const vec3 dual = glm::normalize(linear);
        VERIFY_NEAR(posed(skinnedFbx(), 1).at(1), linear, 1e-5);
        VERIFY_NEAR(posed(skinnedFbx("SkinningType: \"DualQuaternion\"\n"), 1).at(1), dual, 1e-5);
        const std::vector<vec3> blended =
            posed(skinnedFbx("SkinningType: \"Blend\"\n" + FbxBuilder::array("Indexes", "1") +
                             FbxBuilder::array("BlendWeights", "0.25")),
                  1);
        VERIFY_NEAR(blended.at(1), glm::mix(linear, dual, 0.25f), 1e-5);
        VERIFY_NEAR(blended.at(2), vec3(-0.5, 0.5, 0), 1e-5);
    }

    void aDualSkinIsTheSameWithItsMeshsScaleAppliedOrNot() {
        Rig applied = randomRig(3, {.meshes = 1, .morphs = 0, .method = 2});
        applied.clips.clear();
        for (Node& node : applied.nodes) {
            node.rest.scale = vec3(1);
        }
        Rig unapplied = applied;
        const vec3 stretch(11, 6, 8);
        for (std::size_t i = 0; i < applied.meshes[0].joints.size(); ++i) {
            applied.meshes[0].joints[i].inverseBind = moved(vec3(static_cast<float>(i), 1, 0));
            unapplied.meshes[0].joints[i].inverseBind = moved(vec3(static_cast<float>(i), 1, 0)) * scaled(stretch);
        }
        for (vec3& position : unapplied.meshes[0].positions) {
            position /= stretch;
        }
        VERIFY_NEAR(
            worstDistance(posedWhole(applied, restPose, 0).positions, posedWhole(unapplied, restPose, 0).positions), 0,
            1e-4);
    }

    void version6IsRead() {
        const Scratch scratch;
        REQUIRE(rig, importRig(scratch.write("a.fbx", slidingFbx6())));
        QCOMPARE(rig.clips.at(0).name, "slide");
        VERIFY_NEAR(worstDistance(posedWhole(rig, 0, 0.25f).positions, triangleUnder(moved({2, 0, 0}))), 0, 1e-5);
    }

    void layersAddOrOverrideByTheirWeight() {
        for (const auto& [mode, expected] : {std::pair("0", 2 + 0.25f * 10), {"1", 10}, {"2", 2 + 0.25f * (10 - 2)}}) {
            FbxBuilder file;
            file.animate(body, "Lcl Translation", "X", {{0, 0}, {1, 4}});
            const int upper = file.add("AnimationLayer", "upper", "", FbxBuilder::take);
            file.set(upper, "BlendMode", mode).set(upper, "Weight", "25");
            file.animate(body, "Lcl Translation", "X", {{0, 10}, {1, 10}}, upper);
            VERIFY_NEAR(posed(file, 0.5f).at(0).x, expected, 1e-5);
        }
    }

    void curvesRepeatUntilTheTakeEnds() {
        const Scratch scratch;
        FbxBuilder file;
        file.set(FbxBuilder::take, "LocalStop", "138558474000").animate(body, "Lcl Translation", "X", {{0, 0}, {1, 4}});
        for (const auto& [kind, expected] : {std::pair('R', 1), {'M', 3}, {'A', 5}, {'K', 5}, {'C', 4}}) {
            const QByteArray after =
                QByteArray("Post-Extrapolation: {\nType: ") + kind + "\nRepetition: -1\n}\nKeyTime";
            REQUIRE(rig, importRig(scratch.write("a.fbx", file.ascii().replace("KeyTime", after))));
            VERIFY_NEAR(posedWhole(rig, 0, 1.25f).positions[0].x, expected, 1e-5);
        }
    }

    void takesOfOneTimelinePlayTheirOwnRanges() {
        const Scratch scratch;
        FbxBuilder file;
        const int second = file.add("AnimationStack", "second", "", FbxBuilder::root);
        file.set(FbxBuilder::take, "LocalStop", "46186158000")
            .set(second, "LocalStart", "46186158000")
            .set(second, "LocalStop", "92372316000");
        for (const int layer : {FbxBuilder::layer, file.add("AnimationLayer", "base", "", second)}) {
            file.animate(body, "Lcl Translation", "X", {{0, 0}, {2, 8}}, layer);
        }
        REQUIRE(rig, importRig(scratch.write("a.fbx", file.ascii())));
        QVERIFY(rig.clips.at(0).duration == 1 && rig.clips.at(1).duration == 1 && rig.findings.empty());
        VERIFY_NEAR(posedWhole(rig, 1, 0.5f).positions[0].x, 6, 1e-5);
    }

    void onlyTheFinestLevelOfAGroupIsRead() {
        FbxBuilder file;
        const int group = file.add("Model", "levels", "LodGroup", FbxBuilder::root);
        file.reparent(body, group);
        file.connect(FbxBuilder::geometry, file.add("Model", "coarse", "Mesh", group));
        QCOMPARE(posed(file).size(), 3U);
    }

    void aLargeConcavePolygonKeepsItsArea() {
        // A comb of 2,000 teeth, each 1 wide and 9 long, on a back that is 1 thick.
        std::vector<vec3> corners{{4000, 0, 0}};
        for (int tooth = 1999; tooth >= 0; --tooth) {
            const auto x = static_cast<float>(2 * tooth);
            corners.insert(corners.end(), {{x + 2, 1, 0}, {x + 1, 1, 0}, {x + 1, 10, 0}, {x, 10, 0}});
        }
        corners.emplace_back(0, 0, 0);
        double area = 0;
        const auto indices = triangulate(corners);
        for (const auto triangle : chunks(indices, 3)) {
            area += glm::length(glm::cross(corners[triangle[1]] - corners[triangle[0]],
                                           corners[triangle[2]] - corners[triangle[0]])) /
                    2;
        }
        VERIFY_NEAR(area, 4000 + 2000 * 9, 1e-3);
    }

    void aLastPolygonNeedNotEnd() {
        const Scratch scratch;
        QCOMPARE(importRig(scratch.write("a.fbx", FbxBuilder().ascii().replace("0,1,-3", "0,1,2")))->triangleCount(),
                 1);
    }

    void aMeshVanishesWhileItOrItsParentIsHidden() {
        constexpr int step = FbxBuilder::constant;
        FbxBuilder file;
        const int group = file.model("group");
        file.reparent(body, group);
        file.animate(group, "Visibility", "Visibility", {{1, 1, step}, {2, 0, step}, {3, 1, step}, {6, 1, step}});
        file.animate(body, "Visibility", "Visibility", {{1, 1, step}, {4, 0, step}, {5, 1, step}});
        const auto widthAt = [&](float time) { return posed(file, time).at(1).x; };
        for (const float time : {0.5f, 1.5f, 2.5f, 3.5f, 4.5f}) { // The clip starts at the first key.
            QCOMPARE(widthAt(time), time == 1.5f || time == 3.5f ? 0.0f : 1.0f);
        }
        file.set(body, "Visibility Inheritance", "0");
        QCOMPARE(widthAt(1.5f), 1.0f);
    }

    void whatIsLeftOutIsAFinding() {
        const Scratch scratch;
        FbxBuilder file;
        file.add("Deformer", "", "VertexCacheDeformer", FbxBuilder::geometry);
        file.add("Geometry", "", "NurbsSurface", body);
        file.animate(body, "GeometricTranslation", "X", {{0, 0}, {2, 1}});
        file.set(body, "Visibility", "0").set(body, "RotationActive", "1").set(body, "RotationMaxY", "1");
        file.set(FbxBuilder::take, "LocalStop", "46186158000").set(FbxBuilder::layer, "Weight", "50");
        file.connect(body, 999);
        REQUIRE(rig, importRig(scratch.write("a.fbx", file.ascii())));
        for (const char* code : {"missing-cache", "not-triangles", "unsupported-channel", "unsupported-constraint",
                                 "keys-outside-take", "broken-link"}) {
            QVERIFY2(std::ranges::contains(rig.findings, code, &Finding::code), code);
        }
    }

    void brokenFilesAreRefusedWithTheCause() {
        const Scratch scratch;
        const auto changed = [&](const char* from, const char* to) {
            return importRig(scratch.write("a.fbx", skinnedFbx().ascii().replace(from, to)));
        };
        VERIFY_ERROR(changed("0,1,-3", "0,7,-3"), "there are only 3");
        VERIFY_ERROR(changed("0,90", "0,1.#QNAN"), "not a finite number");
        VERIFY_ERROR(changed("0.5,0.5,0.5", "0,5,0,5,0,5"), "decimal commas");
        VERIFY_ERROR(importRig(scratch.write("a.fbx", FbxBuilder().set(body, "Lcl Scaling", "1,5,1,1").ascii())),
                     "decimal commas");
        VERIFY_ERROR(changed("; FBX", "\xff\xfe"), "UTF-16");
        FbxBuilder cyclic;
        cyclic.reparent(body, cyclic.model("child", body));
        VERIFY_ERROR(importRig(scratch.write("a.fbx", cyclic.binary())), "cycle");
        for (const QByteArray& whole : {skinnedFbx().ascii().trimmed(), skinnedFbx().binary()}) {
            for (qsizetype size = whole.size() - 1; size > 0; size -= 17) {
                QVERIFY(!importRig(scratch.write("a.fbx", whole.left(size))));
            }
        }
    }
};

RK_SUITE(FbxTest);
#include "fbx_test.moc"
