#include "render/crowd/tables.h"
#include "render/model/mesh_streams.h"
#include "render/model/skin_inputs.h"
#include "render/model/uniforms.h"
#include "tests/support/program/devices.h"
#include "tests/support/suite.h"

#include <rhi/qshader.h>

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QResource>
#include <QStandardPaths>

using namespace rigkiln;

namespace {

QString hlslOf(const QByteArray& baked) {
    return QShader::fromSerialized(baked).shader({QShader::HlslShader, 50}).shader();
}

/// The first barrier that threads might not all reach; none if each is in no branch, in no loop but one that a uniform
/// counts, and after no jump. It relies on SPIRV-Cross's layout.
QString divergentBarrier(const QString& hlsl) {
    static const QRegularExpression uniformLoop(R"(^for .uint \w+ = 0u; \w+ < job_\w+; \w+\+\+.$)");
    static const QRegularExpression jump("^(return|break|continue)\\b");
    QStringList barriers{"WithGroupSync"}; // The functions that have a barrier are added.
    QStringList heads;
    QString last;
    bool jumped = false;
    for (const QString& untrimmed : hlsl.split('\n')) {
        const QString line = untrimmed.trimmed();
        if (line == "{") {
            jumped = jumped && !heads.empty();
            heads << last;
        } else if (line.startsWith('}') && !heads.empty()) {
            heads.removeLast();
        } else if (!heads.empty() &&
                   std::ranges::any_of(barriers, [&](const QString& name) { return line.contains(name + '('); })) {
            if (jumped || heads.mid(1).filter(uniformLoop).size() != heads.size() - 1) {
                return heads.join(" / ") + " / " + line;
            }
            barriers << heads[0].section('(', 0, 0).section(' ', -1);
        }
        jumped = jumped || line.contains(jump);
        last = line;
    }
    return {};
}

} // namespace

