#include "render/uniforms.h"
#include "tests/support/suite.h"

#include "render/crowd/tables.h"
#include <QDir>
#include <QResource>
#include <rhi/qshader.h>

using namespace rigkiln;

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
