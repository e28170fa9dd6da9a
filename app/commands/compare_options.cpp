#include "app/commands/compare_options.h"

#include "core/base/text.h"

namespace rigkiln {
namespace {

/// A path with another extension is taken for a mistyped file, unless there is such a folder.
bool namesBaselineFolder(const std::string& path) {
    return !path.empty() && (isFolder(toPath(path)) || extensionOf(toPath(path)).empty());
}

} // namespace

bool CompareOptions::isOfLibrary() const {
    return sources.size() > 1 || isFolder(toPath(sources[0])) || allClips || shard || namesBaselineFolder(baseline) ||
           namesBaselineFolder(saveBaseline);
}

Result<std::vector<FrameRequest>> CompareOptions::requests(const LoadedScene& loaded,
                                                           std::span<const FrameRequest> saved,
                                                           const std::optional<Sampling>& sampling) const {
    if (sampling) {
        Scene scene = loaded.scene();
        scene.picture = {size.value_or(sampling->size), samples.value_or(sampling->samples)};
        RK_TRY(resized, LoadedScene::build(scene, &loaded));
        if (frames || time || sampling->spacing <= 0 || loaded.duration() <= 0) {
            return requests(resized);
        }
        const double step =
            std::clamp(std::round(sampling->spacing * (loaded.frameCount() - 1) / loaded.duration()), 1.0, 1e6);
        return requestsFor(resized, {.step = static_cast<int>(step)}, scene.camera);
    }
    if (!saved.empty() &&
        (size.value_or(saved[0].size) != saved[0].size || samples.value_or(saved[0].samples) != saved[0].samples)) {
        return fail("the baseline is {}x{} with {} a pixel; leave out --size and --samples", saved[0].size.x,
                    saved[0].size.y, counted(saved[0].samples, "sample"));
    }
    if (!saved.empty() && !frames && !time) {
        return std::vector(std::from_range, saved);
    }
    RK_TRY(asked, frames ? requestsFor(loaded, *frames, loaded.scene().camera) : std::vector{requestFor(loaded)});
    for (FrameRequest& request : asked) {
        const FrameRequest nearest = saved.empty() ? request : nearestRequest(saved, request.time);
        if (std::abs(nearest.time - request.time) > 1e-3) {
            return fail("the baseline has no frame at {:.3f} s; its nearest is at {:.3f} s", request.time,
                        nearest.time);
        }
        request = nearest;
    }
    return std::move(asked);
}

Result<Renderer*> openAsReference(Host& host, Backend backend) {
    const DeviceOptions tested = std::exchange(host.deviceOptions(), {});
    const Result<Renderer*> renderer = host.openFirst({&backend, 1});
    host.deviceOptions() = tested;
    return renderer;
}

std::string flagText(const std::string& name, const std::string& value) {
    return formatted(" {}{}{}", name, value.starts_with('-') ? '=' : ' ', shellQuoted(value));
}

std::string CompareOptions::flagsText(const std::set<std::string>& left) const {
    static const std::set<std::string> ofOutput{"--report", "--label", "--json", "--threads", "--replace"};
    std::string text;
    for (const auto& [name, value] : given) {
        if (!left.contains(name) && !ofOutput.contains(name)) {
            text += value ? flagText(name, relativeIfInside(*value)) : ' ' + name;
        }
    }
    return text;
}

std::string CompareOptions::commandFor(std::span<const std::string> named) {
    std::string command = "rigkiln compare";
    for (const std::string& source : named) {
        const std::string path = relativeIfInside(source);
        command += ' ' + shellQuoted(path.starts_with('-') ? "./" + path : path);
    }
    return command;
}

CompareReport CompareOptions::blankReport() const {
    return {.injected = std::string(device.fault ? faultNames[*device.fault] : ""),
            .baseline = toPath(baseline),
            .replayFlags = flagsFor(device),
            .info = RunInfo::now(label, commandFor(sources) + flagsText())};
}

} // namespace rigkiln
