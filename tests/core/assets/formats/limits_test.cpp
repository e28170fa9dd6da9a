#include "core/assets/formats/import.h"
#include "core/assets/rig/mip_chain.h"
#include "core/base/memory.h"
#include "tests/support/gltf_builder.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

/// A small file must not stand for a vast allocation.
class LimitsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Result<Rig> import(const GltfBuilder& file) const {
        return importRig(scratch_.write("a.glb", file.glb()));
    }

    /// A JSON array of `count` copies of `item`.
    static QString repeated(const QString& item, int count) { return '[' + QStringList(count, item).join(',') + ']'; }

    Scratch scratch_;

private Q_SLOTS:
    void positionsThatAreNotStoredAreRefused() {
        GltfBuilder file;
        file.set("accessors/0/bufferView", "null").set("accessors/0/count", 3'000'000);
        VERIFY_ERROR(import(file), "3,000,000 vertices and stores no position");
    }

    void countsPastALimitAreRefusedWithoutReadingTheirData() {
        // The buffer holds three vertices, so reading any of these accessors would fail in another way.
        GltfBuilder morphs;
        morphs.set("accessors/0/count", 3'000'000)
            .set("meshes/0/primitives/0/targets", repeated(R"({"POSITION": 0})", 500));
        VERIFY_ERROR(import(morphs), "1,500,000,000 morph offsets");

        GltfBuilder instances;
        instances.set("accessors/0/count", 3'000'000).set("nodes", repeated(R"({"mesh": 0})", 6)).set("scenes", "null");
        VERIFY_ERROR(import(instances), "18,000,000 vertices");

        GltfBuilder keys;
        const int values = keys.floats("VEC3", {0, 0, 0});
        keys.animate("translation", "LINEAR", {0}, values).set(QString("accessors/%1/count").arg(values), 200'000'000);
        VERIFY_ERROR(import(keys), "numbers in its keys");
    }

    void aSparseMorphCostsOnlyWhatItStores() {
        GltfBuilder file;
        const int offsets = file.floats("VEC3", {0, 0, 0});
        const QString path = QString("accessors/%1/").arg(offsets);
        const int indices = file.view(GltfBuilder::bytes<std::uint32_t>({2}));
        const int values = file.view(GltfBuilder::bytes<float>({0, 0, 5}));
        file.set(path + "bufferView", "null")
            .set(path + "count", 3)
            .set(path + "sparse/count", 1)
            .set(path + "sparse/indices/bufferView", indices)
            .set(path + "sparse/indices/componentType", 5125)
            .set(path + "sparse/values/bufferView", values)
            .set("meshes/0/primitives/0/targets", repeated(QString(R"({"POSITION": %1})").arg(offsets), 2));
        REQUIRE(rig, import(file));
        const PerVertex<MorphDelta>& deltas = rig.meshes[0].morphDeltas;
        QCOMPARE(deltas.first, (std::vector<std::uint32_t>{0, 0, 0, 2}));
        QVERIFY(deltas.items[1].target == 1 && deltas.items[1].position == glm::vec3(0, 0, 5));
    }

    void theLargestTexturesLoseTheirFinestLevelsToFit() {
        std::vector<Texture> textures;
        for (const int side : {64, 16, 64}) {
            QImage image(side, side, QImage::Format_RGB32);
            image.fill(Qt::red);
            textures.push_back({.encoded = encodePng(image)});
        }
        const auto widthsWithin = [&](std::int64_t texels) {
            std::vector<Finding> findings;
            QList<qsizetype> widths;
            for (const MipChain& levels : makeMipChains(textures, findings, texels)) {
                widths << levels[0].width();
            }
            return widths << std::ssize(findings);
        };
        QCOMPARE(widthsWithin(2 * 64 * 64 + 16 * 16), (QList<qsizetype>{64, 16, 64, 0}));
        QCOMPARE(widthsWithin(2 * 64 * 64), (QList<qsizetype>{32, 16, 32, 1}));
    }

    void moreMemoryThanThereIsIsRefusedByName() {
        VERIFY_OK(checkMemory(40 << 20, "this", "do less"));
        VERIFY_ERROR(checkMemory(std::int64_t{1} << 50, "this", "do less"), "this would take 1.0 PiB of memory");
    }
};

RK_SUITE(LimitsTest);
#include "limits_test.moc"
