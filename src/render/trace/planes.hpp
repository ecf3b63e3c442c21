#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include "core/parallel.hpp"
#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

namespace spinney::trace {

/// Several floats for each pixel, with a row of each next to the others', so that loops along a row
/// vectorise.
class Planes {
 public:
  /// Up to this many floats can be read before the first row and after the last.
  static constexpr std::size_t margin = 32;

  /// Leaves the values as they come, and keeps the memory.
  void resize(Size size, std::size_t count) {
    size_ = size;
    count_ = count;
    if (const std::size_t length = size.area() * count + 2 * margin; length > capacity_) {
      values_.reset();
      values_ = std::make_unique_for_overwrite<float[]>(length);
      capacity_ = length;
    }
    std::fill_n(values_.get(), margin, 0.0f);
    std::fill_n(row(0, size.height), margin, 0.0f);
  }

  /// Likewise, and makes them zero.
  void reset(Size size, std::size_t count) {
    resize(size, count);
    parallel_for_in_chunks(static_cast<std::size_t>(size.height), 32,
                           [&](std::size_t y) { clear_row(static_cast<int>(y)); });
  }

  void clear_row(int y) { std::fill(row(0, y), row(0, y + 1), 0.0f); }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::size_t count() const { return count_; }

  [[nodiscard]] float* row(std::size_t plane, int y) { return &values_[start_of(plane, y)]; }
  [[nodiscard]] const float* row(std::size_t plane, int y) const {
    return &values_[start_of(plane, y)];
  }

  /// Of the first few planes.
  template <std::size_t Count>
  [[nodiscard]] std::array<const float*, Count> rows(int y) const {
    std::array<const float*, Count> all{};
    for (std::size_t plane = 0; plane < Count; ++plane) all[plane] = row(plane, y);
    return all;
  }

  [[nodiscard]] float& at(std::size_t plane, int x, int y) { return row(plane, y)[x]; }
  [[nodiscard]] float at(std::size_t plane, int x, int y) const { return row(plane, y)[x]; }

  // These two take three planes from `first` on.
  [[nodiscard]] Vec3 vector_at(std::size_t first, int x, int y) const {
    return {at(first, x, y), at(first + 1, x, y), at(first + 2, x, y)};
  }
  void add_vector(std::size_t first, int x, int y, const Vec3& vector) {
    at(first, x, y) += vector.x;
    at(first + 1, x, y) += vector.y;
    at(first + 2, x, y) += vector.z;
  }

 private:
  [[nodiscard]] std::size_t start_of(std::size_t plane, int y) const {
    return margin +
           (static_cast<std::size_t>(y) * count_ + plane) * static_cast<std::size_t>(size_.width);
  }

  Size size_{};
  std::size_t count_ = 0;
  std::size_t capacity_ = 0;
  std::unique_ptr<float[]> values_;
};

/// Columns of a row.
struct Columns {
  int first = 0;
  int end = 0;

  [[nodiscard]] bool empty() const { return first >= end; }
  [[nodiscard]] Columns within(Columns other) const {
    return {std::max(first, other.first), std::min(end, other.end)};
  }
  [[nodiscard]] Columns moved(int right) const { return {first + right, end + right}; }
};

/// These three are `std::min` and `std::max` in forms that compilers vectorise. Here a NaN gives 0.
[[nodiscard]] inline float not_negative(float value) { return value > 0 ? value : 0; }
[[nodiscard]] inline float lesser(float first, float second) {
  return first < second ? first : second;
}

[[nodiscard]] inline float greater(float first, float second) {
  return first > second ? first : second;
}

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(const Work& work) {
  work();
}
#endif

/// Runs loops over rows on the widest vectors that the processor has. No sum changes its order, so
/// the results are the same.
template <class Work>
void run_vectorized(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return run_with_avx2(work);
#endif
  work();
}

/// Adds the products of two rows to a third, which is neither.
inline void add_products(Columns columns, const float* first, const float* second,
                         float* __restrict sums) {
  for (int x = columns.first; x < columns.end; ++x) sums[x] += first[x] * second[x];
}

}  // namespace spinney::trace
