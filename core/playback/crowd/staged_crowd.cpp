#include "core/playback/crowd/staged_crowd.h"

#include "core/base/text.h"
#include "core/playback/crowd/along_path.h"
#include "core/playback/crowd/dice.h"
#include "core/playback/crowd/formations.h"
#include "core/playback/crowd/over_surface.h"

#include <map>
#include <numeric>

namespace rigkiln {

namespace {

/// Some of a crowd's characters, of which one is drawn by their shares.
struct Lottery {
    std::vector<int> characters;
    std::vector<double> sums; ///< The sum of the shares up to each.

    Lottery(std::span<const CharacterSpec> specs, const auto& admits) {
        for (int i = 0; i < std::ssize(specs); ++i) {
            if (admits(specs[i])) {
                characters.push_back(i);
                sums.push_back(total() + specs[i].fraction);
            }
        }
    }

    [[nodiscard]] double total() const { return sums.empty() ? 0 : sums.back(); }
    [[nodiscard]] std::uint8_t draw(const Dice& dice) const {
        return static_cast<std::uint8_t>(
            characters[std::ranges::upper_bound(sums, dice.fraction(Dice::Character) * total()) - sums.begin()]);
    }
};

class Stager {
public:
    Stager(const CrowdSettings& settings, std::span<const CharacterSpec> specs, float size, const StagingInputs& inputs)
        : settings_(settings), specs_(specs), inputs_(inputs), walks_(settings.behaviour == Behaviour::Walk),
          staged_{placeCrowd(settings, specs, size)}, crowd_(staged_.crowd) {}

    Result<StagedCrowd> stage() && {
        if (walks_ && settings_.speed == 0 && specs_[0].locomotion.velocity == glm::vec2(0)) {
            staged_.notes.emplace_back("the first clip's speed could not be found from its feet, so the walkers glide; "
                                       "put a clip that walks first, or set the walk speed (--speed)");
        }
        if (!settings_.needsTable()) {
            return std::move(staged_);
        }
        if (walks_ && inputs_.terrain != nullptr && settings_.placement != Placement::AlongPath) {
            layout_->ground = inputs_.terrain->sampled(specs_[0].height / 8);
        }
        RK_CHECK(place());
        std::vector<PlacedInstance>& instances = layout_->instances;
        if (instances.empty()) {
            return fail("no place was found for the crowd: {}", whyFewer());
        }
        if (settings_.placement != Placement::List && std::ssize(instances) < settings_.count) {
            staged_.notes.push_back(formatted("only {} of {} instances have a place: {}",
                                              grouped(std::ssize(instances)), grouped(settings_.count), whyFewer()));
        }
        finish();
        return std::move(staged_);
    }

private:
    [[nodiscard]] std::string whyFewer() const {
        if (settings_.placement == Placement::AlongPath) {
            return "the path is full; lower the spacing, or give it more lanes";
        }
        return formatted("the ground has no more level room{}; lower the spacing{}, or see that the mesh has the "
                         "character's unit and Y up",
                         walks_ ? " for a walk's circle" : "", walks_ ? " or the roam" : "");
    }

    Result<> place() {
        switch (settings_.placement) {
        case Placement::Surface:
            return overSurface();
        case Placement::AlongPath:
            return alongPath();
        case Placement::List:
            return fromList();
        case Placement::Formation:
            layout_->instances = placeInFormations(settings_, crowd_.spacing);
            castInOrder([](const PlacedInstance&) { return 0; }, std::min(settings_.formationSize, settings_.count));
            break;
        default:
            for (int i = 0; i < crowd_.count; ++i) {
                layout_->instances.push_back(crowd_.onLattice(i));
            }
        }
        for (PlacedInstance& one : layout_->instances) {
            drape(one);
            aim(one);
        }
        return {};
    }

    void drape(PlacedInstance& one) const {
        if (inputs_.terrain != nullptr) {
            one.position.y = inputs_.terrain->heightAt(fromAbove(one.position), one.position.y);
        }
    }

