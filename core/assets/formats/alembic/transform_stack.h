#pragma once

#include "core/assets/formats/alembic/archive.h"

namespace rigkiln::alembic {

/// An Xform: a list of operations, such as a translation and three rotations, whose numbers have samples.
class TransformStack {
public:
    explicit TransformStack(const Object& object);

    /// The times of its samples, in seconds; none if it never changes.
    [[nodiscard]] std::vector<double> times() const { return values_.times(); }
    /// Whether it moves with its parent. Otherwise its matrix leads to the world.
    [[nodiscard]] bool inherits() const { return inherits_; }
    [[nodiscard]] glm::dmat4 matrixAt(double time) const { return matrixOf(values_.numbersAt<double>(time)); }
    /// The spin at each sample, as an axis times radians a second, if it has angles that count whole turns.
    [[nodiscard]] std::vector<glm::vec3> spins() const;

private:
    enum class Operation { Scale, Translate, Rotate, Matrix, RotateX, RotateY, RotateZ };

    [[nodiscard]] glm::dmat4 matrixOf(std::span<const double> values) const;

    std::vector<Operation> operations_;
    std::size_t valueCount_ = 0;
    std::vector<std::size_t> angles_; ///< The places of the angles among the values.
    Property values_;
    bool inherits_ = true;
};

} // namespace rigkiln::alembic
