#include "core/documents/compare/diagnosis.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/playback/frame/faults.h"
#include "core/playback/reference/reference_renderer.h"

namespace rigkiln {
namespace {

/// A fault that a renderer may have. It changes either what the renderer is given, or what comes out.
struct Suspect {
    std::string_view key;
    FrameStage stage; ///< The first stage that it shows in.
    std::string_view asIf;
    /// Returns false if the frame has nothing that the fault would change.
    std::function<bool(Frame&, ReferenceRenderer&)> changeInput;
    std::function<void(Capture&)> changeOutput;
};

Suspect injectable(Fault fault, FrameStage stage, std::string_view asIf) {
    return {faultNames[fault], stage, asIf, [fault](Frame& frame, ReferenceRenderer& cpu) {
                const bool applies = checkInjectable(fault, frame).has_value();
                frame = FaultInjector(fault).corrupt(frame);
                if (fault == Fault::NoScatter) {
                    cpu.skipSkinBlur();
                }
                return applies;
            }};
}

bool useEarlierPose(Frame& frame, ReferenceRenderer& /*cpu*/) {
    return !frame.isCrowd() && frame.previous &&
           std::exchange(frame.character().pose, frame.previous->character().pose) != frame.previous->character().pose;
}

bool useRestPose(Frame& frame, ReferenceRenderer& /*cpu*/) {
    if (!frame.isCrowd()) {
        frame.character().pose = evaluatePose(*frame.rig);
    }
    return !frame.isCrowd();
}

bool ignoreMorphs(Frame& frame, ReferenceRenderer& /*cpu*/) {
    bool hadAny = false;
    for (MeshPose& pose : frame.isCrowd() ? std::span<MeshPose>() : frame.character().pose) {
        for (float& weight : pose.morphWeights) {
            hadAny = std::exchange(weight, 0.0f) != 0 || hadAny;
        }
    }
    return hadAny;
}

std::vector<Suspect> suspects() {
    using enum FrameStage;
    const std::string_view stalePose = faultNames[Fault::StalePose];
    return {
        injectable(Fault::StaleCloth, Cloth, "the cloth were one simulated frame behind"),
        injectable(Fault::NoPull, Cloth, "the cloth were simulated without its pull towards the animated shape"),
        {stalePose, Vertices, "the joints had been left in the rest pose", useRestPose},
        {stalePose, Vertices, "the joints were still those of the frame before", useEarlierPose},
        injectable(Fault::DropInfluence, Vertices, "each vertex had lost its last joint"),
        {"no-morphs", Vertices, "the morph targets were not applied", ignoreMorphs},
        injectable(Fault::VatRowShift, Vertices, "the animation texture were read one row or texel too far on"),
        injectable(Fault::VatSrgb, Vertices, "the animation texture were read as sRGB colour, and not as data"),
        injectable(Fault::FlipNormals, Normals, "the mesh's normals were turned inside out"),
        {"no-shadows",
         Shadow,
         "no shadows were drawn",
         {},
         [](Capture& made) { std::ranges::fill(made.shadow, 1.0f); }},
        injectable(Fault::NoScatter, Colour, "the light under the skin were not blurred"),
        {"upside-down",
         Colour,
         "the picture were upside down",
         {},
         [](Capture& made) { made.colour.flip(Qt::Vertical); }},
        {"red-blue-swap", Colour, "red and blue had changed places", {}, [](Capture& made) { made.colour.rgbSwap(); }}};
}

/// What the CPU makes of a stage with the suspected fault, or nothing if the fault does not apply.
Result<std::optional<Capture>> predict(const Suspect& suspect, const CapturePair& pair, FrameStage stage) {
    if (suspect.changeOutput) {
        Capture made = pair.capture(Side::Reference);
        suspect.changeOutput(made);
        return made;
    }
    Frame frame = pair.frame();
    ReferenceRenderer cpu;
    if (!suspect.changeInput(frame, cpu)) {
        return std::nullopt;
    }
    const auto asCapture = [stage](const std::vector<glm::vec3>& points) {
        return stage == FrameStage::Cloth ? Capture{.particles = points} : Capture{.vertices = points};
    };
    if (hasPoints(stage)) {
        return (stage == FrameStage::Cloth ? particlesInWorld(cpu, frame) : cpu.sampledVertices(frame))
            .transform(asCapture);
    }
    return cpu.capture(frame);
}

/// How well a prediction accounts for a failure.
struct Fit {
    std::int64_t differing = 0; ///< The items that differ from the reference, or that the prediction wrongly changes.
    std::int64_t explained = 0; ///< Those of them that the prediction gets right.

