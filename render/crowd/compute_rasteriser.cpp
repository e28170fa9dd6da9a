#include "render/crowd/compute_rasteriser.h"

#include "core/base/maths.h"
#include "render/uniforms.h"

namespace rigkiln::gpu {

namespace {

/// A batch has a run for each class at most, and each run a job for both passes.
constexpr std::size_t mostRuns = std::size_t{CrowdSettings::mostCharacters} * tierCount;

struct alignas(16) PaddedMaterial {
    MaterialUniforms fields;
};

} // namespace

/// A run of instances of one class. Mirrors Job in shaders/raster.comp.
struct ComputeRasteriser::Job {
    std::uint32_t firstSlot;
    std::uint32_t slotCount;
    std::uint32_t listAt;
    std::uint32_t instanceCount;
    Meshlets::Range meshlets;
    std::uint32_t dots;
    std::uint32_t findsIds;
    glm::vec2 dotCorner;
    std::uint32_t cullsBacks;
};

ComputeRasteriser::ComputeRasteriser(Device& device, const Model& model, const DeviceCrowd& crowd, Output output,
                                     const std::vector<Binding>& shared, const RenderTarget& target)
    : model_(model), crowd_(crowd), output_(output), shared_(shared), target_(target),
      jobBytes_(device.rhi().ubufAligned(sizeof(Job))), jobs_(device.uniformBuffer(2 * mostRuns * jobBytes_)),
      visibility_(device.buffer(QRhiBuffer::StorageBuffer, 0)),
      depths_(device.image(QRhiTexture::R32F, {1, 1}, device.writable())) {
    const Meshlets& meshlets = crowd.meshlets();
    clear_ = {device, "raster_clear.comp", std::array{writes(0, visibility_)}};
    raster_ = {
        device, "raster.comp",
        joined(crowd.bindings(Binding::ComputeStage),
               {shared[0], Binding::uniformBufferWithDynamicOffset(1, Binding::ComputeStage, jobs_.get(), sizeof(Job)),
                reads(2, meshlets.points), reads(3, meshlets.triangles), reads(4, crowd.lists().list()),
                writes(5, visibility_)})};
    copyDepths_ = {device, "raster_depth.comp", std::array{shared[0], writes(1, depths_), writes(2, visibility_)}};

    QRhiSampler* nearest = device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None);
    std::vector merged{Binding::sampledTexture(0, Binding::FragmentStage, depths_.get(), nearest)};
    if (output != Output::Shadow) {
        const bool capture = output == Output::Capture;
        results_ = device.images(capture ? QRhiTexture::RGBA32F : QRhiTexture::RGBA8, {1, 1}, capture ? 4 : 1,
                                 device.writable());
        merged.push_back(Binding::sampledTexture(1, Binding::FragmentStage, results_.get(), nearest));
        runs_ = device.buffer(QRhiBuffer::StorageBuffer, mostRuns * 2 * sizeof(glm::uvec4));
        materials_ = device.buffer(QRhiBuffer::StorageBuffer, model.meshes().size() * sizeof(PaddedMaterial));
    }
    constexpr Names<Output, 4> merges{
        {"merge_shadow.frag", "merge_colour.frag", "merge_colour.frag", "merge_capture.frag"}};
    merge_.emplace(device, std::string(merges[output]), merged, target, ScreenPass::Depth::Own);
}

std::vector<ComputeRasteriser::Batch> ComputeRasteriser::planBatches(std::uint32_t mostSlots) const {
    std::vector<Batch> batches;
    std::uint32_t used = 0;
    for (int number = 0; number < DrawClass::count(crowd_.cast()); ++number) {
        const DrawClass own = DrawClass::numbered(number, crowd_.cast());
        const Meshlets::Range meshlets = crowd_.meshlets().ranges[own.character][own.tier];
        if (!own.inCompute || (own.eye == Eye::Sun) != (output_ == Output::Shadow) || meshlets.count == 0) {
            continue;
        }
        const bool dots = own.tier == dotTier;
        const std::uint32_t copies = dots ? Meshlets::dotsEach : 1;
        const glm::vec2 corner = dots ? crowd_.cast().performers[own.character]->dot->mesh.uvs[3] : glm::vec2(0);
        // What does not fit goes to a further batch. An instance is never split, so one alone may exceed the limit.
        for (auto [first, left] = crowd_.lists().ranges()[number]; left > 0;) {
            if (batches.empty() || used + meshlets.count > mostSlots) {
                batches.emplace_back();
                used = 0;
            }
            const std::uint32_t taken = std::min(left, std::max((mostSlots - used) / meshlets.count, 1U) * copies);
            const std::uint32_t slots = divideUp(taken, copies) * meshlets.count;
            batches.back().push_back(
                {used, slots, first, taken, meshlets, dots ? 1U : 0U, 0, corner, output_ == Output::Shadow ? 0U : 1U});
            used += slots;
            first += taken;
            left -= taken;
        }
    }
    return batches;
}

