#version 440

// Lays a picture, over a chequerboard where it is transparent, and its overlay into a window. The colours are sRGB, and
// are mixed as they are, as QPainter mixes them.
layout(std140, binding = 0) uniform PresentBlock {
    vec4 toPicture; // A window pixel times xy, plus zw, is a place in the picture.
    vec4 flip;      // A fragment's place times xy, plus zw, is a window pixel, with the top in row 0.
    vec4 backdrop;  // The colour around the picture.
    vec4 light;     // The chequerboard's two colours. The side of a square, in pixels, is in light.w.
    vec4 dark;
};
layout(binding = 1) uniform highp sampler2D picture; // Its alpha is straight.
layout(binding = 2) uniform highp sampler2D overlay; // Its alpha is premultiplied.
layout(location = 0) out vec4 result;

void main() {
    vec2 pixel = gl_FragCoord.xy * flip.xy + flip.zw;
    vec2 place = pixel * toPicture.xy + toPicture.zw;
    vec3 colour = backdrop.rgb;
    if (all(greaterThanEqual(place, vec2(0))) && all(lessThan(place, vec2(textureSize(picture, 0))))) {
        vec4 drawn = texelFetch(picture, ivec2(place), 0);
        ivec2 square = ivec2(pixel / light.w);
        colour = mix(((square.x + square.y) & 1) == 0 ? light.rgb : dark.rgb, drawn.rgb, drawn.a);
    }
    vec4 over = texelFetch(overlay, ivec2(pixel), 0);
    result = vec4(colour * (1.0 - over.a) + over.rgb, 1);
}
