#include "spinney/assets/environment.hpp"

#include <algorithm>

#include "assets/cooked_environment.hpp"
#include "assets/prefilter.hpp"
#include "assets/rgb9e5.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"

namespace spinney {
namespace {

/// Brighter than the sun in any unit, and far from overflowing a sum.
constexpr float brightest = 1e12f;

Raster<Vec3> cleaned(const HdrImage& panorama) {
  Raster<Vec3> radiance{panorama.size, std::vector<Vec3>(panorama.pixels.size())};
  const auto clean = [](float value) { return value > 0 ? std::min(value, brightest) : 0.0f; };
  std::ranges::transform(panorama.pixels, radiance.pixels.begin(), [&](const Color& color) {
    return Vec3(clean(color.red), clean(color.green), clean(color.blue));
  });
  return radiance;
}

}  // namespace

std::size_t CookedEnvironment::plan(Size size) {
  // Each blurred level has at least two texels across its lobe.
  const std::array<int, environment_level_count> sides = {
      std::clamp(size.height, 64, 512), 192, 96, 64, 48, 32, 32, 32, 32};
  panorama_size = size;
  std::size_t count = size.area();
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = {static_cast<std::int32_t>(count), sides[i]};
    count += Size{sides[i], sides[i]}.area();
  }
  return count;
}

Environment::Environment(const HdrImage& panorama, int threads) {
  with_place("Environment", [&] { limits::check_picture(panorama.size, panorama.pixels.size()); });
  const Raster<Vec3> radiance = cleaned(panorama);
  const auto cooked = std::make_shared<CookedEnvironment>();
  for (const Vec3& color : radiance.pixels) {
    while (std::max({color.r, color.g, color.b}) > largest_rgb9e5 * cooked->scale) {
      cooked->scale *= 2;
    }
  }

  const auto texels = std::make_shared<std::vector<std::uint32_t>>();
  texels->reserve(cooked->plan(panorama.size));
  const auto append = [&](const std::vector<Vec3>& map) {
    for (const Vec3& color : map) texels->push_back(to_rgb9e5(color / cooked->scale));
  };
  append(radiance.pixels);
  Workers(threads).run([&] {
    append(mirror_level(radiance, cooked->levels[0].side));
    // 0.7 degrees a patch, which is under the narrowest lobe's width.
    const Prefilter prefilter(radiance, {512, 256});
    for (std::size_t i = 1; i < cooked->levels.size(); ++i) {
      const float roughness = static_cast<float>(i) / (environment_level_count - 1);
      append(prefilter.blur(cooked->levels[i].side, roughness));
    }
  });
  cooked->texels = *texels;
  cooked->version = unique_number();
  cooked->owner = texels;
  cooked_ = cooked;
}

Environment Environment::with_rotation(const Quat& rotation) const {
  with_place("Environment::with_rotation", [&] { check_transform({.rotation = rotation}); });
  Environment turned = *this;
  turned.rotation_ = glm::normalize(rotation);
  return turned;
}

Environment Environment::with_intensity(float intensity) const {
  if (!(intensity >= 0 && intensity <= brightest)) {
    fail("Environment::with_intensity: it is {}, but must be from 0 to {}", intensity, brightest);
  }
  Environment scaled = *this;
  scaled.intensity_ = intensity;
  return scaled;
}

}  // namespace spinney
