#pragma once

#include "assets/cooked_texture.hpp"
#include "spinney/assets/material.hpp"

namespace spinney::trace {

/// One of a material's maps, ready for a lookup at a time.
class TextureFilter {
 public:
  TextureFilter(const TextureMap& map, const CookedTexture& texture);

  /// `footprint` is the area that the lookup stands for, in the geometry's coordinates. It reads
  /// the nearest mip level alone, since paths average over the pixel anyway.
  [[nodiscard]] Vec4 color_at(const Vec2& uv, float footprint) const;
  /// From the finest level.
  [[nodiscard]] float alpha_at(const Vec2& uv) const;

  [[nodiscard]] std::size_t uv_set() const { return uv_set_; }
  [[nodiscard]] glm::mat2 axes() const { return {transform_[0], transform_[1]}; }

 private:
  struct Square {
    std::size_t top_left;
    Vec2 shares;  ///< Of the right and the lower texels.
  };

  [[nodiscard]] Square square_at(const Vec2& uv, const MipLevel& level, Filter filter) const;
  [[nodiscard]] float alpha_of(const Square& square) const;

  const CookedTexture* texture_;
  spinney::Sampler sampler_;
  std::size_t uv_set_;
  glm::mat3x2 transform_;
  float texels_ = 0;  ///< In a unit square of the geometry's coordinates.
};

}  // namespace spinney::trace
