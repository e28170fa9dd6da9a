#include "core/baking/bake/dry_run.h"

#include "core/baking/bake/choice.h"
#include "core/baking/bake/in_memory.h"
#include "core/baking/bake/loops.h"
#include "core/baking/bake/summary.h"
#include "core/baking/measure/reported_sampling.h"

namespace rigkiln {

Result<DryRun> dryRunBake(const BakeInput& input, const BakeSettings& settings, const Progress& progress) {
    const bool searches = !settings.hasFixedRate();
    RK_TRY(plan, planBake(input, settings));
    RK_TRY(baker, prepareBake(std::move(plan), partOf(progress, 0, 0.5f)));
    const VatDescriptor& descriptor = baker->descriptor();
    const ErrorMeter meter(baker->source(), descriptor, *baker->mesh(), baker->tables(), reportedSampling(descriptor));
    RK_TRY(errors, meter.measure(measuredClipsOf(descriptor, baker->source(), baker->sections()), storedFrames(*baker),
                                 partOf(progress, searches ? 0.5f : 0, 1)));
    std::vector<Finding> findings = findOverBudget(descriptor, errors, settings);
    findings.append_range(findClipFaults(descriptor, baker->source(), baker->sections()));
    return DryRun{baker->boundedDescriptor(), std::move(errors), std::move(findings)};
}

Result<ClipError> measureClip(const Vat& vat, int clip, const AnimationSource& source, const Progress& progress) {
    RK_TRY(section, source.sectionOf(vat.descriptor.clips[clip], vat.descriptor.rootMotion));
    VatDescriptor descriptor = vat.descriptor;
    descriptor.streamCount = std::min(descriptor.streamCount, 2);
    descriptor.clips = {descriptor.clips[clip]};
    const ErrorMeter meter(source, descriptor, *vat.mesh, vat.tables(), reportedSampling(descriptor));
    RK_TRY(errors, meter.measure(measuredClipsOf(descriptor, source, {&section, 1}), framesOf(vat), progress));
    return std::move(errors[0]);
}

} // namespace rigkiln
