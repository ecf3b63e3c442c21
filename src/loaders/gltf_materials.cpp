#include <algorithm>
#include <map>

#include "assets/checks.hpp"
#include "loaders/gltf_parts.hpp"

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
Vec4 read_color(const Json& json, const glm::dvec4& fallback) {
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
  const Vec4 base = glm::min(read_color(pbr["baseColorFactor"], glm::dvec4(1)), 1.0f);
  const Vec4 emissive = read_color(json["emissiveFactor"], glm::dvec4(0));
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

class MaterialReader {
 public:
  MaterialReader(const File& file, Warnings& warnings) : file_(file), warnings_(warnings) {}

  ModelData::Surface read(const Json& json) {
    ModelData::Surface surface{read_factors(json)};
    const Json& pbr = json["pbrMetallicRoughness"];
    read_map(pbr["baseColorTexture"], base_color_slot, ColorSpace::srgb, surface);
    if (surface.material.shading != Shading::unlit) {
      read_map(pbr["metallicRoughnessTexture"], metallic_roughness_slot, ColorSpace::linear,
               surface);
      read_map(json["normalTexture"], normal_slot, ColorSpace::linear, surface);
      read_map(json["occlusionTexture"], occlusion_slot, ColorSpace::linear, surface);
      read_map(json["emissiveTexture"], emissive_slot, ColorSpace::srgb, surface);
    }
    with_place(json.place(), [&] { check_material(surface.material); });
    return surface;
  }

  std::vector<TextureRequest> take_requests() { return std::move(requests_); }

 private:
  void read_map(const Json& json, MapSlot slot, ColorSpace space, ModelData::Surface& surface) {
    if (!json || !file_.optional_index(json.required("index"), "textures")) return;
    const Json& texture = file_.follow(json["index"], "textures");
    const Json& source =
        texture["source"] ? texture["source"] : texture.extension("EXT_texture_webp")["source"];
    const std::optional<std::size_t> image = file_.optional_index(source, "images");
    if (!image) {
      warnings_.push_back(
          texture.message("it has no picture in a supported format, so it is left out"));
      return;
    }
    const TextureRequest request{*image, space};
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
