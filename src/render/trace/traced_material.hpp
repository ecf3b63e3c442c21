#pragma once

#include <array>
#include <vector>

#include "render/list/draw_list.hpp"
#include "render/shading/material_model.hpp"
#include "render/trace/texture_filter.hpp"
#include "render/trace/triangle.hpp"

namespace spinney::trace {

/// As `bsdf_of`, but its roughnesses can be under `min_roughness`, so that mirrors and glass are
/// sharp.
[[nodiscard]] glsl::Bsdf traced_bsdf_of(const glsl::MaterialFactors& factors, glsl::Lobes lobes,
                                        const Vec3& normal, const Vec3& coat_normal,
                                        const Vec3& tangent, const Vec3& to_eye);

/// A material of the list, with all worked out that is the same at every point.
class TracedMaterial {
 public:
  TracedMaterial(const DrawMaterial& source, const Look& look);

  /// Null if it has none.
  [[nodiscard]] const TextureFilter* map(std::size_t slot) const {
    return map_numbers_[slot] == 0 ? nullptr : &maps_[map_numbers_[slot] - 1u];
  }
  [[nodiscard]] bool has_maps() const { return !maps_.empty(); }

  [[nodiscard]] bool is_catcher() const { return given->shading == Shading::shadow_catcher; }
  [[nodiscard]] bool is_glass() const { return bsdf.factors.transmission > 0; }
  /// The usual way to paint a sky, which is not meant to shut the sun out.
  [[nodiscard]] bool is_dome() const {
    return given->shading == Shading::unlit && given->side == Side::back;
  }
  [[nodiscard]] bool only_reflects() const { return !has_any(emission) && !is_glass(); }
  /// Whether some rays pass through it.
  [[nodiscard]] bool needs_filter() const {
    return given->alpha_mode != AlphaMode::opaque || is_catcher() || is_glass() || is_dome();
  }

  const Material* given;
  std::span<const TerrainBlend> terrain;
  float alpha_cutoff;
  bool is_leaves;   ///< As in `DrawMaterial`.
  glsl::Bsdf bsdf;  ///< Without its maps and vectors.
  /// Whether more than its base colour depends on a map or on the view.
  bool varies = false;
  std::size_t uv_set_count = 0;
  Vec3 emission;       ///< If it is unlit, what its base colour is multiplied by.
  Vec3 absorption{0};  ///< For each metre inside.

 private:
  std::vector<TextureFilter> maps_;
  std::array<std::uint8_t, map_slot_count> map_numbers_{};  ///< From 1.
};

}  // namespace spinney::trace
