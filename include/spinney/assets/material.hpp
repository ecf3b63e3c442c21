#pragma once

#include <cstdint>
#include <string>

#include "spinney/core/color.hpp"
#include "spinney/core/id.hpp"
#include "spinney/core/math.hpp"
#include "spinney/core/units.hpp"

namespace spinney {

class Texture;
using TextureId = Id<Texture>;

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };

struct Sampler {
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  MipFilter mips = MipFilter::linear;

  bool operator==(const Sampler&) const = default;
};

/// A texture and how a material lays it on a surface. The coordinates are scaled, rotated and then
/// offset, as in KHR_texture_transform.
struct TextureMap {
  TextureId texture{};  ///< Empty for no map.
  Sampler sampler{};
  int uv_set = 0;  ///< 0 for a geometry's `uvs`, 1 for its `second_uvs`.
  Vec2 offset{0};
  Angle rotation{};
  Vec2 scale{1};

  bool operator==(const TextureMap&) const = default;
};

enum class Shading : std::uint8_t {
  metallic_roughness,  ///< glTF's physically based model.
  unlit,               ///< The base colour as it is.
  /// Shows nothing but the shadows that fall on it, in the base colour. It is always blended: its
  /// alpha is `opacity` times the share of its light that shadows and its occlusion map take away.
  /// It casts none, and is left out of framing and of depth, ids and normals.
  shadow_catcher,
};

enum class AlphaMode : std::uint8_t {
  opaque,  ///< Alpha is ignored.
  mask,    ///< Whatever is under `alpha_cutoff` is cut away.
  blend,   ///< Laid over what is behind it, in linear light.
};

/// Which faces of a triangle are drawn.
enum class Side : std::uint8_t { front, back, both };

/// glTF's material, with the defaults of a white, fairly matt plastic. Maps multiply the numbers.
struct Material {
  std::string name{};
  Shading shading = Shading::metallic_roughness;
  Color base_color{1, 1, 1};
  float opacity = 1;
  float metallic = 0;
  float roughness = 0.6f;
  Color emissive{};
  float emissive_strength = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5f;
  Side side = Side::front;

  TextureMap base_color_map{};          ///< Its alpha multiplies `opacity`.
  TextureMap metallic_roughness_map{};  ///< Roughness in green, metalness in blue.
  TextureMap normal_map{};              ///< In tangent space, with green pointing up the picture.
  float normal_scale = 1;
  TextureMap occlusion_map{};  ///< In red. It dims environment, ambient and hemisphere light.
  float occlusion_strength = 1;
  TextureMap emissive_map{};

  bool wireframe = false;  ///< Draws the edges of triangles, whichever way they face.
  float line_width = 1;    ///< Of lines and wireframes, in pixels: above 0 and at most 64.
  float point_size = 1;    ///< The side of a point's square, likewise.
  bool fog = true;         ///< Whether the scene's fog covers it.

  bool operator==(const Material&) const = default;
};

}  // namespace spinney
