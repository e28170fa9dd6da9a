#include "ui/viewport/views.h"

#include "core/baking/inspect/picking.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "ui/viewport/busy_bar.h"
#include "ui/viewport/legend.h"

#include <QHBoxLayout>

namespace rigkiln {

namespace {

QWidget* withBusyBar(Viewport& viewport) {
    auto* bar = new BusyBar;
    QObject::connect(&viewport, &Viewport::staleChanged, bar, &BusyBar::setBusy);
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(&viewport, 1);
    return column;
}

} // namespace

Views::Views(Document& document, Playback& playback, DeviceOptions options, Check check)
    : document_(document), playback_(playback), options_(options), device_(new Viewport), reference_(new Viewport),
      referenceColumn_(withBusyBar(*reference_)), check_(std::move(check)) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(withBusyBar(*device_), 1);
    layout->addWidget(referenceColumn_, 1);
    listenTo(*device_);
    listenTo(*reference_);
    reference_->setBackend(Backend::Cpu, options_);
    redraw_.setSingleShot(true);
    connect(&redraw_, &QTimer::timeout, this, &Views::redraw);
    connect(device_, &Viewport::backendUnavailable, this, [this](const QString& reason) {
        passOver(device_->backend(), tr("%1 is unavailable: %2").arg(backendTitles[device_->backend()], reason));
    });
    connect(&playback, &Playback::changed, &redraw_, qOverload<>(&QTimer::start));
    connect(&document, &Document::loadedChanged, this, &Views::followLoaded);
    connect(&document, &Document::loadedChanged, this, &Views::updateOverlays);
    connect(&document.selection(), &Selection::changed, this, &Views::updateOverlays);
    connect(&document.selection(), &Selection::framingWanted, this, &Views::frameSelection);
    connect(&document, &Document::opened, this, [this] {
        framedIn_ = document_.scene().orientation;
        framedCrowd_ = document_.scene().crowd.shown;
        framedBeside_ = document_.scene().display == ViewMode::BakeBeside;
        framing_ = !document_.scene().camera;
        camera_ = document_.scene().camera.value_or(defaultCamera(*document_.loaded()));
    });
}

void Views::listenTo(Viewport& viewport) {
    const auto move = [this](auto change) {
        return [this, change](auto amount) {
            if (document_.loaded() != nullptr) {
                change(amount);
                cameraMoved();
            }
        };
    };
    connect(&viewport, &Viewport::orbited, this, &Views::orbit);
    connect(&viewport, &Viewport::panned, this, move([this](glm::vec2 drag) {
        camera_.pan(drag);
        if (floor_) { // The target slides along the floor.
            camera_.target.y = std::max(camera_.target.y, cameraFloor().heightAt(camera_.target));
        }
    }));
    connect(&viewport, &Viewport::sunDragged, this, &Views::turnSun);
    connect(&viewport, &Viewport::zoomed, this,
            move([this](float factor) { camera_.zoom(factor, document_.loaded()->reach()); }));
    connect(&viewport, &Viewport::clicked, this,
            [this, &viewport](int joint, glm::vec3 direction) { pick(viewport.frame(), joint, direction); });
    connect(&viewport, &Viewport::turned, this, &Views::turnJoint);
    connect(&viewport, &Viewport::brushed, this, &Views::addStamp);
    connect(&viewport, &Viewport::clothDragged, this, [this](const ClothChange& change) {
        framing_ = false; // The camera must not follow the cloth.
        document_.edit(
            tr("Drag in the view"), [&](Scene& scene) { change(scene.cloth); }, Document::Merge::WithSameLabel);
    });
    connect(&viewport, &Viewport::resized, this, &Views::followLoaded);
}

void Views::followLoaded() {
    const LoadedScene* loaded = document_.loaded();
    if (loaded == nullptr) {
        return;
    }
    floor_.reset();
    if (std::exchange(framedCrowd_, loaded->scene().crowd.shown) != loaded->scene().crowd.shown) {
        camera_ = defaultCamera(*loaded);
        framing_ = true;
    }
    const bool isBeside = loaded->scene().display == ViewMode::BakeBeside;
    framing_ |= std::exchange(framedBeside_, isBeside) != isBeside;
    framing_ |= std::exchange(framedIn_, loaded->scene().orientation) != loaded->scene().orientation;
    if (framing_) {
        const float aspect = static_cast<float>(device_->width()) / static_cast<float>(device_->height());
        camera_ = framed(*loaded, camera_, std::nullopt, aspect);
    }
    redraw_.start();
}

