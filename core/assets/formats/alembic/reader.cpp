#include "core/assets/formats/alembic/reader.h"

#include "core/assets/formats/alembic/shape.h"
#include "core/assets/formats/alembic/transform_stack.h"
#include "core/assets/formats/finish.h"
#include "core/assets/rig/sampled_motion.h"
#include "core/base/box.h"
#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <set>

namespace rigkiln::alembic {
namespace {

constexpr int deepestObject = 200;
constexpr std::int64_t maxObjects = 500'000;

/// An object in one place of the tree. An instance has the content of its source.
struct Placed {
    Object object;
    int parent = -1;
    Property visibility;
    std::optional<TransformStack> transform;
    std::shared_ptr<const Shape> shape;
    int node = -1; ///< The rig's node that its children hang on.
    Box bounds;    ///< The box around the points of the shapes that hang directly on it, in their first samples.
};

using Tree = std::vector<Placed>;

/// The nearest object that says so decides whether one shows.
bool isShownAt(const Tree& tree, int index, double time) {
    for (; index >= 0; index = tree[index].parent) {
        if (const std::vector<float> value = tree[index].visibility.numbersAt<float>(time);
            !value.empty() && value[0] >= 0) {
            return value[0] > 0;
        }
    }
    return true;
}

glm::mat4 toWorldAt(const Tree& tree, int index, double time) {
    glm::dmat4 matrix(1);
    for (; index >= 0; index = tree[index].transform && !tree[index].transform->inherits() ? -1 : tree[index].parent) {
        matrix = tree[index].transform ? tree[index].transform->matrixAt(time) * matrix : matrix;
    }
    return matrix;
}

class Reader {
public:
    explicit Reader(const Path& file)
        : file_(std::make_shared<StreamedFile>(file)), top_(Object::topOf(file_)),
          digest_(onceOnly([file] { return digestOfFiles({&file, 1}); })) {}

    Rig read() {
        addChildren(top_, -1, 0);
        if (!times_.empty()) {
            start_ = *times_.begin();
            clip_.sampleTimes = inClip({times_.begin(), times_.end()});
            clip_.sampleTimes.erase(
                std::ranges::unique(clip_.sampleTimes, [](float a, float b) { return b - a <= 2e-6f; }).begin(),
                clip_.sampleTimes.end());
            clip_.duration = clip_.sampleTimes.back();
        }
        for (int index = 0; index < std::ssize(*tree_); ++index) {
            stopIfCancelled();
            addToRig(index);
        }
        if (!times_.empty()) {
            clip_.name = toText(file_->path().stem());
            rig_.clips.push_back(std::move(clip_));
        }
        return std::move(rig_);
    }

private:
    /// Follows an instance to the object that it stands for.
    [[nodiscard]] Object resolved(Object object, int depth) const {
        if (metadataValue(object.metadata, "isInstance") != "1") {
            return object;
        }
        const std::string path = object.properties()[".instanceSource"].text();
        Object source = top_;
        for (const auto part : std::views::split(path, '/') | std::views::drop(1)) {
            const std::vector<Object> children = source.children();
            const auto found = std::ranges::find(children, std::string_view(part), &Object::name);
            if (found == children.end() || depth > deepestObject || ++lookups_ > 10 * maxObjects) {
                reject(R"("{}" is an instance of "{}", which the file lacks)", object.name, path);
            }
            source = resolved(*found, depth + 1);
        }
        source.name = object.name;
        return source;
    }

    void addChildren(const Object& owner, int parent, int depth) {
        for (const Object& child : owner.children()) {
            if (depth > deepestObject || std::ssize(*tree_) >= maxObjects) {
                reject("it has over {} objects, or they lie over {} deep; is one an instance of itself?",
                       grouped(maxObjects), deepestObject);
            }
            stopIfCancelled();
            Placed own{resolved(child, 0), parent};
            own.visibility = own.object.properties()["visible"];
            times_.insert_range(own.visibility.times());
            if (own.object.is("Xform")) {
                times_.insert_range(own.transform.emplace(own.object).times());
            } else if (own.object.is("PolyMesh") || own.object.is("SubD") || own.object.is("Points")) {
                own.shape = std::make_shared<Shape>(own.object, rig_);
                times_.insert_range(own.shape->times());
                own.bounds = boundsOf(own.shape->particlesAt(-INFINITY).positions);
                (parent < 0 ? own : (*tree_)[parent]).bounds.add(own.bounds);
            } else if (own.object.is("Curve") || own.object.is("NuPatch")) {
                rig_.note("not-triangles",
                          formatted("\"{}\" is a curve or a NURBS surface, which is left out", own.object.name));
            }
            if (times_.size() > maxSamples) {
                reject("it has over {} samples", grouped(maxSamples));
            }
            tree_->push_back(own);
            addChildren(own.object, static_cast<int>(tree_->size()) - 1, depth + 1);
        }
    }

    /// Counts times from the clip's start. With none, it gives that start.
    [[nodiscard]] std::vector<float> inClip(const std::vector<double>& times) const {
        const std::vector own(std::from_range, std::views::transform(times, [this](double time) {
                                  return static_cast<float>(time - start_);
                              }));
        return own.empty() ? std::vector{0.0f} : own;
    }

