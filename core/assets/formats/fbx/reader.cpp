#include "core/assets/formats/fbx/reader.h"

#include "core/assets/formats/fbx/deformers.h"
#include "core/assets/formats/fbx/geometry.h"
#include "core/assets/formats/fbx/materials.h"
#include "core/assets/formats/fbx/vertex_caches.h"
#include "core/assets/formats/finish.h"
#include "core/assets/formats/visibility.h"
#include "core/base/reject.h"

namespace rigkiln::fbx {

namespace {

/// The blend shapes of some of the rig's meshes, which share them.
struct Morphing {
    BlendShapes shapes;
    int firstMesh = 0;
    int endMesh = 0;
};

/// Whether a model is one of the coarser levels of a LOD group, or hangs under one. `known` has the models above it.
bool isCoarserLevel(const Object& model, const std::set<const Object*>& known) {
    return std::ranges::any_of(model.parents, [&](const Object::Link& link) {
        const bool isGroup =
            link.object->is("Model", "LodGroup") || !link.object->childrenOf("NodeAttribute", "LodGroup").empty();
        return link.property.empty() && link.object->is("Model") &&
               (known.contains(link.object) || (isGroup && link.object->childrenOf("Model")[0] != &model));
    });
}

/// A model's visibility in a stack, as a key for each change.
Channel visibilityKeys(const Object& model, const Stack& stack) {
    const Animated visibility = stack.property(model, "Visibility", glm::dvec3(model.number("Visibility", 1)));
    std::vector times{visibility.from};
    visibility.addKeyTimes(times);
    std::erase_if(times, [&](double time) { return time < visibility.from || time > visibility.to; });
    std::ranges::sort(times);
    Channel keys{.width = 1};
    for (const double time : times) {
        const float isShown = visibility.at({time, time}).x != 0 ? 1 : 0;
        if (keys.values.empty() || keys.values.back() != isShown) {
            keys.times.push_back(static_cast<float>(time - visibility.from));
            keys.values.push_back(isShown);
        }
    }
    return keys;
}

/// Finds what hides each model.
class Visibility {
public:
    Visibility(const Models& models, std::span<const Stack> stacks, Rig& rig)
        : models_(models), stacks_(stacks), animated_(rig) {}

    /// Takes in a model, after its parent.
    void add(const Object& model) {
        Hiding& own = known_[&model];
        for (const Object::Link& link : model.parents) {
            if (const auto parent = known_.find(link.object);
                link.property.empty() && parent != known_.end() && model.number("Visibility Inheritance", 1) != 0) {
                own = parent->second;
            }
        }
        std::vector<Channel> keys;
        std::set<float> states;
        for (const Stack& stack : stacks_) {
            states.insert_range(keys.emplace_back(visibilityKeys(model, stack)).values);
        }
        own.isThroughout |= stacks_.empty() ? model.number("Visibility", 1) == 0 : !states.contains(1);
        if (states.size() > 1) {
            own.animatedModels.push_back(&model);
            for (std::size_t clip = 0; clip < keys.size(); ++clip) {
                animated_.addKeys(models_.nodeOf(model), clip, keys[clip]);
            }
        }
    }

    /// Hides a mesh whenever its model is hidden.
    void apply(const Object& model, Mesh& mesh) {
        const Hiding& own = known_.at(&model);
        mesh.isHidden = own.isThroughout;
        for (const Object* hider : own.animatedModels) {
            animated_.hideWith(mesh, models_.nodeOf(*hider), hider->number("Visibility", 1) != 0);
        }
    }

private:
    struct Hiding {
        bool isThroughout = false;
        std::vector<const Object*> animatedModels; ///< The model and those above it that are hidden only at times.
    };

