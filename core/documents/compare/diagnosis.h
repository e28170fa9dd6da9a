#pragma once

#include "core/documents/compare/verdict.h"

#include <QJsonObject>

namespace rigkiln {

/// Why a comparison most likely failed.
struct Cause {
    std::string key;      ///< A name for scripts, such as "drop-influence". It is empty if no cause is known.
    std::string words;    ///< A sentence that gives the cause, or says that none is known.
    std::string evidence; ///< A sentence that says what supports it.

    [[nodiscard]] bool isKnown() const { return !key.empty(); }
    [[nodiscard]] std::string text() const { return words + ' ' + evidence; }
};

[[nodiscard]] QJsonObject toJson(const Cause& cause);

/// Makes each known fault on the CPU, and names the one whose result is what the subject gave. The pair's reference
/// must be the CPU's. `tolerance` is the error from which an item of the failed stage counts as different.
[[nodiscard]] Result<Cause> diagnose(const CapturePair& pair, FrameStage failed, float tolerance);

/// The cause where the subject agrees with the CPU in the failed stage, and differs only from another device or from a
/// baseline. `laterFault` is a later stage in which it differs from the CPU too.
[[nodiscard]] Cause causeInReference(bool isDevice, std::optional<FrameStage> laterFault);

} // namespace rigkiln
