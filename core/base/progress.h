#pragma once

#include <functional>

namespace rigkiln {

/// Told the share of a job that is done, 0 to 1, from any thread but one call at a time. False cancels the job.
using Progress = std::function<bool(float done)>;

} // namespace rigkiln
