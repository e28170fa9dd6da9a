#pragma once

#include <memory>
#include <new>
#include <span>

namespace rigkiln {

inline constexpr std::size_t cacheLine = 64; ///< The size of a cache line, in bytes.

/// An array of plain values that starts on a cache line, and is not cleared when made.
template <class T>
class AlignedArray {
public:
    AlignedArray() = default;
    explicit AlignedArray(std::size_t count)
        : values_(static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{cacheLine}))), count_(count) {}

    [[nodiscard]] T* data() const { return values_.get(); }
    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] std::span<T> span() const { return {data(), count_}; }

    /// Makes room for `count` values, dropping what was held if it has to grow.
    void makeRoom(std::size_t count) {
        if (count > count_) {
            *this = AlignedArray(count);
        }
    }

private:
    struct Free {
        void operator()(T* values) const { ::operator delete(values, std::align_val_t{cacheLine}); }
    };
    std::unique_ptr<T, Free> values_;
    std::size_t count_ = 0;
};

} // namespace rigkiln
