#pragma once

#include "core/assets/formats/fbx/take.h"

namespace rigkiln::fbx {

/// A file's models as a rig's nodes.
///
/// FBX builds a model's transform from pivots, offsets and three rotations, which all fold into one translation,
/// rotation and scale. A model may also take its parent's scale along its own axes, or not at all. Where that scale
/// is even, this folds in too; where it is not, a node is put between them to undo it.
class Models {
public:
    /// Adds the nodes, under a first one for the file's axes and unit. `stacks` are all that will be asked about.
    Models(const Document& document, std::span<const Stack> stacks, Rig& rig);

    /// The models' objects, parents first.
    [[nodiscard]] std::vector<const Object*> objects() const;
    /// The rig's node for a model, or -1 for any other object.
    [[nodiscard]] int nodeOf(const Object& model) const;
    void addChannels(const Stack& stack, Clip& clip) const;

private:
    /// The values of FBX's InheritType.
    enum class Inherit { AlongOwnAxes, AsUsual, NotScale };

    struct Model {
        const Object* object = nullptr;
        int parent = -1;
        Inherit inherit = Inherit::AsUsual;
        int scaleFrom = -1;    ///< The model whose scale multiplies its own.
        bool isUndone = false; ///< Whether a child cancels this model's scale.
        int node = 0;
        int undoingNode = -1;
    };
    class Evaluator;

    void listModels(const Document& document);

    std::vector<Model> models_;
    std::map<const Object*, int> indices_;
};

/// The transform from a mesh's own space to its model's. Children do not inherit it.
[[nodiscard]] glm::dmat4 geometricTransform(const Object& model);

} // namespace rigkiln::fbx
