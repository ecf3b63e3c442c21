#include <algorithm>

#include "assets/checks.hpp"
#include "core/srgb.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/common/tangent_map.hpp"
#include "formats/three/names.hpp"
#include "formats/three/reader.hpp"

namespace spinney::three {
namespace {

constexpr Color white = {1, 1, 1};

float read_between(const Json& json, double fallback, double least = 0, double most = 1) {
  return static_cast<float>(std::clamp(json.number_or(fallback), least, most));
}

/// Old files have one number for both axes.
Vec2 read_normal_scale(const Json& json) {
  return json.is_number() ? glm::dvec2(json.number()) : json.vector_or(glm::dvec2(1));
}

Shading read_shading(const Json& json, ReadContext& reading) {
  const std::string_view type = json["type"].text_or("");
  if (type == "MeshStandardMaterial" || type == "MeshPhysicalMaterial") {
    return Shading::metallic_roughness;
  }
  if (type == "MeshPhongMaterial" || type == "MeshLambertMaterial") return Shading::blinn_phong;
  if (type == "MeshBasicMaterial" || type == "LineBasicMaterial" || type == "PointsMaterial") {
    return Shading::unlit;
  }
  if (type == "ShadowMaterial") return Shading::shadow_catcher;
  reading.warn(json, fmt::format("a {} is drawn as a plain matt one",
                                 type.empty() ? "material without a type" : type));
  return Shading::blinn_phong;
}

/// three.js can both cut and blend. A high cutoff means that the cut is the point.
AlphaMode read_alpha_mode(const Json& json) {
  const double cutoff = json["alphaTest"].number_or(0);
  const bool is_cut_out = cutoff >= 0.25 && json["opacity"].number_or(1) >= 1;
  if (json["transparent"].is_true() && !is_cut_out) return AlphaMode::blend;
  return cutoff > 0 ? AlphaMode::mask : AlphaMode::opaque;
}

Material read_factors(const Json& json, Shading shading) {
  Material material = {
      .name = json.name(),
      .shading = shading,
      .base_color = read_color(json["color"], shading == Shading::shadow_catcher ? Color() : white),
      .opacity = read_between(json["opacity"], 1),
      .metallic = read_between(json["metalness"], 0),
      .roughness = read_between(json["roughness"], 1),
      .emissive = read_color(json["emissive"], {}),
      .emissive_strength = read_between(json["emissiveIntensity"], 1, 0, 1e30),
      .alpha_mode = read_alpha_mode(json),
      .side = static_cast<Side>(read_between(json["side"], 0, 0, 2)),
      .normal_scale = read_normal_scale(json["normalScale"]).x,
      .occlusion_strength = read_between(json["aoMapIntensity"], 1),
      .shininess = read_between(json["shininess"], 30, 0, 10'000),
      .wireframe = json["wireframe"].is_true(),
      .line_width =
          read_between(json[json["linewidth"] ? "linewidth" : "wireframeLinewidth"], 1, 0.01, 64),
      .point_size = read_between(json["size"], 1, 0.01, 64),
      .fog = json["fog"].flag_or(true)};
  if (material.alpha_mode == AlphaMode::mask) {
    material.alpha_cutoff = read_between(json["alphaTest"], 0, 0, 1e30);
  }
  if (shading == Shading::blinn_phong) {
    const Color usual =
        json["type"].text_or("") == "MeshPhongMaterial" ? srgb(17, 17, 17) : Color();
    material.specular_color = to_color(to_vector(read_color(json["specular"], usual)) *
                                       highlight_gain(material.shininess));
  }
  return material;
}

void read_layers(const Json& json, Material& material) {
  const double share = std::max(json["reflectivity"].number_or(0.5), 0.0) / mirror_reflectivity;
  material.ior = read_between(json["ior"], share < 1 ? (1 + share) / (1 - share) : 1e9, 1, 1e9);
  if (material.ior > 10'000) material.ior = 0;
  material.specular = read_between(json["specularIntensity"], 1);
  material.specular_color = read_color(json["specularColor"], white);
  material.clearcoat = read_between(json["clearcoat"], 0);
  material.clearcoat_roughness = read_between(json["clearcoatRoughness"], 0);
  material.clearcoat_normal_scale = read_normal_scale(json["clearcoatNormalScale"]).x;
  material.sheen_color =
      to_color(to_vector(read_color(json["sheenColor"], {})) * read_between(json["sheen"], 0));
  material.sheen_roughness = read_between(json["sheenRoughness"], 1);
  material.transmission = read_between(json["transmission"], 0);
  material.thickness = meters(read_between(json["thickness"], 0, 0, 1e30));
  material.attenuation_color = read_color(json["attenuationColor"], white);
  if (const double distance = json["attenuationDistance"].number_or(0); distance > 0) {
    material.attenuation_distance = meters(distance);
  }
  material.dispersion = read_between(json["dispersion"], 0, 0, 1e30);
  material.iridescence = read_between(json["iridescence"], 0);
  material.iridescence_ior = read_between(json["iridescenceIOR"], 1.3, 1, 1e30);
  const Vec2 thicknesses =
      glm::clamp(json["iridescenceThicknessRange"].vector_or(glm::dvec2(100, 400)), 0.0, 1e30);
  material.iridescence_thickness_min = thicknesses.x;
  material.iridescence_thickness_max = thicknesses.y;
  material.anisotropy = read_between(json["anisotropy"], 0);
  material.anisotropy_rotation = radians(json["anisotropyRotation"].number_or(0));
}

/// An exact colour among the extras counts only while the rounded one has not been edited.
void read_own_extras(const Json& json, Material& material) {
  const Material stated = material;
  read_material_extras(own_extras(json["userData"]), material);
  for (const auto color : {&Material::base_color, &Material::specular_color, &Material::sheen_color,
                           &Material::attenuation_color}) {
    const bool is_highlight =
        color == &Material::specular_color && material.shading == Shading::blinn_phong;
    const auto levels_of = [&](const Material& from) {
      const Vec3 linear = glm::min(
          to_vector(from.*color) / (is_highlight ? highlight_gain(stated.shininess) : 1), 1.0f);
      return glm::ivec3(srgb_level(linear.r), srgb_level(linear.g), srgb_level(linear.b));
    };
    if (levels_of(material) != levels_of(stated)) material.*color = stated.*color;
  }
}

void read_maps(const Json& json, TextureList& textures, ModelData::Surface& surface) {
  using Merge = TextureList::Merge;
  textures.add(surface, base_color_slot, json["map"], json["alphaMap"], Merge::green_as_alpha);
  if (surface.material.shading == Shading::unlit) return;
  textures.add(surface, metallic_roughness_slot, json["roughnessMap"], json["metalnessMap"],
               Merge::blue);
  textures.add(surface, specular_color_slot, json["specularMap"], {}, Merge::none);
  for (std::size_t slot = normal_slot; slot < map_slot_count; ++slot) {
    const bool is_in_object_space = slot == normal_slot && json["normalMapType"].number_or(0) == 1;
    if (!is_in_object_space) {
      textures.add(surface, static_cast<MapSlot>(slot), json[map_keys[slot]], {}, Merge::none);
    }
  }
}

void warn_of_the_rest(const Json& json, ReadContext& reading) {
  const auto warn = [&](const Json& member) { reading.warn(member, "this is not drawn"); };
  for (const char* key :
       {"bumpMap", "displacementMap", "lightMap", "envMap", "matcap", "gradientMap"}) {
    if (json[key]) warn(json[key]);
  }
  if (const Json& space = json["normalMapType"]; space.is_number() && space.number() != 0) {
    warn(space);
  }
  if (json["blending"].number_or(1) > 1) warn(json["blending"]);
  if (!json["depthTest"].flag_or(true)) warn(json["depthTest"]);
}

/// Without tangents, three.js takes green along v, which runs down a picture that is not flipped.
void wish_for_tangents(const Json& json, const ModelData::Surface& surface,
                       const ReadContext& reading, Look& look) {
  const std::optional<MapSlot> slot = tangent_slot_of(surface);
  if (!slot) return;
  const char* scale_key = slot == normal_slot ? "normalScale" : "clearcoatNormalScale";
  const Vec2 scale = slot == anisotropy_slot ? Vec2(1) : read_normal_scale(json[scale_key]);
  const bool is_flipped = !surface.textures[*slot] ||
                          reading.textures.find(json[map_keys[*slot]])["flipY"].flag_or(true);
  look.needs.normal_mapped_surface = look.surface;
  look.needs.flips_given_bitangents = scale.x * scale.y < 0;
  look.needs.flips_made_bitangents = look.needs.flips_given_bitangents == is_flipped;
}

}  // namespace

Look read_material(const Json& json, ReadContext& reading, TextureList& textures) {
  ModelData::Surface surface = {read_factors(json, read_shading(json, reading))};
  const std::string_view type = json["type"].text_or("");
  if (type == "MeshPhysicalMaterial") read_layers(json, surface.material);
  if (type == "PointsMaterial" && json["sizeAttenuation"].flag_or(true)) {
    surface.material.point_size = 2;
    reading.warn(json, "points do not shrink with distance, and are drawn 2 pixels wide");
  }
  read_own_extras(json, surface.material);
  read_maps(json, textures, surface);
  warn_of_the_rest(json, reading);
  json.with_place([&] { check_material(surface.material); });

  Look look = {
      reading.model.surfaces.size(),
      json["visible"].flag_or(true) && json["colorWrite"].flag_or(true),
      {.has_colors = json["vertexColors"].is_true(), .is_flat = json["flatShading"].is_true()}};
  wish_for_tangents(json, surface, reading, look);
  annotate(reading.model, Annotated::surface, look.surface, json["userData"]);
  reading.model.surfaces.push_back(std::move(surface));
  return look;
}

}  // namespace spinney::three