void Views::frameSubject() {
    framing_ = true;
    followLoaded();
}

void Views::frameSelection() {
    const LoadedScene& loaded = *document_.loaded();
    const RigLocation& location = document_.selection().location();
    if (location == RigLocation() || loaded.drawsVat()) {
        frameSubject();
        return;
    }
    const Frame subject = subjectAt(loaded, playback_.time());
    const std::vector<PosedMesh> posed = poseOnCpu(subject);
    std::vector<glm::vec3> points;
    if (location.vertex >= 0 || location.node >= 0) { // Frame enough around it to see where it is.
        const glm::vec3 point = location.vertex >= 0 ? posed[location.mesh].positions[location.vertex]
                                                     : glm::vec3(subject.character().nodes[location.node][3]);
        for (int corner = 0; corner < 8; ++corner) {
            points.push_back(point + Box{glm::vec3(-0.1f), glm::vec3(0.1f)}.corner(corner) * loaded.reach());
        }
    } else {
        for (const int mesh : meshesOf(*loaded.rig(), location)) {
            points.insert(points.end(), posed[mesh].positions.begin(), posed[mesh].positions.end());
        }
    }
    camera_.frame(points, static_cast<float>(device_->width()) / static_cast<float>(device_->height()));
    framing_ = false;
    redraw_.start();
}

void Views::lookFrom(float yaw, float pitch) {
    camera_.yaw = yaw;
    camera_.pitch = pitch;
    followLoaded();
}

void Views::showSkeleton(bool shown) {
    skeleton_ = shown;
    updateOverlays();
}

void Views::updateOverlays() {
    if (const LoadedScene* loaded = document_.loaded()) {
        RigTools tools{loaded->rig(), loaded->rig()->jointNodes(), document_.selection().location(), skeleton_,
                       legendOf(*loaded)};
        device_->setRigTools(tools);
        tools.legend.clear();
        reference_->setRigTools(tools);
    }
}

void Views::pick(const Frame& frame, int joint, glm::vec3 direction) {
    const LoadedScene& loaded = *document_.loaded();
    if (frame.isCrowd() || frame.character().posed != loaded.rig()) {
        return;
    } // The picture is still of the last rig.
    document_.selection().select(joint >= 0 ? RigLocation{.node = joint}
                                            : pickVertex(*loaded.rig(), poseOnCpu(subjectAt(loaded, frame.time)),
                                                         loaded.scene().hidden, frame.view.eye, direction));
    if (document_.selection().location() != RigLocation()) {
        Q_EMIT picked();
    }
}

void Views::turnJoint(int axis, float radians) {
    if (const int node = document_.selection().location().node; node >= 0) {
        framing_ = false; // The camera must not follow the limb.
        document_.edit(
            tr("Turn joint"),
            [&](Scene& scene) { scene.testPose.turn(document_.loaded()->rig()->nodeLabels()[node], axis, radians); },
            Document::Merge::WithSameLabel);
    }
}

void Views::orbit(glm::vec2 drag) {
    camera_.orbit(drag);
    cameraMoved();
}

CameraFloor Views::cameraFloor() const {
    const LoadedScene* loaded = document_.loaded();
    return {floor_.value_or(0), loaded != nullptr ? loaded->terrain() : nullptr};
}

void Views::cameraMoved() {
    camera_ = floor_ ? keptAbove(camera_, cameraFloor()) : camera_;
    framing_ = false;
    redraw_.start();
}

void Views::turnSun(glm::vec2 drag) {
    if (document_.loaded() == nullptr) {
        return;
    }
    const float shownElevation = document_.loaded()->sky()->sunElevation; // It holds until the user sets one.
    document_.edit(
        tr("Turn the sun"),
        [&](Scene& scene) {
            Look& look = scene.look;
            look.sunAzimuth = std::remainder(look.sunAzimuth + 180 * drag.x, 360.0f);
            look.sunElevation = std::clamp(look.sunElevation.value_or(shownElevation) - 90 * drag.y, 0.0f, 90.0f);
        },
        Document::Merge::WithSameLabel);
}

void Views::showEvent(QShowEvent* /*event*/) {
    redraw_.start();
}

