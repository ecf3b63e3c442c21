#include "world/sky/sky_cache.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "world/setting.hpp"
#include "world/sky/gradient.hpp"

namespace spinney {

Environment detail::SkyCache::environment_at(const Setting& setting, Duration time, int threads) {
  const DVec3 to_sun = world::toward_sun(setting, time);
  if (!setting.sky) return Environment::studio();
  const Sky& sky = *setting.sky;
  if (!is_valid(sky.zenith) || !is_valid(sky.horizon) || !(sky.clouds >= 0 && sky.clouds <= 1)) {
    fail("make_environment: the sky's colours must not be negative, and clouds be from 0 to 1");
  }
  Key key = {sky.zenith, sky.horizon, sky.clouds, sky.seed, world::is_gradient(sky), to_sun, {}};
  if (setting.sun) key.sunlight = to_vector(setting.sun->color) * setting.sun->lux;

  const std::scoped_lock lock(mutex_);
  if (key == key_) return last_;
  key_.reset();
  last_ = Environment::none();  // So that its memory can be used again.
  if (key.is_gradient) {
    last_ = world::paint_gradient(sky, setting.sun, threads);
  } else {
    Workers(threads).run([&] {
      if (clouds_.share != sky.clouds || clouds_.seed != sky.seed) {
        clouds_ = world::make_clouds(sky.clouds, sky.seed);
      }
      last_ = pool_.make([&](std::span<std::uint32_t> panorama) {
        return world::paint_sky(world::daylight_for(to_sun), clouds_, setting.sun.has_value(),
                                panorama);
      });
    });
  }
  key_ = key;
  return last_;
}

Color haze_color(const Sky& sky) {
  constexpr float tone_map_offset = 0.04f;  // Fog is not tone mapped, and the sky is.
  if (world::is_gradient(sky)) {
    return to_color(glm::clamp(to_vector(sky.horizon) - tone_map_offset, 0.0f, 1.0f));
  }
  static const Vec3 usual = world::daylight_for(world::toward_sun({}, {})).fog_color();
  return to_color(usual);
}

Environment make_environment(const Setting& setting, int threads) {
  return detail::SkyCache().environment_at(setting, {}, threads);
}

Environment make_environment(const WorldInstance& instance, const Setting& setting, Duration time,
                             int threads) {
  if (!instance.sky) fail("make_environment: the instance is not from `instantiate`");
  return instance.sky->environment_at(setting, time, threads);
}

}  // namespace spinney