    /// The times at which an object or any above it has a sample of visibility, or with `all`, of anything.
    [[nodiscard]] std::vector<double> timesAbove(int index, bool all) const {
        std::set times{start_};
        for (; index >= 0; index = (*tree_)[index].parent) {
            const Placed& own = (*tree_)[index];
            times.insert_range(own.visibility.times());
            times.insert_range(all && own.transform ? own.transform->times() : std::vector<double>());
            times.insert_range(all && own.shape ? own.shape->times() : std::vector<double>());
        }
        std::vector sorted(std::from_range, times);
        sorted.erase(
            std::ranges::unique(sorted, [&](double a, double b) { return b - a <= 2e-6 + 2e-7 * (b - start_); })
                .begin(),
            sorted.end());
        return sorted;
    }

    void addToRig(int index) {
        Placed& own = (*tree_)[index];
        own.node = own.parent < 0 ? -1 : (*tree_)[own.parent].node;
        if (own.transform) {
            const std::vector<double> times = own.transform->times();
            SampledMotion motion{inClip(times), {}, own.transform->spins()};
            for (const double time : times.empty() ? std::vector{start_} : times) {
                motion.matrices.emplace_back(own.transform->matrixAt(time));
            }
            checkRigCounts(counts_ += {.keyValues = 13 * std::ssize(times)});
            own.node = addSampledNodes(rig_, clip_, {own.object.name, own.transform->inherits() ? own.node : -1},
                                       motion, own.bounds.centre());
        } else if (own.shape) {
            const std::size_t firstMesh = rig_.meshes.size();
            if (!own.object.is("Points")) {
                addPolygons(index);
            }
            if (rig_.meshes.size() == firstMesh) { // Some programs write particles as a mesh with no faces.
                addPoints(index);
            }
            for (const Mesh& mesh : std::span(rig_.meshes).subspan(firstMesh)) {
                checkRigCounts(counts_ += {1, mesh.vertexCount(), mesh.triangleCount()});
            }
        }
    }

    void addPolygons(int index) {
        const Placed& own = (*tree_)[index];
        const std::vector<double> times = own.shape->times();
        PolygonSeries series{own.object.name, toText(file_->path()), inClip(times),
                             [file = file_, shape = own.shape, times](int sample, PolygonSeries::Wanted wanted) {
                                 file->checkUnchanged();
                                 return shape->polygonsAt(times.empty() ? 0 : times[sample], wanted);
                             },
                             digest_};
        own.shape->describe(series);
        const auto node = static_cast<int>(rig_.nodes.size());
        rig_.nodes.push_back({own.object.name, own.node});
        const std::size_t firstMesh = rig_.meshes.size();
        addPolygonCache(rig_, clip_, node, series);
        const bool isEverShown = addVisibility(index, node);
        for (Mesh& mesh : std::span(rig_.meshes).subspan(firstMesh)) {
            mesh.isHidden = !isEverShown;
        }
    }

    /// Shrinks `node` to the middle of its shape while that is hidden. Returns whether it ever shows.
    bool addVisibility(int index, int node) {
        Channel place{.target = node, .property = rigkiln::Property::Translation, .interpolation = Interpolation::Step};
        Channel size{.target = node, .property = rigkiln::Property::Scale, .interpolation = Interpolation::Step};
        std::optional<bool> wasShown;
        for (const double time : timesAbove(index, false)) {
            if (const bool isShown = isShownAt(*tree_, index, time); std::exchange(wasShown, isShown) != isShown) {
                const Transform key =
                    isShown ? Transform()
                            : Transform{.translation = (*tree_)[index].bounds.centre(), .scale = glm::vec3(0)};
                // The step comes a little early, so that a time that is typed with few digits still finds it.
                const auto early = static_cast<float>(std::max(time - start_ - 1e-6, 0.0));
                place.addKey(early, key);
                size.addKey(early, key);
            }
        }
        if (size.times.size() == 1) {
            return *wasShown;
        }
        clip_.channels.insert(clip_.channels.end(), {place, size});
        return true;
    }

    void addPoints(int index) {
        const std::vector<double> times = timesAbove(index, true);
        const auto read = [file = file_, tree = tree_, index, times](int sample) {
            file->checkUnchanged();
            Particles made =
                isShownAt(*tree, index, times[sample]) ? (*tree)[index].shape->particlesAt(times[sample]) : Particles();
            const glm::mat4 toWorld = toWorldAt(*tree, index, times[sample]);
            const float scale = std::cbrt(std::abs(glm::determinant(toWorld)));
            std::ranges::for_each(made.positions,
                                  [&](glm::vec3& position) { position = transformPoint(toWorld, position); });
            std::ranges::for_each(made.radii, [scale](float& radius) { radius *= scale; });
            return made;
        };
        addParticleCache(rig_, clip_,
                         {(*tree_)[index].object.name, toText(file_->path()), inClip(times), read, digest_});
    }

    std::shared_ptr<const StreamedFile> file_;
    Object top_;
    std::function<std::string()> digest_;
    std::shared_ptr<Tree> tree_ = std::make_shared<Tree>(); ///< Parents come before their children.
    mutable std::int64_t lookups_ = 0;                      ///< The steps taken along instances' paths.
    std::set<double> times_;                                ///< The times of all samples of anything that changes.
    double start_ = 0;
    RigCounts counts_;
    Rig rig_;
    Clip clip_;
};

} // namespace

Rig read(const Path& file) {
    return Reader(file).read();
}

} // namespace rigkiln::alembic