void ComputeRasteriser::setJobs(Device& device, const Batch& batch) {
    QByteArray bytes(static_cast<qsizetype>(2 * batch.size() * jobBytes_), 0);
    std::vector<glm::uvec4> runs;
    for (std::size_t i = 0; i < 2 * batch.size(); ++i) {
        Job job = batch[i / 2];
        job.findsIds = i % 2;
        std::copy_n(reinterpret_cast<const char*>(&job), sizeof(job), bytes.data() + i * jobBytes_);
        runs.push_back(i % 2 == 0 ? glm::uvec4(job.firstSlot, job.slotCount, job.listAt, job.instanceCount)
                                  : glm::uvec4(job.meshlets.first, job.meshlets.count, job.dots, 0));
    }
    device.updates().updateDynamicBuffer(jobs_.get(), 0, bytes);
    if (runs_) {
        device.upload<glm::uvec4>(*runs_, runs);
    }
}

void ComputeRasteriser::recordRaster(QRhiCommandBuffer& commands, const Batch& batch, bool findsIds) const {
    for (quint32 i = 0; i < batch.size(); ++i) {
        raster_.dispatch(commands, Kernel::folded(batch[i].slotCount), (2 * i + (findsIds ? 1 : 0)) * jobBytes_);
    }
}

void ComputeRasteriser::prepareShading(Device& device, const Frame& frame) {
    const Meshlets& meshlets = crowd_.meshlets();
    constexpr Names<Output, 4> shaders{{"", "raster_surface.comp", "raster_motion.comp", "raster_capture.comp"}};
    for (const int mesh : std::span(meshlets.textureSets).subspan(shaders_.size())) {
        Buffer job = device.uniformBuffer(sizeof(glm::uvec4));
        device.setUniforms(*job, glm::uvec4(shaders_.size(), meshlets.verticesAt, 0, 0));
        const std::vector own{writes(1, results_),
                              uniforms(13, job),
                              reads(14, runs_),
                              reads(15, meshlets.sources),
                              reads(16, crowd_.lists().list()),
                              reads(17, materials_),
                              writes(18, visibility_)};
        shaders_.emplace_back(
            std::move(job), Kernel(device, std::string(shaders[output_]),
                                   joined(joined(own, shared_), model_.textureBindings(mesh, Binding::ComputeStage))));
    }
    if (frame.materials != uploadedMaterials_) {
        uploadedMaterials_ = frame.materials;
        std::vector<PaddedMaterial> materials;
        for (int mesh = 0; mesh < std::ssize(frame.rig->meshes); ++mesh) {
            materials.emplace_back(materialUniforms(frame, mesh)).fields.firstVertex = meshlets.firstVertices[mesh];
        }
        device.upload<PaddedMaterial>(*materials_, materials);
    }
}

int ComputeRasteriser::run(Device& device, const Frame& frame) {
    const std::vector<Batch> batches = planBatches(device.meshletsPerBatch());
    drew_ = !batches.empty();
    if (!drew_) {
        return 0;
    }
    const glm::ivec2 size(target_.target->pixelSize().width(), target_.target->pixelSize().height());
    constexpr std::size_t wordsPerClear = 1024; // Of one group.
    const glm::uvec2 clears =
        Kernel::folded(divideUp(std::size_t{results_ ? 2U : 1U} * size.x * size.y, wordsPerClear));
    device.makeRoom(*visibility_, wordsPerClear * sizeof(std::uint32_t) * clears.x * clears.y);
    device.resize(*depths_, size);
    if (results_) {
        device.resize(*results_, size, results_->arraySize());
        prepareShading(device, frame);
    }

    const auto findDepths = [&](QRhiCommandBuffer& commands, const Batch& batch) {
        if (&batch == &batches.front()) {
            clear_.dispatch(commands, clears);
        }
        recordRaster(commands, batch, false);
        if (&batch == &batches.back()) {
            copyDepths_.dispatch(commands, divideUp(size, glm::ivec2(32, 4)));
        }
    };
    const auto shade = [&](QRhiCommandBuffer& commands, const Batch& batch) {
        recordRaster(commands, batch, true);
        for (const auto& [job, shader] : shaders_) {
            shader.dispatch(commands, divideUp(size, glm::ivec2(8)));
        }
    };
    // No pixel's winner is known until every batch has had its say on depth. Each batch is submitted on its own, which
    // also keeps a huge crowd from tripping the system's watchdog.
    for (const Batch& batch : batches) {
        setJobs(device, batch);
        device.compute([&](QRhiCommandBuffer& commands) {
            findDepths(commands, batch);
            if (results_ && &batch == &batches.back()) {
                shade(commands, batch);
            }
        });
    }
    for (const Batch& batch : std::span(batches).first(results_ ? batches.size() - 1 : 0)) {
        setJobs(device, batch);
        device.compute([&](QRhiCommandBuffer& commands) { shade(commands, batch); });
    }
    return static_cast<int>(batches.size());
}

void ComputeRasteriser::merge(QRhiCommandBuffer& commands) const {
    if (drew_) {
        merge_->record(commands);
    }
}

} // namespace rigkiln::gpu
