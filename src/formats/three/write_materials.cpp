
#include "core/srgb.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/common/write_extras.hpp"
#include "formats/three/names.hpp"
#include "formats/three/writer.hpp"

namespace spinney::three::writer {
namespace {

using namespace spinney::three;

bool has_layers(const ModelData::Surface& surface) {
  return is_layered(surface.material) || surface.textures[specular_slot] ||
         surface.textures[specular_color_slot];
}

std::string_view type_of(const ModelData::Surface& surface, Topology topology) {
  if (topology == Topology::points) return "PointsMaterial";
  if (topology == Topology::lines) return "LineBasicMaterial";
  switch (surface.material.shading) {
    case Shading::unlit: return "MeshBasicMaterial";
    case Shading::shadow_catcher: return "ShadowMaterial";
    case Shading::blinn_phong: return "MeshPhongMaterial";
    default: return has_layers(surface) ? "MeshPhysicalMaterial" : "MeshStandardMaterial";
  }
}

void add_phong(const Material& material, JsonObject& json, JsonObject& extras) {
  const Color specular =
      to_color(to_vector(material.specular_color) / highlight_gain(material.shininess));
  json.add("specular", to_hex(specular));
  json.add("shininess", material.shininess);
  // Eight bits are too few for what a sharp highlight leaves of the colour.
  extras.add("specular_color", unless(material.specular_color, {}));
  extras.add("ambient_color", unless(material.ambient_color, {1, 1, 1}));
}

void add_layers(const Material& material, JsonObject& json, JsonObject& extras) {
  // A dielectric of a huge index reflects its specular colour, as the older model's surfaces do.
  const bool is_older = material.shading == Shading::specular_glossiness;
  const double ior = is_older || material.ior == 0 ? 1e5 : material.ior;
  json.add("reflectivity", mirror_reflectivity * (ior - 1) / (ior + 1));
  json.add("specularIntensity", material.specular);
  json.add("specularColor", to_hex(material.specular_color));
  json.add("clearcoat", material.clearcoat);
  json.add("clearcoatRoughness", material.clearcoat_roughness);
  json.add("clearcoatNormalScale", Vec2(material.clearcoat_normal_scale));
  json.add("sheen", material.sheen_color == Color() ? 0 : 1);
  json.add("sheenColor", to_hex(material.sheen_color));
  json.add("sheenRoughness", material.sheen_roughness);
  json.add("transmission", material.transmission);
  json.add("thickness", material.thickness);
  json.add("attenuationColor", to_hex(material.attenuation_color));
  json.add("attenuationDistance", unless(material.attenuation_distance.value_or(0_m), 0_m));
  json.add("dispersion", unless(material.dispersion, 0));
  json.add("iridescence", material.iridescence);
  json.add("iridescenceIOR", material.iridescence_ior);
  json.add("iridescenceThicknessRange",
           Vec2(material.iridescence_thickness_min, material.iridescence_thickness_max));
  json.add("anisotropy", material.anisotropy);
  json.add("anisotropyRotation", material.anisotropy_rotation.in_radians());
  extras.add("diffuse_transmission", unless(material.diffuse_transmission, 0));
  const Color& passing = material.diffuse_transmission_color;
  if (passing == clamped(passing)) {  // A brighter one is there already.
    extras.add("diffuse_transmission_color", unless(passing, {1, 1, 1}));
  }
  extras.add("specular_color", unless(material.specular_color, clamped(material.specular_color)));
  if (is_older) extras.add("shading", shading_names[static_cast<std::size_t>(material.shading)]);
}

ModelData::Surface surface_to_write(OptionalIndex index, Topology topology, Document& document) {
  const ModelData& model = document.model;
  ModelData::Surface surface =
      index ? model.surfaces[*index] : ModelData::Surface{model.default_material};
  Material& material = surface.material;
  const Vec3 emission = to_vector(material.emissive) * material.emissive_strength;
  if (topology != Topology::triangles && material.shading != Shading::unlit &&
      emission != Vec3(0)) {
    document.output.lacks("emission on lines and points, so it is added to their colour");
    material.base_color = to_color(to_vector(material.base_color) + emission);
  }
  return surface;
}

}  // namespace

const std::string& MaterialWriter::uuid_of(OptionalIndex surface, Topology topology,
                                           bool has_colors) {
  const auto [entry, is_new] = materials_.try_emplace({surface, topology, has_colors});
  if (!is_new) return entry->second;
  JsonObject json = write(surface, topology);
  json.add("vertexColors", has_colors);
  return entry->second = document_.add(document_.materials, json);
}

JsonObject MaterialWriter::write(OptionalIndex index, Topology topology) {
  const ModelData::Surface surface = surface_to_write(index, topology, document_);
  const Material& material = surface.material;
  const std::string_view type = type_of(surface, topology);
  const bool is_blended = material.alpha_mode == AlphaMode::blend || type == "ShadowMaterial";
  JsonObject json = {
      {"type", type},
      {"name", unless(material.name, "")},
      {"color", to_hex(material.base_color)},
      {"opacity", material.opacity},
      {"transparent", is_blended},
      {"depthWrite", !is_blended},
      {"alphaTest", only_if(material.alpha_mode == AlphaMode::mask, material.alpha_cutoff)},
      {"side", static_cast<int>(material.side)},
      {"fog", material.fog}};
  if (topology == Topology::points) {
    json.add("size", material.point_size);
    json.add("sizeAttenuation", false);
  } else {
    json.add(topology == Topology::lines ? "linewidth" : "wireframeLinewidth", material.line_width);
    json.add("wireframe", unless(material.wireframe, false));
  }

  JsonObject extras = bright_colors_of(material);
  const bool is_lit = topology == Topology::triangles && material.shading != Shading::unlit;
  if (!extras.empty() || (type == "MeshPhysicalMaterial" &&
                          material.specular_color != clamped(material.specular_color))) {
    document_.output.lacks_for_others("colours past 1");
  }
  if (is_lit) {
    const auto [emissive, strength] = within_range(material.emissive, material.emissive_strength);
    json.add("emissive", to_hex(emissive));
    json.add("emissiveIntensity", strength);
    json.add("normalScale",
             only_if(surface.textures[normal_slot].has_value(), Vec2(material.normal_scale)));
    json.add("aoMapIntensity", unless(material.occlusion_strength, 1));
  }
  if (is_lit && is_physical(material)) {
    const bool is_older = material.shading == Shading::specular_glossiness;
    if (is_older) {
      document_.output.lacks(
          "specular-glossiness material, so other programs get the nearest physical one");
    }
    json.add("metalness", is_older ? 0 : material.metallic);
    json.add("roughness", material.roughness);
  }
  if (type == "MeshPhysicalMaterial") {
    add_layers(material, json, extras);
    if (material.diffuse_transmission > 0) {
      document_.output.lacks_for_others("diffuse transmission");
    }
  }
  if (type == "MeshPhongMaterial") add_phong(material, json, extras);
  add_maps(surface, is_lit, json);
  json.add("userData",
           index ? document_.user_data_of(Annotated::surface, *index, extras) : as_extras(extras));
  return json;
}

void MaterialWriter::add_maps(const ModelData::Surface& surface, bool is_lit, JsonObject& json) {
  const bool is_phong = surface.material.shading == Shading::blinn_phong;
  for (std::size_t slot = 0; slot < (is_lit ? std::size_t{map_slot_count} : 1); ++slot) {
    const OptionalIndex texture = surface.textures[slot];
    if (!texture) continue;
    const std::string& uuid = uuid_of(*texture, surface.material.*map_fields[slot].member);
    json.add(is_phong && slot == specular_color_slot ? "specularMap" : map_keys[slot], uuid);
    if (slot == metallic_roughness_slot) json.add("metalnessMap", uuid);
  }
}

const std::string& MaterialWriter::uuid_of(std::size_t texture, const TextureMap& map) {
  const Sampler& sampler = map.sampler;
  const auto filter = [](Filter given) {
    return given == Filter::nearest ? nearest_filter : linear_filter;
  };
  const Vec2 bottom_left = uv_transform_of(map) * Vec3(0, 1, 1);
  const bool order_tells = map.rotation != Angle() && map.scale.x != map.scale.y;
  if (order_tells) document_.output.lacks_for_others("maps that are stretched and then turned");
  const JsonObject json = {
      {"image", document_.uuid_of(Document::Kind::image, document_.pictures.number_of(texture))},
      {"colorSpace",
       document_.model.textures[texture].color_space() == ColorSpace::srgb ? "srgb" : ""},
      {"channel", map.uv_set},
      {"flipY", true},
      {"offset", Vec2(bottom_left.x, 1 - bottom_left.y)},
      {"repeat", map.scale},
      {"rotation", -map.rotation.in_radians()},
      {"wrap", glm::dvec2(repeat_wrapping + static_cast<int>(sampler.wrap_u),
                          repeat_wrapping + static_cast<int>(sampler.wrap_v))},
      {"magFilter", filter(sampler.magnify)},
      {"minFilter", filter(sampler.minify) + static_cast<int>(sampler.mips)},
      {"anisotropy", unless(sampler.anisotropy, 1)},
      {"userData", as_extras(JsonObject{{"scales_first", unless(order_tells, false)}})}};
  const auto [entry, is_new] = textures_.try_emplace(json.text());
  if (is_new) entry->second = document_.add(document_.textures, json);
  return entry->second;
}

}  // namespace spinney::three::writer
