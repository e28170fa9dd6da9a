#include "app/bench/benchmarks.h"
#include "app/cli/loading.h"
#include "core/base/listed_output.h"
#include "core/base/stopwatch.h"
#include "core/documents/compare/verdict.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"
#include "render/device/device.h"
#include "render/renderer/device_renderer.h"
#include "render/renderer/plain_instancing.h"

namespace rigkiln {

namespace {

constexpr glm::ivec2 size{1920, 1080};
constexpr float fieldOfView = glm::radians(45.0f);

std::string pictureName(std::string_view view) {
    return formatted("bench-crowd-{}.png", view);
}

class CrowdBench {
public:
    CrowdBench(LoadedScene loaded, DeviceRenderer& device)
        : loaded_(std::move(loaded)), device_(device), measured_{device.deviceName()} {}

    /// The PNG files of the timed frames, by name.
    [[nodiscard]] const std::map<std::string, QByteArray>& pictures() const { return pictures_; }

    /// Times a million instances with levels of detail and shadows from both cameras, and then ten million.
    Result<> million() {
        RK_CHECK(arrange(100, {}, true));
        RK_CHECK(time({[](Frame&) {}}, lowCamera(100), 31));
        const double fewer = hostSeconds_;
        add("ten_thousand_low_cpu_ms", 1000 * fewer);
        RK_CHECK(arrange(1000, {}, true));
        RK_CHECK(timeLarge("million_low", lowCamera(1000)));
        add("cpu_million_vs_ten_thousand", hostSeconds_ / fewer);
        RK_CHECK(timeLarge("million_high", framingCamera(1000)));
        add("bytes_per_instance", static_cast<double>(device_.status().crowd->instanceBytes) / 1e6);
        constexpr int sideOfTenMillion = 3163;
        RK_CHECK(arrange(sideOfTenMillion, {}, true));
        return timeLarge("ten_million_low", lowCamera(sideOfTenMillion));
    }

    /// Times ten thousand instances at full detail, against the plainest instanced draw of the same triangles.
    Result<> againstInstancing() {
        RK_CHECK(arrange(100, {.lodError = 0, .skinned = 0}, false));
        constexpr std::int64_t softwareTriangles = 8'000'000;
        const bool software = device_.device().isSoftware();
        const auto count = static_cast<int>(std::clamp<std::int64_t>(
            software ? softwareTriangles / loaded_.rig()->triangleCount() : 10'000, 1, 10'000));
        const Change ours = [count](Frame& frame) { frame.crowd().crowd.count = count; };
        const Camera camera = framingCamera(100);
        Frame frame = frameAt(camera, 0);
        ours(frame);
        const int rounds = software ? 1 : 11;
        RK_TRY(seconds, time({ours}, camera, rounds));
        RK_TRY(plain, gpu::guardedOnDevice(device_.device(), [&] {
                   gpu::PlainInstancing instancing(device_.device(), frame);
                   const auto draw = [&, round = 0]() mutable {
                       std::ignore = instancing.draw(device_.device(), ++round / 60.0, {1, 1});
                   };
                   const double own = medianSeconds(rounds, std::vector<std::function<void()>>{draw})[0];
                   return std::pair(own, instancing.draw(device_.device(), 0, {size.x, size.y}));
               }));
        add("instanced_ms", 1000 * plain.first);
        add("full_detail_ms", 1000 * seconds[0]);
        add("speedup_vs_instanced", plain.first / seconds[0]);
        RK_CHECK(record("full_detail", frame));
        if (software) {
            add("bytes_per_instance", static_cast<double>(device_.status().crowd->instanceBytes) / count);
        }
        save("instanced", plain.second);
        return checkAlike(frame, plain.second);
    }

    [[nodiscard]] Measurements results() {
        add("crossover_pixels", crossover_);
        return measured_;
    }

private:
    using Change = std::function<void(Frame&)>;

    [[nodiscard]] float height() const { return loaded_.renderAssets().restBounds.size().y; }

