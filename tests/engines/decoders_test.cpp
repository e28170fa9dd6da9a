#include "tests/engines/shader_core.h"
#include "tests/engines/unreal/player.h"
#include "tests/support/bakes.h"
#include "tests/support/program/devices.h"
#include "tests/support/rigs.h"

#include <QRegularExpression>
#include <QStandardPaths>

using namespace rigkiln;
using namespace rigkiln::test;

/// What can be checked of the decoders without any engine.
class DecodersTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Result<WrittenBake> bake(std::string_view preset, const Rig& rig = turningSquare()) const {
        return bakeToFolder(rig, withPreset(preset, {.lods = 1, .demo = true}), scratch_ / preset);
    }

    Scratch scratch_;

private Q_SLOTS:
    void theShaderCoresCompile() {
        NEED_BACKEND(!QStandardPaths::findExecutable("glslang").isEmpty(), "it needs glslang");
        const auto compile = [&](const QByteArray& source, const QStringList& language) {
            return outputOf("glslang",
                            language + QStringList{"-S", "vert", toQString(scratch_.write("shader.txt", source))});
        };
        VERIFY_OK(bake("unity"));
        REQUIRE(unity, shaderCoreIn(scratch_ / "unity"));
        VERIFY_OK(compile(unity + "float4 main(float3 p : POSITION) : SV_Position { float3 a = p, b = p, c = p;"
                                  "play(p.xy, a, b, c); return float4(a + b + c, 1); }",
                          {"-D", "-V", "-e", "main", "--auto-map-bindings", "-o", toQString(scratch_ / "shader.spv")}));

        // Less its hints, Godot's language is GLSL ES.
        VERIFY_OK(bake("godot"));
        REQUIRE(godot, readFile(scratch_ / "godot/rigkiln_vat.gdshaderinc"));
        godot.replace(" : filter_nearest, repeat_disable", "").replace("vat_fade = vec2(1.0, 0.0)", "vat_fade");
        VERIFY_OK(compile(
            "#version 300 es\n" + godot + "void main() { vec3 p, n, t; vat_play(vec2(0), 1.0, p, n, t); }", {}));
    }

    void unrealGetsOneMeshAndAnInstanceForEachMaterialAndClip() {
        NEED_BACKEND(!QStandardPaths::findExecutable("python3").isEmpty(), "it needs Python");
        Rig rig = turningSquare();
        rig.materials[0] = {.name = "red paint", .baseColour = {0.5f, 0, 0, 1}, .doubleSided = true};
        rig.clips.resize(3, rig.clips[0]);
        for (int i = 0; const char* name : {"run fast", "run-fast", "Run fast"}) {
            rig.clips[i].name = name;
            rig.clips[i++].duration *= 2;
        }
        VERIFY_OK(bake("unreal", rig));
        REQUIRE(assets, importWithUnrealMock(scratch_ / "unreal"));
        QCOMPARE(assets.keys().filter(QRegularExpression("square/MI_")).replaceInStrings("/Game/Rigkiln/square/", ""),
                 QStringList({"MI_Run_fast_3", "MI_run_fast", "MI_run_fast_2"}));
        const QJsonValue material = assets.value("/Game/Rigkiln/square/square_vat")["materials"][0];
        QCOMPARE(vectorFrom(material["BaseColourFactor"]), rig.materials[0].baseColour);
        QCOMPARE(material, assets.value("/Game/Rigkiln/square/Materials/MI_red_paint"));
    }

    void aChangedDecoderIsKept() {
        VERIFY_OK(bake("unity"));
        std::ignore = scratch_.write("unity/RigkilnVat.shader", "mine");
        REQUIRE(written, bake("unity"));
        QVERIFY(std::ranges::contains(written.findings, "changed-decoder", &Finding::code));
        QCOMPARE(readFile(scratch_ / "unity/RigkilnVat.shader").value(), "mine");
        QVERIFY(readFile(scratch_ / "unity/RigkilnVat.shader.new").value().contains("Rigkiln/VAT"));
        std::ignore = scratch_.write("unity/RigkilnVat.shader.new", "half merged");
        VERIFY_OK(bake("unity"));
        QCOMPARE(readFile(scratch_ / "unity/RigkilnVat.shader.new").value(), "half merged");
    }
};

RK_SUITE(DecodersTest);
#include "decoders_test.moc"
