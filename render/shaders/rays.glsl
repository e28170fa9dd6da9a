// Where a pixel looks. Places are in the frame's pixels, as gl_FragCoord gives them.
#ifndef RAYS_GLSL
#define RAYS_GLSL
#include "frame.glsl"

// The values of Background and Floor in core/playback/frame/look.h.
const int skyBackground = 1, transparentBackground = 2;
const int gridFloor = 0, shadowsFloor = 2, noFloor = 3;

// The direction through a place, scaled to reach a depth of 1.
vec3 rayAt(vec2 place) {
    vec2 device = 2.0 * place / frame.size - 1.0;
    return mat3(frame.toRay) * vec3(device.x, -device.y, 1);
}

// The depth along the view of a value in the depth buffer.
float viewDepth(float stored) {
    return frame.depthRange.x * frame.depthRange.y / dot(frame.depthRange, vec2(stored, 1.0 - stored));
}

// The depth at which a ray meets the floor's plane, or 0 if it does not.
float floorDepth(vec3 ray) {
    float height = frame.eye.y - frame.groundCentre.y;
    return frame.floorKind != noFloor && height > 0.0 && ray.y < -1e-6 ? -height / ray.y : 0.0;
}

// The floor's weight at that depth, which fades from 1 to 0 towards its rim.
float floorPresence(vec3 ray, float depth) {
    float fromCentre = distance(frame.eye + depth * ray, frame.groundCentre) / frame.groundRadius;
    return depth > 0.0 ? 1.0 - smoothstep(0.25, 1.0, fromCentre) : 0.0;
}

#endif
