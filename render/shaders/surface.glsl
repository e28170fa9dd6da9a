#define CUTOFF_IF_BLENDED solidAlpha
#include "lighting.glsl"

layout(location = 0) out vec4 result;

void main() {
    result = lit();
    cutAway();
}
