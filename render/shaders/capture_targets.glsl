layout(location = 0) out vec4 ids; // The mesh plus one, the instance and the corner.
layout(location = 1) out vec4 normalAndDepth;
layout(location = 2) out vec4 skinAndShadow;
layout(location = 3) out vec4 motion;

void keep(mat4 targets) {
    ids = targets[0];
    normalAndDepth = targets[1];
    skinAndShadow = targets[2];
    motion = targets[3];
}
