#include "core/assets/formats/cache/particle_cache.h"
#include "core/assets/formats/import.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/baking/pipeline/write_skin.h"
#include "core/baking/verify/verify.h"
#include "core/documents/samples/samples.h"
#include "core/documents/workspace/bake_job.h"
#include "tests/support/bakes.h"
#include "tests/support/cache_files.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

/// Tetrahedra in one mesh. Each flies at an even speed and spins by up to `radians` in each frame.
struct Debris {
    static constexpr int pieces = 7;

    Debris(unsigned seed, float radians) {
        Random random(seed);
        for (int piece = 0; piece < pieces; ++piece) {
            motions.emplace_back(random.vector(3), random.vector(0.1f),
                                 glm::normalize(random.vector()) * radians * random.between(0.5f, 1));
        }
    }

    [[nodiscard]] std::vector<vec3> at(float frame) const {
        std::vector<vec3> points;
        for (const glm::mat3& own : motions) {
            for (const vec3 corner : {vec3(1, 1, 1), vec3(1, -1, -1), vec3(-1, 1, -1), vec3(-1, -1, 1)}) {
                points.push_back(own[0] + frame * own[1] +
                                 glm::angleAxis(frame * glm::length(own[2]), glm::normalize(own[2])) * corner * 0.3f);
            }
        }
        return points;
    }

    [[nodiscard]] Rig rig() const {
        Frames frames;
        std::vector<std::uint32_t> triangles;
        for (int frame = 0; frame < 13; ++frame) {
            frames.push_back(at(static_cast<float>(frame)));
        }
        for (std::uint32_t first = 0; first < 4 * pieces; first += 4) {
            for (const std::uint32_t corner : {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2}) {
                triangles.push_back(first + corner);
            }
        }
        return cachedRig(frames, triangles);
    }

    std::vector<glm::mat3> motions; ///< The columns are the start, the speed and the spin.
};

} // namespace

class CacheBakeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachKindIsFoundAndKeepsToItsBudgetAtEverySample() {
        const Scratch scratch;
        for (const auto& [name, count] : {std::pair("flag", &PackedContents::softVertices),
                                          {"shatter", &PackedContents::pieceCount},
                                          {"fluid", &PackedContents::changingTriangles},
                                          {"particles", &PackedContents::particleSlots}}) {
            REQUIRE(rig, sampleRig(std::string("sample:") + name));
            REQUIRE(vat, bakeAndOpen(rig, {}, scratch / name));
            QCOMPARE_GT(vat.descriptor.contents.*count, 0);
            QVERIFY(
                verifyBake(StoredBake::open(scratch / name / formatted("{}_vat.json", name)).value())->faults.empty());
            const Clip& clip = rig.clips[0];
            float size = 0;
            for (const float time : clip.sampleTimes) {
                const Pose pose = evaluatePose(rig, 0, time);
                const PosedMesh exact = deformMesh(rig.meshes[0], pose[0]);
                const Mesh& baked = vat.mesh->meshes[0];
                const FrameBlend blend = vat.descriptor.clips[0].framesAt(time / clip.duration);
                size = std::max(size, shownBounds({&exact, 1}).longestSide());
                for (int i = 0; i < baked.vertexCount(); ++i) {
                    const PosedVertex played = vat.play(baked, i, blend);
                    if (exact.normals[i] == vec3(0)) {
                        QCOMPARE_LT(glm::length(played.normal), 1e-3f);
                        continue;
                    }
                    QCOMPARE_LE(glm::distance(played.position, exact.positions[i]), vat.descriptor.budget.maxError);
                    VERIFY_NEAR(vat.look(baked, i, blend).colour,
                                pose[0].cached->colours.empty() ? vec3(1) : pose[0].cached->colours[i], 0.01);
                }
            }
            QCOMPARE_LE(vat.descriptor.budget.maxError, 1.001e-3f * size);
            QCOMPARE_LT(vat.descriptor.deviceBytes(), 16 * rig.vertexCount() * std::ssize(clip.sampleTimes) / 2);
        }
    }

    void piecesOfOneMeshMoveAlongTheirArcsBetweenSamples() {
        const Scratch scratch;
        for (const unsigned seed : {1, 2, 3}) {
            const Debris debris(seed, 2);
            REQUIRE(vat, bakeAndOpen(debris.rig(), {}, scratch / std::to_string(seed)));
            QCOMPARE(vat.descriptor.contents.pieceCount, Debris::pieces);
            QCOMPARE(vat.descriptor.contents.softVertices, 0);
            // A straight line would be up to 240 mm inside the arc. Blended quaternions keep to it, but run up to 0.035
            // radians ahead or behind, which is 18 mm.
            for (const float frame : {0.5f, 4.25f, 11.5f}) {
                QCOMPARE_LT(distanceOfSets(playedWhole(vat, 0, frame / 12), debris.at(frame)),
                            0.018f + vat.descriptor.budget.maxError);
            }
        }
    }

    void verifyFindsOtherColoursAndOtherMotion() {
        const Scratch scratch;
        const auto glowing = [&](const char* name, float red, float rise) {
            Frames points = risingTriangle();
            points[1][0].y += rise;
            const Frames colours{std::vector(3, vec3(0.1f)), std::vector(3, vec3(red, 0, 0)),
                                 std::vector(3, vec3(0, 0, 1))};
            return importRig(scratch.write(
                                 name, alembicFile({alembicMesh("sheet", points, {{0, 2, 1}})
                                                        .with({".arbGeomParams", {alembicVectors("Cd", colours)}})})))
                .value();
        };
        const Rig rig = glowing("a.abc", 1, 0);
        REQUIRE(written, bakeToFolder(rig, {}, scratch.path()));
        REQUIRE(bake, StoredBake::open(written.manifestFile));
        QVERIFY(verifyBake(bake, {&rig})->faults.empty());
        const Rig darker = glowing("darker/a.abc", 0.8f, 0);
        QVERIFY(verifyBake(bake, {&darker})->faults.at(0).message.contains("colours"));
        const Rig moved = glowing("moved/a.abc", 1, 0.1f);
        QCOMPARE(verifyBake(bake, {&moved})->faults.at(0).code, "differs-from-rig");
    }

    void modesThatCannotHoldACacheSayWhatCan() {
        const Scratch scratch;
        VERIFY_ERROR(bakeToFolder(sampleRig("sample:fluid").value(), {.fps = 24, .mode = "vertex"}, scratch.path()),
                     "compact");
        VERIFY_ERROR(bakeToFolder(sampleRig("sample:flag").value(), withPreset("babylon"), scratch.path()),
                     "rigkiln skin");
        VERIFY_ERROR(skinCaches(sampleRig("sample:particles").value(), {}), "bake it instead");
        VERIFY_ERROR(skinCaches(turningSquare(), {}), "no cache");
    }

    void aSkinnedGlbHoldsTheWorstCase() {
        const Scratch scratch;
        for (const Rig& rig : {sampleRig("sample:flag").value(), Debris(4, 1).rig()}) {
            REQUIRE(made, skinCaches(rig, {.maxBones = 6}));
            const Path file = scratch.write("a.glb", made.bytes);
            REQUIRE(read, importRig(file));
            QVERIFY(isAnimatedRigFile(file));
            QCOMPARE_LE(maxInfluences(read.meshes[0]), 4);
            QCOMPARE_LE(made.boneCount, Debris::pieces);
            for (const float time : rig.clips[0].sampleTimes) {
                QCOMPARE_LE(worstDistance(posedWhole(read, 0, time).positions, posedWhole(rig, 0, time).positions),
                            made.maxError);
            }
        }
    }

    void aSkinnedGlbKeepsTheNormalsOfCloth() {
        const Scratch scratch;
        const Rig rig = sampleRig("sample:flag").value();
        REQUIRE(made, skinCaches(rig, {}));
        QVERIFY(made.findings.empty());
        REQUIRE(read, importRig(scratch.write("a.glb", made.bytes)));
        const auto chordAt = [&](float time) {
            return worstDistance(posedWhole(read, 0, time).normals, posedWhole(rig, 0, time).normals);
        };
        for (const auto [time, next] : std::views::pairwise(rig.clips[0].sampleTimes)) {
            QCOMPARE_LE(chordAt(time), glm::radians(2.0f));
            QCOMPARE_LE(chordAt((time + next) / 2), glm::radians(4.0f)); // Both sides only guess what lies between.
        }
    }

    void anotherProgramsBakeIsBakedAgain() {
        const Scratch scratch;
        const Rig rig = turningSquare();
        VERIFY_OK(bakeToFolder(rig, withPreset("openvat", {.fps = 24, .name = "a"}), scratch.path()));
        VERIFY_ERROR(BakeJob::of({}, loadAsset({.source = toText(scratch / "a_vat.json")}).value()), "a bake already");
        std::filesystem::remove(scratch / "a_vat.json");
        const Scene scene{.source = toText(scratch / "a-remap_info.json")};
        REQUIRE(asset, loadAsset(scene));
        REQUIRE(job, BakeJob::of(scene, asset));
        REQUIRE(written, job.run(scratch / "again"));
        REQUIRE(vat, openVat(written.manifestFile));
        QCOMPARE(vat.descriptor.contents.pieceCount + vat.descriptor.contents.foundBoneCount, 1);
        QCOMPARE_LT(distanceOfSets(playedWhole(vat, 0, 0.5f), posedWhole(rig, 0, 0.5f).positions), 5e-3f);
    }
};

RK_SUITE(CacheBakeTest);

#include "cache_bake_test.moc"
