#include "core/documents/compare/baseline.h"

#include "core/base/json.h"
#include "core/base/versions.h"
#include "core/documents/compare/packed_capture.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/frames.h"

#include <QFile>
#include <QJsonDocument>
#include <QSaveFile>
#include <QtEndian>

#include <bit>

namespace rigkiln {

namespace {

static_assert(std::endian::native == std::endian::little, "blocks are stored as they lie in memory");

constexpr QByteArrayView magic = "RKCAPTUR";
constexpr std::string_view formatName = "rigkiln-capture";
constexpr int formatVersion = 2; ///< Version 1 has other lighting and levels of detail, and does not pack its pixels.

/// What a scene must share with a baseline for their captures to be of the same things.
QJsonObject identityOf(const LoadedScene& loaded) {
    const Frame frame = makeFrame(loaded, {});
    return {{"clip", toJson(loaded.clip() == restPose ? "" : loaded.asset().clipLabels[loaded.clip()])},
            {"seconds", std::round(1000.0 * loaded.duration()) / 1000},
            {"meshes", std::ssize(frame.rig->meshes) + qint64{0}},
            {"vertices", qint64{frame.rig->vertexCount()}},
            {"instances", frame.isCrowd() ? frame.crowd().crowd.count : 0},
            {"particles", frame.hasCloth() ? static_cast<qint64>(frame.cloth().track->cloth().particleCount()) : 0},
            {"scattering", toJson(scatterings[frame.scattering])},
            {"view", toJson(viewModes[loaded.scene().display])}};
}

/// Passes a source's particles on, and writes down those that it is asked for.
class Recorder final : public CaptureSource {
public:
    Recorder(CaptureSource& source, QSaveFile& file, std::optional<Tolerances> roundedFor)
        : source_(source), file_(file), roundedFor_(roundedFor) {
        file_.write(magic.toByteArray());
    }

    [[nodiscard]] std::string deviceName() const override { return source_.deviceName(); }

    [[nodiscard]] Result<std::vector<glm::vec3>> particles(const Frame& frame) override {
        RK_TRY(simulated, source_.particles(frame));
        if (!clothTimes_.contains(frame.cloth().time)) {
            write(formatted("cloth/{}", clothTimes_.size()), compressed(simulated));
            clothTimes_.append(frame.cloth().time);
        }
        return std::move(simulated);
    }

    [[nodiscard]] Result<Capture> capture(const Frame& frame) override {
        RK_TRY(made, source_.capture(frame));
        write(formatted("{}/vertices", captured_), compressed(made.vertices));
        for (const auto& [name, block] : packPixels(made, frame, roundedFor_)) {
            write(formatted("{}/{}", captured_, name), block);
        }
        ++captured_;
        return std::move(made);
    }

    /// Returns `track` as it is simulated one frame at a time, and writes down the state that each frame starts from.
    [[nodiscard]] std::shared_ptr<ClothTrack> guided(const ClothTrack& track) {
        return guidedBy(std::make_shared<ClothTrack>(track.run(), [this](std::int64_t frame, const ClothState& state) {
            if (!clothStates_.contains(qint64{frame})) {
                write(formatted("state/{}", frame), compressed(std::vector<glm::vec3>(state.begin(), state.end())));
                clothStates_.append(qint64{frame});
            }
        }));
    }

    void finish(QJsonObject index) {
        index["clothStates"] = clothStates_;
        index["blocks"] = blocks_;
        index["clothTimes"] = clothTimes_;
        const qint64 start = file_.pos();
        writeAll(file_, QJsonDocument(index).toJson(QJsonDocument::Compact));
        file_.write(reinterpret_cast<const char*>(&start), sizeof(start));
    }

private:
    static QByteArray compressed(std::span<const glm::vec3> points) {
        return qCompress(reinterpret_cast<const uchar*>(points.data()), static_cast<qsizetype>(points.size_bytes()));
    }

