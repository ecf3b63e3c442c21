#pragma once

#include <memory>

#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

namespace detail {
struct CookedEnvironment;
}

/// Light that arrives from far away in every direction. Immutable; copies share their memory.
class Environment {
 public:
  /// Prefilters an equirectangular picture of radiance, whose centre column lies toward +x and
  /// whose three-quarter column lies toward +z. Negative and NaN values count as 0. `threads` is as
  /// for `Engine`. Throws for a size that `Texture` would refuse.
  explicit Environment(const HdrImage& panorama, int threads = 0);

  /// No light at all.
  [[nodiscard]] static Environment none() { return {}; }

  /// A neutral photographer's studio, prefiltered when the library was built.
  [[nodiscard]] static Environment studio();

  /// The same light turned about the origin, or multiplied, in the background too. Neither
  /// prefilters again. Each replaces the earlier value, and throws for one that is not valid.
  [[nodiscard]] Environment with_rotation(const Quat& rotation) const;
  [[nodiscard]] Environment with_intensity(float intensity) const;
  [[nodiscard]] const Quat& rotation() const { return rotation_; }
  [[nodiscard]] float intensity() const { return intensity_; }

 private:
  friend struct detail::CookedEnvironment;
  Environment() = default;

  std::shared_ptr<const detail::CookedEnvironment> cooked_;
  Quat rotation_{1, 0, 0, 0};
  float intensity_ = 1;
};

}  // namespace spinney
