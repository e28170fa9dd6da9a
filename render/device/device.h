#pragma once

#include "core/base/platform.h"
#include "core/playback/frame/renderer.h"
#include "render/device/options.h"

#include <rhi/qrhi.h>

#include <map>

namespace rigkiln::gpu {

using Buffer = std::unique_ptr<QRhiBuffer>;
using Image = std::unique_ptr<QRhiTexture>;
using Bindings = std::unique_ptr<QRhiShaderResourceBindings>;
using GraphicsPipeline = std::unique_ptr<QRhiGraphicsPipeline>;
using Binding = QRhiShaderResourceBinding;

using Recording = std::function<void(QRhiCommandBuffer&)>;

[[nodiscard]] inline std::vector<Binding> joined(std::vector<Binding> first, const std::vector<Binding>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

inline constexpr std::size_t wordBytes = sizeof(std::uint32_t); ///< The size of a shader's `uint`.

inline constexpr auto graphicsStages = Binding::VertexStage | Binding::FragmentStage;

/// Where a pass draws.
struct RenderTarget {
    std::unique_ptr<QRhiRenderPassDescriptor> pass;
    std::unique_ptr<QRhiTextureRenderTarget> target;
};

/// A QRhi, with every creation checked and counted: a pipeline that failed would draw nothing, very fast.
/// A failure is a rejection (see core/base/reject.h), which `guardedOnDevice` turns into an error.
class Device {
public:
    Device(std::shared_ptr<QRhi> rhi, DeviceOptions options);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] QRhi& rhi() const { return *rhi_; }
    [[nodiscard]] std::string name() const { return rhi_->driverInfo().deviceName.toStdString(); }
    [[nodiscard]] bool isSoftware() const {
        return rhi_->driverInfo().deviceType == QRhiDriverInfo::CpuDevice || name().contains("llvmpipe");
    }
    [[nodiscard]] bool hasCompute() const { return compute_; }
    [[nodiscard]] bool hasFloatTargets() const { return floatTargets_; }
    [[nodiscard]] std::optional<Fault> fault() const { return options_.fault; }
    [[nodiscard]] std::uint32_t meshletsPerBatch() const { return options_.meshletsPerBatch; }
    [[nodiscard]] std::size_t maxFragments() const { return options_.maxFragments; }
    /// The size of the largest storage buffer, in bytes; a shader would silently read nothing past it. QRhi does
    /// not tell, and Mesa's software drivers stop at the least that Vulkan allows.
    [[nodiscard]] std::size_t largestStorage() const { return isSoftware() ? 1U << 27 : (1U << 31) - 1; }
    /// The flag for a texture that compute writes, if there is compute.
    [[nodiscard]] QRhiTexture::Flags writable() const {
        return compute_ ? QRhiTexture::UsedWithLoadStore : QRhiTexture::Flags();
    }

    /// Counts of what the device has done so far.
    struct Tally {
        int created = 0;          ///< The buffers, textures, binding sets, pipelines and targets made.
        std::size_t uploaded = 0; ///< The bytes sent by `upload`.
        double waited = 0;        ///< The seconds spent waiting for submitted work.
    };
    [[nodiscard]] const Tally& tally() const { return tally_; }

    /// Returns the matrix from a clip space with y up and depth from 0 to 1 to the device's. It puts the
    /// picture's top in row 0 on every API, so that fill rule, sample places, texture lookups and read-backs are
    /// the same on all.
    [[nodiscard]] glm::mat4 clipCorrection() const;

    /// Creates a resource that has been set up. `what` names it in the error.
    template <class Resource>
    [[nodiscard]] std::unique_ptr<Resource> create(Resource* resource, std::string_view what) {
        std::unique_ptr<Resource> owned(resource);
        recreate(*owned, what);
        return owned;
    }

    template <class Resource>
    void recreate(Resource& resource, std::string_view what) {
        if constexpr (std::is_same_v<Resource, QRhiGraphicsPipeline>) {
            checkVertexInputs(resource, what);
        }
        count(resource.create(), what);
    }

    /// Creates a buffer. Storage use is left out on a device without compute.
    [[nodiscard]] Buffer buffer(QRhiBuffer::UsageFlags usage, std::size_t bytes);
    template <class T>
    [[nodiscard]] Buffer filled(QRhiBuffer::UsageFlags usage, std::span<const T> values) {
        Buffer made = buffer(usage, values.size_bytes());
        upload(*made, values);
        return made;
    }
    [[nodiscard]] Buffer uniformBuffer(std::size_t bytes);
    [[nodiscard]] Image image(QRhiTexture::Format format, glm::ivec2 size, QRhiTexture::Flags flags = {},
                              int samples = 1);
    /// Creates a texture array.
    [[nodiscard]] Image images(QRhiTexture::Format format, glm::ivec2 size, int layers, QRhiTexture::Flags flags = {});
    // These keep the object, and so the binding sets that refer to it, but not its contents.
    void makeRoom(QRhiBuffer& buffer, std::size_t bytes);
    void resize(QRhiTexture& texture, glm::ivec2 size, int layers = 0);

    [[nodiscard]] Bindings bindings(std::span<const Binding> list);
    [[nodiscard]] RenderTarget renderTarget(const QRhiTextureRenderTargetDescription& description);
    [[nodiscard]] QRhiSampler* sampler(QRhiSampler::Filter magnify, QRhiSampler::Filter minify,
                                       QRhiSampler::Filter mipmap, Wrap u = Wrap::Clamp, Wrap v = Wrap::Clamp);

    /// A pipeline with its shaders, layout and target set, to be adjusted and handed to `create`.
    [[nodiscard]] QRhiGraphicsPipeline* newPipeline(const std::string& vertexShader, const std::string& fragmentShader,
                                                    QRhiShaderResourceBindings* layout, const RenderTarget& target);
    /// The same for any pass of one colour and one sample, such as a window's.
    [[nodiscard]] QRhiGraphicsPipeline* newPipeline(const std::string& vertexShader, const std::string& fragmentShader,
                                                    QRhiShaderResourceBindings* layout, QRhiRenderPassDescriptor& pass);
    /// Returns a shader's compute pipeline, which is made once, with the layout of the first bindings given.
    [[nodiscard]] QRhiComputePipeline* computePipeline(const std::string& shader,
                                                       const QRhiShaderResourceBindings& bindings);

    /// Uploads and read-backs gather here until `flush`, or the start or end of `run`.
    [[nodiscard]] QRhiResourceUpdateBatch& updates();
    void flush(QRhiCommandBuffer& commands);

    template <class T>
    void upload(QRhiBuffer& buffer, std::span<const T> values, std::size_t first = 0) {
        tally_.uploaded += values.size_bytes();
        if (!values.empty()) {
            updates().uploadStaticBuffer(&buffer, static_cast<quint32>(first * sizeof(T)),
                                         static_cast<quint32>(values.size_bytes()), values.data());
        }
    }

    /// Uploads all of one layer, from texels whose rows are packed.
    void uploadLayer(QRhiTexture& texture, int layer, const QByteArray& texels);

    template <class Block>
    void setUniforms(QRhiBuffer& buffer, const Block& block) {
        updates().updateDynamicBuffer(&buffer, 0, sizeof(Block), &block);
    }

    /// Records commands and submits them; any read-back is done when it returns. `record` must not reject.
    void run(const Recording& record);

    /// Returns once all that has been submitted is done. `run` does not wait for work that reads nothing back.
    void wait();
    /// Does what `run` does, within one compute pass.
    void compute(const Recording& record);

    /// The first `bytes` of a buffer, once all work so far, and any that `record` adds, is done.
    [[nodiscard]] QByteArray read(QRhiBuffer& buffer, std::size_t bytes, const Recording& record = {});

    /// Forgets the gathered updates, whose resources may be gone after a failure.
    void dropUpdates();

private:
    void checkSize(QRhiBuffer::UsageFlags usage, std::size_t bytes);
    void checkSize(glm::ivec2 size);
    static void checkVertexInputs(const QRhiGraphicsPipeline& pipeline, std::string_view what);
    void count(bool succeeded, std::string_view what);

    std::shared_ptr<QRhi> rhi_;
    DeviceOptions options_;
    bool compute_;
    bool floatTargets_;

    Tally tally_;
    QRhiResourceUpdateBatch* updates_ = nullptr;
    std::map<std::array<int, 5>, std::unique_ptr<QRhiSampler>> samplers_;
    std::map<std::string, std::pair<Bindings, std::unique_ptr<QRhiComputePipeline>>> kernels_;
};

/// Runs `work`, and turns a device's failure into an error.
template <class Work>
[[nodiscard]] auto guardedOnDevice(Device& device, Work&& work) -> Result<decltype(work())> try {
    const AutoreleasePool pool;
    return std::forward<Work>(work)();
} catch (const std::bad_alloc&) {
    device.dropUpdates();
    return fail("{}: there is not enough memory to draw this; use a smaller picture, or fewer clips or instances",
                device.name());
} catch (const std::exception& failure) {
    device.dropUpdates();
    return unavailable(formatted("{}: {}", device.name(), failure.what()));
}

/// Says what is wrong with a vertex layout for the shader's inputs, or gives nothing. Metal aborts on a binding that no
/// attribute uses, where the other APIs ignore it, so every pipeline is held to this on every API.
[[nodiscard]] std::string findVertexInputFault(const QRhiVertexInputLayout& layout, const QShader& vertexShader);

/// Sets the viewport to all of `target`. Call it after setting a pipeline.
void useWholeTarget(QRhiCommandBuffer& commands, const RenderTarget& target);

} // namespace rigkiln::gpu
