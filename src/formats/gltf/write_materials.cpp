#include "assets/animated_properties.hpp"
#include "core/srgb.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/common/write_extras.hpp"
#include "formats/gltf/writer.hpp"

namespace spinney::gltf::writer {
namespace {

constexpr Color white = {1, 1, 1};

/// In OpenGL's numbers.
JsonText sampler_of(const Sampler& sampler) {
  constexpr std::array wraps = {10497, 33071, 33648};
  constexpr std::array nearest_by_mips = {9728, 9984, 9986};  // Linear is the next after each.
  return JsonObject{{"magFilter", nearest_by_mips[0] + static_cast<int>(sampler.magnify)},
                    {"minFilter", nearest_by_mips[static_cast<std::size_t>(sampler.mips)] +
                                      static_cast<int>(sampler.minify)},
                    {"wrapS", wraps[static_cast<std::size_t>(sampler.wrap_u)]},
                    {"wrapT", wraps[static_cast<std::size_t>(sampler.wrap_v)]}};
}

/// The dielectric whose highlight has the same width and sums to the same light.
Material as_metallic_roughness(Material material) {
  constexpr float usual_reflectance = 0.04f;
  material.metallic = 0;
  material.roughness = roughness_of_shininess(material.shininess);
  material.specular_color = clamped(to_color(to_vector(material.specular_color) *
                                             (8 / (material.shininess + 8) / usual_reflectance)));
  material.specular = material.specular_color == Color() ? 0 : 1;
  return material;
}

/// A list in which equal elements are written once.
class DistinctList {
 public:
  std::size_t number_of(const JsonText& element) {
    const auto [entry, is_new] = numbers_.emplace(element.text(), list.size());
    if (is_new) list.add(element);
    return entry->second;
  }

  JsonArray list;

 private:
  std::map<std::string, std::size_t> numbers_;
};

class MaterialWriter {
 public:
  explicit MaterialWriter(Document& document) : document_(document) {}

  JsonText write(std::size_t index) {
    const ModelData::Surface& surface = document_.model.surfaces[index];
    surface_ = &surface;
    index_ = index;
    const Material& given = surface.material;
    const Material material =
        given.shading == Shading::blinn_phong ? as_metallic_roughness(given) : given;
    const bool is_catcher = material.shading == Shading::shadow_catcher;
    const Vec4 base(to_vector(clamped(material.base_color)), is_catcher ? 0 : material.opacity);
    const AlphaMode alpha_mode = is_catcher ? AlphaMode::blend : material.alpha_mode;
    const bool is_metallic = material.shading == Shading::metallic_roughness;
    JsonObject json = {
        {"name", unless(material.name, "")},
        {"pbrMetallicRoughness",
         kept_if_animated("pbrMetallicRoughness",
                          JsonObject{{"baseColorFactor", unless(base, Vec4(1))},
                                     {"baseColorTexture", map(base_color_slot)},
                                     {"metallicFactor", unless(material.metallic, 1)},
                                     {"roughnessFactor", unless(material.roughness, 1)},
                                     {"metallicRoughnessTexture",
                                      is_metallic ? map(metallic_roughness_slot) : JsonText()}})},
        {"alphaMode", only_if(alpha_mode != AlphaMode::opaque,
                              alpha_mode == AlphaMode::mask ? "MASK" : "BLEND")},
        {"alphaCutoff", only_if(alpha_mode == AlphaMode::mask, material.alpha_cutoff)},
        {"doubleSided", unless(material.side == Side::both, false)}};

    JsonObject extensions;
    if (material.shading == Shading::unlit) {
      extend(extensions, "KHR_materials_unlit", JsonText::of_json("{}"));
    } else {
      add_lit_members(material, json, extensions);
      if (material.shading == Shading::specular_glossiness) {
        add_specular_glossiness(material, base, extensions);
      } else {
        add_reflection(material, extensions);
      }
      if (is_metallic) {
        add_layers(material, extensions);
        add_iridescence(material, extensions);
        add_anisotropy(material, extensions);
        add_diffuse_transmission(material, extensions);
      }
    }
    json.add("extensions", extensions);
    json.add("extras", document_.extras_of(Annotated::surface, index, as_extras(extras_of(given))));
    return json;
  }

  DistinctList textures;
  DistinctList samplers;

 private:
  [[nodiscard]] bool is_animated(const std::string& path) const {
    return document_.is_animated(PointerTarget::material, index_, path);
  }
  [[nodiscard]] bool is_layer_animated(const std::string& name) const {
    return is_animated("extensions/KHR_materials_" + name + '/');
  }

