#pragma once

#include <QStringList>

#include <algorithm>
#include <ranges>
#include <vector>

namespace rigkiln {

/// The values that a combo box or a menu offers, each with its title, in the order that they are shown.
template <class T>
struct Choices : std::vector<std::pair<T, QString>> {
    using std::vector<std::pair<T, QString>>::vector;

    [[nodiscard]] QStringList titles() const {
        const auto all = std::views::values(*this);
        return {all.begin(), all.end()};
    }

    [[nodiscard]] const T& valueAt(int row) const { return (*this)[row].first; }

    /// The row that offers `value`, or -1.
    [[nodiscard]] int rowOf(const T& value) const {
        const auto found = std::ranges::find(*this, value, &std::pair<T, QString>::first);
        return found == this->end() ? -1 : static_cast<int>(found - this->begin());
    }

    [[nodiscard]] QString titleOf(const T& value) const { return titles().value(rowOf(value)); }
};

} // namespace rigkiln
