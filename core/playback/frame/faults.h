#pragma once

#include "core/playback/frame/fault_kinds.h"
#include "core/playback/frame/frame.h"

namespace rigkiln {

/// Fails where `frame` has nothing for the fault to corrupt: a pass would then prove nothing.
[[nodiscard]] Result<> checkInjectable(Fault fault, const Frame& frame);

/// Corrupts what a renderer is given. NoScatter is the exception, which the skin pass carries out.
class FaultInjector {
public:
    explicit FaultInjector(Fault fault) : fault_(fault) {}

    [[nodiscard]] Frame corrupt(Frame frame);

private:
    /// Returns a copy of `original` with `change` made to it. The copy is kept, so that the device keeps what it
    /// made from it.
    template <class T>
    std::shared_ptr<T> changed(const std::shared_ptr<const void>& original, auto make);

    Fault fault_;
    std::shared_ptr<const void> original_;
    std::shared_ptr<void> copy_;
};

} // namespace rigkiln
