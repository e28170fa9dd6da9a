// What skin_light.glsl drew, or a blur of it.
layout(binding = 9) uniform highp sampler2D skinLight;
layout(binding = 10) uniform highp sampler2D skinSpread;
