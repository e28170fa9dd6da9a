#include "core/assets/formats/cache/particle_cache.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/assets/rig/tangents.h"
#include "core/documents/samples/samples.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/engines/players.h"
#include "tests/engines/rigs.h"
#include "tests/support/bakes.h"
#include "tests/support/cache_files.h"
#include "tests/support/program/devices.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

/// The last frame of these has four instances that differ in every way. The first is in a cross-fade. The clock has
/// run for so long that decoders have set their own back.
std::vector<GameFrame> differingInstances() {
    return {
        {299,
         {{0, "short", 0.3f}, {1, "long", 0.2f, 1.7f}, {2, "short", 0, 1, 0, false}, {3, "long", 1, -0.5f, 0, false}}},
        {300.1, {{0, "long", 0.1f, 1, 0.5f}}},
        {300.3}};
}

struct Playing {
    int clip = 0;
    float phase = 0;
    float weight = 1;
};

/// Where each of those instances then is. The clips last 0.8 and 1.375 seconds.
std::vector<std::vector<Playing>> theirClips() {
    return {{{0, 0.3f + 1.3f / 0.8f - 1, 0.6f}, {1, 0.1f + 0.2f / 1.375f, 0.4f}},
            {{1, 0.2f + 1.7f * 1.3f / 1.375f - 1}},
            {{0, 1}},
            {{1, 1 - 0.5f * 1.3f / 1.375f}}};
}

std::vector<PlayedVertex> blended(const Vat& vat, std::span<const Playing> clips, const glm::mat4& place) {
    std::vector<PlayedVertex> vertices;
    for (const Mesh& mesh : vat.mesh->meshes) {
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            PlayedVertex sum;
            for (const Playing& own : clips) {
                const PosedVertex played = vat.play(mesh, i, vat.descriptor.clips[own.clip].framesAt(own.phase));
                sum.position += own.weight * played.position;
                sum.normal += own.weight * played.normal;
            }
            vertices.push_back(
                {place * glm::vec4(sum.position, 1), glm::normalize(sum.normal * glm::inverse(glm::mat3(place)))});
        }
    }
    return vertices;
}

std::vector<vec3> streamOf(std::span<const PlayedVertex> vertices, vec3 PlayedVertex::* stream) {
    return {std::from_range, std::views::transform(vertices, stream)};
}

/// The rig's own tangents at the end of its first clip, at right angles to `normals`.
std::vector<vec3> lastTangents(Rig rig, std::span<const vec3> normals) {
    std::ranges::transform(rig.meshes, rig.meshes.begin(), withTangentsAsNormals);
    std::vector<vec3> tangents = posedWhole(rig, 0, rig.clips[0].duration).normals;
    for (auto [tangent, normal] : std::views::zip(tangents, normals)) {
        tangent = glm::normalize(tangent - normal * glm::dot(normal, tangent));
    }
    return tangents;
}

Result<QImage> unlitRender(const Rig& rig, double time, const Camera& camera) {
    const Look look{
        .occlusion = 0, .toneMapping = ToneMapping::None, .backgroundColour = glm::u8vec3(0), .floor = Floor::None};
    Frame frame = makeFrame(loadRig(rig, {.look = look}), {time, camera, glm::ivec2(EngineJob::pictureSize)});
    // This sky lights every surface evenly, and shows in no reflection.
    Sky even = *makeSky(Panorama::black({256, 128}), vec3(0), 0);
    even.diffuse[0] = vec3(1);
    frame.lighting = {.sky = std::make_shared<Sky>(std::move(even))};
    std::ranges::for_each(frame.materials, [](Material& material) { material.metallic = 0; });
    return ReferenceRenderer().render(frame);
}
int litPixels(const QImage& picture) {
    QImage black = picture;
    black.fill(Qt::black);
    return differingPixels(picture, black);
}

} // namespace

