#pragma once

#include "core/assets/deform/deform.h"
#include "core/assets/deform/reach.h"
#include "core/baking/measure/error_meter.h"
#include "core/documents/workspace/cloth_preview.h"
#include "core/documents/workspace/display.h"
#include "core/documents/workspace/loaded_crowd.h"
#include "core/playback/frame/frame.h"

namespace rigkiln {

/// A baked clip's error, as the bake-error view shows it.
struct ShownError {
    ClipError measured; ///< Its curve has a value for each interval of the timeline.
    float budget = 0;   ///< The error that the bake is allowed, in world units.
    ClipSection section;
    std::vector<int> meshes;                ///< The rig's index for each of the bake's meshes.
    std::shared_ptr<const ClothClip> cloth; ///< The section's cloth, or null.
};

/// What the scene's materials and view put in place of the rig's own colours.
struct Colouring {
    std::vector<Material> materials;
    std::shared_ptr<const VertexColours> vertexColours; ///< These show weights, or counts of influences.
    Display display;
    std::shared_ptr<const ShownError> error;
};

/// A scene with its files loaded, and all worked out that does not depend on the time. It never changes, and is cheap
/// to copy. frames.h makes frames of it. Building one stops soon after its `progress` cancels it.
class LoadedScene {
public:
    /// Takes from `previous` whatever the edits since then left valid. The crowd plays `fresh`, a bake of this same
    /// rig, if that holds the clip; otherwise the clip is baked in memory.
    [[nodiscard]] static Result<LoadedScene> build(const Scene& scene, const LoadedScene* previous = nullptr,
                                                   const std::shared_ptr<const Vat>& fresh = nullptr,
                                                   const Progress& progress = {});
    /// Builds the scene from an asset that is already loaded.
    [[nodiscard]] static Result<LoadedScene> build(const Scene& scene, Asset asset, const Progress& progress = {});
    /// Builds the scene from a loaded asset, but drops with a finding the names that the asset no longer has, so
    /// that the scene can be mended.
    [[nodiscard]] static Result<LoadedScene> salvage(Scene scene, Asset asset, std::span<const Finding> findings = {},
                                                     const Progress& progress = {});

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Asset& asset() const { return files_->asset; }
    [[nodiscard]] const RenderAssets& renderAssets() const { return files_->renderAssets; }
    /// The asset's rig with the scene's choices of skinning: the one to bake.
    [[nodiscard]] const std::shared_ptr<const Rig>& rig() const { return skinned_->rig; }
    [[nodiscard]] int clip() const { return clip_; } ///< The shown clip's index, or restPose.
    [[nodiscard]] const std::shared_ptr<const Cloth>& cloth() const { return cloth_; } ///< Null without cloth.
    /// The duration, in seconds, of the clip or of cloth at rest.
    [[nodiscard]] float duration() const;
    /// How many times the clip plays on the timeline: more than once for live cloth or a varied crowd, which do not
    /// repeat with it.
    [[nodiscard]] int laps() const;
    /// Whether frames are played from a bake, and not posed from the rig.
    [[nodiscard]] bool drawsVat() const { return crowdAssets_ != nullptr; }
    /// Cloth rests while the mesh or the pose is not the one that it was set up for.
    [[nodiscard]] bool simulatesCloth() const {
        return track_ && scene_.testPose.empty() && scene_.display != ViewMode::Wireframe;
    }
    /// The number of frames on the clip's timeline. They are those of its bake where the user has a say in their rate,
    /// and otherwise as many as a cache has samples.
    [[nodiscard]] int frameCount() const;
    /// The bake that is drawn or whose error is shown, if any.
    [[nodiscard]] std::shared_ptr<const Vat> vat() const {
        const CrowdCharacter* main = crowdAssets_ ? crowdAssets_->characters[0].get() : nullptr;
        if (main == nullptr) {
            return nullptr;
        }
        return main->damages.empty() ? main->sound : main->vat;
    }
    [[nodiscard]] const std::shared_ptr<const CrowdAssets>& crowdAssets() const { return crowdAssets_; }
    /// The files of the crowd's further characters, and of its ground.
    [[nodiscard]] std::span<const LoadedExtra> extras() const { return loadedCrowd_.extras; }
    /// The mesh that the shown crowd stands on, or null.
    [[nodiscard]] const Terrain* terrain() const { return scene_.crowd.shown ? loadedCrowd_.terrain.get() : nullptr; }
    /// Where the shown crowd is not as it was asked for, and why.
    [[nodiscard]] std::span<const std::string> crowdNotes() const {
        return scene_.crowd.shown ? loadedCrowd_.staged.notes : std::span<const std::string>();
    }