    const Models& models_;
    std::span<const Stack> stacks_;
    AnimatedVisibility animated_;
    std::map<const Object*, Hiding> known_;
};

std::vector<Morphing> readMeshes(const Document& document, const Models& models, std::span<const Stack> stacks,
                                 const Path& folder, VertexCaches& caches, Rig& rig) {
    std::set<const Object*> coarser;
    Visibility visibility(models, stacks, rig);
    const std::map<const Object*, MaterialUse> materials = readMaterials(document, folder, rig);
    std::vector<Morphing> morphing;
    std::int64_t vertices = 0;
    for (const Object* model : models.objects()) {
        if (isCoarserLevel(*model, coarser)) {
            coarser.insert(model);
            continue;
        }
        visibility.add(*model);
        const std::vector<const Object*> slots = model->childrenOf("Material");
        for (const Object* geometry : model->childrenOf("Geometry")) {
            stopIfCancelled();
            if (!geometry->is("Geometry", "Mesh")) {
                rig.note("not-triangles",
                         formatted("\"{}\" is a curve or a NURBS surface, which is left out", model->name));
                continue;
            }
            const glm::dmat4 toModel = geometricTransform(*model);
            Mesh points = readPoints(*geometry, toModel);
            points.name = model->name;
            points.node = models.nodeOf(*model);
            checkVertexCount(vertices += points.vertexCount());
            readSkin(*model, *geometry, models, points, rig);
            visibility.apply(*model, points);
            Morphing& own =
                morphing.emplace_back(BlendShapes(*model, *geometry, document, glm::mat3(glm::dmat3(toModel)), points),
                                      static_cast<int>(rig.meshes.size()));
            for (Mesh& mesh : document.isFromRigkiln()
                                  ? readOwnSurfaces(*geometry, std::move(points), rig)
                                  : readSurfaces(*geometry, glm::dmat3(toModel), std::move(points), rig)) {
                const MaterialUse use =
                    mesh.material < std::ssize(slots) ? materials.at(slots[mesh.material]) : MaterialUse();
                mesh.material = use.material;
                mapUvs(*geometry, use.mapping, mesh);
                rig.meshes.push_back(std::move(mesh));
            }
            own.endMesh = static_cast<int>(rig.meshes.size());
            caches.add(*geometry, toModel, own.firstMesh, rig);
        }
    }
    return morphing;
}

bool hasLimits(const Object& model) {
    for (const std::string_view part : {"Translation", "Rotation", "Scaling"}) {
        for (const std::string_view side : {"MinX", "MinY", "MinZ", "MaxX", "MaxY", "MaxZ"}) {
            if (model.number(formatted("{}{}", part, side)) != 0 && model.number(formatted("{}Active", part)) != 0) {
                return true;
            }
        }
    }
    return false;
}

void noteLeftOut(const Document& document, Rig& rig) {
    std::vector<const Object*> constraints = document.all("Constraint");
    for (const Object* model : document.all("Model")) {
        if (hasLimits(*model)) {
            constraints.push_back(model);
        }
    }
    if (!constraints.empty() && !rig.clips.empty()) {
        rig.note("unsupported-constraint",
                 formatted(R"(constraints and limits, as of "{}", are not played; export with baked animation)",
                           constraints[0]->name));
    }
    if (document.brokenLinks() > 0) {
        rig.note("broken-link",
                 "some objects are missing or share an id, so a part may hang or move wrongly; export the file again");
    }
}

} // namespace

Rig read(const Path& file) {
    const Document document(orReject(readFile(file)));
    Rig rig;
    std::vector<Stack> stacks;
    for (const Object* source : document.all("AnimationStack")) {
        if (Stack stack(*source, document, rig); stack.hasKeys()) {
            stacks.push_back(std::move(stack));
        }
    }
    Stack::chooseRanges(stacks, rig);
    for (const Stack& stack : stacks) {
        rig.clips.push_back(
            {stack.name(), static_cast<float>(stack.duration()), {}, static_cast<float>(stack.start())});
    }
    const Models models(document, stacks, rig);
    VertexCaches caches(document, file.parent_path());
    const std::vector<Morphing> morphing = readMeshes(document, models, stacks, file.parent_path(), caches, rig);
    for (std::size_t i = 0; i < stacks.size(); ++i) {
        stopIfCancelled();
        models.addChannels(stacks[i], rig.clips[i]);
        for (const auto& [shapes, firstMesh, endMesh] : morphing) {
            const std::optional<Channel> channel = shapes.channelIn(stacks[i]);
            for (int mesh = firstMesh; channel && mesh < endMesh; ++mesh) {
                rig.clips[i].channels.emplace_back(*channel).target = mesh;
            }
        }
        for (const Channel& channel : rig.clips[i].channels) {
            checkKeys(channel, formatted("clip \"{}\"", rig.clips[i].name));
        }
    }
    caches.addToClips(rig);
    noteLeftOut(document, rig);
    return rig;
}

} // namespace rigkiln::fbx
