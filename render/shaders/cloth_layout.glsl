// Where things lie in the cloth's buffers. render/model/cloth_solver.cpp includes this file too, so it must be valid
// C++ as well as GLSL.

// The table starts with these words for each garment. Then each batch has a vector of its kind, its first
// constraint and their count.
const uint firstParticleWord = 0u;
const uint particleCountWord = 1u;
const uint firstBatchWord = 2u;
const uint batchCountWord = 3u;
const uint inputsWord = 4u;
const uint jointCountWord = 5u;
const uint colliderCountWord = 6u;
const uint substepsWord = 7u;
const uint iterationsWord = 8u;
const uint isLargeWord = 9u;
const uint garmentVectors = 3u;

// These are a particle's constant vectors. Each influence is a joint and a weight.
const uint bindAndInverseMass = 0u;
const uint normalAndPullScale = 1u;
const uint backstopAndFrontstop = 2u;
const uint maxDistanceInX = 3u;
const uint firstInfluences = 4u;
const uint influenceCount = 8u;
const uint particleVectors = 8u;

// A constraint is pairs of words, of which the first two hold its four particles.
const uint restAndCompliance = 2u;
const uint constraintPairs = 3u;

// A step's inputs start with these vectors. Then come three rows for each joint at the step's time, three for each at
// the newest time, and two vectors for each collider.
const uint kindSecondsFreedomGap = 0u;
const uint gravityAndDamping = 1u;
const uint windAndDrag = 2u;
const uint pivotAndPull = 3u;
const uint shiftAndDistanceScale = 4u;
const uint turnColumns = 5u;
const uint headerVectors = 8u;

// The state has these planes, each with a vector for every particle. The first three are a ClothState.
const uint positions = 0u;
const uint velocities = 1u;
const uint frameStarts = 2u;
const uint substepStarts = 3u;
const uint targets = 4u;
const uint targetNormals = 5u;
const uint planeCount = 6u;

// These are values of ClothStep::Kind and of ConstraintKind.
const uint idleStep = 0u;
const uint resetStep = 1u;
const uint furtherStep = 3u;
const uint distanceKind = 0u;
const uint foldKind = 2u;

// A large garment takes a dispatch for each phase of a step.
const uint beginPhase = 0u;
const uint predictPhase = 1u;
const uint solvePhase = 2u;
const uint finishPhase = 3u;
