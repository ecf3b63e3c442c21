#pragma once

#include <cstdint>
#include <optional>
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
  /// The most lookups that keep a surface sharp when it is seen at a slant, from 1 to 16.
  int anisotropy = 1;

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
  /// The older form of that model: the base colour is the diffuse one, and `specular_color` is what
  /// is reflected head on. Its map's alpha multiplies the glossiness, which is 1 - `roughness`.
  specular_glossiness,
  /// Shows nothing but the shadows that fall on it, in the base colour. It is always blended: its
  /// alpha is `opacity` times the share of its light that shadows and its occlusion map take away.
  /// It casts none, and is left out of bounds, rays, depth, ids and normals.
  shadow_catcher,
  /// As OBJ, FBX and Collada have it. The base colour is the diffuse one, and `specular_color`,
  /// with its map, is the peak of a highlight that `shininess` narrows. It has no other layer.
  blinn_phong,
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

  float shininess = 30;          ///< Blinn-Phong's exponent, from 0 to 10,000.
  Color ambient_color{1, 1, 1};  ///< Tints what Blinn-Phong gets of ambient and hemisphere lights.

  // The layers of glTF's KHR_materials extensions. Only a material that uses one pays for them.

  float ior = 1.5f;  ///< 1 or more, or 0 for a perfect mirror.
  /// These scale what a surface that is not metal reflects: all of it, and its colour head on.
  float specular = 1;
  Color specular_color{1, 1, 1};
  TextureMap specular_map{};  ///< In alpha.
  TextureMap specular_color_map{};

  float clearcoat = 0;
  float clearcoat_roughness = 0;
  TextureMap clearcoat_map{};            ///< In red.
  TextureMap clearcoat_roughness_map{};  ///< In green.
  TextureMap clearcoat_normal_map{};     ///< Without one, the coat is smooth whatever is under it.
  float clearcoat_normal_scale = 1;

  Color sheen_color{};
  float sheen_roughness = 0;
  TextureMap sheen_color_map{};
  TextureMap sheen_roughness_map{};  ///< In alpha.

  /// The share of its diffuse light that instead passes through. What shows there is the opaque and
  /// masked part of the picture, without other transmissive or blended things.
  float transmission = 0;
  TextureMap transmission_map{};  ///< In red.
  /// Before the mesh is scaled. With none, it is a thin wall and bends no light.
  Length thickness{};
  TextureMap thickness_map{};  ///< In green.
  /// White light takes this colour over this distance inside.
  Color attenuation_color{1, 1, 1};
  std::optional<Length> attenuation_distance{};

  bool wireframe = false;  ///< Draws the edges of triangles, whichever way they face.
  float line_width = 1;    ///< Of lines and wireframes, in pixels: above 0 and at most 64.
  float point_size = 1;    ///< The side of a point's square, likewise.
  bool fog = true;         ///< Whether the scene's fog covers it.

  /// How much of the surface has a thin film, such as soap or oil, that colours its reflection.
  float iridescence = 0;
  float iridescence_ior = 1.3f;  ///< Of the film: 1 or more.
  /// In nanometres. The map runs from the first to the second, which alone counts without a map.
  float iridescence_thickness_min = 100;
  float iridescence_thickness_max = 400;
  TextureMap iridescence_map{};            ///< In red.
  TextureMap iridescence_thickness_map{};  ///< In green.

  /// From 0 to 1: how far highlights are stretched along the tangent, as on brushed metal. The
  /// geometry needs tangents or texture coordinates.
  float anisotropy = 0;
  Angle anisotropy_rotation{};  ///< From the tangent toward the bitangent.
  TextureMap anisotropy_map{};  ///< The direction in red and green, and the strength in blue.

  /// The share of its diffuse light that leaves by the other side, as from a leaf or a lampshade.
  float diffuse_transmission = 0;
  Color diffuse_transmission_color{1, 1, 1};  ///< Of that light, in place of the base colour.
  TextureMap diffuse_transmission_map{};      ///< In alpha.
  TextureMap diffuse_transmission_color_map{};

  /// How far glass spreads colours: 20 over its Abbe number. Only the quality `best` shows it.
  float dispersion = 0;

  bool operator==(const Material&) const = default;
};

}  // namespace spinney
