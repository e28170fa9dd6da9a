// Where a pixel's ray meets the ground.
#include "frame.glsl"
#include "sunlight.glsl"

struct Hit {
    vec3 ray;
    float reach; // The distance to the hit, in lengths of the ray.
    vec3 point;
    float presence; // This fades from 1 on the ground to 0 on the backdrop.
};

Hit hitGround() {
    vec2 device = 2.0 * gl_FragCoord.xy / frame.size - 1.0;
    vec3 ray = mat3(frame.toRay) * vec3(device.x, -device.y, 1);
    float height = frame.eye.y - frame.groundCentre.y;
    if (height <= 0.0 || ray.y >= 0.0) {
        return Hit(ray, 0.0, vec3(0), 0.0);
    }
    float reach = -height / ray.y;
    vec3 point = frame.eye + reach * ray;
    return Hit(ray, reach, point,
               1.0 - smoothstep(0.25, 1.0, distance(point, frame.groundCentre) / frame.groundRadius));
}
