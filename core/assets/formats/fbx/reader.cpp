#include "core/assets/formats/fbx/reader.h"

#include "core/assets/formats/fbx/deformers.h"
#include "core/assets/formats/fbx/geometry.h"
#include "core/assets/formats/fbx/materials.h"
#include "core/assets/formats/fbx/vertex_caches.h"
#include "core/assets/formats/finish.h"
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

/// Whether a model is hidden throughout, itself or by its parent. `known` has the hidden models above it.
bool isHidden(const Object& model, std::span<const Stack> stacks, const std::set<const Object*>& known, Rig& rig) {
    const double stored = model.number("Visibility", 1);
    std::set<bool> states;
    for (const Stack& stack : stacks) {
        const Animated visibility = stack.property(model, "Visibility", glm::dvec3(stored));
        std::vector times{visibility.from};
        visibility.addKeyTimes(times);
        for (const double time : times) {
            states.insert(visibility.at({time, time}).x == 0);
        }
    }
    if (states.size() > 1) {
        rig.note("unsupported-channel",
                 formatted(R"(Visibility of "{}" is animated, which is not played)", model.name));
    }
    const auto hides = [&](const Object::Link& link) { return link.property.empty() && known.contains(link.object); };
    return (stacks.empty() ? stored == 0 : !states.contains(false)) ||
           (model.number("Visibility Inheritance", 1) != 0 && std::ranges::any_of(model.parents, hides));
}

std::vector<Morphing> readMeshes(const Document& document, const Models& models, std::span<const Stack> stacks,
                                 const Path& folder, VertexCaches& caches, Rig& rig) {
    std::set<const Object*> coarser;
    std::set<const Object*> hidden;
    const std::map<const Object*, int> materials = readMaterials(document, folder, rig);
    std::vector<Morphing> morphing;
    std::int64_t vertices = 0;
    for (const Object* model : models.objects()) {
        if (isCoarserLevel(*model, coarser)) {
            coarser.insert(model);
            continue;
        }
        if (isHidden(*model, stacks, hidden, rig)) {
            hidden.insert(model);
        }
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
            points.isHidden = hidden.contains(model);
            checkVertexCount(vertices += points.vertexCount());
            readSkin(*model, *geometry, models, points, rig);
            Morphing& own =
                morphing.emplace_back(BlendShapes(*model, *geometry, document, glm::mat3(glm::dmat3(toModel)), points),
                                      static_cast<int>(rig.meshes.size()));
            for (Mesh& mesh : document.isFromRigkiln()
                                  ? readOwnSurfaces(*geometry, std::move(points), rig)
                                  : readSurfaces(*geometry, glm::dmat3(toModel), std::move(points), rig)) {
                mesh.material = mesh.material < std::ssize(slots) ? materials.at(slots[mesh.material]) : -1;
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
