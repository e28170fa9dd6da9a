#include "render/model/cloth_solver.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <cstring>

namespace rigkiln::gpu {
namespace {

/// The most steps in one submission.
constexpr int slotCount = 16;
constexpr std::uint32_t largeGroupSize = 64;

namespace layout {
using uint = std::uint32_t;
#include "render/shaders/cloth_layout.glsl"
} // namespace layout

static_assert(layout::idleStep == std::to_underlying(ClothStep::Kind::Idle));
static_assert(layout::resetStep == std::to_underlying(ClothStep::Kind::Reset));
static_assert(layout::furtherStep == std::to_underlying(ClothStep::Kind::Further));
static_assert(layout::distanceKind == std::to_underlying(ConstraintKind::Distance));
static_assert(layout::foldKind == std::to_underlying(ConstraintKind::Fold));
static_assert(layout::influenceCount == Particle::maxInfluences);
static_assert(sizeof(Constraint) == layout::constraintPairs * sizeof(glm::uvec2));
static_assert(offsetof(Constraint, rest) == layout::restAndCompliance * sizeof(glm::uvec2));

// These mirror the blocks of shaders/cloth.glsl and cloth_large.comp.
struct Job {
    std::uint32_t inputsAt, particleCount, substeps, iterations, batches, constraints;
};

struct Phase {
    std::uint32_t garment, kind, batch, special;
};

struct PackedParticle {
    std::array<glm::vec4, layout::firstInfluences> vectors;
    std::array<Influence, Particle::maxInfluences> influences;
};
static_assert(sizeof(PackedParticle) == layout::particleVectors * sizeof(glm::vec4));

PackedParticle pack(const Particle& particle) {
    PackedParticle packed{.influences = particle.influences};
    packed.vectors[layout::bindAndInverseMass] = {particle.bind, particle.inverseMass};
    packed.vectors[layout::normalAndPullScale] = {particle.normal, particle.pullScale};
    packed.vectors[layout::backstopAndFrontstop] = {particle.backstop, particle.frontstop};
    packed.vectors[layout::maxDistanceInX].x = particle.maxDistance;
    return packed;
}

/// Mesa's software drivers end a shader's loops after 65,535 rounds in all, without a word.
bool loopsTooLong(std::size_t substeps, std::size_t iterations, const Garment& garment) {
    const std::size_t perIteration = 3 * garment.batches.size() + garment.constraints.size() / 128;
    return substeps * iterations > 64 ||
           substeps * (iterations * perIteration + 8 * (4 + static_cast<std::size_t>(garment.colliderCount))) > 20'000;
}

template <class T>
Buffer storage(Device& device, const std::vector<T>& values) {
    Buffer buffer = device.buffer(QRhiBuffer::StorageBuffer, values.size() * sizeof(T));
    device.upload<T>(*buffer, values);
    return buffer;
}

/// A uniform buffer with each block at an offset that can be bound.
template <class Block>
Buffer blocks(Device& device, const std::vector<Block>& values) {
    const int stride = device.rhi().ubufAligned(2 * sizeof(glm::vec4));
    QByteArray bytes(stride * std::max<qsizetype>(std::ssize(values), 1), '\0');
    for (std::size_t i = 0; i < values.size(); ++i) {
        std::memcpy(bytes.data() + i * stride, &values[i], sizeof(Block));
    }
    Buffer buffer = device.uniformBuffer(bytes.size());
    device.updates().updateDynamicBuffer(buffer.get(), 0, bytes);
    return buffer;
}

void pack(const ClothParameters& p, const ClothStep& step, glm::vec4* out) {
    const float h = step.seconds / static_cast<float>(p.substeps);
    out[layout::kindSecondsFreedomGap] = {static_cast<float>(step.kind), h, step.freedom, p.thickness + p.margin};
    out[layout::gravityAndDamping] = {p.gravity * h, std::exp(p.damping * h)};
    out[layout::windAndDrag] = {step.newest->wind, std::exp(p.drag * h)};
    out[layout::pivotAndPull] = {step.pivot, p.pull};
    out[layout::shiftAndDistanceScale] = {step.shift, p.maxDistanceScale};
    for (int column = 0; column < 3; ++column) {
        out[layout::turnColumns + column] = {step.turn[column], 0};
    }
    out += layout::headerVectors;
    for (const std::vector<glm::mat4>* palette : {&step.joints, &step.newest->joints}) {
        for (const glm::mat4& joint : *palette) {
            const glm::mat4 rows = glm::transpose(joint);
            out = std::ranges::copy(std::array{rows[0], rows[1], rows[2]}, out).out;
        }
    }
    for (const Capsule& capsule : step.newest->colliders) {
        *out++ = {capsule.from, capsule.fromRadius};
        *out++ = {capsule.to, capsule.toRadius};
    }
}

} // namespace

DeviceClothSolver::DeviceClothSolver(Device& device, std::span<const Garment> garments, std::size_t largeFrom)
    : device_(device), garments_(garments) {
    describeGarments(std::min(largeFrom, maxWorkgroupParticles));
    describeJobs();
    packed_.resize(slotCount * stepVectors_);
    inputs_ = device.buffer(QRhiBuffer::StorageBuffer, packed_.size() * sizeof(glm::vec4));
    state_ =
        device.buffer(QRhiBuffer::StorageBuffer, std::size_t{layout::planeCount} * particleCount_ * sizeof(glm::vec4));
    constexpr auto stage = Binding::ComputeStage;
    bindings_ = device.bindings(std::array{
        Binding::uniformBufferWithDynamicOffset(0, stage, jobs_.get(), 2 * sizeof(glm::vec4)),
        Binding::uniformBufferWithDynamicOffset(1, stage, phases_.get(), sizeof(Phase)),
        Binding::bufferLoad(2, stage, constants_[0].get()), Binding::bufferLoad(3, stage, constants_[1].get()),
        Binding::bufferLoad(4, stage, constants_[2].get()), Binding::bufferLoad(5, stage, inputs_.get()),
        Binding::bufferLoadStore(6, stage, state_.get()), Binding::bufferLoadStore(7, stage, lambdas_.get())});
    small_ = std::ranges::contains(placed_, false, &Placed::large)
                 ? device.computePipeline("cloth_small.comp", *bindings_)
                 : nullptr;
    large_ = std::ranges::contains(placed_, true, &Placed::large)
                 ? device.computePipeline("cloth_large.comp", *bindings_)
                 : nullptr;
}

void DeviceClothSolver::describeGarments(std::size_t largeFrom) {
    std::vector<glm::uvec4> table(layout::garmentVectors * garments_.size());
    std::vector<PackedParticle> particles;
    std::vector<Constraint> constraints;
    glm::ivec2 loops(0); // The most substeps and iterations in the shared dispatch.
    for (const Garment& garment : garments_) {
        const ClothParameters& p = garment.parameters;
        const glm::ivec2 joined = glm::max(loops, {p.substeps, p.iterations});
        const bool large = garment.particles.size() > largeFrom || loopsTooLong(joined.x, joined.y, garment);
        loops = large ? loops : joined;
        const auto set = [&](std::uint32_t word, std::size_t value) {
            table[layout::garmentVectors * placed_.size() + word / 4][static_cast<int>(word % 4)] =
                static_cast<std::uint32_t>(value);
        };
        set(layout::firstParticleWord, particles.size());
        set(layout::particleCountWord, garment.particles.size());
        set(layout::firstBatchWord, table.size());
        set(layout::batchCountWord, garment.batches.size());
        set(layout::inputsWord, stepVectors_);
        set(layout::jointCountWord, garment.jointCount);
        set(layout::colliderCountWord, garment.colliderCount);
        set(layout::substepsWord, p.substeps);
        set(layout::iterationsWord, p.iterations);
        set(layout::isLargeWord, large ? 1 : 0);
        placed_.push_back({stepVectors_, large});
        stepVectors_ += layout::headerVectors + 6 * garment.jointCount + 2 * garment.colliderCount;
        for (const Batch& batch : garment.batches) {
            table.emplace_back(static_cast<std::uint32_t>(batch.kind), constraints.size() + batch.first, batch.count,
                               0);
        }
        for (const Particle& own : garment.particles) {
            particles.push_back(pack(own));
        }
        constraints.insert(constraints.end(), garment.constraints.begin(), garment.constraints.end());
    }
    particleCount_ = static_cast<std::uint32_t>(particles.size());
    constants_.push_back(storage(device_, table));
    constants_.push_back(storage(device_, particles));
    constants_.push_back(storage(device_, constraints));
    lambdas_ = device_.buffer(QRhiBuffer::StorageBuffer, constraints.size() * sizeof(float));
}

void DeviceClothSolver::describeJobs() {
    Job job{.particleCount = particleCount_};
    std::vector<Phase> phases;
    for (std::uint32_t i = 0; i < garments_.size(); ++i) {
        const Garment& garment = garments_[i];
        if (!placed_[i].large) {
            job.substeps = std::max<std::uint32_t>(job.substeps, garment.parameters.substeps);
            job.iterations = std::max<std::uint32_t>(job.iterations, garment.parameters.iterations);
            job.batches = std::max<std::uint32_t>(job.batches, garment.batches.size());
            for (const Batch& batch : garment.batches) {
                job.constraints = std::max<std::uint32_t>(job.constraints, batch.count);
            }
            continue;
        }
        // The phases are in the order that recordLarge counts on.
        placed_[i].firstPhase = static_cast<int>(phases.size());
        phases.insert(phases.end(), {{i, layout::beginPhase},
                                     {i, layout::predictPhase},
                                     {i, layout::finishPhase},
                                     {i, layout::finishPhase, 0, 1}});
        for (std::uint32_t batch = 0; batch < garment.batches.size(); ++batch) {
            phases.insert(phases.end(), {{i, layout::solvePhase, batch, 0}, {i, layout::solvePhase, batch, 1}});
        }
    }
    std::vector jobs(slotCount, job);
    for (int slot = 0; slot < slotCount; ++slot) {
        jobs[slot].inputsAt = static_cast<std::uint32_t>(stepVectors_) * slot;
    }
    jobs_ = blocks(device_, jobs);
    phases_ = blocks(device_, phases);
}

void DeviceClothSolver::bind(QRhiCommandBuffer& commands, int slot, int phase) const {
    const int stride = device_.rhi().ubufAligned(2 * sizeof(glm::vec4));
    const std::array<QRhiCommandBuffer::DynamicOffset, 2> offsets{{{0, slot * stride}, {1, phase * stride}}};
    commands.setShaderResources(bindings_.get(), offsets.size(), offsets.data());
}

void DeviceClothSolver::recordLarge(QRhiCommandBuffer& commands, int slot, std::size_t garment,
                                    ClothStep::Kind kind) const {
    const Garment& own = garments_[garment];
    const auto dispatch = [&](int phase, std::size_t threads) {
        bind(commands, slot, placed_[garment].firstPhase + phase);
        commands.dispatch(static_cast<int>(divideUp<std::size_t>(threads, largeGroupSize)), 1, 1);
    };
    commands.setComputePipeline(large_);
    dispatch(0, own.particles.size());
    for (int left = kind == ClothStep::Kind::Reset ? 0 : own.parameters.substeps; left > 0; --left) {
        dispatch(1, own.particles.size());
        for (int iteration = 0; iteration < own.parameters.iterations; ++iteration) {
            for (int batch = 0; batch < std::ssize(own.batches); ++batch) {
                dispatch(4 + 2 * batch + (iteration == 0 ? 1 : 0), own.batches[batch].count);
            }
        }
        dispatch(left == 1 ? 3 : 2, own.particles.size());
    }
}

void DeviceClothSolver::run(const ClothSteps& steps) {
    const std::size_t maximum = std::ranges::max_element(steps, {}, &std::vector<ClothStep>::size)->size();
    for (std::size_t first = 0; first < maximum; first += slotCount) {
        const std::size_t count = std::min<std::size_t>(slotCount, maximum - first);
        parallelRuns(count * steps.size(), 1024, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const std::size_t slot = i % count;
                const std::size_t garment = i / count;
                glm::vec4* out = &packed_[slot * stepVectors_ + placed_[garment].inputsAt];
                out[layout::kindSecondsFreedomGap].x = layout::idleStep;
                if (first + slot < steps[garment].size()) {
                    pack(garments_[garment].parameters, steps[garment][first + slot], out);
                }
            }
        });
        device_.upload(*inputs_, std::span<const glm::vec4>(packed_).first(count * stepVectors_));
        device_.compute([&](QRhiCommandBuffer& commands) {
            for (int slot = 0; std::cmp_less(slot, count); ++slot) {
                if (small_ != nullptr) {
                    commands.setComputePipeline(small_);
                    bind(commands, slot, 0);
                    commands.dispatch(static_cast<int>(garments_.size()), 1, 1);
                }
                for (std::size_t garment = 0; garment < steps.size(); ++garment) {
                    if (placed_[garment].large && first + slot < steps[garment].size()) {
                        recordLarge(commands, slot, garment, steps[garment][first + slot].kind);
                    }
                }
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
