#pragma once

#include "core/deform/deform.h"
#include "core/deform/reach.h"
#include "core/scene/casting.h"
#include "core/scene/display.h"
#include "core/scene/frame.h"
#include "core/vat/accuracy.h"

namespace rigkiln {

/// What to make a frame of.
struct Shot {
    double time = 0; ///< Seconds. A character holds its last pose past the clip's end; a crowd loops.
    Camera camera;
    glm::ivec2 size{1};
    int samples = 1;
    bool withPrevious = false; ///< Adds what motion is measured from, as the motion view does anyway.
};

/// A scene with its files loaded: it gives the frame for any time. It never changes, and is cheap to copy.
class Stage {
public:
    /// Takes from `previous` whatever the edits since then left valid. The crowd plays `fresh`, a bake of this same
    /// rig, if that holds the clip; otherwise the clip is baked in memory.
    [[nodiscard]] static Result<Stage> build(const Scene& scene, const Stage* previous = nullptr,
                                             const std::shared_ptr<const Vat>& fresh = nullptr);
    /// For an asset that is already loaded.
    [[nodiscard]] static Result<Stage> build(const Scene& scene, Asset asset);
    /// The same, but names that the asset no longer has are dropped with a finding, so that the scene can be mended.
    [[nodiscard]] static Result<Stage> salvage(Scene scene, Asset asset, std::span<const Finding> findings = {});

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Asset& asset() const { return loaded_->asset; }
    [[nodiscard]] const Look& look() const { return loaded_->look; }
    /// The asset's rig with the scene's choices of skinning: the one to bake.
    [[nodiscard]] const std::shared_ptr<const Rig>& rig() const { return skinned_->rig; }
    [[nodiscard]] int clip() const { return clip_; }                                   ///< Or restPose.
    [[nodiscard]] const std::shared_ptr<const Cloth>& cloth() const { return cloth_; } ///< Or null.
    /// Of the clip, or of cloth at rest, in seconds.
    [[nodiscard]] float duration() const;
    /// How many times the clip plays on the timeline: more than once for live cloth or a varied crowd, which do not
    /// repeat with it.
    [[nodiscard]] int laps() const;
    /// Whether frames are played from a bake, and not posed from the rig.
    [[nodiscard]] bool drawsVat() const { return cast_ != nullptr; }
    /// Cloth rests while the mesh or the pose is not the one that it was set up for.
    [[nodiscard]] bool simulatesCloth() const {
        return track_ && scene_.testPose.empty() && scene_.display != ViewMode::Wireframe;
    }
    /// The frames that the clip has in its bake, or would have.
    [[nodiscard]] int frameCount() const;
    /// The bake that is drawn or whose error is shown, if any.
    [[nodiscard]] std::shared_ptr<const Vat> vat() const { return cast_ ? cast_->performers[0]->vat : nullptr; }
    [[nodiscard]] const std::shared_ptr<const Cast>& cast() const { return cast_; }
    /// The crowd's further characters.
    [[nodiscard]] std::span<const LoadedExtra> extras() const { return extras_; }

    /// The files that the scene was loaded from, those of the crowd's further characters included.
    [[nodiscard]] InputFiles inputs() const;
    /// The size of the whole subject, a crowd included.
    [[nodiscard]] float reach() const {
        return drawsVat() ? crowd_.bounds(cast_->boxes(&Performer::restBounds)).diagonal()
                          : look().restBounds.diagonal();
    }

    /// In the bake-error view, that of the shown clip.
    [[nodiscard]] const ClipError* bakeError() const { return error_ ? &error_->measured : nullptr; }
    /// The error that that view shows as red, in world units: the clip's worst, so that the colours fill their range.
    [[nodiscard]] float redError() const {
        return std::max(error_ ? error_->measured.worst : 0, 1e-5f * look().restBounds.diagonal());
    }

    [[nodiscard]] Frame frame(const Shot& shot) const;
    /// The frame's subject alone, with no view, light or colours.
    [[nodiscard]] Frame subjectAt(double time) const;

    /// `camera`, moved so that the subject fills a view of `aspect`: at `time`, or with none, all through the clip.
    [[nodiscard]] Camera framed(Camera camera, std::optional<double> time, float aspect) const;
    /// The camera to start from, before it is framed.
    [[nodiscard]] Camera defaultCamera() const;
    /// The scene's own time and camera, or the subject framed where it has none.
    [[nodiscard]] Shot shot(glm::ivec2 size) const;
    /// The same at the scene's own size and samples.
    [[nodiscard]] Shot shot() const;

private:
    struct Loaded {
        Asset asset;
        Look look;
    };

    struct ShownError {
        ClipError measured;
        Take take;
        std::vector<int> meshes; ///< The rig's, for each of the bake's.
    };
    struct Skinned {
        std::shared_ptr<const Rig> rig;
        std::vector<MeshReach> reach;
    };

    [[nodiscard]] static std::shared_ptr<Loaded> prepare(Asset asset);
    [[nodiscard]] static Result<Stage> assemble(const Scene& scene, std::shared_ptr<const Loaded> loaded,
                                                const Stage* previous, const std::shared_ptr<const Vat>& fresh);
    [[nodiscard]] Result<> chooseCast(const Stage* previous, const std::shared_ptr<const Vat>& fresh);
    [[nodiscard]] Result<> applyEdits(const Stage* previous);
    [[nodiscard]] Result<> chooseCloth(const Stage* previous);
    [[nodiscard]] Result<> chooseWeights();
    [[nodiscard]] Result<> measureError(const Stage* previous);
    [[nodiscard]] Result<> chooseDisplay(const Stage* previous);
    [[nodiscard]] CrowdFrame crowdAt(double time) const;

    [[nodiscard]] std::shared_ptr<const VertexColours> errorColours(double time) const;
    /// Sets the frame's materials and colours.
    void paint(Frame& frame) const;

    Scene scene_;
    std::shared_ptr<const Loaded> loaded_;
    std::shared_ptr<const Skinned> skinned_;
    std::shared_ptr<const Cloth> cloth_;
    std::shared_ptr<ClothTrack> track_;
    std::vector<Material> materials_;
    std::shared_ptr<const VertexColours> weights_; ///< Or the counts of influences.
    Display display_;
    Poser poser_;
    std::shared_ptr<const ShownError> error_;
    int clip_ = restPose;
    std::vector<LoadedExtra> extras_;
    std::shared_ptr<const Cast> cast_;
    Crowd crowd_; ///< At time 0.
};

} // namespace rigkiln
