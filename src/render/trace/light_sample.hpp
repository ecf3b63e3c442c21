#pragma once

#include <limits>

#include "render/shading/constants.hpp"

namespace spinney::trace {

/// A way to a light, before any shadow.
struct LightSample {
  Vec3 direction{0};
  float distance = std::numeric_limits<float>::infinity();
  Vec3 light{0};  ///< Its radiance over the density. It is zero if there is no sample.
  float pdf = 0;  ///< By solid angle, or 0 for a light without size.
  bool is_lamp = false;

  explicit operator bool() const { return light.x + light.y + light.z > 0; }
};

[[nodiscard]] inline float luminance_of(const Vec3& color) {
  return glm::dot(color, luminance_weights);
}

/// Veach's power heuristic: the weight of a sample that was drawn with the first density.
[[nodiscard]] inline float mis_weight(float own_pdf, float other_pdf) {
  if (own_pdf == 0) return 1;
  const double own = double{own_pdf} * own_pdf;  // A mirror's would overflow a float.
  return static_cast<float>(own / (own + double{other_pdf} * other_pdf));
}

}  // namespace spinney::trace