/// What keeps the backends that cannot be run here working: see docs/rendering.md.
class ShadersTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QByteArray>("baked");
        const QStringList names = QDir(":/shaders").entryList();
        QVERIFY(names.contains("pose.comp.qsb"));
        for (const QString& name : names) {
            QTest::newRow(qPrintable(name)) << QResource(":/shaders/" + name).uncompressedData();
        }
    }

    void existsForEveryApi() {
        QFETCH_GLOBAL(const QByteArray, baked);
        const QShader shader = QShader::fromSerialized(baked);
        for (const QShaderKey& key : {QShaderKey(QShader::SpirvShader, 100), QShaderKey(QShader::GlslShader, 430),
                                      QShaderKey(QShader::GlslShader, {310, QShaderVersion::GlslEs}),
                                      QShaderKey(QShader::HlslShader, 50), QShaderKey(QShader::MslShader, 21)}) {
            QVERIFY(!shader.shader(key).shader().isEmpty());
        }
    }

    void keepsToDirect3D11sBindings() {
        QFETCH_GLOBAL(const QByteArray, baked);
        const QShader shader = QShader::fromSerialized(baked);
        const qsizetype storage =
            shader.description().storageBlocks().size() + shader.description().storageImages().size();
        QCOMPARE_LE(storage, shader.stage() == QShader::ComputeStage ? 8 : 0);
    }

    void itsHlslCompiles() {
        QFETCH_GLOBAL(const QByteArray, baked);
        NEED_BACKEND(!QStandardPaths::findExecutable("glslang").isEmpty(), "it needs glslang");
        const test::Scratch scratch;
        QProcess compiler;
        compiler.start("glslang",
                       {"-D", "-V", "-e", "main", "-S", QString(QTest::currentGlobalDataTag()).section('.', 1, 1), "-o",
                        toQString(scratch / "out.spv"), toQString(scratch.write("in.txt", hlslOf(baked).toUtf8()))});
        QVERIFY2(compiler.waitForFinished(120'000) && compiler.exitCode() == 0, compiler.readAll().constData());
    }

    /// Each limit is the lower of Direct3D 11's and that of Metal on a Mac.
    void keepsToTheLimitsOfDirect3D11AndMetal() {
        QFETCH_GLOBAL(const QByteArray, baked);
        const QShaderDescription shader = QShader::fromSerialized(baked).description();
        QCOMPARE_LE(shader.uniformBlocks().size(), 14);
        QCOMPARE_LE(shader.combinedImageSamplers().size(), 16);
        QCOMPARE_LE(shader.inputVariables().size(), 16);
        // Qt numbers the vertex buffers on from the highest binding of any kind, and Metal has 31 places for buffers.
        for (const QShaderDescription::InOutVariable& texture : shader.combinedImageSamplers()) {
            QCOMPARE_LE(texture.binding + 1 + gpu::MeshStreams::inputLayout(true, true).bindingCount(), 31);
        }
        for (const QShaderDescription::UniformBlock& block : shader.uniformBlocks()) {
            QCOMPARE_LE(block.size, 65'536);
        }
        const auto [x, y, z] = shader.computeShaderLocalSize();
        QVERIFY(x * y * z <= 1024 && z <= 64);
        const QString hlsl = hlslOf(baked);
        int sharedBytes = 0;
        int declarations = 0;
        for (const QRegularExpressionMatch& found :
             QRegularExpression(R"(groupshared (?:u?int|float)(\d?) \w+(?:\[(\d+)\])?;)").globalMatch(hlsl)) {
            sharedBytes += 4 * std::max(found.captured(1).toInt(), 1) * std::max(found.captured(2).toInt(), 1);
            ++declarations;
        }
        QCOMPARE(declarations, hlsl.count("groupshared"));
        QCOMPARE_LE(sharedBytes, 32'768);
        QCOMPARE_LE(maxVertices / gpu::vertexGroupSize, 65'535); // This is the limit on groups along one axis.
    }

    /// Device::create holds every pipeline to this rule, so each test that draws checks its own.
    void vertexLayoutsUseEveryBindingAndFeedEveryInput() {
        QFETCH_GLOBAL(const QByteArray, baked);
        const QShader shader = QShader::fromSerialized(baked);
        const QString name = QTest::currentGlobalDataTag();
        if (shader.stage() != QShader::VertexStage ||
            name.startsWith("plain")) { // The benchmark's draw checks its own.
            return;
        }
        QRhiVertexInputLayout layout =
            name.startsWith("screen") ? QRhiVertexInputLayout()
                                      : gpu::MeshStreams::inputLayout(name.startsWith("vat"), name.contains("motion"));
        QCOMPARE(gpu::findVertexInputFault(layout, shader), "");
        QList bindings(layout.cbeginBindings(), layout.cendBindings());
        bindings.emplace_back(12);
        layout.setBindings(bindings.begin(), bindings.end());
        QVERIFY(gpu::findVertexInputFault(layout, shader).contains("no attribute uses"));
    }

    void allThreadsReachEachBarrier() {
        QFETCH_GLOBAL(const QByteArray, baked);
        QCOMPARE(divergentBarrier(hlslOf(baked)), "");
        QCOMPARE_NE(divergentBarrier("void f()\n{\nif (a)\n{\nGroupMemoryBarrierWithGroupSync();\n}\n}"), "");
    }

    void sharedBlocksMatchTheirStructs() {
        QFETCH_GLOBAL(const QByteArray, baked);
        const std::map<QByteArray, std::size_t> sizes{{"FrameBlock", sizeof(gpu::FrameUniforms)},
                                                      {"CrowdBlock", sizeof(gpu::CrowdUniforms)},
                                                      {"MaterialBlock", sizeof(gpu::MaterialUniforms)}};
        for (const QShaderDescription::UniformBlock& block :
             QShader::fromSerialized(baked).description().uniformBlocks()) {
            QVERIFY(!sizes.contains(block.blockName) || std::cmp_equal(block.size, sizes.at(block.blockName)));
        }
    }
};

RK_SUITE(ShadersTest);
#include "shaders_test.moc"
