#include "core/documents/workspace/loaded_crowd.h"

#include "core/base/text.h"
#include "core/documents/project/place_csv.h"
#include "core/documents/workspace/edits.h"
#include "core/documents/workspace/tinting.h"

namespace rigkiln {

namespace {

/// Fails before anything is baked if there would be too many characters.
Result<> checkCharacterCount(const CrowdSettings& settings) {
    double count = settings.ground.empty() ? 0 : 1;
    for (int member = 0; member <= std::ssize(settings.extras); ++member) {
        count += std::ranges::fold_left(settings.roleOf(member).props, 1.0, [](double product, const auto& set) {
            return product * static_cast<double>(set.size());
        });
    }
    if (count > CrowdSettings::maxCharacters) {
        return fail(
            "the crowd has {:.0f} characters, counting each combination of props and the ground, and may have {}",
            count, CrowdSettings::maxCharacters);
    }
    return {};
}

std::shared_ptr<const Terrain> terrainOf(const CrowdCharacter& scenery) {
    std::vector<glm::mat3> triangles;
    for (const Mesh& mesh : scenery.vat->mesh->meshes) {
        std::vector<glm::vec3> at;
        scenery.vat->appendPositions(mesh, scenery.clip(0).frames.first, at);
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            triangles.emplace_back(at[mesh.indices[i]], at[mesh.indices[i + 1]], at[mesh.indices[i + 2]]);
        }
    }
    return std::make_shared<Terrain>(std::move(triangles));
}

class CrowdLoader {
public:
    CrowdLoader(const Scene& scene, const CharacterRequest& main, std::vector<std::shared_ptr<const Vat>> bakes,
                const LoadedCrowd& earlier, bool isSameRig)
        : scene_(scene), settings_(scene.crowd), main_(main), earlier_(earlier), bakes_{{"", std::move(bakes)}} {
        if (earlier.assets) {
            known_ = earlier.assets->characters;
        }
        for (const auto& [source, character] : std::views::zip(earlier.sources, known_)) {
            if (isSameRig || !source.empty()) {
                bakes_[source].push_back(character->sound);
            }
        }
    }

    Result<LoadedCrowd> load(float size) && {
        RK_CHECK(checkCharacterCount(settings_));
        RK_CHECK(readList());
        for (int member = 0; member <= std::ssize(settings_.extras); ++member) {
            const std::string source = member == 0 ? "" : settings_.extras[member - 1].source;
            RK_TRY(extra, filesOf(source));
            RK_CHECK(named(source, addMember(member, extra)));
        }
        RK_CHECK(addGround());
        const bool sameCharacters = earlier_.assets && earlier_.assets->characters == characters_;
        made_.assets = sameCharacters ? earlier_.assets : makeCrowdAssets(characters_);
        made_.settings = settings_;
        if (sameCharacters && earlier_.settings == settings_ && earlier_.listFile == made_.listFile) {
            made_.staged = earlier_.staged;
        } else {
            RK_TRY(staged, stageCrowd(settings_, specs_, size,
                                      {made_.terrain.get(), made_.listFile ? &made_.listFile->list : nullptr}));
            made_.staged = std::move(staged);
        }
        return std::move(made_);
    }

private:
    static Result<> named(const std::string& source, const Result<>& result) {
        return result || source.empty() || result.error().kind == Error::Kind::Cancelled
                   ? result
                   : fail("{}: {}", source, result.error().message);
    }

    Result<> readList() {
        if (settings_.placement != Placement::List || settings_.positions.empty()) {
            return {};
        }
        std::error_code error;
        const auto changed = std::filesystem::last_write_time(toPath(settings_.positions), error);
        made_.listFile = earlier_.listFile;
        if (!made_.listFile || made_.listFile->path != settings_.positions ||
            (!error && made_.listFile->changed != changed)) {
            RK_TRY(list, readPlaces(toPath(settings_.positions), CrowdSettings::maxPlaced));
            made_.listFile = std::make_shared<LoadedCrowd::ListFile>(settings_.positions, changed, std::move(list));
        }
        return {};
    }

    /// Returns null for the scene's own character. The pointer lasts until the next call.
    Result<const LoadedExtra*> filesOf(const std::string& source) {
        if (source.empty()) {
            return nullptr;
        }
        if (const auto own = std::ranges::find(made_.extras, source, &LoadedExtra::source); own != made_.extras.end()) {
            return &*own;
        }
        const auto same = std::ranges::find(earlier_.extras, source, &LoadedExtra::source);
        RK_TRY(extra, same != earlier_.extras.end() ? *same : loadExtra(source, main_.progress));
        return &made_.extras.emplace_back(std::move(extra));
    }

    [[nodiscard]] Result<CharacterRequest> requestOf(int member, const LoadedExtra* extra) const {
        const std::vector<std::string>& labels = member == 0 ? settings_.clips : settings_.extras[member - 1].clips;
        if (extra != nullptr) {
            return extra->request(scene_, labels, main_.progress);
        }
        CharacterRequest wanted = main_;
        if (scene_.display != ViewMode::BakeError) {
            RK_TRY(clips,
                   chooseClips(main_.asset, member == 0 || labels.empty() ? main_.clips : std::vector<int>(), labels));
            wanted.clips = std::move(clips);
        }
        return wanted;
    }

