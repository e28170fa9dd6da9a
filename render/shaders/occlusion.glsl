// Ambient occlusion from the depth buffer, after McGuire, Mara and Luebke, "Scalable Ambient Obscurance", 2012.
#include "common.glsl"
#include "frame.glsl"
#include "occlusion_cells.glsl"
#include "rays.glsl"

layout(binding = 3) uniform highp sampler2D depths;

float storedAt(ivec2 pixel) {
    ivec2 inside = clamp(pixel, ivec2(0), ivec2(frame.size) - 1);
    return pixel == inside ? texelFetch(depths, inside, 0).r : 1.0;
}

// What a pixel shows, relative to the eye, with its depth in w. That is 0 where it shows nothing.
vec4 pointAt(ivec2 pixel, float stored) {
    vec3 ray = rayAt(vec2(pixel) + 0.5);
    return vec4(ray, 1) * (stored < 1.0 ? viewDepth(stored) : floorDepth(ray));
}

// The surface's direction along `next`, from the side on which its depth changes less.
vec3 slopeAt(ivec2 pixel, vec4 point, ivec2 next) {
    vec4 ahead = (pointAt(pixel + next, storedAt(pixel + next)) - point) / point.w;
    vec4 behind = (point - pointAt(pixel - next, storedAt(pixel - next))) / point.w;
    vec2 changes = vec2(ahead.w * ahead.w, behind.w * behind.w) + 1e-9;
    return mix(ahead.xyz, behind.xyz, changes.x * changes.x / dot(changes, changes));
}

vec4 pixelAt(ivec2 cell) {
    ivec2 pixel = 2 * frame.enlargement * cell;
    bool isFloor = storedAt(pixel) >= 1.0;
    vec4 point = pointAt(pixel, storedAt(pixel));
    if (point.w <= 0.0) {
        return vec4(0);
    }
    float pixels = min(frame.occlusionRadius * frame.focalLength / point.w, 0.15 * frame.size.y);
    float strength = frame.occlusion * smoothstep(1.5, 5.0, pixels / float(frame.enlargement));
    float sum = 0.0;
    if (strength > 0.0) {
        vec3 normal = vec3(0, 1, 0);
        if (!isFloor) {
            normal = unitOr(cross(slopeAt(pixel, point, ivec2(0, frame.enlargement)),
                                  slopeAt(pixel, point, ivec2(frame.enlargement, 0))),
                            vec3(0));
        }
        bool floorCounts = !isFloor && point.y > frame.groundCentre.y - frame.eye.y;
        int pattern = (cell.x & 3) + 4 * (cell.y & 3);
        for (int tap = 0; tap < 8; ++tap) {
            // A device's sine is exact only from minus pi to pi.
            float angle = float(((49 * tap + 23 * pattern + 64) & 127) - 64) * (6.28318531 / 128.0);
            vec2 offset = vec2(cos(angle), sin(angle)) * (float(16 * tap + pattern + 4) / 132.0);
            ivec2 other = pixel + ivec2(floor(offset * pixels + 0.5));
            float stored = storedAt(other);
            vec4 seen = pointAt(other, stored);
            vec3 towards = (seen.xyz - point.xyz) * frame.focalLength / (pixels * point.w);
            float reach = length(towards);
            if (seen.w > 0.0 && (stored < 1.0 || floorCounts)) {
                sum += max(dot(towards, normal) / (reach + 0.05) - 0.12, 0.0) * max(1.0 - 0.25 * reach * reach, 0.0);
            }
        }
    }
    return packCell(strength * min(0.35 * sum, 1.0), point.w);
}

#include "each_pixel.glsl"
