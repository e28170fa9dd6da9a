#pragma once

#include <QImage>

#include <vector>

namespace rigkiln {

/// The paper's observer: 0.7 m from a screen that is 0.7 m and 3,840 pixels wide.
inline constexpr float defaultPixelsPerDegree = 67.0206f;

/// LDR-FLIP (Andersson et al., "FLIP: A Difference Evaluator for Alternating Images", 2020): for each pixel, from 0
/// to 1, how plainly the two pictures differ to someone who flips between them. Both are sRGB RGBX8888 of one size.
[[nodiscard]] std::vector<float> flipErrors(const QImage& reference, const QImage& test,
                                            float pixelsPerDegree = defaultPixelsPerDegree);

} // namespace rigkiln
