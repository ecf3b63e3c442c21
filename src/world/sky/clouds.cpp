// Clouds are noise on a dome. They are made to look right, and are no model of their water.

#include "world/sky/clouds.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "foliage/noise.hpp"

namespace spinney::world {
namespace {

std::int32_t packed_pair(double low, double high) {
  const auto half = [](double value) {
    return static_cast<std::uint32_t>(
        static_cast<std::int32_t>(std::clamp(value, -3.9, 3.9) * CloudLayer::one));
  };
  return static_cast<std::int32_t>((half(low) & 0xffff) | half(high) << 16);
}

struct CloudTexel {
  double cover = 0;
  double depth = 0;
  glm::dvec2 slope{0};
};

/// `level` is the part of the direction along the ground.
CloudTexel cloud_toward(const CloudLayer& layer, const glm::dvec2& level, double rise) {
  constexpr double texel_angle = pi / sky_size.height;
  // The layer curves down, as the earth does, so that it meets the horizon.
  const double distance = 1.5 / (rise + 0.12);
  const glm::dvec2 place = level * distance;
  const double footprint = texel_angle * distance * distance / 1.5;
  double thickness = 0.7 * layer.share - 0.32;
  glm::dvec2 slope(0);
  const auto add_octave = [&](std::uint32_t octave, double strength, double relief) {
    const double frequency = 1 << octave;
    strength *= 1 - glm::smoothstep(0.3, 0.8, footprint * frequency);
    if (strength == 0) return;
    const Noise noise = noise_at(std::uint64_t{layer.seed} + octave, place * frequency);
    thickness += strength * noise.value;
    slope += noise.slope * (strength * frequency * relief);
  };
  add_octave(0, 1, 1);
  add_octave(1, 0.5, 0.8);
  if (thickness < -0.25) return {};
  add_octave(2, 0.3, 0.55);
  add_octave(3, 0.165, 0.36);
  add_octave(4, 0.09, 0.22);
  add_octave(5, 0.05, 0.12);
  // The near edge of a cloud shows its top, and the far edge its underside.
  return {glm::smoothstep(0.0, 0.2, thickness) * (1 - std::exp(-11 * rise)),
          0.2 + 1.9 * thickness - 0.3 * glm::dot(slope, level), 0.36 * slope};
}

}  // namespace

CloudLayer make_clouds(double share, std::uint32_t seed) {
  CloudLayer layer = {share, seed};
  if (share == 0) return layer;
  layer.cover_and_depth.resize(sky_size.area() / 2);
  layer.slopes.resize(sky_size.area() / 2);
  std::vector<glm::dvec2> bearings;
  for (int x = 0; x < sky_size.width; ++x) {
    const double longitude = ((x + 0.5) / sky_size.width - 0.5) * 2 * pi;
    bearings.emplace_back(std::cos(longitude), std::sin(longitude));
  }
  parallel_for(sky_size.height / 2, [&](std::size_t row) {
    const double from_zenith = (static_cast<double>(row) + 0.5) * pi / sky_size.height;
    const double ring = std::sin(from_zenith);
    const double rise = std::cos(from_zenith);
    for (std::size_t x = 0; x < bearings.size(); ++x) {
      const CloudTexel texel = cloud_toward(layer, bearings[x] * ring, rise);
      layer.cover_and_depth[row * bearings.size() + x] = packed_pair(texel.cover, texel.depth);
      layer.slopes[row * bearings.size() + x] = packed_pair(texel.slope.x, texel.slope.y);
    }
  });
  return layer;
}

}  // namespace spinney::world
