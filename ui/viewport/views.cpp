#include "ui/viewport/views.h"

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
    connect(&document, &Document::opened, this, [this] {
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
