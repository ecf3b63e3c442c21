#include "foliage/sway.hpp"

namespace spinney {
namespace {

/// Plants turn their leaves to a strong wind, so it levels off.
float pressure_of(const Wind& wind) {
  return static_cast<float>(wind.strength / (wind.strength + 10));
}

}  // namespace

BlockWind wind_over(const DVec3& origin, const Wind& wind, Duration time) {
  // In turns a metre. No two are in step, so the pattern does not repeat.
  constexpr glm::dvec4 downwind(1 / 41.0, 1 / 17.0, 1 / 3.1, 1 / 4.7);
  constexpr glm::dvec4 crosswind(1 / 97.0, -1 / 29.0, 1 / 11.0, -1 / 2.3);
  // It does not follow the strength, or a change of that would set the gusts racing.
  constexpr double gust_speed = 6;
  const DVec3 along = -direction_at(wind.direction, 0_deg);
  const glm::dvec4 by_x = downwind * along.x - crosswind * along.z;
  const glm::dvec4 by_z = downwind * along.z + crosswind * along.x;
  const glm::dvec4 travelled = downwind * glm::dvec4(1, 1, 0, 0) * (gust_speed * time.in_seconds());
  return {pressure_of(wind),
          static_cast<float>(wind.gusts),
          Vec2(along.x, along.z),
          glm::fract(by_x * origin.x + by_z * origin.z - travelled),
          by_x,
          by_z};
}

TypeSway sway_of(const CookedType& type, Duration time) {
  return {type.lean,
          glm::fract(glm::dvec4(0, 0, -1, -1.37) * (type.frequency * time.in_seconds()))};
}

LocalBounds swaying_bounds(const CookedType& type, const Wind& wind) {
  const LocalBounds& still = type.reach.bounds;
  const float pressure = pressure_of(wind);
  const float reach = type.reach.sway * pressure;
  if (reach == 0) return still;
  // Bending also brings what is high or low nearer to the level of the origin.
  const float sinking = stem_of({type.lean * pressure, 0}).y;
  const Vec3 low = still.center - still.half_size;
  const Vec3 high = still.center + still.half_size;
  LocalBounds bounds =
      LocalBounds::around({{low.x - reach, std::min(low.y, low.y * sinking), low.z - reach},
                           {high.x + reach, std::max(high.y, high.y * sinking), high.z + reach}});
  bounds.radius =
      std::min(bounds.radius, still.radius + reach + glm::distance(bounds.center, still.center));
  return bounds;
}

}  // namespace spinney