    /// The files that the scene was loaded from, those of the crowd's further characters included.
    [[nodiscard]] InputFiles inputs() const;
    /// The diagonal of the whole subject at rest, a crowd included, in world units.
    [[nodiscard]] float reach() const {
        return drawsVat() ? crowd_.bounds(crowdAssets_->boxes(&CrowdCharacter::restBounds)).diagonal()
                          : renderAssets().restBounds.diagonal();
    }

    /// The shown clip's error in a view that compares the bake, and null in any other view.
    [[nodiscard]] const ClipError* bakeError() const {
        return colouring_.error ? &colouring_.error->measured : nullptr;
    }
    /// The error that such a view shows as red, in world units: the clip's worst if that is over the budget. Otherwise
    /// the budget is green.
    [[nodiscard]] float redError() const {
        const ShownError& error = *colouring_.error;
        return error.measured.worst > error.budget ? error.measured.worst : 2 * error.budget;
    }

    [[nodiscard]] const std::shared_ptr<const Sky>& sky() const { return sky_; }
    /// The height of the floor, in world units.
    [[nodiscard]] float floorLevel() const { return floorLevel_; }
    [[nodiscard]] const Colouring& colouring() const { return colouring_; }
    [[nodiscard]] const Poser& poser() const { return poser_; }
    [[nodiscard]] std::span<const MeshReach> meshReach() const { return skinned_->reach; }
    [[nodiscard]] const std::shared_ptr<ClothTrack>& clothTrack() const { return track_; }
    /// The shown clip's cloth as it will be baked. There is none while cloth is live, or a bake is drawn.
    [[nodiscard]] const std::optional<ClothPreview>& clothPreview() const { return clothPreview_; }
    /// Why cloth is shown live though the scene asks for it as baked; otherwise nothing.
    [[nodiscard]] const std::string& whyClothIsLive() const { return whyClothIsLive_; }
    /// The crowd at time 0.
    [[nodiscard]] const Crowd& crowd() const { return crowd_; }

private:
    struct Files {
        Asset asset;
        RenderAssets renderAssets;
    };

    struct Skinned {
        std::shared_ptr<const Rig> rig;
        std::vector<MeshReach> reach;
    };

    [[nodiscard]] static std::shared_ptr<Files> prepare(Asset asset);
    [[nodiscard]] static Result<LoadedScene> assemble(const Scene& scene, std::shared_ptr<const Files> files,
                                                      const LoadedScene* previous,
                                                      const std::shared_ptr<const Vat>& fresh,
                                                      const Progress& progress);
    [[nodiscard]] Result<> chooseCrowdAssets(const LoadedScene* previous, const std::shared_ptr<const Vat>& fresh,
                                             const Progress& progress);
    [[nodiscard]] Result<std::shared_ptr<const CrowdCharacter>>
    chooseRigCharacter(const LoadedScene* previous, const CharacterRequest& wanted) const;
    [[nodiscard]] Result<> applyEdits(const LoadedScene* previous);
    [[nodiscard]] Result<> chooseCloth(const LoadedScene* previous);
    [[nodiscard]] Result<> playCloth(const LoadedScene* previous, const Progress& progress);
    [[nodiscard]] Result<> chooseWeights();
    [[nodiscard]] Result<> chooseSky(const LoadedScene* previous);
    [[nodiscard]] Result<> measureError(const LoadedScene* previous, const Progress& progress);
    [[nodiscard]] Result<> chooseDisplay(const LoadedScene* previous);

    Scene scene_;
    std::shared_ptr<const Files> files_;
    std::shared_ptr<const Skinned> skinned_;
    std::shared_ptr<const Cloth> cloth_;
    std::shared_ptr<ClothTrack> track_;
    std::optional<ClothPreview> clothPreview_;
    std::string whyClothIsLive_;
    Colouring colouring_;
    std::shared_ptr<const Sky> sky_;
    Poser poser_;
    float floorLevel_ = 0;
    int clip_ = restPose;
    LoadedCrowd loadedCrowd_; ///< It is kept while the crowd is hidden, so that showing it again reads no file.
    std::shared_ptr<const CrowdAssets> crowdAssets_;
    Crowd crowd_;
};

} // namespace rigkiln
