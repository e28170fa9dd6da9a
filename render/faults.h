#pragma once

#include "core/scene/frame.h"

namespace rigkiln {

/// Faults of kinds that real engines have, to prove that a comparison catches them.
enum class Fault { StalePose, DropInfluence, FlipNormals, VatRowShift, VatSrgb, StaleCloth, NoPull, NoScatter };
inline constexpr Names<Fault, 8> faultNames{{"stale-pose", "drop-influence", "flip-normals", "vat-row-shift",
                                             "vat-srgb", "stale-cloth", "no-pull", "no-scatter"}};

/// Fails where `frame` has nothing for the fault to corrupt: a pass would then prove nothing.
[[nodiscard]] Result<> checkInjectable(Fault fault, const Frame& frame);

/// Corrupts what a device is given. NoScatter is the exception, which the skin pass carries out.
class FaultInjector {
public:
    explicit FaultInjector(Fault fault) : fault_(fault) {}

    [[nodiscard]] Frame corrupt(Frame frame);

private:
    /// `change`, made to a copy of `original`. The copy is kept, so that the device keeps what it made from it.
    template <class T>
    std::shared_ptr<T> changed(const std::shared_ptr<const void>& original, auto make);

    Fault fault_;
    std::shared_ptr<const void> original_;
    std::shared_ptr<void> copy_;
};

} // namespace rigkiln
