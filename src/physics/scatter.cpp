#include "physics/scatter.hpp"

#include <numeric>

#include "core/random.hpp"

namespace spinney::physics {
namespace {

struct PlacedSphere {
  DVec3 center;
  double radius;
};

/// A point of the four-dimensional ball has any direction with the same chance.
btQuaternion uniform_rotation(Random& random) {
  for (;;) {
    const glm::dvec4 point{random.around_zero(), random.around_zero(), random.around_zero(),
                           random.around_zero()};
    const double length = glm::length(point);
    if (length > 1e-3 && length <= 1) {
      return btQuaternion(point.x, point.y, point.z, point.w) / length;
    }
  }
}

DVec3 in_unit_disc(Random& random, const DVec3& normal) {
  btVector3 first;
  btVector3 second;
  btPlaneSpace1(to_bullet(normal), first, second);
  for (;;) {
    const glm::dvec2 point{random.around_zero(), random.around_zero()};
    if (glm::length(point) <= 1) return from_bullet(first * point.x + second * point.y);
  }
}

/// Where the sphere would stop if it were lowered onto the others, or `start` if that is higher.
DVec3 above_spheres(const DVec3& start, double radius, std::span<const PlacedSphere> others,
                    const DVec3& up) {
  double lift = 0;
  for (const PlacedSphere& other : others) {
    const DVec3 way = other.center - start;
    const double height = glm::dot(way, up);
    const double reach = radius + other.radius;
    const double rise_squared = reach * reach - (glm::dot(way, way) - height * height);
    if (rise_squared > 0) lift = std::max(lift, height + std::sqrt(rise_squared));
  }
  return start + up * lift;
}

}  // namespace

std::vector<btTransform> scattered_poses(std::span<const double> radii, const ScatterArea& area,
                                         std::uint64_t seed, Obstacles& obstacles) {
  constexpr int tries = 4;  // The lowest wins, which keeps things off a bin's rim and falls short.
  Random random(scrambled(seed));
  // By default the spheres' shadows would cover about half of it.
  const double spread = area.radius.value_or(
      std::sqrt(2 * std::inner_product(radii.begin(), radii.end(), radii.begin(), 0.0)));
  // Shuffled, or the first object would always end up underneath.
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(radii.size());
  for (std::size_t i = 0; i < radii.size(); ++i) order.emplace_back(random.share(), i);
  std::ranges::sort(order);

  std::vector<btTransform> poses(radii.size(), btTransform::getIdentity());
  std::vector<PlacedSphere> placed;
  for (const auto& [rank, index] : order) {
    const double radius = radii[index];
    DVec3 best(0);
    for (int i = 0; i < tries; ++i) {
      DVec3 place = area.center + area.up * radius +
                    in_unit_disc(random, area.up) * std::max(spread - radius, 0.1 * spread);
      place = above_spheres(place, radius, placed, area.up);
      place += area.up * (obstacles.clear_height(place, radius) - glm::dot(place, area.up));
      if (i == 0 || glm::dot(place - best, area.up) < -0.01 * radius) best = place;
    }
    placed.push_back({best, radius});
    poses[index] = btTransform(uniform_rotation(random), to_bullet(best));
  }
  return poses;
}

}  // namespace spinney::physics
