#pragma once

#include <deque>
#include <tuple>

#include "assets/model_data.hpp"
#include "spinney/foliage/plant_type.hpp"

namespace spinney {

namespace detail {
struct CookedTexture;
}
using detail::CookedTexture;

/// A material whose textures are in no store.
struct OwnMaterial {
  Material material;
  std::array<const CookedTexture*, map_slot_count> textures{};
  bool is_leaves = false;  ///< As in `DrawMaterial`.
};

struct PlantPart {
  const CookedGeometry* geometry = nullptr;
  MeshletRange meshlets;
  OwnMaterial look;
};

struct CookedLevel {
  Model baked;  ///< It owns what the parts point to.
  std::vector<PlantPart> parts{};
  std::vector<Vec3> views{};  ///< Of an impostor: for each meshlet, the way that its card faces.
  Vec2 axis{0};               ///< As in `PlantLevelDraw`.
  Box box{};                  ///< Around all that it can show.
  std::size_t triangle_count = 0;  ///< That one plant shows.
};

/// All that a tree of bounds needs to know of a type.
struct TypeReach {
  LocalBounds bounds;  ///< Of every level.
  float seen_to = 0;
  float casts_to = 0;
  float sway = 0;  ///< The farthest that a wind with a pressure of 1 moves any of it, unscaled.
};

/// A model's texture with a plant's own mips.
struct DrawnTexture {
  /// The source's version, the digest of the texels in use, the cutoff, and an impostor's cards.
  using Key = std::tuple<std::uint64_t, std::uint64_t, float, std::size_t>;

  Key key;
  Texture texture;
};

struct CookedType {
  /// Throws for a value out of range. It shares what textures it can with the `others`.
  explicit CookedType(PlantType source, const std::deque<CookedType>& others = {});

  PlantType given;
  std::vector<CookedLevel> levels;
  TypeReach reach;
  float lean = 0;                            ///< As in `TypeSway`.
  double frequency = 0;                      ///< Of its swaying, in hertz.
  std::vector<DrawnTexture> drawn_textures;  ///< Those of its parts that no model owns.
};

}  // namespace spinney
