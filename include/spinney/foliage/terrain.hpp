#pragma once

#include <optional>
#include <vector>

#include "spinney/assets/texture.hpp"
#include "spinney/foliage/scatter.hpp"

namespace spinney {

/// It covers the layers before it, within its habitat. The first lies everywhere.
struct TerrainLayer {
  Color color{0.2f, 0.2f, 0.2f};
  float roughness = 1;
  std::optional<Texture> texture{};  ///< It multiplies the colour, and is laid on from above.
  Length tile = 4_m;                 ///< The side of one repeat.
  Habitat habitat{};
  /// The widths of its soft edges, which noise also makes ragged.
  Length height_blend = 10_m;
  Angle slope_blend = 6_deg;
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
