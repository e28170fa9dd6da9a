#pragma once

#include <set>
#include <span>
#include <vector>

namespace rigkiln {

/// Returns the items at `indices`, none of which may be given twice.
template <class T>
[[nodiscard]] std::vector<T> pick(std::vector<T> all, std::span<const int> indices) {
    std::vector<T> picked;
    picked.reserve(indices.size());
    for (const int index : indices) {
        picked.push_back(std::move(all[index]));
    }
    return picked;
}

template <class T>
void setMember(std::set<T>& set, const T& value, bool isMember) {
    set.erase(value);
    if (isMember) {
        set.insert(value);
    }
}

} // namespace rigkiln
