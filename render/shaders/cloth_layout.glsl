// Where things lie in the cloth's buffers. render/model/cloth_tables.h includes this file too, so it must be valid C++
// as well as GLSL.

// What never changes of a garment. Each "At" is an index into a buffer.
struct GarmentRecord {
    uint firstParticle;
    uint particleCount;
    uint phasesAt; // In the table, a vector for each phase of a substep.
    uint phaseCount;
    uint inputsAt; // Within a step's inputs.
    uint jointCount;
    uint colliderCount;
    uint substeps;
    uint flags;
    uint trianglesAt; // In the table, the triangles and then the nodes of a ClothSurface.
    uint triangleCount;
    uint nodeCount;
    uint multipliersAt; // In the scratch, a constraint's multiplier is this far past the index of its rest value.
    uint nearAt;        // In the scratch, a mask of the nearby colliders for each particle,
    uint movesAt;       // four words of fixed point for each particle's sum of moves,
    uint boxesAt;       // six floats for each node,
    uint pairsAt;       // and for each triangle a count, and then its neighbours, each with a mask of their pairs.
    float clearance;
    float friction;
    float pull;
    float maxDistanceScale;
    float gap;
    float edgeLength;
};

const uint hasCorrections = 1u;
const uint hasStops = 2u;
const uint collidesWithItself = 4u;

const uint maxNeighbours = 32u;
const uint pairWords = 1u + 2u * maxNeighbours;
const uint substepsBetweenSearches = 4u;

// A phase's vector has its kind and flags, its first item, the number of its items, and their compliance.
// The first six kinds are those of ConstraintKind.
const uint distancePhase = 0u;
const uint foldPhase = 2u;
const uint tetherPhase = 3u;
const uint edgePhase = 4u;
const uint facePhase = 5u;
const uint particlePhase = 6u;
const uint boxPhase = 7u;
const uint pairSearchPhase = 8u;
const uint pairPhase = 9u;
const uint kindMask = 15u;

// A shader has the code for some of these kinds of work.
const uint constraintWork = 1u;
const uint surfaceWork = 2u; // Edges and faces against colliders.
const uint particleWork = 4u;
const uint pairWork = 8u; // Boxes, and pairs of triangles.
const uint allWork = 15u;
const uint readsMultipliers = 16u;
const uint writesMultipliers = 32u;
// A phase of particles does these, in this order.
const uint predicts = 64u;
const uint confines = 128u;
const uint collides = 256u;
const uint finishes = 512u;

// A batch of constraints is planes of one word a constraint: the rest values, and the
// particles. Those are two to a word for a garment that fits a workgroup, and otherwise one.

// These are a particle's constant vectors. Each influence is a joint and a weight.
const uint bindAndInverseMass = 0u;
const uint anchorDistanceEdgeAndOriginal = 1u;
const uint firstInfluences = 2u;
const uint influenceCount = 8u;
const uint restAndMaxDistance = 6u;
const uint normalAndPullScale = 7u;
const uint backstopAndFrontstop = 8u;
const uint particleVectors = 9u;

// A step's inputs start with these vectors. Then come three rows for each joint, three vectors for each collider before
// the step and three after it, and any corrections.
const uint kindSecondsAndFreedom = 0u;
const uint velocityChange = 1u;
const uint floorVelocityAndHeight = 2u;
const uint carryRows = 3u;
const uint headerVectors = 6u;

// A collider is its two ends with their radii, and its rotation. These second radii stand for the other shapes.
const float planeRadius = -1.0f;
const float boxRadius = -2.0f;

// The state has these planes, each with a vector for every particle. The first three are a ClothState.
const uint positions = 0u;
const uint velocities = 1u;
const uint frameStarts = 2u;
const uint substepStarts = 3u;
const uint targets = 4u;
const uint targetNormals = 5u;
const uint planeCount = 6u;

// These are values of ClothStep::Kind.
const uint idleStep = 0u;
const uint resetStep = 1u;
const uint furtherStep = 3u;