    /// Places the instances on a square grid, one character's height apart, at random phases.
    Result<> arrange(int side, CrowdSettings settings, bool shadows) {

        Scene scene = loaded_.scene();
        settings.shown = true;
        settings.count = side * side;
        settings.spacing = std::max(height() / loaded_.renderAssets().restBounds.longestSide(), 0.1f);
        settings.crossover = scene.crowd.crossover;
        scene.crowd = settings;
        scene.shadows = shadows;
        RK_TRY(built, LoadedScene::build(scene, &loaded_));
        loaded_ = built;
        return {};
    }

    /// Returns a camera four character heights above a corner, looking 15 degrees down along the diagonal.
    [[nodiscard]] Camera lowCamera(int side) const {
        const float pitch = glm::radians(15.0f);
        const float corner = height() * static_cast<float>(side - 1) / 2;
        Camera camera{.distance = 4 * height() / std::sin(pitch),
                      .yaw = glm::radians(45.0f),
                      .pitch = pitch,
                      .fieldOfView = fieldOfView};
        camera.target = glm::vec3(corner, 4 * height(), corner) - camera.eye();
        return camera;
    }

    /// Returns a camera that looks 45 degrees down, from the nearest point that has the whole grid in view.
    [[nodiscard]] Camera framingCamera(int side) const {
        const float half = height() * static_cast<float>(side) / 2;
        const Box grid{{-half, 0, -half}, {half, height(), half}};
        std::array<glm::vec3, 8> corners;
        for (int i = 0; i < 8; ++i) {
            corners[i] = grid.corner(i);
        }
        Camera camera{.yaw = 0, .pitch = glm::radians(45.0f), .fieldOfView = fieldOfView};
        camera.frame(corners, float{size.x} / size.y, 1);
        return camera;
    }

    [[nodiscard]] Frame frameAt(const Camera& camera, double time) const {
        return makeFrame(loaded_, {time, camera, size});
    }

    /// Times whole frames in seconds, from the scene to the device's last pixel, each at another time of the
    /// clip.
    Result<std::vector<double>> time(const std::vector<Change>& changes, const Camera& camera, int rounds) {
        Result<> drawn;
        std::vector<double> onHost;
        std::vector<std::function<void()>> jobs;
        jobs.reserve(changes.size());
        for (const Change& change : changes) {
            jobs.emplace_back([&, round = 0]() mutable {
                const Stopwatch clock;
                Frame frame = frameAt(camera, (rounds - round++) / 60.0);
                change(frame);
                drawn = drawn.and_then([&] { return device_.drawAndWait(frame); });
                onHost.push_back(clock.seconds() - device_.status().deviceSeconds);
            });
        }
        std::vector<double> seconds = medianSeconds(rounds, jobs);
        RK_CHECK(drawn);
        std::ranges::sort(onHost);
        hostSeconds_ = onHost[onHost.size() / 2];
        return seconds;
    }

    /// Times a large crowd as it is, with no culling but by the frustum, and with smooth edges.
    Result<> timeLarge(const std::string& name, const Camera& camera) {
        const Change unculled = [](Frame& frame) { frame.crowd().culls = false; };
        RK_TRY(smooth, time({[](Frame& frame) { frame.samples = 4; }}, camera, 11));
        RK_TRY(whole, time({unculled}, camera, 11));
        RK_TRY(seconds, time({[](Frame&) {}}, camera, 31));
        add(name + "_ms", 1000 * seconds[0]);
        add(name + "_cpu_ms", 1000 * hostSeconds_);
        add(name + "_unculled_ms", 1000 * whole[0]);
        add(name + "_four_samples_ms", 1000 * smooth[0]);
        Frame frame = frameAt(camera, 0);
        RK_CHECK(record(name, frame));
        unculled(frame);
        RK_TRY(picture, device_.render(frame));
        return encodePng(picture) == pictures_[pictureName(name)] ? Result<>()
                                                                  : fail("culling changed the picture of {}", name);
    }
    /// Saves the picture of the last frame that was timed, and notes what it drew.
    Result<> record(const std::string& name, const Frame& frame) {
        RK_TRY(picture, device_.render(frame));
        const CrowdStatistics counts = *device_.status().crowd;
        crossover_ = counts.crossover;
        add(name + "_visible", static_cast<double>(counts.visible()));
        add(name + "_triangles", static_cast<double>(counts.triangles));
        add(name + "_in_compute", static_cast<double>(counts.inCompute));
        for (int tier = 0; tier < tierCount; ++tier) {
            if (counts.tiers[tier] > 0) {
                add(formatted("{}_{}", name,
                              QString::fromStdString(tierName(tier)).toLower().remove(' ').toStdString()),
                    static_cast<double>(counts.tiers[tier]));
            }
        }
        save(name, picture);
        return {};
    }