  [[nodiscard]] JsonText kept_if_animated(const std::string& path, const JsonText& object) const {
    return object.empty() && is_animated(path + '/') ? JsonText::of_json("{}") : object;
  }

  void extend(JsonObject& extensions, std::string_view name, const JsonText& object) {
    document_.extend(extensions, name, kept_if_animated("extensions/" + std::string(name), object));
  }

  JsonText map(MapSlot slot, JsonObject json = {}) {
    const ModelData::OptionalIndex texture = surface_->textures[slot];
    if (!texture) return {};
    const TextureMap& map = surface_->material.*map_fields[slot].member;
    json.add("index", textures.number_of(
                          JsonObject{{"source", document_.pictures.number_of(*texture, slot)},
                                     {"sampler", samplers.number_of(sampler_of(map.sampler))}}));
    json.add("texCoord", unless(map.uv_set, 0));
    JsonObject extensions;
    document_.extend(extensions, "KHR_texture_transform",
                     kept_if_animated(texture_transform_path(slot),
                                      JsonObject{{"offset", unless(map.offset, Vec2(0))},
                                                 {"rotation", unless(map.rotation.in_radians(), 0)},
                                                 {"scale", unless(map.scale, Vec2(1))}}));
    json.add("extensions", extensions);
    return json;
  }

  void add_lit_members(const Material& material, JsonObject& json, JsonObject& extensions) {
    // Keys are written as they are, so what they replace must be too.
    const bool is_keyed = is_animated("emissiveFactor") || is_layer_animated("emissive_strength");
    const auto [emissive, strength] =
        is_keyed ? std::pair(material.emissive, material.emissive_strength)
                 : within_range(material.emissive, material.emissive_strength);
    json.add("normalTexture", map(normal_slot, {{"scale", unless(material.normal_scale, 1)}}));
    json.add("occlusionTexture",
             map(occlusion_slot, {{"strength", unless(material.occlusion_strength, 1)}}));
    json.add("emissiveTexture", map(emissive_slot));
    json.add("emissiveFactor", unless(emissive, {}));
    extend(extensions, "KHR_materials_emissive_strength",
           JsonObject{{"emissiveStrength",
                       only_if(is_keyed || emissive != Color(), unless(strength, 1))}});
  }

  void add_specular_glossiness(const Material& material, const Vec4& base, JsonObject& extensions) {
    extend(extensions, "KHR_materials_pbrSpecularGlossiness",
           JsonObject{{"diffuseFactor", base},
                      {"diffuseTexture", map(base_color_slot)},
                      {"specularFactor", clamped(material.specular_color)},
                      {"glossinessFactor", 1 - material.roughness},
                      {"specularGlossinessTexture", map(specular_color_slot)}});
    if (material.clearcoat > 0 || material.sheen_color != Color() || material.transmission > 0 ||
        material.iridescence > 0 || material.anisotropy > 0 || material.diffuse_transmission > 0) {
      document_.output.lacks("layers on a specular-glossiness material, so they are left out");
    }
  }

  void add_reflection(const Material& material, JsonObject& extensions) {
    extend(extensions, "KHR_materials_ior", JsonObject{{"ior", unless(material.ior, 1.5f)}});
    extend(extensions, "KHR_materials_specular",
           JsonObject{{"specularFactor", unless(material.specular, 1)},
                      {"specularTexture", map(specular_slot)},
                      {"specularColorFactor", unless(material.specular_color, white)},
                      {"specularColorTexture", map(specular_color_slot)}});
  }

