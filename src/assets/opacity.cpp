#include "assets/opacity.hpp"

#include <algorithm>
#include <cmath>

#include "assets/material_maps.hpp"
#include "core/affine.hpp"

namespace spinney {
namespace {

int wrapped_texel(double place, int size, Wrap wrap) {
  if (wrap == Wrap::clamp) return static_cast<int>(std::clamp(place, 0.0, size - 1.0));
  const int period = wrap == Wrap::mirror ? 2 * size : size;
  const int within = (static_cast<int>(std::fmod(place, period)) + period) % period;
  return within < size ? within : period - 1 - within;
}

float alpha_of_map(const CookedTexture& texture, const TextureMap& map, const Vec2& uv) {
  const MipLevel& level = texture.levels[0];
  const glm::dvec2 place =
      glm::dvec2(uv_transform_of(map) * Vec3(uv, 1)) * glm::dvec2(level.width, level.height);
  if (!is_finite(place)) return 1;
  const auto texel = [&](const glm::dvec2& at) -> double {
    return texture.alphas[level.index(wrapped_texel(at.x, level.width, map.sampler.wrap_u),
                                      wrapped_texel(at.y, level.height, map.sampler.wrap_v))];
  };
  if (map.sampler.magnify == Filter::nearest) {
    return static_cast<float>(texel(glm::floor(place)) / 255);
  }
  const glm::dvec2 first = glm::floor(place - 0.5);
  const glm::dvec2 share = place - 0.5 - first;
  const auto row = [&](double y) {
    return std::lerp(texel({first.x, y}), texel({first.x + 1, y}), share.x);
  };
  return static_cast<float>(std::lerp(row(first.y), row(first.y + 1), share.y) / 255);
}

}  // namespace

bool is_drawn_at(const Material& material, const CookedTexture* texture, const Vec2& uv,
                 float vertex_alpha, float least_blended) {
  if (material.alpha_mode == AlphaMode::opaque) return true;
  // A hair too much, so that opaque corners give 1 however their weights were rounded.
  float alpha = material.opacity * std::clamp(vertex_alpha * 1.000002f, 0.0f, 1.0f);
  if (texture != nullptr && !texture->alphas.empty()) {
    alpha *= alpha_of_map(*texture, material.base_color_map, uv);
  }
  return alpha >= (material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : least_blended);
}

}  // namespace spinney
