#include "core/assets/deform/deform.h"
#include "core/assets/formats/gltf/constants.h"
#include "core/assets/formats/import.h"
#include "core/assets/rig/mip_chain.h"
#include "core/base/maths.h"
#include "tests/support/gltf_builder.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

Result<Rig> load(const QByteArray& bytes, std::string_view name = "rig.glb") {
    const Scratch scratch;
    return importRig(scratch.write(name, bytes));
}

vec3 positionAt(const Rig& rig, int vertex, float time = 0, int mesh = 0) {
    return deformRig(rig, evaluatePose(rig, rig.clips.empty() ? restPose : 0, time))[mesh].positions[vertex];
}

/// Skins the triangle to joints 1 and 2, moved by +X and +Y.
GltfBuilder skinned(const std::vector<std::uint8_t>& weights) {
    GltfBuilder file;
    file.set("nodes/0/skin", 0)
        .set("skins/0/joints", "[1, 2]")
        .set("nodes/1/translation", "[1, 0, 0]")
        .set("nodes/2/translation", "[0, 1, 0]");
    file.attribute("JOINTS_0", file.accessor(GltfBuilder::bytes<std::uint8_t>({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}),
                                             gltf::UnsignedByte, "VEC4", 3));
    return file.attribute("WEIGHTS_0", file.accessor(GltfBuilder::bytes(weights), gltf::UnsignedByte, "VEC4", 3, true));
}

GltfBuilder withEverything() {
    GltfBuilder file = skinned({51, 204, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0});
    file.set("meshes/0/primitives/0/indices",
             file.accessor(GltfBuilder::bytes<std::uint16_t>({0, 1, 2}), gltf::UnsignedShort, "SCALAR", 3));
    file.set("meshes/0/primitives/0/targets/0/POSITION", file.floats("VEC3", {0, 0, 1, 0, 0, 0, 0, 0, 0}));
    file.animate("weights", "LINEAR", {0, 1}, file.floats("SCALAR", {0, 1}));
    return file.animate("translation", "LINEAR", {0, 1}, file.floats("VEC3", {0, 0, 0, 1, 1, 1}));
}

} // namespace

class GltfTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void readsStridedAndQuantisedPositions() {
        GltfBuilder file;
        const int accessor =
            file.accessor(GltfBuilder::bytes<std::int16_t>({-32768, 0, 0, 7, 32767, 0, 0, 7, 0, 16384, 0, 7}),
                          gltf::Short, "VEC3", 3, true);
        file.attribute("POSITION", accessor).set("bufferViews/1/byteStride", 8);
        REQUIRE(rig, load(file.glb()));
        QCOMPARE(rig.meshes[0].positions, (std::vector<vec3>{{-1, 0, 0}, {1, 0, 0}, {0, 16384 / 32767.0f, 0}}));
        REQUIRE(plain, load(file.set("accessors/1/normalized", "false").glb()));
        QCOMPARE(plain.meshes[0].positions[2], vec3(0, 16384, 0));
    }

    void appliesSparseValuesWithOrWithoutABase() {
        GltfBuilder file;
        file.set("accessors/0/sparse", R"({"count": 1, "indices": {"componentType": 5121}})");
        file.set("accessors/0/sparse/indices/bufferView", file.view(QByteArray(1, 2)));
        file.set("accessors/0/sparse/values/bufferView", file.view(GltfBuilder::bytes<float>({4, 5, 6})));
        REQUIRE(rig, load(file.glb()));
        QCOMPARE(rig.meshes[0].positions, (std::vector<vec3>{{0, 0, 0}, {1, 0, 0}, {4, 5, 6}}));
        REQUIRE(bare, load(file.set("accessors/0/bufferView", "null").glb()));
        QCOMPARE(bare.meshes[0].positions, (std::vector<vec3>{{0, 0, 0}, {0, 0, 0}, {4, 5, 6}}));
    }

    void decodesMeshopt() {
        const std::vector<vec3> positions{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};
        std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, sizeof(vec3)));
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, sizeof(vec3)));
        GltfBuilder file;
        file.view(GltfBuilder::bytes(packed));
        file.set(
            "bufferViews/0/extensions/EXT_meshopt_compression",
            QString(
                R"({"buffer": 0, "byteOffset": 36, "byteLength": %1, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"})")
                .arg(packed.size()));
        REQUIRE(rig, load(file.glb()));
        QCOMPARE(rig.meshes[0].positions, positions);
        VERIFY_ERROR(load(file.set("bufferViews/0/extensions/EXT_meshopt_compression/count", 2'000'000'000).glb()),
                     "claims");
    }

    void decodesDraco() {
        const std::array<vec3, 3> corners{{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}}};
        draco::TriangleSoupMeshBuilder soup;
        soup.Start(1);
        const int id = soup.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
        soup.SetAttributeValuesForFace(id, draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
        draco::EncoderBuffer packed;
        QVERIFY(draco::Encoder().EncodeMeshToBuffer(*soup.Finalize(), &packed).ok());
        GltfBuilder file;
        const QString extension = "meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/";
        file.set(extension + "bufferView", file.view({packed.data(), static_cast<qsizetype>(packed.size())}));
        REQUIRE(rig, load(file.set(extension + "attributes/POSITION", 0).set("accessors/0/bufferView", "null").glb()));
        QVERIFY(std::ranges::is_permutation(rig.meshes[0].positions, corners));
    }

    void turnsStripsAndFansIntoTriangles() {
        GltfBuilder file;
        file.attribute("POSITION", file.floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}));
        REQUIRE(strip, load(file.set("meshes/0/primitives/0/mode", gltf::TriangleStrip).glb()));
        QCOMPARE(strip.meshes[0].indices, (std::vector<std::uint32_t>{0, 1, 2, 1, 3, 2}));
        REQUIRE(fan, load(file.set("meshes/0/primitives/0/mode", gltf::TriangleFan).glb()));
        QCOMPARE(fan.meshes[0].indices, (std::vector<std::uint32_t>{1, 2, 0, 2, 3, 0}));
    }

    void normalisesWeightsAndSaysSo() {
        REQUIRE(rig,
                load(skinned({10, 40, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0}).set("nodes/0/translation", "[9, 9, 9]").glb()));
        VERIFY_NEAR(positionAt(rig, 0), vec3(0.2, 0.8, 0), 1e-6); // A skinned mesh ignores its own node.
        VERIFY_NEAR(positionAt(rig, 2), vec3(1, 1, 0), 1e-6);
        QVERIFY(std::ranges::contains(rig.findings, "unnormalised-weights", &Finding::code));
        QVERIFY(std::ranges::contains(rig.findings, "unweighted-vertices", &Finding::code));
    }

    void readsEveryInfluenceSet() {
        GltfBuilder file = skinned({51, 0, 0, 0, 51, 0, 0, 0, 51, 0, 0, 0});
        for (const QString set : {"1", "2"}) {
            file.attribute("JOINTS_" + set, 1)
                .attribute("WEIGHTS_" + set, file.floats("VEC4", {0, 0.4f, 0, 0, 0, 0.4f, 0, 0, 0, 0.4f, 0, 0}));
        }
        REQUIRE(rig, load(file.glb()));
        VERIFY_NEAR(positionAt(rig, 0), vec3(0.2, 0.8, 0), 1e-6);
    }

    void keepsEachSkinOfASharedMeshThoughNamesRepeat() {
        GltfBuilder file = skinned({255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0});
        file.set("nodes/3", R"({"mesh": 0, "skin": 1})")
            .set("skins/1/joints", "[2, 1]")
            .set("nodes/1/name", R"("a")")
            .set("nodes/2/name", R"("a")");
        REQUIRE(rig, load(file.glb()));
        QCOMPARE(positionAt(rig, 0, 0, 0), vec3(1, 0, 0));
        QCOMPARE(positionAt(rig, 0, 0, 1), vec3(0, 1, 0));
    }

    void interpolatesFromTheFirstKey() {
        for (const auto& [mode, expected] : {std::pair{"STEP", 0.0f}, {"LINEAR", 1.0f}}) {
            GltfBuilder file;
            REQUIRE(rig,
                    load(file.animate("translation", mode, {5, 7}, file.floats("VEC3", {0, 0, 0, 4, 0, 0})).glb()));
            QCOMPARE(rig.clips[0].duration, 2.0f);
            QCOMPARE(positionAt(rig, 0, 0.5f).x, expected);
            QCOMPARE(positionAt(rig, 0, 9).x, 4.0f);
        }
    }

    void rotatesAlongTheShorterArcAtAnEvenRate() {
        GltfBuilder file;
        const float half = std::sqrt(0.5f);
        REQUIRE(rig,
                load(file.animate("rotation", "LINEAR", {0, 1}, file.floats("VEC4", {0, 0, 0, 1, 0, 0, -half, -half}))
                         .glb()));
        VERIFY_NEAR(positionAt(rig, 1, 0.25f), vec3(std::cos(pi / 8), std::sin(pi / 8), 0), 1e-6);
    }

    void cubicMorphKeysKeepTheirTangentsAndSigns() {
        // The weights are t cubed and -t, which a cubic spline reproduces exactly.
        GltfBuilder file;
        file.set("meshes/0/primitives/0/targets/0/POSITION", file.floats("VEC3", {1, 0, 0, 0, 0, 0, 0, 0, 0}));
        file.set("meshes/0/primitives/0/targets/1/POSITION", file.floats("VEC3", {0, 1, 0, 0, 0, 0, 0, 0, 0}));
        file.animate("weights", "CUBICSPLINE", {0, 2}, file.floats("SCALAR", {9, 9, 0, 0, 0, -1, 12, -1, 8, -2, 9, 9}));
        REQUIRE(rig, load(file.glb()));
        VERIFY_NEAR(positionAt(rig, 0, 1.5f), vec3(3.375, -1.5, 0), 1e-5);
    }

    void stretchedAndMirroredPartsKeepTrueNormals() {
        GltfBuilder file;
        file.attribute("POSITION", file.floats("VEC3", {1, 0, 0, 0, 1, 0, 0, 0, 1}));
        REQUIRE(rig, load(file.set("nodes/0/scale", "[-3, 1, 0.5]").glb()));
        const PosedMesh posed = deformRig(rig, evaluatePose(rig))[0];
        VERIFY_NEAR(posed.normals[0], glm::normalize(vec3(-1 / 3.0, 1, 2)), 1e-6);
        VERIFY_NEAR(smoothNormals(posed.positions, rig.meshes[0].indices)[0], posed.normals[0], 1e-6);
    }

    void findsTexturesAsPeopleStoreThemAndWarnsOfMissingOnes() {
        GltfBuilder file;
        file.set("meshes/0/primitives/0/material", 0)
            .set("materials/0/pbrMetallicRoughness/baseColorTexture/index", 0)
            .set("textures/0/source", 0);
        const Scratch scratch;
        std::ignore = scratch.write("Maps/Pé 1.PNG", "bytes");
        for (const QString uri : {R"("maps/p%C3%A9%201.png")", R"("C:\\work\\Maps\\Pé 1.PNG")"}) {
            REQUIRE(rig,
                    importRig(scratch.write(
                        "Ünï code.GLTF", "\xef\xbb\xbf" + file.set("images/0/uri", uri).gltf().replace("\n", "\r\n"))));
            QCOMPARE(rig.textures.size(), 1U);
            QCOMPARE(prepareRenderAssets(rig).findings.at(0).code, "broken-texture");
        }
        REQUIRE(rig, load(file.set("images/0/uri", R"("gone.png")").glb()));
        QCOMPARE(rig.materials[0].baseColourTexture, -1);
        QVERIFY(rig.findings.at(0).message.contains("gone.png"));
    }

    void namesTheFault_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* path, const char* value, const char* words) {
            QTest::addRow("%s = %s", path, value) << path << value << words;
        };
        row("asset/version", R"("1.0")", "glTF 1.0");
        row("extensionsRequired", R"(["EXT_unheard_of"])", "EXT_unheard_of");
        row("accessors/0/count", "2000000000", "2,000,000,000 vertices");
        row("accessors/0/count", "3000000", "claims 3000000 elements");
        row("accessors/0/count", "-1", "accessors[0].count");
        row("accessors/0/type", R"("VEC2")", "2 numbers an element");
        row("accessors/2/count", "2", "2 elements for 3 vertices");
        row("accessors/3/componentType", "5126", "component type");
        row("accessors/3/bufferView", "2", "uses vertex");
        row("bufferViews/0/byteLength", "9999", "ends at byte");
        row("buffers/0/uri", R"("gone.bin")", "gone.bin");
        row("nodes/0/children", "[0]", "its own ancestor");
        row("nodes/0/children", "[1, 1]", "more than one parent");
        row("nodes/0/mesh", "4", "nodes[0].mesh is 4");
        row("nodes/0/mesh", "null", "no triangles");
        row("nodes/1/translation", "[1, 2]", "3 numbers");
        row("skins/0/joints", "[1]", "uses joint 1");
        row("animations/0/samplers/1/interpolation", R"("CUBICSPLINE")", "6 numbers for 2 keys");
    }

    void namesTheFault() {
        QFETCH(const QString, path);
        QFETCH(const QString, value);
        QFETCH(const QString, words);
        VERIFY_ERROR(load(withEverything().set(path, value).glb()), words.toStdString());
    }

    void refusesNumbersThatAreNotFiniteAndKeysOutOfOrder() {
        GltfBuilder file;
        VERIFY_ERROR(load(GltfBuilder(file).animate("scale", "LINEAR", {NAN, 1, 2}, 0).glb()), "not a finite number");
        VERIFY_ERROR(load(GltfBuilder(file).animate("scale", "LINEAR", {0, 2, 1}, 0).glb()), "go back in time");
        VERIFY_ERROR(load(file.attribute("POSITION", file.floats("VEC3", {0, 0, 0, INFINITY, 0, 0, 0, 1, 0})).glb()),
                     "vertex 1");
    }

    void aFileCutShortAnywhereIsAnError() {
        const QByteArray whole = withEverything().glb();
        for (qsizetype size = 0; size < whole.size(); size += 37) {
            VERIFY_ERROR(load(whole.left(size)), "rig.glb: ");
        }
    }

    void damagedBytesGiveAnErrorOrARigThatPoses() {
        const QByteArray whole = withEverything().glb();
        Random random(7);
        int loaded = 0;
        for (int round = 0; round < 300; ++round) {
            QByteArray damaged = whole;
            char& byte = damaged[random.below(static_cast<int>(whole.size()))];
            byte = static_cast<char>(std::isdigit(byte & 0x7f) != 0 ? '0' + random.below(10) : random.below(256));
            if (const Result<Rig> rig = load(damaged)) {
                QVERIFY(!deformRig(*rig, evaluatePose(*rig, rig->clips.empty() ? restPose : 0, 0.5f)).empty());
                ++loaded;
            }
        }
        QVERIFY(loaded > 10 && loaded < 290);
    }
};

RK_SUITE(GltfTest);
#include "gltf_test.moc"
