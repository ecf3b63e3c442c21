#include "spinney/assets/camera.hpp"

#include <algorithm>
#include <cmath>

#include "assets/checks.hpp"
#include "core/fail.hpp"

namespace spinney {

Size picture_size_for(const Camera& camera, int longer_side) {
  with_place("picture_size_for", [&] { check_camera(camera); });
  const double ratio =
      camera.aspect_ratio.value_or(std::holds_alternative<Panorama>(camera.lens) ? 2 : 1);
  const int shorter =
      std::max(1, static_cast<int>(std::lround(longer_side * std::min(ratio, 1 / ratio))));
  return ratio >= 1 ? Size{longer_side, shorter} : Size{shorter, longer_side};
}

}  // namespace spinney
