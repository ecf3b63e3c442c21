#pragma once

#include <mutex>

#include "assets/environment_pool.hpp"
#include "spinney/world/world.hpp"
#include "world/sky/sky_panorama.hpp"

namespace spinney {

/// Keeps a sky's clouds, and the last environment that was made of it. Threads take turns.
class detail::SkyCache {
 public:
  [[nodiscard]] Environment environment_at(const Setting& setting, Duration time, int threads);

 private:
  /// All that an environment depends on.
  struct Key {
    Color zenith;
    Color horizon;
    double clouds;
    std::uint32_t seed;
    bool is_gradient;
    DVec3 to_sun;
    std::optional<Vec3> sunlight;

    bool operator==(const Key&) const = default;
  };

  std::mutex mutex_;
  std::optional<Key> key_;
  Environment last_ = Environment::none();
  world::CloudLayer clouds_;
  EnvironmentPool pool_{world::sky_size};
};

}  // namespace spinney
