#pragma once

#include <cstring>

#include "spinney/core/math.hpp"

// Four floats are what every processor has, so the compiler's own vector type does, with no
// dispatch. Each lane rounds as a float would.

namespace spinney {

using Float4 = float __attribute__((vector_size(16)));

/// The 16 bytes from `first` on must be readable.
[[nodiscard]] inline Float4 load_float4(const void* first) {
  Float4 lanes;
  std::memcpy(&lanes, first, sizeof lanes);
  return lanes;
}

[[nodiscard]] inline Float4 to_float4(const Vec4& vector) { return load_float4(&vector); }
[[nodiscard]] inline Float4 to_float4(const Vec3& vector) {
  return Float4{vector.x, vector.y, vector.z, 0};
}
[[nodiscard]] inline Vec3 to_vec3(Float4 lanes) { return {lanes[0], lanes[1], lanes[2]}; }

/// These give `first` where `second` is not a number.
[[nodiscard]] inline Float4 min_of_lanes(Float4 first, Float4 second) {
  return second < first ? second : first;
}
[[nodiscard]] inline Float4 max_of_lanes(Float4 first, Float4 second) {
  return first < second ? second : first;
}

/// A 3 × 3 matrix, by columns.
struct Float4Axes {
  Float4 x;
  Float4 y;
  Float4 z;

  [[nodiscard]] Float4 turn(Float4 vector) const {
    return x * vector[0] + y * vector[1] + z * vector[2];
  }
  [[nodiscard]] Float4 turn(const Vec3& vector) const {
    return x * vector.x + y * vector.y + z * vector.z;
  }
  [[nodiscard]] Float4Axes turn(const Float4Axes& axes) const {
    return {turn(axes.x), turn(axes.y), turn(axes.z)};
  }
};

}  // namespace spinney