void Views::afterCheck(Backend backend, const std::function<void(const BackendCheck&)>& done) {
    checking_.discard();
    if (!check_ || backend == Backend::Cpu) {
        done({.backend = backend});
        return;
    }
    Q_EMIT device_->staleChanged(true); // This runs the busy bar.
    // A driver may take many seconds over a new device's shaders. A view that has nothing yet uses the CPU meanwhile.
    QTimer::singleShot(1500, this, [this] {
        if (checking_.isRunning() && device_->drawnWith().isEmpty()) {
            device_->setBackend(Backend::Cpu, options_);
            redraw_.start();
            Q_EMIT checkIsLong();
        }
    });
    checking_.run(
        [check = check_, backend](const Progress& progress) { return Result<BackendCheck>(check(backend, progress)); },
        [this, done](const Result<BackendCheck>& result) {
            Q_EMIT device_->staleChanged(false);
            result ? done(*result) : Q_EMIT failed(QString::fromStdString(result.error().message));
        });
}

void Views::drawWith(Backend backend) {
    device_->setBackend(backend, options_);
    Q_EMIT backendChanged(backend);
    redraw_.start();
    if (!untoldReasons_.empty()) {
        Q_EMIT failed(
            tr("%1. Using %2 instead.").arg(std::exchange(untoldReasons_, {}).join(". "), backendTitles[backend]));
    }
}

void Views::setBackend(Backend backend) {
    untoldReasons_.clear();
    afterCheck(backend, [this](const BackendCheck& check) {
        const QString message = QString::fromStdString(check.message());
        if (check.outcome == BackendCheck::Crashed) {
            drawWith(device_->backend()); // That is the CPU, if none has drawn yet.
            Q_EMIT failed(tr("%1. Choose another under View → Backend.").arg(message));
            return;
        }
        drawWith(check.backend);
        if (check.outcome == BackendCheck::Differs) {
            Q_EMIT failed(tr("%1, so its pictures may be wrong.").arg(message));
        }
    });
}

void Views::useBestBackend() {
    const std::span<const Backend> all = deviceBackends();
    const auto best =
        std::ranges::find_if(all, [this](Backend backend) { return !std::ranges::contains(passedOver_, backend); });
    afterCheck(best == all.end() ? Backend::Cpu : *best, [this](const BackendCheck& check) {
        if (check.outcome == BackendCheck::Differs || check.outcome == BackendCheck::Crashed) {
            passOver(check.backend, QString::fromStdString(check.message()));
        } else {
            drawWith(check.backend);
        }
    });
}

void Views::passOver(Backend backend, const QString& reason) {
    passedOver_.push_back(backend);
    untoldReasons_.push_back(reason);
    useBestBackend();
}

void Views::showReference(bool shown) {
    referenceColumn_->setVisible(shown);
    redraw_.start();
}

void Views::setMultisampling(bool on) {
    samples_ = on ? 4 : 1;
    redraw_.start();
}

void Views::setClothTools(const ClothTools& tools) {
    paintedMesh_ = tools.mesh;
    device_->setClothTools(tools);
    reference_->setClothTools(tools);
    redraw_.start();
}

void Views::addStamp(const BrushStamp& stamp) {
    document_.edit(
        tr("Paint cloth"),
        [&](Scene& scene) {
            for (ClothSettings& garment : scene.cloth.garments) {
                if (garment.mesh == paintedMesh_ && (garment.stamps.empty() || garment.stamps.back() != stamp)) {
                    garment.stamps.push_back(stamp);
                }
            }
        },
        Document::Merge::WithSameLabel);
}

void Views::redraw() {
    if (const LoadedScene* loaded = document_.loaded(); loaded != nullptr && isVisible()) {
        // Both views get the very same frame, even where the layout gave one of them a spare pixel. Motion is shown
        // at whole frames, so that each one's previous positions are the last one's.
        const double time = loaded->scene().display == ViewMode::Motion ? playback_.frameTime() : playback_.time();
        Frame frame = makeFrame(*loaded, {time, camera_, device_->pixelSize(), samples_});
        floor_ = loaded->scene().crowd.shown ? std::optional(frame.ground.centre.y) : std::nullopt;
        // Only a frame tells where the floor is.
        if (const CameraFloor floor = cameraFloor();
            floor_ && (floor.isOver(camera_.eye()) || floor.isOver(camera_.target))) {
            camera_ = keptAbove(camera_, floor);
            frame = makeFrame(*loaded, {time, camera_, device_->pixelSize(), samples_});
        }
        frame.progressive = true;
        device_->draw(frame);
        if (!referenceColumn_->isHidden()) {
            frame.scattering = device_->status().preIntegrated ? Scattering::PreIntegrated : frame.scattering;
            reference_->draw(frame);
        }
    }
    Q_EMIT requestChanged();
}

} // namespace rigkiln
