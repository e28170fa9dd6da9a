#pragma once

#include "core/playback/frame/camera_floor.h"
#include "render/renderer/backend_check.h"
#include "ui/model/document.h"
#include "ui/model/job.h"
#include "ui/model/playback.h"
#include "ui/viewport/viewport.h"

namespace rigkiln {

/// A device's view, and if it is asked for the CPU reference beside it, on one camera and one clock. Each draws at its
/// own pace, and neither draws while nothing changes.
class Views : public QWidget {
    Q_OBJECT
public:
    /// Tells whether a backend can be trusted. It is called off the main thread.
    using Check = std::function<BackendCheck(Backend, const Progress&)>;

    Views(Document& document, Playback& playback, DeviceOptions options, Check check);

    [[nodiscard]] Viewport& device() const { return *device_; }
    [[nodiscard]] Viewport& reference() const { return *reference_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    /// Whether the camera keeps the subject framed, as it does until the user moves it.
    [[nodiscard]] bool isFraming() const { return framing_; }
    /// What tests a backend before its first use. It is empty if backends are not checked.
    [[nodiscard]] const Check& check() const { return check_; }

    /// Takes the backend that the user names. If it is missing, the next best takes its place. If it fails its check,
    /// that is reported, and it is used all the same unless it crashed.
    void setBackend(Backend backend);
    /// Takes the best backend that has not failed, or else the CPU.
    void useBestBackend();
    void showReference(bool shown);
    void setMultisampling(bool on);
    void setClothTools(const ClothTools& tools);
    /// Fills the view with the subject, and keeps it so until the camera is moved.
    void frameSubject();
    /// Fills the view with the selection as it is now, or with the subject if nothing is selected.
    void frameSelection();
    void lookFrom(float yaw, float pitch);
    void showSkeleton(bool shown);
    void orbit(glm::vec2 drag);

Q_SIGNALS:
    void backendChanged(rigkiln::Backend backend);
    void failed(const QString& message);
    /// The CPU draws until a new device has been checked.
    void checkIsLong();
    /// The loaded scene, the time or the camera has changed.
    void requestChanged();
    /// Something was selected by a click.
    void picked();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listenTo(Viewport& viewport);
    void followLoaded();
    void afterCheck(Backend backend, const std::function<void(const BackendCheck&)>& done);
    void drawWith(Backend backend);
    void passOver(Backend backend, const QString& reason);
    void redraw();
    /// Has the camera drawn, once it has been kept above a crowd's floor.
    [[nodiscard]] CameraFloor cameraFloor() const;
    void cameraMoved();
    void turnSun(glm::vec2 drag);
    void updateOverlays();
    void pick(const Frame& frame, int joint, glm::vec3 direction);
    void turnJoint(int axis, float radians);
    void addStamp(const BrushStamp& stamp);

    Document& document_;
    Playback& playback_;
    DeviceOptions options_;
    Viewport* device_;
    Viewport* reference_;
    QWidget* referenceColumn_; ///< Holds the CPU's view and its busy bar.
    Check check_;
    std::vector<Backend> passedOver_;
    QStringList untoldReasons_; ///< Why backends were passed over since the last one was chosen.
    Camera camera_;
    std::optional<float> floor_; ///< The height of the floor under the crowd that was last drawn, if it was one.
    bool framing_ = true;
    bool framedCrowd_ = false; ///< Whether the camera was last set up for a crowd.
    int samples_ = 4;
    bool skeleton_ = false;
    bool framedBeside_ = false; ///< Whether it was last set up for a bake beside its rig.
    Orientation framedIn_;
    std::string paintedMesh_;
    QTimer redraw_; ///< Gathers the changes of one turn of the event loop into one frame.
    Job checking_;
};

} // namespace rigkiln
