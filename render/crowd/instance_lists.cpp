#include "render/crowd/instance_lists.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <cstring>

namespace rigkiln::gpu {

namespace {

constexpr std::size_t stateBytes = 3 * sizeof(glm::uvec4);
constexpr int runCount = 256; ///< Mirrors shaders/crowd_job.glsl.

} // namespace

InstanceLists::InstanceLists(Device& device, const CrowdAssets& crowdAssets, const ClipAtlas& atlas)
    : atlas_(atlas), classCount_(DrawClass::count(crowdAssets)),
      states_(device.images(QRhiTexture::RGBA32UI, {3, 1}, 1, device.writable())),
      list_(device.buffer(QRhiBuffer::StorageBuffer | QRhiBuffer::VertexBuffer, 0)) {
    if (!device.hasCompute()) {
        return;
    }
    const auto storage = [&](std::size_t bytes) { return device.buffer(QRhiBuffer::StorageBuffer, bytes); };
    uniforms_ = device.uniformBuffer(sizeof(CrowdUniforms));
    sentTables_ = storage(crowdAssets.characters.size() * sizeof(CharacterTable));
    skinned_ = storage(CrowdSettings::maxSkinned * sizeof(glm::uvec4));
    sentLayout_ = storage(0);
    cells_.emplace(device);
    classes_ = storage(0);
    counts_ = storage(0);
    totals_ = storage(classCount_ * wordBytes);
    starts_ = storage(classCount_ * wordBytes);
    const Binding job = uniforms(0, uniforms_);
    const Binding words =
        Binding::sampledTexture(19, Binding::ComputeStage, atlas.words().get(),
                                device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None));
    kernels_ = {
        Kernel(device, "crowd_choose.comp",
               std::array{job, writes(1, states_), reads(2, sentTables_), reads(3, skinned_), writes(4, classes_),
                          writes(5, counts_), reads(6, sentLayout_), reads(7, cells_->boxes()), words}),
        Kernel(device, "crowd_sum.comp", std::array{job, writes(1, counts_), writes(2, totals_)}),
        Kernel(device, "crowd_plan.comp", std::array{job, reads(1, totals_), writes(2, starts_)}),
        Kernel(device, "crowd_list.comp",
               std::array{job, reads(1, classes_), reads(2, counts_), reads(3, starts_), writes(4, list_)})};
}

void InstanceLists::makeRoom(Device& device, const Frame& frame) try {
    const int count = frame.crowd().crowd.count;
    if (device.hasCompute()) {
        const std::size_t classes =
            (1 + frame.lighting.cascades.size()) * DrawClass::countInView(*frame.crowd().crowdAssets);
        device.makeRoom(*counts_, wordBytes * classes * runCount * divideUp(count, blockSize * runCount));
        cells_->update(device, frame.crowd());
        device.makeRoom(*classes_, wordBytes * count);
    }
    device.makeRoom(*list_, 2 * wordBytes * count);
    const int rows = divideUp(count, 1024); // The rows are made equally long, to leave next to no padding.
    device.resize(*states_, {3 * divideUp(count, rows), rows}, std::max(frame.previous ? 2 : 1, states_->arraySize()));
} catch (const Rejection& rejection) {
    reject("a crowd of {} is more than it holds, so show fewer: {}", grouped(frame.crowd().crowd.count),
           rejection.what());
}

std::int64_t InstanceLists::instanceBytes() const {
    const QSize size = states_->pixelSize();
    return std::int64_t{sizeof(glm::uvec4)} * size.width() * size.height() + list_->size() +
           (classes_ ? classes_->size() : 0);
}

void InstanceLists::update(Device& device, const Frame& frame, std::vector<CharacterTable> characterParams,
                           const LivePoses& live) {
    makeRoom(device, frame);
    if (characterParams != characterTables_ && device.hasCompute()) {
        device.upload<CharacterTable>(*sentTables_, characterParams);
    }
    characterTables_ = std::move(characterParams);
    ranges_.clear();
    std::uint32_t first = 0;
    const auto totals = device.hasCompute() ? chooseOnDevice(device, frame, live) : chooseOnHost(device, frame, live);
    for (const std::uint32_t total : totals) {
        ranges_.push_back({std::exchange(first, first + total), total});
    }
    ranges_.resize(classCount_);
}

