#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spinney/assets/model.hpp"

namespace spinney {

struct PlantLevel {
  Model model;        ///< Its rest pose counts, and only its triangles. What is blended is masked.
  Length distance{};  ///< It shows from here outward. The first level's is ignored.
  bool is_impostor = false;  ///< It is from `bake_impostor`, and one of its cards shows at a time.
};

/// What bodies meet of a plant, before its scale: an upright cylinder that stands on its origin.
struct PlantCollider {
  Length radius{};
  Length height{};
};

/// Distances are from the camera to a plant's origin.
struct PlantType {
  std::string name{};
  std::vector<PlantLevel> levels{};    ///< From 1 to 10, in order of distance.
  std::optional<Length> visibility{};  ///< Without it, there is no limit.
  /// The share of a level's distance, just short of it, over which it dissolves in. From 0 to 0.5.
  double fade = 0.1;
  std::size_t shadow_level =
      0;  ///< It casts for the finer levels too. Coarser ones cast their own.
  std::optional<Length> shadow_distance{};  ///< Without it, as far as it is visible.
  /// Its normals describe the crown rather than each leaf, so a leaf's back keeps them.
  bool has_crown_normals = false;
  std::optional<PlantCollider> collider{};
  /// How far wind bends it, from 0 to 4, where 1 is usual for its height. Without it, 1 if it has
  /// leaves or stands on a trunk, and otherwise 0.
  std::optional<double> sway{};
  /// The share of its leaves' diffuse light that passes through them, from 0 to 1. Leaves are parts
  /// with two sides that are cut-outs or open sheets. Crown normals stand in for this.
  double translucency = 0.3;
  int anisotropy = 4;  ///< As in `Sampler`, for its maps that do not ask for more.
};

}  // namespace spinney
