#include "core/assets/formats/import.h"
#include "core/assets/formats/labs/reader.h"
#include "core/assets/retarget/clip_files.h"
#include "core/baking/pipeline/write_labs.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/asset.h"
#include "tests/support/bakes.h"
#include "tests/support/bodies.h"
#include "tests/support/cache_files.h"
#include "tests/support/md5_texts.h"
#include "tests/support/rigs.h"
#include "tests/support/sample_files.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

std::vector<std::pair<std::string, QByteArray>> textFiles() {
    return {{"gltf", risingGltf().gltf()},
            {"md5mesh", meshText()},
            {"dae", slidingCollada()},
            {"fbx", slidingFbx6()},
            {"dae", morphingCollada(colladaAnimation("body/turn.ANGLE", "BEZIER", "0 90", "0 0 2.5 90", "2 0 4 90") +
                                    colladaAnimation("weights(0)", "STEP", "0 1"))},
            {"gltf", instancedGltf().gltf()},
            {"gltf", springyGltf(0, {0, 0, 0, 1, 0, 0}).gltf()},
            {"gltf", springyGltf(1, {0, 0, 0, 1, 0, 0}).gltf()},
            {"fbx", morphingFbx(2, "25,100", skinnedFbx()).ascii()}};
}

/// Returns `text` in the forms that other systems' editors save it in.
std::vector<QByteArray> variationsOf(const QByteArray& text) {
    const QByteArray mark = "\xef\xbb\xbf";
    return {QByteArray(text).replace("\n", "\r\n"), mark + text,
            mark + QByteArray(text).replace("\n", "\r\n") + "\r\n\r\n"};
}

/// Returns `bytes` with up to three faults: a cut, a changed byte, a lost or repeated stretch, or a false
/// number, in text or in binary.
QByteArray mutated(QByteArray bytes, Random& random) {
    static const QRegularExpression number(R"(-?\d+(\.\d+)?)");
    static const QByteArrayList lies{"-1",         "0",           "1",    "2",     "3",     "7",  "2147483647",
                                     "4294967296", "-2147483648", "1e38", "1e-38", "1e308", "nan"};
    for (int faults = 1 + random.below(3); faults > 0 && !bytes.isEmpty(); --faults) {
        const int at = random.below(static_cast<int>(bytes.size()));
        const QByteArray& lie = lies[random.below(static_cast<int>(lies.size()))];
        switch (random.below(12)) {
        case 0:
            bytes.truncate(at);
            break;
        case 1:
            bytes[at] = static_cast<char>(random.below(256));
            break;
        case 2:
            bytes.remove(at, random.below(30));
            break;
        case 3:
            bytes.insert(at, bytes.mid(at, random.below(60)));
            break;
        default:
            if (bytes.contains('\0') && random.below(2) == 0) {
                bytes.replace(at & ~3, 4,
                              random.below(2) == 0 ? GltfBuilder::bytes<int>({lie.toInt()})
                                                   : GltfBuilder::bytes<float>({lie.toFloat()}));
            } else if (const auto found = number.match(QString::fromLatin1(bytes), at); found.hasMatch()) {
                bytes.replace(found.capturedStart(), found.capturedLength(), lie);
            }
        }
    }
    return bytes;
}

/// Each damaged copy of `clean` must be used whole, or be refused with a message. Returns how many were refused.
int fuzz(const Path& file, const QByteArray& clean, const std::function<Result<>()>& use) {
    const int rounds = qEnvironmentVariableIntegerValue("RIGKILN_FUZZ_ROUNDS").value_or(200) & INT_MAX;
    Random random(rounds);
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
        QFile damaged(file);
        if (damaged.open(QIODevice::WriteOnly) && damaged.write(mutated(clean, random)) >= 0 && damaged.flush()) {
            const Result<> outcome = use();
            refused += !outcome && !outcome.error().message.empty() ? 1 : 0;
        }
    }
    return refused;
}

} // namespace

class OddFilesTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void rigsReadTheSameHoweverTheyAreSavedAndNamed() {
        const Scratch scratch;
        for (const auto& [extension, text] : textFiles()) {
            REQUIRE(clean, importRig(scratch.write("clean." + extension, text)));
            const int clip = clean.clips.empty() ? restPose : 0;
            const std::string name = "héros 骨 100% #1." + toQString(toPath(extension)).toUpper().toStdString();
            for (const QByteArray& variation : variationsOf(text)) {
                REQUIRE(odd, importRig(scratch.write(name, variation)));
                QCOMPARE(posedWhole(odd, clip, 0.4f).positions, posedWhole(clean, clip, 0.4f).positions);
            }
        }
    }

    void projectsAndManifestsReadTheSameHoweverTheyAreSaved() {
        const Scratch scratch;
        const QByteArray project = encodeProject({.source = "sample:crowd", .clip = "héros"}, scratch.path());
        for (const QByteArray& variation : variationsOf(project)) {
            REQUIRE(scene, readProject(scratch.write("骨 a.RIGKILN", variation)));
            QCOMPARE(encodeProject(scene, scratch.path()), project);
        }
        REQUIRE(bake, bakeToFolder(turningSquare(), {}, scratch.path()));
        REQUIRE(clean, openVat(bake.manifestFile));
        for (const QByteArray& variation : variationsOf(readFile(bake.manifestFile).value())) {
            REQUIRE(odd, openVat(scratch.write("骨 a.JSON", variation)));
            QCOMPARE(playedWhole(odd, 0, 0.4f), playedWhole(clean, 0, 0.4f));
        }
    }

    void namesStayInsideTheOutputFolder() {
        const Scratch scratch;
        Rig rig = turningSquare();
        rig.name = rig.meshes[0].name = "../up */ \"\n#error";
        VERIFY_ERROR(bakeToFolder(rig, {}, scratch / "a/b/out"), "is a path");
        rig.name = "..";
        rig.clips[0].name = "../../../up\\..\\c:*/\n#error";
        for (const std::string preset : {"native", "spoint", "threejs", "unity"}) {
            VERIFY_OK(bakeToFolder(rig, withPreset(preset), scratch / "a/b/out" / preset));
        }
        for (const Path& file : std::filesystem::recursive_directory_iterator(scratch.path())) {
            if (isFolder(file)) {
                continue;
            }
            QCOMPARE(file.parent_path().parent_path(), scratch / "a/b/out");
            QVERIFY2(extensionOf(file) == ".glb" || !readFile(file)->contains("\n#error"), toText(file).c_str());
        }
    }

    void damagedRigsArePosedOrRefused() {
        const Scratch scratch;
        auto files = textFiles();
        files.insert(files.end(), {{"glb", risingGltf().glb()},
                                   {"iqm", slidingIqm()},
                                   {"md2", slidingQuakeModel("md2")},
                                   {"md3", slidingQuakeModel("md3")},
                                   {"mdl", slidingQuakeModel("mdl")},
                                   {"fbx", morphingFbx(2, "25,100", skinnedFbx()).binary()}});
        for (const auto& [extension, clean] : files) {
            const Path file = scratch / ("a." + extension);
            QVERIFY(fuzz(file, clean, [&] {
                        return importRig(file).transform([](const Rig& rig) {
                            std::ignore = posedWhole(rig, rig.clips.empty() ? restPose : 0, 0.4f);
                        });
                    }) > 0);
        }
        REQUIRE(mesh, importRig(scratch.write("a.md5mesh", meshText())));
        QVERIFY(fuzz(scratch / "a.md5anim", clipText(), [&] {
                    Rig rig = mesh;
                    return importClips(scratch / "a.md5anim", rig).transform([&] {
                        std::ignore = posedWhole(rig, 0, 0.01f);
                    });
                }) > 0);
    }

    void damagedCachesArePosedOrRefused() {
        const Scratch scratch;
        const Frames frames = risingTriangle();
        const std::string mesh = toText(scratch.write("mesh.obj", triangleObj(frames[0])));
        const std::string sequence = toText(scratch.write("a1.obj", triangleObj(frames[0])));
        const auto fuzzScene = [&](const char* name, const QByteArray& clean, const Scene& scene) {
            return fuzz(scratch / name, clean, [&] {
                return loadAsset(scene).transform([](const Asset& asset) {
                    for (const float time : {0.0f, 0.06f, 0.7f}) {
                        std::ignore = shownAt(*asset.rig, time);
                    }
                });
            });
        };
        QVERIFY(fuzzScene("a.abc", busyAlembic(), {.source = toText(scratch / "a.abc")}) > 0);
        QVERIFY(fuzzScene("a.pc2", pc2File(frames), {.source = mesh, .animations = {scratch / "a.pc2"}}) > 0);
        QVERIFY(fuzzScene("a.mdd", mddFile(frames, 30), {.source = mesh, .animations = {scratch / "a.mdd"}}) > 0);
        QVERIFY(fuzzScene("a.mc", mayaCacheFile(frames),
                          {.source = mesh, .animations = {scratch.write("a.xml", mayaDescription())}}) > 0);
        QVERIFY(fuzzScene("a2.obj", triangleObj(frames[1]), {.source = sequence}) > 0);

        VERIFY_OK(writeLabs(turningSquare(), withPreset("labs", {.name = "a"}), scratch.path()));
        for (const char* name : {"a_data.json", "a_mesh.glb", "a_pos.exr"}) {
            const QByteArray clean = readFile(scratch / name).value();
            QVERIFY(fuzzScene(name, clean, {.source = toText(scratch / "a_data.json")}) > 0);
            std::ignore = scratch.write(name, clean);
        }
    }
    void damagedMotionCaptureIsRetargetedOrRefused() {
        const Scratch scratch;
        const Rig body = makeBody({.names = Family::Unreal});
        for (const QByteArray& clean : {turningBvh(), walkingBvh()}) {
            QVERIFY(fuzz(scratch / "a.bvh", clean, [&] {
                        Rig rig = body;
                        return importClips(scratch / "a.bvh", rig).transform([&] {
                            std::ignore = posedWhole(rig, 0, 0.4f);
                        });
                    }) > 0);
        }
    }
    void damagedProjectsAndManifestsAreUsedOrRefused() {
        const Scratch scratch;
        const Path project = scratch / "a.rigkiln";
        QVERIFY(fuzz(project, encodeProject({.source = "sample:crowd"}, scratch.path()), [&] {
                    return readProject(project).transform(
                        [&](const Scene& scene) { std::ignore = encodeProject(scene, scratch.path()); });
                }) > 0);
        REQUIRE(bake, bakeToFolder(turningSquare(), {}, scratch.path()));
        QVERIFY(fuzz(bake.manifestFile, readFile(bake.manifestFile).value(), [&] {
                    return openVat(bake.manifestFile).transform([](const Vat& vat) {
                        std::ignore = playedWhole(vat, 0, 0.4f);
                    });
                }) > 0);
    }
};

RK_SUITE(OddFilesTest);
#include "odd_files_test.moc"
