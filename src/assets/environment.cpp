#include "spinney/assets/environment.hpp"

#include <algorithm>
#include <bit>

#include "assets/cooked_environment.hpp"
#include "assets/panorama.hpp"
#include "assets/prefilter.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"

namespace spinney {
namespace {

constexpr float largest_rgb9e5 = 65408;

/// Brighter than the sun in any unit, and far from overflowing a sum.
constexpr float brightest = 1e12f;

std::uint32_t to_rgb9e5(Vec3 color) {
  color = glm::min(color, largest_rgb9e5);
  // The factor picks the next exponent for a value that would round up to 512.
  const float largest = std::max({color.r, color.g, color.b}) * (512 / 511.4f);
  const std::uint32_t exponent = std::max(std::bit_cast<std::uint32_t>(largest) >> 23, 111u) - 111;
  const glm::uvec3 mantissas(color * std::bit_cast<float>((151 - exponent) << 23) + 0.5f);
  return mantissas.r | mantissas.g << 9 | mantissas.b << 18 | exponent << 27;
}

Raster<Vec3> cleaned(const HdrImage& panorama) {
  Raster<Vec3> radiance{panorama.size, std::vector<Vec3>(panorama.pixels.size())};
  const auto clean = [](float value) { return value > 0 ? std::min(value, brightest) : 0.0f; };
  std::ranges::transform(panorama.pixels, radiance.pixels.begin(), [&](const Color& color) {
    return Vec3(clean(color.red), clean(color.green), clean(color.blue));
  });
  return radiance;
}

/// A box filter, so that a small sun is not missed between the texels of the mirror level.
Raster<Vec3> shrunk(const Raster<Vec3>& picture, int factor) {
  const Size size = {picture.size.width / factor, picture.size.height / factor};
  Raster<Vec3> small{size, std::vector<Vec3>(size.area(), Vec3(0))};
  const float share = 1 / static_cast<float>(factor * factor);
  for (int y = 0; y < size.height * factor; ++y) {
    for (int x = 0; x < size.width * factor; ++x) {
      small.at(x / factor, y / factor) += picture.at(x, y) * share;
    }
  }
  return small;
}

Vec3 radiance_toward(const Raster<Vec3>& panorama, const Vec3& direction) {
  const Size size = panorama.size;
  const Vec2 point = Vec2(std::atan2(direction.z, direction.x) / (2 * pi_f) + 0.5f,
                          std::acos(std::clamp(direction.y, -1.0f, 1.0f)) / pi_f) *
                         Vec2(size.width, size.height) -
                     0.5f;
  const glm::ivec2 corner(glm::floor(point));
  const Vec2 weight = glm::fract(point);
  const auto along_row = [&](int y) {
    y = std::clamp(y, 0, size.height - 1);
    return glm::mix(panorama.at((corner.x + size.width) % size.width, y),
                    panorama.at((corner.x + 1) % size.width, y), weight.x);
  };
  return glm::mix(along_row(corner.y), along_row(corner.y + 1), weight.y);
}

std::vector<Vec3> mirror_level(const Raster<Vec3>& panorama, int side) {
  const int factor = std::min(panorama.size.width, panorama.size.height) / side;
  if (factor > 1) return mirror_level(shrunk(panorama, factor), side);
  Raster<Vec3> map{{side, side}, std::vector<Vec3>(Size{side, side}.area())};
  parallel_for(static_cast<std::size_t>(side), [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < side; ++x) {
      map.at(x, y) = radiance_toward(panorama, octahedral_direction(x, y, side));
    }
  });
  return std::move(map.pixels);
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
    const Prefilter prefilter(radiance);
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
