#pragma once

#include <string>

namespace rigkiln {

/// A size in metres as a person would say it, to three digits and in the unit that suits it: "4.2 mm", "35 cm",
/// "1.77 m" or "12 km". Errors, which are compared with each other, keep to one unit with `millimetres`.
[[nodiscard]] std::string lengthText(double metres);

} // namespace rigkiln
