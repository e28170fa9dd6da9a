// Keeps the stages of a mesh's pixel, for a comparison.
#include "capture_targets.glsl"
#include "captured.glsl"

layout(location = 6) flat in ivec2 source;

void main() {
    keep(captured(source));
    cutAway();
}
