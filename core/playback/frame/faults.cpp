#include "core/playback/frame/faults.h"

#include "core/base/srgb.h"

#include <QFloat16>

namespace rigkiln {

namespace {

/// Each vertex loses its last joint, and the others share its weight.
void dropInfluences(Mesh& mesh) {
    for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
        const std::span own =
            std::span(mesh.influences.items).subspan(mesh.influences.first[vertex], mesh.influences.of(vertex).size());
        const float dropped = own.size() > 1 && own.back().weight < 1 ? std::exchange(own.back().weight, 0.0f) : 0;
        for (Influence& influence : own) {
            influence.weight /= 1 - dropped;
        }
    }
}

void flipNormals(Mesh& mesh) {
    std::ranges::transform(mesh.normals, mesh.normals.begin(), std::negate());
}

template <class Channel>
void decodeAsSrgb(QByteArray& texels) {
    for (Channel& value : std::span(reinterpret_cast<Channel*>(texels.data()), texels.size() / sizeof(Channel))) {
        value = Channel(srgbToLinear(value));
    }
}

/// Damages only the values of a packed bake's frames, so that a device is never led outside its texture.
void corruptValues(std::span<std::uint32_t> values, Fault fault) {
    if (fault == Fault::VatRowShift) {
        std::ranges::rotate(values, values.begin() + (values.empty() ? 0 : 1));
        return;
    }
    for (std::byte& byte : std::as_writable_bytes(values)) {
        byte = static_cast<std::byte>(toByte(srgbToLinear(static_cast<float>(byte) / 255)));
    }
}

Vat corrupted(Vat vat, Fault fault) {
    if (vat.descriptor.traits().isPacked) {
        for (int frame = 0; frame < vat.descriptor.frameCount(); ++frame) {
            const auto [first, count] = vat.valuesIn(frame);
            corruptValues(std::span(vat.words).subspan(first, count), fault);
        }
    } else if (fault == Fault::VatRowShift) {
        const auto row = static_cast<qsizetype>(vat.descriptor.frameBytes() / vat.descriptor.layout.rowsPerFrame);
        std::ranges::rotate(vat.positions, vat.positions.begin() + row);
    } else if (vat.descriptor.heldFormat() == PixelFormat::Exr16) {
        decodeAsSrgb<qfloat16>(vat.positions);
    } else {
        decodeAsSrgb<float>(vat.positions);
    }
    return vat;
}

ClothRun withoutPull(ClothRun run) {
    auto cloth = std::make_shared<Cloth>(*run.cloth);
    for (Garment& garment : cloth->garments) {
        garment.parameters.pull = 0;
    }
    run.cloth = std::move(cloth);
    return run;
}

/// What the fault needs and `frame` lacks, or null.
const char* lacking(Fault fault, const Frame& frame) {
    const auto blends = [](const Mesh& mesh) { return maxInfluences(mesh) > 1; };
    const auto pulls = [](const Garment& garment) { return garment.parameters.pull > 0; };
    switch (fault) {
    case Fault::StalePose:
        return frame.isCrowd() || frame.character().pose == evaluatePose(*frame.rig)
                   ? "an animated rig that is not played from a bake"
                   : nullptr;
    case Fault::DropInfluence:
        return !frame.isCrowd() && std::ranges::any_of(frame.rig->meshes, blends)
                   ? nullptr
                   : "vertices with several joints, not played from a bake";
    case Fault::FlipNormals:
        return nullptr;
    case Fault::VatRowShift:
    case Fault::VatSrgb:
        return frame.isCrowd() ? nullptr : "a crowd or a bake";
    case Fault::StaleCloth:
        return frame.hasCloth() ? nullptr : "cloth that is simulated, not baked";
    case Fault::NoPull:
        return frame.hasCloth() && std::ranges::any_of(frame.cloth().track->cloth().garments, pulls)
                   ? nullptr
                   : "simulated cloth with pull";
    case Fault::NoScatter:
        return frame.scattersOnScreen() ? nullptr : "skin that is scattered in screen space";
    }
    return nullptr;
}

} // namespace

Result<> checkInjectable(Fault fault, const Frame& frame) {
    if (const char* needed = lacking(fault, frame)) {
        return fail("the fault {} would change nothing here; it needs {}", faultNames[fault], needed);
    }
    return {};
}

template <class T>
std::shared_ptr<T> FaultInjector::changed(const std::shared_ptr<const void>& original, auto make) {
    if (std::exchange(original_, original) != original) {
        copy_ = std::make_shared<T>(make());
    }
    return std::static_pointer_cast<T>(copy_);
}

Frame FaultInjector::corrupt(Frame frame) {
    if (lacking(fault_, frame) != nullptr) {
        return frame;
    }
    switch (fault_) {
    case Fault::StalePose: // Where nothing has moved since the last frame, the rest pose was never replaced.
        frame.character().pose = frame.previous && frame.previous->character().pose != frame.character().pose
                                     ? frame.previous->character().pose
                                     : evaluatePose(*frame.rig);
        break;
    case Fault::DropInfluence:
    case Fault::FlipNormals:
        frame.rig = changed<Rig>(frame.rig, [&] {
            Rig rig = *frame.rig;
            std::ranges::for_each(rig.meshes, fault_ == Fault::FlipNormals ? flipNormals : dropInfluences);
            return rig;
        });
        break;
    case Fault::VatRowShift:
    case Fault::VatSrgb:
        frame.crowd().crowdAssets = changed<CrowdAssets>(frame.crowd().crowdAssets, [&] {
            CrowdAssets crowdAssets = *frame.crowd().crowdAssets;
            auto main = std::make_shared<CrowdCharacter>(*crowdAssets.characters[0]);
            main->vat = std::make_shared<Vat>(corrupted(*main->vat, fault_));
            crowdAssets.characters[0] = std::move(main);
            return crowdAssets;
        });
        break;
    case Fault::StaleCloth:
        frame.cloth().time = std::max(frame.cloth().time - frame.cloth().track->run().frameSeconds(), 0.0);
        break;
    case Fault::NoPull:
        frame.cloth().track =
            changed<ClothTrack>(frame.cloth().track, [&] { return withoutPull(frame.cloth().track->run()); });
        if (frame.previous) {
            frame.previous->cloth().track = frame.cloth().track;
        }
        break;
    case Fault::NoScatter:
        break;
    }
    return frame;
}

} // namespace rigkiln