    void write(const std::string& name, const QByteArray& packed) {
        blocks_[QString::fromStdString(name)] = QJsonArray{file_.pos(), packed.size()};
        writeAll(file_, packed); // The file remembers a failure until it is committed.
    }

    CaptureSource& source_;
    QSaveFile& file_;
    std::optional<Tolerances> roundedFor_;
    QJsonObject blocks_;
    QJsonArray clothTimes_;
    QJsonArray clothStates_;
    int captured_ = 0;
};

/// Times are computed again on the machine that compares, which may round them otherwise.
template <class Range, class TimeOf>
std::ptrdiff_t indexOfTime(const Range& range, double time, TimeOf timeOf) {
    const auto found = std::ranges::find_if(range, [&](double saved) { return std::abs(saved - time) < 1e-6; }, timeOf);
    if (found == range.end()) {
        reject("it has no capture at {:.4f} s; save it again from this scene", time);
    }
    return found - range.begin();
}

QByteArray readAt(const Path& path, std::int64_t offset, std::int64_t size) {
    QFile file(toQString(path));
    const bool there =
        file.open(QIODevice::ReadOnly) && offset >= 0 && size >= 0 && size <= file.size() - offset && file.seek(offset);
    if (!there) {
        reject("it is cut short or damaged");
    }
    return file.read(size);
}

} // namespace

Result<> saveBaseline(const Path& file, const LoadedScene& loaded, std::span<const FrameRequest> requests,
                      CaptureSource& source, const std::string& backend, const Progress& progress,
                      Precision precision) {
    if (extensionOf(file) != baselineExtension) {
        return fail("{}: a baseline's name must end in {}", toText(file), baselineExtension);
    }
    RK_CHECK(makeFolder(absolutePath(file).parent_path()));
    QSaveFile out(toQString(file));
    if (!out.open(QIODevice::WriteOnly)) {
        return fail("{}: cannot write it: {}", toText(file), out.errorString().toStdString());
    }
    Recorder recorder(source, out,
                      precision == Precision::Exact ? std::nullopt : std::optional(loaded.scene().tolerances));
    QJsonArray saved;
    const bool isGuided = makeFrame(loaded, {}).hasCloth() && isChaotic(loaded.clothTrack());
    const std::shared_ptr<ClothTrack> guided = isGuided ? recorder.guided(*loaded.clothTrack()) : nullptr;
    for (FrameRequest request : requests) {
        request.withPrevious = true;
        Frame shown = makeFrame(loaded, request);
        if (guided) {
            shown.cloth().track = shown.previous->cloth().track = guided;
        }
        RK_TRY(frame, withParticlesOf(recorder, std::move(shown)));
        if (frame.hasCloth() && saved.empty()) {
            RK_CHECK(measureClothParity(frame, recorder, recorder));
        }
        RK_CHECK(recorder.capture(frame));
        saved.append(QJsonObject{{"time", request.time},
                                 {"camera", toJson(request.camera)},
                                 {"picture", toJson(PictureSettings{request.size, request.samples})}});
        if (progress && !progress(static_cast<float>(saved.size()) / static_cast<float>(requests.size()))) {
            return cancelled();
        }
    }
    recorder.finish({{"format", toJson(formatName)},
                     {"version", formatVersion},
                     {"program", toJson(programVersion())},
                     {"backend", toJson(backend)},
                     {"device", toJson(source.deviceName())},
                     {"driver", toJson(source.driverVersion())},
                     {"scattersOnScreen", source.scattersOnScreen()},
                     {"scene", identityOf(loaded)},
                     {"shots", saved}});
    if (!out.commit()) {
        return fail("{}: cannot write it: {}", toText(file), out.errorString().toStdString());
    }
    return {};
}

FrameRequest nearestRequest(std::span<const FrameRequest> requests, double time) {
    return std::ranges::min(requests, {},
                            [time](const FrameRequest& request) { return std::abs(request.time - time); });
}

Result<std::unique_ptr<Baseline>> Baseline::open(const Path& file, const LoadedScene& loaded) {
    RK_CHECK(checkReadable(file));
    return guarded(file, [&] {
        auto baseline = std::make_unique<Baseline>();
        baseline->file_ = file;
        baseline->fitTo(loaded, baseline->readIndex());
        return baseline;
    });
}

Result<Sampling> Baseline::samplingOf(const Path& file) {
    return guarded(file, [&] {
        Baseline baseline;
        baseline.file_ = file;
        baseline.readIndex();
        const std::vector<FrameRequest>& saved = baseline.requests_;
        return Sampling{saved[0].size, saved[0].samples, saved.size(),
                        saved.size() > 1 ? saved[1].time - saved[0].time : 0};
    });
}

void Baseline::fitTo(const LoadedScene& loaded, const QByteArray& indexText) {
    if (version_ == 1) {
        const bool hasLevels = loaded.drawsVat() && loaded.crowdAssets()->characters[0]->impostor;
        lastComparable_ = hasLevels ? FrameStage::Vertices : FrameStage::Motion;
    }

    scattering_ = loaded.scene().scattering;
    const QJsonValue then = QJsonValue::fromJson(indexText)["scene"];
    const QJsonObject now = identityOf(loaded);
    for (const QString& key : now.keys()) {
        const bool countsLevels = key == "meshes" || key == "vertices";
        const bool isUnknown =
            (countsLevels && lastComparable_ == FrameStage::Vertices) || (key == "seconds" && version_ == 1);
        if (then[key] != now[key] && !isUnknown) {
            reject("it is of another scene: \"{}\" was {}, and is now {}", key.toStdString(),
                   then[key].toJson().trimmed().toStdString(), now[key].toJson().trimmed().toStdString());
        }
    }
    if (const Json frames = Json::parse(indexText)["clothStates"]; !frames.items().empty() && loaded.clothTrack()) {
        readClothGuide(frames, *loaded.clothTrack());
    }
}

QByteArray Baseline::readIndex() {
    const std::int64_t end = QFile(toQString(file_)).size() - 8;
    if (end < 0 || readAt(file_, 0, magic.size()) != magic) {
        const bool isPointer = end > 16 && readAt(file_, 0, 24).startsWith("version https://git-lfs");
        reject("{}", isPointer ? "this is a Git LFS pointer, not the baseline; run `git lfs pull`"
                               : "it is not a baseline; `compare --save-baseline` makes one");
    }
    const auto start = std::max<qint64>(qFromLittleEndian<qint64>(readAt(file_, end, 8).constData()), -1);
    const QByteArray text = readAt(file_, start, end - start);
    const Json index = Json::parse(text);
    version_ = checkFormat(index, formatName, formatVersion);
    backend_ = index["backend"].text();
    device_ = index["device"].text();
    driver_ = index["driver"].textOr("");
    scatters_ = index["scattersOnScreen"].flagOr(true);
    for (const Json& request : index["shots"].items()) {
        const Scene scene{.time = request["time"].real(),
                          .camera = readCamera(request["camera"]),
                          .picture = readPicture(request["picture"])};
        orReject(validate(scene));
        requests_.push_back({scene.time, *scene.camera, scene.picture.size, scene.picture.samples});
    }
    if (requests_.empty()) {
        reject("it holds no frames");
    }
    std::ranges::transform(index["clothTimes"].items(), std::back_inserter(clothTimes_), &Json::real);
    for (const std::string& name : index["blocks"].keys()) {
        const std::vector<Json> range = index["blocks"][name].items();
        if (range.size() == 2) {
            blocks_[name] = {range[0].integer(0, end), range[1].integer(4, end)};
        }
    }
    return text;
}

void Baseline::readClothGuide(const Json& frames, const ClothTrack& track) {
    std::map<std::int64_t, std::vector<glm::vec3>> states;
    for (const Json& frame : frames.items()) {
        states[frame.integer()] =
            read<glm::vec3>(formatted("state/{}", frame.integer()), 3 * track.cloth().particleCount());
    }
    clothGuide_ = std::make_shared<ClothTrack>(track.run(), [states = std::move(states)](std::int64_t frame,
                                                                                         ClothState& state) {
        // The masses stay the scene's, so that a change to them or to the pins shows.
        for (std::size_t i = 0; states.contains(frame) && i < std::min(states.at(frame).size(), state.size()); ++i) {
            state[i] = {states.at(frame)[i], state[i].w};
        }
    });
}

QByteArray Baseline::readBlock(const std::string& name) const {
    const auto block = blocks_.find(name);
    if (block == blocks_.end()) {
        reject("its block \"{}\" is missing", name);
    }
    return readAt(file_, block->second.first, block->second.second);
}

template <class T>
std::vector<T> Baseline::read(const std::string& name, std::size_t count) const {
    const QByteArray packed = readBlock(name);
    const std::size_t bytes = qFromBigEndian<quint32>(packed.constData());
    if (bytes == 0) {
        return {};
    }
    const QByteArray plain = bytes == count * sizeof(T) ? qUncompress(packed) : QByteArray();
    if (std::cmp_not_equal(plain.size(), count * sizeof(T))) {
        reject("its block \"{}\" is damaged", name);
    }
    const auto* const values = reinterpret_cast<const T*>(plain.constData());
    return {values, values + count};
}

Result<std::vector<glm::vec3>> Baseline::particles(const Frame& frame) {
    return guarded(file_, [&] {
        auto saved =
            read<glm::vec3>(formatted("cloth/{}", indexOfTime(clothTimes_, frame.cloth().time, std::identity())),
                            frame.cloth().track->cloth().particleCount());
        if (saved.empty()) {
            reject("its cloth is damaged");
        }
        return saved;
    });
}

void Baseline::readFirstVersion(const std::string& prefix, glm::ivec2 size, Capture& capture) const {
    const std::size_t pixels = static_cast<std::size_t>(size.x) * size.y;
    const auto readPlane = [&]<class T>(const char* name, std::vector<T>& values) {
        values = lastComparable_ > FrameStage::Vertices ? read<T>(prefix + name, pixels) : std::vector<T>();
        if (capture.ids.empty() && !values.empty()) {
            reject("its block \"{}ids\" is damaged", prefix);
        }
    };
    readPlane("ids", capture.ids);
    readPlane("depths", capture.depths);
    readPlane("normals", capture.normals);
    readPlane("motion", capture.motion);
    readPlane("shadow", capture.shadow);
    readPlane("skin", capture.skin);
    readPlane("ties", capture.ties);
    if (const std::vector<uchar> colour = read<uchar>(prefix + "colour", 4 * pixels); !colour.empty()) {
        capture.colour = QImage(colour.data(), size.x, size.y, QImage::Format_RGBX8888).copy();
    }
}

Result<Capture> Baseline::capture(const Frame& frame) {
    return guarded(file_, [&] {
        if (frame.hasSkin() && frame.scattering != scattering_ && scatters_) {
            reject("its skin is scattered on the screen, which a device without float targets cannot match");
        }
        const std::string prefix = formatted("{}/", indexOfTime(requests_, frame.time, &FrameRequest::time));
        Capture capture{.vertices = read<glm::vec3>(prefix + "vertices", sampledVertexCount(frame))};
        if (version_ == 1) {
            readFirstVersion(prefix, frame.size, capture);
        } else {
            unpackPixels([&](const std::string& name) { return readBlock(prefix + name); }, frame.size, capture);
        }
        if (capture.colour.isNull() || !idsFit(capture, frame)) {
            reject("its capture at {:.4f} s does not fit the scene's meshes", frame.time);
        }
        return capture;
    });
}

} // namespace rigkiln
