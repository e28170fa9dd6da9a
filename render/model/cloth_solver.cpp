#include "render/model/cloth_solver.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "render/device/kernel.h"
#include "render/model/cloth_tables.h"

#include <cstring>

namespace rigkiln::gpu {
namespace {

/// The most steps in one submission.
constexpr int slotCount = 16;
/// A submission of more inputs than this would keep the device waiting while they are packed and copied.
constexpr std::size_t maxSubmittedBytes = 3 << 20;
// These mirror the shaders.
constexpr std::array shaderNames{"cloth_small.comp",           "cloth_medium.comp",
                                 "cloth_large_particles.comp", "cloth_large_constraints.comp",
                                 "cloth_large_surface.comp",   "cloth_large_pairs.comp"};
constexpr std::uint32_t smallGroupSize = 64;
constexpr std::uint32_t largeGroupSize = 64;
constexpr std::size_t maxSmallParticles = 256;

/// Mesa's software drivers end a shader's loops after 65,535 rounds in all, without a word.
constexpr std::size_t maxLoopRounds = 50'000;
constexpr std::size_t maxGroups = 65'535;
constexpr std::size_t blockBytes = 2 * sizeof(glm::vec4);

/// Mirrors Slot in shaders/cloth_data.glsl.
struct Slot {
    std::uint32_t inputsAt;
    std::uint32_t particleCount;
};

/// A bound on the rounds of all loops that one thread of a workgroup takes in a substep.
std::size_t loopRoundsOf(const Garment& garment) {
    const auto perThread = [](std::size_t items) { return divideUp<std::size_t>(items, smallGroupSize); };
    const std::size_t rounds = garment.collisionRounds();
    const std::size_t phases = (garment.parameters.iterations + rounds) * garment.batches.size() + 2 * rounds + 16;
    const std::size_t items = perThread(std::max(garment.particles.size(), garment.surface.triangles.size()));
    constexpr std::size_t roundsPerNeighbour = 4;
    return phases * (2 + items) +
           (rounds + 1) * items * (6 * garment.colliderCount + ClothSurface::maxNeighbours * roundsPerNeighbour);
}

/// A uniform buffer with each block at an offset that can be bound.
Buffer blocks(Device& device, const auto& values) {
    const int stride = device.rhi().ubufAligned(blockBytes);
    QByteArray bytes(stride * std::max<qsizetype>(std::ssize(values), 1), '\0');
    for (char* out = bytes.data(); const auto& value : values) {
        std::memcpy(std::exchange(out, out + stride), &value, sizeof(value));
    }
    Buffer buffer = device.uniformBuffer(bytes.size());
    device.updates().updateDynamicBuffer(buffer.get(), 0, bytes);
    return buffer;
}

} // namespace

DeviceClothSolver::Kernel DeviceClothSolver::kernelFor(const Garment& garment,
                                                       std::optional<std::size_t> largeFrom) const {
    const bool hasContacts = garment.colliderCount > 0 || !garment.surface.triangles.empty() ||
                             std::ranges::any_of(garment.batches, &Batch::isOfContacts);
    const std::size_t limit = largeFrom.value_or(hasContacts && device_.isSoftware() ? 0 : maxWorkgroupParticles);
    if (garment.particles.size() > std::min(limit, maxWorkgroupParticles) || loopRoundsOf(garment) > maxLoopRounds) {
        return Kernel::Large;
    }
    return hasContacts || garment.particles.size() > maxSmallParticles ? Kernel::Medium : Kernel::Small;
}

DeviceClothSolver::DeviceClothSolver(Device& device, std::span<const Garment> garments,
                                     std::optional<std::size_t> largeFrom)
    : device_(device), garments_(garments) {
    ClothTables tables;
    for (std::uint32_t first = 0, end = 0; first < garments.size(); first = end) {
        const Kernel kernel = kernelFor(garments[first], largeFrom);
        const auto fitsBeside = [&](const Garment& other) {
            return kernel != Kernel::Large && kernelFor(other, largeFrom) == kernel && !other.liesOverAnother() &&
                   other.parameters.substeps == garments[first].parameters.substeps &&
                   other.parameters.iterations == garments[first].parameters.iterations;
        };
        do {
            inputsAt_.push_back(tables.inputVectors);
            tables.add(garments[end++], kernel == Kernel::Large);
        } while (end < garments.size() && end - first < maxGroups && fitsBeside(garments[end]));
        kernel == Kernel::Large ? planLarge(tables, first) : planSideBySide(tables, kernel, first, end - first);
    }
    particleCount_ = tables.particleCount;
    stepVectors_ = tables.inputVectors;
    packed_.resize(stepVectors_ *
                   std::clamp<std::size_t>(maxSubmittedBytes / (stepVectors_ * sizeof(glm::vec4)), 1, slotCount));

    constexpr auto storage = QRhiBuffer::StorageBuffer;
    constants_.push_back(device.filled<cloth::GarmentRecord>(storage, tables.garments));
    constants_.push_back(device.filled<glm::uvec4>(storage, tables.table));
    constants_.push_back(device.filled<glm::uvec4>(storage, tables.particles));
    constants_.push_back(device.filled<std::uint32_t>(storage, tables.constraints));
    slots_ = blocks(device, std::views::transform(std::views::iota(0, slotCount), [&](std::uint32_t slot) {
                        return Slot{slot * tables.inputVectors, particleCount_};
                    }));
    jobs_ = blocks(device, std::views::transform(dispatches_, &Dispatch::job));
    inputs_ = device.buffer(storage, packed_.size() * sizeof(glm::vec4));
    state_ = device.buffer(storage, std::size_t{cloth::planeCount} * particleCount_ * sizeof(glm::vec4));
    scratch_ = device.buffer(storage, tables.scratchWords * wordBytes);
    constexpr auto stage = Binding::ComputeStage;
    const std::array bindings{Binding::uniformBufferWithDynamicOffset(0, stage, slots_.get(), blockBytes),
                              Binding::uniformBufferWithDynamicOffset(1, stage, jobs_.get(), blockBytes),
                              reads(2, constants_[0]),
                              reads(3, constants_[1]),
                              reads(4, constants_[2]),
                              reads(5, constants_[3]),
                              reads(6, inputs_),
                              writes(7, state_),
                              writes(8, scratch_)};
    for (const Dispatch& dispatch : dispatches_) {
        if (const auto kernel = static_cast<std::size_t>(dispatch.kernel); !bindings_[kernel]) {
            bindings_[kernel] = device.bindings(bindings);
            pipelines_[kernel] = device.computePipeline(shaderNames[kernel], *bindings_[kernel]);
        }
    }
}

void DeviceClothSolver::planLarge(const ClothTables& tables, std::uint32_t garment) {
    const auto kernelOf = [](std::uint32_t kind) {
        if (kind <= cloth::facePhase) {
            return kind <= cloth::tetherPhase ? Kernel::LargeConstraints : Kernel::LargeSurface;
        }
        return kind == cloth::particlePhase ? Kernel::Large : Kernel::LargePairs;
    };
    const auto plan = [&](Kernel kernel, Job job) {
        dispatches_.push_back({kernel, divideUp(job.items, largeGroupSize), job});
    };
    plan(Kernel::Large, {.firstGarment = garment, .items = tables.garments[garment].particleCount});
    for (std::uint32_t substep = 0; substep < tables.garments[garment].substeps; ++substep) {
        for (std::uint32_t index = 0; const glm::uvec4& phase : tables.phasesOf(garment)) {
            const bool isSearch = phase.x == cloth::boxPhase || phase.x == cloth::pairSearchPhase;
            if (!isSearch || substep % cloth::substepsBetweenSearches == 0) {
                plan(kernelOf(phase.x & cloth::kindMask), {garment, substep, 1, 1, phase.z, index});
            }
            ++index;
        }
    }
}

void DeviceClothSolver::planSideBySide(const ClothTables& tables, Kernel kernel, std::uint32_t first,
                                       std::uint32_t count) {
    Job job{.firstGarment = first};
    std::size_t rounds = 1;
    for (std::uint32_t garment = first; garment < first + count; ++garment) {
        rounds = std::max(rounds, loopRoundsOf(garments_[garment]));
        job.phases = std::max(job.phases, tables.garments[garment].phaseCount);
    }
    const std::uint32_t substeps = tables.garments[first].substeps;
    const auto atOnce = static_cast<std::uint32_t>(std::max<std::size_t>(maxLoopRounds / 2 / rounds, 1));
    for (; job.firstSubstep < substeps; job.firstSubstep += atOnce) {
        job.substeps = std::min(atOnce, substeps - job.firstSubstep);
        dispatches_.push_back({kernel, count, job});
    }
}

void DeviceClothSolver::recordStep(QRhiCommandBuffer& commands, const ClothSteps& steps, std::size_t step,
                                   int slot) const {
    const int stride = device_.rhi().ubufAligned(blockBytes);
    for (int index = 0; index < std::ssize(dispatches_); ++index) {
        const auto& [kernel, groups, job] = dispatches_[index];
        const std::vector<ClothStep>& own = steps[job.firstGarment];
        const ClothStep::Kind kind = step < own.size() ? own[step].kind : ClothStep::Kind::Idle;
        if (kernel >= Kernel::Large &&
            (kind == ClothStep::Kind::Idle || (kind == ClothStep::Kind::Reset && job.substeps > 0))) {
            continue;
        }
        const std::array<QRhiCommandBuffer::DynamicOffset, 2> offsets{{{0, slot * stride}, {1, index * stride}}};
        commands.setComputePipeline(pipelines_[static_cast<std::size_t>(kernel)]);
        commands.setShaderResources(bindings_[static_cast<std::size_t>(kernel)].get(), offsets.size(), offsets.data());
        commands.dispatch(static_cast<int>(groups), 1, 1);
    }
}

void DeviceClothSolver::run(const ClothSteps& steps) {
    const ClothStep idle;
    const std::size_t most = std::ranges::max(std::views::transform(steps, std::ranges::size));
    const std::size_t slots = packed_.size() / stepVectors_;
    for (std::size_t first = 0; first < most; first += slots) {
        const std::size_t count = std::min(slots, most - first);
        parallelRuns(count * steps.size(), 1024, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const std::size_t slot = i % count;
                const std::vector<ClothStep>& own = steps[i / count];
                packStep(garments_[i / count], first + slot < own.size() ? own[first + slot] : idle,
                         &packed_[slot * stepVectors_ + inputsAt_[i / count]]);
            }
        });
        device_.upload(*inputs_, std::span<const glm::vec4>(packed_).first(count * stepVectors_));
        device_.compute([&](QRhiCommandBuffer& commands) {
            for (int slot = 0; std::cmp_less(slot, count); ++slot) {
                recordStep(commands, steps, first + slot, slot);
            }
        });
    }
}

ClothState DeviceClothSolver::state() {
    ClothState state(std::size_t{3} * particleCount_);
    const QByteArray bytes = device_.read(*state_, state.size() * sizeof(glm::vec4));
    std::ranges::copy(bytes, reinterpret_cast<char*>(state.data()));
    return state;
}

void DeviceClothSolver::restore(const ClothState& state) {
    device_.upload<glm::vec4>(*state_, state);
    device_.run([](QRhiCommandBuffer&) {}); // Submit now, so that no later upload shares the batch.
}

} // namespace rigkiln::gpu