std::vector<std::uint32_t> InstanceLists::chooseOnDevice(Device& device, const Frame& frame, const LivePoses& live) {
    if (const auto& layout = frame.crowd().crowd.layout; layout && layout != layout_) {
        const std::vector<std::uint32_t> words = layoutWords(*layout);
        device.makeRoom(*sentLayout_, words.size() * wordBytes);
        device.upload<std::uint32_t>(*sentLayout_, words);
        layout_ = layout;
    }
    CrowdUniforms job = crowdUniforms(frame, list_->size() / wordBytes);
    device.setUniforms(*uniforms_, job);
    device.upload<glm::uvec4>(*skinned_, live.places());
    // QRhi has no indirect dispatch, so the counts come back to size the compute rasteriser's, and the draws.
    const QByteArray bytes = device.read(*totals_, job.classCount * wordBytes, [&](QRhiCommandBuffer& commands) {
        live.record(commands);
        kernels_[0].record(commands, job.blockCount);
        kernels_[1].record(commands, job.classCount);
        kernels_[2].record(commands, divideUp<std::size_t>(classCount_, 64));
        kernels_[3].record(commands, job.blockCount);
    });
    std::vector<std::uint32_t> totals(job.classCount);
    std::memcpy(totals.data(), bytes.constData(), bytes.size());
    const std::size_t listed = std::ranges::fold_left(totals, std::size_t{0}, std::plus());
    if (listed > std::size_t{job.viewCount} * job.count) {
        reject("it listed more instances than the crowd has");
    }
    if (listed > job.listRoom) { // Few instances are in several cascades, so the list starts with room for two views.
        job.listRoom = job.viewCount * job.count;
        device.makeRoom(*list_, wordBytes * job.listRoom);
        device.setUniforms(*uniforms_, job);
        device.run([&](QRhiCommandBuffer& commands) { kernels_[3].record(commands, job.blockCount); });
    }
    return totals;
}

std::vector<std::uint32_t> InstanceLists::chooseOnHost(Device& device, const Frame& frame, const LivePoses& live) {
    const TierChooser chooser(frame, ViewKind::Camera);
    const std::size_t room = static_cast<std::size_t>(states_->pixelSize().width() / 3) * states_->pixelSize().height();
    for (int when = 0; when < (frame.previous ? 2 : 1); ++when) {
        const Crowd& crowd = (when == 0 ? frame.crowd() : frame.previous->crowd()).crowd;
        QByteArray texels(static_cast<qsizetype>(room * stateBytes), 0);
        auto* const states = reinterpret_cast<std::array<glm::uvec4, 3>*>(texels.data());
        parallelRuns(crowd.count, 4096, [&](std::size_t begin, std::size_t end) {
            for (auto i = static_cast<int>(begin); std::cmp_less(i, end); ++i) {
                const Instance instance = crowd.instance(i);
                const CharacterTable& params = characterTables_[instance.character];
                const auto place = std::ranges::find(live.places(), i, [](glm::ivec4 own) { return own.x; });
                states[i] = packState(instance, *frame.crowd().crowdAssets->characters[instance.character], atlas_,
                                      place == live.places().end() ? std::nullopt : std::optional((*place)[1 + when]));
                if (frame.crowd().showsTiers) {
                    states[i][2].w =
                        (states[i][2].w & 0x7f000000U) | params.tiers[std::max(chooser.tierOf(i, instance), 0)].z;
                }
            }
        });
        device.uploadLayer(*states_, when, texels);
    }
    std::vector<TierLists> lists{listTiers(frame, ViewKind::Camera)};
    for (std::size_t i = 0; i < frame.lighting.cascades.size(); ++i) {
        lists.push_back(listTiers(frame, viewOfCascade(i)));
    }
    std::vector<std::uint32_t> totals(lists.size() * DrawClass::countInView(*frame.crowd().crowdAssets));
    std::vector<std::uint32_t> list;
    for (int number = 0; number < std::ssize(totals); number += 2) {
        const DrawClass own = DrawClass::numbered(number, *frame.crowd().crowdAssets);
        const std::vector<std::uint32_t>& instances = lists[static_cast<int>(own.viewKind)][own.character][own.tier];
        totals[number] = static_cast<std::uint32_t>(instances.size());
        list.insert(list.end(), instances.begin(), instances.end());
    }
    device.makeRoom(*list_, wordBytes * list.size());
    device.upload<std::uint32_t>(*list_, list);
    return totals;
}

} // namespace rigkiln::gpu
