#include "core/vat/forecast.h"

#include "core/vat/bake.h"
#include "core/vat/loops.h"

namespace rigkiln {

Result<Forecast> forecastBake(const Rig& rig, const BakeSettings& settings, const std::shared_ptr<const Cloth>& cloth,
                              const Progress& progress) {
    const bool searches = settings.budget.maxError > 0;
    RK_TRY(plan, planBake(rig, settings, cloth));
    RK_TRY(baker, Baker::prepare(rig, std::move(plan), partOf(progress, 0, 0.5f)));
    const VatShape& shape = baker->shape();
    const Gauge gauge(baker->deformer(), shape, *baker->mesh(), baker->weights(),
                      searches ? Gauge::Sampling::Quarters : Gauge::Sampling::Halves);
    RK_TRY(errors, gauge.measure(lapsOf(shape, baker->takes()), storedFrames(*baker),
                                 partOf(progress, searches ? 0.5f : 0, 1)));
    return Forecast{baker->boundedShape(), std::move(errors),
                    findLoopFaults(shape, baker->takes(), baker->deformer().restBounds().diagonal())};
}

BakeSettings inMode(BakeSettings settings, VatMode mode) {
    settings.mode = mode;
    settings.format = mode != VatMode::Vertices && isPng(settings.format) ? VatFormat::Exr16 : settings.format;
    return settings;
}

Result<ClipError> measureClip(const Vat& vat, int clip, const Rig& rig, const BakeSettings& settings,
                              const std::shared_ptr<const Cloth>& cloth) {
    RK_TRY(meshes, chooseMeshes(rig, settings));
    RK_TRY(take, Take::of(rig, vat.shape.clips[clip], vat.shape.rootMotion));
    VatShape shape = vat.shape;
    shape.streamCount = std::min(shape.streamCount, 2);
    shape.clips = {shape.clips[clip]};
    const Deformer deformer(rig, meshes, false, cloth);
    const Gauge gauge(deformer, shape, *vat.mesh, vat.weights, Gauge::Sampling::Quarters);
    RK_TRY(errors, gauge.measure(lapsOf(shape, {&take, 1}), framesOf(vat)));
    return std::move(errors[0]);
}

} // namespace rigkiln