  void add_layers(const Material& material, JsonObject& extensions) {
    extend(extensions, "KHR_materials_clearcoat",
           JsonObject{{"clearcoatFactor", unless(material.clearcoat, 0)},
                      {"clearcoatTexture", map(clearcoat_slot)},
                      {"clearcoatRoughnessFactor", unless(material.clearcoat_roughness, 0)},
                      {"clearcoatRoughnessTexture", map(clearcoat_roughness_slot)},
                      {"clearcoatNormalTexture",
                       map(clearcoat_normal_slot,
                           {{"scale", unless(material.clearcoat_normal_scale, 1)}})}});
    extend(extensions, "KHR_materials_sheen",
           JsonObject{{"sheenColorFactor", unless(clamped(material.sheen_color), {})},
                      {"sheenColorTexture", map(sheen_color_slot)},
                      {"sheenRoughnessFactor",
                       only_if(material.sheen_color != Color() || is_layer_animated("sheen"),
                               material.sheen_roughness)},
                      {"sheenRoughnessTexture", map(sheen_roughness_slot)}});
    if (material.transmission == 0 && !is_layer_animated("transmission") &&
        !is_layer_animated("volume") && !is_layer_animated("dispersion")) {
      return;
    }
    extend(extensions, "KHR_materials_transmission",
           JsonObject{{"transmissionFactor", material.transmission},
                      {"transmissionTexture", map(transmission_slot)}});
    // Dispersion may only come with a volume, which must then be there even if it is a thin wall.
    const bool disperses = material.dispersion > 0 || is_layer_animated("dispersion");
    extend(extensions, "KHR_materials_dispersion",
           JsonObject{{"dispersion", only_if(disperses, material.dispersion)}});
    extend(extensions, "KHR_materials_volume",
           JsonObject{
               {"thicknessFactor",
                only_if(disperses || material.thickness != Length(), material.thickness)},
               {"thicknessTexture", map(thickness_slot)},
               {"attenuationColor", unless(clamped(material.attenuation_color), white)},
               {"attenuationDistance", unless(material.attenuation_distance.value_or(0_m), 0_m)}});
  }

  void add_iridescence(const Material& material, JsonObject& extensions) {
    extend(
        extensions, "KHR_materials_iridescence",
        JsonObject{{"iridescenceFactor", unless(material.iridescence, 0)},
                   {"iridescenceTexture", map(iridescence_slot)},
                   {"iridescenceIor", unless(material.iridescence_ior, 1.3f)},
                   {"iridescenceThicknessMinimum", unless(material.iridescence_thickness_min, 100)},
                   {"iridescenceThicknessMaximum", unless(material.iridescence_thickness_max, 400)},
                   {"iridescenceThicknessTexture", map(iridescence_thickness_slot)}});
  }

  void add_anisotropy(const Material& material, JsonObject& extensions) {
    if (material.anisotropy == 0 && !is_layer_animated("anisotropy")) return;
    extend(extensions, "KHR_materials_anisotropy",
           JsonObject{{"anisotropyStrength", material.anisotropy},
                      {"anisotropyRotation", unless(material.anisotropy_rotation.in_radians(), 0)},
                      {"anisotropyTexture", map(anisotropy_slot)}});
  }

  void add_diffuse_transmission(const Material& material, JsonObject& extensions) {
    extend(extensions, "KHR_materials_diffuse_transmission",
           JsonObject{{"diffuseTransmissionFactor", unless(material.diffuse_transmission, 0)},
                      {"diffuseTransmissionTexture", map(diffuse_transmission_slot)},
                      {"diffuseTransmissionColorFactor",
                       unless(clamped(material.diffuse_transmission_color), white)},
                      {"diffuseTransmissionColorTexture", map(diffuse_transmission_color_slot)}});
  }

  JsonText extras_of(const Material& material) {
    Export& output = document_.output;
    JsonObject extras = bright_colors_of(material);
    if (!extras.empty()) output.lacks_for_others("colours past 1");
    if (material.shading == Shading::blinn_phong) {
      output.lacks(
          "Blinn-Phong material, so other programs get the nearest metallic-roughness one");
      extras.add("specular_color", material.specular_color);
      extras.add("shininess", material.shininess);
      extras.add("ambient_color", unless(material.ambient_color, white));
    } else if (material.shading == Shading::shadow_catcher) {
      output.lacks_for_others("shadow catchers");
      extras.add("opacity", material.opacity);
    }
    if (material.shading >= Shading::shadow_catcher) {
      extras.add("shading", shading_names[static_cast<std::size_t>(material.shading)]);
    }
    if (material.wireframe) output.lacks_for_others("wireframes");
    extras.add("wireframe", unless(material.wireframe, false));
    extras.add("line_width", unless(material.line_width, 1));
    extras.add("point_size", unless(material.point_size, 1));
    extras.add("fog", unless(material.fog, true));
    return extras;
  }

  Document& document_;
  const ModelData::Surface* surface_ = nullptr;
  std::size_t index_ = 0;
};

}  // namespace

void write_materials(Document& document, JsonObject& root) {
  MaterialWriter writer(document);
  JsonArray materials;
  for (std::size_t i = 0; i < document.model.surfaces.size(); ++i) materials.add(writer.write(i));
  root.add("materials", materials);
  root.add("textures", writer.textures.list);
  root.add("samplers", writer.samplers.list);
}

}  // namespace spinney::gltf::writer
