#pragma once

#include <cstddef>
#include <cstring>
#include <limits>
#include <type_traits>

#include "spinney/geometry/geometry.hpp"

namespace spinney {

/// A table of numbers of any type in the caller's memory, such as one attribute of interleaved
/// vertices or a NumPy array. Strides are in bytes, and may be negative or unaligned.
class StridedView {
 public:
  StridedView() = default;

  template <class Number>
    requires std::is_arithmetic_v<Number>
  StridedView(const Number* first, std::size_t rows, std::size_t columns, std::ptrdiff_t row_stride,
              std::ptrdiff_t column_stride = sizeof(Number))
      : first_(reinterpret_cast<const std::byte*>(first)),
        rows_(rows),
        columns_(columns),
        row_stride_(row_stride),
        column_stride_(column_stride),
        full_scale_(std::is_integral_v<Number>
                        ? static_cast<double>(std::numeric_limits<Number>::max())
                        : 1),
        read_([](const std::byte* bytes) {
          Number number;
          std::memcpy(&number, bytes, sizeof number);
          return static_cast<double>(number);
        }) {}

  /// With nothing between the rows.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  StridedView(const Number* first, std::size_t rows, std::size_t columns)
      : StridedView(first, rows, columns, static_cast<std::ptrdiff_t>(columns * sizeof(Number))) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// The largest value of an integer type, or else 1.
  [[nodiscard]] double full_scale() const { return full_scale_; }

  /// The place is not checked.
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return read_(first_ + static_cast<std::ptrdiff_t>(row) * row_stride_ +
                 static_cast<std::ptrdiff_t>(column) * column_stride_);
  }

 private:
  const std::byte* first_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::ptrdiff_t row_stride_ = 0;
  std::ptrdiff_t column_stride_ = 0;
  double full_scale_ = 1;
  double (*read_)(const std::byte*) = nullptr;
};

/// As in `GeometryData`, with a row for each vertex. All but `positions` may be left empty.
struct GeometryViews {
  StridedView positions{};
  StridedView normals{};
  StridedView tangents{};
  StridedView uvs{};
  StridedView second_uvs{};
  StridedView colors{};   ///< Linear RGB or RGBA. Integers are fractions of their type's largest.
  StridedView indices{};  ///< One column, or one for each corner of a primitive.
  Topology topology = Topology::triangles;
  bool flat_shading = false;
};

/// Copies the numbers. Throws as `Geometry` does, and for a wrong number of columns or an index
/// that is not a whole number.
[[nodiscard]] Geometry make_geometry(const GeometryViews& views);

}  // namespace spinney
