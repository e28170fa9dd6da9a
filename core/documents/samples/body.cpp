#include "core/documents/samples/body.h"

#include "core/base/maths.h"
#include "core/documents/samples/skeleton.h"

namespace rigkiln::figure {
namespace {

Lump ball(glm::vec3 centre, glm::vec3 radii, int joint, float blend = 0) {
    return {centre, centre, radii.x, radii.x, radii / radii.x, joint, blend};
}

Lump limb(glm::vec3 from, float fromRadius, glm::vec3 to, float toRadius, int joint, float blend = 0,
          glm::vec3 stretch = glm::vec3(1)) {
    return {from, to, fromRadius, toRadius, stretch, joint, blend};
}

Lump cut(Lump lump) {
    lump.carves = true;
    return lump;
}

/// Adds lumps of the left side, each followed by its mirror image.
void addPairs(Clay& clay, std::initializer_list<Lump> left) {
    for (Lump lump : left) {
        clay.lumps.push_back(lump);
        lump.from.x = -lump.from.x;
        lump.to.x = -lump.to.x;
        lump.joint = boneOn(-1, lump.joint);
        clay.lumps.push_back(lump);
    }
}

/// A point of the left arm: metres from the shoulder along it, towards the palm, and forward.
glm::vec3 onArm(float along, float inward = 0, float forward = 0) {
    const float s = std::sin(armSpread);
    const float c = std::cos(armSpread);
    return placeOf(UpperArm) + glm::vec3(s * along - c * inward, -c * along - s * inward, forward);
}

/// The point of the face that is seen from the front at `x` and `y`.
glm::vec3 onFace(float x, float y) {
    const Clay face = head();
    glm::vec3 point(x, y, 0.2f);
    for (int step = 0; step < 24; ++step) {
        point.z -= face.distance(point);
    }
    return point;
}

} // namespace

Clay head() {
    Clay clay{{limb({0, 1.4f, -0.02f}, 0.052f, {0, 1.52f, -0.008f}, 0.044f, Neck),
               ball({0, 1.63f, 0}, {0.096f, 0.108f, 0.106f}, Head, 0.02f),
               ball({0, 1.565f, 0.028f}, {0.072f, 0.068f, 0.072f}, Head, 0.035f),
               limb({0, 1.606f, 0.1f}, 0.007f, {0, 1.585f, 0.111f}, 0.0125f, Head, 0.014f)}};
    addPairs(clay, {ball({0.096f, 1.603f, -0.004f}, {0.013f, 0.025f, 0.018f}, Head, 0.008f),
                    cut(ball({0.108f, 1.603f, 0.002f}, {0.007f, 0.013f, 0.009f}, Head, 0.006f))});
    return clay;
}

Clay bust() {
    Clay clay = head();
    clay.lumps.push_back(
        limb({-0.075f, 1.385f, -0.012f}, 0.058f, {0.075f, 1.385f, -0.012f}, 0.058f, Chest, 0.04f, {1, 1, 1.25f}));
    clay.lumps.push_back(cut(ball({0, bustFoot - 50, 0}, glm::vec3(50), Chest, 0.006f)));
    return clay;
}

Clay hair() {
    Clay clay{{ball({0, 1.648f, -0.012f}, {0.106f, 0.106f, 0.114f}, Head),
               ball({0, 1.59f, -0.045f}, {0.078f, 0.06f, 0.066f}, Head, 0.02f),
               cut(ball({0, 1.585f, 0.095f}, {0.135f, 0.105f, 0.085f}, Head, 0.012f))}};
    addPairs(clay, {cut(ball({0.1f, 1.585f, 0.004f}, {0.036f, 0.05f, 0.036f}, Head, 0.01f))});
    // A fringe, swept to one side.
    clay.lumps.insert(clay.lumps.end(),
                      {limb({0.03f, 1.722f, 0.058f}, 0.036f, {-0.066f, 1.682f, 0.078f}, 0.014f, Head, 0.008f),
                       limb({0.03f, 1.734f, 0.02f}, 0.034f, {-0.08f, 1.705f, 0.04f}, 0.02f, Head, 0.008f),
                       limb({0.05f, 1.712f, 0.052f}, 0.026f, {0.088f, 1.664f, 0.052f}, 0.012f, Head, 0.008f)});
    return clay;
}

Clay eyes() {
    Clay clay;
    addPairs(clay, {ball(onFace(0.039f, eyeLevel) - glm::vec3(0, 0, 0.002f), {0.0098f, 0.0142f, 0.0075f}, Head)});
    return clay;
}

Clay browsAndMouth() {
    Clay clay;
    addPairs(clay, {limb(onFace(0.025f, 1.647f), 0.0042f, onFace(0.042f, 1.651f), 0.0044f, Head),
                    limb(onFace(0.042f, 1.651f), 0.0044f, onFace(0.058f, 1.646f), 0.003f, Head),
                    limb(onFace(0, 1.547f), 0.003f, onFace(0.013f, 1.5485f), 0.0028f, Head),
                    limb(onFace(0.013f, 1.5485f), 0.0028f, onFace(0.026f, 1.555f), 0.0024f, Head)});
    return clay;
}

Clay hands() {
    Clay clay;
    addPairs(clay, {limb(onArm(0.36f), 0.039f, onArm(0.5f), 0.027f, Forearm)});
    for (int finger = 0; finger < 4; ++finger) {
        const float across = 0.029f - 0.0195f * static_cast<float>(finger);
        const float shorter = 0.007f * std::abs(static_cast<float>(finger) - 1.2f);
        const glm::vec3 knuckle = onArm(0.595f - shorter / 2, 0, across);
        const glm::vec3 middle = onArm(0.632f - shorter, 0.014f, 1.05f * across);
        addPairs(clay, {limb(onArm(0.535f, 0, 0.4f * across), 0.018f, knuckle, 0.0125f, Hand, 0.008f),
                        limb(knuckle, 0.0112f, middle, 0.0102f, Hand, 0.002f),
                        limb(middle, 0.0102f, onArm(0.65f - 1.6f * shorter, 0.04f, across), 0.009f, Hand)});
    }
    addPairs(clay, {limb(onArm(0.535f, 0.008f, 0.016f), 0.018f, onArm(0.572f, 0.024f, 0.046f), 0.0125f, Hand, 0.01f),
                    limb(onArm(0.572f, 0.024f, 0.046f), 0.0125f, onArm(0.602f, 0.034f, 0.05f), 0.0105f, Hand)});
    return clay;
}

Clay jumper() {
    Clay clay{{limb({0, 1.3f, 0}, 0.152f, {0, 1.23f, 0.002f}, 0.146f, Chest, 0, {1, 0.85f, 0.72f}),
               limb({0, 1.13f, 0.002f}, 0.134f, {0, 1.08f, 0.002f}, 0.136f, Spine, 0.03f, {1, 0.7f, 0.76f}),
               limb({0, 1.03f, 0}, 0.143f, {0, 0.97f, -0.002f}, 0.16f, Hips, 0.012f, {1, 0.5f, 0.73f}),
               cut(ball({0, -49.045f, 0}, glm::vec3(50), Hips, 0.012f))}};
    addPairs(clay, {limb({0.04f, 1.405f, -0.02f}, 0.05f, {0.13f, 1.38f, -0.012f}, 0.046f, Chest, 0.03f),
                    limb(onArm(0.022f), 0.056f, onArm(0.26f), 0.046f, UpperArm, 0.018f),
                    limb(onArm(0.29f), 0.046f, onArm(0.38f), 0.045f, Forearm, 0.006f),
                    limb(onArm(0.385f), 0.051f, onArm(0.395f), 0.051f, Forearm, 0.003f),
                    cut(limb(onArm(0.5f), 0.088f, onArm(0.6f), 0.088f, Forearm, 0.012f))});
    return clay;
}

Clay scarf() {
    constexpr int pieces = 12;
    const auto around = [](int piece) {
        const float angle = 2 * pi * static_cast<float>(piece) / pieces;
        return glm::vec3(0.058f * std::sin(angle), 1.458f - 0.016f * std::cos(angle),
                         0.064f * std::cos(angle) - 0.008f);
    };
    Clay clay;
    for (int piece = 0; piece < pieces; ++piece) {
        clay.lumps.push_back(limb(around(piece), 0.021f, around(piece + 1), 0.021f, Chest));
    }
    const glm::vec3 knot(0.012f, 1.428f, 0.078f);
    clay.lumps.insert(clay.lumps.end(),
                      {ball(knot, glm::vec3(0.021f), Chest, 0.004f),
                       limb({0.046f, 1.368f, 0.1f}, 0.022f, knot, 0.01f, Chest, 0.004f, {1, 1, 0.55f}),
                       limb({-0.008f, 1.35f, 0.11f}, 0.024f, knot, 0.01f, Chest, 0.004f, {1, 1, 0.55f})});
    return clay;
}

Clay trousers() {
    Clay clay{{ball({0, 0.94f, -0.004f}, {0.142f, 0.105f, 0.1f}, Hips)}};
    addPairs(clay, {limb({0.078f, 0.86f, 0}, 0.078f, {0.092f, 0.515f, 0.002f}, 0.059f, Thigh, 0.018f),
                    limb({0.092f, 0.48f, 0}, 0.057f, {0.092f, 0.37f, -0.008f}, 0.058f, Shin, 0.012f),
                    limb({0.092f, 0.37f, -0.008f}, 0.058f, {0.092f, 0.24f, -0.002f}, 0.045f, Shin)});
    return clay;
}

Clay boots() {
    Clay clay;
    addPairs(
        clay,
        {limb({0.092f, 0.245f, -0.002f}, 0.056f, {0.092f, 0.11f, -0.008f}, 0.047f, Shin, 0, {1, 0.5f, 1.06f}),
         limb({0.092f, 0.262f, -0.002f}, 0.062f, {0.092f, 0.245f, -0.002f}, 0.061f, Shin, 0.004f, {1, 0.25f, 1.06f}),
         limb({0.092f, 0.05f, -0.012f}, 0.052f, {0.092f, 0.036f, 0.07f}, 0.046f, Foot, 0.035f, {1, 1.25f, 1}),
         limb({0.092f, 0.026f, 0.125f}, 0.051f, {0.09f, 0.024f, 0.148f}, 0.047f, Toes, 0.015f, {1, 0.9f, 1})});
    clay.lumps.push_back(cut(ball({0, -50, 0}, glm::vec3(50), Foot, 0.008f))); // Flat soles.
    return clay;
}

} // namespace rigkiln::figure
