#pragma once

namespace rigkiln {

/// In the portable archive, points its font and keyboard libraries at the system's data: they would look where they
/// were built. Does nothing elsewhere. Call it before Qt starts.
void useSystemData();

} // namespace rigkiln
