#include "render/crowd/device_crowd.h"

#include "core/base/maths.h"
#include "render/device/read_back.h"
#include "render/model/uniforms.h"

namespace rigkiln::gpu {

DeviceCrowd::DeviceCrowd(Device& device, const Frame& frame)
    : crowdAssets_(frame.crowd().crowdAssets), rig_(frame.rig),
      sampler_(device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None)),
      atlas_(device, *crowdAssets_), live_(device), lists_(device, *crowdAssets_, atlas_) {
    listDraws(device);
}

void DeviceCrowd::listDraws(Device& device) {
    std::vector<std::uint32_t> indices;
    std::map<const LodPart*, std::uint32_t> firsts;
    for (int number = 0; number < DrawClass::count(*crowdAssets_); ++number) {
        const DrawClass own = DrawClass::numbered(number, *crowdAssets_);
        const CrowdCharacter& character = *crowdAssets_->characters[own.character];
        for (const LodPart& part :
             character.hasTier(own.tier) ? character.lod(own.tier).parts : std::span<const LodPart>()) {
            const auto [first, added] = firsts.try_emplace(&part, indices.size());
            if (added) {
                indices.insert(indices.end(), part.indices.begin(), part.indices.end());
            }
            if (const int mesh = crowdAssets_->firstMeshes[own.character] + part.mesh;
                !own.inCompute || !suitsCompute(*rig_, mesh, own.tier)) {
                draws_.emplace_back(mesh, number, first->second, part.indices.size());
            }
        }
    }
    indices_ = device.filled<std::uint32_t>(QRhiBuffer::IndexBuffer, indices);
}

void DeviceCrowd::update(Device& device, const Frame& frame) {
    statistics_ = statisticsOf(*crowdAssets_);
    // Colours that change with the frame are only in the hardware path's streams.
    const bool fits = std::size_t{8} * frame.size.x * frame.size.y <= device.largestStorage();
    statistics_.crossover = device.hasCompute() && fits && !frame.colours ? frame.crowd().crossover.value_or(0) : 0;
    if (statistics_.crossover > 0 && !meshlets_) {
        meshlets_.emplace(device, *crowdAssets_, *rig_);
    }
    live_.update(device, frame);
    lists_.update(device, frame, characterTables(frame.crowd(), atlas_, statistics_.crossover), live_);
    statistics_.instanceBytes = lists_.instanceBytes();
    for (int number = 0; number < DrawClass::countInView(*crowdAssets_); ++number) {
        const DrawClass own = DrawClass::numbered(number, *crowdAssets_);
        const std::uint32_t count = lists_.ranges()[number].count;
        statistics_.add(*crowdAssets_->characters[own.character], own.tier, count);
        statistics_.inCompute += own.inCompute ? count : 0;
    }
}

std::vector<const DeviceCrowd::Draw*> DeviceCrowd::drawsFor(ViewKind viewKind) const {
    std::vector<const Draw*> chosen;
    for (const Draw& draw : draws_) {
        if (lists_.ranges()[draw.drawClass].count > 0 &&
            DrawClass::numbered(static_cast<int>(draw.drawClass), *crowdAssets_).viewKind == viewKind) {
            chosen.push_back(&draw);
        }
    }
    return chosen;
}

void DeviceCrowd::record(QRhiCommandBuffer& commands, const Draw& draw, const MeshStreams& streams) const {
    // The class's place in the list is an offset of the buffer, since Direct3D 11 would ignore a base instance.
    const InstanceLists::Range range = lists_.ranges()[draw.drawClass];
    streams.bind(commands, {lists_.list().get(), range.first * quint32{sizeof(std::uint32_t)}}, indices_.get());
    commands.drawIndexed(draw.indexCount, range.count, draw.firstIndex);
}

std::vector<Binding> DeviceCrowd::bindings(Binding::StageFlags stages) const {
    return {Binding::sampledTexture(7, stages, atlas_.texture(0), sampler_),
            Binding::sampledTexture(8, stages, atlas_.texture(1), sampler_),
            Binding::sampledTexture(11, stages, lists_.states(), sampler_),
            Binding::sampledTexture(12, stages, live_.texture(), sampler_),
            Binding::sampledTexture(19, stages, atlas_.words().get(), sampler_)};
}

std::vector<PosedMesh> DeviceCrowd::read(Device& device, const Frame& frame, std::span<const MeshStreams> meshes,
                                         std::span<const int> instances) {
    Frame whole = frame.enlarged(); // An instance that is culled has no state.
    whole.crowd().culls = false;
    update(device, whole);
    const Buffer view = device.uniformBuffer(sizeof(FrameUniforms));
    const Buffer job = device.uniformBuffer(sizeof(glm::ivec4));
    const Buffer positions = device.buffer(QRhiBuffer::StorageBuffer, 0);
    const Buffer normals = device.buffer(QRhiBuffer::StorageBuffer, 0);
    device.setUniforms(*view, frameUniforms(frame, ViewKind::Camera, glm::mat4(1)));
    std::vector<PosedMesh> posed;
    for (const int instance : instances) {
        const int character = frame.crowd().crowd.instance(instance).character;
        for (const MeshStreams& mesh :
             meshes.subspan(crowdAssets_->firstMeshes[character], crowdAssets_->meshesOf(character).size())) {
            device.makeRoom(*positions, mesh.vertexCount() * sizeof(glm::vec3));
            device.makeRoom(*normals, mesh.vertexCount() * sizeof(glm::vec3));
            device.setUniforms(*job, glm::ivec4(mesh.vertexCount(), instance, 0, 0));
            constexpr auto stage = Binding::ComputeStage;
            const Kernel kernel(device, "vat_pose.comp",
                                joined(bindings(stage), {uniforms(0, view), uniforms(1, job),
                                                         Binding::bufferLoad(2, stage, mesh.stream(Stream::Positions)),
                                                         Binding::bufferLoad(3, stage, mesh.stream(Stream::Normals)),
                                                         Binding::bufferLoad(4, stage, mesh.lookups()),
                                                         writes(5, positions), writes(6, normals)}));
            device.compute([&](QRhiCommandBuffer& commands) {
                kernel.dispatch(commands, {divideUp(mesh.vertexCount(), vertexGroupSize), 1});
            });
            posed.push_back(readVertices(device, positions.get(), normals.get(), mesh.vertexCount()));
        }
    }
    return posed;
}

} // namespace rigkiln::gpu
