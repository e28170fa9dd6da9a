#include "core/baking/decompose/rigid_fit.h"

// The rotation is the eigenvector of a 4 x 4 matrix with the greatest eigenvalue, as in Horn, "Closed-form solution of
// absolute orientation using unit quaternions", JOSA A 4(4), 1987. Jacobi's method finds it.
namespace rigkiln {
namespace {

/// Turns rows and columns `a` and `b` of a symmetric matrix so that its element between them is zero.
void jacobiTurn(glm::dmat4& matrix, glm::dmat4& vectors, int a, int b) {
    const double ratio = (matrix[b][b] - matrix[a][a]) / (2 * matrix[a][b]);
    const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(1 + ratio * ratio));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    const double sine = tangent * cosine;
    const auto turn = [&](auto& first, auto& second) {
        std::tie(first, second) = std::pair(cosine * first - sine * second, sine * first + cosine * second);
    };
    turn(matrix[a], matrix[b]);
    turn(vectors[a], vectors[b]);
    for (int column = 0; column < 4; ++column) {
        turn(matrix[column][a], matrix[column][b]);
    }
}

} // namespace

glm::quat bestRotation(const glm::dmat3& covariance, glm::quat guess) {
    // What is left to turn after the guess is usually little, and then takes few steps.
    const glm::dmat3 s = covariance * glm::transpose(glm::mat3_cast(glm::dquat(guess)));
    const double size = std::hypot(glm::length(s[0]), glm::length(s[1]), glm::length(s[2]));
    const double trace = s[0][0] + s[1][1] + s[2][2];
    const glm::dvec3 axial(s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0]);
    glm::dmat4 matrix(s + glm::transpose(s) - glm::dmat3(trace));
    matrix[3] = {axial, trace + 1e-7 * size};
    std::tie(matrix[0][3], matrix[1][3], matrix[2][3]) = std::tie(axial.x, axial.y, axial.z);

    glm::dmat4 vectors(1);
    for (int sweep = 0, turns = 1; sweep < 12 && turns > 0; ++sweep) {
        turns = 0;
        for (const auto& [a, b] : {std::pair(0, 3), {1, 3}, {2, 3}, {0, 1}, {0, 2}, {1, 2}}) {
            if (std::abs(matrix[a][b]) > 1e-10 * size) {
                jacobiTurn(matrix, vectors, a, b);
                ++turns;
            }
        }
    }
    int greatest = 3;
    for (int i = 0; i < 3; ++i) {
        greatest = matrix[i][i] > matrix[greatest][greatest] ? i : greatest;
    }
    const glm::dvec4 q = vectors[greatest];
    return glm::normalize(glm::dquat(q.w, q.x, q.y, q.z) * glm::dquat(guess));
}

} // namespace rigkiln
