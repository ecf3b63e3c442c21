#include <algorithm>
#include <map>

#include "assets/checks.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/gltf/reader.hpp"

namespace spinney::gltf {
namespace {

// OpenGL's names for glTF's numbers.
constexpr std::size_t gl_nearest = 9728;
constexpr std::size_t gl_linear = 9729;
constexpr std::size_t gl_nearest_mipmap_nearest = 9984;
constexpr std::size_t gl_linear_mipmap_nearest = 9985;
constexpr std::size_t gl_nearest_mipmap_linear = 9986;
constexpr std::size_t gl_clamp_to_edge = 33071;
constexpr std::size_t gl_mirrored_repeat = 33648;

/// Codes that mean nothing, such as an exporter's -1, get the default.
std::size_t read_code(const Json& json) {
  return static_cast<std::size_t>(std::clamp(json.number_or(0), 0.0, 65535.0));
}

Wrap read_wrap(const Json& json) {
  if (read_code(json) == gl_clamp_to_edge) return Wrap::clamp;
  return read_code(json) == gl_mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Sampler read_sampler(const Json& json) {
  Sampler sampler{.wrap_u = read_wrap(json["wrapS"]), .wrap_v = read_wrap(json["wrapT"])};
  if (read_code(json["magFilter"]) == gl_nearest) sampler.magnify = Filter::nearest;
  const std::size_t minify = read_code(json["minFilter"]);
  if (minify == gl_nearest || minify == gl_nearest_mipmap_nearest ||
      minify == gl_nearest_mipmap_linear) {
    sampler.minify = Filter::nearest;
  }
  if (minify == gl_nearest || minify == gl_linear) sampler.mips = MipFilter::none;
  if (minify == gl_nearest_mipmap_nearest || minify == gl_linear_mipmap_nearest) {
    sampler.mips = MipFilter::nearest;
  }
  return sampler;
}

float read_fraction(const Json& json, double fallback) {
  return static_cast<float>(std::clamp(json.number_or(fallback), 0.0, 1.0));
}

float read_amount(const Json& json, double fallback) {
  return static_cast<float>(std::max(json.number_or(fallback), 0.0));
}

/// Takes three or four numbers, since exporters mix them up.
Vec4 read_rgba(const Json& json, const glm::dvec4& fallback) {
  return glm::max(
      json.items().size() == 3 ? glm::dvec4(json.vector_or(DVec3(0)), 1) : json.vector_or(fallback),
      0.0);
}

AlphaMode read_alpha_mode(const Json& json) {
  const std::string_view mode = json.text_or("OPAQUE");
  if (mode == "MASK") return AlphaMode::mask;
  if (mode == "BLEND") return AlphaMode::blend;
  if (mode != "OPAQUE") json.fail("\"{}\" is not OPAQUE, MASK or BLEND", mode);
  return AlphaMode::opaque;
}

Material read_factors(const Json& json) {
  const Json& pbr = json["pbrMetallicRoughness"];
  const Vec4 base = glm::min(read_rgba(pbr["baseColorFactor"], glm::dvec4(1)), 1.0f);
  const Vec4 emissive = read_rgba(json["emissiveFactor"], glm::dvec4(0));
  return {
      .name = json.name(),
      .shading =
          json.extension("KHR_materials_unlit") ? Shading::unlit : Shading::metallic_roughness,
      .base_color = {base.r, base.g, base.b},
      .opacity = base.a,
      .metallic = read_fraction(pbr["metallicFactor"], 1),
      .roughness = read_fraction(pbr["roughnessFactor"], 1),
      .emissive = {emissive.r, emissive.g, emissive.b},
      .emissive_strength =
          read_amount(json.extension("KHR_materials_emissive_strength")["emissiveStrength"], 1),
      .alpha_mode = read_alpha_mode(json["alphaMode"]),
      .alpha_cutoff = read_amount(json["alphaCutoff"], 0.5),
      .side = json["doubleSided"].is_true() ? Side::both : Side::front,
      .normal_scale = static_cast<float>(json["normalTexture"]["scale"].number_or(1)),
      .occlusion_strength = read_fraction(json["occlusionTexture"]["strength"], 1),
  };
}

Color read_rgb(const Json& json, double fallback) {
  const Vec4 color = read_rgba(json, glm::dvec4(fallback));
  return {color.r, color.g, color.b};
}

class MaterialReader {
 public:
  MaterialReader(const File& file, Warnings& warnings) : file_(file), warnings_(warnings) {}

  ModelData::Surface read(const Json& json) {
    ModelData::Surface surface{read_factors(json)};
    const Json& older = json.extension("KHR_materials_pbrSpecularGlossiness");
    const Json& pbr = json["pbrMetallicRoughness"];
    const bool is_lit = surface.material.shading != Shading::unlit;
    if (older && is_lit) {
      read_specular_glossiness(older, surface);
    } else {
      read_map(pbr["baseColorTexture"], base_color_slot, ColorSpace::srgb, surface);
    }
    if (is_lit && !older) {
      read_map(pbr["metallicRoughnessTexture"], metallic_roughness_slot, ColorSpace::linear,
               surface);
      read_reflection(json, surface);
      read_coats(json, surface);
      read_transmission(json, surface);
      read_iridescence(json.extension("KHR_materials_iridescence"), surface);
      read_anisotropy(json.extension("KHR_materials_anisotropy"), surface);
      read_diffuse_transmission(json.extension("KHR_materials_diffuse_transmission"), surface);
    }
    if (is_lit) {
      read_map(json["normalTexture"], normal_slot, ColorSpace::linear, surface);
      read_map(json["occlusionTexture"], occlusion_slot, ColorSpace::linear, surface);
      read_map(json["emissiveTexture"], emissive_slot, ColorSpace::srgb, surface);
    }
    read_material_extras(own_extras(json["extras"]), surface.material);
    json.with_place([&] { check_material(surface.material); });
    return surface;
  }

  std::vector<TextureRequest> take_requests() { return std::move(requests_); }

 private:
  void read_specular_glossiness(const Json& json, ModelData::Surface& surface) {
    Material& material = surface.material;
    const Vec4 diffuse = glm::min(read_rgba(json["diffuseFactor"], glm::dvec4(1)), 1.0f);
    material.shading = Shading::specular_glossiness;
    material.base_color = {diffuse.r, diffuse.g, diffuse.b};
    material.opacity = diffuse.a;
    material.metallic = 0;
    material.roughness = 1 - read_fraction(json["glossinessFactor"], 1);
    material.specular_color = read_rgb(json["specularFactor"], 1);
    read_map(json["diffuseTexture"], base_color_slot, ColorSpace::srgb, surface);
    read_map(json["specularGlossinessTexture"], specular_color_slot, ColorSpace::srgb, surface);
  }

  void read_reflection(const Json& json, ModelData::Surface& surface) {
    Material& material = surface.material;
    const float ior = read_amount(json.extension("KHR_materials_ior")["ior"], 1.5);
    material.ior = ior == 0 ? 0 : std::max(ior, 1.0f);
    const Json& specular = json.extension("KHR_materials_specular");
    material.specular = read_fraction(specular["specularFactor"], 1);
    material.specular_color = read_rgb(specular["specularColorFactor"], 1);
    read_map(specular["specularTexture"], specular_slot, ColorSpace::linear, surface);
    read_map(specular["specularColorTexture"], specular_color_slot, ColorSpace::srgb, surface);
  }

  void read_coats(const Json& json, ModelData::Surface& surface) {
    Material& material = surface.material;
    const Json& coat = json.extension("KHR_materials_clearcoat");
    material.clearcoat = read_fraction(coat["clearcoatFactor"], 0);
    material.clearcoat_roughness = read_fraction(coat["clearcoatRoughnessFactor"], 0);
    material.clearcoat_normal_scale =
        static_cast<float>(coat["clearcoatNormalTexture"]["scale"].number_or(1));
    read_map(coat["clearcoatTexture"], clearcoat_slot, ColorSpace::linear, surface);
    read_map(coat["clearcoatRoughnessTexture"], clearcoat_roughness_slot, ColorSpace::linear,
             surface);
    read_map(coat["clearcoatNormalTexture"], clearcoat_normal_slot, ColorSpace::linear, surface);

    const Json& sheen = json.extension("KHR_materials_sheen");
    material.sheen_color = read_rgb(sheen["sheenColorFactor"], 0);
    material.sheen_roughness = read_fraction(sheen["sheenRoughnessFactor"], 0);
    read_map(sheen["sheenColorTexture"], sheen_color_slot, ColorSpace::srgb, surface);
    // Alpha is linear either way, and this picture is mostly the colour's too.
    read_map(sheen["sheenRoughnessTexture"], sheen_roughness_slot, ColorSpace::srgb, surface);
  }

  void read_transmission(const Json& json, ModelData::Surface& surface) {
    Material& material = surface.material;
    const Json& transmission = json.extension("KHR_materials_transmission");
    material.transmission = read_fraction(transmission["transmissionFactor"], 0);
    read_map(transmission["transmissionTexture"], transmission_slot, ColorSpace::linear, surface);

    const Json& volume = json.extension("KHR_materials_volume");
    material.thickness = meters(read_amount(volume["thicknessFactor"], 0));
    material.attenuation_color = read_rgb(volume["attenuationColor"], 1);
    if (const double distance = volume["attenuationDistance"].number_or(0); distance > 0) {
      material.attenuation_distance = meters(distance);
    }
    read_map(volume["thicknessTexture"], thickness_slot, ColorSpace::linear, surface);
    material.dispersion = read_amount(json.extension("KHR_materials_dispersion")["dispersion"], 0);
  }

  void read_iridescence(const Json& json, ModelData::Surface& surface) {
    Material& material = surface.material;
    material.iridescence = read_fraction(json["iridescenceFactor"], 0);
    material.iridescence_ior = std::max(read_amount(json["iridescenceIor"], 1.3), 1.0f);
    material.iridescence_thickness_min = read_amount(json["iridescenceThicknessMinimum"], 100);
    material.iridescence_thickness_max = read_amount(json["iridescenceThicknessMaximum"], 400);
    read_map(json["iridescenceTexture"], iridescence_slot, ColorSpace::linear, surface);
    read_map(json["iridescenceThicknessTexture"], iridescence_thickness_slot, ColorSpace::linear,
             surface);
  }

  void read_anisotropy(const Json& json, ModelData::Surface& surface) {
    surface.material.anisotropy = read_fraction(json["anisotropyStrength"], 0);
    surface.material.anisotropy_rotation = radians(json["anisotropyRotation"].number_or(0));
    read_map(json["anisotropyTexture"], anisotropy_slot, ColorSpace::linear, surface);
  }

  void read_diffuse_transmission(const Json& json, ModelData::Surface& surface) {
    Material& material = surface.material;
    material.diffuse_transmission = read_fraction(json["diffuseTransmissionFactor"], 0);
    material.diffuse_transmission_color = read_rgb(json["diffuseTransmissionColorFactor"], 1);
    // As a sheen's roughness, it is in alpha and mostly shares the colour's picture.
    read_map(json["diffuseTransmissionTexture"], diffuse_transmission_slot, ColorSpace::srgb,
             surface);
    read_map(json["diffuseTransmissionColorTexture"], diffuse_transmission_color_slot,
             ColorSpace::srgb, surface);
  }

  void read_map(const Json& json, MapSlot slot, ColorSpace space, ModelData::Surface& surface) {
    if (!json || !file_.optional_index(json.required("index"), "textures")) return;
    const Json& texture = file_.follow(json["index"], "textures");
    // A plain picture beside a compressed one is the one that it was made from.
    std::optional<std::size_t> image = file_.optional_index(texture["source"], "images");
    const bool is_from_extension = !image;
    for (const char* name : {"EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu"}) {
      if (!image) image = file_.optional_index(texture.extension(name)["source"], "images");
    }
    if (!image) {
      warnings_.push_back(
          texture.message("it has no picture in a supported format, so it is left out"));
      return;
    }
    const TextureRequest request{*image, space, is_from_extension};
    const auto [entry, is_new] = request_numbers_.emplace(request, requests_.size());
    if (is_new) requests_.push_back(request);
    surface.textures[slot] = entry->second;

    TextureMap& map = surface.material.*map_fields[slot].member;
    if (file_.optional_index(texture["sampler"], "samplers")) {
      map.sampler = read_sampler(file_.follow(texture["sampler"], "samplers"));
    }
    const Json& transform = json.extension("KHR_texture_transform");
    map.offset = transform["offset"].vector_or(glm::dvec2(0));
    map.rotation = radians(transform["rotation"].number_or(0));
    map.scale = transform["scale"].vector_or(glm::dvec2(1));
    const std::size_t uv_set = transform["texCoord"].count_or(json["texCoord"].count_or(0));
    map.uv_set = uv_set == 1 ? 1 : 0;
    if (uv_set > 1) {
      warnings_.push_back(
          json.message("only two UV sets are read, so set 0 stands in for set {}", uv_set));
    }
  }

  const File& file_;
  Warnings& warnings_;
  std::vector<TextureRequest> requests_;
  std::map<TextureRequest, std::size_t> request_numbers_;
};

}  // namespace

std::vector<TextureRequest> read_materials(const File& file, ModelData& model) {
  MaterialReader reader(file, model.warnings);
  for (const Json& json : file.root()["materials"].items()) {
    model.surfaces.push_back(reader.read(json));
  }
  model.default_material = read_factors(Json());
  return reader.take_requests();
}

}  // namespace spinney::gltf
