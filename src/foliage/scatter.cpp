#include <algorithm>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "foliage/field_data.hpp"
#include "foliage/noise.hpp"

namespace spinney {
namespace {

void require(bool holds, std::string_view name, std::string_view expected) {
  if (!holds) fail("{} must be {}", name, expected);
}

bool is_between(double value, double least, double most) { return value >= least && value <= most; }

double patch_value(const Patches& patches, const GroundPoint& place) {
  // Three octaves are near a normal distribution of this width, whose integral evens them out.
  constexpr double deviation = 0.205;
  const double noise = fractal_at(hash_of(patches.seed, 1), place / patches.size.in_meters(), 3);
  return 0.5 + 0.5 * std::erf(noise / (deviation * std::numbers::sqrt2));
}

double share_at(const DensityMap& map, const GroundPoint& place) {
  if (!holds(map.place, place)) return 0;
  const glm::dvec2 size(map.shares.size.width, map.shares.size.height);
  const glm::ivec2 pixel =
      glm::min((place - map.place.min) / (map.place.max - map.place.min) * size, size - 1.0);
  return map.shares.at(pixel.x, pixel.y);
}

/// Patches thin out toward their edges, which `luck` from 0 to 1 decides.
bool is_chosen(const Scatter& scatter, const GroundPoint& place, double luck) {
  if (scatter.density_map && !(luck < share_at(*scatter.density_map, place))) return false;
  const auto [least, most] = scatter.patches.values;
  if (least <= 0 && most >= 1) return true;
  constexpr double softness = 0.08;
  const double value =
      patch_value(scatter.patches, place) + softness * (glm::fract(luck * 64) - 0.5);
  return (least <= 0 || value >= least) && (most >= 1 || value <= most);
}

bool suits(const Habitat& habitat, const Heights::Sample& ground) {
  return is_between(ground.height, habitat.height.min.in_meters(),
                    habitat.height.max.in_meters()) &&
         is_between(std::acos(std::min(ground.normal.y, 1.0f)), habitat.slope.min.in_radians(),
                    habitat.slope.max.in_radians());
}

/// Plants thin out over the outer half of a soft edge.
bool is_off_paint(const FieldData& field, const Scatter& scatter, const GroundPoint& place) {
  double painted = 0;
  for (const std::size_t layer : scatter.avoided_layers) painted += field.paint_at(layer, place);
  return painted == 0 || !is_in_share(place, 2 * painted, ~scatter.seed);
}

Plant grow(const Scatter& scatter, const GroundPoint& place, const Heights::Sample& ground,
           Random& random) {
  const DVec3 up(0, 1, 0);
  const double spin = scatter.spin.in_radians() * random.share();
  const double lean = scatter.tilt.in_radians() * std::sqrt(random.share());
  const double lean_way = 2 * pi * random.share();
  const glm::dquat rotation =
      glm::dquat(up, glm::normalize(glm::mix(up, DVec3(ground.normal), scatter.alignment))) *
      glm::angleAxis(lean, DVec3(std::cos(lean_way), 0, std::sin(lean_way))) *
      glm::angleAxis(spin, up);
  const double scale = random.between(scatter.scale.min, scatter.scale.max);
  // Leaves differ in brightness, and from blue-green to yellow.
  const double brightness = random.around_zero();
  const double warmth = random.around_zero();
  const Vec3 tint = glm::max(
      1.0 + scatter.color_variation * (0.6 * brightness + DVec3(0.6, 0.1, -0.4) * warmth), 0.0);
  return {.transform = {{place.x, ground.height + scatter.lift.in_meters(), place.y},
                        rotation,
                        Vec3(static_cast<float>(scale))},
          .color = to_color(to_vector(scatter.color) * tint)};
}

}  // namespace

void check_area(const std::optional<Area>& area) {
  if (!area) return;
  const auto [min, max] = rectangle_around(*area);
  require(min.x <= max.x && min.y <= max.y, "the area", "of a size that is not negative");
}

void check_scatter(const Scatter& scatter) {
  require(is_between(scatter.density, 0, 1000), "density", "from 0 to 1000");
  require(scatter.scale.min > 0 && is_between(scatter.scale.max, scatter.scale.min, 1e6), "scale",
          "above 0, with the least first");
  require(std::isfinite(scatter.spin.in_radians() + scatter.tilt.in_radians()), "spin and tilt",
          "finite");
  require(is_between(scatter.lift.in_meters(), -1e6, 1e6), "lift", "within 1000 km");
  require(is_between(scatter.alignment, 0, 1), "alignment", "from 0 to 1");
  require(is_between(scatter.color_variation, 0, 1), "color_variation", "from 0 to 1");
  require(is_valid(scatter.color), "color", "finite and not negative");
  const auto [height, slope] = scatter.habitat;
  require(height.min <= height.max && slope.min <= slope.max &&
              scatter.patches.values.min <= scatter.patches.values.max,
          "a range", "given with the least first");
  require(is_between(scatter.patches.size.in_meters(), 1e-2, 1e9), "patches.size", "at least 1 cm");
  if (const DensityMap* map = scatter.density_map.get()) {
    const Size size = map->shares.size;
    require(size.width > 0 && size.height > 0 && size.area() == map->shares.pixels.size(),
            "density_map", "as many shares as its size says");
    require(is_finite(map->place.max - map->place.min), "density_map's place", "finite");
  }
  require(is_between(scatter.min_distance.in_meters(), 0, 1000), "min_distance", "from 0 to 1 km");
  for (const Clearance& clearance : scatter.clearances) {
    require(is_between(clearance.distance.in_meters(), 0, 1000), "a clearance", "from 0 to 1 km");
  }
}

void check_scatter(const FieldData& field, const Scatter& scatter) {
  check_scatter(scatter);
  for (const std::size_t layer : scatter.avoided_layers) field.check_layer(layer);
  for (const Clearance& clearance : scatter.clearances) {
    if (clearance.type) field.check_type(*clearance.type);
  }
}

// Places follow the R2 sequence, which keeps them apart, with jitter to hide its rows: Roberts,
// "The Unreasonable Effectiveness of Quasirandom Sequences", 2018.
std::vector<PackedPlant> scatter_plants(const FieldData& field, std::size_t type,
                                        const Scatter& scatter, const Area& area,
                                        const Rectangle& piece, const DVec3& origin,
                                        const std::optional<Rectangle>& window) {
  const glm::dvec2 stride(0.7548776662466927, 0.5698402909980532);
  const Rectangle around = rectangle_around(area);
  const GroundPoint corner = glm::max(piece.min, around.min);
  const glm::dvec2 size = glm::min(piece.max, around.max) - corner;
  std::vector<PackedPlant> plants;
  if (size.x <= 0 || size.y <= 0) return plants;

  const std::uint64_t seed = hash_of(scatter.seed + (type << 32), std::llround(corner.x * 1024),
                                     std::llround(corner.y * 1024));
  Random random(seed);
  const double count = std::floor(scatter.density * size.x * size.y + random.share());
  const glm::dvec2 start{random.share(), random.share()};
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(count); ++i) {
    // Dice of its own, so that one plant's fate does not change the others.
    Random own(hash_of(seed, i));
    const glm::dvec2 jitter{own.share(), own.share()};
    const GroundPoint place = corner + size * glm::fract(start + stride * static_cast<double>(i) +
                                                         jitter * (0.7 / std::sqrt(count)));
    if (window && !overlap(*window, {place, place})) continue;
    if (!holds(area, place) || !is_chosen(scatter, place, own.share())) continue;
    const std::optional<Heights::Sample> ground = field.ground_at(place);
    if (!ground || !suits(scatter.habitat, *ground)) continue;
    if (!is_off_paint(field, scatter, place)) continue;
    Plant plant = grow(scatter, place, *ground, own);
    plant.type = type;
    plants.push_back(pack(plant, origin));
  }
  return plants;
}

}  // namespace spinney