    void save(const std::string& name, const QImage& picture) { pictures_[pictureName(name)] = encodePng(picture); }

    /// Checks that our picture agrees with the CPU reference, and that the plain draw covers the same pixels.
    Result<> checkAlike(const Frame& frame, const QImage& plain) {
        RK_TRY(onCpu, ReferenceRenderer().capture(frame));
        RK_TRY(ours, device_.capture(frame));
        std::int64_t differing = 0;
        for (std::size_t i = 0; i < ours.ids.size(); ++i) {
            differing += ours.ids[i].covered() != (plain.constBits()[4 * i + 3] != 0) ? 1 : 0;
        }
        const FrameVerdict verdict = judge({frame, std::move(onCpu), std::move(ours), nullptr}, {});
        if (verdict.firstFailure() != nullptr) {
            return fail("the picture that was timed is not the CPU's in {}: {}", frameStages[verdict.decisive().stage],
                        verdict.decisive().summary);
        }
        // The plain draw has half floats at even times, so its outlines differ a little.
        const double percent = 100 * static_cast<double>(differing) / static_cast<double>(verdict.covered);
        add("coverage_differing_percent", percent);
        return percent < 3 ? Result<>()
                           : fail("the plain draw differs from ours in {:.1f}% of the covered pixels", percent);
    }

    void add(const std::string& key, double value) { measured_.results.emplace_back(key, value); }

    LoadedScene loaded_;
    DeviceRenderer& device_;
    std::map<std::string, QByteArray> pictures_;
    Measurements measured_;
    float crossover_ = 0;
    double hostSeconds_ = 0; ///< The last timing's median seconds, less the wait for the device.
};

} // namespace

Result<Measurements> benchCrowd(const BenchOptions& options, Host& host) {
    RK_TRY(opened, loadSource(options.sources.empty() ? "sample:crowd" : options.sources[0], options));
    opened.scene.crowd.shown = false;
    if (options.clips.empty() && options.clipIndices.empty() &&
        std::ranges::contains(opened.asset.clipLabels, "Running_A")) {
        opened.scene.clip = "Running_A"; // The published figures were measured on this clip.
    }
    RK_TRY(loaded, LoadedScene::build(opened.scene, std::move(opened.asset)));
    const Path folder = toPath(options.output.empty() ? "." : options.output);
    const ListedOutput output(folder / "bench-crowd.json", "rigkiln-bench", "crowd",
                              writePolicy(options, loaded.inputs()));
    constexpr std::array views{"full_detail", "instanced", "million_low", "million_high", "ten_million_low"};
    RK_CHECK(output.claim({std::from_range, std::views::transform(views, pictureName)}));
    RK_TRY(renderer, host.openFirst(options.backends));
    auto* const device = dynamic_cast<DeviceRenderer*>(renderer);
    if (device == nullptr || !device->device().hasCompute() || !device->device().hasFloatTargets()) {
        return unavailable("this benchmark needs a graphics device with compute shaders and float targets");
    }
    CrowdBench bench(loaded, *device);
    RK_CHECK(bench.againstInstancing());
    if (!device->device().isSoftware()) {
        RK_CHECK(bench.million());
    }
    RK_CHECK(output.write({}, bench.pictures()));
    Measurements measured = bench.results();
    for (const std::string& name : std::views::keys(bench.pictures())) {
        measured.pictures.push_back(folder / name);
    }
    return measured;
}

} // namespace rigkiln
