#pragma once

#include <QByteArray>

// These texts are kept apart from their suite, because moc cannot read them.
namespace rigkiln::test {

/// The first vertex has five weights, whose offsets disagree in the bind pose.
inline QByteArray meshText() {
    return R"md5(MD5Version 10
commandline "export "quoted" // things"
numJoints 2
numMeshes 1
joints {
    "root" -1 ( 0 0 0 ) ( 0 0 0 ) // no parent
    "tip (a)" 0 ( 0 0 2 ) ( 0 0 0 )
}
mesh {
    shader ""
    numverts 3
    vert 0 ( 0 0 ) 0 5
    vert 1 ( 1 0 ) 0 1
    vert 2 (0 1) 4 1
    numtris 1
    tri 0 0 1 2
    numweights 5
    weight 0 0 0.125 ( 8 0 0 )
    weight 1 0 0.125 ( 0 0 0 )
    weight 2 0 0.125 ( 0 0 0 )
    weight 3 0 0.125 ( 0 0 0 )
    weight 4 1 0.5 ( 6 0 0 )
}
)md5";
}

/// At frame 1 the tip has risen to 4, and turned a quarter about Z.
inline QByteArray clipText() {
    return R"md5(MD5Version 10
commandline ""
numFrames 2
numJoints 2
frameRate 60
numAnimatedComponents 2
hierarchy {
    "root" -1 0 0
    "tip (a)" 0 36 0
}
bounds { ( 0 0 0 ) ( 1 1 1 ) ( 0 0 0 ) ( 1 1 1 ) }
baseframe { ( 0 0 0 ) ( 0 0 0 ) ( 0 0 9 ) ( 0 0 0 ) }
frame 0 { 2 0 }
frame 1 { 4 -0.70710678 }
)md5";
}

} // namespace rigkiln::test
