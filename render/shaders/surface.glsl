// Lights a mesh, as docs/rendering.md gives it.
#include "common.glsl"
#include "display.glsl"
#include "frame.glsl"
#include "material.glsl"
#include "sunlight.glsl"

layout(location = 0) out vec4 result;

vec3 mappedNormal(vec3 n) {
    mat2x3 moves = mat2x3(dFdx(worldPosition), dFdy(worldPosition));
    vec2 across = dFdx(uv);
    vec2 down = dFdy(uv);
    // Only directions matter, so the inverse needs no more of its determinant than the sign.
    mat2x3 axes = moves * (mat2(down.y, -across.y, -down.x, across.x) * sign(across.x * down.y - down.x * across.y));
    vec3 tangent = unitOr(axes[0] - n * dot(n, axes[0]), vec3(0));
    vec3 bitangent = -unitOr(axes[1] - n * dot(n, axes[1]), vec3(0));
    vec3 stored = 2.0 * texture(normalMap, uv).xyz - 1.0;
    return unitOr(mat3(tangent, bitangent, n) * vec3(stored.xy * material.normalScale, stored.z), n);
}

vec3 ambient(vec3 direction) {
    return mix(frame.earth.rgb, frame.sky.rgb, 0.5 + 0.5 * direction.y);
}

vec3 schlick(vec3 facing, vec3 grazing, float cosine) {
    return mix(facing, grazing, pow(clamp(1.0 - cosine, 1e-6, 1.0), 5.0));
}

// GGX times its visibility term, times pi.
float ggx(float roughness, float nl, float nv, float nh) {
    float a2 = pow(roughness, 4.0);
    float spread = 1.0 + nh * nh * (a2 - 1.0);
    return 0.5 * a2 / (spread * spread * (nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2))));
}

void main() {
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 smoothNormal = unitOr(worldNormal, vec3(0, 1, 0));
    vec3 n = side * (material.hasTexture.z != 0 ? mappedNormal(smoothNormal) : smoothNormal);
    vec4 base = baseColour() * vec4(max(tint, 0.0), 1);
    vec4 finish = material.hasTexture.y != 0 ? texture(metallicRoughnessMap, uv) : vec4(1);
    vec3 glow = material.emissive * (material.hasTexture.w != 0 ? texture(emissiveMap, uv).rgb : vec3(1));
    cutAway(base.a);

    float metallic = material.metallic * finish.b;
    float roughness = max(material.roughness * finish.g, 0.08);
    vec3 f0 = mix(vec3(0.04), base.rgb, metallic);
    vec3 v = unitOr(frame.eye - worldPosition, vec3(0));
    vec3 h = unitOr(v + frame.toSun, vec3(0));
    float nl = max(dot(n, frame.toSun), 0.0);
    float nv = clamp(dot(n, v), 1e-3, 1.0);
    vec3 direct = frame.sun.rgb * nl * sunlight(worldPosition, side * smoothNormal);
    vec3 fill = frame.fill.rgb * nv;

    vec3 specular = direct * schlick(f0, vec3(1), dot(v, h)) * ggx(roughness, nl, nv, max(dot(n, h), 0.0)) +
                    (ambient(reflect(-v, n)) + fill) * schlick(f0, max(vec3(1.0 - roughness), f0), nv);
    result = toDisplay(base.rgb * (1.0 - metallic) * (direct + ambient(n) + fill) + specular + glow);
}
