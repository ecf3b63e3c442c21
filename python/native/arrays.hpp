#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <spinney/spinney.hpp>

// Arrays cross by the buffer protocol, and not by NumPy's C interface, so that one build serves
// NumPy 1 and 2. The package gives them the right type first.

namespace spinney::python {

namespace py = pybind11;

/// The memory of a contiguous array, for as long as this lives. It must end with the GIL held.
template <class Value>
class ArrayView {
 public:
  /// None is an empty array.
  explicit ArrayView(const py::handle& array) {
    if (array.is_none()) return;
    const int flags = PyBUF_C_CONTIGUOUS | (std::is_const_v<Value> ? 0 : PyBUF_WRITABLE);
    auto view = std::make_unique<Py_buffer>();
    if (PyObject_GetBuffer(array.ptr(), view.get(), flags) != 0) throw py::error_already_set();
    view_.reset(view.release());
    const auto bytes = static_cast<std::size_t>(view_->len);
    if (bytes % sizeof(Value) != 0) throw py::type_error("the array is of another type or shape");
    if (reinterpret_cast<std::uintptr_t>(view_->buf) % alignof(Value) == 0) {
      values_ = {static_cast<Value*>(view_->buf), bytes / sizeof(Value)};
      return;
    }
    // As an array that was unpickled from a message may be.
    static_assert(std::is_const_v<Value> || alignof(Value) == 1);
    aligned_.resize(bytes / sizeof(Value));
    std::memcpy(static_cast<void*>(aligned_.data()), view_->buf, bytes);
    values_ = aligned_;
  }

  [[nodiscard]] std::span<Value> values() const { return values_; }
  [[nodiscard]] auto copy() const { return std::vector(values_.begin(), values_.end()); }

  /// Throws unless there are so many.
  [[nodiscard]] std::span<Value> exactly(std::size_t count) const {
    if (values_.size() != count) throw py::value_error("the array is of another size");
    return values_;
  }

 private:
  struct Release {
    void operator()(Py_buffer* view) const {
      PyBuffer_Release(view);
      delete view;
    }
  };

  std::unique_ptr<Py_buffer, Release> view_;
  std::vector<std::remove_const_t<Value>> aligned_;
  std::span<Value> values_;
};

/// For `numpy.frombuffer`.
template <class Range>
[[nodiscard]] py::bytearray to_buffer(const Range& values) {
  const std::span bytes = std::as_bytes(std::span(values));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

using Triple = std::array<double, 3>;
/// As NumPy prints it.
using Rows = std::array<double, 16>;

[[nodiscard]] inline DVec3 to_vector(const Triple& values) {
  return {values[0], values[1], values[2]};
}
[[nodiscard]] inline Triple to_triple(const DVec3& vector) {
  return {vector.x, vector.y, vector.z};
}
[[nodiscard]] inline Color to_color(const Triple& values) {
  const Vec3 channels = to_vector(values);
  return {channels.r, channels.g, channels.b};
}

/// Throws unless it is finite and affine.
[[nodiscard]] inline DAffine to_affine(const Rows& rows) {
  const glm::dmat4 matrix = glm::transpose(std::bit_cast<glm::dmat4>(rows));
  if (!std::ranges::all_of(rows, [](double value) { return std::abs(value) < 1e30; })) {
    throw Error("a matrix must be finite");
  }
  if (glm::distance(glm::transpose(matrix)[3], glm::dvec4(0, 0, 0, 1)) > 1e-5) {
    throw Error("a matrix's last row must be 0, 0, 0, 1: it acts on column vectors");
  }
  return DAffine(matrix);
}

[[nodiscard]] inline DAffine to_affine(const py::handle& array) {
  return to_affine(ArrayView<const Rows>(array).exactly(1)[0]);
}

[[nodiscard]] inline Rows to_rows(const DAffine& matrix) {
  return std::bit_cast<Rows>(glm::transpose(glm::dmat4(matrix)));
}

[[nodiscard]] inline DAffine product(const DAffine& outer, const DAffine& inner) {
  return outer * glm::dmat4(inner);
}

/// Throws for a size that no picture can have.
[[nodiscard]] inline Size to_size(const std::array<int, 2>& sides) {
  if (std::min(sides[0], sides[1]) < 1 || std::max(sides[0], sides[1]) > limits::picture_side) {
    throw Error("each side of a picture must be from 1 to 16384 pixels");
  }
  return {sides[0], sides[1]};
}

template <class Value>
[[nodiscard]] Raster<Value> to_raster(const py::handle& array, const std::array<int, 2>& sides) {
  const Size size = to_size(sides);
  const ArrayView<const Value> view(array);
  const std::span<const Value> values = view.exactly(size.area());
  return {size, {values.begin(), values.end()}};
}

}  // namespace spinney::python
