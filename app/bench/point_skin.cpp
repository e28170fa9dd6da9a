#include "app/bench/benchmarks.h"
#include "core/assets/rig/skinning.h"
#include "core/base/reject.h"
#include "render/device/read_back.h"
#include "render/model/pose_pass.h"
#include "render/renderer/device_renderer.h"

namespace rigkiln {
namespace {

using namespace gpu;

constexpr int pointSkinJoints = 64;
/// The bytes moved for a vertex, all as floats: four joints, weights and points and a normal are read, and a
/// position and a normal are written.
constexpr double bytesPerVertex = 116;

/// A compute copy that reads and writes about `bytes` in all.
class Copy {
public:
    Copy(Device& device, double bytes)
        : groups_(static_cast<int>(bytes / (2 * groupBytes))),
          source_(device.buffer(QRhiBuffer::StorageBuffer, groups_ * groupBytes)),
          target_(device.buffer(QRhiBuffer::StorageBuffer, groups_ * groupBytes)),
          kernel_(device, "copy.comp",
                  std::array{reads(0, source_), Binding::bufferStore(1, Binding::ComputeStage, target_.get())}) {
        // The values vary, in case the device compresses memory.
        std::vector<float> values(groups_ * groupBytes / sizeof(float));
        std::ranges::generate(values, [next = 0.0]() mutable { return static_cast<float>(next += 0.37); });
        device.upload<float>(*source_, values);
    }

    [[nodiscard]] double bytes() const { return 2.0 * groups_ * groupBytes; }
    [[nodiscard]] QRhiBuffer* target() const { return target_.get(); }

    void record(QRhiCommandBuffer& commands) const { kernel_.dispatch(commands, {groups_, 1}); }

private:
    static constexpr std::size_t groupBytes = vertexGroupSize * sizeof(glm::vec4);
    int groups_;
    Buffer source_;
    Buffer target_;
    Kernel kernel_;
};

/// Some drivers return before the work is done, so each timing ends by reading a little of its result.
void runAndWait(Device& device, int repeats, QRhiBuffer* result,
                const std::function<void(QRhiCommandBuffer&)>& record) {
    device.compute([&](QRhiCommandBuffer& commands) {
        for (int i = 0; i < repeats; ++i) {
            record(commands);
        }
    });
    std::ignore = device.read(*result, sizeof(float));
}

void checkPose(Device& device, const MeshStreams& streams, const Mesh& mesh, const MeshPose& pose) {
    const PosedMesh actual =
        readVertices(device, streams.stream(Stream::Positions), streams.stream(Stream::Normals), mesh.vertexCount());
    const auto near = [](glm::vec3 a, glm::vec3 b) { return glm::distance(a, b) < 1e-4f; };
    const PosedMesh expected = deformMesh(mesh, pose);
    if (!std::ranges::equal(actual.positions, expected.positions, near) ||
        !std::ranges::equal(actual.normals, expected.normals, near)) {
        reject("the pose that was timed is wrong");
    }
}

Measurements measure(Device& device) {
    const bool software = device.isSoftware();
    const int vertices = software ? 250'000 : 4'000'000;
    const int repeats = software ? 3 : 200;
    const Mesh mesh = orReject(toPointSkin(scatteredSkin(vertices, pointSkinJoints)));
    UploadQueue uploads;
    const MeshStreams streams(device, uploads, mesh);
    PosePass pass(device, uploads, mesh, streams);
    uploads.finish(device);
    const Copy copy(device, bytesPerVertex * vertices);
    QRhiBuffer* positions = streams.stream(Stream::Positions);

    unsigned seed = 0;
    const auto posing = [&](QRhiCommandBuffer& commands) { pass.record(commands); };
    pass.update(device, scatteredPose(pointSkinJoints, seed));
    const std::vector<double> seconds =
        medianSeconds(7, std::array<std::function<void()>, 2>{[&] {
                                                                  runAndWait(device, repeats, copy.target(),
                                                                             [&](QRhiCommandBuffer& commands) {
                                                                                 copy.record(commands);
                                                                             });
                                                              },
                                                              [&] { runAndWait(device, repeats, positions, posing); }});
    checkPose(device, streams, mesh, scatteredPose(pointSkinJoints, seed));

    // This times a whole frame as the calling thread sees it, the wait for the device included.
    const int created = device.tally().created;
    const std::vector<double> frames =
        medianSeconds(7, std::array<std::function<void()>, 2>{
                             [&] {
                                 pass.update(device, scatteredPose(pointSkinJoints, ++seed));
                                 runAndWait(device, 1, positions, posing);
                             },
                             [&] {
                                 const PosedMesh posed = deformMesh(mesh, scatteredPose(pointSkinJoints, ++seed));
                                 orReject(streams.rewrite(device, Stream::Positions, posed.positions));
                                 orReject(streams.rewrite(device, Stream::Normals, posed.normals));
                                 runAndWait(device, 0, positions, posing);
                             }});
    const double poseRate = bytesPerVertex * vertices * repeats / seconds[1];
    const double copyRate = copy.bytes() * repeats / seconds[0];
    return {device.name(),
            {{"vertices", vertices},
             {"pose_ms", 1000 * seconds[1] / repeats},
             {"pose_gigabytes_per_second", poseRate / 1e9},
             {"copy_gigabytes_per_second", copyRate / 1e9},
             {"pose_vs_copy", poseRate / copyRate},
             {"main_thread_ms", 1000 * frames[0]},
             {"main_thread_ms_posing_on_cpu", 1000 * frames[1]},
             {"resources_created_in_steady_frames", device.tally().created - created}}};
}

} // namespace

Result<Measurements> benchPointSkin(const BenchOptions& options, Host& host) {
    RK_TRY(renderer, host.openFirst(options.backends));
    const auto* onDevice = dynamic_cast<DeviceRenderer*>(renderer);
    if (onDevice == nullptr || !onDevice->device().hasCompute()) {
        return unavailable("this benchmark needs a graphics device with compute shaders");
    }
    return guardedOnDevice(onDevice->device(), [&] { return measure(onDevice->device()); });
}

} // namespace rigkiln