    void aim(PlacedInstance& one) const {
        if (settings_.focus && layout_->lanes.empty()) {
            one.heading = headingOf(*settings_.focus - one.position);
        }
    }

    /// Gives each group its share of the instances, in order of `key`, and in whole units of so many.
    void castInOrder(const auto& key, int unit = 1) {
        std::vector<PlacedInstance>& instances = layout_->instances;
        std::vector<int> order(instances.size());
        std::ranges::iota(order, 0);
        std::ranges::stable_sort(order, {}, [&](int i) { return key(instances[i]); });
        const double all = Lottery(specs_, [](const CharacterSpec&) { return true; }).total();
        const double units = std::ceil(static_cast<double>(order.size()) / unit);
        double before = 0;
        std::size_t next = 0;
        for (const std::string& group : groupsOf(specs_)) {
            const Lottery lottery(specs_, [&](const CharacterSpec& spec) { return spec.role.group == group; });
            before += lottery.total();
            const auto end = std::min<std::size_t>(std::llround(units * before / all) * unit, order.size());
            for (; next < end; ++next) {
                instances[order[next]].character = lottery.draw(Dice(settings_.seed, order[next]));
            }
        }
    }

    Result<> overSurface() {
        if (inputs_.terrain == nullptr) {
            return fail("a crowd over a surface needs a mesh to stand on; give it with --over");
        }
        layout_->instances =
            placeOverSurface(*inputs_.terrain, {.count = settings_.count,
                                                .seed = settings_.seed,
                                                .minGap = std::max(crowd_.spacing, clearanceOf(crowd_, specs_)),
                                                .height = specs_[0].height,
                                                .walked = walks_ ? &layout_->ground : nullptr,
                                                .walkRadius = crowd_.walk.radius});
        Box box;
        for (PlacedInstance& one : layout_->instances) {
            aim(one);
            box.add(one.position);
        }
        castInOrder(
            [axis = box.size().x >= box.size().z ? 0 : 2](const PlacedInstance& one) { return one.position[axis]; });
        return {};
    }

    Result<> alongPath() {
        PathRequest request{crowd_.spacing, clearanceOf(crowd_, specs_), specs_[0].height, inputs_.terrain};
        if (walks_) {
            keepApart(crowd_, settings_, specs_, 0);
            request.walkedInPeriod = 2 * std::numbers::pi * crowd_.walk.radius * crowd_.walk.laps;
            request.stops = crowd_.characterParams[0].pauses ? crowd_.walk.stops : 0;
        }
        RK_TRY(layout, placeAlongPath(settings_, request));
        *layout_ = std::move(layout);
        castInOrder([this](const PlacedInstance& one) { return walks_ ? one.heading : one.phase; });
        for (PlacedInstance& one : layout_->instances) {
            aim(one);
        }
        return {};
    }

    /// The characters that a row of the list may be: those of its group that have its clip.
    [[nodiscard]] Result<Lottery> lotteryFor(const ListedPlace& row) const {
        const PlaceList& list = *inputs_.list;
        if (row.group >= 0 && !std::ranges::contains(groupsOf(specs_), list.groups[row.group])) {
            return fail(
                "{}: no character is in the group \"{}\"; give one that group, with --group or in the Crowd panel",
                settings_.positions, list.groups[row.group]);
        }
        Lottery lottery(specs_, [&](const CharacterSpec& spec) {
            return (row.group < 0 || spec.role.group == list.groups[row.group]) &&
                   (row.clip < 0 || walks_ || std::ranges::contains(spec.clipNames, list.clips[row.clip]));
        });
        if (lottery.characters.empty()) {
            std::vector<std::string> names;
            for (const CharacterSpec& spec : specs_) {
                if (row.group < 0 || spec.role.group == list.groups[row.group]) {
                    names.append_range(spec.clipNames);
                }
            }
            return fail("{}: no character{} has a clip named \"{}\"; the crowd plays {}", settings_.positions,
                        row.group < 0 ? "" : formatted(" of the group \"{}\"", list.groups[row.group]),
                        list.clips[row.clip], listed(names));
        }
        return lottery;
    }