    [[nodiscard]] double fraction() const {
        return static_cast<double>(explained) / static_cast<double>(std::max<std::int64_t>(differing, 1));
    }
};

Fit fitOf(Capture prediction, const CapturePair& pair, FrameStage stage, float tolerance) {
    const CapturePair predicted(pair.frame(), std::move(prediction), pair.capture(Side::Subject), nullptr);
    Fit fit;
    for (std::size_t item = 0; item < std::min(pair.itemCount(stage), predicted.itemCount(stage)); ++item) {
        const float error = pair.error(stage, item).value_or(0);
        float left = predicted.error(stage, item).value_or(error);
        if (stage == FrameStage::Vertices) { // Each pair measures these against its own reference's size.
            left *= *predicted.lengthOfError(stage, item) / *pair.lengthOfError(stage, item);
        }
        if (std::max(error, left) > tolerance && (hasPoints(stage) || !pair.isTie(stage, item))) {
            ++fit.differing;
            fit.explained += std::isfinite(left) && left <= std::max(error / 4, tolerance / 2) ? 1 : 0;
        }
    }
    return fit;
}

std::string itemsOf(FrameStage stage, std::int64_t count) {
    if (stage == FrameStage::Vertices) {
        return counted(count, "vertex", "vertices");
    }
    return counted(count, stage == FrameStage::Cloth ? "particle" : "pixel");
}

std::int64_t countNonNumbers(const CapturePair& pair, FrameStage stage) {
    std::int64_t count = 0;
    for (std::size_t item = 0; item < pair.itemCount(stage); ++item) {
        count += std::isinf(pair.error(stage, item).value_or(0)) ? 1 : 0;
    }
    return count;
}

} // namespace

QJsonObject toJson(const Cause& cause) {
    return {{"name", cause.isKnown() ? toJson(cause.key) : QJsonValue()},
            {"text", toJson(cause.words)},
            {"evidence", toJson(cause.evidence)}};
}

Result<Cause> diagnose(const CapturePair& pair, FrameStage failed, float tolerance) {
    // A picture can fail by a faint error over many pixels, none of which is over the tolerance.
    tolerance = failed == FrameStage::Colour ? std::min(tolerance, 2.0f) : tolerance;
    constexpr double minFraction = 0.8; // Rounding, and contacts in cloth, spoil some items of a right prediction.
    Cause cause;
    double best = 0;
    int tried = 0;
    for (const Suspect& suspect : suspects()) {
        // A fault shows first in a later stage if the device could not capture its own.
        const bool wasUnseen = suspect.changeInput && suspect.stage < failed && pair.applies(suspect.stage) &&
                               pair.itemCount(suspect.stage) == 0;
        RK_TRY(prediction, suspect.stage == failed || wasUnseen ? predict(suspect, pair, failed) : std::nullopt);
        tried += prediction ? 1 : 0;
        const Fit fit = prediction ? fitOf(std::move(*prediction), pair, failed, tolerance) : Fit();
        if (fit.fraction() > std::max(best, minFraction)) {
            best = fit.fraction();
            cause = {std::string(suspect.key), formatted("Likely cause: it is as if {}.", suspect.asIf),
                     formatted("Given that fault, the CPU reproduces {} of the {} that differ.", grouped(fit.explained),
                               itemsOf(failed, fit.differing))};
        }
    }
    if (cause.isKnown()) {
        return cause;
    }
    if (const std::int64_t count = countNonNumbers(pair, failed); count > 0) {
        return Cause{"not-a-number", "Likely cause: a division by zero, or memory that was never written.",
                     formatted("The value is infinite or not a number at {}.", itemsOf(failed, count))};
    }
    return Cause{
        "", "The cause is unknown.",
        tried > 0 ? formatted("Rigkiln tried {} on the CPU, and none gives this result.", counted(tried, "known fault"))
                  : "Rigkiln knows no fault that first shows in this stage."};
}

Cause causeInReference(bool isDevice, std::optional<FrameStage> laterFault) {
    const std::string evidence =
        laterFault
            ? formatted("The tested backend agrees with the CPU reference in this stage, but has a second fault in {}.",
                        frameStages[*laterFault])
            : "The tested backend agrees with the CPU reference on this frame.";
    if (isDevice) {
        return {"reference-differs", "Likely cause: the fault is in the other backend.", evidence};
    }
    return {"scene-changed", "Likely cause: the asset, its settings or Rigkiln changed after the baseline was saved.",
            evidence};
}

} // namespace rigkiln
