// Shows how far each point has moved on the screen since the previous frame.
#include "frame.glsl"
#include "material.glsl"
#include "moved.glsl"

layout(location = 0) out vec4 result;

void main() {
    cutAway();
    result = motionColour();
}
