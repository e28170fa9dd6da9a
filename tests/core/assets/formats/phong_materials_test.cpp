#include "core/assets/formats/import.h"
#include "core/assets/rig/mip_chain.h"
#include "tests/support/fbx_builder.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec2;
using glm::vec3;

namespace {

/// A PNG of one row of pixels.
QByteArray pngOf(std::initializer_list<QRgb> pixels) {
    QImage image(static_cast<int>(pixels.size()), 1, QImage::Format_ARGB32);
    for (int x = 0; const QRgb pixel : pixels) {
        image.setPixel(x++, 0, pixel);
    }
    return encodePng(image);
}

/// An FBX whose triangle has one material.
struct PaintedFbx : FbxBuilder {
    int material = add("Material", "paint", "", body);

    int addMap(const QString& property, const QString& file) {
        const int texture = add("Texture", file, "", root, QString("RelativeFilename: \"%1\"\n").arg(file));
        connect(texture, material, property);
        return texture;
    }
};

QByteArray colladaWith(const QByteArray& shading) {
    return R"(<COLLADA version="1.4.1"><library_effects><effect id="e"><profile_COMMON><technique><phong>)" + shading +
           R"(</phong></technique></profile_COMMON></effect></library_effects>
        <library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
        <library_geometries><geometry id="g"><mesh>
          <source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array>
            <technique_common><accessor source="#a" count="3" stride="3"/></technique_common></source>
          <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
          <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene>
        </library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
}

Result<Rig> objWith(const Scratch& scratch, const QByteArray& statements) {
    std::ignore = scratch.write("a.mtl", "newmtl paint\n" + statements);
    return importRig(scratch.write("a.obj", "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
}

const Material& paintOf(const Rig& rig) {
    const auto named = std::ranges::find(rig.materials, "paint", &Material::name);
    return named != rig.materials.end() ? *named : rig.materials[0];
}

} // namespace

class PhongMaterialsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void glassIsTranslucentAndALampGlowsInEveryFormat() {
        const Scratch scratch;
        PaintedFbx maya;
        maya.set(maya.material, "TransparentColor", "0.75,0.75,0.75").set(maya.material, "TransparencyFactor", "1");
        maya.set(maya.material, "EmissiveColor", "1,0.5,0").set(maya.material, "EmissiveFactor", "0.5");
        PaintedFbx blender; // Its transparent colour is the diffuse one.
        blender.set(blender.material, "TransparentColor", "0.1,0,0")
            .set(blender.material, "TransparencyFactor", "0.75");
        blender.set(blender.material, "Opacity", "0.25").set(blender.material, "EmissiveColor", "0.5,0.25,0");
        const QByteArray lit =
            "<emission><color>0.5 0.25 0 1</color></emission><diffuse><color>1 1 1 1</color></diffuse>";
        const QByteArray byAlpha =
            "<transparent><color>0 0 0 0.5</color></transparent><transparency><float>0.5</float></transparency>";
        const QByteArray byColour = R"(<transparent opaque="RGB_ZERO"><color>0.75 0.75 0.75 1</color></transparent>)";
        for (const Result<Rig>& rig :
             {importRig(scratch.write("a.fbx", maya.ascii())), importRig(scratch.write("b.fbx", blender.binary())),
              importRig(scratch.write("a.dae", colladaWith(lit + byAlpha))),
              importRig(scratch.write("b.dae", colladaWith(lit + byColour))),
              objWith(scratch, "d 0.25\nKe 0.5 0.25 0\n")}) {
            VERIFY_OK(rig);
            QVERIFY(paintOf(*rig).isBlended);
            VERIFY_NEAR(paintOf(*rig).baseColour.a, 0.25f, 1e-6);
            VERIFY_NEAR(paintOf(*rig).emissive, vec3(0.5f, 0.25f, 0), 1e-6);
        }
    }

    void bothEndsOfTheScaleOfOpacityAreSolid() {
        const Scratch scratch;
        for (const char* colour : {"0,0,0", "1,1,1"}) {
            PaintedFbx file;
            file.set(file.material, "TransparentColor", colour).set(file.material, "TransparencyFactor", "1");
            REQUIRE(rig, importRig(scratch.write("a.fbx", file.ascii())));
            QVERIFY(!paintOf(rig).isBlended);
            QCOMPARE(paintOf(rig).baseColour.a, 1.0f);
        }
    }

    void anOpacityMapOfItsOwnCutsTheColourMap() {
        const Scratch scratch;
        std::ignore = scratch.write("hair.png", pngOf({0xff804020, 0xff102030}));
        PaintedFbx file;
        file.addMap("DiffuseColor", "hair.png");
        file.addMap("TransparentColor", "mask.png");
        for (const QByteArray& mask : {pngOf({0xffffffff, 0xff000000}), pngOf({0xff000000, 0x00ffffff})}) {
            std::ignore = scratch.write("mask.png", mask);
            for (const Result<Rig>& rig : {importRig(scratch.write("a.fbx", file.ascii())),
                                           objWith(scratch, "map_Kd hair.png\nmap_d mask.png\n")}) {
                VERIFY_OK(rig);
                QCOMPARE(rig->textures.size(), 1U);
                QCOMPARE(paintOf(*rig).alphaCutoff, 0.5f);
                REQUIRE(image, decodeImage(rig->textures[paintOf(*rig).baseColourTexture]));
                QCOMPARE(image.pixel(0, 0), 0xff804020);
                QCOMPARE(image.pixel(1, 0), 0x00102030U);
            }
        }
    }

    void aTextureIsTiledOverTheUvSetThatItNames() {
        const Scratch scratch;
        std::ignore = scratch.write("bricks.png", pngOf({0xff804020}));
        PaintedFbx file;
        const int texture = file.addMap("DiffuseColor", "bricks.png");
        file.set(texture, "Scaling", "4,3,1")
            .set(texture, "Translation", "0.5,0.25,0")
            .set(texture, "UVSet", "\"walls\"");
        const auto layer = [](const QString& name, const QString& uvs) {
            return QString("LayerElementUV: 0 {\nName: \"%1\"\nMappingInformationType: \"ByPolygonVertex\"\n"
                           "ReferenceInformationType: \"Direct\"\n%2}\n")
                .arg(name, FbxBuilder::array("UV", uvs))
                .toUtf8();
        };
        const QByteArray layers = layer("light", "0,0,0,0,0,0") + layer("walls", "0,0,1,0,0,1");
        REQUIRE(rig, importRig(scratch.write(
                         "a.fbx", file.ascii().replace("PolygonVertexIndex", layers + "PolygonVertexIndex"))));
        QVERIFY(!std::ranges::contains(rig.findings, "texture-left-out", &Finding::code));
        for (const auto [position, uv] : std::views::zip(rig.meshes[0].positions, rig.meshes[0].uvs)) {
            VERIFY_NEAR(vec3(uv, 0), vec3(4 * position.x + 0.5f, 1 - (3 * position.y + 0.25f), 0), 1e-6);
        }
    }
};

RK_SUITE(PhongMaterialsTest);
#include "phong_materials_test.moc"