    /// The clips of `asset` that the list gives to rows which may be of this group.
    [[nodiscard]] std::vector<std::string> listedClips(const Asset& asset, const std::string& group) const {
        std::vector<std::string> labels;
        if (made_.listFile && settings_.behaviour != Behaviour::Walk) {
            const PlaceList& list = made_.listFile->list;
            std::set<int> used;
            for (const ListedPlace& row : list.places) {
                if (row.clip >= 0 && (row.group < 0 || list.groups[row.group] == group)) {
                    used.insert(row.clip);
                }
            }
            for (const int clip : used) {
                labels.insert(labels.end(), std::ranges::contains(asset.clipLabels, list.clips[clip]) ? 1 : 0,
                              list.clips[clip]);
            }
        }
        return labels;
    }

    Result<> add(const std::string& source, const CharacterRequest& wanted) {
        RK_CHECK(carryOn(main_.progress));
        RK_TRY(character, loadCharacter(wanted, bakes_[source], known_));
        bakes_[source].push_back(character->sound);
        known_.push_back(character);
        characters_.push_back(character);
        made_.sources.push_back(source);
        return {};
    }

    /// An extra's rig has its own project's materials already.
    Result<> chooseTinting(const Role& role, bool isExtra, CharacterRequest& wanted) {
        const Rig& rig = *wanted.asset.rig;
        RK_TRY(materials, isExtra ? rig.materials : applyMaterials(rig, scene_));
        RK_TRY(tinted, tintedMeshes(role, rig, materials));
        wanted.tinted = std::move(tinted);
        if (const std::string& file = role.tintMask; !file.empty()) {
            if (!made_.tintMasks.contains(file)) {
                RK_TRY(mask,
                       earlier_.tintMasks.contains(file) ? earlier_.tintMasks.at(file) : readTintMask(toPath(file)));
                made_.tintMasks[file] = mask;
            }
            wanted.tintMask = made_.tintMasks[file];
        }
        return {};
    }
    Result<> addMember(int member, const LoadedExtra* extra) {
        const Role& role = settings_.roleOf(member);
        RK_TRY(wanted, requestOf(member, extra));
        const auto drawnClips = static_cast<int>(wanted.clips.size());
        RK_TRY(clips, chooseClips(wanted.asset, wanted.clips, listedClips(wanted.asset, role.group)));
        wanted.clips = std::move(clips);
        for (const std::string& prop : role.props | std::views::join) {
            RK_CHECK(prop == Role::noProp ? 0 : findName(namesOf(wanted.asset.rig->meshes), prop, "mesh"));
        }
        RK_CHECK(chooseTinting(role, extra != nullptr, wanted));
        // These views colour only the first character's vertices.
        const bool showsAll = member == 0 && (scene_.display == ViewMode::Weights || comparesBake(scene_.display));
        const std::vector<std::set<std::string>> combinations = propCombinations(showsAll ? Role() : role);
        const std::set<std::string> hidden = wanted.leftOut;
        for (const std::set<std::string>& leftOut : combinations) {
            wanted.leftOut = hidden;
            wanted.leftOut.insert_range(leftOut);
            RK_CHECK(add(extra != nullptr ? extra->source : "", wanted));
            CharacterSpec& spec = specs_.emplace_back(specOf(*characters_.back()));
            assignRole(spec, settings_, member, specs_[0].height);
            spec.fraction /= static_cast<float>(combinations.size());
            spec.drawnClips = drawnClips;
        }
        return {};
    }

    Result<> addGround() {
        if (settings_.ground.empty()) {
            return {};
        }
        RK_TRY(extra, filesOf(settings_.ground));
        RK_CHECK(named(settings_.ground, add(settings_.ground, {.asset = extra->asset,
                                                                .textures = extra->renderAssets.textures,
                                                                .clips = {restPose},
                                                                .bake = {.maxSize = maxTextureSize},
                                                                .simplify = false,
                                                                .progress = main_.progress,
                                                                .leftOut = extra->scene.hidden,
                                                                .isScenery = true})));
        const bool same = earlier_.terrain && earlier_.assets->characters.back() == characters_.back();
        made_.terrain = same ? earlier_.terrain : terrainOf(*characters_.back());
        return {};
    }

    const Scene& scene_;
    const CrowdSettings& settings_;
    const CharacterRequest& main_;
    const LoadedCrowd& earlier_;
    std::map<std::string, std::vector<std::shared_ptr<const Vat>>> bakes_; ///< The bakes at hand, by their source.
    CrowdCharacters known_;                                                ///< Those that need not be made again.
    CrowdCharacters characters_;
    std::vector<CharacterSpec> specs_;
    LoadedCrowd made_;
};

} // namespace

Result<LoadedCrowd> loadCrowd(const Scene& scene, const CharacterRequest& main,
                              std::vector<std::shared_ptr<const Vat>> bakes, float size, const LoadedCrowd& earlier,
                              bool isSameRig) {
    return CrowdLoader(scene, main, std::move(bakes), earlier, isSameRig).load(size);
}

std::vector<std::set<std::string>> propCombinations(const Role& role) {
    std::vector<std::set<std::string>> combinations{{std::from_range, role.props | std::views::join}};
    combinations[0].erase(std::string(Role::noProp));
    for (const std::vector<std::string>& set : role.props) {
        std::vector<std::set<std::string>> longer;
        for (const std::set<std::string>& leftOut : combinations) {
            for (const std::string& prop : set) {
                longer.emplace_back(leftOut).erase(prop);
            }
        }
        combinations = std::move(longer);
    }
    return combinations;
}

} // namespace rigkiln
