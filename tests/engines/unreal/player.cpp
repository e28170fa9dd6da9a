#include "tests/engines/unreal/player.h"

#include "tests/engines/unreal/stubs.h"

#include <QJsonArray>

// The stubs must come first.
#include "resources/decoders/unreal/RigkilnVatComponent.cpp" // NOLINT(bugprone-suspicious-include)

namespace rigkiln::test {
namespace {

template <class T>
TArray<T> arrayFrom(const QJsonValue& list, const auto& convert) {
    TArray<T> values;
    for (const QJsonValue entry : list.toArray()) {
        values.push_back(convert(entry));
    }
    return values;
}

float floatFrom(const QJsonValue& number) {
    return static_cast<float>(number.toDouble());
}

FString stringFrom(const QJsonValue& text) {
    return text.toString().toStdString().c_str();
}

FRigkilnVatClip clipFrom(const QJsonValue& json) {
    const auto floats = [](const QJsonValue& list) { return arrayFrom<float>(list, floatFrom); };
    const auto event = [](const QJsonValue& own) {
        return FRigkilnVatEvent{stringFrom(own["name"]), floatFrom(own["time"])};
    };
    const auto socket = [&](const QJsonValue& own) {
        return FRigkilnVatSocket{stringFrom(own["name"]), floats(own["positions"]), floats(own["rotations"]),
                                 floats(own["scales"])};
    };
    return {.Name = stringFrom(json["name"]),
            .Duration = floatFrom(json["duration"]),
            .bLoops = json["loops"].toBool(),
            .Events = arrayFrom<FRigkilnVatEvent>(json["events"], event),
            .Page = json["page"].toInt(),
            .Start = json["start"].toInt(),
            .EvenFrames = json["even_frames"].toInt(),
            .Phases = floats(json["phases"]),
            .Root = floats(json["root"]),
            .Sockets = arrayFrom<FRigkilnVatSocket>(json["sockets"], socket)};
}

/// Gives the Custom node its inputs as rigkiln_material.py wires them: from the material, and from custom data.
QJsonObject drawOf(const QJsonValue& material, const float* own, double seconds) {
    return {
        {"textures", QJsonArray{material["First"], material["Second"], material["Third"]}},
        {"constants", QJsonArray{material["Layout"], material["Streams"], material["Least"], material["Most"],
                                 QJsonArray{own[0], own[1], own[2], own[3]}, QJsonArray{own[4], own[5], own[6], own[7]},
                                 QJsonArray{own[8], own[9], seconds, 0}}}};
}

} // namespace

Result<QJsonObject> importWithUnrealMock(const Path& folder) {
    RK_TRY(output, outputOf("python3", {"-B", playerFile("unreal/mock_editor.py"), toQString(folder)}));
    return QJsonValue::fromJson(output).toObject();
}

Result<QJsonObject> playWithUnrealStubs(const EngineJob& job) {
    RK_TRY(assets, importWithUnrealMock(job.manifest.parent_path()));
    const QString name = describe(job)["name"].toString();
    const QJsonValue asset = assets.value(QString("/Game/Rigkiln/%1/DA_%1").arg(name));
    URigkilnVatBake bake;
    bake.Clips = arrayFrom<FRigkilnVatClip>(asset["clips"], clipFrom);

    QJsonArray events;
    URigkilnVatComponent crowd;
    crowd.OnClipEvent.Broadcast = [&](int instance, const FString& clip, const FString& event) {
        events.append(QString("%1 %2 %3").arg(instance).arg(*clip, *event));
    };
    crowd.OnClipEnded.Broadcast = [&](int instance, const FString& clip) {
        crowd.OnClipEvent.Broadcast(instance, clip, "ends");
    };
    crowd.SetBake(&bake);
    for (std::size_t i = 0; i < job.places.size(); ++i) {
        crowd.AddInstance({});
    }
    FVector travel;
    for (const GameFrame& frame : job.frames) {
        const double delta = frame.time - std::exchange(crowd.GetWorld()->Seconds, frame.time);
        crowd.TickComponent(static_cast<float>(delta), {}, nullptr);
        travel += static_cast<const glm::dvec3&>(crowd.GetRootStep(0));
        for (const ClipStart& start : frame.starts) {
            crowd.Play(start.instance, start.clip.c_str(), start.fade, start.phase, start.speed, start.loop);
        }
    }

    QJsonArray draws;
    for (std::size_t i = 0; i < job.places.size(); ++i) {
        draws.append(drawOf(asset["mesh"]["materials"][0],
                            &crowd.PerInstanceSMCustomData[i * crowd.NumCustomDataFloats], crowd.GetWorld()->Seconds));
    }
    QJsonArray socket;
    for (int i = 0; i < 16 && !job.socket.empty(); ++i) {
        socket.append(crowd.GetVatSocket(0, job.socket.c_str()).Matrix()[i / 4][i % 4]);
    }
    return QJsonObject{
        {"events", events}, {"travel", QJsonArray{travel.x, travel.y, travel.z}}, {"socket", socket}, {"draws", draws}};
}

} // namespace rigkiln::test
