#include "ui/viewport/views.h"

#include "core/inspect/picking.h"
#include "core/scene/posing.h"
#include "ui/viewport/legend.h"
#include <QHBoxLayout>

namespace rigkiln {

Views::Views(Document& document, Playback& playback, DeviceOptions options)
    : document_(document), playback_(playback), options_(options), device_(new Viewport), reference_(new Viewport) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    for (Viewport* viewport : {device_, reference_}) {
        layout->addWidget(viewport, 1);
        listenTo(*viewport);
    }
    reference_->setBackend(Backend::Cpu, options_);
    redraw_.setSingleShot(true);
    connect(&redraw_, &QTimer::timeout, this, &Views::redraw);
    connect(device_, &Viewport::backendUnavailable, this, &Views::fallBack);
    connect(&playback, &Playback::changed, &redraw_, qOverload<>(&QTimer::start));
    connect(&document, &Document::stageChanged, this, &Views::followStage);
    connect(&document, &Document::stageChanged, this, &Views::updateOverlays);
    connect(&document, &Document::selectionChanged, this, &Views::updateOverlays);
    connect(&document, &Document::framingWanted, this, &Views::frameSelection);
    connect(&document, &Document::opened, this, [this] {
        framedIn_ = document_.scene().orientation;
        framedCrowd_ = document_.scene().crowd.shown;
        framing_ = !document_.scene().camera;
        camera_ = document_.scene().camera.value_or(document_.stage()->defaultCamera());
    });
}

void Views::listenTo(Viewport& viewport) {
    const auto move = [this](auto change) {
        return [this, change](auto amount) {
            if (document_.stage() != nullptr) {
                change(amount);
                framing_ = false;
                redraw_.start();
            }
        };
    };
    connect(&viewport, &Viewport::orbited, this, &Views::orbit);
    connect(&viewport, &Viewport::panned, this, move([this](glm::vec2 drag) { camera_.pan(drag); }));
    connect(&viewport, &Viewport::zoomed, this,
            move([this](float factor) { camera_.zoom(factor, document_.stage()->reach()); }));
    connect(&viewport, &Viewport::clicked, this,
            [this, &viewport](int joint, glm::vec3 direction) { pick(viewport.frame(), joint, direction); });
    connect(&viewport, &Viewport::turned, this, &Views::turnJoint);
    connect(&viewport, &Viewport::brushed, this, &Views::addDab);
    connect(&viewport, &Viewport::resized, this, &Views::followStage);
}

void Views::followStage() {
    const Stage* stage = document_.stage();
    if (stage == nullptr) {
        return;
    }
    if (std::exchange(framedCrowd_, stage->scene().crowd.shown) != stage->scene().crowd.shown) {
        camera_ = stage->defaultCamera();
        framing_ = true;
    }
    framing_ |= std::exchange(framedIn_, stage->scene().orientation) != stage->scene().orientation;
    if (framing_) {
        const float aspect = static_cast<float>(device_->width()) / static_cast<float>(device_->height());
        camera_ = stage->framed(camera_, std::nullopt, aspect);
    }
    redraw_.start();
}

void Views::frameSubject() {
    framing_ = true;
    followStage();
}

void Views::frameSelection() {
    const Stage& stage = *document_.stage();
    const Spot& spot = document_.selection();
    if (spot == Spot() || stage.drawsVat()) {
        frameSubject();
        return;
    }
    const Frame subject = stage.subjectAt(playback_.time());
    const std::vector<PosedMesh> posed = poseOnCpu(subject);
    std::vector<glm::vec3> points;
    if (spot.vertex >= 0 || spot.node >= 0) { // With enough around it to see where it is.
        const glm::vec3 point =
            spot.vertex >= 0 ? posed[spot.mesh].positions[spot.vertex] : glm::vec3(subject.nodes[spot.node][3]);
        for (int corner = 0; corner < 8; ++corner) {
            points.push_back(point + Box{glm::vec3(-0.1f), glm::vec3(0.1f)}.corner(corner) * stage.reach());
        }
    } else {
        for (const int mesh : meshesOf(*stage.rig(), spot)) {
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
    followStage();
}

void Views::showSkeleton(bool shown) {
    skeleton_ = shown;
    updateOverlays();
}

void Views::updateOverlays() {
    if (const Stage* stage = document_.stage()) {
        RigTools tools{stage->rig(), stage->rig()->jointNodes(), document_.selection(), skeleton_, legendOf(*stage)};
        device_->setRigTools(tools);
        tools.legend.clear();
        reference_->setRigTools(tools);
    }
}

void Views::pick(const Frame& frame, int joint, glm::vec3 direction) {
    const Stage& stage = *document_.stage();
    if (frame.posed != stage.rig()) {
        return;
    } // The picture is still of the last rig.
    document_.select(joint >= 0 ? Spot{.node = joint}
                                : pickVertex(*stage.rig(), poseOnCpu(stage.subjectAt(frame.time)), stage.scene().hidden,
                                             frame.view.eye, direction));
    if (document_.selection() != Spot()) {
        Q_EMIT picked();
    }
}

void Views::turnJoint(int axis, float radians) {
    if (const int node = document_.selection().node; node >= 0) {
        framing_ = false; // The camera must not follow the limb.
        document_.edit(
            tr("Turn joint"),
            [&](Scene& scene) { scene.testPose.turn(document_.stage()->rig()->nodeLabels()[node], axis, radians); },
            Document::Merge::WithSameLabel);
    }
}

void Views::orbit(glm::vec2 drag) {
    camera_.orbit(drag);
    framing_ = false;
    redraw_.start();
}

void Views::showEvent(QShowEvent* /*event*/) {
    redraw_.start();
}

void Views::setBackend(Backend backend) {
    device_->setBackend(backend, options_);
    Q_EMIT backendChanged(backend);
    redraw_.start();
}

void Views::fallBack(const QString& reason) {
    const Backend lost = device_->backend();
    unavailable_.push_back(lost);
    const std::span<const Backend> all = deviceBackends();
    const auto next =
        std::ranges::find_if(all, [this](Backend backend) { return !std::ranges::contains(unavailable_, backend); });
    setBackend(next == all.end() ? Backend::Cpu : *next);
    Q_EMIT failed(tr("%1 is unavailable: %2. Using %3 instead.")
                      .arg(backendTitles[lost], reason, backendTitles[device_->backend()]));
}

void Views::showReference(bool shown) {
    reference_->setVisible(shown);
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

void Views::addDab(const Dab& dab) {
    document_.edit(
        tr("Paint cloth"),
        [&](Scene& scene) {
            for (ClothSettings& garment : scene.cloth.garments) {
                if (garment.mesh == paintedMesh_ && (garment.dabs.empty() || garment.dabs.back() != dab)) {
                    garment.dabs.push_back(dab);
                }
            }
        },
        Document::Merge::WithSameLabel);
}

void Views::redraw() {
    Q_EMIT shotChanged();
    if (const Stage* stage = document_.stage(); stage != nullptr && isVisible()) {
        // Both get the very same frame, even where the layout gave one of them a spare pixel.
        // Motion is shown at whole frames, so that each one's previous positions are the last one's.
        const double time = stage->scene().display == ViewMode::Motion ? playback_.frameTime() : playback_.time();
        Frame frame = stage->frame({time, camera_, device_->pixelSize(), samples_});
        frame.progressive = true;
        device_->draw(frame);
        if (!reference_->isHidden()) {
            frame.scattering = device_->status().preIntegrated ? Scattering::PreIntegrated : frame.scattering;
            reference_->draw(frame);
        }
    }
}

} // namespace rigkiln