/// Plays bakes in the engines, with the decoders that lie beside them. `./dev test-engines` adds those that are not of
/// the web.
class EnginePlaybackTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Result<Path> bake(const Rig& rig, BakeSettings settings) {
        const Path folder = *scratch_ / formatted("bake {}", ++bakeCount_);
        RK_TRY(written, bakeToFolder(rig, withPreset(enginePresets[engine_], std::move(settings)), folder));
        return written.manifestFile;
    }

    [[nodiscard]] bool isGodot() const { return enginePresets[engine_] == "godot"; }

    void keep(const QImage& picture, const QString& name) const {
        if (const QString folder = qEnvironmentVariable("RIGKILN_PICTURES"); !folder.isEmpty()) {
            QVERIFY(picture.save(QString("%1/%2-%3.png").arg(folder, engineNames[engine_], name)));
        }
    }

    Engine engine_{};
    std::optional<Scratch> scratch_;
    int bakeCount_ = 0;

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<int>("engine");
        for (int engine = 0; engine < (qEnvironmentVariableIsSet("RIGKILN_GODOT") ? 7 : 3); ++engine) {
            QTest::newRow(std::string(engineNames[static_cast<Engine>(engine)]).c_str()) << engine;
        }
    }

    void init() {
        NEED_BACKEND(qEnvironmentVariableIsSet("RIGKILN_WEB_ENGINES"), "run it with ./dev test or ./dev test-engines");
        QFETCH_GLOBAL(const int, engine);
        engine_ = static_cast<Engine>(engine);
        scratch_.emplace();
    }

    void everyEncodingPlaysAsRigkilnPlaysIt() {
        if (engine_ == Engine::Babylon) {
            QSKIP("Babylon.js has one encoding, and no cross-fade");
        }
        struct Case {
            Rig rig;
            BakeSettings settings;
        };
        const BakeSettings compact{.tangents = Switch::On, .mode = "compact", .budget = {0.01f}};
        std::vector<Case> cases{
            {numberedRig({.method = 0}), compact},
            {numberedRig({.method = 1}, 1), compact},
            {numberedRig({.method = 3}, 2), compact},
            {numberedRig({}), {.fps = 24, .tangents = Switch::On, .keepMeshes = engine_ != Engine::Unreal}},
            {numberedRig({}, 1),
             {.fps = 24, .format = PixelFormat::Png8, .normals = Normals::Packed, .powerOfTwo = true}},
            {numberedRig({.influences = 1, .morphs = 0}), {.fps = 24, .mode = "bone"}},
            {numberedRig({.influences = 4, .morphs = 0}),
             {.fps = 24, .format = PixelFormat::Exr32, .mode = "bone-weighted"}}};
        if (engine_ != Engine::Unreal) { // Each clip has a page of its own, and a frame takes two rows.
            cases.push_back({numberedRig({}), {.fps = 8, .format = PixelFormat::Exr32, .maxSize = 32}});
        }
        const glm::mat4 leaning = Transform{{1, 2, 3}, glm::quat(vec3(0.3f, 1, 0)), {1, 2, 0.7f}}.matrix();
        std::vector<EngineJob> jobs;
        for (const Case& each : cases) {
            REQUIRE(manifest, bake(each.rig, each.settings));
            jobs.push_back({manifest,
                            {leaning, leaning, glm::mat4(1), glm::inverse(leaning)},
                            differingInstances(),
                            numberedVertices});
        }
        if (isGodot() || engine_ == Engine::Unity) {
            cases.push_back(cases.back());
            jobs.push_back({jobs.back().manifest,
                            {leaning},
                            {{299, {{0, "short", 0.3f}}}, {300.1, {{0, "long", 0.1f, 1, 0.5f}}}, {300.3}},
                            numberedVertices});
            jobs.back().isSingle = true;
        }
        REQUIRE(results, playIn(engine_, jobs));

        for (int index = 0; const auto& [each, job, result] : std::views::zip(cases, jobs, results)) {
            const auto naming = qScopeGuard([&, number = index++] {
                if (QTest::currentTestFailed()) {
                    qInfo("The case was number %d.", number);
                }
            });
            REQUIRE(vat, openVat(job.manifest));
            QCOMPARE(result.vertices.size(), job.places.size() * numberedVertices);
            for (std::size_t i = 0; i < job.places.size(); ++i) {
                const auto played = std::span(result.vertices).subspan(i * numberedVertices, numberedVertices);
                const std::vector<PlayedVertex> expected = blended(vat, theirClips()[i], job.places[i]);
                const std::vector<vec3> normals = streamOf(played, &PlayedVertex::normal);
                // These vertices move at up to 30 m/s, and Unreal's clock is a float that is never set back.
                const float tolerance = engine_ == Engine::Unreal ? 5e-3f : 5e-4f;
                QCOMPARE_LT(worstDistance(streamOf(played, &PlayedVertex::position),
                                          streamOf(expected, &PlayedVertex::position)),
                            tolerance);
                QCOMPARE_LT(worstDistance(normals, streamOf(expected, &PlayedVertex::normal)), 0.01f);
                if (i == 2 && each.settings.tangents == Switch::On) {
                    QCOMPARE_LT(
                        worstDistance(streamOf(played, &PlayedVertex::tangent), lastTangents(each.rig, normals)), 0.1f);
                }
            }
        }
    }

    void cachesPlayAsRigkilnPlaysThem() {
        if (engine_ == Engine::Babylon) {
            QSKIP("Babylon.js takes a cache as a skinned GLB");
        }
        std::vector<EngineJob> jobs;
        for (const Rig& rig : numberedCaches()) {
            REQUIRE(manifest, bake(rig, {.loop = Switch::Off, .budget = {0.01f}}));
            jobs.push_back({manifest,
                            std::vector(2, glm::mat4(1)),
                            {{0, {{0, "move", 0.1f}, {1, "move", 0.7f}}}},
                            static_cast<int>(rig.vertexCount())});
        }
        REQUIRE(results, playIn(engine_, jobs));
        for (const auto& [job, result] : std::views::zip(jobs, results)) {
            REQUIRE(vat, openVat(job.manifest));
            for (const ClipStart& start : job.frames[0].starts) {
                const auto played =
                    std::span(result.vertices).subspan(std::size_t{1} * start.instance * job.vertices, job.vertices);
                QCOMPARE_LT(worstDistance(streamOf(played, &PlayedVertex::position), playedWhole(vat, 0, start.phase)),
                            5e-4f);
            }
        }
    }

    void eachKindOfCacheLooksAsInOurRender() {
        if (engine_ == Engine::Babylon || engine_ >= Engine::Unity) {
            QSKIP("it needs a picture of a compact bake");
        }
        std::vector<Rig> rigs;
        std::vector<EngineJob> jobs;
        for (const char* sample : {"sample:flag", "sample:shatter", "sample:fluid", "sample:particles"}) {
            Rig& rig = rigs.emplace_back(sampleRig(sample).value());
            VERIFY_OK(shapeParticles(rig, rig.meshes[0].particles ? std::optional(spriteShape()) : std::nullopt, true));
            rig.materials[0].isUnlit = true;
            rig.materials[0].roughness = 1;
            rig.materials[0].baseColour = {0.6f, 0.6f, 0.6f, 1};
            REQUIRE(manifest, bake(rig, {.budget = {0.003f}}));
            jobs.push_back({.manifest = manifest,
                            .frames = {{0, {{0, rig.clips[0].name, 0.375f}}}},
                            .camera = Camera{.target = {0, 0.8f, 0}, .distance = 3.5f, .yaw = 1, .pitch = 0.3f}});
        }
        REQUIRE(results, playIn(engine_, jobs));
        for (const auto& [rig, job, result] : std::views::zip(rigs, jobs, results)) {
            REQUIRE(ours, unlitRender(rig, 0.75, *job.camera));
            const QImage theirs = result.picture.convertToFormat(QImage::Format_RGB32);
            keep(ours, QString::fromStdString(rig.name + "-ours"));
            keep(theirs, QString::fromStdString(rig.name));
            QCOMPARE_GT(litPixels(ours), 2000);
            QCOMPARE_LT(differingPixels(ours, theirs), litPixels(ours) / 12);
        }
    }
    void babylonsManagerKeepsToTheBudget() {
        if (engine_ != Engine::Babylon) {
            QSKIP("only Babylon.js shows frames without blending them");
        }
        constexpr float budget = 0.02f;
        const Rig rig = numberedDancer();
        REQUIRE(manifest, bake(rig, {.budget = {budget}}));
        std::vector<EngineJob> jobs;
        GameFrame start;
        for (int i = 0; i < EngineJob::maxInstances; ++i) {
            start.starts.push_back({i, rig.clips[i % 2].name, static_cast<float>(i) / EngineJob::maxInstances,
                                    1 + static_cast<float>(i % 3) / 2});
        }
        for (const double time : {0.0, 0.37, 7.91}) {
            jobs.push_back(
                {manifest, std::vector(EngineJob::maxInstances, glm::mat4(1)), {start, {time}}, numberedVertices});
        }
        REQUIRE(results, playIn(engine_, jobs));
        float worst = 0;
        for (const auto& [job, result] : std::views::zip(jobs, results)) {
            for (const ClipStart& own : start.starts) {
                const float duration = rig.clips[own.instance % 2].duration;
                const float time =
                    std::fmod(own.phase * duration + own.speed * static_cast<float>(job.frames[1].time), duration);
                const auto played =
                    std::span(result.vertices).subspan(own.instance * numberedVertices, numberedVertices);
                worst = std::max(worst, worstDistance(streamOf(played, &PlayedVertex::position),
                                                      posedWhole(rig, own.instance % 2, time).positions));
            }
        }
        QCOMPARE_LE(worst, budget);
        QCOMPARE_GT(worst, budget / 3); // Otherwise the bake has far more frames than it needs.
    }

    void eventsRootMotionAndSocketsGoByClipNames() {
        if (engine_ == Engine::Babylon) {
            QSKIP("Babylon.js's manager has none of these");
        }
        const Rig rig = travellingRunner();
        const double lap = rig.clips[0].duration;
        const auto at = [&](double laps) { return static_cast<float>(laps * lap); };
        std::vector<EngineJob> jobs;
        for (const float fps : {0.0f, 60.0f}) {
            REQUIRE(manifest, bake(rig, {.fps = fps,
                                         .rootMotion = RootMotion::Extract,
                                         .sockets = {"hand.R"},
                                         .events = {{"run", {{"left", 0}, {"right", at(0.5)}}}}}));
            jobs.push_back({.manifest = manifest,
                            .places = std::vector(2, glm::mat4(1)),
                            .frames = {{0, {{0, "run"}, {1, "run", 0.25f, 0.5f, 0, false}}}},
                            .socket = "hand.R"});
            for (int frame = 1; frame <= 17; ++frame) {
                jobs.back().frames.push_back({0.13 * frame * lap});
            }
        }
        REQUIRE(results, playIn(engine_, jobs));

        const auto hand = std::ranges::find(rig.nodes, "hand.R", &Node::name) - rig.nodes.begin();
        const glm::mat4 socket = worldMatrices(rig, 0, at(0.21))[hand];
        for (const EngineResult& result : results) {
            QCOMPARE(result.events.filter("0 run").join(",").remove("0 run "), "left,right,left,ends,right,left,ends");
            QCOMPARE(result.events.filter("1 run").join(",").remove("1 run "), "right,ends");
            VERIFY_NEAR(result.travel, 2.21f * vec3(0.5f, 0, 2), 0.02);
            VERIFY_NEAR(vec3(result.socket[3]) + result.travel, vec3(socket[3]) + 2.0f * vec3(0.5f, 0, 2), 0.005);
            for (int axis = 0; axis < 3; ++axis) {
                VERIFY_NEAR(vec3(result.socket[axis]), vec3(socket[axis]), 0.02);
            }
        }
    }

    void unlitColourIsThatOfOurRender() {
        if (engine_ >= Engine::Unity) {
            QSKIP("stubs draw nothing");
        }
        Rig rig = materialSwatches();
        REQUIRE(manifest, bake(rig, {.fps = 8, .loop = Switch::Off}));
        // The swatches are out of view at rest, so they are culled unless the engine has the clip's bounds.
        const EngineJob job{.manifest = manifest,
                            .frames = {{0, {{0, "arrive", 0.75f}}}},
                            .camera = Camera{.target = {swatchTravel, 0, 0}, .distance = 9, .yaw = 0, .pitch = 0},
                            .tint = {1, 0.7f, 0.9f}};
        REQUIRE(results, playIn(engine_, {&job, 1}));

        for (Material& material : rig.materials) {
            material.baseColour *= glm::vec4(job.tint, 1);
        }
        REQUIRE(ours, unlitRender(rig, 0.75, *job.camera));
        const QImage theirs = results[0].picture.convertToFormat(QImage::Format_RGB32);
        keep(ours, "unlit-ours");
        keep(theirs, "unlit");
        QCOMPARE_GT(litPixels(ours), 15'000);
        QCOMPARE_LT(differingPixels(ours, theirs), 300);
    }

    void aFarInstanceTakesACoarserMesh() {
        if (engine_ == Engine::Babylon || engine_ >= Engine::Unity) {
            QSKIP("it counts the triangles that three.js and Godot draw");
        }
        const Rig rig = travellingRunner();
        REQUIRE(manifest, bake(rig, {.lods = 2}));
        REQUIRE(read, readManifest(manifest));
        const EngineJob job{.manifest = manifest,
                            .places = {glm::mat4(1), Transform{{0, 0, -300}}.matrix()},
                            .frames = {{0.1}},
                            .camera = Camera{.target = {0, 1, 0}, .distance = 1.5f, .yaw = 0, .pitch = 0}};
        REQUIRE(results, playIn(engine_, {&job, 1}));
        QCOMPARE(results[0].triangles, rig.triangleCount() + read.lods[1].triangles);
    }

    void motionVectorsFollowTheAnimation() {
        if (engine_ != Engine::GodotForward) {
            QSKIP("it takes Godot's view of motion vectors");
        }
        REQUIRE(manifest, bake(turningSquare(), {}));
        std::vector jobs(2, EngineJob{.manifest = manifest,
                                      .frames = {{0, {{0, "turn"}}}, {0.3}},
                                      .camera = Camera{.distance = 5},
                                      .showsMotion = true});
        jobs[1].frames.insert(jobs[1].frames.end(), {0.3}); // The same pose, with no motion since the frame before.
        REQUIRE(results, playIn(engine_, jobs));
        keep(results[0].picture, "motion");
        QCOMPARE_GT(differingPixels(results[0].picture, results[1].picture), 500);
    }

    void theDemoRunsAsItIs() {
        if (engine_ == Engine::ThreeWebGpu || engine_ >= Engine::Unity) {
            QSKIP("no demo runs on this");
        }
        Rig rig = *loadedSample("crowd").rig();
        rig.name = "a #1 crowd's & 100%";
        REQUIRE(manifest, bake(rig, {.demo = true, .budget = {0.05f}}));
        const EngineJob job{.manifest = manifest, .isDemo = true};
        REQUIRE(results, playIn(engine_, {&job, 1}));
        const QImage& picture = results[0].picture;
        keep(picture, "demo");
        // The floor and the sky are the same on both sides, so this counts the crowd and its shadows.
        QCOMPARE_GT(differingPixels(picture, picture.flipped(Qt::Horizontal)), 20'000);
    }
};

RK_SUITE(EnginePlaybackTest);
#include "playback_test.moc"
