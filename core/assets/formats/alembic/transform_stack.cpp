#include "core/assets/formats/alembic/transform_stack.h"

#include "core/assets/rig/transform.h"
#include "core/base/maths.h"
#include "core/base/reject.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace rigkiln::alembic {
namespace {

/// The number of values that each operation takes.
constexpr std::array<std::size_t, 7> operationSizes{3, 3, 4, 16, 1, 1, 1};

} // namespace

TransformStack::TransformStack(const Object& object) {
    const Property schema = object.properties()[".xform"];
    values_ = schema[".vals"];
    for (const std::uint32_t code : schema[".ops"].numbersAt<std::uint32_t>(0)) {
        if (code >> 4 >= operationSizes.size()) { // The low bits only hint at what the operation was for.
            reject("transform \"{}\" has an operation of the unknown kind {}", object.name, code >> 4);
        }
        operations_.push_back(static_cast<Operation>(code >> 4));
        valueCount_ += operationSizes[code >> 4];
        if (operations_.back() == Operation::Rotate || operations_.back() >= Operation::RotateX) {
            angles_.push_back(valueCount_ - 1);
        }
    }
    const Property inherits = schema[".inherits"];
    if (inherits.changes()) {
        reject("transform \"{}\" follows its parent only some of the time; export it in world space", object.name);
    }
    inherits_ = inherits.numbersAt<std::uint32_t>(0) != std::vector{0U};
}

glm::dmat4 TransformStack::matrixOf(std::span<const double> values) const {
    if (values.size() < valueCount_) {
        reject("it is damaged: a transform has {} values, and needs {}", values.size(), valueCount_);
    }
    glm::dmat4 matrix(1);
    for (const Operation operation : operations_) {
        const double* own = values.data();
        if (operation == Operation::Scale) {
            matrix = glm::scale(matrix, glm::make_vec3(own));
        } else if (operation == Operation::Translate) {
            matrix = glm::translate(matrix, glm::make_vec3(own));
        } else if (operation == Operation::Matrix) {
            matrix *= glm::make_mat4(own);
        } else if (operation >= Operation::RotateX) {
            matrix = glm::rotate(matrix, glm::radians(own[0]),
                                 glm::dmat3(1)[static_cast<int>(operation) - static_cast<int>(Operation::RotateX)]);
        } else if (glm::make_vec3(own) != glm::dvec3(0)) {
            matrix = glm::rotate(matrix, glm::radians(own[3]), glm::make_vec3(own));
        }
        values = values.subspan(operationSizes[static_cast<int>(operation)]);
    }
    if (!isFinite(glm::mat4(matrix))) {
        reject("a transform holds a number that is not finite");
    }
    return matrix;
}

std::vector<glm::vec3> TransformStack::spins() const {
    const std::vector<double> all = angles_.empty() ? std::vector<double>() : times();
    const std::vector samples(std::from_range,
                              std::views::transform(all, [&](double time) { return values_.numbersAt<double>(time); }));
    // Many exporters keep their angles within one turn, and then a jump from 179° to -179° is no spin.
    const auto countsTurns = [&](const std::vector<double>& values) {
        return values.size() >= valueCount_ &&
               std::ranges::any_of(angles_, [&](std::size_t i) { return std::abs(values[i]) > 360; });
    };
    if (std::ranges::none_of(samples, countsTurns)) {
        return {};
    }
    std::vector<glm::vec3> found;
    for (std::size_t i = 0; i + 1 < samples.size(); ++i) {
        constexpr double fraction = 0.01;
        const std::vector soon(std::from_range,
                               std::views::zip_transform([](double a, double b) { return std::lerp(a, b, fraction); },
                                                         samples[i], samples[i + 1]));
        const glm::quat turn =
            decompose(matrixOf(soon)).rotation * glm::conjugate(decompose(matrixOf(samples[i])).rotation);
        found.push_back(glm::vec3(turn.x, turn.y, turn.z) *
                        static_cast<float>((turn.w < 0 ? -2 : 2) / (fraction * (all[i + 1] - all[i]))));
    }
    found.push_back(found.back());
    return found;
}

} // namespace rigkiln::alembic
