#pragma once

#include <memory>

#include "spinney/core/image.hpp"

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

 private:
  friend struct detail::CookedEnvironment;
  Environment() = default;

  std::shared_ptr<const detail::CookedEnvironment> cooked_;
};

}  // namespace spinney
