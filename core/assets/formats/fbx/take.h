#pragma once

#include "core/assets/formats/fbx/curve.h"
#include "core/assets/rig/rig.h"

namespace rigkiln::fbx {

/// Three numbers of a property, each on its curve or constant.
struct Animated {
    glm::dvec3 constant{0};
    std::array<const Curve*, 3> curves{};
    bool isSet = false; ///< Whether the stack sets the property, if only to a constant.

    [[nodiscard]] glm::dvec3 at(Moment moment) const;
    void addKeyTimes(std::vector<double>& times) const;
};

/// The curves of one animation stack, or with none, the properties as they are stored.
class Stack {
public:
    Stack() = default;
    /// Notes in `rig` what it cannot play.
    Stack(const Object& stack, const Document& document, Rig& rig);

    [[nodiscard]] bool hasKeys() const { return start_ <= end_; }
    [[nodiscard]] double duration() const { return end_ - start_; }
    [[nodiscard]] Animated property(const Object& owner, std::string_view key, glm::dvec3 stored) const;

    /// Writes the numbers of a value at a moment.
    using Function = std::function<void(Moment, std::span<double>)>;
    /// Gives `channel`, which has its target, property and width, cubic keys that follow `function` to about a
    /// hundred-thousandth. It is smooth between `keyTimes`.
    [[nodiscard]] Channel fit(Channel channel, const Function& function, std::vector<double> keyTimes) const;

private:
    void addLayer(const Object& layer, const Document& document, Rig& rig);

    std::map<const Object*, Curve> curves_;
    std::map<std::pair<const Object*, std::string_view>, const Object*>
        curveNodes_; ///< The curve nodes, by owner and property.
    double start_ = INFINITY;
    double end_ = -INFINITY;
};

} // namespace rigkiln::fbx