    [[nodiscard]] PlacedInstance placeRow(const ListedPlace& row, const Lottery& lottery, int index) const {
        PlacedInstance one{.position = row.position,
                           .size = static_cast<std::uint32_t>(std::lround(row.scale * unitSize)),
                           .phase = toTurns(row.phase.value_or(0)),
                           .character = lottery.draw(Dice(settings_.seed, index))};
        if (!row.hasHeight) {
            drape(one);
        }
        aim(one);
        one.heading = row.heading ? toTurns(*row.heading / 360.0) : one.heading;
        one.flags = (row.colour ? PlacedInstance::HasColour : 0) | (row.phase ? PlacedInstance::HasPhase : 0);
        const glm::u8vec3 tint = linearTint(row.colour.value_or(glm::u8vec3(255)));
        one.colour = {tint.r, tint.g, tint.b};
        if (row.clip >= 0 && !walks_) {
            const std::vector<std::string>& names = specs_[one.character].clipNames;
            one.clip =
                static_cast<std::uint8_t>(1 + std::ranges::find(names, inputs_.list->clips[row.clip]) - names.begin());
        }
        return one;
    }

    Result<> fromList() {
        if (inputs_.list == nullptr) {
            return fail("a crowd from a list needs its CSV file; give it with --positions");
        }
        if (walks_ && !inputs_.list->clips.empty()) {
            staged_.notes.emplace_back(
                "walkers play their walk and their idle, so the clips in the CSV file are ignored");
        }
        if (!inputs_.list->ignoredColumns.empty()) {
            staged_.notes.push_back(formatted("{}: these columns are not used: {}", settings_.positions,
                                              listed(inputs_.list->ignoredColumns, 8)));
        }
        std::map<std::pair<int, int>, Lottery> lotteries;
        for (const ListedPlace& row : inputs_.list->places) {
            auto found = lotteries.find({row.group, row.clip});
            if (found == lotteries.end()) {
                RK_TRY(lottery, lotteryFor(row));
                found = lotteries.emplace(std::pair(row.group, row.clip), std::move(lottery)).first;
            }
            layout_->instances.push_back(placeRow(row, found->second, static_cast<int>(layout_->instances.size())));
        }
        return {};
    }

    void finish() {
        std::vector<PlacedInstance>& instances = layout_->instances;
        crowd_.layout = layout_;
        layout_->sizes.y = std::ranges::max(instances | std::views::transform(&PlacedInstance::size));
        if (layout_->lanes.empty()) {
            sortIntoRuns(instances);
            if (walks_) { // A formation keeps its ranks.
                keepApart(crowd_, settings_, specs_,
                          settings_.placement == Placement::Formation ? 0 : leastGap(instances));
            }
        }
        if (inputs_.terrain != nullptr) {
            crowd_.scenery = static_cast<int>(instances.size());
            instances.push_back(
                {.flags = PlacedInstance::IsScenery, .character = static_cast<std::uint8_t>(specs_.size())});
            crowd_.characterParams.push_back({.below = 0, .cycles = {16}});
        }
        crowd_.count = static_cast<int>(instances.size());
        layout_->measure(crowd_.slack());
    }

    const CrowdSettings& settings_;
    std::span<const CharacterSpec> specs_;
    const StagingInputs& inputs_;
    bool walks_;
    StagedCrowd staged_;
    Crowd& crowd_;
    std::shared_ptr<CrowdLayout> layout_ = std::make_shared<CrowdLayout>();
};

} // namespace

Result<StagedCrowd> stageCrowd(const CrowdSettings& settings, std::span<const CharacterSpec> specs, float size,
                               const StagingInputs& inputs) {
    return Stager(settings, specs, size, inputs).stage();
}

} // namespace rigkiln
