#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spinney/assets/texture.hpp"
#include "spinney/foliage/scatter.hpp"

namespace spinney {

/// It covers the layers before it, within its habitat. The first lies everywhere.
struct TerrainLayer {
  Color color{0.2f, 0.2f, 0.2f};
  float roughness = 1;
  std::optional<Texture> texture{};  ///< It multiplies the colour.
  Length tile = 4_m;                 ///< The side of one repeat.
  Habitat habitat{};
  /// The widths of its soft edges, which noise also makes ragged.
  Length height_blend = 10_m;
  Angle slope_blend = 6_deg;
  /// As glTF's: green is up the picture. All three maps repeat alike, and are laid on from above,
  /// or on steep ground from the side.
  std::optional<Texture> normal_map{};
  float normal_scale = 1;                  ///< It multiplies the map's slopes. From -100 to 100.
  std::optional<Texture> roughness_map{};  ///< Its green, as stored, multiplies the roughness.
  bool is_automatic = true;  ///< If not, it shows only where it is painted, unless it is the first.
  std::string name{};
};

/// The ground within `radius` of a line through the points. One point gives a disc.
struct BrushStroke {
  std::vector<GroundPoint> points{};
  Length radius = 2_m;
  double softness = 0.5;  ///< The outer share of the radius, over which it fades. From 0 to 1.
  double strength = 1;    ///< From 0 to 1. It is no stronger where the line crosses itself.
};

/// Weights of layers, stretched over a rectangle with the top row at the least z.
struct SplatMap {
  Image weights{};
  Rectangle place{};
  std::vector<std::size_t> layers{};  ///< From 1 to 4: those of red, green, blue and alpha.
};

struct Hills {
  std::uint32_t seed = 0;
  Length height = 100_m;        ///< No peak is higher.
  Length feature_size = 500_m;  ///< From one hill to the next.
  double ridges = 0.5;          ///< From 0 for rolling hills to 1 for ranges between wide valleys.
};

/// Heights in metres for `size` vertices from `first`, for `Field::set_heights`. They depend only
/// on the place, so separate pieces fit together. Throws for a value out of range.
[[nodiscard]] Raster<float> make_hills(const Hills& hills, glm::ivec2 first, Size size,
                                       Length spacing);

}  // namespace spinney
