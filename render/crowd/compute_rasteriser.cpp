#include "render/crowd/compute_rasteriser.h"

#include "core/base/maths.h"

#include <bit>
#include <cstring>

namespace rigkiln::gpu {

namespace {

constexpr std::size_t jobsInDispatch = 16;       ///< Mirrors shaders/raster_job.glsl.
constexpr std::size_t dispatchesOfCharacter = 3; ///< Its skinned instances, its meshes and its impostors.

// These two mirror shaders/fragments.glsl.
constexpr std::uint32_t binCount = 1021;
constexpr std::uint32_t binChunk = 32;

constexpr std::size_t groupWords = 1024; ///< The number of words that one group clears or copies.

/// A run of few meshlets is of near instances with large triangles, and would leave most of a device idle. Each of its
/// meshlets is then shared by two to the power of this many groups.
std::uint32_t splitBitsFor(std::uint32_t slots, bool maySplit) {
    constexpr std::uint32_t groupsToFillADevice = 16'384;
    return maySplit ? std::min(std::bit_width(groupsToFillADevice / 2 / slots), 3) : 0;
}

/// Each way of playing has a shader of its own, since code that it does not need would take up registers.
const char* rasterShader(const VatDescriptor& descriptor, int tier, bool prefersPalette) {
    if (tier == skinnedTier) {
        return "raster_skinned.comp";
    }
    if (tier == impostorTier) {
        return "raster_impostors.comp";
    }
    if (!descriptor.traits().isPacked) {
        return "raster.comp";
    }
    return prefersPalette && ClipAtlas::fitsPalette(descriptor) ? "raster_palette.comp" : "raster_compact.comp";
}

} // namespace

/// A run of instances of one class. Mirrors Job in shaders/raster_job.glsl.
struct ComputeRasteriser::Job {
    std::uint32_t firstSlot;
    std::uint32_t slotCount;
    std::uint32_t listAt;
    std::uint32_t instanceCount;
    Meshlets::Range meshlets;
    std::uint32_t impostors;
    std::uint32_t findsIds;
    glm::vec3 centre; ///< That of the character's box, or of its impostor.
    std::uint32_t cullsBacks;
    glm::vec3 extent; ///< Half the size of that box, or the impostor's extent.
    std::uint32_t binRoom;
    std::uint32_t cullsHidden;
    std::uint32_t splitBits;
    std::uint32_t isReversed;
    std::uint32_t firstGroup = ~0U;
};

/// Jobs that share a kernel.
struct ComputeRasteriser::Dispatch {
    std::pair<std::string, int> kernel; ///< The shader's name, and any impostor's mesh.
    std::vector<Job> jobs;
    std::uint32_t groups = 0;
};

ComputeRasteriser::ComputeRasteriser(Device& device, const Subject& subject, Output output, const Framebuffer& drawn)
    : model_(subject.model), crowd_(*subject.crowd), output_(output), viewKind_(subject.viewKind),
      shared_(subject.bindings), target_(drawn.target()), prefersPalette_(device.rhi().backend() != QRhi::OpenGLES2),
      splitsMeshlets_(!device.isSoftware()), jobBytes_(device.rhi().ubufAligned(jobsInDispatch * sizeof(Job))),
      jobs_(device.uniformBuffer(2 * dispatchesOfCharacter * crowd_.crowdAssets().characters.size() * jobBytes_)),
      visibility_(device.buffer(QRhiBuffer::StorageBuffer, 0)),
      depths_(device.image(QRhiTexture::R32F, {1, 1}, device.writable())),
      fragments_(device.buffer(QRhiBuffer::StorageBuffer, 0)),
      lastPlaces_(device.buffer(QRhiBuffer::StorageBuffer, wordBytes * groupWords)),
      lastPlacesCopy_(device.buffer(QRhiBuffer::StorageBuffer, wordBytes * groupWords)) {
    const Meshlets& meshlets = crowd_.meshlets();
    rasterBindings_ = joined(
        crowd_.bindings(Binding::ComputeStage),
        {shared_[0],
         Binding::uniformBufferWithDynamicOffset(1, Binding::ComputeStage, jobs_.get(), jobsInDispatch * sizeof(Job)),
         reads(2, meshlets.points), reads(3, meshlets.triangles), reads(4, crowd_.lists().list()),
         writes(5, visibility_), writes(6, fragments_), writes(9, lastPlaces_)});

    clearBins_ = {device, "raster_clear.comp", std::array{writes(0, lastPlaces_)}};
    copyBins_ = {
        device, "copy.comp",
        std::array{reads(0, lastPlaces_), Binding::bufferStore(1, Binding::ComputeStage, lastPlacesCopy_.get())}};
    findIds_ = {device, "raster_ids.comp",
                std::array{shared_[0], writes(5, visibility_), writes(6, fragments_), writes(9, lastPlaces_)}};
    copyDepths_ = {device, "raster_depth.comp", std::array{shared_[0], writes(1, depths_), writes(2, visibility_)}};

    const std::vector hardware{shared_[0], writes(2, visibility_), fetches(device, 3, drawn.depth())};
    beginEmpty_ = {device, "raster_clear.comp", std::array{writes(0, visibility_)}};
    if (output == Output::Shadow) {
        beginFromHardware_ = {device, "raster_begin_depth.comp", hardware};
        return;
    }
    runs_ = device.buffer(QRhiBuffer::StorageBuffer,
                          crowd_.crowdAssets().characters.size() * tierCount * 2 * sizeof(glm::uvec4));
    materials_ = device.buffer(QRhiBuffer::StorageBuffer, model_.meshes().size() * sizeof(MaterialUniforms));
    if (output == Output::Capture) {
        results_ = device.images(QRhiTexture::RGBA32F, {1, 1}, 4, device.writable());
    } else {
        results_ = device.image(QRhiTexture::RGBA8, {1, 1}, device.writable());
        beginFromHardware_ = {device, "raster_begin.comp",
                              joined(hardware, {writes(1, results_), fetches(device, 4, drawn.colour())})};
    }
}

ComputeRasteriser::~ComputeRasteriser() = default;

void ComputeRasteriser::addJob(Batch& batch, const std::pair<std::string, int>& kernel, Job job) {
    if (batch.empty() || batch.back().kernel != kernel || batch.back().jobs.size() == jobsInDispatch) {
        batch.push_back({kernel});
    }
    job.firstGroup = std::exchange(batch.back().groups, batch.back().groups + (job.slotCount << job.splitBits));
    batch.back().jobs.push_back(job);
}

std::vector<ComputeRasteriser::Batch> ComputeRasteriser::planBatches(const Frame& frame, std::uint32_t maxSlots) const {
    std::vector<Batch> batches;
    std::uint32_t used = 0;
    // The sun sees nearly every instance, and so does an eye above them all: the top of each one's box is in plain
    // view.
    const bool mayBeHidden =
        frame.crowd().culls && output_ != Output::Shadow &&
        frame.view.eye.y < frame.crowd().crowd.bounds(crowd_.crowdAssets().boxes(&CrowdCharacter::bounds)).max.y;
    const std::uint32_t cullsBacks = output_ == Output::Shadow ? 0U : 1U;
    // A lattice's rows go along +Z.
    const std::uint32_t isReversed = glm::transpose(toClipOf(frame, viewKind_))[2].z < 0 ? 1U : 0U;
    for (int number = 0; number < DrawClass::count(crowd_.crowdAssets()); ++number) {
        const DrawClass own = DrawClass::numbered(number, crowd_.crowdAssets());
        const Meshlets::Range meshlets = crowd_.meshlets().ranges[own.character][own.tier];
        if (!own.inCompute || own.viewKind != viewKind_ || meshlets.count == 0) {
            continue;
        }
        const CrowdCharacter& character = *crowd_.crowdAssets().characters[own.character];
        const bool isImpostor = own.tier == impostorTier;
        const std::uint32_t copies = isImpostor ? Meshlets::impostorsEach : 1;
        // Only a sound bake is sure to keep within its box.
        const bool cullsHidden = mayBeHidden && own.tier != skinnedTier && character.damages.empty() &&
                                 !character.vat->descriptor.contents.hasLooks();
        Job job{.meshlets = meshlets,
                .impostors = isImpostor ? 1U : 0U,
                .centre = isImpostor ? character.impostor->centre : character.bounds.centre(),
                .cullsBacks = cullsBacks,
                .extent = isImpostor ? glm::vec3(character.impostor->extent, 0)
                                     : character.bounds.size() / 2.0f +
                                           (0.02f + CrowdProxy::maxGrowth) * character.bounds.diagonal(),
                .cullsHidden = cullsHidden ? 1U : 0U,
                .isReversed = isReversed};
        const std::pair<std::string, int> kernel(
            rasterShader(character.vat->descriptor, own.tier, prefersPalette_),
            isImpostor ? crowd_.crowdAssets().firstMeshes[own.character] + character.impostorLod.parts[0].mesh : -1);
        // What does not fit goes to a further batch. An instance is never split, so one alone may exceed the limit.
        for (auto [first, left] = crowd_.lists().ranges()[number]; left > 0;) {
            if (batches.empty() || used + meshlets.count > maxSlots) {
                batches.emplace_back();
                used = 0;
            }
            const std::uint32_t taken = std::min(left, std::max((maxSlots - used) / meshlets.count, 1U) * copies);
            const std::uint32_t slots = divideUp(taken, copies) * meshlets.count;
            std::tie(job.firstSlot, job.slotCount, job.listAt, job.instanceCount) =
                std::tuple(used, slots, first, taken);
            job.splitBits = splitBitsFor(slots, splitsMeshlets_ && !isImpostor);
            addJob(batches.back(), kernel, job);
            used += slots;
            first += taken;
            left -= taken;
        }
    }
    return batches;
}

void ComputeRasteriser::setJobs(Device& device, const Batch& batch, std::uint32_t binRoom) {
    if (batch.empty()) {
        return;
    }
    // Each dispatch is there twice: to find depths, and to find ids.
    QByteArray bytes(static_cast<qsizetype>(2 * batch.size() * jobBytes_), 0);
    std::vector<glm::uvec4> runs;
    for (std::size_t at = 0; const Dispatch& dispatch : batch) {
        if (const auto& [shader, impostorMesh] = dispatch.kernel; !rasters_.contains(dispatch.kernel)) {
            std::vector<Binding> bindings = rasterBindings_;
            if (impostorMesh >= 0) {
                bindings.push_back(model_.normalMapBinding(impostorMesh, 20, Binding::ComputeStage));
            }
            rasters_[dispatch.kernel] = Kernel(device, shader, bindings);
        }
        for (const bool findsIds : {false, true}) {
            std::array<Job, jobsInDispatch> jobs{};
            for (auto [sent, planned] : std::views::zip(jobs, dispatch.jobs)) {
                sent = planned;
                sent.findsIds = findsIds ? 1 : 0;
                sent.binRoom = findsIds ? 0 : binRoom;
            }
            std::memcpy(bytes.data() + std::exchange(at, at + jobBytes_), jobs.data(), sizeof(jobs));
        }
        for (const Job& job : dispatch.jobs) {
            runs.insert(runs.end(), {{job.firstSlot, job.slotCount, job.listAt, job.instanceCount},
                                     {job.meshlets.first, job.meshlets.count, job.impostors, 0}});
        }
    }
    runs[1].w = static_cast<std::uint32_t>(runs.size() / 2);
    device.updates().updateDynamicBuffer(jobs_.get(), 0, bytes);
    if (runs_) {
        device.upload<glm::uvec4>(*runs_, runs);
    }
}

void ComputeRasteriser::recordRaster(QRhiCommandBuffer& commands, const Batch& batch, bool findsIds) const {
    for (quint32 i = 0; i < batch.size(); ++i) {
        rasters_.at(batch[i].kernel)
            .dispatch(commands, Kernel::folded(batch[i].groups), (2 * i + (findsIds ? 1 : 0)) * jobBytes_);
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
    std::vector<MaterialUniforms> materials;
    for (int mesh = 0; mesh < std::ssize(frame.rig->meshes); ++mesh) {
        materials.emplace_back(materialUniforms(frame, mesh)).firstVertex = meshlets.firstVertices[mesh];
    }
    if (materials != uploadedMaterials_) {
        uploadedMaterials_ = std::move(materials);
        device.upload<MaterialUniforms>(*materials_, uploadedMaterials_);
    }
}

std::uint32_t ComputeRasteriser::makeRoom(Device& device, glm::ivec2 size) {
    const std::size_t pixels = static_cast<std::size_t>(size.x) * size.y;
    clears_ = Kernel::folded(divideUp(results_ ? 2 * pixels : pixels, groupWords));
    device.makeRoom(*visibility_, groupWords * wordBytes * clears_.x * clears_.y);
    device.resize(*depths_, size);
    if (!results_) {
        return 0;
    }
    device.resize(*results_, size, results_->arraySize());
    // Three fragments a pixel is what some ten layers leave when they come in no order.
    const std::size_t room = std::min({3 * pixels, device.maxFragments(), device.largestStorage() / (3 * wordBytes)}) /
                             binCount / binChunk * binChunk;
    device.makeRoom(*fragments_, wordBytes * binCount * 3 * room);
    return static_cast<std::uint32_t>(room);
}

void ComputeRasteriser::recordDepths(QRhiCommandBuffer& commands, const Batch& batch, bool startsEmpty) const {
    const glm::uvec2 groups = divideUp(size_, glm::ivec2(32, 4));
    commands.beginComputePass();
    if (&batch == &batches_.front()) {
        if (startsEmpty) {
            beginEmpty_.dispatch(commands, clears_);
        } else {
            beginFromHardware_.dispatch(commands, groups);
        }
        clearBins_.dispatch(commands, {1, 1});
    }
    recordRaster(commands, batch, false);
    if (&batch == &batches_.back()) {
        copyDepths_.dispatch(commands, groups);
    }
    commands.endComputePass();
}

void ComputeRasteriser::recordShading(QRhiCommandBuffer& commands, const Batch& batch) const {
    commands.beginComputePass();
    if (keptFragments_) {
        findIds_.dispatch(commands, {binCount, 1});
    } else {
        recordRaster(commands, batch, true);
    }
    for (const auto& [job, shader] : shaders_) {
        shader.dispatch(commands, divideUp(size_, glm::ivec2(32)));
    }
    commands.endComputePass();
}

int ComputeRasteriser::begin(Device& device, const Frame& frame, const Recording& before, const Recording& drawLarge) {
    batches_ = planBatches(frame, device.meshletsPerBatch());
    const auto batchCount = static_cast<int>(batches_.size());
    batches_.resize(std::max(batchCount, 1)); // With nothing to add, the hardware's picture is still copied.
    size_ = {target_.target->pixelSize().width(), target_.target->pixelSize().height()};
    const std::uint32_t room = makeRoom(device, size_);
    const std::uint32_t binRoom = batchCount == 1 ? room : 0;
    const auto findDepths = [&](const Batch& batch) -> Recording {
        return [this, before, drawLarge, &batch](QRhiCommandBuffer& commands) {
            for (const Recording& first : {before, drawLarge}) {
                if (first && &batch == &batches_.front()) {
                    first(commands);
                }
            }
            recordDepths(commands, batch, !drawLarge);
        };
    };
    // Each step is submitted when the next one needs its buffers, and the last is left for `finish`. That batches go
    // one by one also keeps a huge crowd from tripping the system's watchdog.
    lastStep_ = {};
    const auto step = [&](const Batch& batch, Recording next) {
        if (lastStep_) {
            device.run(lastStep_);
        }
        setJobs(device, batch, binRoom);
        lastStep_ = std::move(next);
    };

    // No pixel's winner is known until every batch has had its say on depth.
    for (const Batch& batch : batches_) {
        step(batch, findDepths(batch));
    }
    keptFragments_ = false;
    if (binRoom > 0) {
        const QByteArray places = device.read(*lastPlacesCopy_, wordBytes * binCount, [&](QRhiCommandBuffer& commands) {
            std::exchange(lastStep_, {})(commands);
            copyBins_.record(commands, 1);
        });
        keptFragments_ = std::cmp_less(
            std::ranges::max(std::span(reinterpret_cast<const std::int32_t*>(places.constData()), binCount)), binRoom);
    }
    if (results_ && batchCount > 0) {
        prepareShading(device, frame);
        for (const Batch& batch : batches_) {
            step(batch, [this, &batch](QRhiCommandBuffer& commands) { recordShading(commands, batch); });
        }
    }
    return batchCount;
}

} // namespace rigkiln::gpu
