#pragma once

#include "core/base/result.h"

#include <algorithm>
#include <vector>

namespace rigkiln {

/// The implementations of an interface, in the order that users see them, each known by its `name()`.
template <class Interface>
struct Registry {
    std::string_view setting; ///< What users call the choice among them, such as "preset".
    std::vector<const Interface*> all;

    [[nodiscard]] Result<const Interface*> find(std::string_view name) const {
        const auto found = std::ranges::find(all, name, &Interface::name);
        if (found != all.end()) {
            return *found;
        }
        std::string names;
        for (const Interface* each : all) {
            names.append(names.empty() ? "" : ", ").append(each->name());
        }
        return fail("{} cannot be \"{}\"; choose from {}", setting, name, names);
    }

    /// Finds a name that is known to be there.
    [[nodiscard]] const Interface& operator[](std::string_view name) const { return *find(name).value(); }
};

/// Declares `const Interface& function()`, which an implementation's own file defines, and gives its result's address.
/// So an implementation needs no header, and takes one line in its registry.
// NOLINTBEGIN(bugprone-macro-parentheses): these are a type and a name.
#define RK_REGISTER(Interface, function)                                                                               \
    [] {                                                                                                               \
        const Interface& function();                                                                                   \
        return &function();                                                                                            \
    }()
// NOLINTEND(bugprone-macro-parentheses)

} // namespace rigkiln
